"""A rectangle of cells: its colours, and the marks on cells that are not what they seem."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import BoundaryNorm, Colormap, ListedColormap, LogNorm, Normalize
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path

from ringsweep.figures import style
from ringsweep.figures.scale import Scale
from ringsweep.figures.view import View


class Cells:
    def __init__(self, ax: Axes, view: View, x: str, y: str) -> None:
        self.ax = ax
        self.view = view
        self.x = Scale(view, x, as_cells=True)
        self.y = Scale(view, y, as_cells=True)
        self.legend: list[Artist] = []
        self.x.decorate(ax.xaxis)
        self.y.decorate(ax.yaxis)

    def sort(self, values: np.ndarray) -> np.ndarray:
        return values[self.y.order][:, self.x.order]

    def read(self, variable: str) -> np.ndarray:
        return self.sort(self.view.read(variable, self.y.name, self.x.name))

    def paint(self, values: np.ndarray, colours: Colormap | str, norm: Normalize) -> ScalarMappable:
        x, y = self.x.edges, self.y.edges
        if not (self.x.even and self.y.even):
            return self.ax.pcolormesh(x, y, values, cmap=colours, norm=norm, rasterized=True)
        return self.ax.imshow(
            values,
            colours,
            norm,
            aspect="auto",
            interpolation="none",
            origin="lower",
            extent=(x[0], x[-1], y[0], y[-1]),
        )

    def paint_states(
        self, winding: np.ndarray, undecided: np.ndarray, invalid: np.ndarray, missing: np.ndarray
    ) -> bool:
        """Returns whether the states fit in the legend. If not, a colour bar has them."""
        settled = ~(undecided | invalid | missing)
        states = np.unique(winding[settled])
        places = self.view.state_places(states)
        winding = self.view.state_places(winding)
        few = style.have_own_colours(places)
        if few:
            colours: Colormap = ListedColormap(style.PALETTE)
            norm: Normalize = BoundaryNorm(np.arange(len(style.PALETTE) + 1), len(style.PALETTE))
            shades = (winding % len(style.PALETTE)).astype(np.float32)
            for state, place in zip(states, places, strict=True):
                colour = style.PALETTE[place % len(style.PALETTE)]
                self.legend.append(Patch(facecolor=colour, label=self.view.setting("state", state)))
        else:
            norm, colours = state_colours(places)
            shades = winding.astype(float)
        shades[~settled] = np.nan
        painted = self.paint(shades, colours.with_extremes(bad=style.UNDECIDED), norm)
        if not few:
            add_state_bar(self.ax, painted, self.view)
        if undecided.any():
            self.legend.append(Patch(facecolor=style.UNDECIDED, label="Undecided"))
        self.mark(invalid, "Invalid", style.INVALID_CELLS)
        self.mark(missing, "Not yet run", style.EMPTY_CELLS)
        return few

    def mark(self, chosen: np.ndarray, label: str, look: dict[str, Any]) -> None:
        if not chosen.any():
            return
        change = np.diff(np.pad(chosen, ((0, 0), (1, 1))).astype(np.int8))
        rows, first = np.nonzero(change == 1)
        left, right = self.x.edges[first], self.x.edges[np.nonzero(change == -1)[1]]
        low, high = self.y.edges[rows], self.y.edges[rows + 1]
        corners = np.array([[left, low], [right, low], [right, high], [left, high]])
        outline = Path.make_compound_path_from_polys(corners.transpose(2, 0, 1))
        # Hatching alone could fall between tiny cells.
        tiny = max(chosen.shape) > 100
        self.ax.add_artist(PathPatch(outline, linewidth=0.3 * tiny, zorder=2, **look))
        if look is style.UNDECIDED_CELLS:  # black dots alone would vanish on the darkest colours
            light = look | {"edgecolor": "white", "hatch": "\\" * 5}
            self.ax.add_artist(PathPatch(outline, linewidth=0, zorder=1.5, **light))
        self.legend.append(Patch(label=label, linewidth=0.5, **look))


def state_colours(states: np.ndarray) -> tuple[Normalize, Colormap]:
    """In order of W, and never as dark as the undecided."""
    count = min(int(states.max()) - int(states.min()) + 1, 256)
    colours = ListedColormap(colormaps[style.ORDERED](np.linspace(0.15, 1, count)))
    return Normalize(states.min() - 0.5, states.max() + 0.5), colours


def add_state_bar(ax: Axes, colours: ScalarMappable, view: View) -> None:
    bar = style.add_colour_bar(ax, colours, view.state_title)
    bar.ax.locator_params(axis="y", integer=True)


def fitting_norm(values: np.ndarray) -> Normalize:
    finite = values[np.isfinite(values)]
    if finite.size == 0:
        return Normalize(0, 1)
    low, high = finite.min(), finite.max()
    return Normalize(low, high if high > low else low + max(abs(low), 1))


def mismatch_norm(values: np.ndarray) -> Normalize:
    """Mismatches span decades. A perfect match takes the lowest colour."""
    positive = values[values > 0]
    if positive.size == 0 or positive.max() < 30 * positive.min():
        return fitting_norm(values)
    return LogNorm(positive.min(), positive.max(), clip=True)
