"""Recordings: the front ends, the formats, and the files that are refused."""

import json
import struct

import numpy as np
import oracle
import pytest
import soundfile
from conftest import ROOT, sets
from samples import GLIDES, at_rate, save_words, word

PATTERN = "{label}_{group}_{take}.wav"
FRONT_ENDS = {"spectrum": oracle.spectrum, "mel": oracle.mel, "cepstra": oracle.cepstra}


def features_of(ringsweep, path, kind):
    done = ringsweep.command("encode", path, "--features", kind, "--json")
    assert done.returncode == 0, done.stderr
    return np.array(json.loads(done.stdout)["patterns"][0])


@pytest.mark.parametrize("kind", FRONT_ENDS)
@pytest.mark.parametrize("seconds", [0.03, 0.4])
def test_front_ends_follow_their_definitions(ringsweep, kind, seconds):
    samples = word("rise", seconds=seconds)
    soundfile.write(ringsweep.folder / "a.wav", samples, 8000)
    found = features_of(ringsweep, ringsweep.folder / "a.wav", kind)
    np.testing.assert_allclose(found, FRONT_ENDS[kind](samples), atol=1e-11)


def test_the_spectrum_hears_the_end_of_a_long_recording(ringsweep):
    samples = np.concatenate([np.zeros(39200), word("hum", seconds=0.1)])
    soundfile.write(ringsweep.folder / "a.wav", samples, 8000)
    found = features_of(ringsweep, ringsweep.folder / "a.wav", "spectrum")
    np.testing.assert_allclose(found, oracle.spectrum(samples, length=40000), atol=1e-11)


