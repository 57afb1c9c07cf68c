"""How time follows threads, samples, N, T and edges, and what a tiny sweep takes."""

import statistics
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from product import ratio_text, run, workload

ROUNDS = 5


def main(output: Path) -> None:
    def seconds(samples: int, size: int = 32, time: int = 25, threads: int = 1) -> float:
        settings = {"start.samples": samples, "model.size": size, "solver.time": time}
        return run(workload("evolve-32"), output, dict(settings), threads).seconds

    def two_processes(samples: int) -> float:
        """What the machine's two cores allow: each does half, and they share nothing."""

        def half(name: str) -> float:
            settings: dict[str, object] = {"start.samples": samples // 2}
            return run(workload("evolve-32"), output.with_name(name), settings).seconds

        with ThreadPoolExecutor() as pool:
            return max(pool.map(half, ("a.h5", "b.h5")))

    def network(topology: str, size: int, neighbours: int = 0) -> float:
        settings = {"start.samples": 16_000, "model.size": size, "model.topology": topology}
        more = {"model.neighbours": neighbours} if neighbours else {}
        return run(workload("evolve-32"), output, settings | more).seconds

    print(f"1,000 rings: {1000 * statistics.median(seconds(1000) for _ in range(21)):.0f} ms")
    comparisons: dict[str, Callable[[], float]] = {
        "One thread over two": lambda: seconds(1_500_000) / seconds(1_500_000, threads=2),
        "One process over two": lambda: seconds(1_500_000) / two_processes(1_500_000),
        "10 times the samples": lambda: seconds(1_500_000) / seconds(150_000),
        "T = 250 over 25": lambda: seconds(150_000, time=250) / seconds(150_000),
        "N = 320 over 32": lambda: seconds(150_000, size=320) / seconds(150_000),
        "N = 3,200 over 320": lambda: seconds(15_000, size=3200) / seconds(15_000, size=320),
        "All-to-all, N = 320 over 32": lambda: (
            network("all-to-all", 320) / network("all-to-all", 32)
        ),
        "Two-way ring, k = 15 over 1": lambda: (
            network("two-way-ring", 32, 15) / network("two-way-ring", 32, 1)
        ),
    }
    for name, compare in comparisons.items():
        print(f"{name}: {ratio_text([compare() for _ in range(ROUNDS)])}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder) / "out.h5")
