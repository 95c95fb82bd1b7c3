"""`analyse` is the workflow in one call."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from project import QUICK

import tsplib

KINDS = (".tsv", ".json", ".svg", ".html")


def without_the_record_of_files(published):
    return {
        name: re.sub(rb'(?s)<div id="given">.*</div>', b"", content)
        for name, content in published.items()
        if name.startswith("a/")
    }


def test_it_writes_the_workflow_s_bytes(project):
    X, y = tsplib.simulate_cohort(samples=60, genes=80, effect=1.5)
    X = X.round(-1).sample(frac=1, random_state=0).sample(frac=1, random_state=0, axis=1)
    X.iloc[3, 7] = np.nan
    sheet = pd.DataFrame({"label": y, "age": np.arange(60) % 7, "patient": np.arange(60) // 2})
    sheet["part"] = np.where(sheet.patient % 3, "train", "test")
    first, later = (X[X.index.isin(y.index[part])] for part in (slice(40), slice(40, None)))
    later = later.drop(columns="PLANTED1A")
    (project.folder / "genes.txt").write_text("\n".join(X.columns[:40]))
    settings = QUICK | {
        "seed": 7,
        "rerun_permutations": 3,
        "studies": {"learning_curve": {"repeats": 2}},
    }
    settings["classifiers"] = [
        "ktsp",
        "tsp1",
        {"method": "tree", "options": {"genes": str(project.folder / "genes.txt")}},
        {"method": "stepwise", "options": {"n_trees": 30}},
    ]
    own = {"clinical": ["age"], "positive": "no relapse", "split": "part"}
    datasets = {
        "a": project.add_data("a", first, sheet[:40])
        | own
        | {"group": "patient", "test_on": ["b"]},
        "b": project.add_data("b", later, sheet[40:])
        | {"group": "patient", "classifiers": ["tsp2"]},
    }
    project.run(datasets=datasets, **settings)

    test_on = {"b": (later, y, sheet)}
    analysis = tsplib.analyse(
        first, y, "patient", annotations=sheet, test_on=test_on, **own, **settings
    )
    analysis.save(project.folder / "python/a")
    expected = without_the_record_of_files(project.published("results", KINDS))
    assert without_the_record_of_files(project.published("python", KINDS)) == expected
    assert {"a/report.html", "a/models/stepwise.json", "a/studies/learning_curve.tsv"} < set(
        expected
    )
    assert json.loads(expected["a/summary.json"])["verdict"] == analysis.verdict
    for name in ("performance", "predictions", "pairs"):
        table = project.table(f"a/{name}.tsv")
        assert getattr(analysis, name).columns.tolist() == table.columns.tolist()
        assert getattr(analysis, name).classifier.tolist() == table.classifier.tolist()


def test_arrays_numeric_labels_and_estimators(tmp_path):
    X, y = tsplib.simulate_cohort(samples=30, genes=40)
    X, y = X.to_numpy(), (y == "relapse").to_numpy(int)
    analysis = tsplib.analyse(X, y, classifiers=[tsplib.KTSPClassifier(3), "threshold"], **QUICK)
    analysis.save(tmp_path)
    expected = tsplib.KTSPClassifier(3).fit(X, y).predict(X).tolist()
    assert analysis.models["ktsp"].predict(X).tolist() == expected
    assert tsplib.load_model(tmp_path / "models/ktsp.json").predict(X).tolist() == expected


def test_unlabelled_samples_are_left_out_and_mistakes_are_named():
    X, y = tsplib.simulate_cohort(samples=30, genes=40)
    analysis = tsplib.analyse(X, y[1:].mask(y.index[1:] == "SIM02"), permutations=0)
    assert "the labels: Left out 2 samples ('SIM01', 'SIM02') with no label." in analysis.notes
    assert (analysis.summary["samples"], analysis.verdict) == (28, "untested")
    with pytest.raises(tsplib.InputError, match="did you mean 'permutations'"):
        tsplib.analyse(X, y, permutation=9)
    with pytest.raises(tsplib.InputError, match="no column 'patient'"):
        tsplib.analyse(X, y, "patient")


def test_a_saved_model_is_never_refitted_in_silence(tmp_path):
    X, y = tsplib.simulate_cohort(samples=30, genes=40)
    tsplib.save_model(tsplib.KTSPClassifier().fit(X, y), tmp_path / "m.json")
    with pytest.raises(tsplib.InputError, match=r"fitted already.*clone"):
        tsplib.analyse(X, y, classifiers=[tsplib.load_model(tmp_path / "m.json")])


def test_classes_beside_survival_are_an_error():
    X, _ = tsplib.simulate_cohort(samples=30, genes=40)
    y = pd.DataFrame({"time": np.arange(30) + 1, "event": 1})
    with pytest.raises(tsplib.InputError, match="`classes` has no effect"):
        tsplib.analyse(X, y, classes=["a", "b"])
