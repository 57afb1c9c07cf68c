"""ringsweep.run and ringsweep.open, with the program of build/release."""

import errno
import fcntl
import itertools
import os
import pty
import signal
import subprocess
import sys
import tomllib
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy import sparse

import ringsweep

ROOT = Path(__file__).resolve().parents[2]
SMALL = {"job": "basins", "model": {"size": 6}, "start": {"samples": 500}}
ENDLESS = {"job": "basins", "model": {"size": 64}, "start": {"samples": 10**11}}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_dict_with_arrays_gives_what_its_file_gives():
    Path("-é.toml").write_text(
        'job = "evolve"\n[model]\npattern = [2, 1, 1.5]\nkappa = { values = [0.75, 1] }\n'
        '[start]\nkind = "given"\nqueries = [[2, 1, 1], [1, 1, 0]]\n'
    )
    config = {
        "job": "evolve",
        "model": {
            "pattern": xr.DataArray(np.array([2, 1, 1.5], np.longdouble)),
            "kappa": {"values": np.float32([0.75, 1])},
            "tau": np.int64(3),
            "size": None,
        },
        "start": {"kind": np.str_("given"), "queries": [np.array([2, 1, 1]), (1, 1, 0)]},
    }
    result = ringsweep.run(config)
    xr.testing.assert_equal(result, ringsweep.run("-é.toml"))
    xr.testing.assert_equal(result, ringsweep.run(tomllib.loads(result.attrs["config"])))
    assert [path.name for path in Path().iterdir()] == ["-é.toml"]


def test_a_large_array_is_kept_beside_the_result():
    phases = np.asfortranarray(np.random.default_rng(0).uniform(0, 6, (30_000, 4)))
    config = {"job": "evolve", "start": {"kind": "given"}, "solver": {"time": 0}}
    config["output"] = {"phases": True}
    result = ringsweep.run(config, "out.h5", set={"start.phases": phases})
    np.testing.assert_allclose(result.phase, phases, atol=1e-6)
    assert len(list(Path("out.h5.inputs").iterdir())) == 1
    xr.testing.assert_equal(result, ringsweep.run(tomllib.loads(result.attrs["config"])))


def test_labels_and_paths_stay_as_they_are():
    labels = np.array(['a"b', "c\\d", "1", "😀\n="])
    np.save("x.npy", np.eye(4))
    np.save("y.npy", labels)
    config = {"job": "recognition", "features": {"kind": "none"}}
    config["data"] = {"templates": {"features": "x.npy", "labels": Path("y.npy")}}
    queries = {"features": 0.9 * np.eye(4), "labels": labels.astype(object)}
    result = ringsweep.run(config, set={"data.queries": queries})
    assert result.predicted.values.tolist() == labels.tolist()


def test_data_frames_are_tables_with_names():
    frame = pd.DataFrame(np.eye(3), columns=["x", "y", "z"])
    queries = {"features": 0.9 * frame[["z", "x", "y"]], "labels": pd.Series(["a", "b", "c"])}
    config = {"job": "recognition", "features": {"kind": "none"}}
    config["data"] = {"templates": frame.assign(label=["a", "b", "c"]), "queries": queries}
    assert ringsweep.run(config).rate == 1
    queries["labels"] = pd.Series(["a", np.nan, "c"])
    with pytest.raises(ringsweep.BadInput, match=r"^data.queries.labels has nothing for row 1"):
        ringsweep.run(config)


def test_a_section_in_set_keeps_its_other_keys():
    result = ringsweep.run(SMALL, set={"model": {"kappa": {"values": np.float32([0.7, 1.1])}}})
    assert tomllib.loads(result.attrs["config"])["model"]["size"] == 6
    assert result.kappa.values.tolist() == [0.7, 1.1]


def test_progress_and_summary_go_to_standard_error(capsys):
    ringsweep.run(SMALL, threads=1, backend="cpu")
    shown = capsys.readouterr()
    assert shown.out == ""
    assert "100%  500 rings" in shown.err
    assert "Undecided: 0" in shown.err
    ringsweep.run(SMALL, quiet=True)
    assert capsys.readouterr().err == ""


