"""The labellings that one scan serves: folds, permutations, or a single training set.

Both risks give a pair with counts a (class 1) and b (class 0) of A < B the integer score
max(floor, contrast), where contrast = |a * weight1 - b * weight0 + offset|:

    weighted            weights n0 and n1, offset 0          score = Delta * n0 * n1
    misclassification   weights 2 and 2, offset n0 - n1      score = 2 * right calls - n

The floor, |offset|, is the score of a constant rule. A perfect pair scores `top`, and each
wrong call takes its class's weight off that. Tasks with a weight for each sample go through the
same scan: see `weights`.
"""

from typing import NamedTuple

import numpy as np

from tsplib.search.bits import WORD, pack_bits
from tsplib.search.inner_folds import InnerFolds, no_inner_folds
from tsplib.search.marks import Marks, mark_labels, mark_weights
from tsplib.search.risk_bound import screening_weights
from tsplib.search.vectors import LANES, aligned
from tsplib.search.weights import SCREEN_UNIT, Weights, no_weights, pack_weights

WEIGHT0, WEIGHT1, OFFSET, SIZE0, SIZE1 = range(5)
CLASS1, CENTRE, REACH = range(3)


class Tasks(NamedTuple):
    """Tasks in groups of 32, each given by how it differs from the `base` labelling.

    The base covers every sample that any task trains on, and pairs are screened on it.
    """

    total: int
    base_words: np.ndarray  # word x (CLASS1, CENTRE, REACH): see `_base_words`
    base_terms: np.ndarray  # WEIGHT0 ... SIZE1
    base_sums: np.ndarray  # class x (least, most) x count: what that many of its samples weigh
    terms: np.ndarray  # (WEIGHT0 ... SIZE1) x task, padded to whole groups
    marks: Marks
    heaviest: int  # the most that one sample adds to any task's contrast
    few_ties: int  # so many of those hardly move a pair among the others. For speed only
    unchanged: np.ndarray  # class x task: samples that have their base label
    change_starts: np.ndarray  # where each task's entries start in the next two
    change_samples: np.ndarray  # the samples whose label differs from the base
    change_weights: np.ndarray  # what each adds, per unit of rank, to sum1 * n0 - sum0 * n1
    inner: InnerFolds
    weights: Weights


def base_labels(labels: np.ndarray) -> np.ndarray:
    """The first task's labels, and the others' for the samples that it leaves out."""
    base = labels[0].copy()
    base[base < 0] = labels[:, base < 0].max(axis=0)
    return base


