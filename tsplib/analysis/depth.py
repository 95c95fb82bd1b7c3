"""Sequencing depth, or the amount of input, as told from the genes that a sample lacks.

Markers that are off in one class also make it lack genes. But depth takes the faintest genes
first, takes many of them a little, and dims the others too; markers do none of that.
"""

from collections.abc import Iterator

import numpy as np

from tsplib.parallel import pieces

# A marker is detected this much more often in one class. Five times the depth changes no gene's
# chance of being detected by more than 0.54, if its counts are Poisson.
_ON_OR_OFF = 0.75
_FEW_MARKERS, _SHARE_OF_MARKERS = 8, 1 / 6  # the most that count as such on their Delta alone
_RELIABLE = 0.95  # the share of samples in which a gene is detected, if depth does not reach it
_MOST_RELIABLE = 500  # genes, from which a sample's level is taken
_HUGE = 1e300  # stands for infinity, of which no median can be taken


def share_undetected(values: np.ndarray, genes: np.ndarray | None = None) -> np.ndarray:
    """Each sample's share of values that are missing or at its minimum, in all genes or a mask."""
    parts = (values[part] for part in pieces(*values.shape))
    chosen = parts if genes is None else (part.compress(genes, axis=1) for part in parts)
    return np.concatenate([_undetected(part).mean(axis=1) for part in chosen])


def signs_of_depth(
    values: np.ndarray, weights: np.ndarray, id_order: np.ndarray
) -> Iterator[np.ndarray]:
    """Figures for each sample that go with depth, and that markers leave alone.

    `weights` has a row for each class, which sets it against the rest.
    """
    weights = weights / np.maximum(weights.clip(0).sum(axis=1, keepdims=True), 1e-300)
    deltas, (counts, sums) = (
        np.zeros((len(weights), values.shape[1])),
        np.zeros((2, values.shape[1])),
    )
    for part in pieces(*values.shape):
        undetected = _undetected(values[part])
        deltas += weights[:, part] @ undetected
        counts += np.count_nonzero(~undetected, axis=0)
        sums += np.where(undetected, 0, values[part]).sum(axis=0)
    reliable = counts >= _RELIABLE * len(values)
    levels = np.where(counts > 0, sums / np.maximum(counts, 1), -np.inf)

    markers = _by_delta(np.abs(deltas).round(9), id_order)  # rounded, so that sums settle no tie
    if reliable.any():  # a gene that is lost while a fainter one never is was not lost to depth
        markers |= ~reliable & (levels > levels[reliable].min())
    if not markers.all():
        yield share_undetected(values, ~markers)
    if reliable.any():
        genes = id_order[reliable[id_order]]
        block = values[:, genes[:: 1 + len(genes) // _MOST_RELIABLE]]
        dimness = -np.median(np.nan_to_num(block, nan=-_HUGE, posinf=_HUGE, neginf=-_HUGE), axis=1)
        depth = share_undetected(values)
        if np.median(dimness[depth >= depth.mean()]) > np.median(dimness[depth < depth.mean()]):
            yield dimness


def faintest_value(values: np.ndarray) -> np.ndarray:
    """Each sample's lowest detected value. In normalised counts, that is one over the depth."""
    parts = (values[part] for part in pieces(*values.shape))
    return np.concatenate([np.where(_undetected(x), np.inf, x).min(axis=1) for x in parts])


def _undetected(values: np.ndarray) -> np.ndarray:
    return ~(values > np.fmin.reduce(values, axis=1, keepdims=True))


def _by_delta(deltas: np.ndarray, id_order: np.ndarray) -> np.ndarray:
    """A mask of the genes that are on or off by class, and of each class's few likeliest ones."""
    markers = deltas.max(axis=0) >= _ON_OR_OFF
    few = min(_FEW_MARKERS, int(_SHARE_OF_MARKERS * len(id_order)))
    for own in deltas:
        markers[id_order[np.argsort(-own[id_order], kind="stable")[:few]]] = True
    return markers
