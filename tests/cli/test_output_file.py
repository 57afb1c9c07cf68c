"""No result is lost, and nothing unfinished passes for one."""

import resource
import signal

import pytest
from sweeps import names, start, wait_until


def test_an_existing_result_is_replaced_only_on_request(ringsweep):
    ringsweep.write(model={"size": 4})
    ringsweep.output.write_text("precious")
    assert "--overwrite" in ringsweep.refusal()
    assert ringsweep.output.read_text() == "precious"
    assert ringsweep.rerun().attrs["format_version"] == 1
    assert names(ringsweep) == ["out.h5", "sweep.toml"]


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("missing/out.h5", "cannot write in"),
        ("sweep.toml/out.h5", "cannot"),
        ("/proc/out.h5", "cannot"),
        (".", "folder"),
        ("sweep.toml", "is an input"),
    ],
)
def test_an_impossible_output_is_refused(ringsweep, output, expected):
    ringsweep.write(model={"size": 4})
    ringsweep.output = ringsweep.folder / output
    assert expected in ringsweep.refusal("--overwrite")


@pytest.mark.threads
def test_a_failed_audit_keeps_the_old_result_and_names_the_remedy(ringsweep):
    ringsweep.write("evolve", model={"size": 32}, start={"samples": 25600}, solver={"step": 1})
    ringsweep.output.write_text("precious")
    failed = ringsweep.attempt("--overwrite")
    assert failed.returncode == 1
    assert "Set solver.step to 0.25" in failed.stderr
    assert ringsweep.output.read_text() == "precious"
    assert names(ringsweep) == ["out.h5", "sweep.toml"]


@pytest.mark.parametrize("share", [0.001, 0.02, 0.5, 0.9999])
@pytest.mark.parametrize("job", ["basins", "evolve"])
@pytest.mark.threads
def test_a_write_that_fails_leaves_only_the_journal(ringsweep, job, share):
    model = {"size": 4, "tau": {"from": 1, "to": 3, "count": 40}}
    ringsweep.run(job, model=model, start={"samples": 300}, output={"instances": True})
    limit = int(ringsweep.output.stat().st_size * share)
    ringsweep.output.unlink()
    failed = ringsweep.attempt(
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    )
    assert failed.returncode == 1
    assert "File too large" in failed.stderr
    assert set(names(ringsweep)) <= {"out.h5.journal", "sweep.toml"}


def test_a_result_that_appears_during_the_run_is_kept_and_so_is_the_new_one(ringsweep):
    ringsweep.write("evolve", model={"size": 32}, start={"samples": 400_000})
    with start(ringsweep, "--threads=1") as process:
        wait_until(lambda: any(ringsweep.folder.glob("out.h5.unfinished-*")), process)
        process.send_signal(signal.SIGSTOP)
        ringsweep.output.write_text("precious")
        process.send_signal(signal.SIGCONT)
        assert "kept as" in process.communicate()[1]
    assert process.returncode == 1
    assert ringsweep.output.read_text() == "precious"
    (kept,) = ringsweep.folder.glob("out.h5.unfinished-*")
    assert ringsweep.command("info", kept).returncode == 0
