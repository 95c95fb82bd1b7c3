"""Technical differences between samples that go with the label, and so could pass for a signal."""

import re
from collections.abc import Iterator

import numpy as np

from tsplib.analysis.depth import faintest_value, share_undetected, signs_of_depth
from tsplib.analysis.shuffling import Units, some_shuffles
from tsplib.data.cells import spelling
from tsplib.data.cohort import Cohort
from tsplib.data.outcome import Classes
from tsplib.data.training import codes_or_zeros, encode

DEPTH = "sequencing depth (or input, as the undetected genes show it)"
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
_NEIGHBOURS = 4  # samples of nearly the same depth, among which labels are shuffled


def find_confounders(cohort: Cohort, seed: int) -> dict[str, np.ndarray]:
    """The strata of each technical covariate that predicts the label, by its name."""
    columns = {
        f"the column {name!r}": codes
        for name in sorted(cohort.sheet, key=str)
        if _is_technical(str(name)) and (codes := _levels(cohort, cohort.sheet[name])) is not None
    }
    values = cohort.values_as_meant()
    depth = share_undetected(values)
    if not columns and np.ptp(depth) < _LEAST_RANGE:
        return {}
    orders = some_shuffles(_SHUFFLES, Units.of(cohort), None, seed)
    weights = list(_weights(cohort, orders))

    def goes_with_the_label(levels: np.ndarray) -> bool:
        spreads = np.sum([_spread(own, levels) for own in weights], axis=0)
        return bool(np.mean(spreads >= spreads[0] * (1 - 1e-9) - 1e-12) <= _LEVEL)

    found = {name: codes for name, codes in columns.items() if goes_with_the_label(codes)}
    if np.ptp(depth) >= _LEAST_RANGE and goes_with_the_label(_quartiles(depth)):
        as_they_are = np.array([own[0] for own in weights])
        signs = list(signs_of_depth(values, as_they_are, cohort.id_order))
        if any(goes_with_the_label(_quartiles(sign)) for sign in signs):
            # Each measure is depth with some error, which would leave part of its effect in. The
            # one that follows the labels best leaves the least.
            measures = [_places(own) for own in (depth, *signs, faintest_value(values))]
            best = max(measures, key=lambda own: np.abs(as_they_are @ own).sum().round(6))
            found[DEPTH] = best // _NEIGHBOURS
    return found


def _weights(cohort: Cohort, orders: np.ndarray) -> Iterator[np.ndarray]:
    """For each class against the rest, or for survival: the search's weights under each order."""
    everyone = np.ones((1, len(cohort.samples)))
    cohorts = codes_or_zeros(cohort.origin_codes(), len(cohort.samples))
    for target in cohort.outcome.targets():
        yield cohort.outcome.weights(target, orders, everyone, cohorts)


def _places(values: np.ndarray) -> np.ndarray:
    return np.searchsorted(np.sort(values), values)


def _quartiles(values: np.ndarray) -> np.ndarray:
    return _places(values) * 4 // len(values)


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


def _spread(weights: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """For each labelling, how unevenly its weights fall on the levels: chi-squared, unscaled."""
    sizes = np.bincount(levels)
    sums = np.array([np.bincount(levels, own) for own in weights])
    return (sums**2 / np.maximum(sizes, 1)).sum(axis=1)
