"""What earlier releases stored still works in every command that reads a result."""

import json
import re

import numpy as np
import pytest
import soundfile
import xarray as xr
from conftest import ROOT

FOLDER = ROOT / "tests/released"
RELEASED = sorted(FOLDER.glob("*.h5"))


def name_of(path):
    return path.name


@pytest.mark.parametrize("path", RELEASED, ids=name_of)
def test_a_released_result_opens_whole(ringsweep, path):
    stored = xr.load_dataset(path, engine="h5netcdf")
    xr.testing.assert_equal(stored, xr.load_dataset(path, engine="netcdf4"))
    summary = json.loads(ringsweep.command("info", path, "--json").stdout)
    assert set(stored.data_vars) <= set(summary["variables"]) <= set(stored.variables)
    assert stored.attrs["job"] in ringsweep.command("info", path).stdout


@pytest.mark.parametrize("path", [p for p in RELEASED if "replay" not in p.name], ids=name_of)
def test_the_config_of_a_released_result_gives_it_again(ringsweep, path):
    stored = xr.load_dataset(path)
    ringsweep.config.write_text(stored.attrs["config"])
    again = ringsweep.rerun(*["--set=model.directed=true"] * ("triangle" in path.name))
    for name, values in stored.variables.items():
        if name.startswith("uncertainty_") or re.search(
            "synchrony|metastability|window_sums", name
        ):
            continue  # version 0.3.0 fitted unresolved scales, and sampled its windows coarsely
        if values.dtype.kind in "OU":
            np.testing.assert_array_equal(again[name], values)
        elif name == "settle_count":
            assert again[name].sum() == values.sum()
        else:
            # A time of settling is known to a step. Version 0.3.0 interpolated it within one.
            atol = float(stored.step_used.max()) if name.endswith("settle_time") else 1e-4
            np.testing.assert_allclose(
                again[name].astype(float), values.astype(float), atol=atol, err_msg=name
            )


@pytest.mark.parametrize(
    ("name", "at", "stored_at"),
    [
        ("basins", "tau=3,time=20,sample=7", {"tau": 3, "time": 20, "sample": 7}),
        ("plane", "a=4,b=-4", {"a": 4, "b": -4}),
        ("evolve", "time=6,sample=3", {"time": 6, "sample": 3}),
        ("width", "tau=3,state=2", None),
        ("recognition", "tau=3,scale=1,template=1,query=1", None),
        ("tolerance", "direction=1", None),
        ("rare", "", None),
        ("network-basins", "sample=2", None),
        ("network-evolve", "sample=2", None),
    ],
)
def test_a_ring_of_a_released_result_is_replayed(ringsweep, name, at, stored_at):
    path = FOLDER / f"0.3.0-{name}.h5"
    done = ringsweep.command(
        "replay", path, f"--at={at}" if at else "--quiet", "-o", ringsweep.output
    )
    assert done.returncode == 0, done.stderr
    course = xr.load_dataset(ringsweep.output)
    assert np.isfinite(course.phase).all()
    if stored_at:
        assert course.winding[-1] == xr.load_dataset(path).winding.sel(stored_at)


def test_a_released_search_classifies(ringsweep):
    tone = ringsweep.folder / "tone.wav"
    soundfile.write(tone, 0.5 * np.sin(2 * np.pi * 9 * np.arange(8000) / 8000), 8000)
    done = ringsweep.command("classify", FOLDER / "0.3.0-recognition.h5", tone, "--json")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)[0]["nearest"] == "9"


@pytest.mark.parametrize(("name", "same_numerics"), [("basins", False), ("evolve", True)])
def test_a_released_result_is_extended_only_by_its_own_numerics(ringsweep, name, same_numerics):
    released = (FOLDER / f"0.3.0-{name}.h5").read_bytes()
    ringsweep.output.write_bytes(released)
    ringsweep.config.write_text(xr.load_dataset(ringsweep.output).attrs["config"])
    done = ringsweep.attempt("--extend", "--set=start.samples=300")
    if same_numerics:
        assert xr.load_dataset(ringsweep.output).attrs["samples"] == 300
    else:
        assert "version of the numerics is" in done.stderr
        assert (done.returncode, ringsweep.output.read_bytes()) == (2, released)


def test_a_released_triangle_is_replayed_as_it_was_run(ringsweep):
    one = ringsweep.folder / "one.h5"
    done = ringsweep.command("replay", FOLDER / "0.3.0-triangle.h5", "--at=sample=1", "-o", one)
    assert done.returncode == 0, done.stderr
    stored = xr.load_dataset(FOLDER / "0.3.0-triangle.h5").phase[1]
    np.testing.assert_allclose(xr.load_dataset(one).phase[-1], stored, atol=1e-5)
