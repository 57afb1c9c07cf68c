import numpy as np
import pytest
import xarray as xr
from conftest import reference

NO_WINDING = np.iinfo(np.int32).min
SPIKE = {"size": 10, "pattern": {"first": [2], "fill": 1}}


@pytest.mark.parametrize("ring", reference("basins.json"), ids=lambda ring: str(ring["size"]))
def test_shares_match_the_reference(ringsweep, ring):
    samples = 40_000
    result = ringsweep.run(
        model={key: ring[key] for key in ("size", "omega", "kappa", "tau")},
        start={"samples": samples, "frequency": ring["history_frequency"]},
    )
    assert result.undecided == 0
    assert "winding" not in result
    for winding, count in ring["counts"].items():
        share = count / ring["samples"]
        found = result.fraction.reindex(state=[int(winding)], fill_value=0).item()
        variance = share * (1 - share) * (1 / samples + 1 / ring["samples"])
        assert found == pytest.approx(share, abs=4.5 * np.sqrt(variance) + 2 / samples)


def test_frequencies_are_those_of_the_locked_states(ringsweep):
    locked = reference("states.json")[0]["stable_locked"]
    result = ringsweep.run(model={"size": 8, "tau": {"values": [3, 30]}}, start={"samples": 2000})
    expected = [locked.get(str(w), np.nan) for w in result.state.values]
    np.testing.assert_allclose(result.frequency.sel(tau=3), expected, atol=1e-11)
    assert np.isnan(expected[-1])


def test_summaries_are_those_of_the_instances(ringsweep):
    result = ringsweep.run(
        model={"size": 6, "kappa": {"values": [0.5, 2.0]}, "branch": 0},
        start={"samples": 3000},
        solver={"time": {"values": [4, 1, 60]}},
        output={"instances": True},
    )
    assert result.winding.dims == ("kappa", "time", "sample")
    assert result["count"].dims == ("kappa", "time", "state")
    undecided = result.status == 1
    assert undecided.sel(time=1).any()
    assert not undecided.sel(time=60).any()
    xr.testing.assert_equal(undecided, result.winding == NO_WINDING)
    xr.testing.assert_equal(undecided, ~(result.settle_time - result.time <= 0))

    def first(mask):
        return mask.argmax("sample").where(mask.any("sample"), -1)

    reached = (result.winding == result.state).transpose(..., "state")
    np.testing.assert_array_equal(result["count"], reached.sum("sample"))
    np.testing.assert_array_equal(result.fraction, reached.sum("sample") / 3000)
    np.testing.assert_array_equal(result.example, first(reached))
    np.testing.assert_array_equal(result.undecided, undecided.sum("sample"))
    np.testing.assert_array_equal(result.undecided_example, first(undecided))
    np.testing.assert_array_equal(result.recovered, (result.winding == 0).mean("sample"))
    np.testing.assert_array_equal(result.total_count, result["count"].sel(time=60).sum("kappa"))
    assert (result.fraction_low <= result.fraction).all()
    assert (result.fraction < result.fraction_high).all()


def test_a_small_perturbation_returns_to_the_stored_pattern(ringsweep):
    result = ringsweep.run(
        model={**SPIKE, "branch": {"values": [0, 1]}},
        start={"kind": "noise", "amplitude": 0.05, "samples": 200},
    )
    np.testing.assert_allclose(result.reference_frequency, [0.2718654707, 1.7905130294], atol=1e-10)
    np.testing.assert_array_equal(result.reference_winding, [0, 10])
    np.testing.assert_array_equal(result.recovered, [1, 1])
    np.testing.assert_array_equal(result.stored_pattern, [2] + [1] * 9)


def test_the_slope_of_the_history_decides_who_reaches_branch_zero(ringsweep):
    start = {"samples": 50_000, "frequency": "reference"}
    assert ringsweep.run(model={"size": 8}, start=start).recovered == pytest.approx(0.019, abs=3e-3)


def test_a_steep_history_is_labelled_only_after_the_longest_delay(ringsweep):
    model = {"omega": 3, "delays": [2, 3, 4]}
    start = {"samples": 300, "frequency": 0}
    labels = ringsweep.run(model=model, start=start, output={"instances": True})
    later = ringsweep.run("evolve", model=model, start=start, solver={"time": 200})
    assert labels.settle_time.min() >= 4
    np.testing.assert_array_equal(labels.winding, later.winding)


