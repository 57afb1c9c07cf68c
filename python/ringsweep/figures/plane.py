"""A plane of queries: the basin map, or any other result of single rings."""

import numpy as np
from matplotlib.axes import Axes

from ringsweep._errors import BadInput
from ringsweep.figures import style
from ringsweep.figures.cells import Cells, fitting_norm, mismatch_norm
from ringsweep.figures.request import Request
from ringsweep.figures.view import OF_RINGS, View

_NO_WINDING = np.iinfo(np.int32).min
_UNDECIDED = 1


def draw(ax: Axes, view: View, request: Request) -> None:
    labels = "label" if "label" in view.data else "winding"
    variable = request.variable or (labels if view.job == "basins" else "mismatch")
    x, y = ("b", "a") if request.x == "b" or request.y == "a" else ("a", "b")
    if "a" not in view.data.coords or variable not in view.data or variable not in OF_RINGS:
        raise BadInput(
            "A map needs a plane start with output.instances, and a variable of its rings"
        )
    view.keep_only(variable, x, y)
    cells = Cells(ax, view, x, y)
    values = cells.read(variable)
    invalid = np.full(values.shape, not view.read("valid"))

    beside = False
    if variable == labels:
        unlabelled = (values == _NO_WINDING) & ~invalid
        undecided = unlabelled & ("status" in view.data and cells.read("status") == _UNDECIDED)
        beside = cells.paint_states(values, undecided, invalid, unlabelled & ~undecided)
    else:
        norm = mismatch_norm(values) if "mismatch" in variable else fitting_norm(values)
        painted = cells.paint(np.maximum(values, norm.vmin or 0), style.ORDERED, norm)
        style.add_colour_bar(ax, painted, view.label(variable))
        cells.mark(invalid, "Invalid", style.INVALID_CELLS)
        missing = view.why_missing()
        cells.mark(np.isnan(values) & ~invalid, missing, style.EMPTY_CELLS)

    origin = cells.x.position_of(0), cells.y.position_of(0)
    if origin[0] is not None and origin[1] is not None:
        cells.legend += ax.plot(origin[0], origin[1], label="Stored pattern", **style.STAR)
    spans = [np.ptp(scale.edges) for scale in (cells.x, cells.y)]
    if not (cells.x.named or cells.y.named) and max(spans) < 2 * min(spans):
        ax.set_aspect("equal")
    style.add_legend(ax, cells.legend, beside=beside)
