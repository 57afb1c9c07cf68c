"""Graphs in the formats of their fields: each is read as the graph that it says it is."""

import bz2
import gzip
import zipfile

import h5py
import numpy as np
import pandas as pd
import pytest
import scipy.io
import xarray as xr
from conftest import sets
from scipy import sparse

# Row i holds the inputs of node i.
WEIGHTS = np.array([[0, 2, 0, 1], [3, 0, 1, 0], [0, 5, 0, 4], [1, 0, 2, 0]], float)
DELAYS = np.array([[0, 0.5, 0, 1], [0.25, 0, 2, 0], [0, 1.5, 0, 0.75], [0.5, 0, 1, 0]])
BOTH_WAYS = WEIGHTS + WEIGHTS.T
NAMES = ["V1", "M1", "A1", "Área 10"]
OMEGA = [1.5, 1.0, 1.1, 0.7]


def run(ringsweep, start=None, **model):
    solver, output = {"time": 3}, {"phases": True}
    start = start or {"samples": 2}
    return ringsweep.run("evolve", model=model, start=start, solver=solver, output=output)


def phases(ringsweep, **model):
    return run(ringsweep, **model).phase.values.tolist()


def refusal(ringsweep, **model):
    ringsweep.output.unlink(missing_ok=True)
    ringsweep.write("evolve", model=model)
    return ringsweep.refusal()


def saved(ringsweep, contents, name="graph.txt"):
    (ringsweep.folder / name).write_bytes(contents.encode() if type(contents) is str else contents)
    return name


def save_v73(path, **arrays):
    """HDF5 behind MATLAB's header, with each array transposed."""
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, array in arrays.items():
            if sparse.issparse(array):
                parts = {"data": array.data, "ir": array.indices, "jc": array.indptr}
                file.create_group(name).update(parts)
                file[name].attrs["MATLAB_sparse"] = np.uint64(array.shape[0])
            else:
                file[name] = array.T
            file[name].attrs["MATLAB_class"] = np.bytes_("double")
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")


def test_a_matrix_is_the_same_in_every_container(ringsweep):
    expected = phases(ringsweep, weights=WEIGHTS.tolist(), delays=DELAYS.tolist())
    folder = ringsweep.folder
    both = {"sc": WEIGHTS, "len": DELAYS}
    scipy.io.savemat(folder / "5.mat", both | {"note": "text"}, do_compression=True)
    scipy.io.savemat(folder / "sparse.mat", {k: sparse.csc_array(v) for k, v in both.items()})
    save_v73(folder / "73.mat", **both)
    save_v73(folder / "sparse73.mat", **{k: sparse.csc_array(v) for k, v in both.items()})
    np.savez_compressed(folder / "both.npz", **both)
    for name in ("5.mat", "sparse.mat", "73.mat", "sparse73.mat", "both.npz"):
        weights, delays = ({"file": name, "variable": variable} for variable in both)
        assert phases(ringsweep, weights=weights, delays=delays) == expected, name
        assert '"len"' in refusal(ringsweep, weights=name)
        assert 'no "cs"' in refusal(ringsweep, weights={"file": name, "variable": "cs"})

    scipy.io.savemat(folder / "alone.mat", {"subject": {"sc": WEIGHTS.astype("u1")}, "age": 30})
    scipy.io.mmwrite(folder / "dense.mtx", WEIGHTS)
    scipy.io.mmwrite(folder / "listed.mtx", sparse.coo_array(WEIGHTS))
    saved(ringsweep, gzip.compress((folder / "listed.mtx").read_bytes()), "listed.mtx.gz")
    for form in ("csr", "csc", "coo"):
        sparse.save_npz(folder / form, sparse.coo_array(WEIGHTS).asformat(form))
    for name in [
        "alone.mat",
        "dense.mtx",
        "listed.mtx",
        "listed.mtx.gz",
        "csr.npz",
        "csc.npz",
        "coo.npz",
    ]:
        assert phases(ringsweep, weights=name, delays=DELAYS.tolist()) == expected, name


