"""Scores, protocols and what stands beside a rate, on the user's own vectors."""

import json
import re

import numpy as np
import oracle
import pytest
import xarray as xr
from conftest import sets
from samples import Vectors, vectors

TEMPLATES = vectors(1)
QUERIES = vectors(2, each=7, noise=0.45)


def write(ringsweep, templates=TEMPLATES, queries=QUERIES, **sections):
    data = {
        "templates": templates.save(ringsweep.folder / "templates.csv"),
        "queries": queries.save(ringsweep.folder / "queries.csv"),
    }
    ringsweep.write("recognition", data=data, features={"kind": "none"}, **sections)


def test_both_scores_agree_with_a_second_solver(ringsweep):
    few = vectors(1, each=1)
    write(ringsweep, few, task={"score": {"values": ["correlation", "order"]}})
    result = ringsweep.rerun(*sets(features__scale=1.5, solver__time={"values": [8, 0]}))
    assert result.mismatch.dims == ("score", "time", "template", "query")
    for index, pattern in enumerate(1.5 * few.features):
        _, phases = oracle.integrate(pattern, 1.5 * QUERIES.features, 8)
        for time, step in ((0, 0), (8, -1)):
            found = result.mismatch.sel(template=index, time=time)
            for name, score in (
                ("order", oracle.order_mismatch),
                ("correlation", oracle.correlation_mismatch),
            ):
                np.testing.assert_allclose(
                    found.sel(score=name), score(pattern, phases[step]), rtol=3e-4
                )


@pytest.mark.parametrize("protocol", ["nearest", "pairs", "leave-group-out"])
@pytest.mark.parametrize("own_queries", [False, True])
def test_the_rate_and_its_companions_follow_from_the_scores(ringsweep, protocol, own_queries):
    templates = QUERIES if own_queries else TEMPLATES
    write(ringsweep, templates, task={"protocol": protocol})
    (ringsweep.folder / "link.csv").symlink_to("templates.csv")
    result = ringsweep.rerun(*(sets(data__queries="link.csv") if own_queries else []))

    left_out = np.eye(len(templates.labels), len(QUERIES.labels), dtype=bool) & own_queries
    if protocol == "leave-group-out":
        left_out = np.equal.outer(np.array(templates.groups), np.array(QUERIES.groups))
    np.testing.assert_array_equal(result.mismatch.isnull(), left_out)

    def credits(scores):
        compared = np.where(left_out, np.nan, scores)
        return oracle.credits(compared, templates.labels, QUERIES.labels, protocol == "pairs")

    ring = credits(result.mismatch.values)
    assert 0.3 < ring.mean() < 1
    np.testing.assert_allclose(result.credit, ring)
    np.testing.assert_allclose(result.rate, ring.mean())
    np.testing.assert_allclose([result.rate_low, result.rate_high], oracle.wilson(ring.mean(), 21))
    np.testing.assert_allclose(result.group_rate, result.credit.groupby("query_group").mean())
    np.testing.assert_allclose(result.confusion.sum("predicted_label"), 7)
    np.testing.assert_allclose(np.diag(result.confusion), ring.reshape(3, 7).sum(axis=1))

    best = result.mismatch.argmin("template")
    np.testing.assert_array_equal(result.nearest_template, best)
    np.testing.assert_array_equal(result.predicted, result.template_label[best])
    others = result.mismatch.where(result.template_label != result.predicted)
    np.testing.assert_array_equal(
        result.runner_up, result.template_label[others.argmin("template")]
    )
    np.testing.assert_array_equal(result.runner_up_mismatch, others.min("template"))

    apart = templates.features[:, None] - QUERIES.features
    count = len(templates.labels)
    for name, scores in {
        "time_zero": -np.abs(np.exp(1j * oracle.frequency() * apart).mean(axis=-1)),
        "correlation": -np.corrcoef(templates.features, QUERIES.features)[:count, count:],
        "l1": np.abs(apart).sum(axis=-1),
    }.items():
        baseline = result.sel(baseline=name)
        np.testing.assert_allclose(baseline.baseline_rate, credits(scores).mean())
        gains = ring - credits(scores)
        np.testing.assert_allclose(baseline.baseline_difference, gains.mean(), atol=1e-15)
        padded = np.append(gains, [1, -1])
        ends = padded.mean() + np.array([-1, 1]) * 1.959964 * padded.std() / np.sqrt(23)
        np.testing.assert_allclose(
            [baseline.baseline_difference_low, baseline.baseline_difference_high], ends, atol=1e-6
        )


