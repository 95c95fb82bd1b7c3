"""The threshold classifier: one gene, one cut, the fewest training errors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from tsplib.classifiers.method import FoldMethod, check_share
from tsplib.classifiers.rule import Calls, Naming, Rule, require, two_class_calls
from tsplib.classifiers.sign_patterns import SIGNS, best_genes, between
from tsplib.data.genes import Gene
from tsplib.data.outcome import Label
from tsplib.data.training import Samples, Training

_SUBSAMPLES = 200


@dataclass(frozen=True)
class Threshold(Rule):
    gene: Gene
    threshold: float  # infinite for a rule that always calls one class
    at_or_above: Label
    below: Label
    interval: tuple[float, float]  # for the threshold, by subsampling
    steps: Sequence[float]  # the isotonic fit changes at these values
    probabilities: Sequence[float]  # of the positive class: below, between and above the steps
    kind: Literal["threshold"] = "threshold"

    def sentences(self, name: Naming, classes: Sequence[Label]) -> tuple[str, str]:
        if np.isinf(self.threshold):
            return "", f"Always call {self.below if self.threshold > 0 else self.at_or_above}."
        test = f"{name(self.gene)} is at least {self.threshold:.4g}"
        return "", f"Call {self.at_or_above} if {test}; otherwise call {self.below}."

    def gene_cuts(self) -> tuple[Sequence[float], str]:
        return [self.threshold], (
            "A pair has to beat this baseline to be worth its second gene. Taking the gene as "
            "given, the threshold's subsampling interval is {:.4g} to {:.4g}."
        ).format(*self.interval)

    def genes(self) -> list[Gene]:
        return [self.gene]

    def check(self, classes: Sequence[Label]) -> None:
        require({self.at_or_above, self.below} == set(classes), "an unknown class")
        require(len(self.probabilities) == len(self.steps) + 1, "steps without probabilities")
        require(not np.isnan([self.threshold, *self.probabilities]).any(), "a missing number")

    def call(self, samples: Samples, classes: Sequence[Label]) -> Calls:
        x = samples.expression([self.gene])[:, 0]
        score = np.array(self.probabilities)[np.searchsorted(self.steps, x, side="right")]
        positive = (x >= self.threshold) == (self.at_or_above == classes[1])
        return two_class_calls(positive, np.where(np.isnan(x), np.nan, score))


def best_cuts(x: np.ndarray, signs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row of sorted x: the a for which "+1 if x >= a" errs least, and its errors."""
    edge = np.full((len(x), 1), np.inf)
    errors = np.cumsum(np.hstack([(signs < 0).sum(axis=1, keepdims=True), signs]), axis=1)
    errors[:, 1:-1][x[:, 1:] == x[:, :-1]] = x.shape[1] + 1
    fewest = errors.min(axis=1)
    rank = np.cumsum(errors == fewest[:, None], axis=1)
    position = (rank >= (rank[:, -1:] + 1) // 2).argmax(axis=1)
    padded, rows = np.hstack([-edge, x, edge]), np.arange(len(x))
    cuts = between(padded[rows, position], padded[rows, position + 1])
    return np.where(position == 0, -np.inf, cuts), fewest


def subsampling_interval(
    x: np.ndarray, signs: np.ndarray, cut: float, level: float, rng: np.random.Generator
) -> tuple[float, float]:
    """An interval for the best cut, from sorted x. The bootstrap fails at the cube-root rate.

    Cuts on subsamples of m scatter round the full one by about m**(-1/3), less what they share
    with it; the full cut scatters round the truth by n**(-1/3).
    """
    n = len(x)
    m = max(1, min(n // 2, round(2 * n ** (2 / 3))))
    chosen = np.sort([rng.choice(n, m, replace=False) for _ in range(_SUBSAMPLES)])
    if not np.isfinite(cut):
        return -np.inf, np.inf
    distance = np.abs(best_cuts(x[chosen], signs[chosen])[0] - cut)
    radius = np.quantile(distance, level, method="higher") * (m / (n - m)) ** (1 / 3)
    return float(cut - radius), float(cut + radius)


def isotonic_steps(x: np.ndarray, labels: np.ndarray, rising: bool) -> tuple[np.ndarray, ...]:
    """The maximum likelihood estimate of a monotone P(label 1 | x), as a step function."""
    from scipy.optimize import isotonic_regression

    values, which, counts = np.unique(x, return_inverse=True, return_counts=True)
    fit = isotonic_regression(
        np.bincount(which, labels) / counts, weights=counts, increasing=rising
    )
    starts = fit.blocks[:-1]
    # From the counts, so that a half is exactly a half.
    ones = np.add.reduceat(np.bincount(which, labels), starts)
    steps = between(values[starts[1:] - 1], values[starts[1:]])
    return steps, ones / np.add.reduceat(counts, starts)


@dataclass(frozen=True, kw_only=True)
class OneGene(FoldMethod):
    name: ClassVar[str] = "threshold"
    source: ClassVar[str] = "Mohammadi and van de Geer 2003"
    two_classes_only: ClassVar[bool] = True

    confidence: float = 0.95
    random_state: int = 0

    def __post_init__(self) -> None:
        check_share("confidence", self.confidence)

    def description(self) -> str:
        return "a threshold on one gene"

    def fit_batch(self, data: Training, masks: np.ndarray) -> Iterator[Rule]:
        for mask, column in zip(masks, best_genes(data, masks, most_changes=1), strict=True):
            order = np.argsort(data.values[mask, column], kind="stable")
            x, labels = data.values[mask, column][order].astype(float), data.labels[mask][order]
            both_ways = np.stack([SIGNS[labels], -SIGNS[labels]])
            cuts, errors = best_cuts(np.stack([x, x]), both_ways)
            way = int(errors.argmin())
            rng = np.random.default_rng(self.random_state)
            steps, probabilities = isotonic_steps(x, labels, rising=way == 0)
            yield Threshold(
                gene=data.genes[column],
                threshold=float(cuts[way]),
                at_or_above=data.classes[1 - way],
                below=data.classes[way],
                interval=subsampling_interval(x, both_ways[way], cuts[way], self.confidence, rng),
                steps=steps.tolist(),
                probabilities=probabilities.tolist(),
            )
