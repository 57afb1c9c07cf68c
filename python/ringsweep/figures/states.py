"""The locked states of the theory: their roots, their branches and their relaxation."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from ringsweep._errors import BadInput
from ringsweep.figures import style
from ringsweep.figures.curves import Curves
from ringsweep.figures.request import Request
from ringsweep.figures.scale import MOST_POINTS
from ringsweep.figures.view import View

_NEEDS = "the job states"
_MOST_STATES = 400
_LINES: dict[bool, dict[str, Any]] = {
    True: {"color": style.PALETTE[0], "linestyle": "-", "label": "Stable"},
    False: {"color": style.PALETTE[1], "linestyle": "--", "linewidth": 1.0, "label": "Unstable"},
}
_DOTS: dict[bool, dict[str, Any]] = {
    True: {"color": style.PALETTE[0], "label": "Stable"},
    False: {"color": style.PALETTE[1], "markerfacecolor": "white", "label": "Unstable"},
}
_BIFURCATIONS: dict[str, dict[str, Any]] = {
    "fold": {"marker": "s", "markerfacecolor": "white"},
    "transcritical": {"marker": "o"},
}


def _parameter(view: View, name: str) -> float:
    if name == "tau":
        return float(view.read("mean_delay").flat[0])
    return float(view.fixed().get(name, view.config["model"].get(name)))


def _check_states(view: View) -> None:
    if "state" in view.fixed() or view.averaged:
        raise BadInput("This figure shows all states. Leave out --at state, and any mean")
    if view.length("state") > _MOST_STATES:
        raise BadInput(
            f"A cell has {view.length('state')} synchronous states, and at most {_MOST_STATES} "
            "can be told apart. Lower κτ, or use --kind relaxation"
        )


def draw_roots(ax: Axes, view: View, request: Request) -> None:
    """Both sides of Ω = ω − κ sin Ωτ."""
    request.require(view, "stable", _NEEDS)
    view.keep_only("stable", "state")
    _check_states(view)
    if "topology" in view.data.attrs:
        raise BadInput("This figure draws the equation of the plain ring. Use --kind relaxation")
    omega, kappa, tau = (_parameter(view, name) for name in ("omega", "kappa", "tau"))
    x = omega + kappa * np.linspace(-1.15, 1.15, 1000 + 40 * view.length("state"))
    legend: list[Artist] = [
        *ax.plot(x, omega - kappa * np.sin(x * tau), color="0.6", lw=0.9, label="ω − κ sin Ωτ"),
        *ax.plot(x, x, color="black", lw=0.9, label="Ω"),
    ]
    roots, stable = view.read("frequency", "state"), view.read("stable", "state")
    for kind, look in _DOTS.items():
        chosen = roots[(stable == kind) & np.isfinite(roots)]
        legend += ax.plot(chosen, chosen, "o", markersize=4.5, **look)
    ax.set(xlabel="Frequency Ω", ylabel="Either side of the equation")
    ax.spines[["top", "right"]].set_visible(False)
    style.add_legend(ax, legend, beside=False)


def draw_branches(ax: Axes, view: View, request: Request) -> None:
    request.require(view, "stable", _NEEDS)
    (x,) = request.axes(view, 1)
    view.keep_only("stable", x, "state")
    _check_states(view)
    curves = Curves(ax, view, x)
    points = _bifurcations(view, x)
    for stable, look in _LINES.items():
        if "topology" in view.data.attrs:
            pieces = _single_states(curves, stable=stable)
        else:
            pieces = list(_pieces(curves, points, stable=stable))
        # The rows of a table need not lie on one line through the parameters.
        if x == "row":
            pieces = [point[None] for piece in pieces for point in piece]
        ax.add_collection(LineCollection(pieces, **look))
        if alone := [piece[0] for piece in pieces if len(piece) == 1]:
            ax.plot(*np.transpose(alone), "o", **_DOTS[stable])
        curves.legend.append(Line2D([], [], **look))
    for kind, look in _BIFURCATIONS.items():
        if (chosen := points["kind"] == kind).any():
            curves.legend += ax.plot(
                points["x"][chosen],
                points["frequency"][chosen],
                color="black",
                linestyle="none",
                markeredgewidth=0.7,
                label=style.sentence(kind),
                **look,
            )
    curves.mark(curves.read(view, "valid") < 1, "Invalid", style.INVALID_CELLS)
    ax.autoscale_view()
    ax.set_ylabel("Frequency Ω")
    ax.spines[["top", "right"]].set_visible(False)
    style.add_legend(ax, curves.legend, beside=False)


def _single_states(curves: Curves, *, stable: bool) -> list[np.ndarray]:
    """Only the ring's equation tells which states of neighbouring cells are one branch."""
    x = curves.x
    frequency, is_stable = (
        curves.view.read(name, x.name, "state")[x.order] for name in ("frequency", "stable")
    )
    rows, columns = np.nonzero(np.isfinite(frequency) & (is_stable == stable))
    return list(np.c_[x.positions[rows], frequency[rows, columns]][:, None])


