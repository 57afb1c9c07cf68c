"""Files as people save them give the result of a clean one, or a message with the cause."""

import numpy as np
import pytest

ROWS = np.array([[0.5, -1.25, 2.0], [0.0, 0.75, 1.5]])


def read_patterns(ringsweep, name):
    result = ringsweep.run(model={"pattern": name, "tau": 9}, start={"samples": 1})
    return result.stored_pattern.values


def write_text(ringsweep, text):
    (ringsweep.folder / "p.csv").write_bytes(text.encode() if isinstance(text, str) else text)


@pytest.mark.parametrize(
    "text",
    [
        "0.5,-1.25,2\n0,0.75,1.5",
        "\ufeff0.5,-1.25,2\r\n0,0.75,1.5\r\n",
        "0.5,-1.25,2\r0,0.75,1.5\r",
        "0,5;-1,25;2\n0;0,75;1,5\n",
        "sep=;\n0,5;\u22121,25;2;\n;;;\n0;0,75;1,5;\n",
        '"0,5","-1,25","2"\n"0","0,75","1,5"\n',
        "0.5\t-1.25\t2\n0\t0.75\t1.5\n",
        "   5.0e-01  -1.25e+00   2.0e+00\n   0.0e+00   7.5e-01   +1.5e+00\n",
        "# made by hand\n# a b c\n0.5 -1.25 2\n\n# second\n0 0.75 1.5\n",
        "Patterns for run 3,,\n\nx, y, z\n0.5, -1.25, 2\n0, 0.75, 1.5\n,,\n",
        "2026 patterns\nx,y,z\n0.5,-1.25,2\n0,0.75,1.5\n",
        "0,5 -1,25 2\n0 0,75 1,5\n",
        "Row,Var1,Var2,Var3\na,0.5,-1.25,2\nb,0,0.75,1.5\n",
        "Index,x,y,z\n1,0.5,-1.25,2\n2,0,0.75,1.5\n",
        ",0,1,2\n0,0.5,-1.25,2.0\n1,0.0,0.75,1.5\n",
        '"","V1","V2","V3"\n"1",0.5,-1.25,2\n"2",0,0.75,1.5\n',
    ],
)
def test_rows_in_any_dialect(ringsweep, text):
    write_text(ringsweep, text)
    np.testing.assert_array_equal(read_patterns(ringsweep, "p.csv"), ROWS)


@pytest.mark.parametrize(
    "text",
    [
        "0.5,-1.25,2\n",
        "0.5\n-1.25\n2\n",
        "p\n0,5\n-1,25\n2\n",
        "0,5\n-1,25\n2\n",
        ",0\n0,0.5\n1,-1.25\n2,2.0\n",
        "site,p\n0,0.5\n1,-1.25\n2,2\n",
    ],
)
def test_a_pattern_as_a_row_or_a_column(ringsweep, text):
    write_text(ringsweep, text)
    np.testing.assert_array_equal(read_patterns(ringsweep, "p.csv"), ROWS[0])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0,5\n1,25\n", "line 1: the comma could be a decimal mark"),
        ("My two patterns\n\n38,21\n39,4\n", "line 3: the comma could be a decimal mark"),
        ("1,000\n2\n", "line 1: the comma could be a decimal mark, or mark thousands"),
        ("0,0.5\n1,-1.25\n2,2.0\n", "line 1: the first column could be data"),
        ("0,1,2\n0.5,1.0,2.0\n", "line 1: this could be data"),
        ("0;1\n3;4\n5;6\n", "line 1: this could be data"),
        ("0,3,4\n1,5,6\n", "line 1: the first column could be data"),
        ("left V1 right V1\n0.5 1 2\n", 'line 1: "left V1 right V1" could be a title or a header'),
        ("x,y\n0.5,1,2\n", "could be a title or a header"),
        ("x,y,z\ns,s,s\n0.5,1,2\n", 'line 1: "x,y,z" could be a title, or a line'),
        ("O.5,1,2\n\nx,y,z\n0.5,1,2\n", "line 1: "),
        ("x1,x10,x2\n0.5,1,2\n", "out of order"),
        ("0.5,1\n0.5,1,2\n", "line 2: 3 values"),
        ("0.5,,2\n", 'line 1: "" in column 2'),
        ("0.5,1.o,2\n0.5,1,2\n", 'line 1: "1.o"'),
        ("o.5,1,2\n0.5,1,2\n", "line 1: this mixes words and numbers"),
        ("(0.5),(1),(2)\n0.5,1,2\n", 'line 1: "(0.5)"'),
        ("x,y,z\n(0.5),1,2\n(1),(1),(2)\n0.5,1,2\n", 'line 2: "(0.5)"'),
        ("nan\n1\n2\n", 'line 1: "nan"'),
        ("1\n#N/A\n2\n", 'line 2: "#N/A"'),
        ("n/a\n1\n2\n", 'line 1: "n/a"'),
        ("about 0.5\n1\n2\n", 'line 1: "about 0.5" could be a title'),
        ("\uff10.\uff15\n1\n2\n", "could be a title"),
        ('1\n""\n2\n', "line 2: 0 values"),
        ("x,y,z\n0.5,1,\n", "line 1: 3 names, but 2 values"),
        ("1.000;2,5\n", "points and commas"),
        ("x,y\n", "no numbers"),
        ("", "no numbers"),
        ("1,2".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(ringsweep, text, expected):
    write_text(ringsweep, text)
    ringsweep.write(model={"pattern": "p.csv"})
    message = ringsweep.refusal()
    assert "model.pattern" in message
    assert expected in message


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["<f8", ">f8", "<f4", ">f2", "longdouble", "<i8", ">i2", "i1"])
def test_npy_in_any_type_and_order(ringsweep, dtype, order):
    rows = np.array(ROWS, dtype=dtype, order=order)
    np.save(ringsweep.folder / "p.npy", rows)
    np.testing.assert_array_equal(read_patterns(ringsweep, "p.npy"), rows)


