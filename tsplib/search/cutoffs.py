"""What a pair must reach to join the leaders, in the forms that the scan can test quickly.

Take 4 samples of class 1 and 6 of class 0. A pair with A < B in a of the first and b of the second
has the contrast |6a - 4b|, which is 24 for a perfect pair. Let the leader of the fold that leaves
out one sample of class 1 have Delta 5/6: it errs on one of the 6.

- In the fold's own terms, |6a - 3b|, a pair needs 15 of 18, or more if it would lose a tie.
- The scan sees all 10 samples. There the one error costs 4, and the sample that was left out may
  cost 6 more. So the scan drops every pair with a contrast below 24 - 4 - 6 = 14, unscored.
- Each sample on the rarer side of A < B adds at most 6, so 15 takes at least 3 of them. Two blocks
  of genes whose ranks cannot cross in 3 samples are skipped whole.

>>> from tsplib.search import inner_folds, leaders, tasks
>>> everyone = np.array([1] * 4 + [0] * 6, np.int8)
>>> fold = np.array([[-1, *everyone[1:]]], np.int8)
>>> packed = tasks.pack_tasks(fold, everyone, np.arange(10), True, inner_folds.no_inner_folds())
>>> best = leaders.merge(leaders.no_leaders(5), np.array([[0, -15, 0, 0, 1]]), depth=1)
>>> cutoffs = set_cutoffs(best, packed, n_genes=2, depth=1)
>>> print(cutoffs.contrast[:, 0, 0], cutoffs.base_contrast[0, 0], cutoffs.minority[0, 0])
[15 16] 14 3
"""

from typing import NamedTuple

import numpy as np

from tsplib.search.bits import WORD
from tsplib.search.leaders import CLOSES_A, CLOSES_B, CLOSES_TASK, DISJOINT, Leaders
from tsplib.search.query import GAP, GENE_A, GENE_B, SCORE, SCORE_UNIT, TASK
from tsplib.search.risk_bound import largest_loss
from tsplib.search.tasks import OFFSET, SIZE0, SIZE1, WEIGHT0, WEIGHT1, Tasks, top_score
from tsplib.search.vectors import aligned
from tsplib.search.weights import SCREEN_UNIT

_UNREACHABLE = np.iinfo(np.int32).max


class Cutoffs(NamedTuple):
    """Slot 0 holds the cutoffs of all pairs; a hub gene has a slot of higher ones.

    The first axis of the last three is 0 for a pair that may win a tie on its rank gap, and 1
    for a pair whose gap is too small for that.
    """

    slots: np.ndarray  # by place in id order
    keys: np.ndarray  # slot x task: the row of leaders that a pair must precede
    base_gap: np.ndarray  # slot: the base rank gap below which a pair wins no tie
    contrast: np.ndarray  # 2 x slot x task
    base_contrast: np.ndarray  # 2 x slot
    minority: np.ndarray  # 2 x slot: samples on the rarer side of A < B
    first_check: int  # the word from which on it pays to test whether a pair is still in reach


def set_cutoffs(leaders: Leaders, tasks: Tasks, n_genes: int, depth: int) -> Cutoffs:
    slots, keys, closed = _closing_rows(leaders, tasks.total, n_genes, depth)
    score, gap = (np.where(closed, -keys[..., column], 0) for column in (SCORE, GAP))
    needed = np.array([score, score + closed])
    if len(tasks.weights.exact):
        needed, base_contrast, gap, minority = _with_weights(tasks, needed, gap, n_genes)
    else:
        base_contrast, gap, minority = _with_counts(tasks, keys, closed, needed, gap, n_genes)
    contrast = aligned(2, len(keys), tasks.terms.shape[1])
    contrast[..., : tasks.total], contrast[..., tasks.total :] = needed, _UNREACHABLE
    base_contrast = base_contrast.min(axis=2).clip(0).astype(np.int64)
    return Cutoffs(
        slots=slots,
        keys=keys,
        base_gap=gap.min(axis=1) * (1 - 1e-12) - 1e-3,
        contrast=contrast,
        base_contrast=base_contrast,
        first_check=_first_check(tasks, int(base_contrast[0, 0])),
        minority=minority.min(axis=2),
    )


def _with_weights(
    tasks: Tasks, needed: np.ndarray, gap: np.ndarray, n_genes: int
) -> tuple[np.ndarray, ...]:
    """The same conditions as for counts, each lowered by what `weights` says it can be off."""
    weights, share = tasks.weights, (needed - 0.5) / SCORE_UNIT
    own, base = (
        np.where(needed > SCORE_UNIT, _UNREACHABLE, np.floor(share * SCREEN_UNIT - slack).clip(0))
        for slack in weights.slack
    )
    minority = np.ceil(share / weights.largest * (1 - 1e-9)).astype(np.int64)
    return own, base, gap - weights.gap_slack * 2 * n_genes - 3, minority


