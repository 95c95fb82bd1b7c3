"""Files and every Python function mean the same by a class, a patient and a cohort."""

import numpy as np
import pandas as pd
import pytest
from verdict_cases import SETTINGS

import tsplib
from tsplib.io.ingest import load_cohort

MODEL = tsplib.KTSPClassifier()


def barcoded_noise():
    """Each patient's two samples are too unlike to be twins, but alike enough to leak."""
    rng = np.random.default_rng(0)
    values = rng.normal(0, 0.6, (20, 300)).repeat(2, axis=0) + rng.normal(size=(40, 300))
    ids = [f"TCGA-AB-{patient:04}-01{vial}" for patient in range(20) for vial in "AB"]
    return pd.DataFrame(values, ids).add_prefix("g"), np.arange(40) // 2 % 2, np.arange(40) // 2


@pytest.mark.parametrize("place", ["{}", "run7_{}.bam"])
def test_barcodes_group_a_patient_in_every_function(place):
    X, y, patients = barcoded_noise()
    stated = tsplib.permutation_test(MODEL, X.to_numpy(), y, 99, 1, groups=patients).p_value
    X = X.rename(index=place.format)
    assert tsplib.permutation_test(MODEL, X, y, 99, 1).p_value == stated
    assert tsplib.analyse(X, y, **SETTINGS, permutations=99).summary["p_value"] == stated
    calls = tsplib.cross_predict(MODEL, X, y, "kfold")
    assert calls.fold.groupby(patients).nunique().max() == 1
    nested = tsplib.TSPClassifier(cv=3)
    expected = nested.fit(X.reset_index(drop=True), y, patients).pairs_
    assert nested.fit(X, y).pairs_.equals(expected)


def test_barcodes_count_in_the_sheet_too(project):
    X, y, patients = barcoded_noise()
    sheet = pd.DataFrame({"label": y, "Project ID": "TCGA-AB", "Sample ID": X.index})
    sheet.index = X.index = [f"file{number:02}" for number in range(40)]
    files = {key: project.folder / name for key, name in project.add_data("a", X, sheet).items()}
    assert load_cohort(files).units().tolist() == patients.tolist()


def test_gdc_s_sample_sheet_gives_the_patients(shared):
    folder = shared / "cases/small"
    files = {"expression": str(folder / "gdc"), "samples": folder / "gdc_sample_sheet.tsv"}
    cohort = load_cohort(files | {"measure": "tpm_unstranded", "label": "Tissue Type"})
    assert np.bincount(cohort.units()).tolist() == [2] * 8


def test_a_test_sample_of_a_training_patient_is_left_out():
    X, y, _ = barcoded_noise()
    analysis = tsplib.analyse(X[:28:2], y[:28:2], test_on={"b": (X[1::2], y[1::2])}, **SETTINGS)
    assert analysis.summary["n"] == 6


def test_labels_that_differ_in_case_are_one_class_everywhere():
    X, y = tsplib.simulate_cohort(samples=40, genes=30)
    typed = y.mask(np.arange(40) % 5 == 0, y.str.title() + " ")
    model = tsplib.KTSPClassifier().fit(X, typed)
    assert model.classes_.tolist() == ["no relapse", "relapse"]
    assert model.score(X, typed) == model.score(X, y) > 0.9
    assert tsplib.cross_predict(MODEL, X, typed).equals(tsplib.cross_predict(MODEL, X, y))
    assert tsplib.analyse(X, typed, **SETTINGS).models["ktsp"].pairs_.equals(model.pairs_)


def test_numbers_are_sorted_as_numbers_and_come_back_as_given():
    X, y = tsplib.simulate_cohort(samples=40, genes=30)
    y, cohorts = np.where(y == "relapse", 10, 2), np.arange(40) % 2 + 7
    model = tsplib.KTSPClassifier().fit(X, y, cohorts=cohorts)
    assert sorted(model.cohort_deltas_.columns) == [7, 8]
    assert tsplib.analyse(X, y, **SETTINGS).performance.positive.tolist() == [10]


def test_a_sheet_that_cohorts_share_ignores_only_rows_that_none_has(project):
    X, y = tsplib.simulate_cohort(samples=41, genes=30)
    parts = {"a": X[:20], "b": X[20:40]}
    cohorts = {
        name: {"expression": str(project.folder / project.add_data(name, own, y)["expression"])}
        for name, own in parts.items()
    }
    notes = load_cohort({"cohorts": cohorts, "samples": project.folder / "a.samples.tsv"}).notes
    (ignored,) = (note for note in notes if "Ignored" in note)
    assert "Ignored 1 row ('SIM41')" in ignored


def test_barcodes_of_other_samples_make_no_groups():
    X, y = tsplib.simulate_cohort(samples=40, genes=30)
    sheet = pd.DataFrame({"normalised_to": [f"TCGA-AA-000{n % 4}-11A" for n in range(40)]})
    assert tsplib.analyse(X, y, annotations=sheet, **SETTINGS).notes == []


def test_groups_of_one_name_in_two_cohorts_are_a_caution():
    X, y = tsplib.simulate_cohort(samples=40, genes=30)
    turn = y.groupby(y).cumcount()
    analysis = tsplib.analyse(X, y, y + (turn // 2).astype(str), turn % 2, permutations=0)
    assert "20 group(s) have one name in several cohorts" in analysis.summary["cautions"][0]
