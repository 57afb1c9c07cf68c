"""Statistics over a window, and instances whose oscillators lie far apart, against SciPy."""

import graphs
import numpy as np
import pytest
from conftest import sets
from scipy.integrate import simpson, solve_ivp


def all_to_all(start, omega, kappa, times):
    """Phases as [time, oscillator], without delay."""

    def slope(_, x):
        field = np.exp(1j * x).sum() * np.exp(-1j * x)
        return omega + kappa * field.imag / (len(x) - 1)

    return solve_ivp(slope, (0, times[-1]), start, "DOP853", times, rtol=1e-9, atol=1e-9).y.T


def statistics(orders, times):
    mean = simpson(orders, x=times) / np.ptp(times)
    return mean, np.sqrt(simpson((orders - mean[..., None]) ** 2, x=times) / np.ptp(times))


@pytest.mark.parametrize("opening", [0, 15, 24.9])
def test_a_window_is_right_at_any_coupling(ringsweep, opening):
    start, kappas = [4.0, 1.7, 0.3, 0.1, 5.1, 5.7], [1e-3, 0.01, 0.03, 0.1, 0.35]
    result = ringsweep.run(
        "evolve",
        model={"topology": "all-to-all", "tau": 0, "kappa": {"values": kappas}},
        start={"kind": "given", "phases": start},
        output={"window_from": opening},
    )
    times = np.linspace(opening, 25, 401)
    phases = np.array([all_to_all(start, 1, kappa, times) for kappa in kappas])
    mean, deviation = statistics(abs(np.exp(1j * phases).mean(axis=-1)), times)
    np.testing.assert_allclose(result.synchrony[:, 0], mean, atol=2e-4)
    np.testing.assert_allclose(result.metastability[:, 0], deviation, rtol=5e-3, atol=2e-7)


@pytest.mark.parametrize(("kappa", "noise"), [(0, 0.02), (0.01, 0.1), (1, 0.5)])
def test_a_noisy_window_is_that_of_the_path_itself(ringsweep, kappa, noise):
    times = np.linspace(15, 25, 1001)
    result = ringsweep.run(
        "evolve",
        model={"topology": "all-to-all", "size": 5, "tau": 0, "kappa": kappa, "noise": noise},
        start={"samples": 64},
        output={"window_from": 15},
    )
    ringsweep.config.write_text(ringsweep.config.read_text().replace("window_from = 15", ""))
    path = ringsweep.rerun(*sets(solver__time={"values": times.tolist()})).order.values.T
    mean, deviation = statistics(path.astype(float), times)
    np.testing.assert_allclose(result.synchrony, mean, atol=0.03 * noise)
    np.testing.assert_allclose(result.metastability, deviation, rtol=0.12)
    assert (result.metastability / deviation).mean() == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(
    "model",
    [
        {"pattern": [0.3, 0.9, 0.1, 0.6, 0.4]},
        {"size": 5, "delay_spread": 0.5, "kappa": {"values": [0.02, 1]}},
        {"size": 5, "topology": "two-way-ring", "noise": 0.3},
        {"size": 5, "omega": {"random": "lorentzian", "width": 0.5}},
    ],
    ids=["ring", "spread", "noise", "lorentzian"],
)
def test_no_output_key_changes_a_bit_of_another_result(ringsweep, model):
    keys = {"output__phases": True, "output__window_from": 10, "task__threshold": 0.5}
    if not {"noise", "omega"} & set(model):
        keys["output__crossings"] = True
    ringsweep.write("evolve", model=model, start={"samples": 40}, solver={"time": 40})
    whole = ringsweep.rerun(*sets(**keys))
    fewer = [{}, *({key: value} for key, value in keys.items())]
    fewer += [
        {"output__window_from": 10, f"output__{k}": False} for k in ("instances", "frequencies")
    ]
    for some in fewer:
        for name, values in ringsweep.rerun(*sets(**some)).data_vars.items():
            if name != "exact_sums":
                np.testing.assert_array_equal(values, whole[name], err_msg=name)
    for time in (5, 12, 40):
        alone = ringsweep.attempt("--overwrite", *sets(**keys, solver__time=time))
        assert alone.returncode == (2 if time == 5 else 0)
    times = ringsweep.rerun(*sets(**keys, solver__time={"values": [5, 12, 40]}))
    np.testing.assert_array_equal(times.metastability.sel(time=40), whole.metastability)
    assert times.mean_frequency.sel(time=5).isnull().all()