def test_a_terminal_gets_the_bar():
    ours, theirs = pty.openpty()
    script = f"import ringsweep; ringsweep.run({SMALL})"
    subprocess.run([sys.executable, "-c", script], stderr=theirs, check=True)
    os.close(theirs)
    with os.fdopen(ours, "rb", buffering=0) as terminal:
        assert b"[########################] 100%" in terminal.read(4096)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model.kapa": 1}, "nearest is model.kappa"),
        ({"model.kappa": np.array([1.0, 2.0])}, "{ values = "),
        ({"model.kappa": np.nan}, "finite"),
        ({"model.kappa": {1, 2}}, "model.kappa is a set"),
        ({"model.pattern": np.ma.masked_less(np.arange(6.0), 1)}, "masked"),
        ({"model.pattern": np.ones(6, complex)}, "array of complex128"),
    ],
)
def test_bad_input_raises_its_message_once(capsys, settings, message):
    with pytest.raises(ringsweep.BadInput, match=message):
        ringsweep.run(SMALL, set=settings)
    assert capsys.readouterr().err == ""


def test_a_failed_audit_is_a_run_failure():
    with pytest.raises(ringsweep.RunFailure, match="audit"):
        ringsweep.run(SMALL | {"job": "evolve", "solver": {"step": 2.9}})


def test_a_result_is_replaced_only_on_request_and_the_earlier_one_stays_usable():
    first = ringsweep.run(SMALL, "out.h5")
    with pytest.raises(ringsweep.BadInput, match="exists"):
        ringsweep.run(SMALL, "out.h5", set={"start.samples": 70})
    ringsweep.run(SMALL, "out.h5", set={"start.samples": 70}, overwrite=True)
    assert (first["count"].sum(), ringsweep.open("out.h5")["count"].sum()) == (500, 70)


@pytest.mark.parametrize("whole_group", [True, False])
def test_ctrl_c_stops_the_program_and_leaves_no_result(whole_group):
    script = f"""
import os, signal, ringsweep
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    ringsweep.run({ENDLESS}, "out.h5")
except KeyboardInterrupt:
    print("interrupted")
"""
    with subprocess.Popen(
        [sys.executable, "-c", script],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        assert process.stderr.readline().startswith(b"Auditing")
        (os.killpg if whole_group else os.kill)(process.pid, signal.SIGINT)
        assert process.communicate(timeout=60)[0] == b"interrupted\n"
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)
    assert {path.name for path in Path().iterdir()} <= {"out.h5.journal"}


def test_a_stopped_run_carries_on_and_a_finished_one_grows():
    with pytest.raises(ringsweep.Stopped, match="carries on"):
        ringsweep.run(SMALL, "out.h5", max_time=1e-9, threads=2)
    with pytest.raises(FileNotFoundError, match="unfinished"):
        ringsweep.open("out.h5")
    xr.testing.assert_equal(ringsweep.run(SMALL, "out.h5"), ringsweep.run(SMALL))
    more = {"start.samples": 900}
    grown = ringsweep.run(SMALL, "out.h5", set=more, extend=True)
    xr.testing.assert_equal(grown, ringsweep.run(SMALL, set=more))


def test_open_names_what_is_no_result():
    ringsweep.run(SMALL, "out.h5")
    Path("cut.h5").write_bytes(Path("out.h5").read_bytes()[:5000])
    Path("text.h5").write_text("job")
    with h5py.File("other.h5", "w") as other:
        other["x"] = [1, 2]
    with h5py.File("out.h5", "r+") as newer:
        newer.attrs["format_version"] = 99
    faults = {"cut": "cut short", "text": "not a", "other": "not a", "out": "Update ringsweep"}
    for name, message in faults.items():
        with pytest.raises(ringsweep.BadInput, match=message):
            ringsweep.open(f"{name}.h5")
    with pytest.raises(FileNotFoundError):
        ringsweep.open("none.h5")


