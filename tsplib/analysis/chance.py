"""An analysis's tests against chance. Classifiers that rest on one search share its test."""

import hashlib
import json
from collections.abc import Iterable
from functools import partial
from typing import Any

from tsplib.analysis.fitting import Material, Spec, method_of, shares_genes, without_sharing
from tsplib.analysis.null import Null
from tsplib.analysis.permutation import SearchTest
from tsplib.analysis.shuffled_evaluation import evaluation_test
from tsplib.analysis.splits import named_folds
from tsplib.classifiers.pair_search import PairSearch
from tsplib.data.training import Training
from tsplib.shards import WHOLE, Shard

Key = tuple[bool, str]  # by Delta or not, and the confounder held fixed; "" stands for none


def digest(settings: Any) -> str:
    return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:16]


def searches_of(specs: Iterable[Spec], permutations: Any) -> dict[str, Spec]:
    """The searches to redo, by name. All go by Delta, and by gamma too if a classifier does."""
    searches: dict[str, dict[str, Any]] = {}
    for spec in specs if permutations else ():
        if search := method_of(spec).pair_search():
            given = search.narrowing() | {"shared_genes": shares_genes(spec) or None}
            options = {key: value for key, value in given.items() if value is not None}
            name = f"pairs-{digest(options)}" if options else "pairs"
            own = searches.setdefault(name, {"gamma": False, "options": options})
            own["gamma"] |= not search.weighted
    return dict(searches)


def permute(material: Material, search: Spec, permutations: Any, seed: int, shard: Shard) -> Any:
    """One shard, for `finish`. The search by Delta serves both pair and panel, and confounders."""
    data, narrowing = material.data_for(search), without_sharing(search)["options"]
    by_delta = SearchTest(PairSearch(**narrowing, panel=True), permutations, seed)
    tests = {(True, ""): by_delta}
    tests |= {(True, name): by_delta.within(x) for name, x in material.confounders(seed).items()}
    if search["gamma"] and len(data.classes) == 2:
        tests[False, ""] = SearchTest(PairSearch(**narrowing, weighted=False), permutations, seed)
    if shard == WHOLE:
        return {key: test.run(data) for key, test in tests.items()}
    return {key: (test, test.search(data, shard)) for key, test in tests.items()}


def finish(data: Training, shards: list[Any]) -> dict[Key, dict[str, Null]]:
    """The nulls of each kind of test."""
    if len(shards) == 1:
        return shards[0]
    return {
        key: test.run(data, [shard[key][1] for shard in shards])
        for key, (test, _) in shards[0].items()
    }


def permute_evaluation(
    material: Material, spec: Spec, permutations: int, folds: Any, seed: int
) -> dict[str, Null]:
    """By the confounder held fixed."""
    method, data = method_of(spec, seed), material.data_for(spec)
    if not method.suits(data):
        return {}
    split = partial(named_folds, "kfold", material.cohort, seed=seed, folds=folds)
    return {
        name: evaluation_test(method, data, split, permutations, seed, strata)
        for name, strata in {"": None, **material.confounders(seed)}.items()
    }
