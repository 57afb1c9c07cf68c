"""Runs every block of the README, the tutorial and the page on networks,
in order, in an empty folder."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
# .ci/run runs these itself, in the checkout.
SET_UP = ("scripts/demo", "scripts/test", ". build/venv/bin/activate")


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)


def shell(commands):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-ec", commands], env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def check_console(block):
    for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.MULTILINE):
        for printed, line in zip(shell(command).splitlines(), shown.splitlines(), strict=True):
            if " on cpu " in line:  # the time and the hardware
                continue
            assert NUMBER.sub("", printed).split() == NUMBER.sub("", line).split()
            # Instruction sets round differently at the edge of a basin.
            for own, expected in zip(NUMBER.findall(printed), NUMBER.findall(line), strict=True):
                assert float(own.replace(",", "")) == pytest.approx(
                    float(expected.replace(",", "")), rel=1e-3, abs=0.01
                )


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md", "docs/networks.md"])
def test_the_page_works_as_written(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, block in blocks(page):
        if language == "toml":
            Path(block.splitlines()[0].removeprefix("# ")).write_text(block)
        elif language == "python":
            exec(block, names)
        elif language == "console":
            check_console(block)
        else:
            shell("\n".join(line for line in block.splitlines() if not line.startswith(SET_UP)))
    for figure in re.findall(r"(?<![\w/-])[\w-]+\.(?:png|pdf)", (ROOT / page).read_text()):
        assert Path(figure).stat().st_size > 5000
    if "search" in names:
        assert (names["search"].test_rate > names["search"].baseline_rate + 0.1).all()


def test_the_readme_shows_the_config_of_the_demos_figure():
    shown = tomllib.loads(blocks("README.md")[0][1])
    assert shown == tomllib.loads((ROOT / "configs/pattern-plane.toml").read_text())


def test_every_link_leads_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
            target = page.parent / (name or page.name)
            assert target.is_file(), (page, name)
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else []
            anchors = [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
            assert not anchor or anchor in anchors, (page, name, anchor)