def test_the_virtual_brains_zip_gives_weights_lengths_and_names(ringsweep):
    def text(matrix):
        return "".join(" ".join(f"{x:.7e}" for x in row) + "\n" for row in matrix).encode()

    with zipfile.ZipFile(ringsweep.folder / "tvb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("brain/weights.txt", text(WEIGHTS))
        archive.writestr("__MACOSX/brain/._weights.txt", b"\0")
        archive.writestr("brain/tract_lengths.txt.bz2", bz2.compress(text(DELAYS)))
        archive.writestr("brain/centres.txt", "".join(f" r{k} 1 2 3\n" for k in range(4)))
    expected = phases(ringsweep, weights=WEIGHTS.tolist(), delays=DELAYS.tolist())
    for delays in ("tvb.zip", {"file": "tvb.zip", "variable": "tract_lengths"}):
        result = run(ringsweep, weights="tvb.zip", delays=delays)
        assert result.phase.values.tolist() == expected
        assert result.node.values.tolist() == ["r0", "r1", "r2", "r3"]


@pytest.mark.parametrize("name", ["a.mat", "6.mat", "a.npz", "a.mtx", "a.gz", "73.mat"])
def test_a_container_that_is_cut_short_is_refused(ringsweep, name):
    path, matrix = ringsweep.folder / name, np.random.default_rng(0).random((9, 9))
    {
        "a.mat": lambda: scipy.io.savemat(path, {"w": matrix}, do_compression=True),
        "6.mat": lambda: scipy.io.savemat(path, {"w": matrix}),
        "a.npz": lambda: np.savez(path, matrix),
        "a.mtx": lambda: scipy.io.mmwrite(path, matrix),
        "a.gz": lambda: np.savetxt(path, matrix),
        "73.mat": lambda: save_v73(path, w=matrix),
    }[name]()
    whole = path.read_bytes()
    for length in (len(whole) // 2, len(whole) - 40):
        path.write_bytes(whole[:length])
        message = refusal(ringsweep, weights=name)
        assert message.startswith("ringsweep: ")
        assert f"model.weights names {path}" in message
        assert "again" in message


def test_a_flipped_bit_in_a_compressed_matlab_file_is_noticed(ringsweep):
    path = ringsweep.folder / "a.mat"
    scipy.io.savemat(path, {"w": np.random.default_rng(0).random((9, 9))}, do_compression=True)
    contents = bytearray(path.read_bytes())
    contents[-100] ^= 1
    assert "damaged" in refusal(ringsweep, weights=saved(ringsweep, contents, path.name))


def lower_edges(line, first=1):
    """Each edge of BOTH_WAYS once, as `line` lays it out."""
    rows, columns = np.nonzero(np.tril(BOTH_WAYS))
    return "".join(
        line.format(i + first, j + first, BOTH_WAYS[i, j]) + "\n"
        for i, j in zip(rows, columns, strict=True)
    )


@pytest.mark.parametrize(
    "text",
    [
        "%%MatrixMarket matrix coordinate real symmetric\n%\n4 4 4\n" + lower_edges("{} {} {}"),
        "% sym posweighted\n% 4 4 4\n" + lower_edges("{} {} {} 1262304000"),
        "# Undirected graph: a\n# Nodes: 4 Edges: 4\n" + lower_edges("{}\t{}\t{}", 0),
        "Source,Target,Type,Id,Label,Weight\n" + lower_edges("{},{},Undirected,7,,{}", 0),
        "Source,Target,Type,Weight\n"
        + lower_edges("{0},{1},Undirected,{2}\n{1},{0},Undirected,{2}", 0),
    ],
    ids=["Matrix Market", "KONECT", "SNAP", "Gephi", "from both ends"],
)
def test_a_file_that_says_it_is_undirected_is_read_so(ringsweep, text):
    expected = phases(ringsweep, weights=BOTH_WAYS.tolist())
    assert phases(ringsweep, edges=saved(ringsweep, text)) == expected
    assert phases(ringsweep, edges="graph.txt", directed=False) == expected
    assert phases(ringsweep, edges=saved(ringsweep, gzip.compress(text.encode()))) == expected
    assert "says that it is undirected" in refusal(ringsweep, edges="graph.txt", directed=True)


def test_gephi_may_mix_directed_and_undirected_edges(ringsweep):
    name = saved(ringsweep, "Source,Target,Type\n0,1,Undirected\n1,2,Directed\n")
    assert phases(ringsweep, edges=name) == phases(ringsweep, edges=[[0, 1], [1, 0], [1, 2]])


@pytest.mark.parametrize("side", [np.triu, np.tril])
def test_a_triangle_is_mirrored_or_kept_only_on_request(ringsweep, side):
    lengths = DELAYS + DELAYS.T
    whole = {"weights": BOTH_WAYS.tolist(), "delays": lengths.tolist()}
    halves = {key: side(matrix).tolist() for key, matrix in whole.items()}
    expected = phases(ringsweep, **whole)
    for model in (halves, whole | {"delays": halves["delays"]}):
        assert "is a triangle. Set model.directed" in refusal(ringsweep, **model)
        assert phases(ringsweep, **model, directed=False) == expected
    run(ringsweep, **halves, directed=True)
    assert "4 directed edges" in ringsweep.summary
    assert "needs a triangle" in refusal(ringsweep, weights=WEIGHTS.tolist(), directed=False)


@pytest.mark.parametrize(
    "header",
    [
        "source target delay [s]",
        "Source Target Delay (ms)",
        "# source target delay [s]",
        "A title\n\nsource target delay",
        "# source, target, delay\n# ----",
        '"source" "target" "delay"',
    ],
)
def test_a_header_gives_the_columns_their_roles(ringsweep, header):
    name = saved(ringsweep, header + "\n1 0 0.3\n0 1 0.2\n")
    assert phases(ringsweep, edges=name) == phases(
        ringsweep, edges=[[1, 0, 1, 0.3], [0, 1, 1, 0.2]]
    )


@pytest.mark.parametrize(
    "above",
    ["# A made-up graph\n# Nodes: 3 Edges: 3\n# FromNodeId\tToNodeId", "# my graph", "A title\n"],
)
def test_a_comment_is_no_reason_to_refuse(ringsweep, above):
    name = saved(ringsweep, above + "\n1\t0\n0\t2\n2\t1\n")
    assert phases(ringsweep, edges=name) == phases(ringsweep, edges=[[1, 0], [0, 2], [2, 1]])


@pytest.mark.parametrize(
    "above",
    [
        "source target delay in s",
        "source target delay in s\n",
        "# source target delay in s",
        "# i j length",
        "# target source and weight",
        "i j w",
        "# i j tau",
        "# i j t",
        "# receiver sender weight",
        "# to_node,from_node,weight",
        "source target",
        "O 2 0.1",
        "0 2\n",
        "2 0 0.1\nsource target weight",
    ],
)
def test_a_line_that_could_be_a_header_or_an_edge_is_never_skipped(ringsweep, above):
    message = refusal(ringsweep, edges=saved(ringsweep, above + "\n1 0 0.3\n0 1 0.2\n"))
    assert "model.edges" in message


def test_node_numbers_with_gaps_need_a_key(ringsweep):
    model = {"edges": [[1, 2], [2, 101], [101, 205], [205, 1]], "first_node": 1}
    message = refusal(ringsweep, **model)
    assert 'model.nodes = "sorted"' in message
    assert "model.size = 205" in message
    assert run(ringsweep, **model, size=205).sizes["oscillator"] == 205
    result = run(ringsweep, edges=model["edges"], nodes="sorted")
    assert result.node.values.tolist() == ["1", "2", "101", "205"]
    assert result.phase.values.tolist() == phases(ringsweep, edges=[[0, 1], [1, 2], [2, 3], [3, 0]])


def named_edges():
    targets, sources = np.nonzero(WEIGHTS)
    names = np.array(NAMES)
    columns = {"source": names[sources], "target": names[targets]}
    return pd.DataFrame(columns | {"weight": WEIGHTS[targets, sources]})


def test_edges_may_name_their_nodes(ringsweep):
    expected = phases(ringsweep, weights=WEIGHTS.tolist(), omega=OMEGA)
    name = saved(ringsweep, named_edges().to_csv(index=False))
    bare = saved(ringsweep, named_edges().to_csv(index=False, header=False, sep="\t"), "bare.tsv")
    listed = saved(ringsweep, "\n".join(NAMES), "nodes.txt")
    for edges, nodes in ((name, NAMES), (bare, listed), (named_edges().values.tolist(), NAMES)):
        result = run(ringsweep, edges=edges, nodes=nodes, omega=OMEGA)
        assert result.phase.values.tolist() == expected
        assert result.node.values.tolist() == NAMES
    assert run(ringsweep, edges=name).node.values.tolist() == sorted(NAMES)
    assert "leaves their order open" in refusal(ringsweep, edges=name, omega=OMEGA)
    assert 'lacks the node "V1"' in refusal(ringsweep, edges=name, nodes=NAMES[1:])
    assert '"name", which no edge has' in refusal(ringsweep, edges=name, nodes=["name", *NAMES])
    assert run(ringsweep, edges=name, nodes=[*NAMES, "lone"], size=5).node[4] == "lone"
    for text, cause in (
        ("source,target,type\na,b,Undirected\nb,c,Undirectd\n", "whether it is directed"),
        ("target,weight\na,1\nb,2\n", "is like a header"),
        ("source,target\nV1,M1\nM1,v1\n", "Spell them alike"),
        ("source,target\n0,1\n1,O\n", "beside numbers"),
        ("source,target\na,b\nsource,target\nb,a\n", "repeats the header"),
        ("sender,receiver\na,b\nb,a\n", "could be an edge or a header"),
        ("source,target\na,b\nb,\n", "a node is missing"),
    ):
        assert cause in refusal(ringsweep, edges=saved(ringsweep, text))


def test_the_axes_of_a_matrix_give_its_sense_and_its_names_its_order(ringsweep):
    expected = phases(ringsweep, weights=WEIGHTS.tolist(), delays=DELAYS.tolist())
    weights, delays = (pd.DataFrame(matrix, NAMES, NAMES) for matrix in (WEIGHTS, DELAYS))
    shuffled = delays.iloc[[2, 0, 3, 1], ::-1]
    for corner in ("source", "source->target", "SourceNode", "Source \\ Target", "from/to"):
        model = {
            "weights": saved(ringsweep, weights.T.to_csv(index_label=corner), "w.csv"),
            "delays": saved(ringsweep, shuffled.to_csv(index_label="target"), "d.csv"),
        }
        assert phases(ringsweep, **model) == expected
    saved(ringsweep, shuffled.to_csv(), "d.csv")
    assert "does not say what its rows are" in refusal(ringsweep, **model)
    saved(ringsweep, weights.to_csv(), "w.csv")
    assert phases(ringsweep, **model) == expected
    saved(ringsweep, shuffled.rename(index={"V1": "V2"}, columns={"V1": "V2"}).to_csv(), "d.csv")
    assert 'there is no "V2"' in refusal(ringsweep, **model)


@pytest.mark.parametrize("names", [NAMES, [7, 101, 3, 20], [0, 1, 2, 3]], ids=str)
def test_values_for_each_node_are_matched_by_name(ringsweep, names):
    start = {"kind": "given", "phases": [0.1, 2, 4, 5]}
    expected = run(ringsweep, start, weights=WEIGHTS.tolist(), omega=OMEGA).phase.values
    weights = saved(ringsweep, pd.DataFrame(WEIGHTS, names, names).to_csv(), "w.csv")
    omega, first = (pd.Series(v, names, name="x")[::-1] for v in (OMEGA, start["phases"]))
    forms = [lambda s: s.to_csv(), lambda s: s.to_csv(index_label="region", sep=";", decimal=",")]
    if names == NAMES:
        forms += [lambda s: s.to_csv(header=False), lambda s: s.to_frame().T.to_csv(index=False)]
    for form in forms:
        start["phases"] = saved(ringsweep, form(first), "start.csv")
        found = run(ringsweep, start, weights=weights, omega=saved(ringsweep, form(omega)))
        np.testing.assert_array_equal(found.phase, expected)
    misnamed = saved(ringsweep, omega.rename({names[0]: 999 if names != NAMES else "V2"}).to_csv())
    assert f'none for the node "{names[0]}"' in refusal(ringsweep, weights=weights, omega=misnamed)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("source,target\na,b\nb,#c\n#c,a\n", "could be a comment or an edge"),
        ("source,target,J\n0,1,1\n1,0,2\n", '"J" is unknown'),
        ("source,target,tau\n0,1,1 ms\n1,0,2 ms\n", '"tau" is unknown'),
        ("# An undirected graph\n1 0\n1 2\n", "Set model.directed"),
        ("source,target,direction\n0,1,undirected\n", "Set model.directed"),
        ('source,target,weight\n0,1,"1,000"\n1,0,500\n', "mark thousands"),
        ('"1" 1 2\n"2" 2 0\n"3" 0 1\n', "the row numbers"),
        ("3 4\n0 1\n1 2\n2 0\n0 2\n", "count the nodes and edges"),
    ],
)
def test_a_list_with_two_readings_is_refused(ringsweep, text, cause):
    assert cause in refusal(ringsweep, edges=saved(ringsweep, text))


