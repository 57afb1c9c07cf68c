"""No command loses what it was given, and none passes off a damaged result as sound."""

import subprocess

import h5py
import pytest
from conftest import PROGRAM, sets
from sweeps import journals

SMALL = {"model": {"size": 6, "tau": {"values": [2, 3]}}, "start": {"samples": 200}}


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"model__tau": -1}, 2),
        ({"model__size": 65536, "model__tau": 1e6}, 2),
        ({"start__samples": 1e14, "output__instances": True}, 2),
        ({"job": "evolve", "solver__step": 2, "start__samples": 9000}, 1),
    ],
)
def test_discard_deletes_nothing_until_every_check_has_passed(ringsweep, change, status):
    ringsweep.write(**SMALL)
    assert ringsweep.attempt("--shard=0/2").returncode == 0
    kept = journals(ringsweep)
    assert ringsweep.attempt("--discard", *sets(**change)).returncode == status
    assert journals(ringsweep) == kept


def test_no_command_writes_over_an_input(ringsweep):
    pattern = ringsweep.folder / "pattern.csv"
    pattern.write_text("0.5,1,2\n")
    ringsweep.run(model={"pattern": pattern.name}, start={"samples": 200})
    (ringsweep.folder / "link").symlink_to(ringsweep.config)
    assert ringsweep.attempt("--shard=0/2", "--overwrite").returncode == 0
    inputs = [ringsweep.config, ringsweep.folder / "link", pattern, ringsweep.output]
    inputs += (ringsweep.folder / "out.h5.journal").iterdir()
    before = [path.read_bytes() for path in inputs]
    for path in inputs:
        replay = ringsweep.command(
            "replay", ringsweep.output, "--at=sample=0", "-o", path, "--overwrite"
        )
        assert replay.returncode == 2, path
        if path != ringsweep.output:
            merge = ringsweep.command(
                "merge", ringsweep.output, "--partial", "-o", path, "--overwrite"
            )
            assert merge.returncode == 2, path
    with ringsweep.config.open() as config:
        arguments = [PROGRAM, "run", "-", "-o", ringsweep.config, "--overwrite"]
        done = subprocess.run(arguments, stdin=config, cwd=ringsweep.folder, capture_output=True)
    assert b"is an input" in done.stderr
    assert [path.read_bytes() for path in inputs] == before


@pytest.mark.parametrize("name", ["count", "fraction", "fraction_low", "undecided", "total_count"])
def test_a_flipped_bit_in_a_count_or_share_is_noticed(ringsweep, name):
    ringsweep.run(**SMALL)
    with h5py.File(ringsweep.output) as file:
        place = file[name].id.get_chunk_info(0).byte_offset
    contents = bytearray(ringsweep.output.read_bytes())
    contents[place] ^= 1
    ringsweep.output.write_bytes(contents)
    for done in (
        ringsweep.command("info", ringsweep.output),
        ringsweep.command("merge", ringsweep.output),
        ringsweep.attempt(),
        ringsweep.attempt("--extend", "--set=start.samples=300"),
    ):
        assert done.returncode == 2
        assert f"{ringsweep.output} is damaged" in done.stderr
    assert ringsweep.attempt("--overwrite").returncode == 0


def test_a_share_without_dimensions_has_a_checksum_too(ringsweep):
    share = ringsweep.run(model={"size": 6, "branch": 0}, start={"samples": 200}).recovered_low
    contents = bytearray(ringsweep.output.read_bytes())
    contents[contents.index(share.values.tobytes())] ^= 1
    ringsweep.output.write_bytes(contents)
    assert ringsweep.command("info", ringsweep.output).returncode == 2


@pytest.mark.parametrize("share", [0.1, 0.5, 0.99])
def test_a_result_that_is_cut_short_is_bad_input(ringsweep, share):
    ringsweep.run(**SMALL)
    whole = ringsweep.output.read_bytes()
    ringsweep.output.write_bytes(whole[: int(share * len(whole))])
    for command in (["info"], ["replay", "-o", ringsweep.folder / "one.h5"], ["classify"]):
        done = ringsweep.command(*command, ringsweep.output, *["a.wav"] * (command == ["classify"]))
        assert done.returncode == 2
        assert str(ringsweep.output) in done.stderr


@pytest.mark.parametrize(
    "key",
    ["model.pattern", "model.edges", "model.weights", "model.omega", "model.table", "model.delays"],
)
def test_an_empty_file_name_is_refused_with_its_key(ringsweep, key):
    ringsweep.write("evolve")
    assert f"{key} is empty" in ringsweep.refusal(f'--set={key}=""')


@pytest.mark.parametrize(
    "arguments",
    [
        ["run", "", "--dry-run"],
        ["info", ""],
        ["merge", ""],
        ["replay", "", "-o", "a"],
        ["encode", ""],
    ],
    ids=lambda arguments: arguments[0],
)
def test_an_empty_file_name_is_refused_by_every_command(ringsweep, arguments):
    done = ringsweep.command(*arguments, cwd=ringsweep.folder)
    assert done.returncode == 2
    assert "empty" in done.stderr


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: "a." * 50_000 + "a = 1", "nested over 16 deep"),
        (lambda: "[" + '"a".' * 50_000 + "a]", "nested over 16 deep"),
        (lambda: "a = " + "[" * 50_000, "nested over 16 deep"),
        (lambda: "".join(f"a{k}.b = 1\n" for k in range(50_000)), "over 10,000 keys"),
        (lambda: "a" * 3_000_000 + " = 1", "aaa…aaa"),
        (lambda: "#" * (65 << 20), "over 64 MiB"),
        (lambda: '"\\u001b[2J\\u202e\\n" = 1', "\\x1b[2J\\u202e\\x0a is not a known key"),
        (lambda: '[model]\npattern = "\\u001b\\u2066"', "\\x1b\\u2066"),
    ],
)
def test_a_monstrous_config_gets_a_short_and_harmless_message(ringsweep, make, message):
    ringsweep.config.write_text('job = "basins"\n' + make() + "\n")
    found = ringsweep.refusal()
    assert message in found
    assert len(found) < 600
    assert found.rstrip("\n").isprintable()


def test_dots_and_brackets_in_text_are_no_nesting(ringsweep):
    name = "a." * 20 + "[" * 20
    (ringsweep.folder / name).write_text("0.5,1,2\n")
    ringsweep.config.write_text(f"job = '''basins''' # {name}\n[model]\npattern = '{name}'\n")
    assert ringsweep.attempt().returncode == 0
    assert "nested" in ringsweep.refusal("--set=" + "a." * 50_000 + "a=1")


@pytest.mark.parametrize("key", ["model.inertia", "solver.method", "output.x", "lag"])
def test_a_key_that_is_like_no_other_gets_no_suggestion(ringsweep, key):
    ringsweep.write(model={"size": 4})
    assert ringsweep.refusal(f"--set={key}=1").endswith(f"{key} is not a known key. Remove it\n")
