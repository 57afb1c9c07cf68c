import numpy as np
import pytest
import xarray as xr

BASE = {
    "model": {"size": 6, "pattern": {"random": "uniform", "count": 2}, "branch": 0},
    "start": {"kind": "noise", "amplitude": 0.8, "samples": 20},
    "solver": {"time": 6},
    "output": {"phases": True, "crossings": True},
    "task": {"threshold": 0.01},
}


@pytest.mark.parametrize(
    ("key", "axis", "values"),
    [
        ("model.size", "size", [4, 9]),
        ("model.omega", "omega", [0.5, 1.0]),
        ("model.kappa", "kappa", [2.0, 1.0]),
        ("model.tau", "tau", [1.5, 3.0]),
        ("model.delay_spread", "delay_spread", [0, 0.4]),
        ("model.branch", "branch", [0, 1]),
        ("model.pattern.scale", "pattern_scale", [0.5, 2.0]),
        ("model.pattern.seed", "pattern_seed", [1, 2]),
        ("start.seed", "seed", [3, 2**40]),
        ("start.amplitude", "amplitude", [0.1, 2.0]),
        ("start.frequency", "start_frequency", [0.0, 2.5]),
        ("solver.step", "step", [0.1, 0.05]),
        ("solver.time", "time", [9.0, 2.3]),
        ("output.crossing_phase", "crossing_phase", [0.0, 1.0]),
        ("task.threshold", "threshold", [1e-3, 0.1]),
    ],
)
def test_a_point_of_an_axis_is_the_run_with_that_value(ringsweep, key, axis, values):
    ringsweep.write("evolve", **BASE)
    swept = ringsweep.rerun("--set", f"{key}={{values={values}}}")
    assert swept[axis].values.tolist() == values
    for value in values:
        alone = ringsweep.rerun("--set", f"{key}={value}")
        point = swept.sel({axis: value}, drop=True).isel(
            {name: slice(alone.sizes[name]) for name in ("oscillator", "crossing")}
        )
        if axis == "time":
            point["crossing_time"] = point.crossing_time.where(point.crossing_time <= value)
        xr.testing.assert_equal(point, alone)


def test_a_time_of_a_basin_sweep_is_the_run_with_that_limit(ringsweep):
    ringsweep.write(model={"size": 8}, start={"samples": 500}, output={"instances": True})
    swept = ringsweep.rerun("--set", "solver.time={values=[1.3, 2, 40]}")
    for time in swept.time.values:
        alone = ringsweep.rerun("--set", f"solver.time={time}").drop_vars("total_count")
        point = swept.sel(time=time, drop=True).sel(state=alone.state).drop_vars("total_count")
        xr.testing.assert_equal(point, alone)


def test_spaced_axes_include_both_ends_and_can_be_selected_by_value(ringsweep):
    result = ringsweep.run(
        model={
            "size": {"from": 2, "to": 16, "count": 4, "log": True},
            "omega": {"from": -0.3, "to": 0.4, "count": 8},
            "kappa": {"from": 10, "to": 0.01, "count": 4, "log": True},
        },
        start={"samples": 1},
    )
    assert result["size"].values.tolist() == [2, 4, 8, 16]
    assert result.omega.values.tolist() == [-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3, 0.4]
    assert result.kappa.values.tolist() == [10, 1, 0.1, 0.01]


def test_several_patterns_are_an_axis(ringsweep):
    patterns = [[0, 1, 0.5], [1, 0, 0.2]]
    start = {"kind": "site", "site": 1, "amplitude": 1}
    both = ringsweep.run("evolve", model={"pattern": patterns}, start=start)
    second = ringsweep.run("evolve", model={"pattern": patterns[1]}, start=start)
    xr.testing.assert_equal(both.sel(pattern=1, drop=True), second)


def test_random_patterns_fill_their_scale(ringsweep):
    pattern = {"random": "uniform", "scale": 2, "count": 30}
    stored = ringsweep.run(model={"size": 50, "pattern": pattern}, start={"samples": 1})
    assert stored.stored_pattern.dims == ("pattern", "oscillator")
    assert 0 < stored.stored_pattern.min() < 0.02
    assert 1.98 < stored.stored_pattern.max() < 2


def test_a_pattern_may_use_all_of_the_delay(ringsweep):
    assert 0.8 - 0.1 > 0.7
    assert ringsweep.run(model={"tau": 0.7, "pattern": [0.1, 0.8]}, start={"samples": 1}).valid


def test_a_table_gives_one_cell_per_row(ringsweep):
    (ringsweep.folder / "cells.csv").write_text(
        "Kappa,start.frequency,time,delay_1,delay_0\n1,0.5,4,2,1\n2,1,7,0,3\n1,1,1,-1,1\n"
    )
    model = {"table": "cells.csv", "omega": {"values": [1, 0.5]}, "branch": "strongest"}
    table = ringsweep.run("evolve", model=model, start={"samples": 5})
    assert "row  kappa  start_frequency" in ringsweep.summary
    assert table.order.dims == ("row", "omega", "sample")
    assert {"kappa", "start_frequency", "time", "delay_0", "delay_1"} <= set(table.coords)
    np.testing.assert_array_equal(table.valid.sel(omega=1), [True, True, False])

    alone = ringsweep.run(
        "evolve",
        model={"kappa": 2, "delays": [3, 0]},
        start={"samples": 5, "frequency": 1},
        solver={"time": 7},
    )
    xr.testing.assert_equal(table.sel(row=1, omega=1).reset_coords(drop=True), alone)


def test_the_strongest_branch_must_be_chosen_where_it_changes(ringsweep):
    model = {"size": 4, "tau": {"values": [3.1, 3.2]}}
    ringsweep.write(model=model, start={"kind": "noise", "amplitude": 0.1, "samples": 1})
    assert "model.branch must be given" in ringsweep.refusal()
    result = ringsweep.rerun("--set", "model.branch=strongest")
    np.testing.assert_array_equal(result.reference_branch, [0, 1])
    frequency = result.reference_frequency
    np.testing.assert_allclose(frequency, 1 - np.sin(frequency * result.tau), atol=1e-14)


@pytest.mark.parametrize("job", ["basins", "evolve"])
@pytest.mark.threads
def test_any_number_of_threads_gives_the_same_bits(ringsweep, job):
    ringsweep.write(
        job,
        model={"size": 7, "tau": {"from": 0, "to": 4, "count": 9}},
        start={"samples": 1001},
        solver={"time": {"values": [2, 8]}},
        output={"instances": True},
    )
    one = ringsweep.rerun("--threads", "1")
    for threads in ("2", "7"):
        xr.testing.assert_equal(one, ringsweep.rerun("--threads", threads))
    summary = ringsweep.rerun("--set", "output.instances=false")
    xr.testing.assert_equal(one.drop_dims("sample"), summary)
