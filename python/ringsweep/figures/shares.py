"""The share of every state, in one cell or along an axis."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable

from ringsweep._errors import BadInput
from ringsweep.figures import style
from ringsweep.figures.cells import add_state_bar, state_colours
from ringsweep.figures.curves import Curves
from ringsweep.figures.quantity import Quantity
from ringsweep.figures.request import Request
from ringsweep.figures.view import View, blocks

_MOST_STATES = 100
_MOST_NAMED = 20


def draw(ax: Axes, view: View, request: Request) -> None:
    request.require(view, "fraction", "the job basins")
    if "state" in view.fixed():
        raise BadInput("This figure shows all states. Leave out --at state, or use --kind curve")
    if not view.axes:
        _draw_bars(ax, view)
        return
    (x,) = request.axes(view, 1)
    view.keep_only("fraction", x, "state")
    curves = Curves(ax, view, x)
    quantity = Quantity(view, "fraction")
    places = _reached_states(view, curves.points)
    states = view.data["state"].values[places]
    shades = view.state_places(states)
    few = style.have_own_colours(shades)
    colours = None if few else ScalarMappable(*state_colours(shades))
    for index, state in enumerate(states):
        part = view.within("state", slice(places[index], places[index] + 1))
        if colours is None:
            look = style.line_style(shades[index] % len(style.PALETTE), curves.points)
            curves.add(part, quantity, view.setting("state", state), look)
        else:
            curves.add(part, quantity, None, {"color": colours.to_rgba(shades[index])})
    if colours is not None:
        add_state_bar(ax, colours, view)

    valid = curves.read(view, "valid") == 1
    samples = curves.sort(view.read_samples(x))
    undecided = curves.read(view, "undecided") / np.where(valid & (samples > 0), samples, np.nan)
    if (undecided > 0).any():
        look = {"color": style.UNDECIDED, "linestyle": "--", "label": "Undecided"}
        curves.legend += ax.plot(curves.x.positions, 100 * undecided, **look)
    curves.mark(~valid, "Invalid", style.INVALID_CELLS)
    curves.finish(quantity, beside=few and not view.label_names)


def _reached_states(view: View, points: int, most: int = _MOST_STATES) -> np.ndarray:
    """Their places along `state`."""
    peaks = np.zeros(view.length("state"))
    for block in blocks(len(peaks), len(peaks) * points):
        counts = view.within("state", block).read("count", "state")
        peaks[block] = counts.reshape(len(counts), -1).max(axis=1)
    reached = np.count_nonzero(peaks)
    if reached > most:
        view.notes.append(f"Showing the {most} largest of {reached} states")
    return np.sort(np.argsort(-peaks, kind="stable")[: min(reached, most)])


def _draw_bars(ax: Axes, view: View) -> None:
    view.keep_only("fraction", "state")
    quantity = Quantity(view, "fraction")
    most = _MOST_NAMED if view.label_names else _MOST_STATES
    reached = view.within("state", _reached_states(view, 1, most))
    labels = reached.data["state"].values
    states = np.arange(len(labels)) if view.label_names else labels
    ax.bar(states, 100 * reached.read("fraction", "state"), color=style.PALETTE[5])
    if quantity.has_interval:
        low, high = (100 * reached.read(f"fraction_{end}", "state") for end in ("low", "high"))
        ax.errorbar(
            states, (low + high) / 2, (high - low) / 2, fmt="none", color="0.2", capsize=2, lw=0.8
        )
    undecided = 100 * view.read("undecided") / np.maximum(view.read_samples(), 1)
    if undecided > 0:
        beyond = states.max() + 2 if len(states) else 0
        bars = ax.bar(beyond, undecided, color=style.UNDECIDED)
        ax.bar_label(bars, [f"Undecided\n{undecided:.3g}%"], fontsize=style.FONT_SIZE - 1)
    if view.label_names:
        names = [view.label_names[label] for label in labels]
        ax.set_xticks(states, names, rotation=90, fontsize=style.FONT_SIZE - 3)
    else:
        ticks = style.whole_ticks().tick_values(states[0], states[-1]) if len(states) else []
        ax.set_xticks([tick for tick in ticks if states[0] <= tick <= states[-1]])
        ax.set_xlabel(view.state_title)
    ax.set_ylabel(quantity.label_with_interval)
    ax.spines[["top", "right"]].set_visible(False)
