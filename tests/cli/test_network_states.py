"""The states of networks: their theory, their stability in simulation, and their labels."""

import graphs
import numpy as np
import pytest
from scipy import optimize, sparse, special

SECOND_HARMONIC = {"sin": [1.0, -0.4], "cos": [0.3, 0.2]}
GRAPHS = {
    "directed": ({}, graphs.strongly_connected(7, 3)),
    "another": ({}, graphs.strongly_connected(9, 4)),
    "ring": ({"size": 5}, graphs.ring(5)),
    "two-way": (
        {"topology": "two-way-ring", "size": 9, "neighbours": 2},
        graphs.two_way_ring(9, 2),
    ),
    "torus": ({"topology": "lattice", "shape": [3, 4]}, graphs.lattice(3, 4)),
    "sheet": (
        {"topology": "lattice", "shape": [2, 3], "boundary": "open"},
        graphs.lattice(2, 3, False),
    ),
    "all": ({"topology": "all-to-all", "size": 6}, 1 - np.eye(6)),
}


def model_of(name):
    model, weights = GRAPHS[name]
    return model or {"weights": weights.tolist()}, weights


def roots(f, omega, kappa, tau):
    def excess(frequency):
        return omega + kappa * f(-frequency * tau) - frequency

    grid = omega + kappa * np.linspace(-2.01, 2.02, 40_001)
    changes = np.flatnonzero(np.diff(excess(grid) > 0))
    return np.array([optimize.brentq(excess, grid[k], grid[k + 1], xtol=1e-14) for k in changes])


def pull_at(f, frequency, kappa, tau):
    return kappa * f(-frequency * tau + 1e-20j).imag * 1e20


def rightmost(weights, pull, tau):
    """Of μ + K = Kλ·exp(-μτ) over the eigenvalues λ, without the common shift's 0."""
    modes = np.linalg.eigvals(graphs.normalised(weights))
    if tau == 0:
        found = pull * (modes - 1)
    else:
        argument = pull * tau * np.exp(pull * tau) * modes[:, None]
        found = special.lambertw(argument, np.arange(-2, 3)).ravel() / tau - pull
    found = np.delete(found, np.nanargmin(np.abs(found)))
    return found[np.nanargmax(found.real)]


@pytest.mark.parametrize("coupling", [{"sin": [2.0]}, SECOND_HARMONIC])
@pytest.mark.parametrize("name", GRAPHS)
def test_synchronous_states_and_their_exponents_agree_with_scipy(ringsweep, name, coupling):
    model, weights = model_of(name)
    axes = {"kappa": {"values": [0.05, 0.4, 1.3]}, "tau": {"values": [0, 0.02, 0.7, 2.2, 5, 17]}}
    result = ringsweep.run("states", model=model | axes | {"coupling": coupling, "omega": 1.4})
    f = graphs.series(coupling)
    for kappa in result.kappa.values:
        for tau in result.tau.values:
            cell = result.sel(kappa=kappa, tau=tau).dropna("state", subset=["frequency"])
            frequencies = roots(f, 1.4, kappa, tau)
            np.testing.assert_allclose(cell.frequency, frequencies, atol=1e-9)
            pulls = pull_at(f, frequencies, kappa, tau)
            exponents = np.array([rightmost(weights, pull, tau) for pull in pulls])
            np.testing.assert_allclose(cell.leading_exponent, exponents.real, atol=1e-7)
            np.testing.assert_allclose(cell.leading_exponent_imag, abs(exponents.imag), atol=1e-7)
            np.testing.assert_array_equal(cell.stable, pulls > 0)


def test_the_pull_does_not_decide_for_negative_weights_or_separate_parts(ringsweep):
    for weights in ([[2, -1], [-1, 2]], np.kron(np.eye(2), graphs.ring(3)).tolist()):
        assert not ringsweep.run("states", model={"weights": weights, "tau": 0.1}).stable.any()


