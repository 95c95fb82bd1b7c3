"""The rule of a prognostic signature: pairs that vote on the risk of an event."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, ClassVar, Literal

import numpy as np

from tsplib.classifiers.rule import Calls, Naming, Pair, Rule, Tally, require, two_class_calls
from tsplib.classifiers.votes import VOTE_BY_HAND, Votes
from tsplib.data.outcome import Label
from tsplib.data.training import Samples


@dataclass(frozen=True)
class Risk(Rule):
    """The risk is the share of pairs that vote "high risk"; above `cut` is that group."""

    for_survival: ClassVar[bool] = True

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

    def cut_at_median(self, risks: np.ndarray) -> "Risk":
        """Where the median is the highest risk, as with one pair, the cut goes just below it."""
        risks = risks[~np.isnan(risks)]
        cut = float(np.median(risks)) if len(risks) else 0.5
        if not (risks > cut).any():
            cut = float(risks[risks < cut].max(initial=0))
        return replace(self, cut=cut)

    def tally(self, classes: Sequence[Label]) -> Tally:
        return replace(Votes(self.pairs).tally(classes), cut=self.cut)

    def call(self, samples: Samples, classes: Sequence[Label]) -> Calls:
        risk = Votes(self.pairs).call(samples, classes).scores[:, 1]
        calls = two_class_calls(risk > self.cut, risk)
        return replace(calls, details={"risk": risk, "group": calls.columns(classes)["prediction"]})
