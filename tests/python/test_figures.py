"""What the figures hold is checked against the results that they draw."""

import os
import subprocess
import sys
import tracemalloc
import xml.etree.ElementTree as ET
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest

import ringsweep
from ringsweep.figures import KINDS

matplotlib.use("agg")
pytestmark = pytest.mark.filterwarnings("error")
CONFIGS = Path(__file__).resolve().parents[2] / "configs"
RELEASED = sorted((CONFIGS.parent / "tests/released").glob("*.h5"))


def span(first, last, count, **more):
    return {"from": first, "to": last, "count": count, **more}


def example(name, output=None, **keys):
    settings = {key.replace("__", "."): value for key, value in keys.items()}
    return ringsweep.run(CONFIGS / f"{name}.toml", output, set=settings, quiet=True)


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    file = tmp_path_factory.mktemp("figures") / "tolerance.h5"
    taus = {"values": [3, -1, 1.5]}
    plane = {"start__a": span(6, -6, 41), "start__b": span(-6, 6, 31)}
    return {
        "plane": example(
            "pattern-plane", **plane, solver__time=3, model__tau={"values": [3, 2, 0.5]}
        ),
        "scores": example("pattern-plane", **plane, job="evolve"),
        "one": example("basins", start__samples=500, solver__time=3),
        "line": example("basins", start__samples=300, model__kappa=span(0, 2, 21), solver__time=5),
        "states": example(
            "basins",
            start__samples=50,
            model__tau={"values": [9, -1, 1, 5]},
            model__kappa=span(0.2, 3, 15, log=True),
        ),
        "never": example("basins", start__samples=9, model__size=99, solver__time=span(0, 0.1, 2)),
        "noise": example("noise-rate", model__pattern__count=3, start__samples=5),
        "crossings": example(
            "paper-site", start__site=span(0, 1, 2), model__size=8, output__crossings=True
        ),
        "search": example("tone-grid", solver__time={"values": [25, 5]}, task__threshold=1e-3),
        "scored": example("tone-grid", task__score={"values": ["order", "correlation"]}),
        "roots": example("paper-roots"),
        "branches": example("paper-branches", model__tau=span(-1, 10, 111)),
        "sheets": example("paper-branches", model__tau=taus, model__kappa=span(0, 3, 13)),
        "measures": example(
            "measures",
            start__a=span(-6, 6, 128),
            start__b=span(-6, 6, 128),
            model__tau=taus,
            solver__time={"values": [40, 0]},
        ),
        "rays": example("tolerance", file),
        "tolerances": example("tolerance", model__tau=taus),
        "tolerance grid": example("tolerance", model__tau=taus, model__kappa=span(1, 1.2, 2)),
        "rare": example("rare", model__size={"values": [4, 8, 12]}),
        "one rare": example("rare", model__size=5),
        "rare states": example("rare", model__size=4, rare__state=span(0, 9, 4), model__tau=taus),
        "width": example("to-width", model__tau=taus, start__interval_width=0.1),
        "torus": example("vortices", model__shape=[8, 9], start__samples=40, model__tau=taus),
        "vortices": example(
            "vortices", job="evolve", model__shape=[4, 6], start__samples=2, output__phases=True
        ),
        "window": example("network", start__samples=2, solver__time=60),
        "network roots": example("paper-roots", model__topology="all-to-all"),
        "network branches": example("paper-branches", model__coupling={"sin": [1, 0.3]}),
        "course": ringsweep.replay(file, at={"direction": 2}, quiet=True),
    }


def draw(result, **options):
    return ringsweep.plot(result, **options).axes[0]


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def line(ax, label):
    (found,) = [drawn for drawn in ax.lines if drawn.get_label().startswith(label)]
    return found


