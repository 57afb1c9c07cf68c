"""Figures of results."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager

import matplotlib
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ringsweep import _results
from ringsweep._errors import BadInput
from ringsweep.figures import (
    course,
    curves,
    grid,
    lattice,
    measures,
    oscillators,
    plane,
    recognition,
    rings,
    saving,
    shares,
    states,
    style,
    tolerance,
)
from ringsweep.figures.request import Request
from ringsweep.figures.view import OF_RINGS, View

KINDS: dict[str, Callable[[Axes, View, Request], None]] = {
    "map": plane.draw,
    "shares": shares.draw,
    "grid": grid.draw,
    "curve": curves.draw,
    "confusion": recognition.draw_confusion,
    "tradeoff": recognition.draw_tradeoff,
    "raster": rings.draw_raster,
    "histogram": rings.draw_histogram,
    "roots": states.draw_roots,
    "branches": states.draw_branches,
    "relaxation": states.draw_relaxation,
    "uncertainty": measures.draw_uncertainty,
    "settling": measures.draw_settling,
    "tolerance": tolerance.draw,
    "course": course.draw,
    "lattice": lattice.draw,
    "oscillators": oscillators.draw,
}
_OF_ONE_CELL = (
    "map",
    "raster",
    "histogram",
    "tradeoff",
    "relaxation",
    "uncertainty",
    "settling",
    "lattice",
    "oscillators",
)
_INCHES = (4.8, 3.6)
_TITLE_WIDTH = 52


def plot(
    result: xr.Dataset | str | os.PathLike[str],
    output: str | os.PathLike[str] | None = None,
    *,
    kind: str | None = None,
    at: Mapping[str, object] | None = None,
    x: str | None = None,
    y: str | None = None,
    variable: str | None = None,
    ax: Axes | None = None,
) -> Figure:
    """Draws the figure that suits a result, as `ringsweep-plot` does, and returns it.

    `output` is a PNG, PDF or SVG file. `at` fixes further axes, as in `{"kappa": 1.0}` or
    `{"pattern": "mean"}`. `ax` is a panel of your own figure to draw in.
    """
    if not isinstance(result, xr.Dataset | str | os.PathLike):
        raise BadInput("Give the whole Dataset, and choose what to show with variable=NAME")
    if not isinstance(at, Mapping | None) or not isinstance(ax, Axes | None):
        raise BadInput('Give `at` as a dict such as {"kappa": 1.0}, and `ax` as a single panel')
    if kind is not None and kind not in KINDS:
        raise BadInput(f"--kind is {kind}. Give one of {', '.join(KINDS)}")
    if output is not None:
        saving.check(output)

    with ExitStack() as stack:
        if not isinstance(result, xr.Dataset):
            result = stack.enter_context(_results.open(result))
        path = None if output is None else saving.check(output, _results.sources(result))
        stack.enter_context(_naming_damage(result))
        stack.enter_context(matplotlib.rc_context(style.SETTINGS))
        view = View(result, at or {})
        request = Request(x, y, variable)
        kind = kind or _fitting_kind(view, request)
        if view.averaged and kind in _OF_ONE_CELL:
            raise BadInput(f"A {kind} shows one cell. Give --at {view.averaged[0]} a value")

        ax = ax or stack.enter_context(_new_axes(shown=output is None))
        KINDS[kind](ax, view, request)
        _add_caption(ax, view)
        figure = ax.get_figure(root=True)
        assert figure is not None
        if path is not None:
            saving.save(figure, path)
    for note in view.notes:
        print(note, file=sys.stderr)
    return figure


def _fitting_kind(view: View, request: Request) -> str:
    data = view.data
    wanted = {request.x, request.y} - {None}
    if request.variable in data and data[request.variable].dims[-1:] == ("oscillator",):
        return "oscillators"
    if view.job == "replay":
        return "course"
    along_one = request.y is None and (len(view.axes) <= 1 or request.x is not None)
    if request.variable is None and along_one and view.job == "states":
        if view.axes or wanted:
            return "branches"
        return "relaxation" if "topology" in data.attrs else "roots"
    if request.variable is None and along_one and view.job == "tolerance":
        return "tolerance"
    of_rings = view.has_rings and (request.variable or "winding") in OF_RINGS
    if of_rings and "a" in data.coords and not wanted - {"a", "b"}:
        return "map"
    if not wanted and request.variable is None and "crossing_time" in data:
        return "raster"
    if of_rings and not wanted and request.variable:
        return "histogram"
    if request.y is not None or (len(view.axes) > 1 and request.x is None):
        return "curve" if request.y is None and curves.series_axis(view) else "grid"
    if view.job == "basins" and request.variable is None and "state" not in view.fixed():
        return "shares"
    if view.axes or wanted or view.job == "rare":
        return "curve"
    return "confusion" if view.job == "recognition" else "histogram"


@contextmanager
def _naming_damage(result: xr.Dataset) -> Iterator[None]:
    """Variables are read while they are drawn, and only then are their checksums compared."""
    try:
        yield
    except OSError as error:
        if error.filename is not None:  # which only the figure's own file has
            raise
        raise _results.damaged(result.encoding.get("source", "The result"), error) from None


@contextmanager
def _new_axes(*, shown: bool) -> Iterator[Axes]:
    if not shown:
        yield Figure(_INCHES, layout="constrained").add_subplot()
        return
    import matplotlib.pyplot as plt  # which looks for a display, and keeps its figures

    figure, ax = plt.subplots(figsize=_INCHES, layout="constrained")
    # Ticks are made when the figure is drawn, which will be after our settings are gone.
    ax.tick_params(labelsize=style.FONT_SIZE)
    try:
        yield ax
    except BaseException:
        plt.close(figure)
        raise


def _add_caption(ax: Axes, view: View) -> None:
    parts = [*filter(None, [ax.get_title("left")]), *view.caption()]
    if not view.axes and view.read("valid") < 1:
        parts.append("invalid cell")
        ax.add_artist(Rectangle((0, 0), 1, 1, transform=ax.transAxes, **style.INVALID_CELLS))
    lines = parts[:1]
    for part in parts[1:]:
        if len(lines[-1] + part) < _TITLE_WIDTH:
            lines[-1] += f", {part}"
        else:
            lines.append(part)
    ax.set_title(",\n".join(lines), loc="left", parse_math=False)
