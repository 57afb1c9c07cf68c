"""`evolve` on networks, against the ring, a second solver and theory."""

import graphs
import numpy as np
import pytest
import xarray as xr
from conftest import reference, sets
from graphs import assert_same_phases
from scipy import stats

RANDOM = np.random.default_rng(8)
START = RANDOM.uniform(-3, 3, 12)


def evolve(ringsweep, model, start=START, time=8.0, **output):
    return ringsweep.run(
        "evolve",
        model=model,
        start={"kind": "given", "phases": [start.tolist()]},
        solver={"time": time},
        output={"phases": True} | output,
    ).isel(sample=0)


def straight(start, omega=1.0):
    return lambda t: start + omega * t


def test_a_ring_given_as_a_graph_is_the_ring(ringsweep):
    delays = [0.0, 0.1, 3.3, 1.7, 2.0, 4.1, 0.9]
    edges = [[(j + 1) % 7, j, 2.5, delay] for j, delay in enumerate(delays)]
    models = ({"delays": delays}, {"edges": edges[::-1]})
    rest = {"start": {"samples": 300}, "solver": {"precision": "double"}}
    ring, graph = (
        ringsweep.run("evolve", model=m, output={"phases": True}, **rest) for m in models
    )
    assert np.median(np.abs(graphs.wrapped(ring.phase - graph.phase))) < 1e-4
    assert (ring.winding == graph.winding).mean() > 0.99

    ring, graph = (ringsweep.run(model=m, output={"instances": True}, **rest) for m in models)
    assert ring.sizes["state"] > 2
    assert (ring.winding == graph.winding).mean() > 0.99
    np.testing.assert_allclose(graph.frequency, ring.frequency, atol=1e-4)
    assert graph.attrs["labelled_by"] == "convergence"
    assert "convergence" in ringsweep.summary


@pytest.mark.parametrize("case", reference("networks.json"), ids=lambda case: case["name"])
def test_networks_with_unequal_delays_agree_with_jitcdde(ringsweep, case):
    found = evolve(ringsweep, case["model"], np.array(case["start"]), case["time"])
    assert_same_phases(found.phase, case["end"], 5e-4)


def test_the_target_hears_the_source_and_a_row_holds_the_inputs(ringsweep):
    weights = np.array([[0, 2, 0], [1, 0, 3], [0.5, 0, 0]])
    delays = np.array([[0, 0.3, 0], [2.6, 0, 1.1], [1.9, 0, 0]])
    start = START[:3]
    expected = graphs.follow(graphs.normalised(weights), delays, straight(start), 8)[-1]
    swapped = np.array([[0, 2.6, 0], [0.3, 0, 1.1], [1.9, 0, 0]])
    other = graphs.follow(graphs.normalised(weights), swapped, straight(start), 8)[-1]
    assert np.abs(graphs.wrapped(other - expected)).max() > 0.1

    (ringsweep.folder / "edges.csv").write_text(
        "delay,target,source,weight\n0.3,0,1,2\n2.6,1,0,1\n1.1,1,2,3\n1.9,2,0,0.5\n"
    )
    listed = evolve(ringsweep, {"edges": "edges.csv"}, start).phase
    assert_same_phases(listed, expected, 5e-4)
    matrices = {"weights": weights.tolist(), "delays": delays.tolist()}
    xr.testing.assert_equal(evolve(ringsweep, matrices, start).phase, listed)


@pytest.mark.parametrize("normalise", [True, False])
@pytest.mark.parametrize(
    ("model", "weights"),
    [
        ({"topology": "two-way-ring", "neighbours": 2}, graphs.two_way_ring(12, 2)),
        ({"topology": "lattice", "shape": [3, 4]}, graphs.lattice(3, 4)),
        ({"topology": "lattice", "shape": [2, 6], "boundary": "open"}, graphs.lattice(2, 6, False)),
        ({"topology": "all-to-all"}, 1 - np.eye(12)),
    ],
)
def test_each_topology_is_its_matrix(ringsweep, model, weights, normalise):
    coupling = {"sin": [0.8, 0.2], "cos": [-0.3]}
    omega, kappa = np.linspace(0.7, 1.2, 12), np.linspace(0.3, 0.1, 12)
    found = evolve(
        ringsweep,
        model
        | {"normalise": normalise, "coupling": coupling, "tau": 0.83}
        | {"omega": omega.tolist(), "kappa": kappa.tolist()},
        time=5.0,
    )
    weights = graphs.normalised(weights) if normalise else weights
    expected = graphs.follow(
        weights, 0.83, straight(START, omega), 5, omega, kappa, graphs.series(coupling)
    )
    assert_same_phases(found.phase, expected[-1], 5e-4)
    np.testing.assert_allclose(found.oscillator_kappa, kappa)


