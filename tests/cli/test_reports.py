import hashlib
import json
import os
import pty
import re
import subprocess

import h5py
import pytest
import xarray as xr
from conftest import PROGRAM, ROOT


def test_the_summary_gives_each_state_with_its_share_and_interval(ringsweep):
    result = ringsweep.run(model={"size": 8}, start={"samples": 5000})
    state = result.sel(state=4)
    shares = (100 * state[name].item() for name in ("fraction", "fraction_low", "fraction_high"))
    line = "4 1.0354 {:,} {:.2f}% {:.2f}% to {:.2f}%".format(state["count"].item(), *shares)
    assert line in " ".join(ringsweep.summary.split())
    assert ringsweep.command("info", ringsweep.output).stdout == ringsweep.summary


def test_info_as_json(ringsweep):
    result = ringsweep.run(model={"size": 8, "tau": {"values": [-1, 3]}}, start={"samples": 500})
    info = json.loads(ringsweep.command("info", ringsweep.output, "--json").stdout)
    assert (info["job"], info["rings"], info["invalid_cells"]) == ("basins", 500, 1)
    assert info["axes"] == {"tau": {"count": 2, "lowest": -1, "highest": 3}}
    assert info["variables"]["count"] == ["tau", "state"]
    assert [s["count"] for s in info["states"]] == result.total_count.values.tolist()
    cell = info["listed_cells"][1]
    assert [s["fraction_low"] for s in cell["states"]] == result.fraction_low[1].values.tolist()


def test_info_refuses_what_is_no_result(ringsweep):
    def refusal():
        done = ringsweep.command("info", ringsweep.output)
        assert done.returncode == 2
        return done.stderr

    assert "No such file" in refusal()
    ringsweep.run(model={"size": 4})
    whole = ringsweep.output.read_bytes()
    with h5py.File(ringsweep.output, "r+") as file:
        del file["count"], file["valid"]
    assert "damaged" in refusal()
    with h5py.File(ringsweep.output, "r+") as file:
        file.attrs["format_version"] = 99
    assert "Update ringsweep" in refusal()
    ringsweep.output.write_bytes(whole[: len(whole) // 2])
    assert "truncated" in refusal()


def test_the_stored_config_runs_again_from_anywhere_and_names_its_inputs(ringsweep):
    pattern = ringsweep.folder / 'mé "$x" {0}.csv'
    pattern.write_text("0.1,0.7,0.30000000000000004\n")
    ringsweep.write(
        "evolve",
        model={"pattern": pattern.name, "kappa": {"from": 0.7, "to": 1.3, "count": 3}},
        start={"kind": "noise", "amplitude": 0.1, "samples": 9},
    )
    first = ringsweep.rerun("--set", "solver.time=7.1")
    digest = hashlib.sha256(pattern.read_bytes()).hexdigest()
    assert f"{digest}  {pattern}\n" in first.attrs["input_sha256"]

    (ringsweep.folder / "elsewhere").mkdir()
    ringsweep.config = ringsweep.folder / "elsewhere/again.toml"
    ringsweep.config.write_text(first.attrs["config"], encoding="utf-8")
    again = ringsweep.rerun()
    xr.testing.assert_equal(first, again)
    assert again.attrs["config"] == first.attrs["config"]


@pytest.mark.parametrize("job", ["basins", "evolve"])
def test_a_dry_run_sizes_the_sweep_and_writes_nothing(ringsweep, job):
    model = {"size": 4, "kappa": {"values": [1, 2]}}
    ringsweep.write(job, model=model, start={"samples": 60_000}, output={"instances": True})
    report = ringsweep.attempt("--dry-run").stdout
    assert not ringsweep.output.exists()
    assert "instances  120,000" in report
    assert re.search(r"memory +up to [\d.]+ MB\n", report)
    assert re.search(r"duration +roughly [\d.]+ s\n", report)
    ringsweep.rerun()
    megabytes = float(re.search(r"file size +about ([\d.]+) MB", report)[1])
    assert megabytes == pytest.approx(ringsweep.output.stat().st_size / 1e6, rel=0.05)


def test_a_dry_run_allows_for_crossings_and_for_compression(ringsweep):
    ringsweep.write("evolve", model={"size": 8}, output={"crossings": True})
    assert "duration" in ringsweep.attempt("--dry-run").stdout

    axis = {"from": 1, "to": 10, "count": 25}
    ringsweep.run(model={"size": 32, "omega": axis, "tau": axis}, start={"samples": 10})
    kilobytes = float(re.search(r"about ([\d.]+) kB", ringsweep.attempt("--dry-run").stdout)[1])
    assert 0.5 < kilobytes / (ringsweep.output.stat().st_size / 1e3) < 2


def test_progress_is_plain_in_a_log_and_absent_when_quiet(ringsweep):
    ringsweep.write(model={"size": 4})
    log = ringsweep.attempt().stderr
    assert re.search(r"^100%  10,000 rings  [\d,]+ rings/s  0 s left$", log, re.MULTILINE)
    assert "\033" not in log
    quiet = ringsweep.attempt("--quiet", "--overwrite")
    assert (quiet.returncode, quiet.stdout, quiet.stderr) == (0, "", "")


def test_progress_is_a_bar_on_a_terminal(ringsweep):
    ringsweep.write(model={"size": 4})
    ours, theirs = pty.openpty()
    subprocess.run([PROGRAM, *ringsweep.run_arguments()], stderr=theirs, check=True)
    os.close(theirs)
    shown = b""
    while b"100%" not in shown:
        shown += os.read(ours, 4096)
    os.close(ours)
    assert re.search(rb"\r\[#+\] 100%.* rings/s", shown)


# The paper's experiments and those on speech and images have tests of their own.
SAMPLED = [
    c
    for c in sorted((ROOT / "configs").glob("*.toml"))
    if not re.match("paper|speech|tone|digits", c.name)
]


@pytest.mark.parametrize("config", SAMPLED, ids=lambda config: config.name)
@pytest.mark.long
def test_the_example_configs_run(ringsweep, config):
    ringsweep.config = config
    smaller = [] if config.stem == "tolerance" else ["start.samples=2"]
    if config.stem == "rare":
        smaller.append("model.size=4")
    if 'kind = "plane"' in config.read_text():
        smaller = ["start.a.count=21", "start.b.count=21"]
    result = ringsweep.rerun(*(word for s in smaller for word in ("--set", s)))
    assert result.valid.any()
    assert not any(name.startswith("phony") for name in result.dims)
