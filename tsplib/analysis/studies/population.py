"""A data set as a population to draw from."""

from collections.abc import Sequence

import numpy as np

from tsplib.data.cohort import Cohort
from tsplib.data.genes import gather, match_genes
from tsplib.data.training import Training
from tsplib.errors import InputError, listing


def chosen_genes(data: Training, genes: int | Sequence[str], seed: int) -> np.ndarray:
    """The values of the listed genes, or of a seeded draw of that many, in id order."""
    if isinstance(genes, int):
        order = np.random.default_rng(seed).permutation(len(data.genes))
        return data.values[:, data.id_order[np.sort(order[:genes])]]
    listed = sorted(set(genes))
    columns = match_genes(listed, data.genes)
    if absent := [gene for gene, own in zip(listed, columns, strict=True) if not own]:
        raise InputError(f"the study's genes {listing(absent)} are not in the data")
    return gather(data.values, columns)


def as_training(values: np.ndarray, labels: np.ndarray) -> Training:
    return Cohort.of_array(values, labels).training()


def is_rare(data: Training) -> np.ndarray:
    """1 for the samples of the smaller of two classes."""
    return (data.labels == np.bincount(data.labels).argmin()).astype(np.intp)


def draw(labels: np.ndarray, n: int, share: float, rng: np.random.Generator) -> np.ndarray:
    """n samples with replacement, each of class 1 with probability `share`; two or more of each."""
    chances = np.where(labels == 1, share / labels.sum(), (1 - share) / (1 - labels).sum())
    while True:
        rows = rng.choice(len(labels), n, p=chances)
        if 2 <= labels[rows].sum() <= n - 2:
            return rows
