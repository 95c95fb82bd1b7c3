"""Genes packed for the scan: blocks of 32 alike genes, one bit per sample and rank digit."""

from typing import NamedTuple

import numpy as np

from tsplib.parallel import parallel_map, spans
from tsplib.search.bits import WORD
from tsplib.search.jit import kernel
from tsplib.search.query import GAP_UNIT
from tsplib.search.ranks import Ranks
from tsplib.search.vectors import LANES, aligned, largest, load, splat, store
from tsplib.search.weights import gene_weights

LEVELS = 128  # steps of the rank distributions that bound a block's counts
FEWEST, MOST = 0, 1


class Blocks(NamedTuple):
    """One scan's genes and samples. A word of `planes` holds one binary digit of 32 ranks."""

    planes: np.ndarray  # block x word x digit x lane
    envelopes: np.ndarray  # block x class x (FEWEST, MOST) x level: samples at or below the level
    sizes: np.ndarray  # genes in each block; the other lanes repeat one of them
    genes: np.ndarray  # block x lane: the row of `doubled`
    ids: np.ndarray  # block x lane: the gene's place in id order
    sums: np.ndarray  # block x lane x class: sums of doubled ranks
    shifts: np.ndarray  # block x lane: sum1 * n0 - sum0 * n1, whose differences are rank gaps
    shift_ranges: np.ndarray  # block x (FEWEST, MOST)
    doubled: np.ndarray
    allowed: np.ndarray  # sorted codes of (block, block, lane, lane); empty if every pair is


