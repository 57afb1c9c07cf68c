"""Installs in each documented way, outside the checkout, and runs a basin sweep there.

These compile the program again, so scripts/test leaves them to scripts/test-platforms.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import xarray as xr

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def _outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*command, **environment):
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
    return done.stdout


def check_program(program):
    Path("basins.toml").write_text(run(program, "example", "basins"))
    run(program, "run", "basins.toml", "-o", "basins.h5")
    # From tests/reference/basins.json.
    assert xr.load_dataset("basins.h5").fraction.sel(state=4) == pytest.approx(0.476, abs=0.004)


def check_package(prefix):
    check_program(prefix / "bin/ringsweep")
    run(prefix / "bin/ringsweep-plot", "basins.h5", "-o", "basins.pdf")
    assert Path("basins.pdf").read_bytes().startswith(b"%PDF")
    script = "import ringsweep as r; print(r.run('basins.toml').attrs['rings'], r.__path__[0])"
    rings, folder = run(prefix / "bin/python", "-c", script).split()
    assert (rings, Path(folder).is_relative_to(prefix)) == ("1000000", True)
    assert Path(folder, "py.typed").exists()
    return Path(folder, "bin/ringsweep")


def pip_install(prefix, *what, **environment):
    run(sys.executable, "-m", "venv", prefix)
    run(prefix / "bin/pip", "install", "--no-compile", *what, **environment)


def test_cmake_installs_the_program_and_a_library_that_links(tmp_path):
    run("cmake", "--install", ROOT / "build/release", "--prefix", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "moved")
    check_program(prefix / "bin/ringsweep")
    assert (prefix / "share/ringsweep/configs/basins.toml").exists()

    example = prefix / "share/ringsweep/examples/link"
    run("cmake", "-S", example, "-B", "link", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "link")
    shares = run("link/basin_shares", "shares.h5")
    assert "W = 4: 0.47" in shares
    assert run("link/basin_shares", "shares.h5") == shares
    other = subprocess.run(["link/basin_shares", "basins.toml"], capture_output=True, text=True)
    assert (other.returncode, "exists" in other.stderr) == (1, True)


def test_a_wheel_needs_nothing_but_the_c_and_cpp_runtimes(tmp_path):
    wheel = run(ROOT / "scripts/wheel").split()[-1]
    pip_install(tmp_path / "venv", wheel)
    libraries = run("ldd", check_package(tmp_path / "venv")).splitlines()
    outside = {
        line.split(".so")[0].strip()
        for line in libraries
        if "=> /" in line and str(tmp_path) not in line
    }
    assert outside <= {"libc", "libgcc_s", "libm", "libmvec", "libstdc++", "libz"}


def test_pip_installs_from_a_git_url(tmp_path):
    # With the checkout's own layout under its base folder, ccache can reuse the objects.
    reuse = {"TMPDIR": str(tmp_path), "CCACHE_BASEDIR": str(tmp_path)}
    pip_install(
        tmp_path / "venv",
        f"git+{ROOT.as_uri()}",
        "--config-settings=build-dir=build/wheel",
        **reuse,
    )
    check_package(tmp_path / "venv")


@pytest.mark.conda
@pytest.mark.skipif(shutil.which("micromamba") is None, reason="micromamba is not installed")
def test_the_conda_environment_builds_it_without_the_systems_libraries(tmp_path):
    prefix = tmp_path / "conda"
    run("micromamba", "create", "--yes", "--prefix", prefix, "--file", ROOT / "environment.yml")
    install = ["pip", "install", "--no-build-isolation", "-Ccmake.define.RINGSWEEP_CUDA=OFF", ROOT]
    run("micromamba", "run", "--prefix", prefix, *install)
    libraries = run("ldd", check_package(prefix)).splitlines()
    for name in ("hdf5", "sndfile", "crypto", "stdc++"):
        assert all(str(prefix) in line for line in libraries if f"lib{name}" in line)
