"""Each sample's order of genes, which is all that a pair rule looks at."""

from dataclasses import dataclass

import numpy as np

from tsplib.parallel import parallel_map, spans
from tsplib.search.jit import kernel

_LAST = np.iinfo(np.int64).max
_STRIP = 16  # samples ranked together: one cache line of each gene's ranks


@dataclass(frozen=True)
class Ranks:
    """Twice the average rank (from 0) of each gene within each sample, so ties stay integers."""

    doubled: np.ndarray  # int32, genes x samples
    lowest: np.ndarray  # int32, the doubled rank of each sample's smallest value
    id_order: np.ndarray  # the genes in the order of their ids, which breaks the last ties


def rank_samples(values: np.ndarray, id_order: np.ndarray) -> Ranks:
    """Rank a samples x genes matrix that has no NaN.

    NumPy sorts integers several times faster than it argsorts. So the gene's position replaces
    the last bits of its value in one key, and a second pass brings those bits back.
    """
    n_samples, n_genes = values.shape
    ranks = Ranks(np.empty((n_genes, n_samples), np.int32), np.empty(n_samples, np.int32), id_order)
    bits = n_genes.bit_length()
    strip = _STRIP * max(1, 2048 // n_genes)

    def rank_span(span: range) -> None:
        shape = (min(strip, len(span)), n_genes)
        buffers = np.empty(shape), np.empty(shape, np.int64), np.empty(shape, np.int32)
        for start in span[::strip]:
            stop = min(start + strip, span.stop)
            rows, keys, doubled = (buffer[: stop - start] for buffer in buffers)
            np.add(values[start:stop], 0.0, out=rows)  # adding 0 turns -0.0 into 0.0
            raw, counts = rows.view(np.int64), np.empty(len(rows), np.int64)
            _make_keys(raw, bits, keys, counts)
            keys[:, : counts.max()].sort()
            if not _restore_bits(raw, bits, keys, counts):
                keys[:, : counts.max()].sort(kind="stable")  # nearly in order, so linear
            _assign_ranks(keys, counts, bits, doubled, ranks.doubled, start)
            ranks.lowest[start:stop] = n_genes - counts - 1

    parallel_map(rank_span, spans(n_samples, 10 * n_genes, step=_STRIP))
    return ranks


@kernel
def _make_keys(raw: np.ndarray, bits: int, keys: np.ndarray, counts: np.ndarray) -> None:
    """Keys for the values above each row's minimum: the zeros of count data need no sorting."""
    for row in range(raw.shape[0]):
        smallest = _LAST
        for gene in range(raw.shape[1]):
            ordered = raw[row, gene] ^ ((raw[row, gene] >> 63) & _LAST)  # sorts as the float does
            raw[row, gene] = ordered
            smallest = min(smallest, ordered)
        count = 0
        for gene in range(raw.shape[1]):
            keys[row, np.uint64(count)] = (raw[row, gene] >> bits << bits) | gene
            count += raw[row, gene] != smallest
        for rest in range(count, raw.shape[1]):
            keys[row, np.uint64(rest)] = _LAST
        counts[row] = count


@kernel
def _restore_bits(raw: np.ndarray, bits: int, keys: np.ndarray, counts: np.ndarray) -> bool:
    """Rewrite sorted keys as (which leading bits, last bits, gene); say if they are in order."""
    low = (1 << bits) - 1
    in_order = True
    for row in range(keys.shape[0]):
        run, leading, last = 0, _LAST, -1
        for position in range(counts[row]):
            key = keys[row, position]
            run += key >> bits != leading
            leading = key >> bits
            value = (run << bits) | (raw[row, np.uint64(key & low)] & low)
            in_order &= value >= last
            last = value
            keys[row, position] = (value << bits) | (key & low)
    return in_order


@kernel
def _assign_ranks(
    keys: np.ndarray, counts: np.ndarray, bits: int, rows: np.ndarray, out: np.ndarray, start: int
) -> None:
    n_genes = keys.shape[1]
    low = (1 << bits) - 1
    for row in range(keys.shape[0]):
        count = counts[row]
        n_lowest = n_genes - count
        for gene in range(n_genes):
            rows[row, gene] = n_lowest - 1
        # Forwards for the start of each tie, backwards for its end. Masks stand in for
        # branches, which ties would make unpredictable.
        edge, last = 0, -1
        for position in range(count):
            key = keys[row, position]
            edge += (position - edge) & -int(key >> bits != last)
            last = key >> bits
            keys[row, position] = (edge << bits) | (key & low)
        last = -1
        for step in range(count):
            position = count - 1 - step
            key = keys[row, np.uint64(position)]
            edge += (position - edge) & -int(key >> bits != last)
            last = key >> bits
            rows[row, np.uint64(key & low)] = 2 * n_lowest + last + edge
    for gene in range(n_genes):
        for row in range(keys.shape[0]):
            out[gene, np.uint64(start + row)] = rows[row, gene]