@pytest.mark.parametrize("name", GRAPHS)
def test_in_simulation_synchrony_is_stable_exactly_where_the_pull_is_positive(ringsweep, name):
    model, weights = model_of(name)
    f = graphs.series(SECOND_HARMONIC)
    nudges = 1e-3 * np.random.default_rng(0).normal(size=(3, len(weights)))
    verdicts = []
    for tau in (0.3, 1.2, 2.4, 4.5, 7.5):
        frequencies = roots(f, 1.4, 1, tau)
        result = ringsweep.run(
            "evolve",
            model=model | {"coupling": SECOND_HARMONIC, "omega": 1.4, "tau": tau},
            start={
                "kind": "given",
                "phases": nudges.tolist(),
                "frequency": {"values": frequencies.tolist()},
            },
            solver={"time": 300},
            output={"window_from": 250, "frequencies": True},
        )
        drift = abs(result.mean_frequency - result.start_frequency).max("oscillator")
        stays = (drift < 1e-4) & (result.mismatch < 1e-6)
        pulls = pull_at(f, frequencies, 1, tau)
        np.testing.assert_array_equal(stays, np.repeat(pulls[:, None] > 0, 3, axis=1))
        verdicts += list(pulls > 0)
    assert 3 < sum(verdicts) < len(verdicts) - 3


@pytest.mark.long
def test_statistics_of_wiley_strogatz_and_girvans_ring(ringsweep):
    result = ringsweep.run(
        model={"topology": "two-way-ring", "size": 80, "tau": 0}, start={"samples": 20_000}
    )
    assert result.undecided == 0
    assert np.sqrt((result.fraction * result.state**2).sum()) == pytest.approx(1.59, abs=0.03)
    assert result.fraction.sel(state=0) == pytest.approx(0.248, abs=0.01)


def relaxed(phases, periodic):
    """Stacks of images after gradient descent, which is the equation without a delay."""
    weights = sparse.csr_array(graphs.normalised(graphs.lattice(*phases.shape[1:], periodic)))
    units = np.exp(1j * phases.reshape(len(phases), -1).T)
    for _ in range(12_000):
        half = units * np.exp(0.025j * (weights @ units / units).imag)
        units = units * np.exp(0.05j * (weights @ half / half).imag)
    return np.angle(units).T.reshape(phases.shape)


@pytest.mark.parametrize("boundary", ["periodic", "open"])
def test_a_lattice_is_labelled_by_its_windings_and_vortices(ringsweep, boundary):
    y, x = np.mgrid[:12, :14]
    wave = 2 * np.pi * (x / 14 - 2 * y / 12)
    cores = [(x - a - 0.5) + 1j * (y - b - 0.5) for a, b in ((3, 2), (10, 2), (3, 8), (10, 8))]
    quadrupole = np.angle(cores[0] / cores[1] / cores[2] * cores[3])
    random = np.random.default_rng(0).uniform(-3, 3, (3, 12, 14))
    starts = np.array([wave, -wave, quadrupole, np.angle((x - 6.5) + 1j * (y - 5.5)), *random])
    result = ringsweep.run(
        model={"topology": "lattice", "shape": [12, 14], "boundary": boundary, "tau": 0},
        start={"kind": "given", "phases": starts.reshape(len(starts), -1).tolist()},
        solver={"precision": "double"},
    )
    found = result.sel(state=result.label)
    ends = relaxed(starts, boundary == "periodic")
    right, down = (graphs.wrapped(np.roll(ends, -1, axis) - ends) / (2 * np.pi) for axis in (2, 1))
    charges = np.rint(right + np.roll(down, -1, 2) - np.roll(right, -1, 1) - down)
    if boundary == "open":
        charges = charges[:, :-1, :-1]
    else:
        np.testing.assert_array_equal(found.winding_x, np.rint(right.sum(axis=2).mean(axis=1)))
        np.testing.assert_array_equal(found.winding_y, np.rint(down.sum(axis=1).mean(axis=1)))
        assert (found.winding_x[0], found.winding_y[0]) == (1, -2)
    np.testing.assert_array_equal(found.vortices, abs(charges).sum(axis=(1, 2)))
    assert found.vortices.max() > 0


