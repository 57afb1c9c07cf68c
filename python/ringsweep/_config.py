"""Python values as TOML. The program alone checks the keys."""

import csv
import hashlib
import io
import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import tomli_w
import xarray as xr

from ringsweep._errors import BadInput

# Arrays up to these sizes stay inside the result's own config. An argument holds 128 KB.
_MOST_IN_A_FILE = 100_000
_MOST_IN_AN_ARGUMENT = 4_000
_PER_NODE = (
    "model.omega",
    "model.kappa",
    "model.pattern",
    "start.phases",
    "start.queries",
    "start.u",
    "start.v",
)
_MATRICES = ("model.weights", "model.delays")
_ENDS = {"source": "target", "from": "to", "src": "dst", "pre": "post", "sender": "receiver"}
_OPPOSITES = _ENDS | {target: source for source, target in _ENDS.items()}


def config_text(config: Mapping[str, object], inputs: Path) -> str:
    return tomli_w.dumps(_Translator(inputs, _MOST_IN_A_FILE).plain("", config))


def set_options(changes: Mapping[str, object], inputs: Path) -> Iterator[str]:
    for key, value in changes.items():
        if "." not in key and isinstance(value, Mapping):  # a section keeps its other keys
            yield from set_options({f"{key}.{k}": v for k, v in value.items()}, inputs)
        else:
            plain = _Translator(inputs, _MOST_IN_AN_ARGUMENT).plain(key, value)
            yield f"--set={key}={_inline(plain)}"


def _inline(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{json.dumps(k)}={_inline(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_inline, value)) + "]"
    return tomli_w.dumps({"v": value}).removeprefix("v = ").rstrip()


def _as_table(array: xr.DataArray) -> pd.Series | pd.DataFrame:
    """A result has the names of its nodes beside their numbers."""
    if "node" in array.coords and array["node"].dims == ("oscillator",):
        array = array.swap_dims(oscillator="node")
    return array.to_pandas()


def _named_csv(key: str, value: object) -> str | None:
    """Of a table whose index or axes tell which node a value belongs to."""
    if key not in _PER_NODE + _MATRICES:
        return None
    is_array = isinstance(value, xr.DataArray)
    table: Any = value
    if isinstance(value, xr.DataArray) and value.ndim in (1, 2):
        table = _as_table(value)
    if isinstance(table, pd.Series):
        table = table.to_frame(0)
    if not isinstance(table, pd.DataFrame):
        return None
    # A file has room for the name of its rows alone.
    rows = _OPPOSITES.get(str(table.columns.name).lower(), table.index.name)
    only_counts = all(axis.equals(pd.RangeIndex(len(axis))) for axis in table.axes)
    # The numbers of one matrix may have to be matched with those of the other.
    if only_counts and (key in _PER_NODE or (is_array and str(rows).lower() not in _OPPOSITES)):
        return None
    corner = rows if key in _MATRICES and rows is not None else "Unnamed: 0"
    table = table.set_axis(table.index.to_flat_index()).rename_axis(columns=None)
    return str(table.to_csv(index_label=corner))


class _Translator:
    """Large arrays and tables with named columns become files in the folder `inputs`."""

    def __init__(self, inputs: Path, most_inline: int) -> None:
        self.inputs = inputs
        self.most_inline = most_inline

    def plain(self, key: str, value: object) -> Any:
        if isinstance(value, Mapping):
            return {
                str(name): self.plain(f"{key}.{name}".lstrip("."), part)
                for name, part in value.items()
                if part is not None
            }
        if isinstance(value, os.PathLike):
            return str(Path(value).absolute())
        if (text := _named_csv(key, value)) is not None:
            return self.save(text.encode(), "csv")
        if hasattr(value, "tocoo") and key == "model.edges":
            matrix = value.tocoo()
            return self.sparse(matrix.shape, matrix.row, matrix.col, matrix.data)
        if hasattr(value, "toarray"):  # one of SciPy's sparse matrices
            return self.array(key, value.toarray())
        if isinstance(value, pd.DataFrame) and all(isinstance(c, str) for c in value.columns):
            # Without quotes, a name that starts with # would pass for a comment.
            text = value.to_csv(index=any(value.index.names), quoting=csv.QUOTE_NONNUMERIC)
            return self.save(text.encode(), "csv")
        if hasattr(value, "__array__"):
            return self.array(key, value)
        if isinstance(value, list | tuple | range):
            return [self.element(key, part) for part in value]
        if isinstance(value, str | int | float):
            return value
        raise BadInput(f"{key} is a {type(value).__name__}. Give a number, text, list or dict")

    def element(self, key: str, value: object) -> Any:
        # A row of a list cannot be a file.
        return _Translator(self.inputs, 2**63).plain(key, value)

    def array(self, key: str, value: object) -> Any:
        if np.ma.is_masked(value):
            raise BadInput(f"{key} has masked values. Fill them, or leave them out")
        array = np.asarray(value)
        if (array.dtype.kind == "f" and array.itemsize > 8) or (array.dtype == bool and array.ndim):
            array = array.astype(float)
        if array.dtype == np.float32 and key.endswith(".values") and array.ndim == 1:
            array = array.astype(str).astype(float)  # so that .sel(kappa=0.7) finds it
        if array.dtype.kind in "fiu" and array.size > self.most_inline:
            contents = io.BytesIO()
            np.save(contents, array)
            return self.save(contents.getvalue(), "npy")
        if array.dtype.kind in "fiubU":
            return array.tolist()
        if array.dtype.kind in "OT":
            return self.plain(key, array.tolist())
        raise BadInput(f"{key} is an array of {array.dtype}. Give real numbers or text")

    def sparse(self, shape: tuple[int, int], rows: Any, columns: Any, values: Any) -> str:
        """As scipy.sparse.save_npz writes it."""
        contents = io.BytesIO()
        np.savez(contents, format="coo", shape=shape, row=rows, col=columns, data=values)
        return self.save(contents.getvalue(), "npz")

    def save(self, contents: bytes, suffix: str) -> str:
        """Named by its contents, so that no other result's input is ever replaced."""
        path = self.inputs / f"{hashlib.sha256(contents).hexdigest()[:16]}.{suffix}"
        if not path.exists():
            self.inputs.mkdir(exist_ok=True)
            unfinished = path.with_suffix(f".unfinished-{os.getpid()}")
            unfinished.write_bytes(contents)
            unfinished.replace(path)
        return str(path)
