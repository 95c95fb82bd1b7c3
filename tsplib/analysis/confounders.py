"""Technical differences between samples that go with the label, and so could pass for a signal."""

import re
from collections.abc import Iterator

import numpy as np

from tsplib.analysis.shuffling import Units, some_shuffles
from tsplib.data.cells import spelling
from tsplib.data.cohort import Cohort
from tsplib.data.outcome import Classes
from tsplib.data.training import codes_or_zeros, encode
from tsplib.parallel import pieces

DEPTH = "sequencing depth (the share of values that are missing or at a sample's minimum)"
_SURELY = {"batch", "plate", "flowcell", "lane", "chip", "slide", "scanner", "sequencer", "sentrix"}
# These are technical only when nothing else qualifies them: a tumour's site is biology.
_ALONE = {"run", "site", "lab", "laboratory", "platform", "study", "cohort", "centre", "center"} | {
    *("hospital", "institution", "instrument", "dataset", "series", "machine", "kit", "protocol")
}
_FILLERS = {"id", "no", "nr", "number", "name", "code", "of", "origin", "date", "model", "ch"} | {
    *("seq", "sequencing", "processing", "extraction", "collection", "recruitment", "library"),
    *("prep", "rna", "dna", "array", "source", "clinical", "data", "geo", "sample", "ms", "gpl"),
}
_SHUFFLES, _LEVEL = 199, 0.02
_LEAST_RANGE = 0.02  # of the share undetected; arrays have less, and no depth to speak of
_DEPTH_LEVELS = 4  # its quartiles, which are set against the labels
_NEIGHBOURS = 4  # samples of nearly the same depth, among which labels are shuffled
# A marker is detected that much more often in one class. Five times the depth changes no gene's
# chance of being detected by more than 0.54, if its counts are Poisson.
_ON_OR_OFF = 0.75
_FEW_MARKERS = 8  # for each class, so many count as markers however partial they are


def find_confounders(cohort: Cohort, seed: int) -> dict[str, np.ndarray]:
    """The strata of each technical covariate that predicts the label, by its name."""
    candidates = {
        f"the column {name!r}": (codes, codes)
        for name in sorted(cohort.sheet, key=str)
        if _is_technical(str(name)) and (codes := _levels(cohort, cohort.sheet[name])) is not None
    }
    values = cohort.values_as_meant()
    depth = _share_undetected(values)
    if np.ptp(depth) >= _LEAST_RANGE:
        # Depth takes many genes away. A few markers that are off in one class are biology.
        others = _share_undetected(values, ~_markers(cohort, values))
        candidates[DEPTH] = (
            _places(others) * _DEPTH_LEVELS // len(depth),
            _places(depth) // _NEIGHBOURS,
        )
    if not candidates:
        return {}
    orders = some_shuffles(_SHUFFLES, Units.of(cohort), None, seed)
    statistics = {name: np.zeros(len(orders)) for name in candidates}
    for weights in _weights(cohort, orders):
        for name, (levels, _) in candidates.items():
            statistics[name] += _spread(weights, levels)
    return {
        name: candidates[name][1]
        for name, own in statistics.items()
        if np.mean(own >= own[0] * (1 - 1e-9) - 1e-12) <= _LEVEL
    }


def _weights(cohort: Cohort, orders: np.ndarray) -> Iterator[np.ndarray]:
    """For each class against the rest, or for survival: the search's weights under each order."""
    everyone = np.ones((1, len(cohort.samples)))
    cohorts = codes_or_zeros(cohort.origin_codes(), len(cohort.samples))
    for target in cohort.outcome.targets():
        yield cohort.outcome.weights(target, orders, everyone, cohorts)


def _places(values: np.ndarray) -> np.ndarray:
    return np.searchsorted(np.sort(values), values)


def _is_technical(name: str) -> bool:
    words = set(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()))
    words = {re.sub(r"(?<=...)(id|no|number|name)$", "", word) for word in words}
    if words == {"tissue", "source", "site"}:  # TCGA's name for the hospital
        return True
    return bool(words & _SURELY or (words & _ALONE and words <= _ALONE | _FILLERS))


def _levels(cohort: Cohort, cells: np.ndarray) -> np.ndarray | None:
    """None for a column that is the label under another heading."""
    texts, outcome = [spelling(cell) for cell in cells], cohort.outcome
    if isinstance(outcome, Classes) and texts == [spelling(x) for x in outcome.listed()]:
        return None
    return encode(texts)


def _undetected(values: np.ndarray) -> np.ndarray:
    """Whether each value is missing or at its sample's minimum."""
    return ~(values > np.fmin.reduce(values, axis=1, keepdims=True))


def _share_undetected(values: np.ndarray, genes: np.ndarray | None = None) -> np.ndarray:
    """Each sample's share, of all genes or of those in a mask."""
    if genes is not None and not genes.any():
        return np.zeros(len(values))
    parts = (values[part] for part in pieces(*values.shape))
    return np.concatenate(
        [_undetected(x if genes is None else x.compress(genes, axis=1)).mean(axis=1) for x in parts]
    )


def _markers(cohort: Cohort, values: np.ndarray) -> np.ndarray:
    """A mask of the genes whose being detected goes most with the outcome."""
    as_they_are = np.arange(len(cohort.samples))[None]
    weights = np.vstack(list(_weights(cohort, as_they_are)))
    weights /= np.maximum(weights.clip(0).sum(axis=1, keepdims=True), 1e-300)
    parts = pieces(*values.shape)
    deltas = sum(weights[:, part] @ _undetected(values[part]) for part in parts)
    deltas = np.abs(deltas).round(9)  # so that the order of summation settles no tie
    markers = (deltas >= _ON_OR_OFF).any(axis=0)
    for own in deltas:
        by_delta = cohort.id_order[np.argsort(-own[cohort.id_order], kind="stable")]
        markers[by_delta[:_FEW_MARKERS]] = True
    return markers


def _spread(weights: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """For each labelling, how unevenly its weights fall on the levels: chi-squared, unscaled."""
    sizes = np.bincount(levels)
    sums = np.array([np.bincount(levels, own) for own in weights])
    return (sums**2 / np.maximum(sizes, 1)).sum(axis=1)