def _bifurcations(view: View, x: str) -> dict[str, np.ndarray]:
    """Those on the line that the figure follows."""
    names = {"kind": "kind", "x": x, "frequency": "frequency", "branch": "branch"}
    if "bifurcation_kind" not in view.data or x not in ("kappa", "tau"):
        return {key: np.array([]) for key in (*names, "side")}
    along = view.data[x].values
    found = {key: view.read(f"bifurcation_{name}") for key, name in names.items()}
    chosen = view.read("bifurcation_along") == x
    chosen &= (along.min() <= found["x"]) & (found["x"] <= along.max())
    for name in {"omega", "kappa", "tau"} - {x}:
        chosen &= view.read(f"bifurcation_{name}") == _parameter(view, name)
    found["side"] = np.sign(found["frequency"] - _parameter(view, "omega"))
    return {key: values[chosen] for key, values in found.items()}


def _pieces(curves: Curves, points: dict[str, np.ndarray], *, stable: bool) -> Iterator[np.ndarray]:
    """Along a branch l, the angle θ orders the states even through a fold."""
    view, x = curves.view, curves.x

    def read(name: str) -> np.ndarray:
        return view.read(name, x.name, "state")[x.order]

    angle, frequency, is_stable = read("angle"), read("frequency"), read("stable")
    # A branch that leaves at θ = π is the next one's at −π. Unstable pieces are joined there.
    turned = (angle < 0) & ~is_stable
    branch = read("branch") + turned
    kappa = x.values[:, None] if x.name == "kappa" else _row_values(curves, "kappa")
    falling = kappa * _row_values(curves, "mean_delay") * np.cos(angle) < -1
    stretch = np.where(falling | is_stable, 0, np.sign(angle))
    chosen = np.isfinite(angle) & (is_stable == stable)
    for key in np.unique(np.c_[branch[chosen], stretch[chosen]], axis=0):
        rows, columns = np.nonzero(chosen & (branch == key[0]) & (stretch == key[1]))
        line = np.c_[x.positions[rows], frequency[rows, columns]]
        for part in np.split(np.arange(len(rows)), np.flatnonzero(np.diff(rows) != 1) + 1):
            yield _to_its_ends(line[part], rows[part], x.positions, points, key[0], stable=stable)


def _row_values(curves: Curves, name: str) -> np.ndarray:
    view = curves.view
    if name not in view.data.variables:
        return np.array([[_parameter(view, name)]])
    values = view.read(name, curves.x.name).reshape(-1, 1)
    return values[curves.x.order] if len(values) > 1 else values


def _to_its_ends(
    line: np.ndarray,
    rows: np.ndarray,
    axis: np.ndarray,
    points: dict[str, np.ndarray],
    branch: float,
    *,
    stable: bool,
) -> np.ndarray:
    """A piece stops at the last value of the axis before the bifurcation that ends it."""
    own = points["branch"] + (points["side"] < 0) * (not stable) == branch
    if stable:
        own &= points["kind"] == "transcritical"
    ends = np.c_[points["x"][own], points["frequency"][own]]
    extra = []
    for end, beyond in ((line[0], rows[0] - 1), (line[-1], rows[-1] + 1)):
        reach = sorted([end[0], axis[np.clip(beyond, 0, len(axis) - 1)]])
        near = ends[(reach[0] <= ends[:, 0]) & (ends[:, 0] <= reach[1])]
        extra.append(near[np.argsort(abs(near[:, 1] - end[1]))[:1]])
    return np.concatenate([extra[0], line, extra[1]])


def draw_relaxation(ax: Axes, view: View, request: Request) -> None:
    request.require(view, "stable", _NEEDS)
    view.keep_only("stable", "state")
    legend: list[Artist] = []
    if "wave" in view.data.dims:
        view.thin("wave", 20 * MOST_POINTS)
        times = view.read("wave_relaxation_time")
        legend += ax.plot(view.read("wave_frequency"), times, ".", color="0.55", label="Waves")
    look: dict[str, Any] = _DOTS[True] | {"label": "Synchronous states"}
    legend += ax.plot(view.read("frequency"), view.read("relaxation_time"), "o", ms=5, **look)
    ax.set(xlabel="Frequency Ω", ylabel="Relaxation time")
    ax.spines[["top", "right"]].set_visible(False)
    style.add_legend(ax, legend, beside=False)
