"""The single-pair classifiers: tsp1, tsp2 and their cross-validated forms."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from tsplib.classifiers.contrasts import full_contrasts
from tsplib.classifiers.counts import count_chosen
from tsplib.classifiers.folds import deal_within
from tsplib.classifiers.method import Method, check_count
from tsplib.classifiers.pair_search import Narrowing, PairSearch, find
from tsplib.classifiers.rule import Rule
from tsplib.classifiers.votes import Votes
from tsplib.data.training import Training
from tsplib.errors import InputError
from tsplib.shards import Shard

RISKS = ("misclassification", "weighted")


@dataclass(frozen=True, kw_only=True)
class TSP(Narrowing, Method):
    name: ClassVar[str] = "tsp"
    source: ClassVar[str] = "Geman et al. 2004; Denis"
    two_classes_only: ClassVar[bool] = True

    risk: str = "weighted"
    cv: int | None = None
    shuffle: bool = True
    random_state: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.risk not in RISKS:
            raise InputError(f"risk must be 'misclassification' or 'weighted', not {self.risk!r}")
        if self.cv is not None:
            check_count("cv", self.cv, 2)

    @property
    def weighted(self) -> bool:
        return self.risk == "weighted"

    @property
    def pools(self) -> bool:
        return not self.weighted or self.cv is not None

    @property
    def leading_pairs(self) -> int:
        return int(not self.pools)

    @classmethod
    def presets(cls) -> list[str]:
        return ["tsp1", "tsp2", "ctsp1_V", "ctsp2_V"]

    @classmethod
    def preset_options(cls, name: str) -> dict[str, Any] | None:
        if not (parts := re.fullmatch(r"tsp([12])|ctsp([12])_([0-9]+)", name)):
            return super().preset_options(name)
        return {"risk": RISKS[int(parts[1] or parts[2]) - 1], "cv": parts[3] and int(parts[3])}

    def description(self) -> str:
        errors = "with the classes counted equally" if self.weighted else "counting every sample"
        where = f" in an inner {self.cv}-fold cross-validation" if self.cv else ""
        return f"the one gene pair with the fewest errors{where}, {errors}"

    def deals_folds(self) -> bool:
        return self.cv is not None

    def pair_search(self) -> PairSearch:
        return PairSearch(**self.narrowing(), weighted=self.weighted)

    def fold_columns(self, rules: Sequence[Rule]) -> dict[str, list[Any]]:
        pairs = [rule.listed_pairs()[0] for rule in rules]
        return {"gene_a": [p.gene_a for p in pairs], "gene_b": [p.gene_b for p in pairs]}

    def check(self, data: Training, masks: np.ndarray) -> None:
        super().check(data, masks)
        if self.cv is not None:
            units = masks.sum(axis=1)
            if data.groups is not None:
                units = np.array([len(set(data.groups[mask].tolist())) for mask in masks])
            self._inner_folds(data, masks[[units.argmin()]])

    def search(self, data: Training, masks: np.ndarray, shard: Shard) -> list[np.ndarray]:
        labels, inner = full_contrasts(data, 1, masks, self.pools), self._inner_folds(data, masks)
        query = self.query(data, labels, weighted=self.weighted, inner_folds=inner)
        return [find(data, query, shard)]

    def select(self, data: Training, masks: np.ndarray, shards: Sequence[Any]) -> list[Rule]:
        labels = full_contrasts(data, 1, masks, self.pools)
        chosen = count_chosen(data, labels, [rows for (rows,) in shards], depth=1)
        # By the paper's definition, a tie is "not less".
        return [Votes([best.pair(data, 1, self.weighted, every_tie=True)]) for (best,) in chosen]

    def _inner_folds(self, data: Training, masks: np.ndarray) -> np.ndarray | None:
        if self.cv is None:
            return None
        seed = self.random_state if self.shuffle else None
        return np.array([deal_within(data.labels, data.groups, m, self.cv, seed) for m in masks])