def test_a_basin_map_colours_each_query_as_its_legend_says(results):
    ax = draw(results["plane"], at={"tau": 3})
    cell = results["plane"].sel(tau=3).sortby("a").transpose("b", "a", ...)
    image = ax.images[0]
    drawn = image.to_rgba(image.get_array())
    patches = dict(zip(legend(ax), ax.get_legend().legend_handles, strict=True))
    for name, where in [
        *(
            (f"W = {w}", cell.winding == w)
            for w in np.unique(cell.winding.where(cell.status == 0, 0))
        ),
        ("Undecided", cell.status == 1),
    ]:
        assert where.any()
        assert (drawn[where.values] == patches[name].get_facecolor()).all()
    assert line(ax, "Stored pattern").get_xydata().tolist() == [[0, 0]]
    assert (ax.get_xlabel(), ax.get_title("left")) == ("Shift of site 0 (rad)", "τ = 3")


def test_an_invalid_cell_is_visibly_so(results):
    ax = draw(results["plane"], at={"tau": 0.5})
    assert "Invalid" in legend(ax)
    assert "Undecided" not in legend(ax)
    assert ax.get_title("left").endswith("invalid cell")


def test_shares_along_an_axis_have_their_intervals(results):
    result = results["line"]
    ax = draw(result)
    state = result.sel(state=4)
    np.testing.assert_allclose(line(ax, "W = 4").get_ydata(), 100 * state.fraction)
    np.testing.assert_allclose(line(ax, "Undecided").get_ydata()[1:], result.undecided[1:] / 3)
    band = ax.collections[legend(ax).index("W = 4")].get_paths()[0].vertices
    assert band[:, 1].max() == pytest.approx(100 * state.fraction_high.max())
    assert "Invalid" in legend(ax)


def test_a_grid_sorts_its_axes_and_hatches_invalid_cells(results):
    result = results["states"].sortby("tau")
    ax = draw(results["states"], at={"state": 1})
    drawn = ax.collections[0].get_array().filled(np.nan)
    np.testing.assert_allclose(drawn, 100 * result.fraction.sel(state=1).T)
    assert ax.get_xscale() == "log"
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["−1", "1", "5", "9"]
    (hatched,) = [patch for patch in ax.patches if "/" in patch.get_hatch()]
    assert hatched.get_path().get_extents().intervaly.tolist() == [-0.5, 0.5]


def test_a_rate_grid_passes_through_the_best_cell_and_shows_the_baselines(results, capsys):
    result = results["search"]
    best = result.sel(time=result.best_time)
    ax = draw(result)
    np.testing.assert_allclose(ax.images[0].get_array(), 100 * best.rate.T)
    x, y = line(ax, "Chosen in tuning").get_xydata()[0].round().astype(int)
    assert (result.kappa[x], result.tau[y]) == (result.best_kappa, result.best_tau)
    rate = best.baseline_rate.sel(baseline="l1")[x, y]
    assert f"L1 baseline: {100 * rate:.1f}%" in legend(ax)
    assert "--at time=" in capsys.readouterr().err
    elsewhere = draw(result, at={"time": 30 - result.best_time.item()})
    assert not any("Chosen" in entry for entry in legend(elsewhere))


def test_a_mean_over_patterns(results):
    ax = draw(results["noise"], at={"pattern": "mean", "kappa": 1.1, "tau": 2})
    expected = results["noise"].rate.sel(kappa=1, tau=2).mean("pattern")
    np.testing.assert_allclose(ax.lines[0].get_ydata(), 100 * expected)
    assert ax.get_title("left") == "κ = 1, τ = 2, mean over 3 values of pattern"


def test_a_raster_has_every_crossing_and_the_pattern_on_the_last(results):
    ring = results["crossings"].sel(site=1)
    ax = draw(ring)
    times = ring.crossing_time.values[0]
    drawn = [segment[0, 0] for segment in ax.collections[0].get_segments()]
    np.testing.assert_array_equal(drawn, times[np.isfinite(times)])
    assert np.nanmin(np.abs(times.T - line(ax, "Stored").get_xdata()), axis=0).max() < 0.2