def changes(labels: np.ndarray, base: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The task and the sample of each label that differs from the base."""
    return np.divmod(np.flatnonzero(labels != base), len(base))


def by_class(task: np.ndarray, label: np.ndarray, total: int) -> np.ndarray:
    """Class x task: the number of entries with that label."""
    cells = (label + 1).astype(np.intp) * total + task
    return np.bincount(cells, minlength=3 * total).reshape(3, total)[1:]


def _score_terms(sizes: np.ndarray, weights: tuple[int, int] | None) -> np.ndarray:
    """By Delta, unless each class has an even weight."""
    n0, n1 = sizes
    weight0, weight1 = (n1, n0) if weights is None else (0 * n0 + weights[0], 0 * n1 + weights[1])
    return np.array([weight0, weight1, (n0 * weight0 - n1 * weight1) // 2, n0, n1])


def top_score(terms: np.ndarray) -> np.ndarray:
    return terms[SIZE1].astype(np.int64) * terms[WEIGHT1] + terms[OFFSET]


def packing_order(base: np.ndarray, sizes: np.ndarray | None = None, run: int = 1) -> np.ndarray:
    """The labelled samples with the classes evenly mixed, so that the first words tell most.

    Each class comes `run` samples at a time. Weights of the greatest `sizes` come first, which also
    leaves few distinct ones in a word.
    """
    members = [np.flatnonzero(base == label) for label in (0, 1)]
    if sizes is not None:
        members = [own[np.argsort(-sizes[own], kind="stable")] for own in members]
    runs = [(np.arange(len(own)) // run + 0.5) / max(len(own) // run, 0.1) for own in members]
    places = np.minimum(np.concatenate(runs), 1)  # what is left over goes last
    return np.concatenate(members)[np.argsort(places, kind="stable")]


def _base_words(class1: np.ndarray, weights: np.ndarray, offset: int) -> np.ndarray:
    """With the signed weights summed up to a word only, contrast <= |sum + CENTRE| + REACH."""
    ends = np.minimum(np.arange(WORD, len(weights) + WORD, WORD), len(weights)) - 1
    seen = np.cumsum([np.maximum(-weights, 0), np.maximum(weights, 0)], axis=1)[:, ends]
    down, up = seen[:, -1:] - seen
    centre = (up - down) // 2
    return np.column_stack([pack_bits(class1), offset + centre, up - centre]).astype(np.int32)


def _base_sums(class1: np.ndarray, weights: np.ndarray) -> np.ndarray:
    sums = np.zeros((2, 2, len(weights) + 1), np.int64)
    for own, members in zip(sums, (~class1, class1), strict=True):
        sizes = np.sort(np.abs(weights[members]))
        own[:, 1 : len(sizes) + 1] = np.cumsum([sizes, sizes[::-1]], axis=1)
    return sums


def pack_weighted_tasks(weights: np.ndarray, base: np.ndarray, samples: np.ndarray) -> Tasks:
    """`weights` is tasks x samples, and `base` the weights that pairs are screened on."""
    packed, rounded, entries = pack_weights(weights, base, samples)
    class1, n_groups = base[samples] > 0, -(-len(weights) // LANES)
    nothing = np.empty(0, np.int64)
    return Tasks(
        total=len(weights),
        base_words=_base_words(class1, rounded, 0),
        base_terms=np.array([-1, 1, 0, len(samples) - class1.sum(), class1.sum()]),
        base_sums=_base_sums(class1, rounded),
        terms=aligned(5, n_groups * LANES),
        marks=mark_weights(*entries),
        heaviest=int(packed.largest.max() * SCREEN_UNIT) + 1,
        few_ties=_few_ties(np.linalg.norm(base) / packed.largest.max()),
        unchanged=np.empty((2, 0), np.int64),
        change_starts=nothing,
        change_samples=nothing,
        change_weights=nothing,
        inner=no_inner_folds(),
        weights=packed,
    )


def _few_ties(spread: float) -> int:
    """From the spread of contrasts by chance, in samples of the greatest weight."""
    return int(0.25 * spread)


def pack_tasks(
    labels: np.ndarray, base: np.ndarray, samples: np.ndarray, weighted: bool, inner: InnerFolds
) -> Tasks:
    """`labels` is tasks x samples: 0, 1, or -1 for a sample that is left out."""
    total, n_groups = len(labels), -(-len(labels) // LANES)
    task, changed = changes(labels, base)
    old, new = base[changed], labels[task, changed]
    members = base[samples] == np.arange(2)[:, None]
    weights = screening_weights(inner) if weighted else (2, 2)
    base_terms = _score_terms(members.sum(axis=1), weights)
    signed = np.where(members[1], base_terms[WEIGHT1], -base_terms[WEIGHT0])
    unchanged = members.sum(axis=1, keepdims=True) - by_class(task, old, total)
    terms = aligned(5, n_groups * LANES)
    terms[:, :total] = _score_terms(unchanged + by_class(task, new, total), weights)

    heaviest = int(terms[: WEIGHT1 + 1].max())

    def weight(label: np.ndarray) -> np.ndarray:
        return (label == 1) * terms[SIZE0, task] - (label == 0) * terms[SIZE1, task]

    return Tasks(
        total=total,
        base_words=_base_words(members[1], signed, base_terms[OFFSET]),
        base_terms=base_terms,
        base_sums=_base_sums(members[1], signed),
        terms=terms,
        marks=mark_labels(labels, base, samples, (task, changed), terms[: OFFSET + 1]),
        heaviest=heaviest,
        few_ties=_few_ties(np.linalg.norm(signed) / heaviest),
        unchanged=unchanged,
        change_starts=np.searchsorted(task, np.arange(total + 1)),
        change_samples=changed,
        change_weights=weight(new).astype(np.int64) - weight(old),
        inner=inner,
        weights=no_weights(),
    )
