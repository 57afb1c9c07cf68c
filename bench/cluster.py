"""What journals cost, how MPI ranks scale, and the memory of an assembly.

Usage: scripts/with-slurm build/venv/bin/python bench/cluster.py, with the preset `mpi` built.
"""

import tempfile
from pathlib import Path

from product import PROGRAM, ROOT, measure, ratio_text, run, workload

ROUNDS = 7
# Each runs for about five seconds, so that the journal is written and synced.
JOURNALLED: dict[str, tuple[Path, dict[str, object]]] = {
    "basins-32": (workload("basins-32"), {"start.samples": 150_000_000}),
    "basins-32, instances stored": (
        workload("basins-32"),
        {"start.samples": 100_000_000, "output.instances": "true"},
    ),
    "evolve-32, instances stored": (
        workload("evolve-32"),
        {"start.samples": 2_500_000, "output.instances": "true"},
    ),
    "a search on tones": (
        ROOT / "configs/tone-grid.toml",
        {"model.kappa.count": 100, "output.instances": "false"},
    ),
}


def journal_costs(output: Path) -> None:
    # Other users of the machine only ever add time, and far more than a journal does.
    print(f"Time with a journal over time without, each the least of {ROUNDS} alternating runs")
    for name, (config, settings) in JOURNALLED.items():
        pairs = [
            [run(config, output, settings, flags=flags).seconds for flags in ([], ["--no-journal"])]
            for _ in range(ROUNDS)
        ]
        journalled, bare = map(min, zip(*pairs, strict=True))
        print(f"  {name:<30}{journalled / bare:.3f}", flush=True)


def rank_scaling(output: Path) -> None:
    def seconds(ranks: int) -> float:
        launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
        program = [*launcher, "-n", str(ranks), str(ROOT / "build/mpi/ringsweep")]
        settings: dict[str, object] = {"start.samples": 150_000_000}
        return run(workload("evolve-32"), output, settings, program=program).seconds

    print(
        "Two ranks over one, on evolve-32:", ratio_text([seconds(1) / seconds(2) for _ in range(3)])
    )


def assembly(output: Path) -> None:
    for samples in (10**7, 10**8):
        settings: dict[str, object] = {"start.samples": samples, "output.instances": "true"}
        run(workload("basins-32"), output, settings, threads=2, flags=["--shard=0/1"])
        journal = sum(path.stat().st_size for path in Path(f"{output}.journal").iterdir())
        usage = measure([str(PROGRAM), "merge", str(output), "--overwrite", "--quiet"])
        print(
            f"Merging {samples:.0e} stored instances: {usage.seconds:.1f} s, "
            f"{usage.peak_megabytes:.0f} MB, from {journal / samples:.2f} bytes each"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=ROOT / "build") as scratch:
        for part in (journal_costs, rank_scaling, assembly):
            part(Path(scratch) / "out.h5")
