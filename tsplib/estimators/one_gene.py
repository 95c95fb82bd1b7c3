"""The classifiers on one gene's values. Unlike pair rules, they depend on the data's scale."""

from typing import Any

from tsplib.classifiers.margin import Margin
from tsplib.classifiers.threshold import OneGene
from tsplib.data.genes import Gene
from tsplib.estimators.classifier import Classifier
from tsplib.estimators.docstrings import documented


class _OneGeneClassifier(Classifier):
    @property
    def _rule(self) -> Any:
        return self.model_.rule

    @property
    def gene_(self) -> Gene:
        return self._rule.gene


@documented
class ThresholdClassifier(_OneGeneClassifier):
    """The gene, direction and threshold with the fewest training errors.

    `predict_proba` is the isotonic fit.

    Parameters
    ----------
    confidence : float, default 0.95
        The level of `interval_`.
    {random_state}
    {no_call}

    Attributes
    ----------
    gene_ : str or int
        The gene.
    threshold_ : float
        The cut.
    direction_ : int
        +1 if values from the threshold up are called `classes_[1]`, else -1.
    interval_ : (float, float)
        A subsampling interval for the threshold, taking the gene as given.
    {attributes}

    Examples
    --------
    {data}
    >>> tsplib.ThresholdClassifier().fit(X, y).gene_[:7]
    'PLANTED'
    """

    method_type = OneGene

    def __init__(
        self, confidence: float = 0.95, random_state: Any = 0, *, no_call: str = "abstain"
    ) -> None:
        self.confidence, self.random_state, self.no_call = confidence, random_state, no_call

    @property
    def threshold_(self) -> float:
        return self._rule.threshold

    @property
    def direction_(self) -> int:
        return 1 if self._rule.at_or_above == self.classes_[1] else -1

    @property
    def interval_(self) -> tuple[float, float]:
        return self._rule.interval


@documented
class MarginClassifier(_OneGeneClassifier):
    """The average of one gene's threshold rules that puts most training samples past a margin.

    Parameters
    ----------
    margin : float, default 0.2
        There are at most 1 / margin cuts.
    {no_call}

    Attributes
    ----------
    gene_ : str or int
        The gene.
    cuts_ : list of float
        The values at which the call switches.
    {attributes}

    Examples
    --------
    {data}
    >>> len(tsplib.MarginClassifier(margin=1).fit(X, y).cuts_)
    1
    """

    method_type = Margin

    def __init__(self, margin: float = 0.2, *, no_call: str = "abstain") -> None:
        self.margin, self.no_call = margin, no_call

    @property
    def cuts_(self) -> list[float]:
        return list(self._rule.cuts)
