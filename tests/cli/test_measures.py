"""[measures] against the same numbers from the stored instances."""

import numpy as np
import pytest
from conftest import sets
from scipy.stats import entropy

PLANE = {
    "kind": "plane",
    "a": {"from": -12, "to": 12, "count": 133},
    "b": {"from": 12, "to": -12, "count": 150},
    "units": "radians",
}


def test_entropies_and_uncertain_shares_follow_from_the_labels(ringsweep):
    result = ringsweep.run(
        model={"size": 8, "tau": {"values": [-1, 3]}},
        start=PLANE,
        solver={"time": {"values": [50, 4]}},
        measures={"box": 6},
    )
    assert result.basin_entropy[0].isnull().all()
    assert result.undecided[1, 1] > 100
    assert result.uncertainty_exponent[1].isnull().values.tolist() == [False, True]
    for cell in (result.isel(tau=1, time=k) for k in range(2)):
        labels = cell.winding.where(cell.status == 0).values
        boxes = labels[:132].reshape(22, 6, 25, 6).transpose(0, 2, 1, 3).reshape(-1, 36)
        each = np.array(
            [
                entropy(np.unique(box[np.isfinite(box)], return_counts=True)[1])
                for box in boxes
                if np.isfinite(box).any()
            ]
        )
        assert cell.basin_entropy == pytest.approx(each.mean())
        assert cell.boundary_entropy == pytest.approx(each[each > 0].mean())
        for epsilon in (1, 2, 4):
            moved = [np.roll(labels, way * epsilon, axis) for way in (1, -1) for axis in (0, 1)]
            uncertain = (abs(moved - labels) > 0).any(axis=0)[4:-4, 4:-4]
            decided = np.isfinite(labels[4:-4, 4:-4])
            assert cell.uncertain_share.sel(epsilon=epsilon) == pytest.approx(
                uncertain.sum() / decided.sum()
            )

    unstored = ringsweep.rerun(*sets(output__instances=False))
    assert "winding" not in unstored
    np.testing.assert_array_equal(unstored.basin_entropy, result.basin_entropy)
    assert "boundary entropy" in ringsweep.summary


def test_crowded_smooth_boundaries_are_not_taken_for_a_fractal(ringsweep):
    # With a long delay, W is a sum of roundings, and every boundary is a straight line.
    wide = {"from": -25, "to": 25, "count": 512}
    result = ringsweep.run(
        model={"size": 16, "tau": 30}, start=PLANE | {"a": wide, "b": wide}, measures={}
    )
    assert result.uncertain_share[-1] > 0.8
    assert result.uncertainty_exponent == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("solver", [{}, {"time": 5}, {"time": {"values": [6.1, 2, 3.98]}}])
def test_settling_times_are_counted_without_keeping_them(ringsweep, solver):
    sweep = {"model": {"size": 6, "kappa": {"values": [0, 0.7, 2]}}, "solver": solver}
    counted = ringsweep.run(**sweep, measures={})
    kept = ringsweep.run(**sweep, output={"instances": True})
    for name in ("count", "undecided", "total_count", "example"):
        np.testing.assert_array_equal(counted[name], kept[name])
    times = kept.settle_time.values.reshape(3, -1, 10_000)[:, 0]
    ends = counted.settled_by.values.astype(np.float32)
    for own, median, all_times in zip(
        counted.settle_count.values, counted.median_settle_time.values, times, strict=True
    ):
        np.testing.assert_array_equal(own.cumsum(), (all_times[:, None] <= ends).sum(axis=0))
        if own.sum() < 5000:
            assert np.isnan(median)
        else:
            assert median == pytest.approx(np.sort(all_times)[5000], rel=0.02)


@pytest.mark.long
def test_the_share_that_starts_settled_is_that_of_theory(ringsweep):
    # In a ring of two with ωτ = π/4, θ_0 + θ_1 = -π/2, which leaves both in the band for a quarter.
    result = ringsweep.run(
        model={"size": 2, "tau": np.pi / 4},
        start={"samples": 400_000},
        measures={"settle_times": {"values": [1, 0]}},
    )
    assert result.settled_by.values.tolist() == [0, 1, np.inf]
    assert result.settle_count[0] / 400_000 == pytest.approx(0.25, abs=0.003)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"job": "evolve"}, 'belongs to the job "basins"'),
        ({"start__a": {"values": [0, *range(2, 30)]}}, "start.a is not evenly spaced"),
        ({"start__a": {"from": 0, "to": 1, "count": 9}}, "measures.uncertainty needs 16 points"),
        ({"measures__box": 200}, "measures.entropy needs 200 points"),
        ({"measures__box": 3, "measures__entropy": False}, "measures.box has no effect"),
    ],
)
def test_refusals(ringsweep, change, named):
    ringsweep.write(model={"size": 4}, start=PLANE, measures={})
    assert named in ringsweep.refusal(*sets(**change))


@pytest.mark.parametrize(("reach", "largest"), [(3.14, 8), (25, 4), (100, None), (1000, None)])
def test_the_exponent_is_fitted_only_where_the_plane_resolves_it(ringsweep, reach, largest):
    side = {"from": -reach, "to": reach, "count": 256}
    start = PLANE | {"u": 0, "v": 1, "a": side, "b": side}
    result = ringsweep.run(model={"size": 10}, start=start, measures={})
    if largest is None:
        assert np.isnan(result.uncertainty_exponent)
        assert result.uncertainty_status == 2
        assert "does not resolve the boundary" in ringsweep.summary
    else:
        # The boundary is smooth.
        assert abs(result.uncertainty_exponent - 1) < result.uncertainty_exponent_error < 0.15
        assert result.uncertainty_largest_epsilon == largest
        assert f"{result.uncertainty_exponent_error.item():.4g}" in ringsweep.summary
