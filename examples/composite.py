"""The paper's composite of classes: a ring for each digit, all joined into one graph.

Each ring stores the mean image of its class, and every ring starts from the query. A site hears
its successor with weight 1, and the same site of all other rings with the joining weight together.
The ring with the smallest mismatch names the query. Needs scikit-learn.
"""

import numpy as np
from digits import split

import ringsweep

JOININGS = (0, 0.03, 0.1, 0.3, 1)
TIMES = (4, 25)


def composite_edges(classes: int, size: int, joining: float) -> np.ndarray:
    """Rows of source, target and weight."""
    nodes = np.arange(classes * size).reshape(classes, size)
    inputs = [(np.roll(nodes, -1, axis=1), 1.0)]
    inputs += [(np.roll(nodes, k, axis=0), joining / (classes - 1)) for k in range(1, classes)]
    return np.concatenate(
        [np.c_[sources.flat, nodes.flat, np.full(nodes.size, weight)] for sources, weight in inputs]
    )


def ring_mismatches(patterns: np.ndarray, queries: np.ndarray, joining: float) -> np.ndarray:
    """As time × query × class."""
    classes, size = patterns.shape
    result = ringsweep.run(
        {
            "job": "evolve",
            "model": {
                "edges": composite_edges(classes, size, joining),
                "pattern": patterns.reshape(-1),
                "branch": 0,
            },
            "start": {"kind": "given", "queries": np.tile(queries, classes)},
            "solver": {"time": {"values": TIMES}, "precision": "double"},
            "output": {"phases": True},
        },
        quiet=True,
    )
    aligned = (result.phase + result.reference_frequency * result.stored_pattern).values
    units = np.exp(1j * aligned).reshape(len(TIMES), len(queries), classes, size)
    return np.asarray(1 - abs(units.mean(axis=-1)))


def main() -> None:
    parts = split()
    (templates, taught), (queries, truth) = parts["templates"], parts["test"]
    patterns = np.array(
        [templates[taught == digit].mean(axis=0).reshape(-1) for digit in range(10)]
    )
    print("joining", *(f"T = {time:<3}" for time in TIMES))
    for joining in JOININGS:
        named = ring_mismatches(patterns, queries.reshape(len(queries), -1), joining).argmin(
            axis=-1
        )
        print(f"{joining:<7}", *(f"{rate:<7.1%}" for rate in (named == truth).mean(axis=1)))


if __name__ == "__main__":
    main()
