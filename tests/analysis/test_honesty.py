"""No label reaches a model from its held-out samples, and chance looks like chance."""

from dataclasses import replace
from itertools import islice

import naive
import numpy as np
import pytest
from cases import cases
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest, fisher_exact
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.model_selection import KFold, RepeatedStratifiedKFold, cross_val_predict

import tsplib
from tsplib.analysis import measures
from tsplib.analysis.permutation import SearchTest
from tsplib.analysis.shuffling import shuffles
from tsplib.classifiers.folds import deal_within
from tsplib.classifiers.pair_search import PairSearch
from tsplib.data.cohort import Cohort
from tsplib.data.twins import twin_sets
from tsplib.models.clinical_cuts import interval

MODELS = [
    tsplib.TSPClassifier("misclassification"),
    tsplib.TSPClassifier(),
    tsplib.TSPClassifier("misclassification", cv=2),
    tsplib.TSPClassifier(cv=3),
    tsplib.TSPClassifier(top_genes=6),
    tsplib.KTSPClassifier(),
    tsplib.KTSPClassifier(top_genes=6),
    tsplib.PairTreeClassifier(),
    tsplib.PairTreeClassifier(top_genes=6),
    tsplib.PairForestClassifier(n_trees=5),
    tsplib.PairForestClassifier(n_trees=5, top_genes=6),
    tsplib.ThresholdClassifier(),
    tsplib.MarginClassifier(),
    tsplib.StepwiseClassifier([0, 1], n_trees=30),
]
QUICK = st.sampled_from(MODELS[:9] + MODELS[11:13])


def training(y, groups=None, n_genes=2):
    X = np.broadcast_to(0.0, (len(y), n_genes))
    return replace(Cohort.of_array(X, y), groups=groups).training()


def permute_labels(data, count, seed):
    return data.labels[list(islice(shuffles(data, None, seed), count))]


@given(cases(samples=(8, 20), smallest_class=3), QUICK, st.integers(0, 7))
def test_a_held_out_label_never_changes_its_call(case, model, held):
    X, y = case
    flipped = y ^ (np.arange(len(y)) == held)
    first, second = (tsplib.cross_predict(model, X, labels).iloc[held] for labels in (y, flipped))
    assert (first.prediction, first.score) == (second.prediction, second.score)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_cross_predict_is_refitting_on_each_training_set(model):
    X, y = np.random.default_rng(1).normal(size=(30, 25)), np.arange(30) % 2
    expected = cross_val_predict(model, X, y, cv=KFold(3))
    assert (tsplib.cross_predict(model, X, y, KFold(3)).prediction == expected).all()


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_shuffled_labels_average_chance(model):
    rng = np.random.default_rng(0)
    found = []
    for _ in range(16):
        X, y = rng.normal(size=(60, 100)), rng.permutation(np.arange(60) % 3 == 0)
        found.append(balanced_accuracy_score(y, tsplib.cross_predict(model, X, y, 3).prediction))
    assert np.mean(found) == pytest.approx(0.5, abs=0.06)  # three standard errors


@pytest.mark.parametrize("model", [MODELS[0], MODELS[4], MODELS[5]], ids=repr)
@pytest.mark.parametrize("grouped", [False, True])
def test_p_values_are_uniform_or_conservative(model, grouped):
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(12), np.arange(12) % 3 + 1) if grouped else np.arange(24)
    found = []
    for seed in range(60):
        X = rng.normal(size=(24, 20))[groups] + rng.normal(0, 0.1, (24, 20))
        y = rng.permutation(np.arange(groups.max() + 1) % 2)[groups]
        test = tsplib.permutation_test(model, X, y, 19, seed, groups=groups if grouped else None)
        found.append(test.p_value)
    for level in (0.05, 0.2, 0.5):
        rejected = int(np.sum(np.array(found) <= level))
        assert binomtest(rejected, 60, level, alternative="greater").pvalue > 0.01


@given(cases(samples=(6, 14), genes=(2, 22)), st.integers(2, 3))
@settings(max_examples=20)
def test_null_scores_equal_the_twin(case, n_classes):
    X, y = case[0], np.arange(len(case[1])) % n_classes
    twins = twin_sets(X, np.arange(X.shape[1]), y, None)
    assume(len(set(twins)) == len(X))  # they would be shuffled together, and so otherwise
    labellings = [y, *permute_labels(training(y), 5, seed=4)]

    def merit(labels, size):
        """The best class's mean Delta of its first pairs, and then their mean rank gap."""
        found = []
        for target in range(n_classes == 2, n_classes):
            own = (labels == target).astype(int)
            pairs, d = naive.disjoint(naive.ranked_pairs(X, own), size), naive.rank_shifts(X, own)
            gaps = [abs(d[a] - d[b]) for a, b, _ in pairs]
            found.append((sum(v for *_, v in pairs) / len(pairs), sum(gaps) / len(pairs)))
        return max(found)

    merits = [[merit(labels, size) for labels in labellings] for size in (1, 3, 9)]
    places = [[sum(other >= own for other in row) for own in row] for row in merits]
    best_first = [sorted(own) for own in zip(*places, strict=True)]
    result = tsplib.permutation_test(tsplib.KTSPClassifier(3), X, y, 5, 4)
    assert [result.score, *result.null_scores] in [[float(v) for v, _ in row] for row in merits]
    assert result.p_value == sum(own <= best_first[0] for own in best_first) / 6
    assert result.pairs.empty or result.pairs.adjusted_p.min() == places[0][0] / 6


