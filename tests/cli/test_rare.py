"""The job rare, against plain sampling, the closed form and an independent estimate."""

import math
from fractions import Fraction

import numpy as np
import pytest
from conftest import sets


def closed_form(size, distance):
    """The density of a sum of `size` numbers uniform on (-½, ½)."""
    x = Fraction(size, 2) - abs(Fraction(distance))
    terms = ((-1) ** k * math.comb(size, k) * (x - k) ** (size - 1) for k in range(math.ceil(x)))
    return float(sum(terms) / math.factorial(size - 1))


@pytest.mark.long
def test_rare_shares_agree_with_plain_sampling(ringsweep):
    model = {"pattern": [2, 1, 1, 1.5, 1, 1, 0.6, 1, 1, 1], "tau": {"values": [1.1, 3]}}
    start = {"frequency": {"values": [0.4, 3]}}
    plain = ringsweep.run(model=model, start=start | {"samples": 1_000_000})
    states = {"values": [0, 2, 4, 6]}
    rare = ringsweep.run("rare", model=model, start=start, rare={"state": states})
    counts = plain["count"].reindex(state=rare.state, fill_value=0)
    expected = 1e6 * rare.share.fillna(0)
    deviation = np.sqrt(expected + 1 + (expected * rare.relative_error.fillna(0)) ** 2)
    assert (abs(counts - expected) < 4 * deviation).all()
    assert ((counts > 100) & (counts < 10_000)).sum() >= 2


@pytest.mark.long
def test_the_closed_form_holds_down_to_1e_20(ringsweep):
    states = [305, 296, 285]
    result = ringsweep.run(
        "rare", model={"size": 64, "tau": 30}, rare={"state": {"values": states}}
    )
    expected = [closed_form(64, state - 64 * 30 / 2 / np.pi) for state in states]
    assert min(expected) < 1e-20
    np.testing.assert_allclose(result.share, expected, rtol=0.1)
    np.testing.assert_allclose(result.log10_share, np.log10(result.share))
    assert ((result.share_high - result.share_low) / result.share <= 0.1).all()


@pytest.mark.parametrize(("size", "state"), [(8, 42), (16, 84), (3, 13), (32, 168)])
@pytest.mark.long
def test_the_last_state_that_starts_can_reach_is_found(ringsweep, size, state):
    result = ringsweep.run("rare", model={"size": size, "tau": 30}, rare={"state": state})
    expected = closed_form(size, state - size * 30 / 2 / np.pi)
    np.testing.assert_allclose(result.share, expected, rtol=0.1)


@pytest.mark.long
def test_the_stored_patterns_share_with_dynamics(ringsweep):
    result = ringsweep.run(
        "rare", model={"size": {"values": [16, 32, 64]}}, start={"frequency": "reference"}
    )
    np.testing.assert_allclose(result.share, [3.7e-4, 2.2e-7, 9.5e-14], rtol=0.25)
    assert (result.state_winding == 0).all()


@pytest.mark.long
def test_intervals_cover_the_closed_form_as_often_as_they_should(ringsweep):
    seeds = {"from": 0, "to": 39, "count": 40}
    result = ringsweep.run(
        "rare", model={"size": 8, "tau": 30}, start={"seed": seeds}, rare={"state": 35}
    )
    truth = closed_form(8, 35 - 8 * 30 / 2 / np.pi)
    errors = np.log(result.share / truth) / result.relative_error
    assert abs(errors.mean()) < 0.5
    assert 0.65 < errors.std() < 1.35
    assert ((result.share_low < truth) & (truth < result.share_high)).sum() >= 34


def test_no_number_is_given_where_there_is_no_estimate(ringsweep):
    # W = 43 is a stable state that no start of this kind reaches, and W = 99 is no state.
    result = ringsweep.run(
        "rare",
        model={"size": 8, "tau": {"values": [30, -1]}},
        rare={"state": {"values": [38, 43, 99]}},
        start={"samples": 100},
    )
    assert result.status.values.tolist() == [[5, 4, 1], [2, 2, 2]]
    np.testing.assert_array_equal(result.share_high[0], [np.nan, np.nan, 0])
    for remark in ("need not be 0: 2", "stalled", "needs more start.samples", "no such state"):
        assert remark in ringsweep.summary


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"start__kind": "noise"}, 'must be one of "uniform"'),
        ({"rare__state": "best"}, "rare.state must be a winding number"),
        ({"model__omega": 0}, "model.branch"),
        ({"model__delay_spread": 0.1}, "model.delay_spread"),
    ],
)
def test_refusals(ringsweep, change, named):
    ringsweep.write("rare", model={"size": 4})
    assert named in ringsweep.refusal(*sets(**change))
