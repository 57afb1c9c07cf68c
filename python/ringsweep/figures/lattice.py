"""One instance of a lattice as a picture: its phases, or the image that it holds."""

import math

import numpy as np
from matplotlib.axes import Axes

from ringsweep._errors import BadInput
from ringsweep.figures import style
from ringsweep.figures.request import Request
from ringsweep.figures.view import View


def draw(ax: Axes, view: View, request: Request) -> None:
    if view.data.attrs.get("topology") != "lattice" or "phase" not in view.data:
        raise BadInput("This figure needs a lattice, with output.phases or from `ringsweep replay`")
    view.keep_only("phase", "oscillator")
    phases = view.read("phase", "oscillator")
    size = int(view.fixed().get("size", len(phases)))
    columns = int(view.data.attrs.get("lattice_columns", math.isqrt(size)))
    image = _held_image(view, phases[:size])
    if image is None:
        drawn = ax.imshow(phases[:size].reshape(-1, columns), "twilight", vmin=0, vmax=2 * np.pi)
        bar = ax.figure.colorbar(drawn, ax=ax, label="Phase")
        bar.set_ticks([0, np.pi, 2 * np.pi], labels=["0", "π", "2π"])
    else:
        drawn = ax.imshow(image.reshape(-1, columns), "gray")
        ax.figure.colorbar(drawn, ax=ax, label="Phases read as a pattern (time)")
    drawn.set_interpolation("nearest")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(style.whole_ticks())
    ax.set(xlabel="Column", ylabel="Row")


def _held_image(view: View, phases: np.ndarray) -> np.ndarray | None:
    """The query with these phases that lies nearest to the stored pattern, if there is one."""
    if "stored_pattern" not in view.data or "reference_frequency" not in view.data:
        return None
    pattern = view.read("stored_pattern", "oscillator")[: len(phases)]
    frequency = float(view.read("reference_frequency"))
    if not (pattern.any() and abs(frequency) > 0 and np.isfinite(phases).all()):
        return None
    units = np.exp(1j * (phases + frequency * pattern))
    return np.asarray(pattern - np.angle(units * units.mean().conj()) / frequency)
