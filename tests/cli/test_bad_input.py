import os

import pytest

HUGE = "{from=1,to=2,count=100000}"

CASES = [
    (["model.kapa=1"], ["model.kapa", "nearest is model.kappa"]),
    (["model.samples=5"], ["model.samples", "nearest is start.samples"]),
    (["modle.size=5"], ["modle", "nearest is model"]),
    (["model=3"], ["model must be a section"]),
    (["job=basin"], ["job", '"basins", "evolve"']),
    (["model.kappa=nan"], ["model.kappa", "finite"]),
    (["model.omega={values=[1,inf]}"], ["model.omega", "finite"]),
    (["model.kappa=-1"], ["model.kappa", "at least 0"]),
    (["model.kappa=0"], ["model.kappa", "κ > 0"]),
    (['model.kappa="1"'], ["model.kappa", "without quotes"]),
    (["model.kappa=[1,2]"], ["model.kappa", "{ values = [...] }"]),
    (["model.kappa={values=[]}"], ["model.kappa", "empty"]),
    (["model.kappa={values=[1,2,1]}"], ["model.kappa", "twice"]),
    (["model.kappa={from=1,to=2,count=0}"], ["model.kappa.count", "at least 1"]),
    (["model.kappa={from=1,to=2}"], ["model.kappa.count", "missing"]),
    (["model.kappa={from=1,to=2,cont=3}"], ["nearest is model.kappa.count"]),
    (["model.kappa={from=0,to=2,count=3,log=true}"], ["model.kappa", "neither 0"]),
    (["model.kappa={from=1,to=2,count=3,values=[1]}"], ["model.kappa.from", "one form"]),
    (["model.kappa={from=1"], ["model.kappa", "TOML"]),
    (["model.size={from=2,to=5,count=3}"], ["model.size", "3.5", "whole number"]),
    (["model.size=1"], ["model.size", "at least 2"]),
    (["model.size=65537"], ["model.size", "at most 65536"]),
    (["model={}"], ["model.size", "missing"]),
    (["model.tau=-1"], ["model.tau", "negative delay"]),
    (["model.pattern=[0,5,0,0]"], ["model.pattern", "negative delay -2", "at least 5"]),
    (["model.delay_spread=4"], ["model.delay_spread", "at least 4"]),
    (["model.delays=[1,-1,1,1]"], ["model.delays", "site 1"]),
    (["model.delays=[1,1,1,1]", "model.tau=1"], ["model.tau", "no effect"]),
    (["model.pattern=[1,2,3]"], ["model.pattern", "model.size makes a ring of 4"]),
    (["model.pattern=[[1,2,3,4],[1]]"], ["model.pattern", "row 2"]),
    (["model.pattern={first=[1,1,1,1,1]}"], ["model.pattern.first", "ring of 4"]),
    (["model.pattern=nowhere.csv"], ["model.pattern", "nowhere.csv", "No such file"]),
    (["model.branch=7"], ["model.branch", "Set model.branch = 0"]),
    (["model.omega=0", "start.frequency=reference"], ["model.branch", "3π/2"]),
    (["start.samples=0"], ["start.samples", "at least 1"]),
    (["start.samples=9223372036854775807"], ["start.samples", "at most"]),
    (["start.samples=1e15", f"model.tau={HUGE}"], ["start.samples", "1e+20 instances"]),
    (["start.samples={values=[1,2]}"], ["start.samples", "cannot be an axis"]),
    ([f"model.kappa={HUGE}", f"model.tau={HUGE}"], ["kappa × 100,000 tau", "1e+10 cells"]),
    ([f"solver.time={HUGE}"], ["solver.time", "at most 10,000"]),
    (["start.amplitude=1"], ["start.amplitude", "no effect"]),
    (["start.kind=noise"], ["start.amplitude", "missing"]),
    (["start={kind='site',site=4,amplitude=1}"], ["start.site", "0 to 3"]),
    (["start={kind='plane',a=1,b=1,u=4}"], ["start.u", "0 to 3"]),
    (["start={kind='given'}"], ["start.phases and start.queries"]),
    (["output.phases=true"], ["output.phases", "no effect"]),
    (["job=evolve", "output.crossing_phase=1"], ["output.crossing_phase", "no effect"]),
    (["job=evolve", "output={phases=true,instances=false}"], ["output.instances = true"]),
    (["solver.precision=half"], ["solver.precision", '"single", "double"']),
    (["solver.step=0"], ["solver.step", "at least"]),
    (["solver.time=1e12"], ["solver.time", "limit"]),
    (["model.tau=1e8"], ["model.tau", "history"]),
    (["model.tau=1e6", "model.size=2000"], ["model.size and model.tau", "this machine allows"]),
    (["model.omega=1e10"], ["model.omega", "winding numbers"]),
    (["start.samples=1e15", "output.instances=true"], ["output.instances = false", "PB"]),
    (["start={kind='noise',amplitude=1e18}"], ["start.amplitude", "lost their digits"]),
    (["start={kind='plane',a=1,b=1e12}"], ["start.b", "lost their digits"]),
    (["start={kind='given',phases=[0,0,0,1e12]}"], ["start.phases", "lost their digits"]),
    (["model.branch=0", "model.pattern={first=[1e15],fill=1e15}"], ["model.pattern", "digits"]),
    (["start={kind='plane',a=1,b=1,u=0,v=1,seed={values=[1,2]}}"], ["start.seed", "no effect"]),
    (["job=evolve", "model.omega=0", "model.pattern=[0,1,0,0]"], ["cannot be scored"]),
    (["model.tau=1e40"], ["model.tau", "at most 1e+30"]),
    (["model.kappa"], ["KEY=VALUE"]),
]


