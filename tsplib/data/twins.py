"""Twins: samples that are repeats of one patient, known by their genes and not by their ids.

A sample's residuals are its ranks less the medians of its class in its cohort. That takes away all
that replicates of a class share, and all that a laboratory adds, and leaves what is the patient's
own. The distance between two samples is one less the correlation of their residuals.

A sample's candidates are its nearest samples, up to the last place where the distance jumps. Two
samples are twins if each is a candidate of the other. docs/methods.md has what this finds on real
and on simulated data.
"""

import numpy as np

from tsplib.data.profiles import centred_ranks, varying_genes
from tsplib.data.training import codes_or_zeros, encode
from tsplib.parallel import parallel_map, pieces, without_blas_threads

# With fewer genes there are too few orders to go by, so the values themselves are compared.
_FEWEST_FOR_RANKS, _FEWEST_GENES = 20, 5
_MANY_GENES = 60  # with fewer, chance can give two samples the same order

# The ratios of distances that count as a jump. By chance, the m-th distance is under r times the
# next about as seldom as the first is under r**m times the second, so a few copies need less of a
# jump than a pair does. A larger set could be a subtype, and needs more of one.
_JUMP, _JUMP_OF_VALUES, _LEAST_JUMP = 0.5, 0.02, 0.8
_FEW_COPIES, _MANY_COPIES, _MOST_COPIES = 12, 30, 100
_TRUSTED_GENES = 30  # with fewer, chance brings samples close, and the ratios shrink in proportion
# A cohort in which this share of the samples have twins is one of repeats. Its other samples are
# likely to have twins too, so the least jump is enough there.
_MANY_TWINS = 0.25
_LEAST_CORRELATION = 0.35  # below this, unrelated patients of real cohorts begin to pass
# Two outliers can point the same way and still lie far apart. Twins are also nearer to each
# other than this share of the usual squared distance to the nearest stranger.
_NEARER_THAN_STRANGERS = 0.8
# The cleanest replicates share the error of their median, and little else. So no sample's
# residuals count as smaller than this share of its class's mean.
_LEAST_SIZE = 0.6
_LEAST_SPREAD = 0.25  # of the mean over genes, so that a gene that hardly varies is not blown up
# Whole numbers of this length have products that are exact in single precision on any machine.
_LENGTH = 2000