def test_other_graphs_are_labelled_by_branch_and_order(ringsweep):
    result = ringsweep.run(
        model={"topology": "all-to-all", "size": 6, "branch": 1},
        start={"samples": 400, "frequency": {"values": [0.3, 1.8]}},
        output={"instances": True},
    )
    stable = [r for r in roots(np.sin, 1, 1, 3) if np.cos(3 * r) > 0]
    synchronous = result.where(result.order_percent == 100, drop=True)
    assert synchronous.state_branch.values.tolist() == [0, 1]
    np.testing.assert_allclose(synchronous.frequency.mean("start_frequency"), stable, atol=1e-4)
    np.testing.assert_array_equal(
        result.recovered, result.fraction.sel(state=result.reference_label)
    )
    assert (result.frequency_spread.where(result.status == 0, 0) <= 1e-5).all()


def test_mirror_images_on_a_two_way_ring_get_opposite_twists(ringsweep):
    starts = np.random.default_rng(0).uniform(-3, 3, (300, 12))
    result = ringsweep.run(
        model={"topology": "two-way-ring", "neighbours": 2, "tau": 2},
        start={"kind": "given", "phases": np.r_[starts, starts[:, ::-1]].tolist()},
        # In a longer chaotic transient, rounding would part the two.
        solver={"precision": "double", "time": 250},
    )
    own, mirrored = result.winding.values.reshape(2, -1)
    half_turns = np.rint(2 * result.locked_frequency[:300] / np.pi)
    locked = (result.status == 0).values.reshape(2, -1).all(axis=0)
    assert {3, 9} <= set(own)
    np.testing.assert_array_equal((own + mirrored)[locked], 12 * half_turns[locked])


def test_a_synchronous_state_has_its_reference_label_whatever_its_lag(ringsweep):
    result = ringsweep.run(
        model={"topology": "two-way-ring", "size": 5, "coupling": {"sin": [0.1, 1]}}
        | {"kappa": 0.1, "tau": {"values": [0.3, 2.8, 3.1, 3.4, 6.3]}, "branch": "strongest"},
        start={"kind": "noise", "amplitude": 0.01, "samples": 5},
    )
    assert (result.recovered == 1).all()


@pytest.mark.parametrize(
    "model",
    [
        {"edges": [[0, 1, 30], [1, 2, 1], [2, 3, 0.003]], "directed": False, "normalise": False},
        {"edges": [[0, 1, 1], [1, 2, 1e-4], [2, 3, 1]], "directed": False},
        {"weights": (np.kron(np.eye(2), np.ones((20, 20))) + np.eye(40, k=1)).tolist()},
        {"topology": "all-to-all", "kappa": [1, 1, 1e-4]},
    ],
)
@pytest.mark.long
def test_weakly_held_parts_are_waited_for(ringsweep, model):
    # Without a delay, synchrony is the only attractor of trees and of such chains of cliques.
    result = ringsweep.run(model=model | {"tau": 0}, start={"samples": 48})
    assert (result.order_percent.values.tolist(), result.undecided) == ([100], 0)
    assert result.attrs["precision"] == "double"
    ringsweep.output.unlink()
    assert "held only" in ringsweep.refusal("--set=solver.precision=single")


def test_a_network_that_never_locks_is_undecided(ringsweep):
    # A pair without a delay locks if and only if its frequencies differ by at most 2κ.
    model = {"omega": [0, 1], "kappa": {"values": [0.499, 0.501]}, "tau": 0}
    result = ringsweep.run(model=model, start={"samples": 50})
    assert result.undecided.values.tolist() == [50, 0]
    assert result.frequency[1].max() == pytest.approx(0.5, abs=1e-4)
    assert "never locked" in ringsweep.summary
