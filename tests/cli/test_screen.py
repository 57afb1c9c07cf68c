"""The short cuts of `basins` and `tolerance` give what the long way round does."""

import numpy as np
import pytest
import xarray as xr
from conftest import sets
from sweeps import bits

PATTERN = [0.3, 1.1, 0.2, 0.9, 0.5, 0.7]
MODEL = {"pattern": PATTERN}
STORED = {"instances": True}


def labels_of_queries(ringsweep, queries, model=MODEL):
    start = {"kind": "given", "queries": np.reshape(queries, (-1, len(PATTERN))).tolist()}
    return ringsweep.run(model=model, start=start, output=STORED)


def assert_same_rings(found, expected):
    np.testing.assert_array_equal(found.winding.values.ravel(), expected.winding.values.ravel())
    np.testing.assert_allclose(
        found.settle_time.values.ravel(), expected.settle_time.values.ravel(), atol=1e-3
    )
    assert len(np.unique(found.winding)) > 1


def test_a_plane_of_sites_is_its_queries(ringsweep):
    side = {"from": -20, "to": 20, "count": 14}
    start = {"kind": "plane", "u": 5, "v": 2, "a": side, "b": side}
    plane = ringsweep.run(model=MODEL, start=start)
    u, v = np.eye(6)[[5, 2]]
    queries = [[PATTERN + a * u + b * v for b in plane.b.values] for a in plane.a.values]
    assert_same_rings(plane, labels_of_queries(ringsweep, queries))


def test_cells_that_move_one_site_each_are_their_queries(ringsweep):
    sites, amplitudes, taus = [0, 3, 5], [-17.0, 2.0, 10.5, 11.5, 12.5], [2.0, 3.0]
    model = MODEL | {"tau": {"values": taus}, "branch": 0}
    start = {"kind": "site", "site": {"values": sites}, "amplitude": {"values": amplitudes}}
    cells = ringsweep.run(model=model, start=start, output=STORED)
    queries = [[PATTERN + a * np.eye(6)[site] for a in amplitudes] for site in sites]
    assert_same_rings(cells, labels_of_queries(ringsweep, queries, model))


@pytest.mark.parametrize("tau", [0.05, 3])
def test_a_ray_along_a_site_is_the_ray_along_its_vector(ringsweep, tau):
    model = {"pattern": [tau / 3 * p for p in PATTERN], "tau": tau}
    both = ringsweep.run("tolerance", model=model, tolerance={"directions": np.eye(6).tolist()})
    for name in ("first_slip", "first_change", "next_winding"):
        np.testing.assert_array_equal(both[name].values[:6], both[name].values[6:])
    assert np.isfinite(both.first_slip).all()


def test_labels_are_the_winding_numbers_that_evolve_ends_with(ringsweep):
    model = {"size": 12, "tau": {"values": [0.8, 3]}, "delay_spread": {"values": [0, 0.7]}}
    start = {"samples": 500, "frequency": {"values": [-1.5, 0, 1.3, 2]}}
    labels = ringsweep.run(model=model, start=start, output=STORED).winding
    ended = ringsweep.run("evolve", model=model, start=start, solver={"time": 60}, output=STORED)
    # About one ring in 200 is within 1e-3 rad of a boundary, and the two differ by far less.
    assert (labels != ended.winding).mean() < 1e-3


@pytest.mark.threads
def test_a_table_of_many_chunks_holds_every_count_and_frequency(ringsweep):
    model = {
        "size": 24,
        "kappa": {"from": 0.5, "to": 3, "count": 9},
        "tau": {"from": -1, "to": 25, "count": 1001},
    }
    ringsweep.write(model=model, start={"samples": 3}, output=STORED)
    result = ringsweep.rerun("--threads=3")
    expected = bits(ringsweep.output)
    ringsweep.rerun("--threads=1")
    assert bits(ringsweep.output) == expected

    valid = result.valid.astype(bool)
    reached = (result.winding == result.state).transpose(..., "state")
    xr.testing.assert_equal(result["count"], reached.sum("sample"))
    xr.testing.assert_equal(result.fraction, (result["count"] / 3).where(valid))
    xr.testing.assert_equal(result.example, reached.argmax("sample").where(result["count"], -1))
    assert ((result.fraction_low < result.fraction_high) == valid).all()

    kappa_tau = result.kappa * result.tau
    excess = 2 * np.pi * result.state / 24 - result.tau
    exists = valid & (abs(excess) < np.pi / 2 + kappa_tau)
    assert (result.frequency.notnull() == exists).all()
    angle = 2 * np.pi * result.state / 24 - result.frequency * result.tau
    assert abs(result.frequency - 1 - result.kappa * np.sin(angle)).max() < 1e-11


def test_the_time_limit_changes_no_ring_that_settles_before_it(ringsweep):
    ringsweep.write(model={"size": 9, "tau": 1.1}, start={"samples": 2000}, output=STORED)
    unlimited = ringsweep.rerun()
    for limit in (0.5, 1.1, 2.7):
        limited = ringsweep.rerun(*sets(solver__time=limit))
        early = unlimited.settle_time <= np.float32(limit)
        xr.testing.assert_equal(limited.settle_time, unlimited.settle_time.where(early))
        assert limited.undecided == (~early).sum()
        counted = ringsweep.rerun(*sets(solver__time=limit, output__instances=False))
        xr.testing.assert_equal(counted["count"], limited["count"])
