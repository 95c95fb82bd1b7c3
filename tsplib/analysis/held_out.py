"""The calls that each fold's rule makes on the samples it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from tsplib.analysis.splits import Folds
from tsplib.classifiers.method import Method
from tsplib.classifiers.rule import Calls, Rule
from tsplib.data.outcome import Outcome
from tsplib.data.training import Samples, Training, encode
from tsplib.models.resemblance import overall_orders, resemblance
from tsplib.models.safeguards import STRICTEST, flat_samples, learn_safeguards, screen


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
        self.resembling = np.empty((2, len(sample)))
        for seen in np.unique(self.seen).tolist():
            own = self.seen == seen
            self.resembling[:, own] = resemblance(
                data.samples(sample[own]), self.orders(seen), None
            )

    def _rows(self, seen: int) -> np.ndarray:
        return np.arange(len(self.data)) if seen < 0 else np.flatnonzero(self.folds.train[seen])

    def refused(self, rule: Rule, samples: Samples, part: slice) -> np.ndarray:
        share, least = self.resembling[:, part]
        refused = screen(rule, STRICTEST, samples, self.flat[part], (share, least)).reasons != ""
        for seen in np.unique(self.seen[part][refused]).tolist():
            own = refused & (self.seen[part] == seen)
            learnt = learn_safeguards(rule, self.data, self._rows(seen), self.orders(seen))
            doubtful = self.data.samples(self.sample[part][own])
            refused[own] = screen(rule, learnt, doubtful, self.flat[part][own]).reasons != ""
        return refused


def call_held_out(data: Training, folds: Folds, rules: Sequence[Rule]) -> HeldOut:
    fold, sample = np.divmod(np.flatnonzero(folds.test), len(data))
    behaviour = encode([rule.behaviour() for rule in rules])[fold]
    together = np.argsort(behaviour, kind="stable")
    fold, sample = fold[together], sample[together]
    edges = [0, *np.flatnonzero(np.diff(behaviour[together])) + 1, len(fold)]
    guard = _Screen(data, folds, fold, sample)
    calls = []
    for part in map(slice, edges, edges[1:]):
        rule, samples = rules[fold[part.start]], data.samples(sample[part])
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