@pytest.mark.parametrize("kind", FRONT_ENDS)
def test_size_and_cut_off_are_axes(ringsweep, kind):
    save_words(ringsweep.folder, 2)
    axes = {"size": {"values": [96, 32]}, "max_frequency": {"values": [2000, 3000]}}
    result = ringsweep.run(
        "recognition",
        data={"templates": PATTERN, "queries": PATTERN},
        features={"kind": kind, **axes},
        solver={"time": 0, "precision": "double"},
    )
    words = [
        word(label, take)
        for label, take in zip(result.query_label.values, result.query_take.values, strict=True)
    ]
    for size in (96, 32):
        for top in (2000, 3000):
            shape = {"bins": top * 32768 // 8000} if kind == "spectrum" else {"top": top}
            found = np.array([FRONT_ENDS[kind](samples, size, **shape) for samples in words])
            expected = oracle.order_mismatch(found[0], -oracle.frequency() * found[1:])
            np.testing.assert_allclose(
                result.mismatch.sel(size=size, max_frequency=top)[0, 1:], expected, rtol=1e-8
            )


FORMATS = [
    ("wav", "PCM_16", 44100, 2, 0.01),
    ("wav", "PCM_24", 8000, 1, 1e-9),
    ("wav", "FLOAT", 96000, 6, 0.01),
    ("wav", "PCM_U8", 16000, 1, 0.1),
    ("flac", "PCM_24", 48000, 2, 0.01),
    ("ogg", "VORBIS", 22000, 2, 0.1),
    ("ogg", "OPUS", 48000, 1, 0.1),
    ("aiff", "PCM_16", 8000, 1, 1e-9),
    ("mp3", "MPEG_LAYER_III", 44100, 2, 0.1),
    *((suffix, "PCM_16", 8000, 1, 1e-9) for suffix in ("au", "caf", "nist", "rf64", "w64")),
]


def save_as(path, samples, subtype, rate, channels):
    sound = at_rate(samples, rate) if rate != 8000 else samples
    # Only the last channel has the sound.
    soundfile.write(path, np.outer(sound, np.eye(channels)[-1]), rate, subtype)
    return path


@pytest.mark.parametrize(("suffix", "subtype", "rate", "channels", "tolerance"), FORMATS)
def test_any_format_gives_the_same_features_and_label(
    ringsweep, suffix, subtype, rate, channels, tolerance
):
    save_words(ringsweep.folder)
    ringsweep.write("recognition", data={"templates": PATTERN})
    new = [
        save_as(ringsweep.folder / f"{label}.{suffix}", word(label, 7), subtype, rate, channels)
        for label in GLIDES
    ]
    assert (
        np.abs(features_of(ringsweep, new[0], "cepstra") - oracle.cepstra(word("rise", 7))).max()
        < tolerance
    )
    done = ringsweep.command("classify", ringsweep.config, *new, "--json")
    assert [(a["file"], a["label"]) for a in json.loads(done.stdout)] == list(
        zip(map(str, new), GLIDES, strict=True)
    )


@pytest.mark.parametrize("form", FORMATS, ids=lambda form: f"{form[0]}-{form[1]}")
def test_a_file_that_is_cut_anywhere_is_refused(ringsweep, form):
    path = save_as(ringsweep.folder / f"cut.{form[0]}", word("rise", seconds=2), *form[1:4])
    whole = path.read_bytes()
    cuts = [10, 50, len(whole) // 2, len(whole) - 2]
    if form[0] == "ogg":
        cuts.append(whole.rfind(b"OggS"))
    for length in cuts:
        path.write_bytes(whole[:length])
        done = ringsweep.command("encode", path, "--features", "mel")
        assert done.returncode == 2, length
        assert f"{path} is " in done.stderr
        assert "truncated" in done.stderr, length


def test_a_wav_from_a_pipe_or_with_tags_is_whole(ringsweep):
    path = ringsweep.folder / "a.wav"
    soundfile.write(path, word("hum"), 8000)
    whole = path.read_bytes()
    unknown = struct.pack("<I", 0xFFFFFFFF)
    for changed in (
        whole[:4] + unknown + whole[8:40] + unknown + whole[44:],
        whole + b"LIST" + struct.pack("<I", 4) + b"INFO",
    ):
        path.write_bytes(changed)
        np.testing.assert_allclose(
            features_of(ringsweep, path, "mel"), oracle.mel(word("hum")), atol=1e-11
        )


@pytest.mark.parametrize("kind", FRONT_ENDS)
def test_an_offset_or_an_inverted_channel_changes_nothing(ringsweep, kind):
    path = ringsweep.folder / "a.wav"
    hiss = np.random.default_rng(0).normal(0, 1e-3, len(word("rise")))
    for saved, heard in (
        (word("rise") + 0.03, word("rise")),
        (np.outer(word("rise"), [1, -1]) + [0.2, 0], word("rise")),
        (np.stack([word("rise"), hiss - word("rise")], axis=1), word("rise") - hiss / 2),
    ):
        soundfile.write(path, saved, 8000, "DOUBLE")
        found = features_of(ringsweep, path, kind)
        np.testing.assert_allclose(found, FRONT_ENDS[kind](heard), atol=1e-9)


def test_every_unusable_file_is_named(ringsweep):
    folder = ringsweep.folder
    save_words(folder, 1)
    (folder / "empty.wav").touch()
    (folder / "text.wav").write_text("This is not a recording, whatever its name says.\n" * 3)
    soundfile.write(folder / "none.wav", np.zeros(0), 8000)
    soundfile.write(folder / "zeros.flac", np.zeros(900), 8000)
    soundfile.write(folder / "dither.wav", np.resize([1, 0, -1, 0, 0], 900) / 32768 + 0.25, 8000)
    soundfile.write(folder / "nan.wav", np.append(word("hum"), np.nan), 8000, "FLOAT")
    faults = {
        "missing.wav": "No such file",
        "empty.wav": "is empty",
        "text.wav": "is not audio",
        "none.wav": "no samples",
        "zeros.flac": "is silent",
        "dither.wav": "is silent",
        "nan.wav": "not finite",
    }
    (folder / "queries.csv").write_text(
        "file,label\n" + "".join(f"{name},hum\n" for name in faults)
    )
    ringsweep.write("recognition", data={"templates": PATTERN, "queries": "queries.csv"})
    lines = ringsweep.refusal().splitlines()
    for line, (name, fault) in zip(lines, faults.items(), strict=True):
        assert f"{folder / name}" in line
        assert fault in line


def test_tones_are_recognised_within_a_tenth_of_a_hertz(ringsweep):
    ringsweep.config = ROOT / "configs/paper-tones.toml"
    stored = np.array([5, 15, 440, 466])
    near = np.add.outer(stored, [-0.2, -0.11, -0.1, 0, 0.1, 0.11, 0.2]).round(2)
    tones = [*near.ravel().tolist(), 1, 4, 10, 439, 453, 511]
    result = ringsweep.rerun(*sets(data__queries__tones=tones))
    within = np.abs(result.query_frequency - result.template_frequency).min("template") < 0.101
    np.testing.assert_array_equal(result.predicted != "none of these", within)
    assert (result.rate, result.false_accept, result.false_reject) == (1, 0, 0)

    sines = np.sin(2 * np.pi * np.outer([5, 5.1], np.arange(2048)) / 2048)
    pattern, query = (oracle.spectrum(sine, 512, 2048, 512, centred=False) for sine in sines)
    expected = oracle.order_mismatch(pattern, oracle.integrate(pattern, query[None], 50)[1][-1])
    assert result.mismatch[0, 4] == pytest.approx(expected.item(), rel=1e-3)