def test_a_zipped_list_keeps_its_header(ringsweep):
    edges = pd.DataFrame({"target": [1, 0], "source": [0, 1], "delay": [1, 2]})
    edges.to_csv(ringsweep.folder / "e.zip", index=False)
    assert phases(ringsweep, edges="e.zip") == phases(ringsweep, edges=[[0, 1, 1, 1], [1, 0, 1, 2]])


def test_names_as_r_writes_them_and_numbers_as_a_header(ringsweep):
    names = ["L V1", "L-MT", "10", "R V1"]
    weights = saved(ringsweep, pd.DataFrame(WEIGHTS, names, names).to_csv(), "w.csv")
    expected = phases(ringsweep, weights=weights, omega=[1, 2, 3, 4])
    for text in (
        '"R.V1","X10","L.MT","L.V1"\n4,3,2,1\n',
        '"","region","omega"\n"1","R V1",4\n"2","10",3\n"3","L-MT",2\n"4","L V1",1\n',
    ):
        assert phases(ringsweep, weights=weights, omega=saved(ringsweep, text)) == expected
    assert "none for the node" in refusal(
        ringsweep, weights=weights, omega=saved(ringsweep, "a,b,c,d\n4,3,2,1\n")
    )
    model = {"edges": [[1, 2], [2, 3], [3, 1]], "first_node": 1}
    start = {"kind": "given", "phases": saved(ringsweep, "node,s,t\n3,0.5,2\n1,0.1,0\n2,1,4\n")}
    expected = run(ringsweep, start | {"phases": [[0.1, 1, 0.5], [0, 4, 2]]}, **model).phase
    np.testing.assert_array_equal(run(ringsweep, start, **model).phase, expected)
    ringsweep.output.unlink()
    saved(ringsweep, "1,2,3\n0.1,1,0.5\n")
    assert "the numbers of the nodes" in ringsweep.refusal()


