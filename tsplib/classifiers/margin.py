"""The margin classifier: the average of threshold rules that puts most samples past a margin."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from tsplib.classifiers.method import FoldMethod, check_share
from tsplib.classifiers.rule import Calls, Naming, Rule, require, two_class_calls
from tsplib.classifiers.sign_patterns import best_genes, best_pattern
from tsplib.data.genes import Gene
from tsplib.data.outcome import Label
from tsplib.data.training import Samples, Training
from tsplib.errors import InputError

SMALLEST_MARGIN = 0.001


@dataclass(frozen=True)
class Bands(Rule):
    """Call `lowest` below the first cut, and switch class at each cut."""

    gene: Gene
    lowest: Label
    cuts: Sequence[float]
    kind: Literal["bands"] = "bands"

    def sentences(self, name: Naming, classes: Sequence[Label]) -> tuple[str, str]:
        if not self.cuts:
            return "", f"Always call {self.lowest}."
        first, *later = (f"{cut:.4g}" for cut in self.cuts)
        switches = f", and switch again at {', '.join(later)}" if later else ""
        test = f"{name(self.gene)} is below {first}"
        return "", f"Call {self.lowest} if {test}; from there call the other class{switches}."

    def gene_cuts(self) -> tuple[Sequence[float], str]:
        return self.cuts, ""

    def genes(self) -> list[Gene]:
        return [self.gene]

    def check(self, classes: Sequence[Label]) -> None:
        require(len(classes) == 2 and self.lowest in classes, "an unknown class")
        require((np.diff(self.cuts) > 0).all(), "cuts out of order")

    def call(self, samples: Samples, classes: Sequence[Label]) -> Calls:
        """The score is (1 + f) / 2, where f averages an odd number of rules of equal weight."""
        x = samples.expression([self.gene])[:, 0]
        band = np.searchsorted(self.cuts, x, side="right")
        positive = (band + classes.index(self.lowest)) % 2 == 1
        f = np.where(positive, 1, -1) / (len(self.cuts) | 1)
        return two_class_calls(positive, np.where(np.isnan(x), np.nan, (1 + f) / 2))


def most_changes(margin: float) -> int:
    """The largest odd number of swings between -margin and +margin that weight 1 pays for."""
    return (math.floor(1 / margin + 1e-9) - 1) // 2 * 2 + 1


def margin_bound(short_share: float, margin: float, n: int, n_rules: int, alpha: float) -> float:
    """With probability 1 - alpha, a bound on the error of any average of `n_rules` base rules.

    `short_share` is the share of the n training samples with y f(x) below the margin.
    """
    capacity = 2 / margin * math.sqrt(2 * math.log(n_rules) / n)
    return short_share + capacity + math.sqrt(math.log(1 / alpha) / (2 * n))


@dataclass(frozen=True, kw_only=True)
class Margin(FoldMethod):
    name: ClassVar[str] = "margin"
    source: ClassVar[str] = "Mohammadi and van de Geer 2003"
    two_classes_only: ClassVar[bool] = True

    margin: float = 0.2

    def __post_init__(self) -> None:
        check_share("margin", self.margin)
        if self.margin < SMALLEST_MARGIN:
            raise InputError(f"margin must be at least {SMALLEST_MARGIN}, not {self.margin!r}")

    def description(self) -> str:
        return f"an average of thresholds on one gene, at a margin of {self.margin:g}"

    def fit_batch(self, data: Training, masks: np.ndarray) -> Iterator[Rule]:
        changes = min(most_changes(self.margin), len(data))
        for mask, column in zip(masks, best_genes(data, masks, changes), strict=True):
            x = data.values[mask, column].astype(float)
            lowest, cuts = best_pattern(x, data.labels[mask], changes)
            yield Bands(data.genes[column], data.classes[lowest], cuts)
