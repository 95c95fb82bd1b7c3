"""The search of every vote of pairs: for each class, the first pairs that share no gene."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tsplib.classifiers.contrasts import full_contrasts
from tsplib.classifiers.counts import Counts, count_chosen
from tsplib.classifiers.method import Method, check_count
from tsplib.classifiers.pair_search import Narrowing, PairSearch, find
from tsplib.classifiers.panel_size import choose_panel_size
from tsplib.classifiers.rule import Pair
from tsplib.data.training import Training
from tsplib.errors import InputError
from tsplib.progress import progress
from tsplib.shards import Shard

MOST_PAIRS = 1000  # the leaders of a fold can reach 8 k**2 rows


@dataclass(frozen=True, kw_only=True)
class DisjointPairs(Narrowing, Method):
    k: int | str = "auto"
    max_k: int = 25

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.k != "auto":
            check_count("k, unless 'auto',", self.k, 1)
        check_count("max_k", self.max_k, 1)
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

    def pair_search(self) -> PairSearch:
        return PairSearch(**self.narrowing(), panel=True)

    def search(self, data: Training, masks: np.ndarray, shard: Shard) -> list[np.ndarray]:
        with progress("searching gene pairs", len(data.targets()), share=1):
            labellings = (full_contrasts(data, target, masks) for target in data.targets())
            return [
                find(data, self.query(data, x, depth=self.leading_pairs), shard) for x in labellings
            ]

    def _leaders(
        self, data: Training, masks: np.ndarray, shards: Sequence[Any]
    ) -> dict[int, list[list[Counts]]]:
        """For each target and then each fold, the leading disjoint pairs."""
        return {
            target: count_chosen(
                data, full_contrasts(data, target, masks), parts, self.leading_pairs
            )
            for target, parts in zip(data.targets(), zip(*shards, strict=True), strict=True)
        }

    def _voters(
        self, data: Training, target: int, leaders: list[Counts], n_genes: int
    ) -> list[Pair]:
        """Those of one fold's leaders that are to vote; none if no pair has a score."""
        voters = [counts for counts in leaders if counts.score()[0]]
        if self.k == "auto" and voters:
            voters = voters[: choose_panel_size(voters, n_genes)]
        return [counts.pair(data, target) for counts in voters]