def test_an_unstable_state_is_undecided_and_never_labelled(ringsweep):
    result = ringsweep.run(
        model={"omega": 0, "tau": 0},
        start={"kind": "given", "phases": [[0.0, np.pi]]},
        solver={"time": 3},
    )
    assert result.sizes["state"] == 0
    assert result.undecided == 1
    assert "Undecided: 1" in ringsweep.summary


def test_a_plane_zoomed_onto_a_boundary_is_sensitive_but_passes_the_audit(ringsweep):
    def line(low, high):
        axis = {"from": low, "to": high, "count": 4000}
        start = {"kind": "plane", "u": 0, "v": 1, "a": axis, "b": 0.3}
        return ringsweep.run(model=SPIKE, start=start).isel(b=0)

    wide = line(0.0, 12.0)
    edge = int(np.flatnonzero(np.diff(wide.winding))[0])
    close = line(wide.a.values[edge], wide.a.values[edge + 1])
    edge = int(np.flatnonzero(np.diff(close.winding))[0])
    closest = line(close.a.values[edge] - 2e-5, close.a.values[edge] + 2e-5)
    assert closest.attrs["audit"] == "passed"
    assert closest.attrs["audit_sensitive_share"] > 0.1
    assert wide.attrs["audit_sensitive_share"] == 0


def test_invalid_cells_are_marked_and_do_not_stop_the_sweep(ringsweep):
    result = ringsweep.run(
        model={**SPIKE, "tau": {"values": [0.5, 3]}, "kappa": {"values": [0, 0.1, 1]}},
        start={"kind": "site", "site": 0, "amplitude": 0.1},
    )
    assert result.valid.dtype == bool
    np.testing.assert_array_equal(result.valid, [[0, 0], [0, 0], [0, 1]])
    np.testing.assert_array_equal(result.status.isel(sample=0), [[2, 2], [2, 2], [2, 0]])
    xr.testing.assert_equal(result.recovered.notnull(), result.valid)
    xr.testing.assert_equal(result.fraction.notnull().any("state"), result.valid)
    assert "3 with a negative delay; 1 with no reference state; 1 with no coupling" in (
        ringsweep.summary
    )


def test_a_large_grid_is_written_whole(ringsweep):
    result = ringsweep.run(
        model={
            "size": 12,
            "kappa": {"from": 0.5, "to": 2, "count": 70},
            "tau": {"from": 0, "to": 10, "count": 91},
        },
        start={"samples": 1},
        output={"instances": True},
    )
    assert result["count"].encoding["zlib"]
    reached = result.winding.isel(sample=0) == result.state
    np.testing.assert_array_equal(result["count"], reached.transpose(..., "state"))


@pytest.mark.parametrize("topology", ["ring", "two-way-ring"])
def test_a_plane_in_radians_needs_no_frequency(ringsweep, topology):
    side = {"from": -3, "to": 3, "count": 7}
    plane = {"kind": "plane", "u": 0, "v": 1, "a": side, "b": side}
    model = {"topology": topology, "size": 8, "tau": 0}
    ringsweep.write(model=model | {"omega": 0}, start=plane)
    assert 'start.units = "radians"' in ringsweep.refusal()
    # Without a delay, ω only turns the frame.
    plane["units"] = "radians"
    at_rest, turning = (ringsweep.run(model=model | {"omega": w}, start=plane) for w in (0, 1))
    np.testing.assert_array_equal(at_rest.winding, turning.winding)
    assert 0.5 < at_rest.recovered == turning.recovered < 1


def test_a_graph_without_synchrony_is_perturbed_in_radians(ringsweep):
    model = {"edges": [[0, 1, 1, 0.4], [1, 0, 1, 0.9]]}
    start = {"kind": "site", "site": 1, "amplitude": 2, "units": "radians"}
    found, expected = (
        ringsweep.run("evolve", model=model, start=own).order
        for own in (start, {"kind": "given", "phases": [0, -2]})
    )
    np.testing.assert_array_equal(found, expected)
