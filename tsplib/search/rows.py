"""Comparing and sorting rows of integers, first column first."""

import numpy as np

from tsplib.search.jit import inlined, kernel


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


def sorted_rows(rows: np.ndarray) -> np.ndarray:
    """Several times faster than np.lexsort.

    NumPy's vector sort orders one integer per row: the row's leading bits, then its position.
    Only rows that share those bits are then compared in full.
    """
    keys, position_bits = np.zeros(len(rows), np.int64), len(rows).bit_length()
    _write_keys(rows, position_bits, keys)
    keys.sort()
    _sort_equal_keys(rows, position_bits, keys, np.empty_like(keys))
    return rows.take(keys & ((1 << position_bits) - 1), axis=0)


@kernel
def _write_keys(rows: np.ndarray, position_bits: int, keys: np.ndarray) -> None:
    free = 63 - position_bits
    for column in range(rows.shape[1] if len(rows) else 0):
        low = high = rows[0, column]
        for row in rows:
            low, high = min(low, row[column]), max(high, row[column])
        needed = 0
        while (high - low) >> needed:
            needed += 1
        used = min(needed, free)
        for position in range(len(rows)):
            leading = (rows[position, column] - low) >> (needed - used)
            keys[position] = keys[position] << used | leading
        free -= used
        if free == 0:
            break
    for position in range(len(rows)):
        keys[position] = keys[position] << position_bits | position


@kernel
def _sort_equal_keys(
    rows: np.ndarray, position_bits: int, keys: np.ndarray, spare: np.ndarray
) -> None:
    """A merge sort within each stretch of keys whose leading bits agree."""
    position, first = (1 << position_bits) - 1, 0
    for end in range(1, len(keys) + 1):
        if end < len(keys) and keys[end] >> position_bits == keys[first] >> position_bits:
            continue
        run = 1
        while run < end - first:
            for start in range(first, end, 2 * run):
                middle, stop = min(start + run, end), min(start + 2 * run, end)
                i, j = start, middle
                for out in range(start, stop):
                    right = i == middle or (
                        j < stop and precedes(rows[keys[j] & position], rows[keys[i] & position])
                    )
                    spare[out] = keys[j if right else i]
                    i, j = i + 1 - right, j + right
            copy_row(spare[first:end], keys[first:end])
            run *= 2
        first = end
