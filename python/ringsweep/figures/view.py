"""The part of a result that a figure draws. Nothing is read from the file before `read`."""

import copy
import itertools
import math
import tomllib
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import xarray as xr

from ringsweep._errors import BadInput
from ringsweep.figures.style import number, sentence

MEAN = "mean"
_BLOCK_VALUES = 1 << 20
_COUNTED = ("pattern", "sample", "row", "seed", "pattern_seed")
OF_RINGS = (
    "winding",
    "label",
    "vortices",
    "locked_frequency",
    "frequency_spread",
    "synchrony",
    "metastability",
    "status",
    "settle_time",
    "order",
    "mismatch",
    "recognition_time",
    "crossing_time",
    "phase",
    "mean_frequency",
    "oscillator_omega",
    "oscillator_kappa",
)
_SYMBOLS = {"omega": "ω", "kappa": "κ", "tau": "τ", "size": "N", "time": "T", "state": "W"}
_LABEL_PARTS = {
    "state_branch": "l",
    "winding_x": "Wx",
    "winding_y": "Wy",
    "vortices": "vortices",
    "order_percent": "r%",
}


class View:
    def __init__(self, result: xr.Dataset, at: Mapping[str, object]) -> None:
        if "valid" not in result or "job" not in result.attrs:
            raise BadInput("This is not a whole ringsweep result. Give one, or a .sel() of one")
        if empty := [name for name in result["valid"].dims if result.sizes[name] == 0]:
            raise BadInput(f"The selection has no value of {empty[0]}")
        self.data = result
        self.job = str(result.attrs["job"])
        self.averaged: list[str] = []
        self.notes: list[str] = []
        self.label_names = _label_names(result)
        self._only_one = {name for name in _COUNTED if result.sizes.get(name) == 1}
        for name, value in at.items():
            self._choose(name, value)
        for name in self.axes:
            if self.data.sizes[name] == 1:
                self.fix(name, 0)

    @property
    def axes(self) -> list[str]:
        """The cell's axes that are still open."""
        return [str(name) for name in self.data["valid"].dims if name not in self.averaged]

    @cached_property
    def config(self) -> dict[str, Any]:
        return tomllib.loads(self.data.attrs.get("config", ""))

    def length(self, name: str) -> int:
        return self.data.sizes.get(name, 1)

    def label(self, name: str) -> str:
        text = (
            "Score" if name == "score" else sentence(self.data[name].attrs.get("long_name", name))
        )
        if name.startswith("smallest_") and self.data[name].dtype.kind == "f":
            text = f"Smallest {name.removeprefix('smallest_')}"
        elif name not in ("a", "b", "amplitude"):
            return text
        start = self.config.get("start", {})
        site = start.get({"a": "u", "b": "v"}.get(name))
        text = f"Shift of site {site}" if isinstance(site, int) else text
        return text + (" (rad)" if start.get("units") == "radians" else " (time)")

    def setting(self, name: str, value: object) -> str:
        if name == "state" and value in self.label_names:
            return self.label_names[value]
        counted = name == "state" and self.job == "states"
        return f"{name if counted else _SYMBOLS.get(name, name)} = {number(value)}"

    @property
    def has_rings(self) -> bool:
        """Whether the result keeps single instances."""
        return any(name in self.data for name in ("winding", "label", "order"))

    @property
    def state_title(self) -> str:
        return "State, in the order of the labels" if self.label_names else "Winding number W"

    def state_places(self, states: np.ndarray) -> np.ndarray:
        """Small whole numbers to colour and place states by: W, or the rank of a label."""
        return np.searchsorted(sorted(self.label_names), states) if self.label_names else states

    def fixed(self) -> dict[str, Any]:
        return {str(name): c.values[()] for name, c in self.data.coords.items() if c.ndim == 0}

    def caption(self) -> list[str]:
        fixed = self.fixed().items()
        if self.label_names and "state" in self.fixed():
            fixed = {name: value for name, value in fixed if name not in _LABEL_PARTS}.items()
        parts = [self.setting(name, value) for name, value in fixed if name not in self._only_one]
        parts += [f"mean over {self.length(name)} values of {name}" for name in self.averaged]
        return parts + ["partial result"] * ("partial" in self.data.attrs)

    def fix(self, name: str, index: int) -> None:
        self.data = self.data.isel({name: index})
        if name not in self.data.coords:
            self.data = self.data.assign_coords({name: index})

    def reopen(self, name: str, value: int) -> None:
        """Gives a single cell an axis of one point, to be drawn along."""
        self.data = self.data.drop_vars(name, errors="ignore").expand_dims({name: [value]})
        self.data[name].attrs["long_name"] = _SYMBOLS.get(name, name)

    def keep_only(self, variable: str, *drawn: str) -> None:
        """Fixes the other dimensions of the cell and the variable where a reader looks first."""
        if (part := self._part_ignored_by(variable)) is not None:
            raise BadInput(
                f"{variable} is summed over all {part}, so it cannot show a choice of them"
            )
        for name in dict.fromkeys([*self.axes, *map(str, self.data[variable].dims)]):
            if name in drawn or name in self.averaged:
                continue
            several = self.length(name) > 1
            self.fix(name, self._likeliest(name))
            if several:
                value = self.data[name].item()
                self.notes.append(f"Showing {name} = {value}. Choose with --at {name}=VALUE")

    def thin(self, name: str, most: int) -> None:
        if (step := math.ceil(self.length(name) / most)) > 1:
            self.data = self.data.isel({name: slice(None, None, step)})
            self.notes.append(f"Showing one in {step} values of {name}, as more would not be seen")

    def read(self, variable: str, *first: str) -> np.ndarray:
        """With these dimensions first, of length 1 where the variable lacks them."""
        lazy = self.data[variable].variable
        averaged = [name for name in self.averaged if name in lazy.dims]
        if not averaged:
            return _arranged(lazy.compute(), first)
        # A missing value stays missing, since a mean of the rest would pass for one of all.
        *outer, inner = averaged
        total: Any = 0
        for place in itertools.product(*(range(self.length(name)) for name in outer)):
            part = lazy.isel(dict(zip(outer, place, strict=True)))
            for block in blocks(part.sizes[inner], part.size):
                total = total + part.isel({inner: block}).compute().sum(inner, skipna=False)
        return _arranged(total / math.prod(self.length(name) for name in averaged), first)

    def read_samples(self, *first: str) -> np.ndarray:
        """What each cell's shares divide by."""
        if "samples_done" in self.data:
            return self.read("samples_done", *first)
        return np.asarray(
            self.data.attrs["samples"] * np.ones_like(self.read("valid", *first), int)
        )

    def why_missing(self) -> str:
        """Of a single ring's value."""
        whole = "partial" not in self.data.attrs
        return "Undecided" if self.job == "basins" and whole else "No value"

    def within(self, name: str, part: slice | np.ndarray) -> "View":
        narrower = copy.copy(self)
        narrower.data = self.data.isel({name: part})
        return narrower

    def _part_ignored_by(self, variable: str) -> str | None:
        samples = self.data.attrs["samples"] - self.data.attrs.get("tuning_queries", 0)
        if self.job != "recognition":
            kept = math.prod(map(self.length, ("a", "b", "sample")))
            chosen = kept != samples and (self.has_rings or "a" in self.data.coords)
            return "starts" if chosen and variable not in OF_RINGS else None
        if "group" in self.fixed() and not variable.startswith("group_rate"):
            return "groups"
        return "queries" if self.length("query") != samples or "template" in self.fixed() else None

    def _likeliest(self, name: str) -> int:
        if name not in self.data.coords or (name == "state" and self.job == "states"):
            return 0
        values = self.data[name].values
        if f"best_{name}" in self.data:
            return int(np.argmax(values == self.data[f"best_{name}"].values))
        if name in ("a", "b"):
            return int(np.argmin(np.abs(values)))
        if name == "time":
            return int(np.argmax(values))
        return 0 if name in _COUNTED or values.dtype.kind not in "fiu" else len(values) // 2

    def _choose(self, name: str, wanted: object) -> None:
        if name in self.fixed():  # as by another column of a table
            self._nearest(name, wanted)
            return
        if name not in self.data.dims and (
            name not in self.data.coords or self.data[name].ndim != 1
        ):
            known = ", ".join(dict.fromkeys(map(str, [*self.axes, *self.data.dims])))
            raise BadInput(f"--at: the result has no axis {name}. It has {known}")
        if wanted == MEAN and name in self.axes:
            self.averaged.append(name)
        elif name not in self.data.coords:
            index = _as_number(name, wanted)
            if not (index.is_integer() and 0 <= index < self.length(name)):
                raise BadInput(f"--at: give {name} from 0 to {self.length(name) - 1}, not {wanted}")
            self.fix(name, int(index))
        else:
            # A column of a table can have the value in several rows.
            dimension = str(self.data[name].dims[0])
            places = np.flatnonzero(self.data[name].values == self._nearest(name, wanted))
            if len(places) == 1:
                self.fix(dimension, int(places[0]))
            else:
                value = self.data[name].values[places[0]]
                self.data = self.data.isel({dimension: places}).assign_coords({name: value})

    def _nearest(self, name: str, wanted: object) -> Any:
        values = self.data[name].values.reshape(-1)
        if values.dtype.kind not in "fiu":
            if str(wanted) not in values:
                some = ", ".join(map(number, values[:12]))
                raise BadInput(f'--at: {name} has no value "{wanted}". Give one such as {some}')
            return str(wanted)
        target = _as_number(name, wanted)
        nearest = values[np.argmin(np.abs(values - target))]
        if math.isclose(nearest, target, rel_tol=1e-6):
            return nearest
        if values.dtype.kind != "f" or not values.min() < target < values.max():
            raise BadInput(
                f"--at: {name} has no value {wanted}. It runs from {values.min():g} to "
                f"{values.max():g}, and the nearest is {nearest:g}"
            )
        self.notes.append(f"Showing {name} = {nearest:g}, the nearest to {wanted}")
        return nearest


