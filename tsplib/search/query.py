"""A question for the search, and the columns of its answer. Importing it loads no compiler."""

from dataclasses import dataclass

import numpy as np

TASK, SCORE, GAP, GENE_A, GENE_B = 0, -4, -3, -2, -1  # see `leaders`
SCORE_UNIT, GAP_UNIT = 1 << 32, 1 << 16  # with weights: a perfect score, and one doubled rank


@dataclass(frozen=True)
class Query:
    """What to look for. Genes are given by their places in id order."""

    labels: np.ndarray  # int8, tasks x samples: 0, 1, or -1 if left out; each task has 0s and 1s
    genes: np.ndarray  # those to search, sorted
    weighted: bool = True
    depth: int = 1  # disjoint pairs wanted
    inner_folds: np.ndarray | None = None  # tasks x samples; orders by cross-validated risk
    top_genes: int | None = None  # search only each task's best genes by Wilcoxon's statistic
    allowed: np.ndarray | None = None  # pairs x 2, in either order
    weights: np.ndarray | None = None  # tasks x samples, with the signs of `labels`; see `weights`
    shuffled: bool = False  # the weighted tasks are permutations


def first_of_each_task(rows: np.ndarray, count: int) -> np.ndarray:
    return rows[np.arange(len(rows)) - np.searchsorted(rows[:, TASK], rows[:, TASK]) < count]