def test_the_command_starts_without_the_heavy_libraries():
    script = "import sys, ringsweep._program; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_graph_is_the_same_as_any_kind_of_matrix():
    def phases(weights, **model):
        config = {"job": "evolve", "model": model | {"weights": weights}, "start": {"samples": 2}}
        return ringsweep.run(config, set={"output.phases": True}, quiet=True).phase

    weights = np.array([[0, 1, 1], [0, 0, 1], [1, 0, 0]])
    named, numbered = pd.DataFrame(weights, list("abc"), list("abc")), pd.DataFrame(weights)
    for form in (weights > 0, sparse.csr_array(weights), named[list("cab")], numbered[[2, 0, 1]]):
        np.testing.assert_array_equal(phases(form), phases(weights))
    expected = phases(weights, delays=weights)
    np.testing.assert_array_equal(phases(numbered, delays=numbered.iloc[::-1]), expected)


def test_pandas_and_xarray_keep_the_names_of_nodes_and_the_sense_of_a_matrix():
    names, omega = ["V1", "M1", "A1"], [1.5, 1.0, 1.1]
    weights = np.array([[0, 1, 2], [3, 0, 0], [1, 4, 0]])

    def phases(**model):
        config = {"job": "evolve", "model": model, "start": {"samples": 2}}
        return ringsweep.run(config | {"output": {"phases": True}}, quiet=True).phase.values

    expected = phases(weights=weights, omega=omega)
    frame = pd.DataFrame(weights, names, names)
    series = pd.Series(omega, names)[::-1]
    by_source = xr.DataArray(weights.T, {"source": names, "target": names})
    for matrix, values in (
        (frame, series),
        (frame.T.rename_axis(columns="target"), series.to_frame()),
        (pd.DataFrame(weights, names), series.to_frame().T),
        (
            by_source,
            xr.DataArray(series.values, {"node": ("oscillator", names[::-1])}, "oscillator"),
        ),
        (
            pd.DataFrame(weights, [10, 20, 30], ["10", "20", "30"]),
            pd.DataFrame([{30: 1.1, 10: 1.5, 20: 1}]),
        ),
        (by_source, xr.DataArray(series)),
        (xr.DataArray(weights.T, dims=("source", "target")), pd.Series(omega)),
    ):
        np.testing.assert_array_equal(phases(weights=matrix, omega=values), expected)
    np.testing.assert_array_equal(phases(edges=sparse.csr_array(weights.T), omega=omega), expected)
    tags = pd.DataFrame({"source": ["#a", "b"], "target": ["b", "#a"]})
    np.testing.assert_array_equal(phases(edges=tags), phases(edges=[[0, 1], [1, 0]]))


def test_a_result_opens_where_it_cannot_be_locked():
    expected = ringsweep.run(SMALL, "out.h5", quiet=True)
    with Path("out.h5").open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        with ringsweep.open("out.h5") as result:
            xr.testing.assert_equal(result, expected)
    with ringsweep.open("out.h5") as result, xr.open_dataset("out.h5", engine="h5netcdf") as beside:
        xr.testing.assert_equal(result, beside)


def test_a_damaged_share_is_never_drawn():
    ringsweep.run(SMALL, "out.h5", quiet=True)
    with h5py.File("out.h5") as file:
        place = file["fraction"].id.get_chunk_info(0).byte_offset
    contents = bytearray(Path("out.h5").read_bytes())
    contents[place] ^= 1
    Path("out.h5").write_bytes(contents)
    with pytest.raises(ringsweep.BadInput, match=r"out\.h5 is cut short or damaged"):
        ringsweep.plot("out.h5", "shares.png")


def test_a_figure_is_whole_or_absent_and_never_replaces_an_input(monkeypatch):
    Path("pattern.svg").write_text("0.5,1,2\n")
    config = SMALL | {"model": {"pattern": "pattern.svg"}}
    result = ringsweep.run(config, "out.pdf", quiet=True)
    Path("link.png").symlink_to("out.pdf")
    Path("old.png").write_text("earlier")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for given, name in itertools.product(
        ("out.pdf", result), ("out.pdf", "link.png", "pattern.svg")
    ):
        with pytest.raises(ringsweep.BadInput, match="or an input"):
            ringsweep.plot(given, name)

    def fill_the_disk(_figure, file, **_options):
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("matplotlib.figure.Figure.savefig", fill_the_disk)
    with pytest.raises(OSError, match=r"No space.*old\.png"):
        ringsweep.plot(result, "old.png")
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
