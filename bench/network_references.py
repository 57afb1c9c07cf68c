"""Makes tests/reference/networks.json with JiTCDDE. Needs bench/requirements.txt."""

import json
from typing import Any

import numpy as np
import symengine
from jitcdde import jitcdde, t, y
from product import ROOT

END = 20.0


def make_case(seed: int, size: int, delays: tuple[float, float], **model: Any) -> dict[str, Any]:
    """A loop with random further edges. Row i of each matrix holds the inputs of node i."""
    random = np.random.default_rng(seed)
    joined = (random.random((size, size)) < 0.4) | np.roll(np.eye(size, dtype=bool), 1, axis=1)
    weights = joined * random.uniform(0.2, 1.5, (size, size)).round(2)
    return {
        "model": {
            "weights": weights.tolist(),
            "delays": (joined * random.uniform(*delays, (size, size)).round(3)).tolist(),
            "omega": [1.0] * size,
            "kappa": [1.0] * size,
            "coupling": {"sin": [1.0], "cos": [0.0]},
            "normalise": True,
        }
        | model,
        "start": random.uniform(-3, 3, size).round(3).tolist(),
        "time": END,
    }


def solve(case: dict[str, Any], tolerance: float) -> np.ndarray:
    model = case["model"]
    weights, delays = np.array(model["weights"]), np.array(model["delays"])
    if model["normalise"]:
        weights /= weights.sum(axis=1, keepdims=True)
    series = list(enumerate(zip(*model["coupling"].values(), strict=True), 1))

    def pull(i: int, j: int) -> Any:
        angle = (y(j, t - delays[i, j]) if delays[i, j] > 0 else y(j)) - y(i)
        return sum(
            a * symengine.sin(k * angle) + b * symengine.cos(k * angle) for k, (a, b) in series
        )

    slopes = [
        model["omega"][i]
        + model["kappa"][i] * sum(row[j] * pull(i, int(j)) for j in row.nonzero()[0])
        for i, row in enumerate(weights)
    ]
    longest = delays.max()
    solver = jitcdde(slopes, max_delay=longest, verbose=False)
    solver.compile_C(simplify=False)
    start, omega = np.array(case["start"]), np.array(model["omega"])
    solver.add_past_point(-longest, start - omega * longest, omega)
    solver.add_past_point(0.0, start, omega)
    solver.set_integration_parameters(atol=tolerance, rtol=0, first_step=0.01, min_step=1e-14)
    solver.adjust_diff(1e-9)
    return np.array(solver.integrate(case["time"]))


CASES = {
    "unequal delays": make_case(1, 5, (0.4, 3.0)),
    "second harmonic and lag": make_case(
        2, 6, (0.3, 2.0), coupling={"sin": [1.0, 0.4], "cos": [0.25, -0.2]}
    ),
    "short delays, own frequencies and raw weights": make_case(
        3,
        7,
        (0.02, 0.9),
        omega=[1.0, 1.4, 0.3, 0.9, 1.9, 1.1, -0.4],
        kappa=[0.3, 0.5, 0.2, 0.4, 0.3, -0.1, 0.6],
        normalise=False,
    ),
}

if __name__ == "__main__":
    for name, case in CASES.items():
        end = solve(case, 1e-11)
        print(f"{name}: a second tolerance differs by {abs(end - solve(case, 1e-9)).max():.1e}")
        case |= {"name": name, "end": end.round(9).tolist()}
    lines = ",\n".join(json.dumps(case) for case in CASES.values())
    (ROOT / "tests/reference/networks.json").write_text(f"[\n{lines}\n]\n")
