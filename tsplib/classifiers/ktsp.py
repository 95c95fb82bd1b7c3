"""k-TSP: the first k disjoint pairs vote; with many classes, one panel per class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from tsplib.classifiers.contrasts import full_contrasts
from tsplib.classifiers.counts import Counts, count_chosen
from tsplib.classifiers.curves import coverage_curve
from tsplib.classifiers.method import Method, Rows, check_count, check_share
from tsplib.classifiers.pair_search import Narrowing, PairSearch, find
from tsplib.classifiers.panel_size import choose_panel_size
from tsplib.classifiers.rule import Calls, Pair, Rule
from tsplib.classifiers.votes import Votes
from tsplib.data.training import Training
from tsplib.errors import InputError
from tsplib.progress import progress
from tsplib.shards import Shard

MOST_PAIRS = 1000  # the leaders of a fold can reach 8 k**2 rows


@dataclass(frozen=True, kw_only=True)
class KTSP(Narrowing, Method):
    name: ClassVar[str] = "ktsp"
    source: ClassVar[str] = "Geman et al. 2004; Tan et al. 2005"
    recommended: ClassVar[bool] = True

    k: int | str = "auto"
    max_k: int = 25
    margin: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.k != "auto":
            check_count("k, unless 'auto',", self.k, 1)
        check_count("max_k", self.max_k, 1)
        check_share("margin", self.margin)
        if self.leading_pairs > MOST_PAIRS:
            raise InputError(
                f"a panel is limited to {MOST_PAIRS:,} pairs, not {self.leading_pairs:,}"
            )

    @property
    def leading_pairs(self) -> int:
        return int(self.max_k if self.k == "auto" else self.k)

    @property
    def _size(self) -> str:
        return f"up to {self.k}" if self.k != "auto" else f"an odd number of at most {self.max_k}"

    def description(self) -> str:
        return f"a vote of {self._size} disjoint top-scoring pairs for each class against the rest"

    def pair_search(self) -> PairSearch:
        return PairSearch(**self.narrowing(), panel=True)

    def curves(
        self, calls: Calls, truth: np.ndarray, rule: Rule, data: Training
    ) -> dict[str, Rows]:
        training = rule.call(data.samples(), data.classes)
        return {"abstention": coverage_curve(calls, truth, training, data.labels, len(data.genes))}

    def search(self, data: Training, masks: np.ndarray, shard: Shard) -> list[np.ndarray]:
        with progress("searching gene pairs", len(data.targets()), share=1):
            labellings = (full_contrasts(data, target, masks) for target in data.targets())
            return [
                find(data, self.query(data, x, depth=self.leading_pairs), shard) for x in labellings
            ]

    def select(self, data: Training, masks: np.ndarray, shards: Sequence[Any]) -> list[Rule]:
        found = {
            target: count_chosen(
                data, full_contrasts(data, target, masks), parts, self.leading_pairs
            )
            for target, parts in zip(data.targets(), zip(*shards, strict=True), strict=True)
        }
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
            panel = [counts for counts in found[target] if counts.score()[0]]
            if self.k == "auto" and panel:
                panel = panel[: choose_panel_size(panel, n_genes)]
            pairs += [counts.pair(data, target) for counts in panel]
        if not pairs:  # no pair tells the classes apart: always call the largest
            sizes = (members & mask).sum(axis=1)
            largest = data.classes[max(appearing, key=lambda label: sizes[label])]
            best = found[1][0].pair(data, 1, every_tie=True)
            pairs = [replace(best, if_less=largest, otherwise=largest)]
        return Votes(pairs, float(self.margin))
