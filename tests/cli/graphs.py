"""Graphs as matrices whose row i holds the inputs of node i, and their equation in NumPy."""

import numpy as np


def ring(size):
    return np.roll(np.eye(size), 1, axis=1)


def two_way_ring(size, neighbours=1):
    one_way = sum(np.roll(np.eye(size), k + 1, axis=1) for k in range(neighbours))
    return one_way + one_way.T


def lattice(rows, columns, periodic=True):
    def line(size):
        return two_way_ring(size) if periodic else np.eye(size, k=1) + np.eye(size, k=-1)

    return np.kron(np.eye(rows), line(columns)) + np.kron(line(rows), np.eye(columns))


def strongly_connected(size, seed):
    random = np.random.default_rng(seed)
    return (ring(size) + (random.random((size, size)) < 0.3)) * random.uniform(0.3, 2, (size, size))


def normalised(weights):
    sums = weights.sum(axis=1, keepdims=True)
    return weights / np.where(sums == 0, 1, sums)


def series(coupling):
    def f(angle):
        return sum(
            factor * getattr(np, name)((k + 1) * angle)
            for name, factors in coupling.items()
            for k, factor in enumerate(factors)
        )

    return f


def follow(weights, delays, history, time, omega=1.0, kappa=1.0, f=np.sin, step=0.005):
    """Unwrapped phases as [step, node] by the midpoint rule. history(t) takes a t for each node."""
    size, steps = len(weights), round(time / step)
    past = np.zeros((steps + 2, size))
    past[0] = history(np.zeros(size))
    sources = np.arange(size)

    def slope(t, phases):
        heard = t - delays * np.ones((size, size))
        whole, part = np.divmod(np.maximum(heard, 0) / step, 1)
        before, after = (past[whole.astype(int) + k, sources] for k in (0, 1))
        sent = np.where(heard > 0, before + part * (after - before), history(np.minimum(heard, 0)))
        return omega + kappa * (weights * f(sent - phases[:, None])).sum(axis=1)

    for n in range(steps):
        # An Euler step first, which a delay shorter than the step then reads.
        past[n + 1] = past[n] + step * slope(n * step, past[n])
        past[n + 1] = past[n] + step * slope((n + 0.5) * step, (past[n] + past[n + 1]) / 2)
    return past[:-1]


def wrapped(angles):
    return np.angle(np.exp(1j * np.asarray(angles)))


def assert_same_phases(found, expected, tolerance):
    assert np.abs(wrapped(np.asarray(found) - np.asarray(expected))).max() < tolerance
