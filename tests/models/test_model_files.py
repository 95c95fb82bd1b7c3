import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tsplib

RELEASED = Path(__file__).parent
MODELS = [
    tsplib.TSPClassifier(cv=3),
    tsplib.KTSPClassifier(np.int64(4), margin=0.3, genes=pd.Index(["PLANTED1A", "NOISE01", "x"])),
    tsplib.KTSPClassifier(),
    tsplib.PairTreeClassifier(),
    tsplib.PairForestClassifier(n_trees=4),
    tsplib.ThresholdClassifier(),
    tsplib.MarginClassifier(),
    tsplib.StepwiseClassifier(["NOISE02", "NOISE03"], n_trees=30),
]


@pytest.fixture(scope="module")
def cohort():
    return tsplib.simulate_cohort(samples=40, genes=30, effect=1)


@pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)
def test_a_saved_model_opens_whole(model, cohort, tmp_path):
    X, y = cohort
    tsplib.save_model(model.fit(X, y), tmp_path / "first.json")
    loaded = tsplib.load_model(tmp_path / "first.json")
    assert type(loaded) is type(model)
    assert loaded.model_.rule == model.model_.rule
    pd.testing.assert_frame_equal(loaded.calls(X[loaded.model_.inputs()[::-1]]), model.calls(X))
    assert loaded.predict(X.to_numpy()).tolist() == model.predict(X).tolist()
    tsplib.save_model(loaded.fit(X, y), tmp_path / "second.json")
    assert (tmp_path / "first.json").read_bytes() == (tmp_path / "second.json").read_bytes()


@pytest.mark.parametrize("labels", [[True, False], [1, -1], [0.0, 1.0], ["1", "é"]])
def test_labels_and_infinite_thresholds_survive_as_strict_json(labels, tmp_path):
    X = np.ones((5, 1))
    tsplib.save_model(tsplib.ThresholdClassifier().fit(X, (labels * 3)[:5]), tmp_path / "m.json")
    json.loads((tmp_path / "m.json").read_text("utf-8"), parse_constant=pytest.fail)
    (call,) = set(tsplib.load_model(tmp_path / "m.json").predict(X).tolist())
    assert (call, type(call)) == (labels[0], type(labels[0]))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format_version": 3', '"format_version": 4', "newer tsplib"),
        ('"format_version": 3', '"format_version": "one"', "damaged"),
        ('"tsplib-model"', '"onnx"', "not a tsplib model"),
        ('"gene_a"', '"gene_c"', "damaged.*gene_"),
        ('"if_less": "', '"if_less": "mis', "unknown class"),
        ('"kind": "votes"', '"kind": "oracle"', "damaged"),
        ('"method": "ktsp"', '"method": "svm"', "unknown classifier"),
        ("]\n", "\n", "damaged"),
    ],
)
def test_damaged_foreign_and_newer_files_are_named(old, new, cause, cohort, tmp_path):
    path = tmp_path / "m.json"
    tsplib.save_model(tsplib.KTSPClassifier().fit(*cohort), path)
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(tsplib.InputError, match=f"m.json.*{cause}"):
        tsplib.load_model(path)


def places(value, path=()):
    """Every part of a JSON value; of a list, only the first item."""
    keys = value if isinstance(value, dict) else [0] if isinstance(value, list) and value else []
    for key in keys:
        yield (*path, key)
        yield from places(value[key], (*path, key))


@pytest.mark.parametrize("model", MODELS[2:], ids=lambda model: type(model).__name__)
def test_any_damage_is_refused_or_harmless(model, cohort, tmp_path):
    X, y = cohort
    path = tmp_path / "m.json"
    tsplib.save_model(model.fit(X, y), path)
    text, refused = path.read_text(), 0
    for *parents, last in list(places(json.loads(text))):
        for damage in ("delete", None, -7, []):
            part = content = json.loads(text)
            for key in parents:
                part = part[key]
            part[last] = damage
            if damage == "delete":
                del part[last]
            path.write_text(json.dumps(content))
            try:
                assert len(tsplib.load_model(path).calls(X)) == len(X)
            except tsplib.InputError:
                refused += 1
    assert refused > 50


def test_absent_genes_and_unusable_samples(cohort, caplog):
    X, y = cohort
    model = tsplib.KTSPClassifier(3).fit(X, y)
    first = model.pairs_.iloc[0]
    new = X[:3].drop(columns=first.gene_a)
    new.iloc[1], new.iloc[2] = 0, np.nan
    new.iloc[2, new.columns.get_loc(first.gene_b)] = 1
    calls = model.calls(new)
    assert first.gene_a in caplog.text
    assert calls[f"{first.gene_a} < {first.gene_b}"].isna().all()
    assert calls.prediction.isna().tolist() == [False, True, True]
    assert calls.reason.str[:16].tolist() == ["", "all values are e", "no pair can vote"]
    with pytest.raises(tsplib.InputError, match=f"{first.gene_a}.*other_NOISE"):
        model.predict(X.add_prefix("other_"))


def test_repeated_genes_merge_by_maximum_in_fit_and_prediction(cohort):
    X, y = cohort
    doubled = pd.concat([X - 1, X.iloc[:, ::-1], X * np.nan], axis=1)
    expected = tsplib.KTSPClassifier().fit(X, y).calls(X)
    pd.testing.assert_frame_equal(tsplib.KTSPClassifier().fit(doubled, y).calls(doubled), expected)


@pytest.mark.parametrize(
    "path",
    sorted(RELEASED.glob("format_*/*.json")),
    ids=lambda path: f"{path.parent.name}-{path.stem}",
)
def test_files_of_released_formats_open_and_call_as_they_did(path):
    """These files are frozen: a change of format needs a migration, never new files."""
    table = pd.read_csv(path.with_name("samples.tsv"), sep="\t", index_col=0)
    model = tsplib.load_model(path)
    calls = model.calls(table[model.model_.inputs()])
    assert (
        calls.prediction.fillna("").tolist() == table[f"expected {path.stem}"].fillna("").tolist()
    )
    np.testing.assert_allclose(calls.score, table[f"expected {path.stem} score"], atol=1e-6)


@pytest.mark.parametrize(
    "path", sorted(RELEASED.glob("format_*/*.json")), ids=lambda path: path.stem
)
def test_files_of_released_formats_lose_nothing_when_saved_again(path, tmp_path):
    def holds(new, old):
        if isinstance(old, dict):
            return all(holds(new[key], own) for key, own in old.items() if "version" not in key)
        if isinstance(old, list):
            return len(new) == len(old) and all(map(holds, new, old))
        return new == old

    tsplib.save_model(tsplib.load_model(path), again := tmp_path / "again.json")
    assert holds(*(json.loads(own.read_text("utf-8")) for own in (again, path)))


def test_a_model_of_format_2_keeps_its_probability():
    table = pd.read_csv(RELEASED / "format_2/samples.tsv", sep="\t", index_col=0)
    model = tsplib.load_model(RELEASED / "format_2/calibrated.json")
    calls = model.calls(table[model.model_.inputs()])
    odds = np.exp(2.2964 * (2 * calls.score - 1) - 0.1538)  # the file's slope and intercept
    np.testing.assert_allclose(calls.probability, odds / (1 + odds))
    assert set(calls.probability_of) == {"relapse"}
