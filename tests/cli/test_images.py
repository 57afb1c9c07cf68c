"""Recognition of images on a lattice, and the examples on scikit-learn's digits."""

import json
import runpy
import shutil

import graphs
import numpy as np
import oracle
import pytest
import xarray as xr
from conftest import ROOT
from PIL import Image

IMAGES = np.random.default_rng(0).integers(0, 256, (4, 3, 5), dtype=np.uint8)
LATTICE = {"topology": "lattice", "branch": 0}


def mismatches(ringsweep, data, **model):
    sets = {"templates": data, "queries": data}
    result = ringsweep.run("recognition", data=sets, model=LATTICE | model, solver={"time": 4})
    return result.mismatch.values


def save_all(ringsweep, save, suffix="png"):
    for number, image in enumerate(IMAGES):
        save(image, ringsweep.folder / f"{'aabb'[number]}_{number}.{suffix}")
    return f"{{label}}_*.{suffix}"


def save_grey(image, path):
    Image.fromarray(image).save(path)


def test_a_query_on_a_lattice_agrees_with_a_second_solver(ringsweep):
    found = mismatches(ringsweep, save_all(ringsweep, save_grey))
    pattern, query = IMAGES[0].ravel() / 255, IMAGES[2].ravel() / 255
    omega = oracle.frequency()
    weights = graphs.normalised(graphs.lattice(3, 5))
    past = graphs.follow(
        weights, 3 - (pattern - pattern[:, None]), lambda t: omega * (t - query), 4
    )
    assert found[0, 2] == pytest.approx(oracle.order_mismatch(pattern, past[-1]), rel=2e-3)


def test_every_form_of_an_image_gives_the_same_scores(ringsweep):
    def as_ink(image, path):
        Image.fromarray(np.dstack([0 * image, 255 - image])).save(path)

    expected = mismatches(ringsweep, save_all(ringsweep, save_grey))
    for save, suffix in (
        (lambda image, path: Image.fromarray(image).convert("RGB").save(path), "png"),
        (lambda image, path: Image.fromarray(image).convert("RGBA").save(path), "png"),
        (lambda image, path: Image.fromarray(image).convert("P").save(path), "png"),
        (lambda image, path: Image.fromarray(257 * image.astype(np.uint16)).save(path), "png"),
        (as_ink, "png"),
        (lambda image, path: np.savetxt(path, image / 255, delimiter=","), "csv"),
        (lambda image, path: np.save(path, image / 255), "npy"),
    ):
        found = mismatches(ringsweep, save_all(ringsweep, save, suffix))
        np.testing.assert_allclose(found, expected, rtol=1e-4)

    arrays = {"features": "all.npy", "labels": list("aabb")}
    np.save(ringsweep.folder / "all.npy", IMAGES / 255)
    np.testing.assert_allclose(mismatches(ringsweep, arrays), expected, rtol=1e-4)
    np.save(ringsweep.folder / "all.npy", IMAGES.reshape(4, -1) / 255)
    np.testing.assert_allclose(mismatches(ringsweep, arrays, shape=[3, 5]), expected, rtol=1e-4)


def test_classify_labels_a_new_image(ringsweep):
    mismatches(ringsweep, save_all(ringsweep, save_grey))
    save_grey(IMAGES[3] // 8 * 8, ringsweep.folder / "new.png")
    np.savetxt(ringsweep.folder / "new.csv", IMAGES[0] / 256)
    files = [ringsweep.folder / name for name in ("new.png", "new.csv")]
    done = ringsweep.command("classify", ringsweep.config, *files, "--json")
    assert [query["label"] for query in json.loads(done.stdout)] == ["b", "a"]


def test_a_bad_image_is_refused_by_name(ringsweep):
    data = save_all(ringsweep, save_grey)
    ringsweep.write("recognition", data={"templates": data, "queries": data}, model=LATTICE)
    path = ringsweep.folder / "b_3.png"
    whole = path.read_bytes()
    for spoil, message in (
        (lambda: path.write_bytes(whole[:-25]), "damaged"),
        (lambda: path.write_bytes(whole[:50] + b"\xff" + whole[51:]), "damaged"),
        (lambda: save_grey(IMAGES[3].T, path), "3 pixels wide"),
        (lambda: save_grey(np.zeros((300, 300), np.uint8), path), "Scale it down"),
        (lambda: Image.fromarray(IMAGES[3]).save(path, "JPEG"), "JPEG"),
    ):
        spoil()
        refusal = ringsweep.refusal()
        assert message in refusal
        assert path.name in refusal


@pytest.fixture
def example(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    return lambda name: runpy.run_path(ROOT / "examples" / name)


@pytest.mark.long
def test_statistics_of_the_optical_digits(ringsweep, example):
    example("digits.py")["save"](ringsweep.folder / "digits")
    shutil.copy(ROOT / "configs/digits.toml", ringsweep.config)
    result = ringsweep.rerun()
    np.testing.assert_allclose(result.rate.sel(time=[0, 4, 25]), [0.985, 0.973, 0.851], atol=0.015)
    at_zero = result.baseline_rate.sel(baseline="time_zero", time=0, drop=True)
    xr.testing.assert_equal(result.rate.max(), at_zero)


def test_a_composite_without_joining_is_its_separate_rings(example):
    ring_mismatches = example("composite.py")["ring_mismatches"]
    patterns, queries = np.random.default_rng(1).random((2, 3, 6))
    apart, joined = (ring_mismatches(patterns, queries, joining) for joining in (0, 1))
    for k, pattern in enumerate(patterns):
        expected = oracle.order_mismatch(pattern, oracle.integrate(pattern, queries, 4)[1][-1])
        np.testing.assert_allclose(apart[0, :, k], expected, rtol=5e-3)
    assert not np.allclose(joined, apart, rtol=0.1)
