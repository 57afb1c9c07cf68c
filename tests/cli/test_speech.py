"""The rates on real speech. These need RINGSWEEP_FSDD."""

import itertools
import json

import numpy as np
import pytest
import soundfile
from conftest import ROOT, sets
from samples import at_rate

SPEAKERS = ["george", "jackson", "lucas", "nicolas", "theo", "yweweler"]

pytestmark = pytest.mark.long


@pytest.mark.parametrize(
    ("kind", "lowest", "highest"), [("spectrum", 0.72, 0.80), ("cepstra", 0.85, 1)]
)
def test_the_papers_pairs(ringsweep, fsdd, kind, lowest, highest):
    ringsweep.config = ROOT / "configs/paper-speech.toml"
    rates = []
    for voices in map(list, itertools.combinations(SPEAKERS, 2)):
        chosen = sets(
            data__templates__group=voices, data__queries__group=voices, features__kind=kind
        )
        rates.append(ringsweep.rerun(*sets(data__folder=str(fsdd)), *chosen).rate.item())
    assert lowest <= np.mean(rates) <= highest


@pytest.mark.parametrize(("protocol", "lowest"), [("nearest", 0.95), ("leave-group-out", 0.76)])
def test_cepstra_on_the_test_takes(ringsweep, fsdd, protocol, lowest):
    ringsweep.config = ROOT / "configs/speech.toml"
    result = ringsweep.rerun(*sets(data__folder=str(fsdd), task__protocol=protocol))
    assert result.mismatch.shape == (300, 300)
    assert result.rate >= lowest


def test_the_search_never_sees_the_test_takes(ringsweep, fsdd):
    ringsweep.config = ROOT / "configs/speech-search.toml"
    result = ringsweep.rerun(*sets(data__folder=str(fsdd), data__templates__take=5, model__kappa=1))
    assert result.valid.all()
    assert set(result.query_take.values) == set(range(5))
    assert not result.optimistic


def test_other_formats_get_the_same_labels(ringsweep, fsdd):
    def labels(files):
        done = ringsweep.command(
            "classify",
            ROOT / "configs/speech.toml",
            *files,
            "--json",
            *sets(data__folder=str(fsdd)),
        )
        return [answer["label"] for answer in json.loads(done.stdout)]

    originals = sorted(fsdd.glob("*_0.wav"))
    expected = labels(originals)
    for suffix, subtype, rate, channels in (
        ("wav", "PCM_16", 44100, 2),
        ("wav", "PCM_24", 8000, 1),
        ("flac", "PCM_16", 8000, 1),
    ):
        copies = [ringsweep.folder / f"{path.stem}.{suffix}" for path in originals]
        for path, copy in zip(originals, copies, strict=True):
            sound = 0.9 * at_rate(soundfile.read(path)[0], rate)
            soundfile.write(copy, np.outer(sound, np.ones(channels)), rate, subtype)
        assert labels(copies) == expected
