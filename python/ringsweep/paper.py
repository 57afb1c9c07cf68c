"""The command `ringsweep-paper`: the counterparts of the paper's figures, from the examples."""

import argparse
import subprocess
import sys
import tomllib
from collections.abc import Mapping
from pathlib import Path

import matplotlib
import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ringsweep._errors import BadInput, RunFailure
from ringsweep._program import program
from ringsweep._run import run
from ringsweep.figures import plot, saving, style


class _Paper:
    """Keeps every result beside its figure. A finished one is only opened."""

    def __init__(self, folder: Path, suffix: str) -> None:
        self.folder = folder
        self.suffix = suffix

    def run(self, example: str, changes: Mapping[str, object] | None = None) -> xr.Dataset:
        config = tomllib.loads(subprocess.check_output([program(), "example", example]).decode())
        return run(config, self.folder / f"{example}.h5", set=changes, quiet=True)

    def panels(self, count: int) -> tuple[Figure, list[Axes]]:
        figure = Figure((4.8 * count, 3.8), layout="constrained")
        return figure, list(figure.subplots(1, count, squeeze=False)[0])

    def save(self, figure: Figure, name: str) -> None:
        path = self.folder / f"figure-{name}.{self.suffix}"
        saving.save(figure, path)
        print(path)

    def theory(self) -> None:
        branches = self.run("paper-branches")
        figure, (left, right) = self.panels(2)
        plot(self.run("paper-roots"), ax=left)
        plot(branches, ax=right)
        self.save(figure, "2.1")
        figure, (ax,) = self.panels(1)
        plot(branches.sel(tau=slice(None, 6)), ax=ax)
        self.save(figure, "2.2")

    def one_site(self) -> None:
        figure, (left, right) = self.panels(2)
        plot(self.run("paper-site"), ax=left)
        plot(self.run("pattern-plane"), ax=right)
        self.save(figure, "4.1")

    def tones(self) -> None:
        result = self.run("paper-tones")
        asked = result["query_frequency"].values
        stored = result["template_frequency"].values
        figure = Figure((9.6, 2.8), layout="constrained")
        panels = figure.subplots(1, len(stored), sharey=True)
        for ax, tone, scores in zip(panels, stored, result["mismatch"].values, strict=True):
            near = abs(asked - tone) <= 3
            # The tone itself matches exactly, which a logarithm cannot show.
            ax.semilogy(asked[near], np.maximum(scores[near], 1e-7), ".-", color=style.PALETTE[0])
            threshold = float(result["threshold_used"])
            ax.axhline(threshold, color=style.PALETTE[1], linestyle="--", label="Threshold")
            ax.set(xlabel="Query (Hz)")
            ax.set_title(f"Template of {tone:g} Hz", loc="left")
            ax.spines[["top", "right"]].set_visible(False)
        panels[0].set_ylabel("Mismatch 1 − r, at least 10⁻⁷")
        panels[0].legend(frameon=False, loc="lower left")
        self.save(figure, "4.2")

    def speech(self, recordings: Path) -> None:
        result = self.run("paper-speech", {"data.folder": recordings})
        rate, low, high = (100 * float(result[f"rate{end}"]) for end in ("", "_low", "_high"))
        print(f"Speech, told apart in pairs: {rate:.1f}% ({low:.1f}% to {high:.1f}%)")


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="ringsweep-paper", description="Make the counterparts of the paper's figures"
    )
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="for figures and results")
    parser.add_argument(
        "--speech", metavar="DIR", type=Path, help="recordings of the Free Spoken Digit Dataset"
    )
    parser.add_argument("--format", choices=("png", "pdf", "svg"), default="png")
    options = parser.parse_args()
    paper = _Paper(options.folder, options.format)
    try:
        options.folder.mkdir(parents=True, exist_ok=True)
        if options.speech is not None:
            paper.speech(options.speech)
        with matplotlib.rc_context(style.SETTINGS):
            paper.theory()
            paper.one_site()
            paper.tones()
    except (BadInput, RunFailure, OSError) as error:
        print(f"ringsweep-paper: {error}", file=sys.stderr)
        return 2 if isinstance(error, BadInput) else 1
    if options.speech is None:
        print("The speech rate needs --speech: see `ringsweep example paper-speech`")
    return 0