def test_the_locked_frequency_of_a_named_star(ringsweep):
    # The hub weighs as much as both leaves, so Ω = (2·1.5 + 1.0 + 1.1)/4.
    weights = saved(ringsweep, ",V1,M1,A1\nV1,0,1,1\nM1,1,0,0\nA1,1,0,0\n")
    omega = saved(ringsweep, ",omega\nA1,1.1\nM1,1.0\nV1,1.5\n", "omega.csv")
    model = {"weights": weights, "omega": omega, "tau": 0}
    result = ringsweep.run(model=model, start={"samples": 8})
    assert result.frequency.item() == pytest.approx(1.275, abs=1e-4)
    one = ringsweep.folder / "one.h5"
    assert ringsweep.command("replay", ringsweep.output, "--at=sample=0", "-o", one).returncode == 0
    assert xr.load_dataset(one).node.values.tolist() == ["V1", "M1", "A1"]


@pytest.mark.parametrize(
    ("name", "text", "named"),
    [
        ("a.xml", '<?xml version="1.0"?>\n<graphml>\n<graph>\n</graph>\n', "read_graphml"),
        ("a.gml", "graph\n[\n  node\n  [\n    id 0\n  ]\n]\n", "read_gml"),
        ("a.txt", "graph [\n  node [\n    id 0\n  ]\n]\n", "GML"),
        ("a.net", '*Vertices 2\n1 "a"\n2 "b"\n*Arcs\n1 2\n', "read_pajek"),
    ],
)
def test_another_format_is_named_with_the_way_to_convert_it(ringsweep, name, text, named):
    for key in ("edges", "weights"):
        assert named in refusal(ringsweep, **{key: saved(ringsweep, text, name)})


def test_a_time_series_archive_is_named(ringsweep):
    name = saved(ringsweep, "#About\n@problemName A\n@data\n1.0,2.0,3.0:1\n2.0,1.0,3.0:2\n", "a.ts")
    ringsweep.write("recognition", data={"templates": name, "queries": name})
    for flags in ([], sets(features__kind="none")):
        assert "UCR" in ringsweep.refusal(*flags)
