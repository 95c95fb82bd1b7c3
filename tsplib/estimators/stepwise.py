"""The stepwise classifier's scikit-learn front."""

from collections.abc import Sequence
from typing import Any, Self

from tsplib.classifiers.registry import build_method
from tsplib.classifiers.stepwise import Stepwise
from tsplib.data.genes import Gene
from tsplib.errors import InputError
from tsplib.estimators.classifier import Classifier
from tsplib.estimators.docstrings import documented
from tsplib.estimators.inputs import as_frame
from tsplib.models.model import Model


@documented
class StepwiseClassifier(Classifier):
    """Call from clinical columns, and from expression only for those likeliest to gain.

    Parameters
    ----------
    clinical : list of names or positions, optional
        The clinical columns of X; by default those that are not numeric.
    share : float, default 0.3
        The share of samples to send on to expression.
    stage1 : "forest", "logistic" or a scikit-learn classifier, default "forest"
        The model on the clinical columns. Only the first two can be saved.
    stage2 : str or a tsplib classifier, default "tsp2"
        The model on expression.
    n_trees : int, default 200
        The size of each forest.
    {random_state}
    {no_call}

    Attributes
    ----------
    {attributes}

    Examples
    --------
    {data}
    >>> X["age"] = range(20, 100)
    >>> model = tsplib.StepwiseClassifier(["age"], n_trees=30).fit(X, y)
    >>> model.calls(X).columns[:3].tolist()
    ['prediction', 'score', 'stage']
    """

    method_type = Stepwise

    def __init__(
        self,
        clinical: Sequence[Gene] | None = None,
        share: float = 0.3,
        *,
        stage1: Any = "forest",
        stage2: Any = "tsp2",
        n_trees: int = 200,
        random_state: Any = 0,
        no_call: str = "abstain",
    ) -> None:
        self.clinical, self.share, self.stage1, self.stage2 = clinical, share, stage1, stage2
        self.n_trees, self.random_state, self.no_call = n_trees, random_state, no_call

    @classmethod
    def _holding(cls, model: Model) -> Self:
        return super()._holding(model).set_params(clinical=model.rule.clinical_columns())

    def _options(self) -> dict[str, Any]:
        options = super()._options()
        del options["clinical"]
        if isinstance(self.stage2, Classifier):
            return options | {"stage2": self.stage2._method()}
        if not isinstance(self.stage2, str | dict):
            raise InputError(f"stage2 must be a preset or a tsplib classifier, not {self.stage2!r}")
        return options | {"stage2": build_method(self.stage2, options["random_state"])}

    def _clinical_columns(self, X: Any) -> Sequence[Gene]:
        if self.clinical is not None:
            return [self.clinical] if isinstance(self.clinical, str) else list(self.clinical)
        frame = as_frame(X)
        return () if frame is None else frame.select_dtypes(exclude="number").columns.tolist()
