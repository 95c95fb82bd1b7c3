"""Work that is shared or cut short gives what the whole work would."""

import numpy as np
import pandas as pd
import pytest

import tsplib
from tsplib.analysis.fitting import searchers
from tsplib.analysis.permutation import SearchTest
from tsplib.classifiers.pair_search import PairSearch
from tsplib.data.cohort import Cohort
from tsplib.shards import Shard

QUICK = {"classifiers": ["ktsp"], "evaluations": ["kfold"], "kfold": {"repeats": 2}}


@pytest.mark.parametrize(
    ("effect", "counts"), [(0, [31, 31]), (1.05, [1000, 127]), (4, [127, 127])]
)
def test_permutations_go_on_only_where_there_is_doubt(effect, counts):
    X, y = tsplib.simulate_cohort(samples=60, genes=200, effect=effect)
    staged = tsplib.analyse(X, y, **QUICK).permutations
    assert staged.n_permutations.tolist() == counts
    for row, count in enumerate(counts):
        fixed = tsplib.analyse(X, y, **QUICK, permutations=count).permutations
        assert staged.iloc[row].equals(fixed.iloc[row])


@pytest.mark.parametrize("effect", [0, 1.05, 4])
def test_shards_stop_where_the_whole_search_does(effect):
    X, y = tsplib.simulate_cohort(samples=60, genes=500, effect=effect)
    data, test = Cohort.of_array(X.to_numpy(), y).training(), SearchTest(PairSearch(panel=True))
    sharded = test.run(data, [test.search(data, Shard(number, 2)) for number in range(2)])
    for kind, whole in test.run(data).items():
        assert np.array_equal(sharded[kind].scores, whole.scores)
        assert sharded[kind].p_value == whole.p_value


def test_stopping_early_keeps_p_valid():
    rng, labels = np.random.default_rng(0), np.arange(30) % 2
    cohorts = (Cohort.of_array(rng.normal(size=(30, 12)), labels) for _ in range(300))
    nulls = [SearchTest(PairSearch()).run(cohort.training())["pair"] for cohort in cohorts]
    assert {len(null.scores) for null in nulls} == {31, 127, 1000}
    for level in (0.05, 0.1, 0.25, 0.5):
        rate = np.mean([null.p_value <= level for null in nulls])
        assert abs(rate - level) < 3 * np.sqrt(level * (1 - level) / len(nulls))


def test_a_given_number_of_permutations_is_met_where_some_cannot_be_scored():
    X, _ = tsplib.simulate_cohort(samples=8, genes=30)
    y = pd.DataFrame({"time": [2, 1, 1, 2, 2, 2, 2, 2], "event": [1, 0, 0, 1, 1, 1, 1, 0]})
    design = {"groups": [0, 2, 2, 3, 3, 3, 3, 4], "cohorts": [2, 1, 1, 1, 2, 0, 2, 0]}
    test = tsplib.permutation_test(tsplib.SurvivalPairs(1), X, y, 50, **design)
    assert test.n_permutations == 50
    assert test.p_value > 0.5  # over half of them count as doing as well


def test_classifiers_that_share_a_search_get_the_pairs_of_their_own():
    X, y = tsplib.simulate_cohort(samples=40, genes=300, effect=1.2)
    options = {
        "tsp2": ("tsp2", {}),
        "three": ("ktsp", {"k": 3}),
        "ktsp": ("ktsp", {}),
        "tsp1": ("tsp1", {}),
        "inner": ("ctsp2_3", {}),
        "filtered": ("tsp2", {"top_genes": 20}),
    }
    specs = {n: {"name": n, "method": method, "options": x} for n, (method, x) in options.items()}
    assert list(searchers(specs).values()) == ["ktsp"] * 3 + ["tsp1", "inner", "filtered"]
    settings = {"permutations": 19, "kfold": {"repeats": 2}}
    together = tsplib.analyse(X.round(-1), y, classifiers=list(specs.values()), **settings).pairs
    for name in ("tsp2", "three", "filtered"):
        alone = tsplib.analyse(X.round(-1), y, classifiers=[specs[name]], **settings).pairs
        assert together[together.classifier == name].reset_index(drop=True).equals(alone)
