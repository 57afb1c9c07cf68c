"""Small sweeps of every job that use all that a journal must carry, and ways to compare them."""

import signal
import subprocess
import time

import h5py
import numpy as np
from conftest import PROGRAM

TIMES = {"values": [6, 1.5, 3]}
RINGS = {"size": {"values": [5, 9]}, "tau": {"values": [-1, 0.7, 3]}, "delay_spread": 0.1}
TONES = {
    "templates": {"tones": [5, 6, 9, 10, 14, 15, 20]},
    "queries": {"tones": {"from": 3, "to": 22, "count": 37}, "tolerance": 0.4},
    "tuning": {"tones": {"from": 3.1, "to": 22.1, "count": 25}, "tolerance": 0.4},
}
SPECTRUM = {"kind": "spectrum", "rate": 64, "pad": 0, "size": 16, "scale": {"values": [1, 2.9, 9]}}
SEARCH = {
    "job": "recognition",
    "data": TONES,
    "features": SPECTRUM,
    "model": {"tau": {"values": [3, 4]}, "branch": 1},
    "solver": {"time": TIMES},
    "task": {"threshold": "learn"},
}
EVOLVE = {
    "job": "evolve",
    "model": RINGS,
    "start": {"samples": 301},
    "solver": {"time": TIMES},
    "task": {"threshold": 0.7},
}

SWEEPS = {
    "basins": {
        "job": "basins",
        "model": RINGS,
        "start": {"samples": 301},
        "solver": {"time": TIMES},
        "measures": {},
    },
    "basins with instances": {
        "job": "basins",
        "model": RINGS | {"branch": 0},
        "start": {"samples": 301},
        "solver": {"time": TIMES, "precision": "double"},
        "output": {"instances": True},
    },
    "evolve": EVOLVE | {"output": {"instances": False}},
    "evolve with instances": {
        "job": "evolve",
        "model": RINGS | {"branch": 0, "pattern": {"first": [0.3]}},
        "start": {"kind": "noise", "amplitude": 2, "samples": 53},
        "solver": {"time": TIMES},
        "task": {"threshold": 0.1},
        "output": {"phases": True, "crossings": True},
    },
    "window with instances": EVOLVE | {"output": {"window_from": 2}},
    "recognition": SEARCH | {"output": {"instances": False}},
    "recognition with instances": SEARCH
    | {
        "task": {"protocol": "pairs"},
        "data": {
            "templates": TONES["templates"],
            "queries": {"tones": [5.2, 9.1, 14.3, 19.9], "tolerance": 0.4},
        },
    },
    "network basins with instances": {
        "job": "basins",
        "model": {"topology": "lattice", "size": {"values": [9, 16]}, "tau": RINGS["tau"]},
        "start": {"samples": 53},
        "solver": {"time": {"values": [60, 15, 30]}},
        "output": {"instances": True},
    },
    "noisy network with instances": {
        "job": "evolve",
        "model": RINGS
        | {"topology": "two-way-ring", "omega": {"random": "normal", "width": 0.1}, "noise": 0.2},
        "start": {"samples": 53},
        "solver": {"time": TIMES},
        "task": {"threshold": 0.7},
        "output": {"phases": True, "window_from": 2, "frequencies": True},
    },
}
CELLS = {"size": {"values": [3, 5]}, "tau": {"values": [-1, 0.7, 2, 3]}}
SIDE = {"from": -4, "to": 4, "count": 20}
# Their results have no samples to extend, or to count in a partial result.
STUDIES = {
    "states": {"job": "states", "model": CELLS | {"omega": {"values": [0, 1, 2]}}},
    "tolerance": {"job": "tolerance", "model": CELLS, "tolerance": {"random": 2}},
    "rare": {
        "job": "rare",
        "model": {"size": 3, "omega": {"values": [0.2, 0.3]}, "tau": {"values": [-2, -1, 0.7, 3]}},
        "start": {"samples": 5000},
    },
    "to a width": {
        "job": "basins",
        "model": CELLS | {"delay_spread": 0.1},
        "start": {"interval_width": 0.05},
        "solver": {"time": TIMES},
    },
    "network to a width": {
        "job": "basins",
        "model": CELLS | {"topology": "all-to-all"},
        "start": {"interval_width": 0.2},
        "solver": {"time": 60},
    },
    "measures": {
        "job": "basins",
        "model": CELLS,
        "start": {"kind": "plane", "a": SIDE, "b": SIDE, "units": "radians"},
        "measures": {},
        "output": {"instances": False},
    },
}
ALL = SWEEPS | STUDIES
ENDLESS = {"job": "basins", "model": {"size": 32}, "start": {"samples": 10**11}}


def bits(path):
    """Of every variable, and of the attributes that do not tell how the work was done."""
    with h5py.File(path) as file:
        found = {
            name: (
                v.shape,
                v[()].tolist() if v.dtype.kind == "O" and v.shape else np.array(v[()]).tobytes(),
            )
            for name, v in file.items()
        }
        return found | {f"@{k}": v for k, v in file.attrs.items() if k != "seconds"}


def one_process(ringsweep, name, *flags):
    """Writes the config, and returns what it must give."""
    ringsweep.write(**ALL[name])
    assert ringsweep.attempt("--threads=1", "--no-journal", *flags).returncode == 0
    expected = bits(ringsweep.output)
    ringsweep.output.unlink()
    return expected


def journals(ringsweep):
    return sorted(ringsweep.folder.glob("out.h5.journal/*.log"))


def names(ringsweep):
    return sorted(path.name for path in ringsweep.folder.iterdir())


def start(ringsweep, *flags, launcher=(), program=PROGRAM):
    return subprocess.Popen(
        [*launcher, program, *ringsweep.run_arguments(*flags)],
        stderr=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        # A shell starts background jobs with SIGINT ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def wait_until(condition, process=None):
    deadline = time.monotonic() + 120
    while not condition():
        assert process is None or process.poll() is None, process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.005)
