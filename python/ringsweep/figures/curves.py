"""Values along one axis, with their 95% intervals."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.patches import Patch

from ringsweep._errors import BadInput
from ringsweep.figures import recognition, style
from ringsweep.figures.cells import mismatch_norm
from ringsweep.figures.quantity import Quantity
from ringsweep.figures.request import Request
from ringsweep.figures.scale import Scale
from ringsweep.figures.view import View

_MOST_BARS = 12  # points with error bars; more get a band
# Each inside the last, since baselines are often equal.
_BASELINE_LINES: list[dict[str, Any]] = [
    {"color": style.PALETTE[1], "linewidth": 3.5, "alpha": 0.5, "zorder": 1},
    {"color": style.PALETTE[2], "linestyle": "--", "zorder": 1},
    {"color": "black", "linestyle": ":", "linewidth": 0.9, "zorder": 1},
]


class Curves:
    def __init__(self, ax: Axes, view: View, x: str) -> None:
        self.ax = ax
        self.view = view
        self.x = Scale(view, x, as_cells=False)
        self.points = len(self.x.positions)
        self.legend: list[Artist] = []
        self.x.decorate(ax.xaxis)

    def read(self, part: View, variable: str) -> np.ndarray:
        return self.sort(part.read(variable, self.x.name))

    def sort(self, values: np.ndarray) -> np.ndarray:
        return values.reshape(-1)[self.x.order]

    def add(
        self, part: View, quantity: Quantity, label: str | None, look: dict[str, Any]
    ) -> np.ndarray:
        x = self.x.positions
        valid = self.read(part, "valid") == 1
        values = np.where(valid, quantity.factor * self.read(part, quantity.name), np.nan)
        apart: dict[str, Any] = (
            {"linestyle": "none"} if self.x.values.dtype.kind not in "fiu" else {}
        )
        if np.count_nonzero(np.isfinite(values)) < 2:  # markers are spaced along a line's length
            apart["markevery"] = None
        lines = self.ax.plot(x, values, label=label, **look | apart)
        self.legend += lines if label else []
        if quantity.has_interval:
            low, high = (
                quantity.factor * self.read(part, f"{quantity.name}_{end}")
                for end in ("low", "high")
            )
            if self.points <= _MOST_BARS:
                self.ax.vlines(x, low, high, color=look["color"], linewidth=0.8)
            else:
                self.ax.fill_between(x, low, high, color=look["color"], alpha=0.25, linewidth=0)
        return values

    def mark(self, chosen: Any, label: str, look: dict[str, Any]) -> None:
        if not chosen.any():
            return
        ends = self.x.edges[np.flatnonzero(np.diff(np.pad(chosen, 1).astype(np.int8)))]
        for left, right in ends.reshape(-1, 2):
            self.ax.axvspan(left, right, linewidth=0, zorder=0, **look)
        self.legend.append(Patch(label=label, linewidth=0.5, **look))

    def finish(self, quantity: Quantity, *, beside: bool = True) -> None:
        self.ax.set_ylabel(quantity.label_with_interval)
        self.ax.spines[["top", "right"]].set_visible(False)
        style.add_legend(self.ax, self.legend, beside=beside)


def draw(ax: Axes, view: View, request: Request) -> None:
    """One variable. A second axis, if it is short, gives a line for each of its values."""
    variable = request.cell_variable(view)
    if variable is None:
        raise BadInput(
            "This figure needs one number for each cell. Give --at state=W, or --variable"
        )
    if not view.axes and view.job == "rare" and request.x is None:
        view.reopen("state", int(view.read("state_winding")))
    x, series = _axes_of(view, request)
    view.keep_only(variable, x, series or x)
    curves = Curves(ax, view, x)
    quantity = Quantity(view, variable)
    is_rate = view.job == "recognition" and variable == "rate" and series is None
    dynamics = "Network" if "topology" in view.data.attrs else "Ring"

    lines = []
    for index in range(view.length(series or "")):
        part = view.within(series, np.array([index])) if series else view
        label = view.setting(series, part.data[series].values[0]) if series else None
        look = style.line_style(index, curves.points)
        lines.append(curves.add(part, quantity, dynamics if is_rate else label, look))
    if quantity.spans_decades and isinstance(mismatch_norm(np.array(lines)), LogNorm):
        ax.set_yscale("log", nonpositive="mask" if variable == "share" else "clip")
    if is_rate:
        _add_baselines(curves, lines[0])

    def anywhere(variable: str) -> np.ndarray:
        return view.read(variable, x).reshape(curves.points, -1)[curves.x.order]

    invalid = (anywhere("valid") < 1).any(axis=1)
    curves.mark(invalid, "Invalid", style.INVALID_CELLS)
    curves.mark(np.isnan(lines).any(axis=0) & ~invalid, "No value", style.EMPTY_CELLS)
    if "undecided" in view.data:
        curves.mark(
            (anywhere("undecided") > 0).any(axis=1), "Some undecided", style.UNDECIDED_CELLS
        )
    curves.finish(quantity, beside=not is_rate)


def series_axis(view: View) -> str | None:
    """The axis that is better shown as a few lines than as a side of a heat map."""
    if (
        view.job not in ("evolve", "rare")
        or len(view.axes) != 2
        or set(view.axes) == {"kappa", "tau"}
    ):
        return None
    shortest = min(view.axes, key=view.length)
    return shortest if view.length(shortest) <= 4 else None


def _axes_of(view: View, request: Request) -> tuple[str, str | None]:
    series = request.y or (series_axis(view) if request.x is None else None)
    if series is None:
        return request.axes(view, 1)[0], None
    x, series = Request(request.x, series, None).axes(view, 2)
    if view.length(series) > len(style.LINE_PALETTE):
        raise BadInput(
            f"--y: {series} has {view.length(series)} values, and at most "
            f"{len(style.LINE_PALETTE)} lines can be told apart. Use --kind grid"
        )
    return x, series


def _add_baselines(curves: Curves, rate: np.ndarray) -> None:
    view, x = curves.view, curves.x
    if best := recognition.best_place(view, x):
        label = recognition.best_label(view)
        curves.legend += curves.ax.plot(
            x.positions[best[0]], rate[best[0]], label=label, **style.STAR
        )
    for index, (name, rates) in enumerate(recognition.baselines(view).items()):
        look = _BASELINE_LINES[index]
        curves.legend += curves.ax.plot(x.positions, curves.sort(rates), label=name, **look)
