"""k-TSP: the first k disjoint pairs vote; with many classes, one panel per class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from tsplib.classifiers.counts import Counts
from tsplib.classifiers.curves import coverage_curve
from tsplib.classifiers.disjoint_pairs import DisjointPairs
from tsplib.classifiers.method import Rows, check_share
from tsplib.classifiers.rule import Calls, Pair, Rule
from tsplib.classifiers.votes import Votes
from tsplib.data.training import Training


@dataclass(frozen=True, kw_only=True)
class KTSP(DisjointPairs):
    name: ClassVar[str] = "ktsp"
    source: ClassVar[str] = "Geman et al. 2004; Tan et al. 2005"
    recommended: ClassVar[bool] = True

    margin: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_share("margin", self.margin)

    def description(self) -> str:
        return f"a vote of {self._size} disjoint top-scoring pairs for each class against the rest"

    def curves(
        self, calls: Calls, truth: np.ndarray, rule: Rule, data: Training
    ) -> dict[str, Rows]:
        training = rule.call(data.samples(), data.classes)
        return {"abstention": coverage_curve(calls, truth, training, data.labels, len(data.genes))}

    def select(self, data: Training, masks: np.ndarray, shards: Sequence[Any]) -> list[Rule]:
        found = self._leaders(data, masks, shards)
        n_genes = len(self.candidates(data)[0])
        members = data.labels == np.arange(len(data.classes))[:, None]
        return [
            self._rule(
                data, members, mask, {target: found[target][fold] for target in found}, n_genes
            )
            for fold, mask in enumerate(masks)
        ]

    def _rule(
        self,
        data: Training,
        members: np.ndarray,
        mask: np.ndarray,
        found: dict[int, list[Counts]],
        n_genes: int,
    ) -> Rule:
        # Classes go by first appearance, so that no tie depends on their names.
        appearing = np.argsort((members & mask).argmax(axis=1)).tolist()
        pairs: list[Pair] = []
        for target in (target for target in appearing if target in found):
            pairs += self._voters(data, target, found[target], n_genes)
        if not pairs:  # no pair tells the classes apart: always call the largest
            sizes = (members & mask).sum(axis=1)
            largest = data.classes[max(appearing, key=lambda label: sizes[label])]
            best = found[1][0].pair(data, 1, every_tie=True)
            pairs = [replace(best, if_less=largest, otherwise=largest)]
        return Votes(pairs, float(self.margin))
