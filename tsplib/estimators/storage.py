"""Estimators to model files and back."""

from typing import Any

from tsplib.classifiers.registry import build_method
from tsplib.estimators.base import Predictor, fitted_predictor
from tsplib.estimators.docstrings import documented
from tsplib.estimators.imported import ImportedClassifier
from tsplib.estimators.one_gene import MarginClassifier, ThresholdClassifier
from tsplib.estimators.pairs import (
    KTSPClassifier,
    PairForestClassifier,
    PairTreeClassifier,
    TSPClassifier,
)
from tsplib.estimators.stepwise import StepwiseClassifier
from tsplib.estimators.survival import SurvivalPairs
from tsplib.files import StrPath
from tsplib.models.json_file import read_model, write_model
from tsplib.models.model import Model

ESTIMATORS: tuple[type[Predictor], ...] = (
    KTSPClassifier,
    MarginClassifier,
    PairForestClassifier,
    PairTreeClassifier,
    StepwiseClassifier,
    SurvivalPairs,
    ThresholdClassifier,
    TSPClassifier,
)


@documented
def save_model(estimator: Predictor, path: StrPath) -> None:
    """Write a fitted classifier as JSON, for `load_model` and `tsplib predict`.

    Parameters
    ----------
    estimator : a fitted tsplib classifier
        What to save.
    path : str or path
        The file, which is replaced whole or not at all.

    Examples
    --------
    {data}
    >>> tsplib.save_model(tsplib.KTSPClassifier().fit(X, y), "panel.json")
    """
    write_model(fitted_predictor(estimator).model_, path)


@documented
def load_model(path: StrPath) -> Any:
    """Open a model from `save_model` or from the workflow.

    Parameters
    ----------
    path : str or path
        A model file of this or any earlier release.

    Returns
    -------
    a fitted tsplib classifier

    Examples
    --------
    {data}
    >>> tsplib.save_model(tsplib.KTSPClassifier(k=3).fit(X, y), "panel.json")
    >>> tsplib.load_model("panel.json")
    KTSPClassifier(k=3)
    """
    return estimator_of(read_model(path))


def estimator_of(model: Model) -> Any:
    if model.classifier is None:
        return (SurvivalPairs if model.is_survival else ImportedClassifier)._holding(model)
    by_method = {estimator.method_type: estimator for estimator in ESTIMATORS}
    return by_method[type(build_method(model.classifier))]._holding(model)
