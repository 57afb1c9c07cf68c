"""Kills, full disks, damage and rivals never give a wrong or half-written result."""

import itertools
import os
import random
import shutil
import signal

import pytest
from conftest import PROGRAM, sets
from sweeps import ALL, STUDIES, SWEEPS, bits, journals, names, one_process, start

FULLEST = [name for name in SWEEPS if name.endswith("instances")]
EVERY_BATCH = ("--threads=2", "--sync-every=0")


def faulty(fault, call):
    preload = PROGRAM.with_name("libfault_at_write.so")
    return os.environ | {"LD_PRELOAD": str(preload), "FAULT": fault, "FAULT_AT": str(call)}


def survive_each_write(ringsweep, expected, fault, command, restore=lambda: None, earlier=None):
    """Returns at how many of the faults some work was kept."""
    kept = 0
    for call in itertools.count(1):
        restore()
        failed = ringsweep.command(*command, env=faulty(fault, call))
        if failed.returncode == 0:
            assert call > 20
            assert bits(ringsweep.output) == expected
            return kept
        assert failed.returncode == (1 if fault == "full" else -signal.SIGKILL), failed.stderr
        assert fault != "full" or "No space left" in failed.stderr
        if ringsweep.output.exists() and ringsweep.output.read_bytes() != earlier:
            assert bits(ringsweep.output) == expected, call
        done = ringsweep.command(*command)
        assert done.returncode == 0, (call, done.stderr)
        assert bits(ringsweep.output) == expected, call
        assert not list(ringsweep.folder.glob("out.h5.*")), call
        kept += "Carrying on" in done.stderr or "Assembling" in done.stderr
        ringsweep.output.unlink()


@pytest.mark.parametrize(
    ("name", "fault"),
    [*itertools.product(FULLEST, ["kill"]), ("basins", "full"), ("recognition", "full")],
)
@pytest.mark.long
def test_a_fault_at_each_write_of_a_run(ringsweep, name, fault):
    expected = one_process(ringsweep, name)
    assert (
        survive_each_write(ringsweep, expected, fault, ringsweep.run_arguments(*EVERY_BATCH)) > 20
    )


@pytest.mark.parametrize("name", STUDIES)
@pytest.mark.long
def test_a_kill_at_each_write_of_a_study(ringsweep, name):
    expected = one_process(ringsweep, name)
    command = ringsweep.run_arguments(*EVERY_BATCH)
    assert survive_each_write(ringsweep, expected, "kill", command) > 5


@pytest.mark.parametrize("fault", ["kill", "full"])
@pytest.mark.long
def test_a_fault_at_each_write_of_a_merge(ringsweep, fault):
    expected = one_process(ringsweep, "evolve")
    for index in range(2):
        ringsweep.attempt(f"--shard={index}/2")
    folder = ringsweep.folder / "out.h5.journal"
    saved = folder.rename(ringsweep.folder / "saved")
    command = ("merge", ringsweep.output)
    survive_each_write(ringsweep, expected, fault, command, lambda: shutil.copytree(saved, folder))


@pytest.mark.long
def test_a_kill_at_each_write_of_an_extension_spares_the_old_result(ringsweep):
    expected = one_process(ringsweep, "evolve")
    ringsweep.attempt(*sets(start__samples=100))
    earlier = ringsweep.output.read_bytes()
    command = ringsweep.run_arguments("--extend", *EVERY_BATCH)

    def restore():
        ringsweep.output.write_bytes(earlier)

    assert survive_each_write(ringsweep, expected, "kill", command, restore, earlier) > 20


def damaged(rng, whole):
    at = rng.randrange(len(whole))
    length = rng.choice([1, 1, 64, 4096])
    return rng.choice(
        [
            whole[:at],
            whole[:at] + bytes([whole[at] ^ 1 << rng.randrange(8)]) + whole[at + 1 :],
            whole[:at] + bytes(length) + whole[at + length :],
            whole[:at] + whole[at + length :],
            whole + rng.randbytes(length),
            whole + whole,
        ]
    )


@pytest.mark.parametrize("name", ALL)
def test_a_damaged_journal_costs_work_and_nothing_else(ringsweep, name):
    expected = one_process(ringsweep, name)
    ringsweep.attempt("--shard=0/1", *EVERY_BATCH)
    (journal,) = journals(ringsweep)
    whole = journal.read_bytes()
    rng = random.Random(name)
    for _ in range(12):
        journal.parent.mkdir(exist_ok=True)
        journal.write_bytes(damaged(rng, whole))
        merged = ringsweep.command("merge", ringsweep.output)
        assert merged.returncode == (0 if ringsweep.output.exists() else 2), merged.stderr
        assert ringsweep.attempt().returncode == 0
        assert bits(ringsweep.output) == expected
        assert names(ringsweep) == ["out.h5", "sweep.toml"]
        ringsweep.output.unlink()


@pytest.mark.parametrize("place", ["frame", "contents"])
def test_damage_costs_only_its_own_record_and_its_shard_is_named(ringsweep, place):
    expected = one_process(ringsweep, "basins with instances")
    for index in range(2):
        ringsweep.attempt(f"--shard={index}/2", *EVERY_BATCH)
    journal = journals(ringsweep)[1]
    contents = bytearray(journal.read_bytes())
    contents[contents.index(b"rswjrnl1", 1) + (9 if place == "frame" else 60)] ^= 1
    journal.write_bytes(contents)
    assert "in the shards 1 of 2" in ringsweep.command("merge", ringsweep.output).stderr
    assert "Carrying on" in ringsweep.attempt("--shard=1/2").stderr
    assert ringsweep.command("merge", ringsweep.output).returncode == 0
    assert bits(ringsweep.output) == expected


def test_a_run_repairs_the_damage_that_it_finds_while_assembling(ringsweep):
    expected = one_process(ringsweep, "evolve")
    ringsweep.attempt("--shard=0/1", *EVERY_BATCH)
    (journal,) = journals(ringsweep)
    journal.write_bytes(journal.read_bytes()[:-3] + b"\xff" * 3)
    assert "will run again" in ringsweep.attempt().stderr
    assert bits(ringsweep.output) == expected


@pytest.mark.parametrize("name", FULLEST)
@pytest.mark.parametrize("resumed", [False, True])
@pytest.mark.long
def test_the_same_command_several_times_at_once(ringsweep, name, resumed):
    expected = one_process(ringsweep, name)
    for _ in range(5):
        if resumed:
            ringsweep.attempt("--shard=1/3")
        rivals = [start(ringsweep, f"--threads={n}", "--sync-every=0") for n in (1, 2, 3)]
        for rival in rivals:
            messages = rival.communicate()[1]
            assert rival.returncode == 0, messages
        assert bits(ringsweep.output) == expected
        assert names(ringsweep) == ["out.h5", "sweep.toml"]
        ringsweep.output.unlink()
