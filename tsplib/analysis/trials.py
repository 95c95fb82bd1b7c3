"""Each classifier's held-out calls, measured: within the data set, and on other cohorts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import mode
from typing import Any

import numpy as np

from tsplib.analysis.confirmation import Confirmation, OwnTest
from tsplib.analysis.external import make_test_set
from tsplib.analysis.held_out import HeldOut, call_held_out
from tsplib.analysis.performance import combine, measure
from tsplib.analysis.results import MEAN, Evaluated
from tsplib.analysis.splits import Folds
from tsplib.analysis.stability import Choice
from tsplib.classifiers.rule import Rule
from tsplib.data.cohort import Cohort
from tsplib.data.training import Training
from tsplib.errors import naming
from tsplib.models.model import Model


class Trials:
    """The evaluations of one data set, which every classifier goes through in turn."""

    def __init__(
        self, cohort: Cohort, folds: Mapping[str, Folds], test_on: Mapping[str, Cohort], seed: int
    ) -> None:
        self.cohort, self.folds = _without_values(cohort), folds
        self.test_sets = {name: make_test_set(cohort, name, x) for name, x in test_on.items()}
        self.cautions = [
            f"Test set {n}: {caution}" for n, t in self.test_sets.items() for caution in t.cautions
        ]
        self.notes = [
            f"Test set {n}: {note}" for n, t in self.test_sets.items() for note in t.notes
        ]
        self.external_tests = {n: Confirmation(t.cohort, seed) for n, t in self.test_sets.items()}
        # The whole data set's confounders are tested with its search.
        self.internal_tests = {
            name: Confirmation(self.cohort.take(np.flatnonzero(own.test.any(axis=0))), seed, False)
            for name, own in folds.items()
            if name == "cohort" or (name == "holdout" and cohort.is_test is not None)
        }

    def internal(self, data: Training, rules: Mapping[str, Sequence[Rule]]) -> Iterator[Evaluated]:
        for name, folds in self.folds.items():
            calls, choices = call_held_out(data, folds, rules[name]), [*map(Choice.of, rules[name])]
            own_test = (
                self.internal_tests[name].test(calls) if name in self.internal_tests else None
            )
            if name == "cohort":
                yield self._by_cohort(calls, folds.names, choices, own_test)
            else:
                yield _evaluated(name, calls, self.cohort, folds.names, choices, own_test)

    def _by_cohort(
        self, calls: HeldOut, names: Sequence[str], choices: list[Choice], own_test: OwnTest | None
    ) -> Evaluated:
        parts = [
            _evaluated("cohort", calls.part(calls.fold == fold), self.cohort, names, test_set=name)
            for fold, name in enumerate(map(str, names))
        ]
        passes = [part.passes[0] for part in parts]
        measures = combine(passes, [part.calls for part in parts], self.cohort, independent=False)
        measures["test_set_p_value"] = own_test and own_test.p_value
        whole = calls, self.cohort, names, choices, passes, measures
        return Evaluated("cohort", *whole, test_set=MEAN, own_test=own_test, parts=parts)

    def external(self, model: Model, notes: list[str]) -> Iterator[Evaluated]:
        for name, test_set in self.test_sets.items():
            with naming(f"test set {name!r}"):
                calls, applied = test_set.call(model)
            notes += [f"in {name}, {note}." for note in applied.notes()]
            yield _evaluated(
                "external",
                calls,
                _without_values(test_set.cohort),
                [name],
                [Choice.of(model.rule)],
                self.external_tests[name].test(calls),
                test_set=name,
                pairs_voting=float(np.median(applied.screening.pairs_voting)),
                refusal=mode([*filter(None, applied.reasons())] or [""]),
            )


def _without_values(cohort: Cohort) -> Cohort:
    return replace(cohort, values=cohort.values[:, :0].copy(), genes=(), aliases={}, gene_names={})


def _evaluated(
    name: str,
    calls: HeldOut,
    tested: Cohort,
    fold_names: Sequence[str],
    choices: Sequence[Choice] = (),
    own_test: OwnTest | None = None,
    **rest: Any,
) -> Evaluated:
    # Calls on one patient's samples are no more independent than cross-validated ones.
    independent = name not in ("loo", "kfold") and tested.are_independent(calls.sample)
    repeats = [calls.part(calls.repeat == repeat) for repeat in np.unique(calls.repeat)]
    passes = [measure(own, tested, independent) for own in repeats]
    measures = combine(passes, repeats, tested, independent)
    if own_test:
        measures["test_set_p_value"] = own_test.p_value
    return Evaluated(
        name, calls, tested, fold_names, choices, passes, measures, own_test=own_test, **rest
    )
