"""Graphs as people save them, and what a network refuses."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

EDGES = pd.DataFrame(
    {
        "source": [1, 0, 2, 0],
        "target": [0, 1, 1, 2],
        "weight": [2.5, 1, 3, 0.5],
        "delay": [0.3, 2.6, 1.1, 1.9],
    }
)
PATH = [[0, 1, 0], [1, 0, 1], [0, 1, 0]]


def phases(ringsweep, **model):
    start, output = {"samples": 3}, {"phases": True}
    return ringsweep.run("evolve", model=model, start=start, output=output).phase.reset_coords(
        drop=True
    )


def test_a_graph_gives_the_same_bits_however_it_is_saved(ringsweep):
    expected = phases(ringsweep, edges=EDGES.values.tolist())
    path = ringsweep.folder / "graph.csv"
    for save in (
        lambda: EDGES.to_csv(path),
        lambda: EDGES[::-1].to_csv(path, index=False, sep=";", decimal=",", encoding="utf-8-sig"),
        lambda: EDGES.to_csv(path, index=False, header=["From", "To", "Weight", "Delay"], sep="\t"),
        lambda: EDGES.to_csv(path, index=False, header=False, sep=" "),
        lambda: np.savetxt(path, EDGES, header="the edges from the left to the right"),
        lambda: EDGES.assign(Type="Directed", Id=range(4)).to_csv(path, index=False),
    ):
        save()
        xr.testing.assert_equal(phases(ringsweep, edges=path.name), expected)
    from_one = (EDGES + np.array([1, 1, 0, 0])).values.tolist()
    xr.testing.assert_equal(phases(ringsweep, edges=from_one, first_node=1), expected)

    weights, delays = np.zeros((3, 3)), np.full((3, 3), -1.0)
    weights[EDGES.target, EDGES.source] = EDGES.weight
    delays[EDGES.target, EDGES.source] = EDGES.delay
    np.save(ringsweep.folder / "delays.npy", np.asfortranarray(delays))
    regions, numbers = ["lPFC", "rPFC", "V1"], [1001, 1002, 1005]
    for save in (
        lambda: np.savetxt(path, weights),
        lambda: pd.DataFrame(weights).to_csv(path),
        lambda: pd.DataFrame(weights, numbers, numbers).to_csv(path),
        lambda: pd.DataFrame(weights, columns=regions).to_csv(path, index=False),
        lambda: pd.DataFrame(weights, regions, regions).to_csv(path),
        lambda: (
            pd.DataFrame(weights, regions, regions).iloc[:, ::-1].to_csv(path, index_label="to")
        ),
    ):
        save()
        xr.testing.assert_equal(phases(ringsweep, weights=path.name, delays="delays.npy"), expected)
    assert "Graph: 3 nodes, 4 directed edges, delays from 0.3 to 2.6" in ringsweep.summary

    for gap in (np.nan, np.inf):
        delays[weights == 0] = gap
        np.save(ringsweep.folder / "delays.npy", delays)
        np.savetxt(ringsweep.folder / "delays.txt", delays)
        pd.DataFrame(delays, regions, regions).to_csv(ringsweep.folder / "delays.csv")
        for given in ("delays.npy", "delays.txt", "delays.csv", delays.tolist()):
            xr.testing.assert_equal(phases(ringsweep, weights=path.name, delays=given), expected)


def test_a_matrix_of_a_lattices_shape_is_one_value_for_each_oscillator(ringsweep):
    image = np.random.default_rng(0).random((3, 4))
    found, expected = (
        phases(ringsweep, topology="lattice", shape=[3, 4], branch=0, pattern=rows, kappa=rows)
        for rows in (image.tolist(), image.ravel().tolist())
    )
    xr.testing.assert_equal(found, expected)


def test_an_undirected_list_adds_each_reverse(ringsweep):
    found = phases(ringsweep, edges=[[0, 1], [2, 1]], directed=False)
    xr.testing.assert_equal(found, phases(ringsweep, weights=PATH))


def test_a_file_is_refused_only_where_its_shape_leaves_two_readings(ringsweep):
    edges, weights, delays = (ringsweep.folder / f"{name}.csv" for name in "ewd")
    edges.write_text("1,0\n0,1\n")
    weights.write_text("0,1\n1,0\n")
    xr.testing.assert_equal(phases(ringsweep, edges="e.csv"), phases(ringsweep, weights="w.csv"))
    distances = [[0, 1, 2], [1, 0, 1], [2, 1, 0]]
    np.savetxt(delays, distances, "%d", ",")
    expected = phases(ringsweep, weights=PATH, delays=distances)
    xr.testing.assert_equal(phases(ringsweep, weights=PATH, delays="d.csv"), expected)
    ringsweep.output.unlink()

    pd.DataFrame([[1, 2], [2, 0]]).to_csv(edges, index=False)
    ringsweep.write(model={"edges": "e.csv"})
    assert "pandas" in ringsweep.refusal()
    EDGES.iloc[:, :3].to_csv(edges, header=False)
    assert "row numbers" in ringsweep.refusal()
    edges.write_text("source,target,delay\n0,1,NA\n1,0,2\n")
    assert '"NA" in column 3' in ringsweep.refusal()
    edges.write_text("0 1 {}\n")
    assert "NetworkX" in ringsweep.refusal()
    edges.write_text("source,target,length\n0,1,3\n1,0,2\n")
    assert 'the column "length" is unknown' in ringsweep.refusal()


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ({"weights": PATH, "delays": [[0, 1, 0], [1, 0, -2], [0, 1, 0]]}, "-2 at [1, 2]"),
        ({"edges": [[0, 1, 1, 1], [1, 0, 1, -0.5]]}, "edge 2, from node 1 to node 0"),
        ({"weights": PATH, "delays": [[0, 1], [1, 0]]}, "entry [2, 0]"),
        ({"weights": PATH, "delays": np.full((3, 3), np.nan).tolist()}, "delay at [0, 1]"),
        ({"weights": PATH, "delay_factor": 2}, "no delays to multiply"),
        ({"topology": "lattice", "pattern": np.eye(9).tolist()}, "one image or 9 rows"),
        ({"weights": PATH[:2]}, "2 × 3"),
        ({"weights": [[0, 1, -1], [1, 0, 1], [0, 1, 0]]}, "node 0"),
        ({"edges": [[0, 1], [1, 0]], "size": 3, "pattern": [0, 1, 0]}, "node 2 (from 0) no input"),
        ({"weights": PATH, "normalise": False, "branch": 0}, "node 1 (from 0) the sum 2"),
        ({"edges": EDGES.values.tolist(), "branch": 0}, "unequal delays"),
        ({"edges": EDGES.values.tolist(), "tau": 1}, "model.tau"),
        ({"edges": [[1, 2], [2, 1]]}, "model.first_node"),
        ({"edges": [[0, 1], [1, 0.5]]}, "node 0.5 in edge 2"),
        ({"edges": [[0, 1], [1, 3]], "size": 3}, "node 3 in edge 2"),
        ({"edges": [[0, 1], [1, 0]], "directed": False}, "twice"),
        ({"edges": [[0, 1]], "weights": PATH}, "exactly one"),
        ({"topology": "lattice", "size": 12}, "no square"),
        ({"topology": "lattice", "shape": [2, 6]}, "side of 2"),
        ({"topology": "two-way-ring", "size": 6, "neighbours": 3}, "at least 7"),
        ({"topology": "two-way-ring", "size": 65536, "neighbours": 40}, "edges, and the limit"),
        ({"topology": "torus", "size": 9}, "lattice"),
        ({"size": 4, "neighbours": 1}, "two-way-ring"),
        ({"size": 4, "omega": [1, 2, 3]}, "one value per oscillator"),
        ({"size": 4, "omega": {"random": "normal"}}, "model.omega.width"),
        ({"size": 4, "coupling": {"sin": [0]}}, "zero everywhere"),
        ({"size": 4, "coupling": {"sin": [1] * 33}}, "at most 32"),
        ({"size": 4, "noise": -1}, "model.noise"),
    ],
)
def test_a_bad_network_is_refused_by_name(ringsweep, model, message):
    ringsweep.write("evolve", model=model)
    assert message in ringsweep.refusal()


@pytest.mark.parametrize(
    ("job", "model", "message"),
    [
        ("basins", {"noise": 0.1}, "from ever locking"),
        ("basins", {"edges": [[0, 1], [1, 2], [2, 0]]}, "node 0 and node 3"),
        ("basins", {"edges": [[0, 1], [3, 2], [1, 2]]}, "node 0 and node 3"),
        ("rare", {"topology": "two-way-ring"}, "one-way ring"),
        ("tolerance", {"coupling": {"sin": [1, 0.1]}}, "one-way ring"),
        ("states", {"omega": [1, 2, 3, 4]}, "no synchronous state"),
    ],
)
def test_a_job_refuses_a_network_on_which_it_has_no_meaning(ringsweep, job, model, message):
    ringsweep.write(job, model={"size": 4} | model)
    assert message in ringsweep.refusal()