@pytest.mark.parametrize(("overrides", "expected"), CASES, ids=[" ".join(c[0]) for c in CASES])
def test_the_message_names_the_key_and_the_remedy(ringsweep, overrides, expected):
    ringsweep.write(model={"size": 4})
    message = ringsweep.refusal(*(word for o in overrides for word in ("--set", o)))
    for text in expected:
        assert text in message


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('job = "basins"\n\n[model]\nsize = 4\ntua = 2\n', "sweep.toml:5: model.tua"),
        (
            'job = "basins"\nsize = 4\n',
            "sweep.toml:2: size is not a known key. The nearest is model",
        ),
        ('job = "basins"\nmodel.size = 4\ntask.threshold = 1\n', "sweep.toml:3: task.threshold"),
        ('job = "basins"\nmodel.size = 99999999999999999999\n', "model.size = 9999"),
        ('job = "basins"\n"model.size" = 4\n', "Remove the quotes"),
        ("job = basins\n", "sweep.toml:1:"),
        ("", "job must be one of"),
    ],
)
def test_a_fault_in_the_file_comes_with_its_line(ringsweep, text, expected):
    ringsweep.config.write_text(text)
    assert expected in ringsweep.refusal()


@pytest.mark.parametrize("flags", [["--threads", "0"], ["--simd", "mmx"], ["--sahrd"]])
def test_a_bad_option_is_named(ringsweep, flags):
    ringsweep.write(model={"size": 4})
    assert flags[0] in ringsweep.refusal(*flags)


def test_cuda_without_a_gpu_fails_and_says_why_and_auto_takes_the_cpu(ringsweep):
    ringsweep.write(model={"size": 4})
    hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    command = ["run", ringsweep.config, "-o", ringsweep.output]
    refused = ringsweep.command(*command, "--backend", "cuda", env=hidden)
    assert refused.returncode == 2
    assert "no usable GPU" in refused.stderr
    assert "driver" in refused.stderr or "built without CUDA" in refused.stderr
    assert " on cpu (" in ringsweep.command(*command, env=hidden).stdout