def test_the_rows_of_a_table_are_chosen_and_placed_by_their_columns(tmp_path):
    (tmp_path / "cells.csv").write_text("kappa,tau\n1,3\n1,1\n2,1\n1,2.5\n")
    config = {"job": "basins", "model": {"size": 4, "table": tmp_path / "cells.csv"}}
    ax = draw(ringsweep.run(config, quiet=True), at={"kappa": 1})
    assert ax.lines[0].get_xdata().tolist() == [1, 2.5, 3]
    assert "κ = 2" in draw(ringsweep.run(config), at={"kappa": 2, "tau": 1}).get_title("left")


def test_branches_lie_on_the_theory_and_meet_at_their_bifurcations(results):
    ax = draw(results["branches"])
    stable, unstable = (collection.get_segments() for collection in ax.collections[:2])
    for pieces, sign in ((stable, 1), (unstable, -1)):
        tau, frequency = np.concatenate(pieces).T
        np.testing.assert_allclose(frequency, 2 - np.sin(frequency * tau), atol=1e-9)
        assert (sign * np.cos(frequency * tau) > -1e-9).all()
    ends = [tuple(piece[end]) for piece in stable + unstable for end in (0, -1)]
    points = {tuple(xy) for kind in ("Fold", "Trans") for xy in line(ax, kind).get_xydata()}
    assert points <= set(ends)
    assert {tau for tau, frequency in set(ends) - points} == {0, 10}


def test_the_roots_the_fit_and_the_settling_times_are_the_results(results):
    roots = results["roots"]
    np.testing.assert_array_equal(
        line(draw(roots), "Stable").get_xdata(), roots.frequency[roots.stable]
    )
    cell = results["measures"].sel(tau=3, time=40)
    ax = draw(cell, kind="uncertainty")
    np.testing.assert_allclose(line(ax, "Fit").get_ydata()[0], cell.uncertain_share[0], rtol=0.1)
    assert line(draw(results["measures"].sel(tau=3, time=0), kind="uncertainty"), "No fit")
    times, left = line(draw(cell, kind="settling"), "Unsettled").get_data()
    np.testing.assert_allclose(left, [1 - (cell.settle_time <= t).mean() for t in times])


def test_tolerances_rare_shares_and_a_course_are_the_results(results):
    rays = results["rays"]
    drawn = line(draw(rays), "First slip").get_ydata()
    np.testing.assert_array_equal(drawn, (rays.first_slip * rays.sign).values.ravel())
    ax = draw(results["rare"])
    assert ax.get_yscale() == "log"
    np.testing.assert_array_equal(ax.lines[0].get_ydata(), results["rare"].share)
    _, order, winding = draw(results["course"]).child_axes
    np.testing.assert_array_equal(order.lines[0].get_ydata(), results["course"].order)
    assert winding.lines[0].get_ydata()[-1] == rays.next_winding.sel(direction=2, sign=1)


def test_choices_within_the_new_dimensions_are_honoured_or_refused(results, tmp_path):
    ax = draw(results["branches"], variable="relaxation_time", at={"state": 1})
    ax.figure.canvas.draw()
    assert (ax.get_title("left"), "No value" in legend(ax)) == ("state = 1", True)
    with pytest.raises(ringsweep.BadInput, match="of all directions"):
        draw(results["tolerances"].sel(direction=1))
    early = draw(results["measures"].sel(tau=3, time=0), kind="settling")
    assert line(early, "Unsettled").get_xdata().tolist() == [0]

    (tmp_path / "cells.csv").write_text("kappa,tau\n1,3\n0,2\n2,1\n")
    config = {"job": "states", "model": {"size": 4, "table": tmp_path / "cells.csv"}}
    rows = ringsweep.run(config, quiet=True)
    assert sum(len(own.get_xdata()) for own in draw(rows).lines) == rows.synchronous_states.sum()


