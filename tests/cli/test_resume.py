"""Stopping, carrying on, extending, and what must never be mixed."""

import json
import os
import shutil
import signal

import h5py
import pytest
import soundfile
from conftest import sets
from samples import save_words, word
from sweeps import ALL, ENDLESS, SWEEPS, bits, journals, names, one_process, start, wait_until

SAMPLED = [name for name in SWEEPS if "start" in SWEEPS[name]]


def instances_done(ringsweep):
    progress = ringsweep.command("info", ringsweep.output, "--json")
    if progress.returncode != 0:  # there is no journal yet
        return 0
    return json.loads(progress.stdout)["unfinished"]["instances_done"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1, signal.SIGKILL])
@pytest.mark.threads
def test_a_signal_keeps_the_work_and_the_same_command_carries_on(ringsweep, stop):
    ringsweep.write(**ENDLESS)
    done = []
    for _ in range(2):
        with start(ringsweep, "--sync-every=0.05") as process:
            wait_until(lambda: instances_done(ringsweep) > max(done, default=0), process)
            process.send_signal(stop)
            messages = process.communicate()[1]
        assert process.returncode == (-stop if stop == signal.SIGKILL else 75)
        done.append(instances_done(ringsweep))
    assert 0 < done[0] < done[1]
    assert f"Carrying on: {done[0]:,} of" in messages
    assert not ringsweep.output.exists()
    for leftover in ringsweep.folder.glob("out.h5.unfinished*"):
        assert stop == signal.SIGKILL
        assert ringsweep.command("info", leftover).returncode == 2


def test_a_signal_ends_even_a_very_long_batch(ringsweep):
    ringsweep.write("evolve", model={"size": 999}, start={"samples": 1}, solver={"time": 1e7})
    with start(ringsweep) as process:
        assert process.stderr.readline().startswith("Auditing")
        process.terminate()
        assert process.wait(timeout=60) == 75
    assert names(ringsweep) == ["sweep.toml"]


def test_a_signal_ends_a_long_study_and_keeps_the_cells_before_it(ringsweep):
    # Without a delay there is one state, and that cell is soon done.
    model = {"size": 4, "tau": {"values": [0, 3]}}
    ringsweep.write(model=model, start={"interval_width": 1e-5})
    with start(ringsweep, "--sync-every=0") as process:
        wait_until(lambda: instances_done(ringsweep) == 1, process)
        process.terminate()
        assert process.wait(timeout=60) == 75
    assert instances_done(ringsweep) == 1


def test_without_a_journal_a_signal_leaves_nothing(ringsweep):
    ringsweep.write(**ENDLESS)
    with start(ringsweep, "--no-journal") as process:
        wait_until(lambda: len(names(ringsweep)) > 1, process)
        process.stderr.readline()
        process.stderr.readline()
        process.terminate()
        assert process.wait() == -signal.SIGTERM
    assert names(ringsweep) == ["sweep.toml"]


def run_in_steps(ringsweep, *flags):
    """Each run gets one batch done."""
    for step in range(200):
        done = ringsweep.attempt("--max-time=1e-9s", f"--threads={2 + step % 2}", *flags)
        if done.returncode != 75:
            assert (done.returncode, step > 1) == (0, True), done.stderr
            return
    pytest.fail("no end")


@pytest.mark.parametrize("name", ALL)
def test_runs_under_a_time_limit_add_up_to_one_run(ringsweep, name):
    expected = one_process(ringsweep, name)
    run_in_steps(ringsweep)
    assert bits(ringsweep.output) == expected
    assert names(ringsweep) == ["out.h5", "sweep.toml"]


def test_a_finished_sweep_is_complete_however_its_config_is_spelt(ringsweep):
    ringsweep.run(model={"size": 4})
    before = ringsweep.output.stat()
    ringsweep.config.write_text("# a remark\njob = 'basins'\nmodel = {size = 4.0, tau = 3}")
    done = ringsweep.attempt()
    assert (done.returncode, "is complete" in done.stdout) == (0, True)
    assert ringsweep.output.stat().st_mtime_ns == before.st_mtime_ns
    assert "model.kappa is 2 here and 1 there" in ringsweep.refusal("--set=model.kappa=2")


def test_work_of_another_config_is_neither_mixed_in_nor_lost(ringsweep):
    ringsweep.write(**SWEEPS["basins"])
    ringsweep.attempt("--shard=0/2")
    kept = journals(ringsweep)
    for flags in ([], ["--overwrite"], ["--shard=1/2"]):
        message = ringsweep.refusal("--set=start.seed=5", *flags)
        assert "start.seed is 5 here and 0 there" in message
    assert ringsweep.attempt("--shard=0/2", "--discard").returncode == 0
    assert journals(ringsweep) == kept
    assert ringsweep.attempt("--set=start.seed=5", "--discard").returncode == 0
    assert names(ringsweep) == ["out.h5", "sweep.toml"]


def test_inputs_may_move_but_not_change(ringsweep):
    (ringsweep.folder / "a").mkdir()
    save_words(ringsweep.folder / "a")
    pattern = "{label}_{group}_{take}.wav"
    ringsweep.write("recognition", data={"folder": "a", "templates": pattern, "queries": pattern})
    ringsweep.attempt("--shard=0/2")
    shutil.copytree(ringsweep.folder / "a", ringsweep.folder / "b")
    soundfile.write(ringsweep.folder / "a/hum_v1_1.wav", word("hum", 8), 8000)
    assert "the file hum_v1_1.wav is (contents" in ringsweep.refusal()
    assert "Carrying on" in ringsweep.attempt("--set=data.folder=b").stderr


