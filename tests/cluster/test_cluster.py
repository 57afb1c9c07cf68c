"""MPI and the job scripts. `scripts/test-platforms cluster` runs these."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT, Ringsweep, sets
from sweeps import ALL, ENDLESS, bits, journals, names, one_process, start, wait_until

WITH_MPI = ROOT / "build/mpi/ringsweep"
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
# Long enough for a signal to arrive in the middle.
LONG = {"job": "basins", "model": {"size": 32}, "start": {"samples": 6_000_000}}


@pytest.fixture
def ringsweep(tmp_path, monkeypatch):
    assert "SLURM_CONF" in os.environ, "Open MPI must not listen on a real network"
    monkeypatch.setenv("PATH", f"{WITH_MPI.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)
    return Ringsweep(tmp_path)


def ranks(ringsweep, count, *flags, program=WITH_MPI):
    return start(ringsweep, *flags, launcher=[*MPIRUN, "-n", str(count)], program=program)


def finish(process):
    with process:
        printed, messages = process.communicate(timeout=120)
    return process.returncode, printed, messages


@pytest.mark.parametrize("name", ALL)
def test_three_ranks_give_the_bits_of_one_process(ringsweep, name):
    expected = one_process(ringsweep, name)
    status, printed, messages = finish(ranks(ringsweep, 3))
    assert status == 0, messages
    assert printed.count("Audit: passed") == (name != "states")
    assert "1 thread) and 2 more ranks" in messages or len(os.sched_getaffinity(0)) > 5
    assert bits(ringsweep.output) == expected
    assert names(ringsweep) == ["out.h5", "sweep.toml"]


def test_ranks_share_a_shard_an_extension_and_a_repair(ringsweep):
    expected = one_process(ringsweep, "evolve with instances")
    ringsweep.attempt(*sets(start__samples=9))
    assert finish(ranks(ringsweep, 2, "--extend", "--shard=1/2"))[0] == 0
    journal = journals(ringsweep)[0]
    journal.write_bytes(journal.read_bytes()[:-9] + b"damaged!!")
    status, _, messages = finish(ranks(ringsweep, 3, "--extend"))
    assert (status, "will run again" in messages) == (0, True), messages
    assert bits(ringsweep.output) == expected
    assert "is complete" in finish(ranks(ringsweep, 2, "--extend"))[1]


def wait_for_journals(ringsweep, count, process=None):
    wait_until(lambda: sum(j.stat().st_size > 0 for j in journals(ringsweep)) >= count, process)


def a_rank():
    return int(subprocess.check_output(["pgrep", "--newest", "--exact", "ringsweep"]))


def test_ranks_stop_together_and_carry_on_after_one_is_lost(ringsweep):
    ringsweep.write(**LONG)
    ringsweep.attempt()
    expected = bits(ringsweep.output)
    ringsweep.output.unlink()
    for count, stop, status in ((3, signal.SIGUSR1, 75), (6, signal.SIGKILL, 137)):
        process = ranks(ringsweep, 3, "--sync-every=0")
        wait_for_journals(ringsweep, count, process)
        os.kill(a_rank(), stop)
        assert finish(process)[0] == status
    assert finish(ranks(ringsweep, 2))[0] == 0
    assert bits(ringsweep.output) == expected


def test_a_time_limit_stops_all_ranks(ringsweep):
    ringsweep.write(**ENDLESS)
    status, _, messages = finish(ranks(ringsweep, 2, "--max-time=0.5"))
    assert (status, messages.count("ringsweep: stopped")) == (75, 1)


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [(["--set=model.kapa=1"], 2, "model.kapa"), (["--set=solver.step=1"], 1, "audit failed")],
)
def test_a_fault_is_said_once_and_leaves_nothing(ringsweep, flags, status, message):
    ringsweep.write("evolve", model={"size": 32}, start={"samples": 25600})
    found, _, messages = finish(ranks(ringsweep, 3, *flags))
    assert (found, messages.count(message)) == (status, 1)
    assert names(ringsweep) == ["sweep.toml"]


@pytest.mark.parametrize(
    ("other", "message"),
    [(["--set=start.seed=1"], "not those of rank 0"), (["-o", "b.h5"], "all nodes share")],
)
def test_ranks_that_disagree_are_refused(ringsweep, other, message):
    ringsweep.write(model={"size": 4})
    run = ["-n", "1", WITH_MPI, "run", ringsweep.config]
    own = ["-o", "out.h5"]
    done = subprocess.run(
        [*MPIRUN, *run, *own, ":", *run, *(other if "-o" in other else own + other)],
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "rank 1: " in done.stderr, message in done.stderr) == (2, True, True)


def test_processes_that_cannot_reach_each_other_never_all_do_the_work(ringsweep):
    ringsweep.write(model={"size": 4})
    status, _, messages = finish(ranks(ringsweep, 2, program=PROGRAM))
    assert (status, "built without MPI" in messages) == (2, True)
    for program in (PROGRAM, WITH_MPI):
        launcher = ["srun", "--mpi=none", "--ntasks=2"]
        assert finish(start(ringsweep, launcher=launcher, program=program))[0] != 0
    assert not ringsweep.output.exists()


def slurm(*command):
    return subprocess.check_output(command, text=True).strip()


def submit(*arguments):
    script = next(word for word in arguments if word.endswith(".sbatch"))
    Path(script).write_text(slurm("ringsweep", "example", script) + "\n")
    return slurm("sbatch", "--parsable", *arguments)


@pytest.mark.parametrize("way", ["array", "mpi"])
def test_the_job_scripts_finish_through_a_requeue(ringsweep, way):
    ringsweep.write(**LONG)
    ringsweep.attempt()
    expected = bits(ringsweep.output)
    ringsweep.output.unlink()
    run = (str(ringsweep.config), "-o", "out.h5", "--backend=cpu", "--threads=1", "--sync-every=0")
    if way == "array":
        job = submit("--array=0-2", "array.sbatch", "3", *run)
        submit(f"--dependency=afterok:{job}", "merge.sbatch", "out.h5")
    else:
        job = submit("--ntasks=3", "mpi.sbatch", *run)

    wait_for_journals(ringsweep, 3)
    # What --signal does before the time limit. The last task has the id of the whole array.
    slurm("scancel", "--signal=USR1", f"{job}_2" if way == "array" else job)
    wait_until(lambda: not slurm("squeue", "--noheader"))

    logs = "".join(path.read_text() for path in ringsweep.folder.glob("slurm-*.out"))
    assert (logs.count("ringsweep: stopped"), logs.count("Carrying on")) == (1, 1), logs
    assert re.findall(r"Restarts=(\d)", slurm("scontrol", "show", "job", job)).count("1") == 1
    assert bits(ringsweep.output) == expected
    assert "unfinished" not in json.loads(ringsweep.command("info", "out.h5", "--json").stdout)
