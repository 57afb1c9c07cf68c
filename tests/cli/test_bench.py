"""What `bench` counts. How fast anything is, no test says."""

import json
import os

import pytest


@pytest.mark.long
def test_the_figures_follow_from_the_rings_and_seconds(ringsweep):
    flags = ["--backend=cpu", "--seconds=0.01", "--rounds=1", "--only", "disorder", "basins-32"]
    flags += ["lattice", "connectome"]
    temporary = os.environ | {"TMPDIR": str(ringsweep.folder)}
    report = json.loads(ringsweep.command("bench", *flags, "--json", env=temporary).stdout)
    rows = report["workloads"]
    assert list(rows) == ["evolve-32", "basins-32", "connectome", "disorder", "lattice"]
    for name, edges in {
        "evolve-32": 32,
        "disorder": 32,
        "lattice": 1024,
        "connectome": 1106,
    }.items():
        row = rows[name]
        steps = row["rings"] * edges * 25 / 0.25 / row["seconds"][0]
        assert row["oscillator_steps_per_second"] == pytest.approx(steps)
        assert row["share_of_sines"] == pytest.approx(4 * steps / report["sines_per_second"])
        assert 1e-6 < row["median_error"] < 1e-3
    rates = [rows[name]["rings_per_second"] for name in ("basins-32", "evolve-32")]
    assert rows["basins-32"]["relative"] == pytest.approx(rates[0] / rates[1])
    assert not list(ringsweep.folder.iterdir())
    assert "labels" in ringsweep.command("bench", *flags).stdout


def test_bad_options_are_refused(ringsweep):
    for flag in ("--only=evolve", "--seconds=nan", "--simd=none"):
        assert ringsweep.command("bench", flag).returncode == 2
