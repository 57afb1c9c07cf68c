"""Python values as TOML. The program alone checks the keys."""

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


def _with_node_names(key: str, value: object) -> pd.DataFrame | None:
    """A table whose index or axes tell which node a value belongs to, and so must be kept."""
    if isinstance(value, xr.DataArray) and value.ndim in (1, 2):
        value = value.to_pandas()
    if key in _PER_NODE and isinstance(value, pd.Series):
        value = value.rename("value").to_frame()
    if not isinstance(value, pd.DataFrame) or len(value) < 2:
        return None
    if key in _PER_NODE:
        counts = value.index.equals(pd.RangeIndex(len(value)))
        return (
            None
            if counts or value.shape[1] > 1
            else value.set_axis(["value"], axis=1).rename_axis(None)
        )
    if key not in ("model.weights", "model.delays"):
        return None
    # A file has room for the name of its rows alone.
    others = {"source": "target", "target": "source", "from": "to", "to": "from"}
    rows = others.get(str(value.columns.name).lower(), value.index.name)
    if rows is None and set(value.index) != set(value.columns):
        return None
    return value.rename_axis(rows)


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
        if (table := _with_node_names(key, value)) is not None:
            return self.save(table.to_csv().encode(), "csv")
        if isinstance(value, xr.DataArray) and key in _PER_NODE and value.ndim == 2:
            value = value.to_pandas().rename_axis(None)  # for the names of its columns
        if hasattr(value, "toarray"):  # one of SciPy's sparse matrices
            return self.array(key, value.toarray())
        if isinstance(value, pd.DataFrame) and all(isinstance(c, str) for c in value.columns):
            return self.save(value.to_csv(index=any(value.index.names)).encode(), "csv")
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

    def save(self, contents: bytes, suffix: str) -> str:
        """Named by its contents, so that no other result's input is ever replaced."""
        path = self.inputs / f"{hashlib.sha256(contents).hexdigest()[:16]}.{suffix}"
        if not path.exists():
            self.inputs.mkdir(exist_ok=True)
            unfinished = path.with_suffix(f".unfinished-{os.getpid()}")
            unfinished.write_bytes(contents)
            unfinished.replace(path)
        return str(path)