def blocks(length: int, values: int) -> Iterator[slice]:
    """Cuts a dimension of an array of so many values, so that each part is small."""
    step = max(1, _BLOCK_VALUES * length // max(values, 1))
    return (slice(first, first + step) for first in range(0, length, step))


def _label_names(result: xr.Dataset) -> dict[Any, str]:
    """Of the states of a lattice or a graph, by their packed labels."""
    if "state_branch" not in result.coords:
        return {}
    parts = [
        [f"{symbol} = {number(value)}" for value in result[name].values.reshape(-1)]
        for name, symbol in _LABEL_PARTS.items()
        # What all states share would only crowd the figure.
        if name in result.coords and (result["state"].size == 1 or np.ptp(result[name].values) > 0)
    ]
    labels = result["state"].values.reshape(-1)
    return {int(label): ", ".join(words) for label, *words in zip(labels, *parts, strict=True)}


def _arranged(values: xr.Variable, first: tuple[str, ...]) -> np.ndarray:
    missing = [name for name in first if name not in values.dims]
    return xr.DataArray(values).expand_dims(missing).transpose(*first, ...).values


def _as_number(name: str, wanted: object) -> float:
    try:
        return float(wanted)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        raise BadInput(f'--at: {name} takes a number, not "{wanted}"') from None
