"""Shards, merge, and partial results."""

import json
import random

import numpy as np
import pytest
import xarray as xr
from conftest import sets
from sweeps import ALL, STUDIES, SWEEPS, bits, journals, names, one_process


def run_shards(ringsweep, indices, count, *flags):
    for index in indices:
        done = ringsweep.attempt(f"--shard={index}/{count}", f"--threads={1 + index % 3}", *flags)
        assert done.returncode == 0, done.stderr


def merge(ringsweep, *flags):
    return ringsweep.command("merge", ringsweep.output, *flags)


@pytest.mark.parametrize("name", ALL)
@pytest.mark.threads
def test_seven_shards_in_any_order_give_the_bits_of_one_process(ringsweep, name):
    expected = one_process(ringsweep, name)
    order = random.Random(name).sample(range(7), 7)
    run_shards(ringsweep, [*order, order[0]], 7)
    assert len(journals(ringsweep)) == 7
    assert merge(ringsweep).returncode == 0
    assert bits(ringsweep.output) == expected
    assert names(ringsweep) == ["out.h5", "sweep.toml"]

    for again in (merge(ringsweep), ringsweep.attempt("--shard=3/7")):
        assert (again.returncode, "is complete" in again.stdout) == (0, True)
    assert names(ringsweep) == ["out.h5", "sweep.toml"]


@pytest.mark.parametrize("name", ["basins", "recognition"])
def test_shards_of_other_counts_and_a_plain_run_complete_each_other(ringsweep, name):
    expected = one_process(ringsweep, name)
    run_shards(ringsweep, [0, 2], 3)
    run_shards(ringsweep, [1, 4], 5)
    done = ringsweep.attempt()
    assert "Carrying on" in done.stderr
    assert bits(ringsweep.output) == expected


def test_stripes_and_more_shards_than_instances(ringsweep):
    for samples, count in ((30_011, 3), (2, 5)):
        ringsweep.write(model={"size": 4}, start={"samples": samples}, output={"instances": True})
        expected = ringsweep.rerun()
        run_shards(ringsweep, range(count), count, "--overwrite")
        assert merge(ringsweep, "--overwrite").returncode == 0
        xr.testing.assert_equal(xr.load_dataset(ringsweep.output), expected)


def test_merge_and_info_name_the_missing_shards(ringsweep):
    ringsweep.write(**SWEEPS["basins"])
    assert "no journals" in merge(ringsweep).stderr
    run_shards(ringsweep, [1, 5], 7)
    refused = merge(ringsweep)
    assert refused.returncode == 2
    assert "1,290 of 1,806 instances are missing, in the shards 0,2-4,6 of 7" in refused.stderr
    assert "0,2-4,6" in ringsweep.command("info", ringsweep.output).stdout
    progress = json.loads(ringsweep.command("info", ringsweep.output, "--json").stdout)
    assert progress["unfinished"]["instances_done"] == 516
    assert not ringsweep.output.exists()


@pytest.mark.parametrize("name", STUDIES)
def test_a_partial_study_has_the_cells_that_were_run_and_no_others(ringsweep, name):
    variable = {"states": "frequency", "tolerance": "first_slip", "rare": "share"}.get(
        name, "basin_entropy" if name == "measures" else "interval_width"
    )
    one_process(ringsweep, name)
    whole = ringsweep.rerun()[variable]
    ringsweep.output.unlink()
    run_shards(ringsweep, [1, 2, 3, 5], 7)
    assert "PARTIAL" in merge(ringsweep, "--partial").stdout
    part = xr.load_dataset(ringsweep.output)[variable]
    assert 0 < part.count() < whole.count()
    xr.testing.assert_equal(part, whole.where(part.notnull()))