def test_a_lattice_is_drawn_row_by_row_as_its_phases_or_its_image(results):
    drawn = draw(results["vortices"], kind="lattice", at={"sample": 1}).images[0].get_array()
    np.testing.assert_array_equal(drawn, results["vortices"].phase[1].values.reshape(4, 6))

    pattern, query = np.random.default_rng(0).random((2, 3, 3))
    config = {
        "job": "evolve",
        "model": {"topology": "lattice", "pattern": pattern.ravel(), "branch": 0},
        "start": {"kind": "given", "queries": query.reshape(1, -1)},
        "solver": {"time": {"values": [0, 300]}},
        "output": {"phases": True},
    }
    result = ringsweep.run(config, quiet=True)
    for time, image in ((0, query), (300, pattern)):
        drawn = draw(result, kind="lattice", at={"time": time}).images[0].get_array()
        assert np.ptp(drawn - image) < 1e-4


def test_a_window_is_drawn_as_its_synchrony_or_its_frequencies(results):
    at = {"kappa": 1.5, "delay_factor": 0, "sample": 1}
    drawn = draw(results["window"], variable="mean_frequency", at=at).lines[0].get_ydata()
    np.testing.assert_array_equal(drawn, results["window"].mean_frequency[-1, 0, 1])
    figure = ringsweep.plot(results["window"])
    assert figure.axes[1].get_ylabel() == "Mean synchrony"


def test_one_command_makes_the_papers_figures(tmp_path):
    speech = ["--speech", os.environ["RINGSWEEP_FSDD"]] if "RINGSWEEP_FSDD" in os.environ else []
    program = Path(sys.executable).with_name("ringsweep-paper")
    done = subprocess.run([program, tmp_path / "out", *speech], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert ("told apart in pairs: 78.8%" if speech else "needs --speech") in done.stdout
    for name in ("2.1", "2.2", "4.1", "4.2"):
        assert (tmp_path / f"out/figure-{name}.png").stat().st_size > 50_000


@pytest.mark.parametrize("kind", [None, *KINDS])
def test_every_kind_draws_with_labelled_axes_or_says_what_it_needs(results, kind):
    drawn = 0
    for result in results.values():
        try:
            figure = ringsweep.plot(result, kind=kind)
        except ringsweep.BadInput:
            assert kind is not None
            continue
        figure.canvas.draw()
        ax = (figure.axes[0].child_axes or figure.axes[:1])[-1]
        assert ax.get_xlabel()
        assert ax.get_ylabel()
        plt.close(figure)
        drawn += 1
    assert drawn > 0


def command(*arguments):
    program = Path(sys.executable).with_name("ringsweep-plot")
    return subprocess.run([program, *arguments], capture_output=True, text=True)


def test_labels_are_drawn_as_plain_text(tmp_path):
    labels = ["$\\frac{$", "$x^2$", "<b>&", "_a", "bell\a"]
    vectors = {"features": np.eye(5), "labels": labels}
    data = {"templates": vectors, "queries": vectors | {"features": 0.9 * np.eye(5)}}
    config = {"job": "recognition", "data": data, "features": {"kind": "none"}}
    result = ringsweep.run(config, quiet=True)
    with matplotlib.rc_context({"svg.fonttype": "none", "text.usetex": True}):
        ringsweep.plot(result, tmp_path / "a.svg")
    texts = [node.text for node in ET.parse(tmp_path / "a.svg").iterfind(".//{*}text")]
    for label in [*labels[:4], "bell\\x07"]:
        assert texts.count(label) == 2


def test_the_command_writes_each_format(tmp_path):
    example("kappa-tau", tmp_path / "a.h5", start__samples=2)
    for suffix, start in {"png": b"\x89PNG", "PDF": b"%PDF", "svg": b"<?xml"}.items():
        done = command(tmp_path / "a.h5", "-o", tmp_path / f"a.{suffix}", "--at", "kappa=1.0")
        assert (done.returncode, done.stderr) == (0, "")
        assert (tmp_path / f"a.{suffix}").read_bytes().startswith(start)
    done = command(tmp_path / "a.h5", "-o", tmp_path / "a.h5")
    assert (done.returncode, "must end in" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"at": {"kapa": 1}}, "It has kappa, tau"),
        ({"at": {"kappa": 9}}, "from 0.5 to 3"),
        ({"at": {"kappa": "nan"}}, "from 0.5 to 3"),
        ({"at": {"kappa": "one"}}, "takes a number"),
        ({"at": {"score": "best"}}, "such as order, correlation"),
        ({"x": "omega"}, "not an open axis"),
        ({"x": "tau", "y": "tau"}, "two axes"),
        ({"variable": "predicted"}, "Give valid, "),
        ({"kind": "raster"}, "output.crossings"),
        ({"kind": "pie"}, "Give one of map"),
    ],
)
def test_a_bad_choice_names_the_good_ones(results, options, message):
    with pytest.raises(ringsweep.BadInput, match=message):
        ringsweep.plot(results["scored"], **options)
    assert not plt.get_fignums()


