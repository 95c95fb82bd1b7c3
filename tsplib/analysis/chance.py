"""The tests against chance that a classifier gets, in an analysis and in `permutation_test`."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tsplib.analysis.fitting import Spec, method_of, shares_genes
from tsplib.analysis.null import Null
from tsplib.analysis.permutation import SearchTest
from tsplib.analysis.shuffled_evaluation import evaluation_test
from tsplib.analysis.significance import Significance, decide
from tsplib.analysis.splits import Folds
from tsplib.classifiers.method import Method
from tsplib.classifiers.pair_search import PairSearch
from tsplib.data.training import Training

Confounders = Mapping[str, np.ndarray]  # the strata of each, by its name
Key = tuple[bool, str]  # by Delta or not, and the confounder held fixed; "" stands for none


@dataclass(frozen=True)
class Chance:
    """What shuffled outcomes gave for one classifier."""

    nulls: Mapping[str, Null]  # any of "pair", "panel", "delta" (for a tsp1 pair) and "evaluation"
    tested: str | None  # the one of them that speaks for the classifier
    within: Mapping[str, Null]  # that test again, with each confounder held fixed

    @property
    def null(self) -> Null | None:
        return self.nulls[self.tested] if self.tested else None

    @property
    def p_value(self) -> float | None:
        """The one that has survived, or has not survived, every confounder."""
        significance = self.significance()
        return significance.p_value if significance else None

    @property
    def least_adjusted_p(self) -> float:
        """No pair is more significant than a result that a confounder explains."""
        significance = self.significance()
        return significance.p_value if significance and significance.confounder else 0.0

    def significance(self) -> Significance | None:
        within = {name: null.p_value for name, null in self.within.items()}
        return decide(self.null.p_value, within) if self.null else None


UNTESTED = Chance({}, None, {})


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


def search_tests(
    search: PairSearch, confounders: Confounders, count: Any, seed: int
) -> dict[Key, SearchTest]:
    """A search's own test, and one by Delta with each confounder held fixed."""
    by_delta = SearchTest(replace(search, weighted=True), count, seed)
    within = {(True, name): by_delta.within(strata) for name, strata in confounders.items()}
    return {(search.weighted, ""): SearchTest(search, count, seed), **within}


def chance_of_search(search: PairSearch, found: Mapping[Key, Mapping[str, Null]]) -> Chance:
    """`found` has what the `search_tests` gave, and perhaps those of other classifiers."""
    nulls = {kind: found[search.weighted, ""][kind] for kind in ("pair", search.tested)}
    if not search.weighted and (True, "") in found:
        nulls["delta"] = found[True, ""]["pair"]
    within = {held: own[search.tested] for (_, held), own in found.items() if held}
    return Chance(nulls, search.tested, within)


def chance_of_evaluation(
    method: Method,
    data: Training,
    split: Callable[[Training], Folds],
    confounders: Confounders,
    count: int,
    seed: int,
) -> Chance:
    """Repeat a whole evaluation on shuffled outcomes, and again with each confounder held fixed."""
    null = evaluation_test(method, data, split, count, seed)
    within = {
        name: evaluation_test(method, data, split, count, seed, strata)
        for name, strata in confounders.items()
    }
    return Chance({"evaluation": null}, "evaluation", within)
