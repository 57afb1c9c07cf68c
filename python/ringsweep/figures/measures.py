"""The measures of one cell's basins: how they mix on a plane, and when their rings settle."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from ringsweep.figures import style
from ringsweep.figures.request import Request
from ringsweep.figures.view import View

_WITHOUT_FIT = {
    1: "there is no boundary",
    2: "the boundary is not resolved",
    3: "undecided starts hide the boundary",
}


def draw_uncertainty(ax: Axes, view: View, request: Request) -> None:
    request.require(view, "uncertain_share", "a plane with [measures]", over=("epsilon",))
    view.keep_only("uncertain_share", "epsilon")
    epsilon, shares = view.data["epsilon"].values, view.read("uncertain_share", "epsilon")
    legend = ax.plot(epsilon, shares, "o", color=style.PALETTE[0], zorder=3, label="Measured")
    ax.set(xscale="log", xlabel=view.label("epsilon"), ylabel="Share within ε of another basin")
    ax.set_xticks(epsilon, [str(distance) for distance in epsilon])
    ax.xaxis.set_minor_locator(NullLocator())
    if np.isfinite(exponent := view.read("uncertainty_exponent")):
        label = f"Fit: α = {exponent:.3f} ± {view.read('uncertainty_exponent_error'):.3f}"
        has_limit = "uncertainty_largest_epsilon" in view.data
        largest = view.read("uncertainty_largest_epsilon") if has_limit else epsilon[-1]
        between = np.geomspace(epsilon[0], largest)
        fitted = view.read("uncertainty_prefactor") * between**exponent
        if view.read("uncertainty_crowded"):
            fitted, label = -np.expm1(-fitted), f"{label}, crowded"
        legend += ax.plot(between, fitted, color=style.PALETTE[1], label=label)
        ax.set_yscale("log")
    elif "uncertainty_status" in view.data:
        reason = _WITHOUT_FIT.get(int(view.read("uncertainty_status")), "the cell was not run")
        legend += ax.plot([], [], " ", label=f"No fit: {reason}")
    entropies = [
        f"{name.replace('_', ' ')} {view.read(name):.3f}"
        for name in ("basin_entropy", "boundary_entropy")
        if name in view.data and np.isfinite(view.read(name))
    ]
    ax.set_title(style.sentence(", ".join(entropies)), loc="left")
    ax.spines[["top", "right"]].set_visible(False)
    style.add_legend(ax, legend, beside=False)


def draw_settling(ax: Axes, view: View, request: Request) -> None:
    """The share still unsettled, which needs no choice of bins and shows the slow tail."""
    request.require(view, "settle_count", "the job basins with [measures]", over=("settled_by",))
    view.keep_only("settle_count", "settled_by")
    times, counts = view.data["settled_by"].values, view.read("settle_count", "settled_by")
    limit = view.fixed().get("time", np.inf)
    samples = max(float(view.read_samples()), 1)
    left = 1 - np.cumsum(counts) / samples
    last = np.flatnonzero(counts)[-1] if counts.any() else 0
    shown = (
        np.isfinite(times)
        & (times <= limit)
        & (left > 0.5 / samples)
        & (np.arange(len(times)) <= last)
    )
    legend = ax.plot(times[shown], left[shown], ".-", color=style.PALETTE[0], label="Unsettled")
    if (median := view.read("median_settle_time")) <= limit:
        label = f"Median: {median:.3g}"
        legend += [ax.axvline(float(median), color=style.PALETTE[1], ls="--", label=label)]
    if (undecided := float(view.read("undecided")) / samples) > 0:
        label = f"Undecided: {100 * undecided:.3g}%"
        legend += [ax.axhline(undecided, color=style.UNDECIDED, ls=":", label=label)]
    ax.set(xlabel="Time t", ylabel="Share of starts not yet settled", xlim=(0, None))
    if shown.any():
        ax.set_yscale("log")
    ax.spines[["top", "right"]].set_visible(False)
    style.add_legend(ax, legend, beside=False)