@pytest.mark.parametrize(
    ("name", "choice", "options", "message"),
    [
        ("plane", {"a": slice(1, -1)}, {"kind": "shares"}, "over all starts"),
        ("scores", {"b": 0}, {"variable": "mean_order", "kind": "histogram"}, "cannot|needs"),
        ("search", {"query": slice(3)}, {}, "over all queries"),
        ("search", {"label": ["33", "59"]}, {"kind": "confusion"}, "needs all labels"),
        ("search", {"kappa": 3}, {"kind": "tradeoff"}, "best cell alone"),
        ("states", {"state": [1, 2]}, {}, "needs all states"),
        ("states", {"kappa": slice(5, 6)}, {}, "no value of kappa"),
    ],
)
def test_a_selection_that_a_figure_would_ignore_is_refused(results, name, choice, options, message):
    with pytest.raises(ringsweep.BadInput, match=message):
        ringsweep.plot(results[name].sel(choice), **options)


def test_a_line_of_the_plane_is_drawn_as_that_line(results):
    ax = draw(results["scores"], at={"b": 0})
    expected = results["scores"].mismatch.sel(b=0).sortby("a")
    np.testing.assert_allclose(
        ax.images[0].get_array()[0], expected, atol=expected[expected > 0].min().item()
    )


def test_a_reordered_confusion_matrix_keeps_its_labels(results):
    ax = draw(results["search"].isel(predicted_label=slice(None, None, -1)), kind="confusion")
    across, down = (
        [t.get_text() for t in ticks] for ticks in (ax.get_xticklabels(), ax.get_yticklabels())
    )
    assert across == down[::-1]


def test_a_partial_result_is_drawn_as_one(tmp_path):
    program, path = Path(sys.executable).with_name("ringsweep"), tmp_path / "a.h5"
    smaller = ["--set=start.a.count=30", "--set=start.b.count=30", "--set=model.tau={values=[2,3]}"]
    config = CONFIGS / "pattern-plane.toml"
    subprocess.run([program, "run", config, "-o", path, "--shard=0/3", *smaller], check=True)
    subprocess.run([program, "merge", path, "--partial"], check=True)
    with pytest.warns(UserWarning, match="partial"):
        result = ringsweep.open(path)
    ax = draw(result, at={"tau": 2})
    assert ax.get_title("left") == "τ = 2, partial result"
    assert "Not yet run" in legend(ax)
    assert "Undecided" not in legend(ax)
    shares = [curve.get_ydata() for curve in draw(result, kind="shares").lines]
    np.testing.assert_allclose(np.sum(shares, axis=0), [100, np.nan])
    result.close()


def test_only_what_is_drawn_is_read(tmp_path):
    sides = {"start__a": span(-6, 6, 240_000), "start__b": span(-6, 6, 20)}
    taus = {"values": [2.5, 3]}
    result = example("pattern-plane", tmp_path / "a.h5", **sides, model__size=2, model__tau=taus)
    ringsweep.plot(tmp_path / "a.h5")  # which loads the libraries
    tracemalloc.start()
    ax = draw(tmp_path / "a.h5")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert ax.images[0].get_array().shape == (20, 1200)
    assert peak < result.winding[0].nbytes / 2


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.name)
def test_a_released_result_is_drawn(path):
    panels = ringsweep.plot(path).findobj(plt.Axes)
    assert any(ax.has_data() and ax.get_ylabel() for ax in panels)
