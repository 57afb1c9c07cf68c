"""Writes the first inputs of each fuzz target into FOLDER/TARGET."""

import io
import struct
import sys
from pathlib import Path

import numpy as np


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


SEEDS = {
    "tables": [
        b"Title\n\nx;y\n0,5;1\n2;3\n",
        b',a,b\n"a",0,1.5\nb,NA,0\n',
        b"source\\target,a,b\na,0,1\nb,1,0\n",
        b"region omega\nV1 1.5\nM1 2\n",
        b'label,group,f0\n"a, b",ann,1\n# note\nb,bo,2\n',
        b"source target delay [s]\n0 1 0.2\n",
        b"% sym weighted\n1 2 3\n",
        b"Source,Target,Type\na,b,Undirected\n",
        b"%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 1.5\n",
        b"%%MatrixMarket matrix array real skew-symmetric\n2 2\n1\n",
    ],
    "npy": [
        npy(np.ones((2, 3), ">f2")),
        npy(np.ones((2, 2, 2), "i4", order="F")),
        npy(np.ones(2, np.longdouble)),
        npy(["é", "no"]),
        npy(b"csr"),
    ],
    "name_patterns": [b"{label}_{group}_{take}.wav", b"{label}/*/{take}.wav", b"{a}*{a}"],
    "journals": [struct.pack("<QQ", 0, 2) + bytes(range(2, 0, -1)) + bytes(60), b"rswjrnl1" * 8],
}

for target, seeds in SEEDS.items():
    folder = Path(sys.argv[1], target)
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (folder / f"seed-{number}").write_bytes(seed)
