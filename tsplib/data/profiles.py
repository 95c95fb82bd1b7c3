"""Each sample's order of a few hundred genes, by which samples and cohorts are compared."""

import numpy as np

_MOST_GENES = 600  # a correlation over so many is known to within about 0.04
_GENES_TRIED, _SAMPLES_TRIED = 3000, 32  # in looking for genes that vary


def varying_genes(values: np.ndarray, id_order: np.ndarray) -> np.ndarray:
    """The columns of a spread of the genes that differ between over a tenth of the samples."""
    spread = id_order[:: 1 + len(id_order) // _GENES_TRIED]
    some = values[:: 1 + len(values) // _SAMPLES_TRIED][:, spread]
    usual = np.fmin.reduce(some, axis=0)
    varying = spread[(some > usual).sum(axis=0) > len(some) // 10]
    return varying[:: 1 + len(varying) // _MOST_GENES]


def spread_ranks(values: np.ndarray, id_order: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The `centred_ranks` of those rows, among the `varying_genes`."""
    return centred_ranks(values[np.ix_(rows, varying_genes(values, id_order))])


def centred_ranks(block: np.ndarray) -> np.ndarray:
    """Each value's mid-rank among its sample's measured ones, from -1 to 1. A gap stays NaN."""
    order, places = np.argsort(block, axis=1), np.arange(block.shape[1], dtype=np.int32)
    ordered = np.take_along_axis(block, order, axis=1)
    starts, ends = np.ones((2, *block.shape), bool)
    starts[:, 1:] = ends[:, :-1] = ordered[:, 1:] != ordered[:, :-1]
    first = np.maximum.accumulate(np.where(starts, places, 0), axis=1)
    last = np.minimum.accumulate(np.where(ends, places, len(places))[:, ::-1], axis=1)[:, ::-1]
    gaps = np.isnan(block)
    measured = np.maximum(1, np.count_nonzero(~gaps, axis=1, keepdims=True))
    ranks = np.empty(block.shape)
    np.put_along_axis(ranks, order, (first + last + 1) / measured - 1, axis=1)
    ranks[gaps] = np.nan
    return ranks


def least_correlation(ranks: np.ndarray) -> float:
    """The lowest correlation between any two rows of `centred_ranks`, over the genes they share."""
    ranks, measured = np.nan_to_num(ranks), (~np.isnan(ranks)).astype(float)
    squares = ranks**2 @ measured.T
    return float((ranks @ ranks.T / np.maximum(np.sqrt(squares * squares.T), 1e-9)).min())
