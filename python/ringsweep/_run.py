import atexit
import codecs
import errno
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Literal

import numpy as np
import xarray as xr

from ringsweep import _results
from ringsweep._config import config_text, set_options
from ringsweep._errors import BadInput, RunFailure, Stopped
from ringsweep._program import program

_MOST_LOADED_BYTES = 500e6
_ERROR_MARK = "ringsweep: "
_BAD_INPUT = 2
_STOPPED = 75


def run(
    config: str | os.PathLike[str] | Mapping[str, object],
    output: str | os.PathLike[str] | None = None,
    *,
    set: Mapping[str, object] | None = None,
    backend: Literal["auto", "cpu", "cuda"] = "auto",
    threads: int | None = None,
    simd: str | None = None,
    overwrite: bool = False,
    extend: bool = False,
    discard: bool = False,
    max_time: float | str | None = None,
    alone: bool = False,
    quiet: bool = False,
) -> xr.Dataset:
    """Runs a sweep, as `ringsweep run` does, and returns its result.

    `config` is a TOML file, or a dict of the same shape, with arrays wherever lists are taken.
    `set` replaces keys, as in `{"model.kappa": 2}`. Without `output`, no file is kept.
    With it, a run that was stopped carries on, and a finished one is only opened.
    Progress and the summary go to standard error, unless `quiet`.
    """
    if output is None and (extend or max_time is not None):
        raise BadInput("extend and max_time need an output to carry on from. Name one")
    scratch, path = _place_for(output)
    inputs = path.with_name(path.name + ".inputs")

    values = {
        "output": path,
        "backend": backend,
        "threads": threads,
        "simd": simd,
        "max-time": max_time,
    }
    flags = {"overwrite": overwrite, "extend": extend, "discard": discard, "quiet": quiet}
    # A temporary result is no one else's, and nothing could resume it.
    flags |= {"alone": alone or output is None, "no-journal": output is None}
    arguments = ["run", *_options(values, flags), *set_options(set or {}, inputs)]
    if isinstance(config, Mapping):
        _drive([*arguments, "-"], config_text(config, inputs))
    else:
        _drive([*arguments, "--", str(Path(config).expanduser())], "")
    return _collect(scratch, path)


def replay(
    result: str | os.PathLike[str],
    output: str | os.PathLike[str] | None = None,
    *,
    at: Mapping[str, object] | None = None,
    time: float | None = None,
    count: int | None = None,
    backend: Literal["auto", "cpu", "cuda"] = "auto",
    simd: str | None = None,
    overwrite: bool = False,
    quiet: bool = False,
) -> xr.Dataset:
    """Runs one instance of a result's file again, as `ringsweep replay` does, and returns it.

    `at` names the instance, as in `{"kappa": 1.5, "sample": 7}`.
    """
    if not isinstance(result, str | os.PathLike):
        raise BadInput("replay reads a result's file. Give run() an output, and pass its name")
    scratch, path = _place_for(output)
    values = {"output": path, "time": time, "count": count, "backend": backend, "simd": simd}
    arguments = _options(values, {"overwrite": overwrite, "quiet": quiet})
    arguments += [f"--at={name}={np.asarray(value).item()}" for name, value in (at or {}).items()]
    _drive(["replay", *arguments, "--", str(Path(result).expanduser())], "")
    return _collect(scratch, path)


def _place_for(output: str | os.PathLike[str] | None) -> tuple[Path, Path]:
    """A temporary folder, and the result's path."""
    if output == "":
        raise BadInput("output is empty. Name a file, or leave it out")
    scratch = Path(tempfile.mkdtemp(prefix="ringsweep-"))
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    path = scratch / "result.h5" if output is None else Path(output).expanduser().absolute()
    return scratch, path


def _options(values: Mapping[str, object], flags: Mapping[str, bool]) -> list[str]:
    given = [f"--{name}={value}" for name, value in values.items() if value is not None]
    return given + [f"--{name}" for name, is_set in flags.items() if is_set]


def _collect(scratch: Path, path: Path) -> xr.Dataset:
    result = _results.open(path)
    if result.nbytes <= _MOST_LOADED_BYTES:
        with result:
            try:
                result.load()
            except _results.DAMAGE as error:
                raise _results.damaged(path, error) from None
        shutil.rmtree(scratch)
    return result


def _drive(arguments: list[str], config: str) -> None:
    # A notebook shows only what passes through sys.stderr. A terminal gets the program's bar.
    ours, theirs = os.openpty() if sys.stderr.isatty() else os.pipe()
    with (
        os.fdopen(ours, "rb", buffering=0),
        os.fdopen(theirs, "wb") as messages,
        tempfile.TemporaryFile() as given,
        tempfile.TemporaryFile() as summary,
    ):
        given.write(config.encode(errors="surrogateescape"))
        given.seek(0)
        with subprocess.Popen(
            [program(), *arguments], stdin=given, stdout=summary, stderr=messages
        ) as process:
            try:
                messages.close()
                error = _show_progress(ours)
                status = process.wait()
            except BaseException:
                process.terminate()
                process.wait()
                raise
        summary.seek(0)
        sys.stderr.write(summary.read().decode(errors="replace"))

    if status == _BAD_INPUT:
        raise BadInput(re.sub(r"^config(:\d+)?: ", "", error))  # a dict has no lines
    if status == _STOPPED:
        raise Stopped(error)
    if status != 0:
        raise RunFailure(error or f"ringsweep ended with status {status}")


def _show_progress(descriptor: int) -> str:
    """Passes on all that comes before the program's error message, and returns that."""
    error = ""
    for text in codecs.iterdecode(_chunks(descriptor), "utf-8", errors="replace"):
        if error:
            error += text
            continue
        progress, mark, rest = text.partition(_ERROR_MARK)
        sys.stderr.write(progress)
        sys.stderr.flush()
        error = mark + rest
    return error.removeprefix(_ERROR_MARK).replace("\r\n", "\n").strip()


def _chunks(descriptor: int) -> Iterator[bytes]:
    try:
        while chunk := os.read(descriptor, 1 << 16):
            yield chunk
    except OSError as error:
        if error.errno != errno.EIO:  # which is how a terminal ends
            raise