@pytest.mark.parametrize(
    ("array", "expected"),
    [
        (ROWS.astype(complex), "astype(float)"),
        (np.zeros((2, 2, 2)), "3 dimensions"),
        (np.zeros((0, 3)), "empty"),
        (np.array([1, np.nan]), "[1, 0] is not finite"),
    ],
)
def test_an_npy_array_that_is_no_table_is_refused(ringsweep, array, expected):
    np.save(ringsweep.folder / "p.npy", array)
    ringsweep.write(model={"pattern": "p.npy"})
    assert expected in ringsweep.refusal()


@pytest.mark.parametrize("length", [7, 11, 60, 128, 175])
def test_a_truncated_npy_file_is_refused(ringsweep, length):
    path = ringsweep.folder / "p.npy"
    np.save(path, ROWS)
    path.write_bytes(path.read_bytes()[:length])
    ringsweep.write(model={"pattern": "p.npy"})
    assert "cut short" in ringsweep.refusal()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("kapa\n1\n", "nearest known one is kappa"),
        ("1.0,2.0\n", "no header"),
        ("size\n4\n", "also a column"),
        ("kappa,Kappa\n1,2\n", "twice"),
        ("kappa\n-1\n", "at least 0"),
        ("delay_0,delay_2\n1,2\n", "gap"),
        ("amplitude\n1\n", "no effect"),
    ],
)
def test_a_bad_table_of_cells_is_refused(ringsweep, text, expected):
    write_text(ringsweep, text)
    ringsweep.write(model={"size": 4, "table": "p.csv"})
    assert expected in ringsweep.refusal()


def test_a_config_saved_on_windows(ringsweep):
    ringsweep.config.write_bytes('\ufeffjob = "basins"\r\n[model]\r\nsize = 4 # é\r\n'.encode())
    assert ringsweep.rerun().attrs["rings"] == 10_000


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("kappa = 1,5", "decimals with a point"),
        ("pattern = [0,5; 1]", "decimals with a point"),
        ("pattern = \u201cp.csv\u201d", "straight quotes"),
        ("kappa =\u00a01", "non-breaking space"),
        ("omega = \u22121", "plain hyphen"),
        ('pattern = "C:\\Users\\p.csv"', "in place of each backslash"),
        ('pattern = "data\\two.csv"', "in place of each backslash"),
        ("# \udce9", "as UTF-8"),
    ],
)
def test_a_config_from_a_word_processor_or_windows_names_its_fault(ringsweep, line, expected):
    ringsweep.config.write_text(f'job = "basins"\n[model]\n{line}\n', errors="surrogateescape")
    done = ringsweep.attempt(errors="replace")
    assert done.returncode == 2
    assert "sweep.toml:3: " in done.stderr
    assert expected in done.stderr
