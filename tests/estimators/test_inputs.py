"""X, y and the other arguments, in the forms in which users have them."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.model_selection import KFold, cross_val_score, permutation_test_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import tsplib
from tsplib import InputError, KTSPClassifier
from tsplib.data.clinical import typed


@pytest.fixture(scope="module")
def cohort():
    return tsplib.simulate_cohort(samples=60, genes=100, effect=1.2)


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.table, lambda X: pl.from_pandas(X).lazy()])
def test_any_data_frame_is_matched_by_name(cohort, convert):
    X, y = cohort[0].reset_index(drop=True), cohort[1]
    expected = KTSPClassifier().fit(X, y)
    for model in (expected, KTSPClassifier().fit(convert(X), pl.Series(y.tolist()))):
        assert model.predict(convert(X.iloc[:, ::-1])).tolist() == expected.predict(X).tolist()


def test_repeated_ids_merge_in_a_frame_in_its_array_and_after_saving(cohort, tmp_path):
    X, y = cohort
    doubled = pd.concat([X * 0, X], axis=1)
    tsplib.save_model(model := KTSPClassifier().fit(doubled, y), tmp_path / "m.json")
    expected = KTSPClassifier().fit(X, y).predict(X).tolist()
    for own in (model, tsplib.load_model(tmp_path / "m.json")):
        assert own.predict(doubled).tolist() == own.predict(doubled.to_numpy()).tolist() == expected


def test_listed_genes_and_pairs_match_in_any_ensembl_version(cohort):
    X, y = cohort
    X = X.set_axis([f"ENSG{number:011}.3" for number in range(100)], axis=1)
    other = X.columns.str.replace(".3", ".12")
    expected = KTSPClassifier(5).fit(X, y).pairs_
    assert KTSPClassifier(5, genes=other).fit(X, y).pairs_.equals(expected)
    pairs = expected[["gene_a", "gene_b"]].map(lambda gene: gene[:-2]).to_numpy()
    assert KTSPClassifier(5, allowed_pairs=pairs).fit(X, y).pairs_.equals(expected)


def test_sparse_input_is_as_good_as_dense(cohort):
    X, y = cohort[0].to_numpy().round(-2), cohort[1]
    dense, model = KTSPClassifier().fit(X, y), KTSPClassifier().fit(sparse.csr_array(X), y)
    pd.testing.assert_frame_equal(model.calls(sparse.csc_matrix(X)), dense.calls(X))


def test_weights_are_joined_by_id_as_labels_are(cohort):
    X, y = cohort
    model = KTSPClassifier(1).fit(X, y)
    right = (y == model.predict(X)) * 1.0
    assert model.score(X, y) < model.score(X, y[::-1], right[::-1]) == 1


def test_repeats_are_drawn_afresh_or_refused(cohort):
    calls = tsplib.cross_predict(KTSPClassifier(1), *cohort, "holdout", repeats=10)
    assert calls.groupby("repeat")["sample"].agg(tuple).nunique() == 10
    for fixed in ("loo", KFold(3)):
        with pytest.raises(InputError, match="needs random folds"):
            tsplib.cross_predict(KTSPClassifier(1), *cohort, fixed, repeats=10)


@pytest.mark.parametrize("names", [("a", "b"), (0, 1), (False, True)])
def test_predict_abstains_with_a_warning_or_guesses_a_real_class(cohort, names):
    X, y = cohort[0].copy(), np.array(names)[(cohort[1] == "relapse").astype(int)]
    model = KTSPClassifier(5, margin=0.5).fit(X, y)
    X.iloc[0] = 0
    with pytest.warns(tsplib.NoCallWarning, match="1 of 60.*are equal.*margin.*no_call='guess'"):
        called = pd.notna(abstaining := model.predict(X))
    score = model.score(X, y)
    assert score == pytest.approx(np.mean(called & (abstaining == y)))

    guessed = model.set_params(no_call="guess").predict(X)
    assert guessed.dtype == y.dtype
    assert guessed[0] == names[0]  # the commonest class
    assert (guessed[1:] == KTSPClassifier(5).fit(cohort[0], y).predict(X[1:])).all()
    assert model.score(X, y) == score
    assert model.calls(X).prediction.notna().tolist() == called.tolist()
    pipeline = make_pipeline(FunctionTransformer(), model)
    assert cross_val_score(pipeline, X, y, cv=KFold(3), scoring="f1_macro").min() > 0.7
    with pytest.raises(InputError, match="'abstain' or 'guess'"):
        model.set_params(no_call="wrong").predict(X)


@pytest.mark.parametrize("survival", [False, True])
def test_a_y_that_scikit_learn_shuffles_under_its_ids_is_an_error(cohort, survival):
    (X, y), model = cohort, KTSPClassifier(3)
    plain = y.to_numpy()
    if survival:
        y = pd.DataFrame({"time": np.arange(60) % 9 + 1 + 9 * (y == "relapse"), "event": True})
        plain, model = y.to_records(index=False), tsplib.SurvivalPairs(3)
    with pytest.raises(InputError, match=r"shuffled under its ids.*y\.to_numpy\(\)"):
        permutation_test_score(model, X, y, cv=3, n_permutations=5)
    score, shuffled, _ = permutation_test_score(model, X, plain, cv=3, n_permutations=5)
    assert shuffled.max() < score


def test_feature_names_come_from_the_argument(cohort):
    X, y = cohort
    named, plain = (tsplib.PairFeatures(3).fit(own, y) for own in (X, X.to_numpy()))
    assert (plain.get_feature_names_out(X.columns) == named.get_feature_names_out()).all()
    with pytest.raises(InputError, match="not equal to feature_names_in_"):
        named.get_feature_names_out(X.columns[::-1])
    with pytest.raises(InputError, match="should have length"):
        plain.get_feature_names_out(X.columns[1:])


def test_the_filter_keeps_genes_that_go_each_way():
    rng, y = np.random.default_rng(0), np.arange(60) % 2
    shifts = np.repeat([3, -1.5, 0], [20, 5, 175])
    model = KTSPClassifier(5, top_genes=10).fit(rng.normal(size=(60, 200)) + np.outer(y, shifts), y)
    assert (np.sort(shifts[model.pairs_[["gene_a", "gene_b"]]]) == [-1.5, 3]).all()


def test_a_tree_s_deep_pairs_get_no_adjusted_p():
    X, y = np.random.default_rng(0).normal(size=(60, 200)), np.arange(60) % 2
    adjusted = tsplib.permutation_test(tsplib.PairTreeClassifier(), X, y, 99).pairs.adjusted_p
    assert adjusted[0] > 0.05
    assert adjusted.isna().tolist() == [False] + [True] * (len(adjusted) - 1) != [False]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,5", "2,25", "NA", "3"], [1.5, 2.25, np.nan, 3]),
        (["<0.1", "2.5", " > 90", None, "45%"], [0.1, 2.5, 90, np.nan, 45]),
        ([True, False, 3], [1, 0, 3]),
        (["1", "2", "3B", ""], ["1", "2", "3b", None]),
        ([f"{age}-{age + 9}" for age in range(0, 100, 10)], None),
        (["1,234", "2,500"], "may be decimal or may group"),
        (["1.5", "2.5", "pending"], "holds 'pending'"),
        ([f"{dose} mg" for dose in range(12)], "holds '0 mg'"),
    ],
)
def test_a_clinical_column_is_numbers_or_categories_or_an_error(cells, expected):
    if isinstance(expected, str):
        with pytest.raises(InputError, match=f"'x'.*{expected}"):
            typed("x", cells)
    else:
        np.testing.assert_array_equal(typed("x", cells), expected or cells)


def test_decimal_commas_change_no_stepwise_call(cohort):
    X, y = cohort
    marker = (np.random.default_rng(0).random(60) + 0.6 * (y == "relapse")).round(2).clip(0.1)
    saved = marker.astype(str).str.replace(".", ",").replace("0,1", "<0,1")
    model = tsplib.StepwiseClassifier(["marker"], n_trees=30)
    frames = (X.assign(marker=cells) for cells in (marker, saved))
    expected, found = (model.fit(frame, y).calls(frame) for frame in frames)
    pd.testing.assert_frame_equal(found, expected)