def _with_counts(
    tasks: Tasks,
    keys: np.ndarray,
    closed: np.ndarray,
    needed: np.ndarray,
    gap: np.ndarray,
    n_genes: int,
) -> tuple[np.ndarray, ...]:
    """Turn each task's cutoff into conditions on the base labelling that any taker meets.

    Contrast: a pair errs on the base at most where it errs in the task and on the samples whose
    label differs. Gap: a class's mean moves by at most the share of it that differs, times the
    range of a rank difference. Minority: a pair scores the floor if it orders all samples alike,
    and each exception adds at most the larger weight. Floats are rounded towards leniency.
    """
    terms, base = tasks.terms[:, : tasks.total].astype(np.int64), tasks.base_terms[:, None]
    top, floor = top_score(terms), np.abs(terms[OFFSET])
    weights, sizes = slice(WEIGHT0, WEIGHT1 + 1), slice(SIZE0, SIZE1 + 1)
    if len(tasks.inner.masks):
        criteria = keys[0, :, 1:SCORE]
        perfect = terms[sizes].prod(axis=0) if tasks.inner.weighted else top
        flawless = (needed[0] == perfect) & ~criteria.any(axis=1)
        loss = largest_loss(tasks.inner, criteria, terms[weights].T)
        needed[:] = np.where(flawless, top, closed * np.floor(top - loss))
        needed[1] += flawless  # only such a cutoff ends in a tie
    needed[needed <= (0 if tasks.inner.weighted else floor)] = 0  # a constant rule does as well

    changed_loss = ((base[sizes] - tasks.unchanged) * base[weights]).sum(axis=0)
    base_loss = (top - needed) * (base[weights] / terms[weights]).max(axis=0) + changed_loss
    base_contrast = top_score(base) - np.floor(base_loss + 1e-3)
    base_contrast[needed == 0] = 0
    base_contrast[needed > top] = _UNREACHABLE

    moved = (1 - tasks.unchanged / np.maximum(base[sizes], terms[sizes])).sum(axis=0)
    gap = (gap / terms[sizes].prod(axis=0) - moved * 4 * n_genes) * base[sizes].prod()
    return base_contrast, gap, -((floor - needed) // terms[weights].max(axis=0))


def _first_check(tasks: Tasks, cutoff: int) -> int:
    """The word by which nearly all pairs without signal have erred too often. For speed only."""
    offset, n0, n1 = tasks.base_terms[OFFSET:].tolist()
    down, up = int(tasks.base_sums[0, 0, n0]), int(tasks.base_sums[1, 0, n1])
    slope, spread = max(1, min(down, up)), 1.25 * (down**2 / n0 + up**2 / n1) ** 0.5
    allowance = max(0, up + offset - cutoff)
    share = ((spread + (spread**2 + 4 * slope * allowance) ** 0.5) / (2 * slope)) ** 2
    return min(int(share * (n0 + n1) / WORD), len(tasks.base_words) - 1)


def _closing_rows(
    leaders: Leaders, n_tasks: int, n_genes: int, depth: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rows, roles = leaders.rows, leaders.roles
    slots = np.zeros(n_genes, np.int32)
    keys = np.full((1, n_tasks, rows.shape[1]), np.iinfo(np.int64).max)
    closers = np.flatnonzero(roles > DISJOINT)
    rows, roles = rows[closers], roles[closers]
    last = rows[roles & CLOSES_TASK > 0]
    keys[0, last[:, TASK]] = last
    if depth > 1:
        by_a, by_b = rows[roles & CLOSES_A > 0], rows[roles & CLOSES_B > 0]
        closing = np.concatenate([by_a, by_b])
        genes = np.concatenate([by_a[:, GENE_A], by_b[:, GENE_B]])
        # A hub without a slot costs time only, so slots go to the hubs of the most tasks.
        hubs, counts = np.unique(genes, return_counts=True)
        hubs = hubs[np.argsort(-counts, kind="stable")[: 4 * depth]]
        slots[hubs] = np.arange(1, len(hubs) + 1)
        keys = keys.repeat(len(hubs) + 1, axis=0)
        placed = slots[genes] > 0
        keys[slots[genes[placed]], closing[placed, TASK]] = closing[placed]
    return slots, keys, keys[..., TASK] < n_tasks
