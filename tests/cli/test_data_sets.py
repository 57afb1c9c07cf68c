"""The ways of giving templates and queries, and what is wrong with some."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from conftest import sets
from samples import save_words, vectors

PATTERN = "{label}_{group}_{take}.wav"
TEMPLATES = vectors(1, "123", each=3, size=4)
NUMBERED = np.column_stack([np.array(TEMPLATES.labels, dtype=float), TEMPLATES.features])


@pytest.fixture
def own(ringsweep):
    data = {
        "templates": TEMPLATES.save(ringsweep.folder / "templates.csv"),
        "queries": vectors(2, "123", each=2, size=4).save(ringsweep.folder / "queries.csv"),
    }
    ringsweep.write("recognition", data=data, features={"kind": "none"})
    return ringsweep


@pytest.fixture
def spoken(ringsweep):
    save_words(ringsweep.folder)
    data = {
        "templates": {"files": PATTERN, "take": 0},
        "queries": {"files": PATTERN, "take": {"from": 1}},
    }
    ringsweep.write("recognition", data=data)
    return ringsweep


def each_line(change):
    return lambda text: "".join(change(n, line) + "\n" for n, line in enumerate(text.splitlines()))


SAVED_AS = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "semicolons": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "spaces": lambda text: text.replace(",", "  "),
    "quotes": each_line(lambda _, line: ",".join(f'"{field}"' for field in line.split(","))),
    "capitals": lambda text: text.replace("label,group,f0", "Label, GROUP ,F0"),
    "titles": lambda text: (
        "Vectors by label and group\n\n" + text.replace("\n2", "\n,,,,,\n# a remark\n2")
    ),
    "pandas": each_line(lambda n, line: f"{n - 1 if n else ''},{line}"),
    "numbered": each_line(lambda n, line: f"{7 * n if n else 'ID'},{line}"),
    "reversed": each_line(lambda _, line: ",".join(reversed(line.split(",")))),
    "bare": lambda text: text.split("\n", 1)[1],
    "remarks": each_line(lambda n, line: line + (",fine" if n else ",note")),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_table_as_people_save_it(own, form):
    clean = own.rerun()
    path = own.folder / "queries.csv"
    path.write_text(SAVED_AS[form](path.read_text()), encoding="utf-8", newline="")
    result = own.rerun()
    for name in ("mismatch", "query_label", "query_group"):
        np.testing.assert_array_equal(result[name], clean[name])


def test_vectors_from_numpy(own):
    clean = own.rerun()
    folder = own.folder
    np.save(folder / "all.npy", NUMBERED)
    np.savetxt(folder / "all.txt", NUMBERED)
    np.savetxt(folder / "named.csv", NUMBERED, delimiter=",", header="label,f0,f1,f2,f3")
    np.save(folder / "x.npy", TEMPLATES.features)
    np.save(folder / "y.npy", NUMBERED[:, 0].astype(int))
    (folder / "y.txt").write_text("\n".join(["Label", *TEMPLATES.labels]))
    np.save(folder / "words.npy", np.array(TEMPLATES.labels, ">U3"))
    pd.Series(TEMPLATES.labels).to_csv(folder / "series.csv")
    for n, (label, row) in enumerate(zip(TEMPLATES.labels, TEMPLATES.features, strict=True)):
        np.save(folder / f"v{label}-{n}.npy", row)
    for templates in (
        "all.npy",
        "all.txt",
        "named.csv",
        "v{label}-*.npy",
        {"features": "x.npy", "labels": "y.npy"},
        {"features": "x.npy", "labels": "words.npy"},
        {"features": "x.npy", "labels": "series.csv"},
        {"features": "x.npy", "labels": "templates.csv", "groups": "templates.csv"},
        {"features": "x.npy", "labels": "y.txt", "groups": TEMPLATES.groups},
        {"features": TEMPLATES.features.tolist(), "labels": [1, 1, 1, 2, 2, 2, 3, 3, 3]},
    ):
        result = own.rerun(*sets(data__templates=templates))
        for name in ("mismatch", "template_label"):
            np.testing.assert_array_equal(result[name], clean[name])


def test_labels_stay_text(own):
    labels = ["007", "#1", 'a, "b"', "=1+1", "né/1", "{0}\x1b[2J", "NA"]
    quoted = ['"' + label.replace('"', '""') + '"' if "," in label else label for label in labels]
    rows = "".join(f"{label},{n % 3},{n // 3},0.5\n" for n, label in enumerate(quoted))
    for name in ("templates.csv", "queries.csv"):
        (own.folder / name).write_text("label,x,y,z\n" + rows, encoding="utf-8")
    assert own.rerun().predicted.values.tolist() == labels
    assert "\x1b" not in own.summary


def test_a_table_of_files_and_its_further_columns(spoken):
    by_name = spoken.rerun()
    (spoken.folder / "lists").mkdir()
    rows = [
        f"..\\{name},{label},{group},{n},0{n},{n / 2 if n else ''},x/y"
        for n, (name, label, group) in enumerate(
            zip(
                *(by_name[f"query_{key}"].values for key in ("file", "label", "group")), strict=True
            )
        )
    ]
    table = "\n".join(["File,Label,Group,take,id,Noise dB/Hz,noise_db_hz", *rows])
    (spoken.folder / "lists/queries.csv").write_text(table)
    result = spoken.rerun(*sets(data__queries="lists/queries.csv"))
    np.testing.assert_array_equal(result.mismatch, by_name.mismatch)
    assert result.rate == 1
    assert result.coords["query_take"].values.tolist() == list(range(6))
    assert result.query_id[1] == "01"
    np.testing.assert_array_equal(result.query_noise_db_hz[:3], [np.nan, 0.5, 1])
    assert result.query_noise_db_hz_[0] == "x/y"


def test_a_name_pattern_filters_and_says_what_it_leaves_out(spoken):
    folder = spoken.folder
    (folder / "hum_v0_2.wav").rename(folder / "hum_v0_10.WAV")
    shutil.copy(folder / "hum_v1_1.wav", folder / "hum-v1-3.wav")
    (folder / "._hum_v0_4.wav").write_text("a resource fork")
    result = spoken.rerun(*sets(data__queries__label=["hum", "rise"]))
    assert result.query_file.values.tolist() == [
        "hum_v0_10.WAV",
        "hum_v1_1.wav",
        "rise_v0_2.wav",
        "rise_v1_1.wav",
    ]
    assert result.query_take.values.tolist() == [10, 1, 2, 1]
    assert spoken.summary.count("1 file is left out") == 1
    assert "hum-v1-3.wav" in spoken.summary
    assert result.attrs["input_sha256"].count(".wav\n") == 6

    (folder / "elsewhere").mkdir()
    spoken.config = folder / "elsewhere/again.toml"
    spoken.config.write_text(result.attrs["config"])
    xr.testing.assert_equal(spoken.rerun(), result)


def test_accents_in_the_names_of_a_mac_match_those_typed_elsewhere(spoken):
    (spoken.folder / "donne\u0301es").mkdir()
    shutil.copy(spoken.folder / "hum_v1_1.wav", spoken.folder / "donne\u0301es/hum_Zoe\u0308_1.wav")
    queries = {"files": f"donn\u00e9es/{PATTERN}", "group": "Zo\u00eb"}
    assert spoken.rerun(*sets(data__queries=queries)).group.item() == "Zo\u00eb"


def test_fields_may_be_folders_and_a_filter_settles_an_ambiguous_name(spoken):
    for path in spoken.folder.glob("*_1.wav"):
        label = path.name.split("_")[0]
        (spoken.folder / label).mkdir()
        shutil.copy(path, spoken.folder / label / "mary_ann_1.wav")
    queries = {"files": "{label}/{group}_{take}.wav"}
    assert "mary_ann_1.wav in several ways" in spoken.refusal(*sets(data__queries=queries))
    result = spoken.rerun(*sets(data__queries=queries | {"take": {"to": 9}}))
    assert (result.rate, result.group.item()) == (1, "mary_ann")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("label,a,b,c,d\n1,0,1,0,1\n2,0,1,0\n", "line 3: 4 values, but the header has 5"),
        ("label,a,b,c,d\n1,0,1,0,1,1\n", "line 2: 6 values"),
        ("label,a,b,c,d\n1,0,1,0,1\n2,0,,0,1\n", 'line 3: "" in column 3'),
        ("label,a,b,c,d\n1,0,1,0,1\n2,0,nan,0,1\n", 'line 3: "nan"'),
        ("label,a,b,c\n1,0,1,0\n", "3 features in queries.csv line 2"),
        ("label,a,b,c,d\n,0,1,0,1\n", "line 2: the label is missing"),
        ("label,f1,f0,f2,x\n1,0,1,0,1\n", 'in other columns, and none named "f3"'),
        ("label,a,b,c,d\n", "no rows"),
        ("", "no rows"),
        ("label,a,a,c,d\n1,0,1,0,1\n", 'two columns are named "a"'),
        (
            "label,a,b,c,d\n4,0,1,0,1\n",
            'queries.csv line 2 has the label "4", which no template has',
        ),
        ("label,a,b,c,d\n1.0,0,1,0,1\n", '"1.0" where data.templates has "1"'),
        ("label,a,b,c,d\n\xe9,0,1,0,1\n", "line 2: this is not UTF-8"),
        ("class,a,b,c,d\n1,0,1,0,1\n", "no column is named `label`"),
        ("0,1,2,3,4\n1,0,1,0,1\n", "no column is named `label`"),
        ("0.5,0,1,0,1\n1,0,1,0,1\n", "no column is named `label`"),
    ],
)
def test_a_faulty_table_is_refused_with_its_line(own, table, message):
    (own.folder / "queries.csv").write_text(table, encoding="latin-1")
    assert message in own.refusal()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"data__tuning": "./queries.csv"}, "is also in data.queries"),
        ({"data__queries": "nowhere.csv"}, "nowhere.csv: No such file"),
        (
            {"data__queries": {"features": [[0, 1, 0, 1]], "labels": [1, 2]}},
            "2 values for 1 vectors",
        ),
        ({"data__queries": {"tones": [5]}}, "needs a front end"),
        ({"features__kind": "mel"}, 'set features.kind = "none"'),
        ({"features__size": 8}, "features.size has no effect"),
        ({"features__scale": 0}, "features.scale has the value 0"),
        ({"model__size": 4}, "model.size has no effect"),
        ({"start__samples": 4}, "start.samples has no effect"),
        ({"task__threshold": "learn"}, "every one in data.queries has a template's label"),
        ({"task__threshold": 1, "task__protocol": "pairs"}, "forces a choice"),
        ({"task__score": {"values": ["order", "order"]}}, "at most once"),
        (
            {
                "task__protocol": "leave-group-out",
                "data__queries": {"features": [0, 1, 0, 1], "labels": [1]},
            },
            "data.queries has no groups",
        ),
        ({"model__tau": {"values": [3, 3.5]}}, "model.branch must be given"),
        ({"model__branch": 5}, "model.branch"),
    ],
)
def test_faulty_settings_are_refused(own, settings, message):
    assert message in own.refusal(*sets(**settings))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"data__queries__group": ["v0", "v3"]}, '"v3", which is in no file\'s name'),
        ({"data__queries__tkae": 1}, "The nearest is data.queries.take"),
        ({"data__queries__take": {"from": 7}}, "none of the 9 files passes"),
        ({"data__queries": "{name}.wav"}, "has no {label}"),
        ({"data__queries": "{label.wav"}, "unmatched"),
        ({"data__folder": "nowhere"}, "set data.folder"),
        ({"data__queries__take": 0}, "no template has but the query itself"),
        ({"task__protocol": "leave-group-out"}, 'outside its group "v0"'),
        ({"data__tuning": {"files": PATTERN, "take": 2}}, "fall_v0_2.wav is also in data.queries"),
        ({"features__size": 100}, "multiple of 8"),
        ({"features__size": 4000}, "narrower than a bin"),
        ({"features__max_frequency": 4001}, "at most 4000"),
        ({"features__pad": 0}, "features.pad has no effect"),
    ],
)
def test_faulty_choices_of_recordings_are_refused(spoken, settings, message):
    assert message in spoken.refusal(*sets(**settings))


def test_a_recording_is_never_overwritten(spoken):
    spoken.output = spoken.folder / "hum_v0_0.wav"
    assert "is an input" in spoken.refusal("--overwrite")


def test_a_negative_delay_gives_the_scale_and_the_tau_that_work(own):
    message = own.refusal(*sets(features__scale=7, model__tau=2))
    rises = (np.roll(TEMPLATES.features, -1, axis=1) - TEMPLATES.features).max(axis=1)
    assert f"templates.csv line {rises.argmax() + 2} " in message
    tau, scale = map(
        float, re.search(r"at least ([\d.]+), or .* at most ([\d.]+)", message).groups()
    )
    np.testing.assert_allclose([tau, scale], [7 * rises.max(), 2 / rises.max()], rtol=1e-5)
    assert own.rerun(*sets(features__scale=7, model__tau=tau)).valid
    assert own.rerun(*sets(features__scale=scale, model__tau=2)).valid


@pytest.mark.parametrize(
    ("templates", "queries", "message"),
    [
        ("yes,ann", "yes,Ann", 'the group "Ann" where data.templates has "ann"'),
        ("yes,Bo", "yes,ann", "the group"),
        ("yes,ann_b", "yes,ann b", "the group"),
        ("yes,ann", "yes,\uff41nn.", "the group"),
        ("yes,7", "yes,07", "the group"),
        ("yes,ann", "Yes,cy", 'the label "Yes" where data.templates has "yes"'),
    ],
)
def test_two_spellings_are_never_taken_for_two_groups(ringsweep, templates, queries, message):
    for name, row in (("t.csv", templates), ("q.csv", queries)):
        (ringsweep.folder / name).write_text(f"label,group,x,y\n{row},0.9,0.1\nno,bo,0.1,0.9\n")
    ringsweep.write(
        "recognition",
        data={"templates": "t.csv", "queries": "q.csv"},
        features={"kind": "none"},
        task={"protocol": "leave-group-out", "threshold": 0.1},
    )
    assert message in ringsweep.refusal()


@pytest.mark.parametrize(
    "text",
    [
        "class,450,500,550\na,0.3,0.1,0.2\nb,0.5,0.9,0.2\n",
        "class,0.5,0.2\n1,0.3,0.1\n2,0.5,0.9\n",
        "b,0.5,0.9\nlabel,x,y\na,0.3,0.1\n",
    ],
)
def test_a_line_that_could_be_a_header_or_a_vector_is_refused(ringsweep, text):
    (ringsweep.folder / "t.csv").write_text(text)
    data = {"templates": "t.csv", "queries": "t.csv"}
    ringsweep.write("recognition", data=data, features={"kind": "none"})
    assert "line 1: " in ringsweep.refusal()


def test_a_pattern_that_fits_in_countless_ways_is_refused(ringsweep):
    (ringsweep.folder / ("a" * 80 + ".wav")).touch()
    pattern = "{label}" + "*a" * 12 + ".wav"
    ringsweep.write("recognition", data={"templates": pattern, "queries": pattern})
    assert "fits in too many ways" in ringsweep.refusal()
    assert "NUL" in ringsweep.refusal('--set=data.templates="a\\u0000/*/{label}"')
