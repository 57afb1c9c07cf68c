import os
import warnings
from pathlib import Path

import h5py
import xarray as xr

from ringsweep._errors import BadInput

_NEWEST_FORMAT = 1
# What h5py raises on a broken file.
DAMAGE = (OSError, KeyError, RuntimeError, UnicodeError)


def open(path: str | os.PathLike[str]) -> xr.Dataset:
    """Opens a result. Its variables are read when they are used, and only the part that is."""
    if path == "":
        raise BadInput("The result's name is empty. Give one")
    file = Path(path).expanduser()
    if not file.is_file():
        begun = Path(f"{file}.journal").is_dir()
        raise FileNotFoundError(f"There is no file {file}" + ", and its run is unfinished" * begun)
    unknown = BadInput(f"{file} is not a finished ringsweep result")
    if not h5py.is_hdf5(file):
        raise unknown
    try:
        result = _dataset(file)
    except DAMAGE as error:
        raise damaged(file, error) from None
    if "ringsweep_version" not in result.attrs or "format_version" not in result.attrs:
        result.close()
        raise unknown
    if (version := result.attrs["format_version"]) > _NEWEST_FORMAT:
        result.close()
        raise BadInput(f"{file} has the newer format {version}. Update ringsweep")
    if "partial" in result.attrs:
        warnings.warn(f"{file} is a partial result: see its samples_done", stacklevel=2)
    return result


def damaged(file: object, error: Exception) -> BadInput:
    return BadInput(f"{file} is cut short or damaged ({error}). Copy it again")


def sources(result: xr.Dataset) -> list[Path]:
    """The result's own file, and those that its sweep read."""
    hashed = str(result.attrs.get("input_sha256", "")).splitlines()
    names = [result.encoding.get("source"), *(line.partition("  ")[2] for line in hashed)]
    return [Path(name) for name in names if name]


def _dataset(file: Path) -> xr.Dataset:
    try:
        return xr.open_dataset(file, engine="h5netcdf", phony_dims="access")
    except OSError as error:
        if "lock" not in str(error):
            raise
    # A result never changes, so it needs no lock. But HDF5 refuses a file that this process has
    # open with another setting, as by xarray itself, so that is not the first choice.
    return xr.open_dataset(
        file, engine="h5netcdf", phony_dims="access", driver_kwds={"locking": False}
    )
