"""The prognostic signature's scikit-learn front."""

from typing import Any

import numpy as np

from tsplib.analysis.survival import concordance
from tsplib.classifiers.prognosis import Prognosis
from tsplib.data.survival import read_survival
from tsplib.errors import InputError
from tsplib.estimators.base import Predictor
from tsplib.estimators.docstrings import documented
from tsplib.estimators.labels import complete_outcome, per_sample, survival_columns
from tsplib.estimators.pairs import Genes, Pairs


@documented
class SurvivalPairs(Predictor):
    """A vote on the risk of an event, by the disjoint pairs with the largest log-rank scores.

    Parameters
    ----------
    {k}
    max_k : int, default 51
        The most that "auto" may choose.
    {narrowing}
    {no_call}

    Attributes
    ----------
    {attributes}

    Examples
    --------
    {data}
    >>> months = (y == "relapse").map({{True: 12, False: 60}}) + X.NOISE001.rank() / 10
    >>> outcome = months.to_frame("time").assign(event=months < 65)
    >>> model = tsplib.SurvivalPairs().fit(X[:60], outcome[:60])
    >>> model.score(X[60:], outcome[60:]) > 0.7
    True
    """

    method_type = Prognosis

    def __init__(
        self,
        k: int | str = "auto",
        *,
        max_k: int = 51,
        top_genes: int | None = None,
        genes: Genes = None,
        allowed_pairs: Pairs = None,
        no_call: str = "abstain",
    ) -> None:
        self.k, self.max_k = k, max_k
        self.top_genes, self.genes, self.allowed_pairs = top_genes, genes, allowed_pairs
        self.no_call = no_call

    @documented
    def predict(self, X: Any) -> np.ndarray:
        """Each sample's risk; `calls` also gives its group.

        Parameters
        ----------
        {X}

        Returns
        -------
        numpy.ndarray
            The share of pairs that vote for high risk, so higher is worse; no call is NaN, or
            with `no_call="guess"` a half.
        """
        applied = self._apply(X)[0]
        risks = applied.calls.scores[:, 1]
        return np.nan_to_num(risks, nan=0.5) if self._guesses(applied) else risks

    @documented
    def score(self, X: Any, y: Any) -> float:
        """Harrell's C; a sample without a call counts as a guess.

        Parameters
        ----------
        {X}
        {y}

        Returns
        -------
        float
        """
        applied, index = self._apply(X)
        if not (columns := survival_columns(complete_outcome(y, index))):
            raise InputError("y must hold `time` and `event`")
        time, event = columns
        cells = (per_sample(x, index, "y", gaps=True) for x in columns.values())
        outcome, rows, _ = read_survival(next(cells), next(cells), index.to_numpy(), (time, event))
        return concordance(outcome.time, outcome.event, applied.calls.scores[rows, 1], 0 * rows)
