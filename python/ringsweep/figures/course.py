"""One replayed ring against time: its phases, its order parameter and its winding number."""

import re

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from ringsweep._errors import BadInput
from ringsweep.figures import style
from ringsweep.figures.request import Request
from ringsweep.figures.scale import MOST_POINTS
from ringsweep.figures.view import View

_MOST_OSCILLATORS = 64
_COUNTS = {"winding": "W", "vortices": "Vortices"}
_PANELS = ((0, 0.48, 1, 0.52), (0, 0.24, 1, 0.19), (0, 0, 1, 0.19))


def draw(ax: Axes, view: View, request: Request) -> None:
    if view.job != "replay" or "time" not in view.data.dims:
        raise BadInput("This figure needs a file that `ringsweep replay` has written, at all times")
    view.thin("time", 2 * MOST_POINTS)
    view.thin("oscillator", _MOST_OSCILLATORS)
    times = view.data["time"].values
    ax.set_axis_off()
    at = re.sub(r"\d+\.\d+", lambda digits: f"{float(digits[0]):.6g}", view.data.attrs["at"])
    ax.set_title(at.replace(",", ", ").replace("=", " = "), loc="left")
    counts = {name: text for name, text in _COUNTS.items() if name in view.data}
    panels = [ax.inset_axes(bounds) for bounds in _PANELS[: 2 + len(counts)]]
    phases, order, last = panels[0], panels[1], panels[-1]

    _draw_phases(phases, view, times)
    order.plot(times, view.read("order"), color="black")
    order.set(ylabel="r", ylim=(-0.05, 1.05))
    for name, text in counts.items():
        last.plot(times, view.read(name), color="black", drawstyle="steps-mid")
        last.set_ylabel(text)
        last.yaxis.set_major_locator(style.whole_ticks())
        last.margins(y=0.2)
    last.set_xlabel("Time t")

    settled = float(view.read("settle_time")) if "settle_time" in view.data else np.nan
    for panel in panels:
        if settled <= times[-1]:
            mark = panel.axvline(settled, color=style.PALETTE[6], ls="--", lw=0.9, label="Settled")
        if len(times) > 1:
            panel.set_xlim(times[0], times[-1])
        panel.tick_params(labelbottom=panel is last, labelsize=style.FONT_SIZE)
        panel.spines[["top", "right"]].set_visible(False)
    if settled <= times[-1]:
        style.add_legend(last, [mark], beside=False)


def _draw_phases(ax: Axes, view: View, times: np.ndarray) -> None:
    """Against the first oscillator's and less the pattern, so that the stored orbit is 0."""
    phases = view.read("phase", "time", "oscillator")
    if "reference_frequency" in view.data:
        phases = phases + view.read("reference_frequency") * view.read("stored_pattern")
    offsets = np.angle(np.exp(1j * (phases - phases[:, :1])))
    offsets[1:][abs(np.diff(offsets, axis=0)) > np.pi] = np.nan
    colours = colormaps[style.ORDERED](np.linspace(0, 0.9, offsets.shape[1]))
    for offset, colour in zip(offsets.T, colours, strict=True):
        ax.plot(times, offset, color=colour, linewidth=0.8)
    ax.set_yticks([-np.pi, 0, np.pi], ["−π", "0", "π"])
    ax.set(ylabel="Phase against\nthe pattern", ylim=(-3.3, 3.3))
