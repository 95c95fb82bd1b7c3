"""The calls that each fold's rule makes on the samples it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from tsplib.analysis.splits import Folds
from tsplib.classifiers.method import Method
from tsplib.classifiers.rule import Calls, Rule
from tsplib.data.genes import Gene
from tsplib.data.outcome import Outcome
from tsplib.data.training import Samples, Training, encode
from tsplib.models.resemblance import Resemblance, overall_orders, resemblance
from tsplib.models.safeguards import (
    STRICTEST,
    detected_genes,
    flat_samples,
    learn_safeguards,
    screen,
    undetected_genes,
)
from tsplib.models.thresholds import THRESHOLDS


@dataclass(frozen=True)
class HeldOut(Calls):
    """One entry per call, by repeat and then by sample."""

    sample: np.ndarray
    fold: np.ndarray
    repeat: np.ndarray
    outcome: Outcome  # of each call's sample

    @property
    def truth(self) -> np.ndarray:
        """The position of each sample's true class."""
        return self.outcome.as_classes().labels

    @classmethod
    def of_one_rule(cls, calls: Calls, outcome: Outcome) -> "HeldOut":
        rows = np.arange(len(outcome))
        zeros = np.zeros(len(rows), int)
        return cls(**vars(calls), sample=rows, fold=zeros, repeat=zeros + 1, outcome=outcome)

    def part(self, chosen: np.ndarray) -> "HeldOut":
        own: Any = {name: x[chosen] for name, x in vars(self).items() if isinstance(x, np.ndarray)}
        details = {name: x[chosen] for name, x in self.details.items()}
        return HeldOut(**own, details=details, outcome=self.outcome.take(chosen))

    def table(self, ids: np.ndarray, folds: Sequence[Any]) -> dict[str, Any]:
        return {
            "fold": np.fromiter(folds, object)[self.fold],
            "sample": ids[self.sample],
            **self.outcome.columns(),
            **self.columns(self.outcome.call_names),
            "repeat": self.repeat,
        }


class _Screen:
    """The safeguards of each fold's model. Most calls pass the strictest ones, and need no others.

    They look at no label, so folds that leave out one sample or group use those of all samples.
    """

    def __init__(self, data: Training, folds: Folds, fold: np.ndarray, sample: np.ndarray) -> None:
        self.data, self.folds, self.fold, self.sample = data, folds, fold, sample
        self.flat = flat_samples(data.samples().values)[sample]
        self.orders = cache(lambda seen: overall_orders(data, self._rows(seen)))
        self.seen = np.full(len(fold), -1) if folds.one_by_one else fold
        self.resembling = Resemblance(
            *(np.empty(len(sample), kind) for kind in (float, float, bool))
        )
        for seen in np.unique(self.seen).tolist():
            own = self.seen == seen
            found = resemblance(data.samples(sample[own]), self.orders(seen), None, THRESHOLDS)
            for whole, part in zip(self.resembling, found, strict=True):
                whole[own] = part

    def _rows(self, seen: int) -> np.ndarray:
        return np.arange(len(self.data)) if seen < 0 else np.flatnonzero(self.folds.train[seen])

    def refused(self, rule: Rule, samples: Samples, part: slice) -> np.ndarray:
        known, flat = Resemblance(*(own[part] for own in self.resembling)), self.flat[part]
        refused = screen(rule, STRICTEST, THRESHOLDS, samples, flat, resembling=known).reasons != ""
        for seen in np.unique(self.seen[part][refused]).tolist():
            own = refused & (self.seen[part] == seen)
            learnt = learn_safeguards(rule, self.data, self._rows(seen), self.orders(seen))
            doubtful = replace(samples, rows=self.sample[part][own])
            refused[own] = screen(rule, learnt, THRESHOLDS, doubtful, flat[own]).reasons != ""
        return refused


def _failed_genes(data: Training, folds: Folds, rules: Sequence[Rule]) -> list[frozenset[Gene]]:
    """For each fold, the genes that its model would take for failed assays in its test samples."""
    failed = [frozenset[Gene]()] * len(rules)
    for fold in np.flatnonzero(folds.test.sum(axis=1) >= THRESHOLDS.fewest_samples).tolist():
        if undetected := undetected_genes(rules[fold], data.samples(folds.test[fold]), THRESHOLDS):
            detected = detected_genes(rules[fold], data, np.flatnonzero(folds.train[fold]))
            failed[fold] = frozenset(undetected).intersection(detected)
    return failed


def call_held_out(data: Training, folds: Folds, rules: Sequence[Rule]) -> HeldOut:
    fold, sample = np.divmod(np.flatnonzero(folds.test), len(data))
    failed = _failed_genes(data, folds, rules)
    behaviour = encode([(rule.behaviour(), x) for rule, x in zip(rules, failed, strict=True)])[fold]
    together = np.argsort(behaviour, kind="stable")
    fold, sample = fold[together], sample[together]
    edges = [0, *np.flatnonzero(np.diff(behaviour[together])) + 1, len(fold)]
    guard = _Screen(data, folds, fold, sample)
    calls = []
    for part in map(slice, edges, edges[1:]):
        rule, samples = rules[fold[part.start]], data.samples(sample[part])
        samples.failed = failed[fold[part.start]]
        samples.refused = guard.refused(rule, samples, part)
        calls.append(rule.call(samples, data.call_names))
    order = np.lexsort((sample, folds.repeats[fold]))
    return HeldOut(
        sample=sample[order],
        fold=fold[order],
        repeat=folds.repeats[fold][order],
        outcome=data.outcome.take(sample[order]),
        prediction=np.concatenate([call.prediction for call in calls])[order],
        scores=np.concatenate([call.scores for call in calls])[order],
        details={
            name: np.concatenate([call.details[name] for call in calls])[order]
            for name in calls[0].details
        },
    )


def cross_validate(method: Method, data: Training, folds: Folds) -> HeldOut:
    return call_held_out(data, folds, method.fit(data, folds.train))
