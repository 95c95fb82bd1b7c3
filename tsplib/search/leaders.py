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

from tsplib.search.jit import inlined, kernel

TASK, SCORE, GAP, GENE_A, GENE_B = 0, -4, -3, -2, -1
PLAIN_WIDTH = 5
# What a row does: joins the disjoint pairs; is the last that counts for its gene or its task.
DISJOINT, CLOSES_A, CLOSES_B, CLOSES_TASK = 1, 2, 4, 8


class Leaders(NamedTuple):
    rows: np.ndarray
    roles: np.ndarray


def no_leaders(width: int) -> Leaders:
    return Leaders(np.empty((0, width), np.int64), np.empty(0, np.int8))


def concatenate(parts: Sequence[np.ndarray]) -> np.ndarray:
    """Rows from several scans. Their criteria may differ in length; leading zeros even that."""
    if len(parts) == 1:
        return parts[0].copy()
    width = max((rows.shape[1] for rows in parts), default=PLAIN_WIDTH)
    padded = [np.insert(rows, [1] * (width - rows.shape[1]), 0, axis=1) for rows in parts]
    return np.concatenate([no_leaders(width).rows, *padded])


def merge(leaders: Leaders, rows: np.ndarray, depth: int) -> Leaders:
    """The leaders after seeing `rows`, which may be in any order and are overwritten."""
    merged = np.empty((len(leaders.rows) + len(rows), rows.shape[1]), np.int64)
    _sort(rows, merged)
    _merge_runs(leaders.rows, rows, merged)
    roles = np.empty(len(merged), np.int8)
    state = np.full((merged[:, GENE_A:].max(initial=0) + 1, 3), -1, np.int32)
    kept = _thin(merged, 2 * depth - 1, roles, state)
    return Leaders(merged[:kept], roles[:kept])


@inlined
def precedes(first: np.ndarray, second: np.ndarray) -> bool:
    for column in range(len(first)):
        if first[column] != second[column]:
            return first[column] < second[column]
    return False


@inlined
def copy_row(source: np.ndarray, target: np.ndarray) -> None:
    for column in range(len(source)):
        target[column] = source[column]


@kernel
def _merge_runs(left: np.ndarray, right: np.ndarray, out: np.ndarray) -> None:
    i = j = 0
    for position in range(len(left) + len(right)):
        if i == len(left) or (j < len(right) and precedes(right[j], left[i])):
            copy_row(right[j], out[position])
            j += 1
        else:
            copy_row(left[i], out[position])
            i += 1


@kernel
def _sort(rows: np.ndarray, spare: np.ndarray) -> None:
    """A merge sort of whole rows; np.lexsort takes several times as long."""
    count, run = len(rows), 1
    while run < count:
        for _ in range(2):  # there and back, so that the result ends up in `rows`
            for start in range(0, count, 2 * run):
                middle, stop = min(start + run, count), min(start + 2 * run, count)
                _merge_runs(rows[start:middle], rows[middle:stop], spare[start:stop])
            rows, spare, run = spare, rows, 2 * run


@kernel
def _thin(rows: np.ndarray, enough: int, roles: np.ndarray, state: np.ndarray) -> int:
    """Move the sorted rows that still count to the front. `state` is per gene."""
    seen_in, pairs, taken = 0, 1, 2
    kept, task, n_disjoint = 0, -1, 0
    for row in rows:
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
