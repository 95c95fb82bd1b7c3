"""A prognostic signature: the disjoint pairs with the largest log-rank score vote on the risk."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, ClassVar, Literal

import numpy as np

from tsplib.classifiers.disjoint_pairs import DisjointPairs
from tsplib.classifiers.rule import Calls, Naming, Pair, Rule, Tally, require, two_class_calls
from tsplib.classifiers.votes import VOTE_BY_HAND, Votes
from tsplib.data.outcome import Label
from tsplib.data.training import Samples, Training


@dataclass(frozen=True)
class Risk(Rule):
    """The risk is the share of pairs that vote "high risk"; above `cut` is that group."""

    pairs: Sequence[Pair]
    cut: float
    kind: Literal["risk"] = "risk"

    def sentences(self, name: Naming, classes: Sequence[Label]) -> tuple[str, str]:
        example, rule = Votes(self.pairs).sentences(name, classes)
        if (count := len(self.pairs)) > 1:
            most = int(self.cut * count + 1e-9)
            rule = f"Call high risk if over {most} of {count} gene pairs vote for it."
        return example, rule

    def by_hand(self, name: Naming, classes: Sequence[Label]) -> list[str]:
        return [
            VOTE_BY_HAND,
            "The risk is the number of votes for high risk, divided by the number of votes.",
            f"Call high risk if that is above {Fraction(self.cut).limit_denominator()}, and "
            "otherwise low risk.",
        ]

    def listed_pairs(self) -> Sequence[Pair]:
        return self.pairs

    def pair_column(self, pair: Pair) -> tuple[str, Any, Any]:
        return Votes(self.pairs).pair_column(pair)

    def check(self, classes: Sequence[Label]) -> None:
        Votes(self.pairs).check(classes)
        require(len(classes) == 2 and 0 <= self.cut <= 1, "a bad cut")

    def tally(self, classes: Sequence[Label]) -> Tally:
        return replace(Votes(self.pairs).tally(classes), cut=self.cut)

    def call(self, samples: Samples, classes: Sequence[Label]) -> Calls:
        risk = Votes(self.pairs).call(samples, classes).scores[:, 1]
        calls = two_class_calls(risk > self.cut, risk)
        return replace(calls, details={"risk": risk, "group": calls.columns(classes)["prediction"]})


@dataclass(frozen=True, kw_only=True)
class Prognosis(DisjointPairs):
    """k-TSP on martingale residuals.

    Prognosis is spread thinly over many genes, and each pair is chosen with much noise, so the
    panel may be twice as long. The rule for k still cuts it short where a few pairs stand out.
    """

    name: ClassVar[str] = "survival"
    source: ClassVar[str] = "Tan et al. 2005; Mantel 1966"
    for_survival: ClassVar[bool] = True
    recommended: ClassVar[bool] = True

    max_k: int = 51

    def description(self) -> str:
        return f"a vote of {self._size} disjoint gene pairs with the largest log-rank scores"

    def select(self, data: Training, masks: np.ndarray, shards: Sequence[Any]) -> list[Rule]:
        ((target, found),) = self._leaders(data, masks, shards).items()
        n_genes, groups = len(self.candidates(data)[0]), data.call_names
        rules: list[Rule] = []
        for mask, leaders in zip(masks, found, strict=True):
            pairs = self._voters(data, target, leaders, n_genes)
            if not pairs:  # no pair tells the patients apart, so all are of low risk
                best = leaders[0].pair(data, target, every_tie=True)
                pairs = [replace(best, if_less=groups[0], otherwise=groups[0])]
            risks = Votes(pairs).call(data.samples(mask), groups).scores[:, 1]
            rules.append(Risk(pairs, _median_cut(risks[~np.isnan(risks)])))
        return rules


def _median_cut(risks: np.ndarray) -> float:
    """Where the median is the highest risk, as with one pair, the cut goes just below it."""
    median = float(np.median(risks)) if len(risks) else 0.5
    return median if (risks > median).any() else float(risks[risks < median].max(initial=0))
