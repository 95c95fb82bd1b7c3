"""The few pairs per task that can still be among its first `depth` disjoint ones.

A pair is a row of integers that sorts best first:

    task, [criterion digits], -score, -rank gap, gene A, gene B     (genes as places in id order)

A greedy choice has taken at most 2 * depth - 2 genes when it makes its last pick, and every better
pair holds one of them. So a pair is out for good once it follows 2 * depth - 1 disjoint pairs, or
as many pairs of one of its own genes. That holds whatever else turns up, so leaders stay few under
any ties or hubs, and those of threads and shards merge exactly.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tsplib.search.jit import kernel
from tsplib.search.query import GENE_A, GENE_B, TASK, first_of_each_task
from tsplib.search.rows import copy_row, precedes, sorted_rows

PLAIN_WIDTH = 5
# What a row does: joins the disjoint pairs; is the last that counts for its gene or its task.
DISJOINT, CLOSES_A, CLOSES_B, CLOSES_TASK = 1, 2, 4, 8


class Leaders(NamedTuple):
    rows: np.ndarray
    roles: np.ndarray
    n_genes: int = 0  # above every gene in the rows


def no_leaders(width: int) -> Leaders:
    return Leaders(np.empty((0, width), np.int64), np.empty(0, np.int8))


def concatenate(parts: Sequence[np.ndarray]) -> np.ndarray:
    """Rows from several scans. Their criteria may differ in length; leading zeros even that."""
    if len(parts) == 1:
        return parts[0]
    width = max((rows.shape[1] for rows in parts), default=PLAIN_WIDTH)
    padded = [np.insert(rows, [1] * (width - rows.shape[1]), 0, axis=1) for rows in parts]
    return np.concatenate([no_leaders(width).rows, *padded])


def merge(leaders: Leaders, rows: np.ndarray, depth: int) -> Leaders:
    """The leaders after seeing `rows`, which may be in any order."""
    room = len(leaders.rows) + len(rows)
    merged = Leaders(np.empty((room, rows.shape[1]), np.int64), np.empty(room, np.int8))
    n_genes = max(
        leaders.n_genes, *(int(rows[:, gene].max(initial=0)) + 1 for gene in (GENE_A, GENE_B))
    )
    state = np.full((n_genes, 3), -1, np.int32)
    kept = _thin(leaders.rows, sorted_rows(rows), 2 * depth - 1, merged.rows, merged.roles, state)
    return Leaders(merged.rows[:kept], merged.roles[:kept], n_genes)


def chosen(leaders: Leaders, depth: int) -> np.ndarray:
    """The rows of each task's greedy choice, once all pairs have been seen."""
    return first_of_each_task(leaders.rows[leaders.roles & DISJOINT > 0], depth)


@kernel
def _thin(
    old: np.ndarray,
    new: np.ndarray,
    enough: int,
    rows: np.ndarray,
    roles: np.ndarray,
    state: np.ndarray,
) -> int:
    """Walk two sorted lists as one, and copy the rows that still count. `state` is per gene."""
    seen_in, pairs, taken = 0, 1, 2
    kept, task, n_disjoint = 0, -1, 0
    i = j = 0
    for _ in range(len(old) + len(new)):
        if i == len(old) or (j < len(new) and precedes(new[j], old[i])):
            row, j = new[j], j + 1
        else:
            row, i = old[i], i + 1
        if row[TASK] != task:
            task, n_disjoint = row[TASK], 0
        elif n_disjoint == enough or not precedes(rows[kept - 1], row):  # or a repeat
            continue
        a, b = state[row[GENE_A]], state[row[GENE_B]]
        for gene in (a, b):
            if gene[seen_in] != task:
                gene[seen_in], gene[pairs], gene[taken] = task, 0, 0
        if a[pairs] == enough or b[pairs] == enough:
            continue
        a[pairs] += 1
        b[pairs] += 1
        role = CLOSES_A * (a[pairs] == enough) + CLOSES_B * (b[pairs] == enough)
        if not (a[taken] or b[taken]):
            a[taken] = b[taken] = 1
            n_disjoint += 1
            role += DISJOINT + CLOSES_TASK * (n_disjoint == enough)
        copy_row(row, rows[kept])
        roles[kept] = role
        kept += 1
    return kept
