"""A value of each oscillator in one instance, such as the frequencies of a chimera."""

from matplotlib.axes import Axes

from ringsweep.figures import style
from ringsweep.figures.request import Request
from ringsweep.figures.scale import MOST_POINTS
from ringsweep.figures.view import View


def draw(ax: Axes, view: View, request: Request) -> None:
    variable = request.variable or ("mean_frequency" if "mean_frequency" in view.data else "phase")
    request.require(view, variable, "output.window_from or output.phases", over=("oscillator",))
    view.keep_only(variable, "oscillator")
    view.thin("oscillator", MOST_POINTS)
    sites = view.data["oscillator"].values
    ax.plot(sites, view.read(variable, "oscillator"), ".", color=style.PALETTE[0], markersize=4)
    ax.xaxis.set_major_locator(style.whole_ticks())
    ax.set(xlabel="Oscillator j", ylabel=view.label(variable))
    ax.spines[["top", "right"]].set_visible(False)