def test_a_real_signal_passes_every_test():
    X, y = tsplib.simulate_cohort(genes=100)
    assert tsplib.permutation_test(tsplib.KTSPClassifier(), X, y).p_value == 1 / 1001
    for model, cv in ((tsplib.TSPClassifier(), 3), (tsplib.ThresholdClassifier(), None)):
        result = tsplib.permutation_test(model, X, y, 19, cv=cv)
        assert (result.statistic, result.p_value) == ("held-out balanced accuracy", 0.05)


def test_large_cohorts_get_fewer_permutations():
    sizes = [(60, 7128), (500, 12_000), (1000, 60_000)]
    counts = [
        SearchTest(PairSearch()).permutations(training(np.arange(n) % 2, None, g)) for n, g in sizes
    ]
    assert counts == [1000, 555, 199]


def test_labels_move_between_pure_groups_and_within_mixed_ones():
    groups, y = np.array([0, 0, 1, 2, 2, 2, 3, 4, 3, 4]), np.array([0, 0, 1, 1, 1, 1, 0, 0, 1, 1])
    seen = {tuple(labels) for labels in permute_labels(training(y, groups), 300, 0).tolist()}
    pure = [(0, 0, 1, 1, 1, 1), (1, 1, 0, 1, 1, 1), (1, 1, 1, 0, 0, 0)]
    assert seen == {(*p, a, b, 1 - a, 1 - b) for p in pure for a in (0, 1) for b in (0, 1)}


@pytest.mark.parametrize("cv", ["loo", "holdout", "kfold", 3])
def test_no_group_is_on_both_sides(cv):
    X, y = tsplib.simulate_cohort(samples=45, genes=20)
    groups = np.random.default_rng(0).integers(0, 14, 45)
    calls = tsplib.cross_predict(tsplib.TSPClassifier(cv=2), X, y, cv, groups=groups)
    folds = calls.fold.reindex(X.index, fill_value="never held out")
    assert folds.nunique() > 1
    assert folds.groupby(groups).nunique().max() == 1
    inner = deal_within((y == "relapse").to_numpy(int), groups, groups > 2, 4, seed=0)
    assert all(len(set(inner[groups == group])) == 1 for group in set(groups))


def test_folds_that_leak_or_lack_a_class_are_refused():
    X, model = np.arange(24).reshape(8, 3) % 5, tsplib.TSPClassifier()
    with pytest.raises(tsplib.InputError, match="puts a group on both sides"):
        tsplib.cross_predict(model, X, [0, 1] * 4, [0] * 4 + [1] * 4, groups=[1, 2, 3, 4] * 2)
    with pytest.raises(tsplib.InputError, match="class 'rare' is too small"):
        tsplib.cross_predict(model, X, ["rare"] + ["usual"] * 7)
    with pytest.raises(tsplib.InputError, match="too many folds"):
        tsplib.cross_predict(model, X, [0, 1] * 4, cv=5)


def test_repeats_are_stratified_and_come_in_the_order_of_x():
    X, y = tsplib.simulate_cohort(samples=50, genes=20)
    for cv in ("kfold", RepeatedStratifiedKFold(n_repeats=2, random_state=0)):
        calls = tsplib.cross_predict(tsplib.TSPClassifier(), X, y, cv, repeats=2)
        assert calls["sample"].tolist() == 2 * X.index.tolist()
        assert calls.repeat.tolist() == [1] * 50 + [2] * 50
        assert set(calls.groupby(["fold", "truth"]).size()) == {4, 6}


@pytest.mark.parametrize("n_classes", [2, 4])
def test_auc_and_intervals_equal_the_libraries(n_classes):
    rng = np.random.default_rng(0)
    truth, counts = np.arange(50) % n_classes, rng.integers(1, 4, (50, n_classes))
    scores = counts / counts.sum(axis=1, keepdims=True)
    expected = roc_auc_score(truth, scores if n_classes > 2 else scores[:, 1], multi_class="ovr")
    assert measures.auc(truth, scores) == pytest.approx(expected)
    for right in (0, 13, 20):
        assert interval(right, 20) == pytest.approx(binomtest(right, 20).proportion_ci())


def test_a_permutation_that_empties_a_fixed_fold_is_drawn_again():
    X, y = np.random.default_rng(0).normal(size=(20, 6)), [0] * 18 + [1] * 2
    result = tsplib.permutation_test(tsplib.TSPClassifier(), X, y, 30, cv=np.arange(20) % 2)
    assert result.n_permutations == 30


def test_odd_indexes_and_folds():
    X, y = tsplib.simulate_cohort(samples=12, genes=10)
    model = tsplib.TSPClassifier()
    with pytest.raises(tsplib.InputError, match="must hold positions"):
        tsplib.cross_predict(model, X, y, [(X.index[:6], X.index[6:])])
    X = X.set_index([np.arange(12) // 2, X.index])
    assert tsplib.cross_predict(model, X, y.to_numpy()).index.tolist() == X.index.tolist()


@given(st.tuples(*[st.integers(0, 30)] * 4))
def test_the_test_set_s_p_is_fisher_s(cells):
    truth, calls = np.repeat([1, 1, 0, 0], cells), np.repeat([1, 0, 1, 0], cells)
    expected = fisher_exact(np.reshape(cells, (2, 2)), alternative="greater").pvalue
    assert measures.association_p(truth, calls) == pytest.approx(expected)
