"""A prognostic signature: the disjoint pairs with the largest log-rank score vote on the risk."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from tsplib.classifiers.disjoint_pairs import DisjointPairs
from tsplib.classifiers.risk import Risk
from tsplib.classifiers.rule import Rule
from tsplib.classifiers.votes import Votes
from tsplib.data.training import Training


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
            rules.append(Risk(pairs, 0.5).cut_at_median(risks))
        return rules