@pytest.mark.long
@pytest.mark.parametrize(("size", "samples", "time"), [(10, 60, 10), (300, 6, 4)])
def test_a_far_lorentzian_oscillator_keeps_its_coupling(ringsweep, size, samples, time):
    start = np.random.default_rng(0).uniform(0, 2, size)
    omega = {"random": "lorentzian", "width": 0.5, "cutoff": 1000}
    result = ringsweep.run(
        "evolve",
        model={"topology": "all-to-all", "tau": 0, "omega": omega},
        start={"kind": "given", "phases": [start.tolist()] * samples},
        solver={"time": time},
        output={"phases": True, "window_from": 1},
    )
    drawn = result.oscillator_omega.values
    assert abs(drawn).max() > 150
    for sample in np.argsort(abs(drawn).max(axis=1))[-6:]:
        first, last = all_to_all(start, drawn[sample], 1, [1, time])
        graphs.assert_same_phases(result.phase[sample], last, 2e-3)
        expected = (last - first) / (time - 1)
        np.testing.assert_allclose(result.mean_frequency[sample], expected, rtol=0, atol=1e-3)


def delayed_ring(start, omega, tau, time):
    """The phases at `time`, by the method of steps: each delay hears the solution of the last."""

    def past(t):
        return start + omega * t

    phases = start
    for begin in np.arange(0, time, tau):

        def slope(t, x, heard=past):
            return omega + np.sin(np.roll(heard(t - tau), -1) - x)

        span = (begin, begin + tau)
        solved = solve_ivp(slope, span, phases, "DOP853", dense_output=True, rtol=1e-9, atol=1e-7)
        past, phases = solved.sol, solved.y[:, -1]
    return phases


@pytest.mark.long
def test_every_lorentzian_instance_of_a_delayed_ring_is_right(ringsweep):
    start = np.array([0.3, 4.1, 2.2, 5.9, 1.0, 3.3, 0.7, 5.0, 2.8, 1.6])
    result = ringsweep.run(
        "evolve",
        model={"tau": 0.5, "omega": {"random": "lorentzian", "width": 0.5}},
        start={"kind": "given", "phases": [start.tolist()] * 60},
        output={"phases": True},
    )
    drawn = result.oscillator_omega.values
    assert (abs(drawn - 1).max(axis=1) > 16).sum() == 8
    for sample, omega in enumerate(drawn):
        expected = delayed_ring(start, omega, 0.5, 25)
        graphs.assert_same_phases(result.phase[sample], expected, 5e-3)


@pytest.mark.parametrize("time", [1e3, 1e4, pytest.param(1e5, marks=pytest.mark.long)])
def test_a_drifting_pair_passes_its_audit(ringsweep, time):
    result = ringsweep.run(
        "evolve",
        model={"omega": [1, 3.5], "tau": 0},
        start={"samples": 2},
        solver={"time": time},
        output={"window_from": 500},
    )
    # The difference obeys Δ' = 2.5 - 2 sin Δ, and r = |cos(Δ/2)|.
    angles = np.linspace(-np.pi, np.pi, 2001)
    expected = simpson(np.cos(angles / 2) / (2.5 - 2 * np.sin(angles)), x=angles) * 1.5 / 2 / np.pi
    np.testing.assert_allclose(result.synchrony, expected, atol=1e-4 + 2 / (time - 500))
