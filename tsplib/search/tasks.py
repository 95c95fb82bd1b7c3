"""The labellings that one scan serves: folds, permutations, or a single training set.

Both risks give a pair with counts a (class 1) and b (class 0) of A < B the integer score
max(floor, margin), where margin = |a * weight1 - b * weight0 + offset|:

    weighted            weights n0 and n1, offset 0          score = Delta * n0 * n1
    misclassification   weights 2 and 2, offset n0 - n1      score = 2 * right calls - n

The floor, |offset|, is the score of a constant rule. A perfect pair scores `top`, and each
wrong call takes its class's weight off that.
"""

from typing import NamedTuple

import numpy as np

from tsplib.search.bits import count_set, pack_bits
from tsplib.search.inner_folds import InnerFolds
from tsplib.search.vectors import LANES, aligned

WEIGHT0, WEIGHT1, OFFSET, SIZE0, SIZE1 = range(5)
CLASS1, CENTRE, REACH = range(3)


class Tasks(NamedTuple):
    """Tasks lie along the last axis, padded to whole vectors.

    The `base` labelling covers every sample that any task trains on. Pairs are screened on it.
    """

    total: int
    base_words: np.ndarray  # word x (CLASS1, CENTRE, REACH): see `_base_words`
    base_terms: np.ndarray  # WEIGHT0 ... SIZE1
    masks: np.ndarray  # class x group of 32 tasks x word x lane
    terms: np.ndarray  # (WEIGHT0 ... SIZE1) x task
    complete: bool  # no task leaves a sample out, so one class's count gives the other's
    unchanged: np.ndarray  # class x task: samples that have their base label
    change_starts: np.ndarray  # where each task's entries start in the next two
    change_samples: np.ndarray  # the samples whose label differs from the base
    change_weights: np.ndarray  # what each adds, per unit of rank, to sum1 * n0 - sum0 * n1
    inner: InnerFolds


def base_labels(labels: np.ndarray) -> np.ndarray:
    """Each sample's label in the first task that trains on it."""
    return labels[(labels >= 0).argmax(axis=0), np.arange(labels.shape[1])]


def score_terms(labels: np.ndarray, weighted: bool) -> np.ndarray:
    n0, n1 = (labels == 0).sum(axis=-1), (labels == 1).sum(axis=-1)
    if weighted:
        return np.array([n1, n0, 0 * n0, n0, n1])
    return np.array([0 * n0 + 2, 0 * n0 + 2, n0 - n1, n0, n1])


def top_score(terms: np.ndarray) -> np.ndarray:
    return terms[SIZE1].astype(np.int64) * terms[WEIGHT1] + terms[OFFSET]


def packing_order(base: np.ndarray) -> np.ndarray:
    """The labelled samples with the classes evenly mixed, so that the first words tell most."""
    by_class = [np.flatnonzero(base == label) for label in (0, 1)]
    places = np.concatenate([(np.arange(len(own)) + 0.5) / len(own) for own in by_class])
    return np.concatenate(by_class)[np.argsort(places, kind="stable")]


def _base_words(members: np.ndarray, terms: np.ndarray) -> np.ndarray:
    """With counts up to a word only, margin <= |a * weight1 - b * weight0 + CENTRE| + REACH."""
    masks = pack_bits(members)
    seen = np.cumsum(count_set(masks[..., None]), axis=1)
    down, up = (seen[:, -1:] - seen) * terms[WEIGHT0 : WEIGHT1 + 1, None]
    centre = (up - down) // 2
    return np.column_stack([masks[1], terms[OFFSET] + centre, up - centre]).astype(np.int32)


def pack_tasks(
    labels: np.ndarray, base: np.ndarray, samples: np.ndarray, weighted: bool, inner: InnerFolds
) -> Tasks:
    """`labels` is tasks x samples: 0, 1, or -1 for a sample that is left out."""
    labels, base = labels[:, samples], base[samples]
    total, n_groups = len(labels), -(-len(labels) // LANES)
    members = labels == np.arange(2)[:, None, None]
    base_members = base == np.arange(2)[:, None]

    words = pack_bits(members)
    padded = np.zeros((2, n_groups * LANES, words.shape[-1]), np.int32)
    padded[:, :total] = words
    masks = aligned(2, n_groups, words.shape[-1], LANES)
    masks[:] = padded.reshape(2, n_groups, LANES, -1).transpose(0, 1, 3, 2)
    terms = aligned(5, n_groups * LANES)
    terms[:, :total] = score_terms(labels, weighted)

    base_terms = score_terms(base, weighted)
    task, changed = np.nonzero(labels != base)
    joined = members[:, task, changed].astype(np.int64) - base_members[:, changed]
    return Tasks(
        total=total,
        base_words=_base_words(base_members, base_terms),
        base_terms=base_terms,
        masks=masks,
        terms=terms,
        complete=bool((labels >= 0).all()),
        unchanged=(members & base_members[:, None]).sum(axis=-1),
        change_starts=np.searchsorted(task, np.arange(total + 1)),
        change_samples=samples[changed],
        change_weights=joined[1] * terms[SIZE0, task] - joined[0] * terms[SIZE1, task],
        inner=inner,
    )