def test_work_of_other_numerics_is_refused(ringsweep):
    ringsweep.run(model={"size": 4})
    with h5py.File(ringsweep.output, "r+") as file:
        file.attrs["identity"] = file.attrs["identity"].replace("numerics = ", "numerics = -")
    message = ringsweep.refusal("--extend", "--set=start.samples=20000")
    assert "version of the numerics is" in message


@pytest.mark.parametrize("name", SAMPLED)
@pytest.mark.parametrize("way", ["at once", "in steps", "in shards"])
def test_an_extension_is_what_one_longer_run_gives(ringsweep, name, way):
    expected = one_process(ringsweep, name)
    assert ringsweep.attempt(*sets(start__samples=1)).returncode == 0
    assert ringsweep.attempt(*sets(start__samples=41), "--extend").returncode == 0
    shorter = ringsweep.output.read_bytes()
    assert "Add --extend" in ringsweep.refusal()
    if way == "at once":
        assert ringsweep.attempt("--extend").returncode == 0
    elif way == "in steps":
        run_in_steps(ringsweep, "--extend")
    else:
        ringsweep.attempt("--extend", "--shard=1/2")
        assert "-o NAME" in ringsweep.command("merge", ringsweep.output, "--partial").stderr
        part = ringsweep.folder / "part.h5"
        assert ringsweep.command("merge", ringsweep.output, "--partial", "-o", part).returncode == 0
        assert "keeps 0 samples" in ringsweep.refusal("--overwrite")
        ringsweep.attempt("--extend", "--shard=0/2")
        assert ringsweep.output.read_bytes() == shorter
        assert ringsweep.command("merge", ringsweep.output).returncode == 0
    assert bits(ringsweep.output) == expected
    assert "is complete" in ringsweep.attempt("--extend").stdout


@pytest.mark.parametrize(
    "change", [{"start__samples": 5}, {"start__samples": 500, "model__omega": 2}]
)
def test_only_more_samples_extend_a_result(ringsweep, change):
    ringsweep.run(**SWEEPS["basins"])
    assert "only a larger start.samples" in ringsweep.refusal("--extend", *sets(**change))


@pytest.mark.parametrize(
    "variable", ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS", "PMIX_RANK"]
)
def test_ranks_without_mpi_are_refused_unless_they_are_meant_to_be_alone(ringsweep, variable):
    ringsweep.write(model={"size": 4})
    launched = os.environ | {variable: "3"}
    refused = ringsweep.attempt(env=launched)
    assert (refused.returncode, "built without MPI" in refused.stderr) == (2, True)
    assert ringsweep.attempt("--alone", env=launched).returncode == 0
    assert ringsweep.attempt(env=os.environ | {"SLURM_NTASKS": "3"}).returncode == 0


@pytest.mark.threads
def test_threads_follow_the_affinity(ringsweep):
    ringsweep.write(model={"size": 4})
    one = {min(os.sched_getaffinity(0))}
    done = ringsweep.attempt("--dry-run", preexec_fn=lambda: os.sched_setaffinity(0, one))
    assert ", 1 thread)" in done.stdout


def test_a_further_name_for_a_file_makes_another_sweep(ringsweep):
    save_words(ringsweep.folder)
    pattern = "{label}_{group}_{take}.wav"
    link = ringsweep.folder / "rise_v0_7.wav"
    link.symlink_to("hum_v0_0.wav")
    ringsweep.run("recognition", data={"templates": pattern, "queries": pattern})
    link.unlink()
    link.symlink_to("fall_v0_0.wav")
    assert "names and links in data.queries" in ringsweep.refusal()


def test_a_run_without_a_journal_passes_over_unfinished_shards(ringsweep):
    expected = one_process(ringsweep, "evolve")
    ringsweep.attempt("--shard=0/2")
    assert ringsweep.attempt("--no-journal").returncode == 0
    assert bits(ringsweep.output) == expected


def test_a_log_that_cannot_be_written_costs_nothing(ringsweep):
    ringsweep.write(model={"size": 4})
    done = ringsweep.attempt(preexec_fn=lambda: os.dup2(os.open("/dev/full", os.O_WRONLY), 2))
    assert (done.returncode, ringsweep.output.exists()) == (0, True)


@pytest.mark.parametrize("newcomer", ["its own partial result", "another result"])
def test_what_appears_at_the_output_during_a_run(ringsweep, newcomer):
    ringsweep.run(model={"size": 4})
    other = ringsweep.output.rename(ringsweep.folder / "other.h5").read_bytes()
    ringsweep.write(**ENDLESS | {"start": {"samples": 1_000_000}})
    own = newcomer.startswith("its own")
    if not own:
        ringsweep.attempt("--set=start.samples=9")
    with start(ringsweep, "--threads=1", "--sync-every=0", "--extend") as process:
        wait_until(lambda: sum(j.stat().st_size for j in journals(ringsweep)) > 14_000, process)
        process.send_signal(signal.SIGSTOP)
        if own:
            assert ringsweep.command("merge", ringsweep.output, "--partial").returncode == 0
        else:
            (ringsweep.folder / "other.h5").rename(ringsweep.output)
        process.send_signal(signal.SIGCONT)
        process.communicate()
    assert process.returncode == (0 if own else 1)
    assert (
        "@partial" not in bits(ringsweep.output) if own else ringsweep.output.read_bytes() == other
    )
