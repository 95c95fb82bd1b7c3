"""The pairs that a search chose, with what their rules are learnt from."""

from collections.abc import Sequence
from operator import truediv
from typing import NamedTuple

import numpy as np

from tsplib.classifiers.contrasts import Contrasts
from tsplib.classifiers.rule import Pair
from tsplib.data.training import Training
from tsplib.parallel import pieces
from tsplib.search.bits import WORD, count_set, pack_bits
from tsplib.search.query import GAP, GAP_UNIT, GENE_A, SCORE, SCORE_UNIT, TASK, first_of_each_task


class Counts(NamedTuple):
    """A pair's training samples with A < B (a in class 1, b in class 0), and the class sizes.

    With weights these are effective numbers: a / n1 is the weighted share, and n1 the number of
    equal samples that would give it the same variance.
    """

    column_a: int
    column_b: int
    a: float
    b: float
    n1: float
    n0: float
    tie_share: float
    rank_gap: float
    delta: int | None = None  # with weights: exactly as the search had it, in its unit

    def score(self, weighted: bool = True) -> tuple[float, float]:
        """Delta, or else gamma, as a whole numerator and denominator."""
        a, b, n1, n0 = self[2:6]
        if self.delta is not None:
            return self.delta, SCORE_UNIT
        if weighted:
            return abs(a * n0 - b * n1), n0 * n1
        return 2 * (max(a, b) + max(n1 - a, n0 - b)) - n0 - n1, 2 * (n0 + n1)

    def pair(
        self, data: Training, target: int, weighted: bool = True, every_tie: bool = False
    ) -> Pair:
        """The pair's rule for the class `target` against the rest.

        A tie is evidence only where training saw enough of them to learn what they mean.
        """
        if weighted:
            if_less = self.a * self.n0 > self.b * self.n1
            otherwise = not if_less
        else:
            if_less, otherwise = self.a >= self.b, self.n1 - self.a >= self.n0 - self.b
        names = data.call_names
        calls = (names[0] if len(names) == 2 else None, names[target])
        genes = data.genes[self.column_a], data.genes[self.column_b]
        score, tie_votes = truediv(*self.score(weighted)), every_tie or self.tie_share >= 0.1
        return Pair(*genes, score, calls[if_less], calls[otherwise], tie_votes, self.rank_gap)


def count_chosen(
    data: Training, tasks: Contrasts, shards: Sequence[np.ndarray], depth: int
) -> list[list[Counts]]:
    """Each task's disjoint pairs, best first, from each shard of a search at least as deep."""
    rows = shards[0]
    if len(shards) > 1:
        from tsplib.search.engine import merge_shards

        rows = merge_shards(shards, depth)
    rows = first_of_each_task(rows, depth)
    task, columns = rows[:, TASK], data.id_order[rows[:, GENE_A:]]
    # Folds mostly choose the same pairs, so each distinct pair is compared once.
    distinct, which = np.unique(columns @ [len(data.genes), 1], return_inverse=True)
    first, second = np.divmod(distinct, len(data.genes))
    less, equal = np.empty((2, len(distinct), -(-len(data) // WORD)), np.int32)
    for part in pieces(len(distinct), len(data)):
        a, b = data.values[:, first[part]].T, data.values[:, second[part]].T
        less[part], equal[part] = pack_bits(a < b), pack_bits(a == b)
    if tasks.weights is None:
        figures = _counted(tasks.labels, rows, less, equal, which)
    else:
        figures = _weighed(tasks.weights, data.weights, rows, less, equal, which)
    chosen: list[list[Counts]] = [[] for _ in tasks.labels]
    for number, *row in zip(*(x.tolist() for x in (task, *columns.T, *figures)), strict=True):
        chosen[number].append(Counts(*row))
    return chosen


def _counted(
    labels: np.ndarray, rows: np.ndarray, less: np.ndarray, equal: np.ndarray, which: np.ndarray
) -> tuple[np.ndarray, ...]:
    members = np.stack([pack_bits(labels == 1), pack_bits(labels == 0)], axis=1)
    counts, ties = np.empty((2, len(rows), 2), np.int64)
    for part in pieces(len(rows), less.shape[1]):
        own = members[rows[part, TASK]]
        counts[part], ties[part] = (count_set(x[which[part], None] & own) for x in (less, equal))
    n1, n0 = count_set(members)[rows[:, TASK]].T
    return *counts.T, n1, n0, ties.sum(axis=1) / (n0 + n1), -rows[:, GAP] / (2 * n0 * n1)


def _weighed(
    weights: np.ndarray,
    repeats: np.ndarray | None,
    rows: np.ndarray,
    less: np.ndarray,
    equal: np.ndarray,
    which: np.ndarray,
) -> tuple[np.ndarray, ...]:
    sides = np.stack([weights.clip(0), -weights.clip(max=0)], axis=1)
    repeats = np.ones(weights.shape[1]) if repeats is None else np.maximum(repeats, 1e-300)
    sizes = (1 / (sides**2 / repeats).sum(axis=2))[rows[:, TASK]]
    shares, ties = np.empty((len(rows), 2)), np.empty(len(rows))
    for part in pieces(len(rows), weights.shape[1]):
        below, tied = (
            np.unpackbits(
                x[which[part]].view(np.uint8), axis=1, count=len(repeats), bitorder="little"
            )
            for x in (less, equal)
        )
        own = sides[rows[part, TASK]]
        used = own.any(axis=1) * repeats
        shares[part], ties[part] = (
            (own * below[:, None]).sum(axis=2),
            (tied * used).sum(1) / used.sum(1),
        )
    return *(shares * sizes).T, *sizes.T, ties, -rows[:, GAP] / (2 * GAP_UNIT), -rows[:, SCORE]