@pytest.mark.parametrize(("protocol", "rate"), [("nearest", 2 / 3), ("pairs", 3 / 4)])
def test_ties_share_the_credit(ringsweep, protocol, rate):
    same, other = [0.1, 0.9, 0.4], [0.8, 0.1, 0.2]
    templates = Vectors(np.array([same, same, same, other]), list("aabb"), list("gggg"))
    write(ringsweep, templates, Vectors(np.array([[0.2, 0.8, 0.4]]), ["a"], ["g"]))
    result = ringsweep.rerun(*sets(task__protocol=protocol))
    np.testing.assert_allclose([result.rate, *result.baseline_rate], rate)
    np.testing.assert_allclose(result.confusion.sel(label="a"), [rate, 1 - rate])
    assert result.runner_up_mismatch == result.nearest_mismatch


def test_a_run_has_slipped_if_any_link_has(ringsweep):
    few = vectors(1, each=1)
    write(ringsweep, few, model={"branch": {"values": [0, 1]}}, solver={"time": 12})
    result = ringsweep.rerun(*sets(features__scale=0.8))
    assert result.slipped.sel(branch=0) == 0

    slipped, wound = [], []
    for pattern in 0.8 * few.features:
        angles = []
        oracle.integrate(pattern, 0.8 * QUERIES.features, 12, branch=1, angles=angles)
        turns = np.round(np.array(angles) / (2 * np.pi))
        wound.append(turns[-1].sum(axis=-1) != -10)
        slipped.append((turns != turns[0]).any(axis=(0, 2)) | wound[-1])
    assert 0.1 < np.mean(slipped) < 0.9
    assert result.slipped.sel(branch=1) == pytest.approx(np.mean(slipped))


@pytest.mark.threads
def test_each_cell_of_a_search_is_its_own_run_on_any_number_of_threads(ringsweep):
    axes = {
        "omega": {"values": [1, 0.8]},
        "kappa": {"values": [2, 1]},
        "tau": {"values": [2.5, 0.2]},
    }
    write(ringsweep, model=axes, solver={"time": {"values": [9, 3]}})
    scales = sets(features__scale={"values": [0.1, 1]})
    search = ringsweep.rerun(*scales, "--threads", "3")
    xr.testing.assert_equal(search, ringsweep.rerun(*scales, "--threads", "1"))
    assert search.rate.dims == ("omega", "kappa", "tau", "scale", "time")

    invalid = search.sel(tau=0.2, scale=1)
    assert search.valid.sum() == 24 == search.attrs["cells"] - search.attrs["invalid_cells"]
    for name in ("rate", "mismatch", "confusion", "baseline_rate", "slipped", "credit"):
        assert invalid[name].isnull().all()
    assert (invalid.predicted == "").all()
    assert "lower features.scale to at most 0.2" in ringsweep.summary

    at = {"omega": 0.8, "kappa": 1, "tau": 2.5}
    alone = ringsweep.rerun(*sets(**{f"model__{k}": v for k, v in at.items()}, solver__time=3))
    for name in ("mismatch", "rate", "baseline_rate", "confusion", "predicted", "step_used"):
        np.testing.assert_array_equal(alone[name], search[name].sel(**at, scale=1, time=3))

    lean = ringsweep.rerun(*scales, *sets(output__instances=False))
    assert "mismatch" not in lean
    xr.testing.assert_equal(lean, search[list(lean.variables)].set_coords(list(lean.coords)))


def test_a_table_of_cells_can_hold_scale_time_and_threshold(ringsweep):
    (ringsweep.folder / "cells.csv").write_text("tau,scale,time,threshold\n3,1,5,1e-9\n2,0.5,8,1\n")
    write(ringsweep, model={"table": "cells.csv"})
    result = ringsweep.rerun()
    assert (result.best_row, result.best_scale, result.best_time) == (1, 0.5, 8)
    ringsweep.config.write_text(result.attrs["best_config"])
    np.testing.assert_array_equal(ringsweep.rerun().mismatch, result.mismatch[1])