def test_a_factor_on_the_delays_is_an_axis(ringsweep):
    weights, delays = graphs.strongly_connected(12, 1), RANDOM.uniform(0, 2, (12, 12))
    factors = {"delay_factor": {"values": [0, 0.05, 1.7]}}
    found = evolve(ringsweep, {"weights": weights.tolist(), "delays": delays.tolist()} | factors)
    on_ring = evolve(ringsweep, {"delays": delays[0].tolist()} | factors)
    for factor in found.delay_factor.values:
        for result, matrix, own in (
            (found, graphs.normalised(weights), delays),
            (on_ring, graphs.ring(12), delays[0][:, None]),
        ):
            expected = graphs.follow(matrix, factor * own, straight(START), 8)[-1]
            assert_same_phases(result.phase.sel(delay_factor=factor), expected, 1e-3)


def test_a_node_without_input_runs_free(ringsweep):
    weights = np.array([[0, 1, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [1, 1, 0, 0]])
    found = evolve(ringsweep, {"weights": weights.tolist(), "tau": 1}, START[:4])
    expected = graphs.follow(graphs.normalised(weights), 1, straight(START[:4]), 8)[-1]
    assert_same_phases(found.phase, expected, 1e-4)
    assert_same_phases(found.phase[1:3], START[1:3] + 8, 1e-5)
    assert "no input to node 1 (from 0) and 1 more" in ringsweep.summary


def test_a_curved_history(ringsweep):
    def history(t):
        return START + t + 0.5 * np.sin(t + START)

    found = ringsweep.run(
        "evolve",
        model={"topology": "lattice", "shape": [4, 3], "tau": 1.9},
        start={
            "kind": "history",
            "values": history(np.linspace(-2, 0, 41)[:, None]).tolist(),
            "spacing": 0.05,
        },
        solver={"time": 6},
        output={"phases": True},
    )
    expected = graphs.follow(graphs.normalised(graphs.lattice(4, 3)), 1.9, history, 6)
    assert_same_phases(found.phase, expected[-1], 5e-4)


def test_a_pattern_is_recalled_on_any_graph_with_equal_row_sums(ringsweep):
    weights, pattern = graphs.strongly_connected(12, 2), RANDOM.random(12)
    result = ringsweep.run(
        "evolve",
        model={"weights": weights.tolist(), "pattern": pattern.tolist(), "branch": 0},
        start={"kind": "given", "queries": [(pattern + START / 3).tolist()]},
        solver={"time": {"values": [5, 200]}},
        task={"threshold": 0.005},
        output={"phases": True, "crossings": True},
    ).isel(sample=0)
    omega = result.reference_frequency.values[0]
    assert omega == pytest.approx(1 - np.sin(3 * omega))
    delays = 3 - (pattern - pattern[:, None])
    history = straight(-omega * (pattern + START / 3), omega)
    past = graphs.follow(graphs.normalised(weights), delays, history, 5)
    assert_same_phases(result.phase[0], past[-1], 2e-4)
    mismatch = 1 - np.abs(np.exp(1j * (past + omega * pattern)).mean(axis=1))
    passage = 0.005 * np.flatnonzero(mismatch < 0.005)[0]
    assert result.recognition_time[0] == pytest.approx(passage, abs=0.02)
    np.testing.assert_allclose(result.recalled_pattern[1], pattern, atol=1e-3)


def test_the_window_gives_synchrony_metastability_and_mean_frequencies(ringsweep):
    omega = np.linspace(0, 2.5, 12)
    model = {"topology": "all-to-all", "omega": omega.tolist(), "tau": 0.4}
    found = evolve(ringsweep, model, time=20.0, window_from=6.3, frequencies=True)
    past = graphs.follow((1 - np.eye(12)) / 11, 0.4, straight(START, omega), 20, omega)[1260:]
    order = np.abs(np.exp(1j * past).mean(axis=1))
    assert order.std() > 0.05
    assert found.synchrony == pytest.approx(order.mean(), abs=2e-3)
    assert found.metastability == pytest.approx(order.std(), abs=2e-3)
    assert found.mean_metastability == pytest.approx(found.metastability)
    assert f"{found.metastability:.4g}" in ringsweep.summary
    np.testing.assert_allclose(found.mean_frequency, (past[-1] - past[0]) / 13.7, atol=1e-4)


@pytest.mark.long
def test_statistics_of_lorentzian_frequencies_follow_kuramoto(ringsweep):
    kappa = np.array([0.75, 1, 2])
    result = ringsweep.run(
        "evolve",
        model={
            "topology": "all-to-all",
            "size": 2000,
            "omega": {"random": "lorentzian", "mean": 0, "width": 0.25},
            "kappa": {"values": [0.3, *kappa]},
            "tau": 0,
        },
        start={"samples": 32},
        solver={"time": 100},
        output={"window_from": 70},
    )
    # Four standard errors, with a deviation of 0.02 between instances at the weakest κ.
    np.testing.assert_allclose(result.mean_synchrony[1:], np.sqrt(1 - 0.5 / kappa), atol=0.014)
    assert result.mean_synchrony[0] < 0.05


@pytest.mark.parametrize("key", ["omega", "kappa"])
def test_each_instance_draws_its_oscillators_from_the_law(ringsweep, key):

    laws = {"normal": stats.norm(2, 0.1), "uniform": stats.uniform(1.9, 0.2)}
    for name, law in (laws | {"lorentzian": stats.cauchy(2, 0.1)}).items():
        result = ringsweep.run(
            "evolve",
            model={"size": 50, key: {"random": name, "mean": 2, "width": 0.1}},
            start={"samples": 100},
            solver={"time": 1},
            output={"phases": True},
        )
        drawn = result[f"oscillator_{key}"].values
        assert stats.kstest(drawn.ravel(), law.cdf).pvalue > 1e-3
        assert abs(stats.spearmanr(drawn[:-1].ravel(), drawn[1:].ravel()).statistic) < 0.06


@pytest.mark.long
def test_statistics_of_noise(ringsweep):
    def phases(kappa, times):
        return ringsweep.run(
            "evolve",
            model={"topology": "all-to-all", "size": 2, "kappa": kappa, "tau": 0, "noise": 0.05},
            start={"kind": "noise", "amplitude": 0, "samples": 40_000},
            solver={"time": {"values": times}},
            output={"phases": True},
        ).phase

    # Four standard errors of a variance are 2% and 2.8%.
    free = phases(0, [0.01, 1.3, 40])
    moved = graphs.wrapped(free - free.time)
    np.testing.assert_allclose(moved.var(axis=(1, 2)), 0.05**2 * free.time, rtol=0.02)
    assert abs(np.corrcoef(moved[-1].T)[0, 1]) < 0.02
    # The difference of a coupled pair is Ornstein and Uhlenbeck's process, with the rate 2κ.
    pair = phases(1, [0.2, 10])
    expected = 0.05**2 / 2 * (1 - np.exp(-4 * pair.time))
    difference = graphs.wrapped(pair.diff("oscillator"))
    np.testing.assert_allclose(difference.var(axis=(1, 2)), expected, rtol=0.028)


@pytest.mark.parametrize("noise", [0, 0.1])
def test_the_audit_passes_a_default_step_and_guards_a_coarse_one(ringsweep, noise):
    model = {"topology": "lattice", "shape": [4, 4], "tau": 2.9, "noise": noise}
    usual = ringsweep.run("evolve", model=model, start={"samples": 2000})
    assert usual.attrs["audit_median_error"] < 2e-4
    done = ringsweep.attempt("--overwrite", *sets(solver__step=1.5))
    if noise:
        xr.testing.assert_equal(xr.load_dataset(ringsweep.output).order, usual.order)
    else:
        assert (done.returncode, "the audit failed" in done.stderr) == (1, True)


def test_a_replay_has_the_noise_and_the_oscillators_of_its_instance(ringsweep):
    omega = {"random": "normal", "width": 0.2}
    sweep = ringsweep.run(
        "evolve",
        model={"topology": "two-way-ring", "size": 7, "omega": omega, "noise": 0.2},
        start={"samples": 40},
        solver={"time": 7.3},
        output={"phases": True},
    ).isel(sample=23)
    path = ringsweep.folder / "one.h5"
    done = ringsweep.command("replay", ringsweep.output, "--at=sample=23", "-o", path)
    assert done.returncode == 0, done.stderr
    replay = xr.load_dataset(path)
    np.testing.assert_array_equal(replay.phase[-1], sweep.phase)
    np.testing.assert_array_equal(replay.oscillator_omega, sweep.oscillator_omega)