@pytest.mark.parametrize("name", SWEEPS)
def test_a_partial_result_holds_what_was_run_and_gives_way_to_the_whole(ringsweep, name):
    expected = one_process(ringsweep, name)
    whole = ringsweep.rerun()
    ringsweep.output.unlink()
    run_shards(ringsweep, [1, 2, 3, 5], 7)
    assert "PARTIAL" in merge(ringsweep, "--partial").stdout
    assert len(journals(ringsweep)) == 4
    part = xr.load_dataset(ringsweep.output)
    assert part.attrs["partial"] == 1
    assert 0 < part.attrs["rings"] < whole.attrs["rings"]

    done = part.samples_done.where(part.samples_done > 0)
    complete = done == whole.sizes.get("query", whole.attrs["samples"])
    assert complete.any()
    assert (part.valid & ~complete).any()
    share = part.fraction.sum("state", skipna=False) if "state" in part else part.rate
    np.testing.assert_array_equal(share.isnull(), done.isnull())
    if "state" in part:
        np.testing.assert_allclose(share + part.undecided / done, done / done)
    else:
        np.testing.assert_array_equal(part.rate.where(complete), whole.rate.where(complete))
    if "status" in part:
        np.testing.assert_array_equal((part.status < 2).sum("sample"), part.samples_done)
        label = "label" if "label" in part else "winding"
        assert (part[label] == whole[label]).where(part.status != 3, True).all()
    if "mean_order" in part and "order" in part:
        np.testing.assert_allclose(part.order.astype(float).mean("sample"), part.mean_order)

    assert ringsweep.attempt().returncode == 0
    assert bits(ringsweep.output) == expected


def test_merge_refuses_inputs_that_have_changed_and_a_file_in_its_way(ringsweep):
    pattern = ringsweep.folder / "p.csv"
    pattern.write_text("2,1,1")
    ringsweep.write(model={"pattern": "p.csv"})
    run_shards(ringsweep, range(2), 2)
    pattern.write_text("2,1,2")
    assert "model.pattern is (contents" in merge(ringsweep).stderr
    pattern.write_text("2,1,1")
    ringsweep.output.write_text("precious")
    assert merge(ringsweep).returncode == 2
    assert ringsweep.output.read_text() == "precious"
    assert merge(ringsweep, "--overwrite").returncode == 0


def test_the_result_says_when_it_mixes_instruction_sets(ringsweep):
    assert ringsweep.run(model={"size": 4}).attrs["mixed_hardware"] == 0
    fastest = ringsweep.rerun().attrs["device"]
    run_shards(ringsweep, [0], 2, "--overwrite")
    run_shards(ringsweep, [1], 2, "--overwrite", "--simd=plain")
    assert "mixes hardware" in merge(ringsweep, "--overwrite").stdout
    result = xr.load_dataset(ringsweep.output)
    assert (result.attrs["mixed_hardware"], result.attrs["device"]) == (
        1,
        " + ".join(sorted([fastest, "plain"])),
    )


def test_a_search_journals_few_of_its_scores(ringsweep):
    rng = np.random.default_rng(0)
    np.save(ringsweep.folder / "t.npy", np.c_[np.arange(400) % 5, rng.random((400, 6))])
    np.save(ringsweep.folder / "q.npy", np.c_[np.arange(200) % 5, rng.random((200, 6))])
    data = {"templates": "t.npy", "queries": "q.npy"}
    expected = ringsweep.run("recognition", data=data, features={"kind": "none"})
    run_shards(ringsweep, [0], 1, "--overwrite", *sets(output__instances=False))
    assert journals(ringsweep)[0].stat().st_size < expected.mismatch.nbytes / 4
    merge(ringsweep, "--overwrite")
    result = xr.load_dataset(ringsweep.output)
    xr.testing.assert_equal(result, expected.drop_vars(set(expected) - set(result)))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--shard=7/7"], "from 0 to N - 1"),
        (["--shard=0/0"], "from 0 to N - 1"),
        (["--shard=0/70000"], "up to 65536"),
        (["--shard=/7"], "Write I/N"),
        (["--shard", ""], "Write I/N"),
        (["--shard=1/7x"], "Write I/N"),
        (["--shard=0/2", "--no-journal"], "Remove --no-journal"),
        (["--max-time=1:30"], "as in 90s"),
        (["--max-time=nan"], "above 0"),
        (["--sync-every=-1"], "at least 0"),
        (["--extend", "--overwrite"], "one of them"),
    ],
)
def test_bad_options_are_refused(ringsweep, flags, message):
    ringsweep.write(model={"size": 4})
    assert message in ringsweep.refusal(*flags)