def test_a_small_ring_that_forgets_is_still_ranked_rightly(ringsweep):
    write(ringsweep, vectors(1, size=3), vectors(2, size=3), solver={"time": 400})
    result = ringsweep.rerun()
    assert result.attrs["precision"] == "double"
    assert result.mismatch.max() < 1e-14
    fine = ringsweep.rerun(*sets(solver__precision="double", solver__step=0.05))
    np.testing.assert_array_equal(result.predicted, fine.predicted)
    assert result.rate > 0.5
    # Where the precision cannot tell the templates apart, they tie.
    assert ringsweep.rerun(
        *sets(solver__precision="single", solver__time=600)
    ).rate == pytest.approx(1 / 3)


def test_a_large_search_keeps_no_scores_unless_asked(ringsweep):
    write(ringsweep, model={"kappa": {"from": 1, "to": 2, "count": 40}})
    many = sets(solver__time={"from": 1, "to": 2, "count": 5000})
    sizes = [
        ringsweep.attempt("--dry-run", *many, *more).stdout
        for more in ([], sets(output__instances=True))
    ]
    lean, full = (float(re.search(r"about ([\d.]+) MB", report)[1]) for report in sizes)
    assert "18 templates × 21 queries" in sizes[0]
    assert full > 5 * lean


def test_copies_of_templates_are_pointed_out(ringsweep):
    write(ringsweep, queries=TEMPLATES)
    assert ringsweep.rerun().rate == 1
    assert "18 of the queries have the very features of a template" in ringsweep.summary


def test_the_summary_tells_the_rate_with_its_baselines(ringsweep):
    write(ringsweep, task={"score": {"values": ["order", "correlation"]}})
    result = ringsweep.rerun()
    best = result.sel(score=result.best_score)
    assert ringsweep.command("info", ringsweep.output).stdout == ringsweep.summary
    words = " ".join(ringsweep.summary.split())
    assert f"Rate: {100 * best.rate.item():.2f}% ({100 * best.rate_low.item():.2f}% to" in words
    assert f"l1 {100 * best.baseline_rate.sel(baseline='l1').item():.2f}%" in words
    info = json.loads(ringsweep.command("info", ringsweep.output, "--json").stdout)["best"]
    assert info["at"] == {"score": result.best_score}
    assert info["confusion"]["counts"] == best.confusion.values.tolist()
    assert [group["rate"] for group in info["groups"]] == best.group_rate.values.tolist()


def test_faulty_delays_blur_the_scores(ringsweep):
    write(ringsweep, queries=TEMPLATES, model={"delay_spread": {"values": [0, 0.3]}})
    own = np.diagonal(ringsweep.rerun().mismatch, axis1=1, axis2=2)
    assert own[0].max() < 1e-12 < 1e-4 < own[1].min()


@pytest.mark.parametrize("precision", ["single", "double"])
@pytest.mark.parametrize("protocol", ["nearest", "pairs"])
@pytest.mark.parametrize("score", ["order", "correlation"])
def test_rounding_does_not_decide_between_mirror_images(ringsweep, precision, protocol, score):
    templates = Vectors(np.eye(8)[[0, 3]], ["a", "b"], ["g"] * 2)
    flat = Vectors(np.outer([0, 0.1, 0.5, 0.9], np.ones(8)), ["a"] * 4, ["g"] * 4)
    solver = {"time": {"values": [0, 25]}, "precision": precision}
    write(ringsweep, templates, flat, solver=solver, task={"protocol": protocol, "score": score})
    result = ringsweep.rerun()
    assert (result.credit == 0.5).all()
    assert (result.baseline_rate == 0.5).all()


def test_a_flat_query_correlates_with_nothing(ringsweep):
    flat = Vectors(np.outer(np.linspace(0, 1, 30), np.ones(10)), ["a"] * 30, ["g"] * 30)
    write(ringsweep, queries=flat, solver={"time": 0}, task={"score": "correlation"})
    assert (ringsweep.rerun().mismatch == 1).all()
