"""Everything found on one data set. The tables and the report are both read from this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tsplib.analysis.chance import Chance
from tsplib.analysis.confirmation import OwnTest
from tsplib.analysis.held_out import HeldOut
from tsplib.analysis.null import Null
from tsplib.analysis.performance import Row
from tsplib.analysis.stability import Choice
from tsplib.classifiers.method import Method
from tsplib.data.cohort import Cohort
from tsplib.data.genes import Gene
from tsplib.data.outcome import Label, Outcome
from tsplib.data.training import Samples
from tsplib.models.model import Model

_EVALUATIONS = {"loo": "leave-one-out", "kfold": "repeated k-fold", "holdout": "hold-out"}
MEAN = "mean"  # stands for the test set in the row of all left-out cohorts


def evaluation_name(evaluation: str, test_set: str) -> str:
    if evaluation == "cohort":
        return "leave-one-cohort-out test" if test_set == MEAN else f"left-out {test_set}"
    return _EVALUATIONS.get(evaluation) or f"test on {test_set}"


@dataclass(frozen=True, eq=False)
class Evaluated:
    """One classifier under one evaluation."""

    evaluation: str
    calls: HeldOut
    tested: Cohort  # the one that the calls' samples are in, without its values
    fold_names: Sequence[str]
    choices: Sequence[Choice]  # of each fold
    passes: Sequence[Row]  # the measures of each repeat
    measures: Row
    test_set: str = ""
    own_test: OwnTest | None = None  # where the samples were set aside for testing by design
    pairs_voting: float | None = None  # the median, in another cohort
    refusal: str = ""  # the commonest reason for no call there
    parts: Sequence["Evaluated"] = ()  # each left-out cohort

    @property
    def name(self) -> str:
        return evaluation_name(self.evaluation, self.test_set)

    @property
    def absent_classes(self) -> np.ndarray:
        if not self.tested.outcome.has_classes:
            return np.empty(0, np.intp)
        return np.setdiff1d(np.arange(self.calls.scores.shape[1]), self.calls.truth)

    @property
    def resampled(self) -> bool:
        return self.evaluation not in ("holdout", "external")


@dataclass(frozen=True)
class Finding:
    """One classifier."""

    name: str
    method: Method
    model: Model
    evaluated: Sequence[Evaluated]
    chance: Chance
    pair_null: Null | None  # the one that its pairs' scores can be set against
    cohort_deltas: Mapping[str, Sequence[float]]  # each pair's, by cohort


@dataclass(frozen=True)
class Results:
    outcome: Outcome
    n_genes: int
    cohorts: Mapping[str, int]  # their sizes, where there are several
    n_groups: int  # 0 if there are none
    gene_names: Mapping[Any, str]
    model_genes: Samples  # every sample's values of the genes in any model
    findings: Sequence[Finding]
    studies: Mapping[str, Sequence[Mapping[str, Any]]]
    confounders: Sequence[str]
    cautions: Sequence[str]  # the notes that belong on the first screen
    notes: Sequence[str]
    checksums: Mapping[str, str]

    @property
    def call_names(self) -> Sequence[Label]:
        return self.outcome.call_names

    @property
    def classes(self) -> Sequence[Label]:
        return self.outcome.as_classes().classes

    @property
    def labels(self) -> np.ndarray:
        return self.outcome.as_classes().labels

    @property
    def lead(self) -> Finding:
        """The classifier that speaks for the analysis. The choice looks at no result."""
        return min(self.findings, key=lambda finding: not finding.method.recommended)

    def gene_name(self, gene: Gene) -> str:
        symbol = self.gene_names.get(gene)
        return f"{symbol} ({gene})" if symbol else str(gene)
