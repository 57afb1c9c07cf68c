"""Basin sweeps against another build of ringsweep, as whole processes on one core.

Usage: basins.py OTHER_PROGRAM [--simd NAME] [WORKLOAD]...
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from product import PROGRAM, ROOT, ratio_text, run, workload

ROUNDS = 5
WORKLOADS = {"basins-32": workload("basins-32")} | {
    path.stem: path for path in sorted((ROOT / "bench/basins").glob("*.toml"))
}


def compare(config: Path, other: Path, flags: list[str]) -> str:
    with tempfile.TemporaryDirectory() as folder:

        def seconds(program: Path) -> float:
            output = Path(folder) / "out.h5"
            usage = run(config, output, {}, flags=flags, program=[str(program)])
            output.unlink()
            return usage.seconds

        pairs = [(seconds(other), seconds(PROGRAM)) for _ in range(ROUNDS)]
    theirs, ours = (statistics.median(side) for side in zip(*pairs, strict=True))
    return f"{theirs:7.2f} s {ours:7.3f} s  {ratio_text([a / b for a, b in pairs])}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path)
    parser.add_argument("names", nargs="*", metavar="workload")
    parser.add_argument("--simd")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.names) - set(WORKLOADS):
        parser.error(f"no workload {', '.join(unknown)}. There are {', '.join(WORKLOADS)}")
    simd = ["--simd", arguments.simd] if arguments.simd else []
    print(f"{'workload':<12}{'other':>9}{'this':>10}  ratio, and its range")
    for name in arguments.names or WORKLOADS:
        print(f"{name:<12}{compare(WORKLOADS[name], arguments.other, simd)}", flush=True)
