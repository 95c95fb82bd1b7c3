"""Could the best pair, or panel, have scored as well with the labels shuffled?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tsplib.analysis.null import WITHIN_STRATA, Null
from tsplib.analysis.shuffling import some_shuffles
from tsplib.classifiers.contrasts import Contrasts, contrasts, full_contrasts
from tsplib.classifiers.counts import Counts, count_chosen
from tsplib.classifiers.pair_search import PairSearch, find
from tsplib.data.training import Training
from tsplib.progress import progress
from tsplib.shards import WHOLE, Shard

PANEL_SIZES = (1, 3, 9)
USUAL_PERMUTATIONS, FEWEST_PERMUTATIONS = 1000, 199
_COMPARISON_BUDGET = 4e13  # 200 permutations of 20,000 genes x 500 samples
# After so many permutations, so many that do as well end a test. With the true labels, the stages
# are whole vectors of 32 tasks.
_STAGES = {31: 6, 127: 12}
_LAST_STAGE = max(_STAGES)

Merits = list[list[tuple[float, float, int]]]  # labelling x panel size: score, rank gap and pairs


@dataclass(frozen=True)
class SearchTest:
    """The whole search, narrowing included, on the true labels and under each permutation."""

    pairs: PairSearch
    count: Any = "auto"  # which stops early where the answer is clear
    seed: int = 0
    strata: np.ndarray | None = None

    @property
    def depth(self) -> int:
        return max(PANEL_SIZES) if self.pairs.panel else 1

    def permutations(self, data: Training) -> int:
        if self.count != "auto":
            return self.count
        genes = len(self.pairs.candidates(data)[0])
        searched = min(genes, self.pairs.top_genes or genes)
        each = searched**2 * len(data) * len(data.targets())
        return int(np.clip(_COMPARISON_BUDGET // each, FEWEST_PERMUTATIONS, USUAL_PERMUTATIONS))

    def within(self, strata: np.ndarray) -> "SearchTest":
        count = WITHIN_STRATA if self.count == "auto" else min(self.count, WITHIN_STRATA)
        return SearchTest(self.pairs, count, self.seed, strata)

    def search(self, data: Training, shard: Shard) -> list[np.ndarray]:
        """One shard, for `run`. It cannot know when to stop, so it covers all early stages."""
        return self._search(data, self._labellings(data, 0, self._sharded_count), shard)

    def run(self, data: Training, shards: Sequence[Any] = ()) -> dict[str, Null]:
        """The "pair" test and, if deep enough, the "panel" test. Each stops by its own result."""
        merits: Merits = []
        found: dict[str, Null] = {}
        total = self.permutations(data)
        if shards:
            merits += self._merits(data, self._labellings(data, 0, self._sharded_count), shards)
        for stage in (*_STAGES, total) if self.count == "auto" else (total,):
            if len(merits) <= stage:
                tasks = self._labellings(data, len(merits), stage)
                merits += self._merits(data, tasks, [self._search(data, tasks, WHOLE)])
            nulls = self._nulls(data, merits[: stage + 1])
            found = {k: x for k, x in nulls.items() if stage == total or _ends(x, stage)} | found
            if len(found) == len(nulls):
                break
        return {kind: found[kind] for kind in nulls}

    @property
    def _sharded_count(self) -> int:
        return _LAST_STAGE if self.count == "auto" else self.count

    def _labellings(self, data: Training, first: int, last: int) -> list[Contrasts]:
        """For each class, the tasks of those permutations; number 0 is the true labels."""
        pooled, everyone = not self.pairs.weighted, data.everyone()
        for target in data.targets():
            full_contrasts(data, target, everyone, pooled)
        orders = some_shuffles(last, data, self.strata, self.seed)
        tasks = [contrasts(data, target, everyone, orders, pooled) for target in data.targets()]
        # A shuffle of groups can leave nothing to compare. It then counts as the true labels do.
        scored = np.arange(last + 1) * np.all([own.possible() for own in tasks], axis=0)
        return [own.of_tasks(scored[first:]) for own in tasks]

    def _search(self, data: Training, tasks: list[Contrasts], shard: Shard) -> list[np.ndarray]:
        settings = {"weighted": self.pairs.weighted, "depth": self.depth}
        with progress("permuting labels", len(tasks)):
            return [find(data, self.pairs.query(data, x, **settings), shard) for x in tasks]

    def _merits(self, data: Training, tasks: list[Contrasts], shards: Sequence[Any]) -> Merits:
        """The maxima over the classes."""
        by_class = [
            count_chosen(data, labels, parts, self.depth)
            for labels, parts in zip(tasks, zip(*shards, strict=True), strict=True)
        ]
        sizes = [size for size in PANEL_SIZES if size <= self.depth]
        return [
            [max(self._mean(pairs[:size]) for pairs in own) for size in sizes]
            for own in zip(*by_class, strict=True)
        ]

    def _mean(self, pairs: list[Counts]) -> tuple[float, float, int]:
        scores = [pair.score(self.pairs.weighted) for pair in pairs]
        gap = sum(pair.rank_gap for pair in pairs) / len(pairs)
        return sum(top for top, _ in scores) / (scores[0][1] * len(pairs)), gap, len(pairs)

    def _nulls(self, data: Training, merits: Merits) -> dict[str, Null]:
        """Few samples let shuffles reach a perfect score, so the rank gap breaks ties.

        A signal may lie in one pair or in many, so the panel's test takes its most telling size,
        and allows every shuffle the same choice.
        """
        by_size = np.array(merits)[..., :2].swapaxes(0, 1)
        places = np.array([_places(own) for own in by_size])
        score = "Delta" if self.pairs.weighted else "gamma"
        score = score if data.outcome.has_classes else "log-rank score"

        def null(at: int, as_high: int) -> Null:
            scores, gaps = by_size[at].T
            first = f"mean {score} of the first {merits[0][at][2]} disjoint pairs"
            statistic = first if at else f"best {score} of any pair"
            return Null(statistic, float(scores[0]), scores[1:], int(as_high), gaps[1:])

        nulls = {"pair": null(0, places[0, 0] - 1)}
        if self.pairs.panel:
            best_first = (-np.sort(places, axis=0)).T
            most_telling = len(places) - 1 - int(places[::-1, 0].argmin())
            nulls["panel"] = null(most_telling, _places(best_first)[0] - 1)
        return nulls


def _ends(null: Null, stage: int) -> bool:
    """Whether more permutations would not change what the p says."""
    far_above = null.observed > null.scores.max() + np.ptp(null.scores) / 2
    return null.as_high >= _STAGES[stage] or (stage == _LAST_STAGE and bool(far_above))


def _places(merits: np.ndarray) -> np.ndarray:
    """For each row, how many are at least as high, first column first."""
    _, which, counts = np.unique(merits, axis=0, return_inverse=True, return_counts=True)
    return np.cumsum(counts[::-1])[::-1][which.ravel()]