def pack_blocks(
    ranks: Ranks,
    labels: np.ndarray,
    samples: np.ndarray,
    ids: np.ndarray,
    allowed: np.ndarray | None,
    copies: int,
    weights: np.ndarray | None = None,
) -> Blocks:
    """Pack the genes with the given places in id order, over the labelled `samples` in order.

    Of the genes that are lowest in every sample, `copies` are kept: such genes tie with each
    other in every respect, so only those with the first ids can be chosen.
    """
    n0, n1 = np.bincount(labels[samples], minlength=2)
    genes = ranks.id_order[ids]
    sums = np.empty((len(genes), 3), np.int64)
    whole, spare_bits = (np.empty(0, np.int64), 0) if weights is None else gene_weights(weights)
    parallel_map(
        lambda span: _sum_classes(ranks.doubled, genes, labels, whole, sums, span.start, span.stop),
        spans(len(genes), 0.3 * len(labels)),
    )
    totals = sums[:, 0] + sums[:, 1]
    shifts, unit = sums[:, 1] * n0 - sums[:, 0] * n1, n0 * n1
    if weights is not None:
        shifts, unit = sums[:, 2] >> spare_bits, GAP_UNIT
    searched = np.arange(len(genes))
    if allowed is None:
        silent = np.flatnonzero(totals == ranks.lowest[samples].sum())
        searched = np.delete(searched, silent[copies:])
    layout, sizes = _arrange(searched, totals // (n0 + n1), shifts // unit)

    n_blocks, n_words = len(sizes), -(-len(samples) // WORD)
    blocks = Blocks(
        planes=aligned(n_blocks, n_words, (len(ranks.doubled) - 1).bit_length(), LANES),
        envelopes=aligned(n_blocks, 2, 2, LEVELS),
        sizes=sizes,
        genes=genes[layout],
        ids=ids[layout],
        sums=sums[layout],
        shifts=shifts[layout],
        shift_ranges=np.column_stack([shifts[layout].min(axis=1), shifts[layout].max(axis=1)]),
        doubled=ranks.doubled,
        allowed=np.empty(0, np.int64),
    )
    first_rank = 2 * int(ranks.lowest[samples].min()) + 2

    def pack(span: range) -> None:
        word, tally = aligned(WORD, LANES), aligned(2, LEVELS, LANES)
        columns = samples, labels[samples], ranks.lowest[samples]
        _pack(blocks, *columns, first_rank, word, tally, span.start, span.stop)

    parallel_map(pack, spans(n_blocks, LANES * (1.5 * len(samples) + 50)))
    return blocks if allowed is None else only_pairs(blocks, allowed)


def _arrange(
    genes: np.ndarray, level: np.ndarray, shift: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Blocks of genes with like means in both classes, the most differential blocks first.

    Alike genes give tight bounds, and early strong pairs give high cutoffs. No result depends on
    the arrangement, but every shard must reach the same one, so no sort key has ties.
    """
    n_blocks = -(-len(genes) // LANES)
    span = len(level)
    by_level = np.sort(level[genes] * span + genes) % span
    band = np.arange(len(genes)) // (LANES * max(1, round(n_blocks**0.5)))
    offset = shift - shift.min()
    order = np.sort((band * (offset.max() + 1) + offset[by_level]) * span + by_level) % span
    layout = np.append(order, np.full(-len(order) % LANES, order[-1])).reshape(n_blocks, LANES)
    sizes = np.minimum(LANES, len(genes) - LANES * np.arange(n_blocks))
    strongest_first = np.argsort(-np.abs(shift[layout]).max(axis=1), kind="stable")
    return layout[strongest_first], sizes[strongest_first]


def only_pairs(blocks: Blocks, allowed: np.ndarray) -> Blocks:
    place = np.full(len(blocks.doubled), -1)
    real = np.flatnonzero(np.arange(LANES) < blocks.sizes[:, None])
    place[blocks.ids.ravel()[real]] = real
    earlier, later = np.sort(place[allowed], axis=1).T
    tile = later // LANES * len(blocks.sizes) + earlier // LANES
    codes = (tile * LANES + later % LANES) * LANES + earlier % LANES
    # The closing code keeps the list from being empty and ends every walk along it.
    codes = np.append(np.sort(codes[(earlier >= 0) & (earlier < later)]), np.iinfo(np.int64).max)
    return blocks._replace(allowed=codes)


@kernel
def _sum_classes(
    doubled: np.ndarray,
    genes: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    sums: np.ndarray,
    start: int,
    stop: int,
) -> None:
    for position in range(start, stop):
        row = doubled[genes[position]]
        sum0 = sum1 = weighed = 0
        for sample in range(len(labels)):
            sum0 += row[sample] & -np.int32(labels[sample] == 0)
            sum1 += row[sample] & -np.int32(labels[sample] == 1)
        for sample in range(len(weights)):
            weighed += row[sample] * weights[sample]
        sums[position, 0], sums[position, 1], sums[position, 2] = sum0, sum1, weighed


@kernel
def _pack(
    blocks: Blocks,
    samples: np.ndarray,
    classes: np.ndarray,
    lowest: np.ndarray,
    first_rank: int,
    word: np.ndarray,
    tally: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Level 0 is a sample's lowest value alone; the others share the ranks from `first_rank`."""
    scale = ((LEVELS - 1) << 32) // (2 * len(blocks.doubled) + 1 - first_rank)
    for block in range(start, stop):
        for w in range(blocks.planes.shape[1]):
            width = min(WORD, len(samples) - w * WORD)
            for lane in range(LANES):
                row = blocks.doubled[blocks.genes[block, lane]]
                for bit in range(width):
                    at = np.uint64(w * WORD + bit)
                    rank = row[np.uint64(samples[at])]
                    level = (1 + ((rank - first_rank) * scale >> 32)) * (rank != lowest[at])
                    tally[np.uint64(classes[at]), np.uint64(level), lane] += 1
                    word[bit, lane] = rank
            # Distinct doubled ranks differ by 2 or more, so their last digit is not needed.
            for digit in range(blocks.planes.shape[2]):
                plane, shift = splat(0), splat(digit + 1)
                for step in range(width):
                    plane = (
                        plane + plane + (load(word, (width - 1 - step) * LANES) >> shift & splat(1))
                    )
                store(blocks.planes[block, w], digit * LANES, plane)
        for label in range(2):
            below = splat(0)
            for level in range(LEVELS):
                below = below + load(tally[label], level * LANES)
                store(tally[label], level * LANES, splat(0))
                blocks.envelopes[block, label, FEWEST, level] = -largest(splat(0) - below)
                blocks.envelopes[block, label, MOST, level] = largest(below)
