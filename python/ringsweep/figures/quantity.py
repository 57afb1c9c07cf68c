"""A variable as figures name and scale it."""

from ringsweep.figures.style import sentence
from ringsweep.figures.view import View

_SHARES = {
    "rate": "Recognition rate",
    "tuning_rate": "Rate on the tuning queries",
    "group_rate": "Recognition rate",
    "baseline_rate": "Rate without dynamics",
    "baseline_difference": "Gain over the baseline",
    "recovered": "Share that recovers the pattern",
    "fraction": "Share of starts",
    "slipped": "Runs that slipped",
    "false_accept": "False accepts",
    "false_reject": "False rejects",
}
_OTHERS = {
    "mean_mismatch": "Mean mismatch 1 − r",
    "mean_order": "Mean order parameter r",
    "mean_synchrony": "Mean synchrony",
    "mean_metastability": "Mean metastability",
    "share": "Share of uniform starts",
    "samples_done": "Samples taken",
}


class Quantity:
    def __init__(self, view: View, name: str) -> None:
        self.name = name
        self.is_share = name in _SHARES
        self.spans_decades = "mismatch" in name or name == "share"
        self.factor = 100 if self.is_share else 1
        self.label = (
            f"{_SHARES[name]} (%)" if self.is_share else _OTHERS.get(name, view.label(name))
        )
        if view.data.attrs["samples"] == 1:
            self.label = sentence(self.label.removeprefix("Mean "))
        # The mean of several intervals is no interval of the mean.
        self.has_interval = f"{name}_low" in view.data and not view.averaged
        self.label_with_interval = self.label + "\nwith 95% interval" * self.has_interval
