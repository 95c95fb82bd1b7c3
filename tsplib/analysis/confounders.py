"""Technical differences between samples that go with the label, and so could pass for a signal."""

import re

import numpy as np

from tsplib.analysis.shuffling import Units, some_shuffles
from tsplib.data.cells import spelling
from tsplib.data.cohort import Cohort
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
_NEIGHBOURS = 4  # samples of nearly the same depth, among which labels are shuffled


def find_confounders(cohort: Cohort, seed: int) -> dict[str, np.ndarray]:
    """The strata of each technical covariate that predicts the label, by its name."""
    candidates = {
        f"the column {name!r}": (codes, codes)
        for name in sorted(cohort.sheet, key=str)
        if _is_technical(str(name)) and (codes := _levels(cohort, cohort.sheet[name])) is not None
    }
    if np.ptp(depth := _share_undetected(cohort.values)) >= 0.02:
        below = np.searchsorted(np.sort(depth), depth)
        candidates[DEPTH] = below * 4 // len(depth), below // _NEIGHBOURS
    if not candidates:
        return {}
    outcome, orders = cohort.outcome, some_shuffles(_SHUFFLES, Units.of(cohort), None, seed)
    everyone = np.ones((1, len(cohort.samples)))
    cohorts = codes_or_zeros(cohort.origin_codes(), len(cohort.samples))
    statistics = {name: np.zeros(len(orders)) for name in candidates}
    for target in outcome.targets():
        weights = outcome.weights(target, orders, everyone, cohorts)
        for name, (levels, _) in candidates.items():
            statistics[name] += _spread(weights, levels)
    return {
        name: candidates[name][1]
        for name, own in statistics.items()
        if np.mean(own >= own[0] * (1 - 1e-9) - 1e-12) <= _LEVEL
    }


def _is_technical(name: str) -> bool:
    words = set(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()))
    words = {re.sub(r"(?<=...)(id|no|number|name)$", "", word) for word in words}
    if words == {"tissue", "source", "site"}:  # TCGA's name for the hospital
        return True
    return bool(words & _SURELY or (words & _ALONE and words <= _ALONE | _FILLERS))


def _levels(cohort: Cohort, cells: np.ndarray) -> np.ndarray | None:
    """None for a column that is the label under another heading."""
    texts = [spelling(cell) for cell in cells]
    return None if texts == [spelling(x) for x in cohort.labels] else encode(texts)


def _share_undetected(values: np.ndarray) -> np.ndarray:
    shares = np.empty(len(values))
    for part in pieces(*values.shape):
        lowest = np.fmin.reduce(values[part], axis=1)
        shares[part] = 1 - (values[part] > lowest[:, None]).mean(axis=1)
    return shares


def _spread(weights: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """For each labelling, how unevenly its weights fall on the levels: chi-squared, unscaled."""
    sizes = np.bincount(levels)
    sums = np.array([np.bincount(levels, own) for own in weights])
    return (sums**2 / np.maximum(sizes, 1)).sum(axis=1)
