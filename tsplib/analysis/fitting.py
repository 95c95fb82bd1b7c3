"""A classifier of an analysis: the genes that it may use, and its rule on each training set."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from tsplib.analysis.confounders import find_confounders
from tsplib.analysis.splits import Folds
from tsplib.classifiers.method import Method
from tsplib.classifiers.registry import build_method
from tsplib.classifiers.rule import Rule
from tsplib.data.cohort import Cohort
from tsplib.data.training import Training
from tsplib.shards import Shard

Spec = Mapping[str, Any]  # a method and its options, as a config gives them


def method_of(spec: Spec, seed: int = 0) -> Method:
    return build_method(without_sharing(spec), seed)


def without_sharing(spec: Spec) -> Spec:
    options = spec.get("options", {}).items()
    kept = {k: without_sharing(x) if isinstance(x, Mapping) else x for k, x in options}
    return {**spec, "options": {key: x for key, x in kept.items() if key != "shared_genes"}}


def shares_genes(spec: Spec) -> bool:
    """Whether it keeps to the genes that the other cohorts have."""
    options = spec.get("options", {})
    inner = (shares_genes(x) for x in options.values() if isinstance(x, Mapping))
    return options.get("shared_genes", any(inner))


def searchers(specs: Mapping[str, Spec]) -> dict[str, str]:
    """For each classifier, the one whose search it takes its pairs from; most take their own."""
    methods = {name: method_of(spec) for name, spec in specs.items()}
    deepest_first = sorted(specs, key=lambda name: -methods[name].leading_pairs)

    def serves(other: str, name: str) -> bool:
        first, second = (methods[x].pair_search() for x in (other, name))
        alike = first and second and first.narrowing() == second.narrowing()
        both = methods[other].leading_pairs and methods[name].leading_pairs
        return bool(alike and both) and shares_genes(specs[other]) == shares_genes(specs[name])

    return {name: next((x for x in deepest_first if serves(x, name)), name) for name in specs}


@dataclass
class Material:
    """What every step starts from: a cohort, and the others that it is tested on or shares with.

    All classifiers share its training data, so that the samples are ranked once.
    """

    cohort: Cohort
    others: Mapping[str, Cohort]
    read_lists: Callable[[Spec], Spec]  # gives a spec the genes and pairs that it names by file
    _confounders: dict[int, dict[str, np.ndarray]] = field(default_factory=dict)

    @cached_property
    def whole(self) -> Training:
        return self.cohort.training()

    @cached_property
    def shared(self) -> Training:
        kept = np.ones(len(self.cohort.genes), bool)
        for other in self.others.values():
            kept &= [bool(own) for own in self.cohort.columns_in(other)]
        return self.whole if kept.all() else self.cohort.training(kept)

    def confounders(self, seed: int) -> dict[str, np.ndarray]:
        if seed not in self._confounders:
            self._confounders[seed] = find_confounders(self.cohort, seed)
        return self._confounders[seed]

    def data_for(self, spec: Spec) -> Training:
        return self.shared if shares_genes(spec) else self.whole


@dataclass(frozen=True)
class Fitted:
    method: Method
    final: Rule  # on all samples
    by_evaluation: Mapping[str, list[Rule]]
    notes: list[str]


@dataclass
class Fitting:
    """One classifier on all training sets. Both steps give None if it does not suit the data."""

    material: Material
    evaluations: Mapping[str, Folds]
    spec: Spec
    seed: int

    def __post_init__(self) -> None:
        self.method = method_of(self.material.read_lists(self.spec), self.seed)
        self.data = self.material.data_for(self.spec)
        trainings = (folds.train for folds in self.evaluations.values())
        self.masks = np.concatenate([self.data.everyone(), *trainings])

    def search(self, shard: Shard) -> Any:
        if not self.method.suits(self.data):
            return None
        self.method.check(self.data, self.masks)
        return self.method.search(self.data, self.masks, shard)

    def select(self, shards: Sequence[Any]) -> Fitted | None:
        if not self.method.suits(self.data):
            return None
        rules = iter(self.method.select(self.data, self.masks, shards))
        final = next(rules)
        notes = self.method.notes(self.data, final)
        if self.data is not self.material.whole:
            notes.append(f"Used the {len(self.data.genes):,} genes that the test sets have too.")
        by_name = {name: [next(rules) for _ in f.names] for name, f in self.evaluations.items()}
        return Fitted(self.method, final, by_name, notes)