def twin_sets(
    values: np.ndarray, id_order: np.ndarray, labels: np.ndarray | None, cohorts: np.ndarray | None
) -> np.ndarray:
    """A code for each sample, which its twins share. Survival has no `labels`."""
    count = len(values)
    block = values[:, varying_genes(values, id_order)].astype(np.float64)
    profiles = (
        centred_ranks(block) if block.shape[1] >= _FEWEST_FOR_RANKS else _continuous_genes(block)
    )
    n_genes = profiles.shape[1]
    if n_genes < _FEWEST_GENES or count < 3:
        return np.arange(count)
    cohorts = codes_or_zeros(cohorts, count)
    cells = encode((codes_or_zeros(labels, count) * (cohorts.max() + 1) + cohorts).tolist())
    # A set that is over a quarter of all samples is the structure of the study, not one patient.
    largest_set = min(_MOST_COPIES, max(2, count // 4))
    neighbours = _Neighbours(_residuals(profiles, cells, cohorts), cells, cohorts, largest_set)
    same = _exact_repeats(profiles if n_genes >= _MANY_GENES else block, labels)
    strict, usual, lenient = _jumps(largest_set, n_genes)
    classes = codes_or_zeros(labels, count)

    def within_classes(links: np.ndarray) -> np.ndarray:
        """A false link between two classes would make the test against chance too liberal."""
        return links[:, classes[links[0]] == classes[links[1]]]

    links = np.hstack([same, neighbours.links(strict), within_classes(neighbours.links(usual))])
    codes = connected(count, *links)
    has_twin = np.bincount(codes)[codes] > 1
    rich = np.bincount(cohorts, has_twin) >= _MANY_TWINS * np.bincount(cohorts)
    if not rich.any():
        return codes
    more = within_classes(neighbours.links(lenient))
    return connected(count, *np.hstack([links, more[:, rich[cohorts[more]].any(axis=0)]]))


def connected(count: int, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For each of `count` items, the lowest one that a chain of the links joins it to."""
    codes = np.arange(count)
    while (codes[first] != codes[second]).any():
        lower = np.minimum(codes[first], codes[second])
        np.minimum.at(codes, np.append(codes[first], codes[second]), np.append(lower, lower))
        codes = codes[codes]
    while (codes[codes] != codes).any():
        codes = codes[codes]
    return codes


def _jumps(largest_set: int, n_genes: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The ratios that count as a jump after 1, 2, ... candidates: strict, usual and lenient."""
    others, trust = np.arange(1, largest_set), min(1, n_genes / _TRUSTED_GENES)
    of_a_pair = _JUMP * min(1, n_genes / _MANY_GENES)
    if n_genes < _FEWEST_FOR_RANKS:
        of_a_pair = _JUMP_OF_VALUES
    strict = np.where(others < _MANY_COPIES, of_a_pair, of_a_pair**2)
    of_a_few = np.minimum(of_a_pair ** (1 / others), _LEAST_JUMP * trust)
    usual = np.where(others < _FEW_COPIES, of_a_few, strict)
    return strict, usual, np.where(others < _MANY_COPIES, _LEAST_JUMP * trust, strict)


def _continuous_genes(block: np.ndarray) -> np.ndarray:
    """The distinct genes whose values seldom repeat, each scaled; NaN where it is not finite."""
    block = np.unique(np.where(np.isfinite(block), block, np.inf), axis=1)
    ordered = np.sort(block, axis=0)
    distinct = np.count_nonzero(ordered[1:] != ordered[:-1], axis=0)
    block = block[:, distinct >= min(50, max(6, len(block) // 4))]
    block[np.isinf(block)] = np.nan
    return block / (np.fmax.reduce(block, axis=0) - np.fmin.reduce(block, axis=0))


def _members(codes: np.ndarray) -> list[np.ndarray]:
    order = np.argsort(codes, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(codes[order])) + 1)


def _residuals(profiles: np.ndarray, cells: np.ndarray, cohorts: np.ndarray) -> np.ndarray:
    """Less each cell's medians, with every gene on one scale in each cohort. A gap is 0."""
    residuals, genes = np.empty(profiles.shape), np.arange(profiles.shape[1])
    for rows in _members(cells):
        ordered = np.sort(profiles[rows], axis=0)  # gaps come last
        measured = np.count_nonzero(~np.isnan(ordered), axis=0)
        medians = (ordered[(measured - 1) // 2, genes] + ordered[measured // 2, genes]) / 2
        residuals[rows] = np.nan_to_num(profiles[rows] - medians)
    for rows in _members(cohorts):
        spread = np.sqrt(np.mean(residuals[rows] ** 2, axis=0))
        residuals[rows] /= spread + _LEAST_SPREAD * spread.mean() + 1e-12
    return residuals


class _Neighbours:
    """Each sample's nearest others, nearest first."""

    def __init__(
        self, residuals: np.ndarray, cells: np.ndarray, cohorts: np.ndarray, count: int
    ) -> None:
        sizes = np.linalg.norm(residuals, axis=1)
        for rows in _members(cells):
            sizes[rows] = np.maximum(sizes[rows], _LEAST_SIZE * sizes[rows].mean() + 1e-12)
        self.cohorts = cohorts
        self.nearest, self.correlations = _nearest(residuals / sizes[:, None], count)
        own, other = sizes[:, None], sizes[self.nearest]
        self.squared_distances = own**2 + other**2 - 2 * own * other * self.correlations

    def links(self, jumps: np.ndarray) -> np.ndarray:
        """The samples that are each other's candidates, as two rows of positions."""
        count, width = self.nearest.shape
        n_candidates = _count_candidates(self.correlations, jumps)
        to_strangers = self.squared_distances[np.arange(count), n_candidates]
        for rows in _members(self.cohorts):
            to_strangers[rows] = np.median(to_strangers[rows])
        usual = np.maximum(to_strangers[:, None], to_strangers[self.nearest])
        near = self.squared_distances < _NEARER_THAN_STRANGERS * usual
        first, place = np.nonzero(near & (np.arange(width) < n_candidates[:, None]))
        second = self.nearest[first, place]
        mutual = np.isin(first * count + second, second * count + first)
        return np.array([first[mutual], second[mutual]])


def _nearest(directions: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each sample's `count` nearest others among all samples, and its correlations with them."""
    whole = (directions * _LENGTH).round().astype(np.float32)

    def search(part: slice) -> tuple[np.ndarray, np.ndarray]:
        products = whole[part] @ whole.T
        np.fill_diagonal(products[:, part], -np.inf)
        highest = np.argpartition(products, -count, axis=1)[:, -count:]
        found = np.take_along_axis(products, highest, axis=1)
        order = np.lexsort((highest, -found))
        return np.take_along_axis(highest, order, 1), np.take_along_axis(found, order, 1)

    with without_blas_threads():
        nearest, products = zip(
            *parallel_map(search, pieces(len(whole), len(whole) // 4)), strict=True
        )
    return np.vstack(nearest), np.vstack(products).astype(np.float64) / _LENGTH**2


def _count_candidates(correlations: np.ndarray, jumps: np.ndarray) -> np.ndarray:
    """For each row of falling correlations, how many come before the last jump in distance."""
    # Rounding leaves copies a little apart, and that must not count as a jump.
    distances = (1 - correlations).clip(1 / _LENGTH, 1)
    apart = distances[:, :-1] < jumps * distances[:, 1:]
    apart &= correlations[:, :-1] > _LEAST_CORRELATION
    return np.where(apart, np.arange(1, distances.shape[1]), 0).max(axis=1)


def _exact_repeats(profiles: np.ndarray, labels: np.ndarray | None) -> np.ndarray:
    """The links between samples that are equal in every gene, which need no median.

    Samples that are nearly empty are equal by chance, and a class that is all alike is no patient.
    """
    ordered = np.sort(profiles, axis=1)
    telling = np.count_nonzero(ordered[:, 1:] > ordered[:, :-1], axis=1) >= _FEWEST_GENES - 1
    codes = encode([row.tobytes() for row in profiles])
    for rows in [] if labels is None else _members(labels):
        if len(rows) > 1 and (codes[rows] == codes[rows[0]]).all():
            telling[rows] = False
    firsts = np.unique(codes, return_index=True)[1][codes]
    return np.array([firsts[telling], np.flatnonzero(telling)])
