"""The bits of every kind of sweep are pinned to the version of its numerics.

This checks no value. When it fails, raise the version in host/config/identity.cpp, so that old and
new work are never mixed, and note the new pair here.
"""

import hashlib
import re

import pytest
from sweeps import SEARCH

NOISE = {"kind": "noise", "amplitude": 2, "samples": 40}
SIDE = {"from": -4, "to": 4, "count": 9}
PATTERN = {"size": 7, "pattern": {"first": [0.4, 0.9]}}
DELAYS = {"size": 7, "tau": {"values": [0.1, 1, 3]}, "delay_spread": {"values": [0, 0.05]}}
LATTICE = {"topology": "lattice", "size": 9, "tau": {"values": [0, 0.7]}}
UNEQUAL = {"topology": "two-way-ring", "size": 6, "omega": {"random": "normal", "width": 0.1}}
LORENTZIAN = {
    "topology": "all-to-all",
    "kappa": 0.1,
    "omega": {"random": "lorentzian", "width": 0.1},
}


def sweep(job, model, start, **output):
    return {"job": job, "model": model, "start": start, "output": {"instances": True} | output}


SWEEPS = {
    "evolve": [
        sweep("evolve", DELAYS, {"samples": 9}, phases=True),
        sweep("evolve", PATTERN, NOISE, phases=True),
        sweep("evolve", PATTERN, {"kind": "site", "site": 1, "amplitude": 2}, phases=True),
    ],
    "basins": [
        sweep("basins", DELAYS, {"samples": 40, "frequency": {"values": [1, 1.5, 2, 3]}}),
        sweep("basins", PATTERN, NOISE | {"units": "radians"}),
        sweep("basins", PATTERN, {"kind": "plane", "u": 0, "v": 1, "a": SIDE, "b": SIDE}),
        {"job": "tolerance", "model": PATTERN, "tolerance": {"random": 1}},
    ],
    "networks": [
        sweep("basins", LATTICE, {"samples": 9}),
        sweep("evolve", UNEQUAL, {"samples": 9}, phases=True),
    ],
    "windows": [
        sweep("evolve", model, {"samples": 9}, phases=True, window_from=opening)
        for model in (DELAYS, UNEQUAL, UNEQUAL | {"noise": 0.2})
        for opening in (2, 24)
    ],
    "lorentzian": [
        sweep("evolve", LORENTZIAN | {"size": size}, {"samples": 2}, phases=True)
        for size in (9, 256)
    ],
    "noise": [sweep("evolve", UNEQUAL | {"noise": 0.2}, {"samples": 9}, phases=True)],
    "recognition": [SEARCH | {"output": {"instances": True}}],
}
# What the kernels give. The rest follows from it, some through a maths library.
VARIABLES = "winding label settle_time phase mismatch mean_frequency metastability next_winding"

PINNED = {
    "evolve": (1, "f0270e4042b0"),
    "basins": (2, "a9b731cefe98"),
    "networks": (1, "4b6a42f3daf4"),
    "windows": (3, "741a1fb221ed"),
    "lorentzian": (3, "d9129d1eaa30"),
    "noise": (1, "3ddbac63d2ab"),
    "recognition": (1, "0669e45ac9a2"),
}


@pytest.mark.parametrize("kind", SWEEPS)
def test_other_bits_need_another_version_of_the_numerics(ringsweep, kind):
    digest = hashlib.sha256()
    versions = set()
    for config in SWEEPS[kind]:
        ringsweep.write(**config)
        for precision in ("single", "double"):
            result = ringsweep.rerun("--simd=plain", f"--set=solver.precision={precision}")
            names = [name for name in VARIABLES.split() if name in result]
            assert names
            for name in names:
                digest.update(result[name].values.tobytes())
            versions.add(int(re.search(r"numerics = (\d+)", result.attrs["identity"])[1]))
    assert (*versions, digest.hexdigest()[:12]) == PINNED[kind]
