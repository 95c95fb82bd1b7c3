"""Models to and from other laboratories: a local cut, tables of pairs, and R code."""

from typing import Any

import pandas as pd

from tsplib.errors import InputError, log
from tsplib.estimators.base import SCALE_HINT, Predictor, fitted_predictor
from tsplib.estimators.docstrings import documented
from tsplib.estimators.labels import per_sample
from tsplib.estimators.storage import estimator_of
from tsplib.files import StrPath
from tsplib.models import calibrating
from tsplib.models.calibrating import Targets
from tsplib.models.export import export
from tsplib.models.pair_tables import read_pair_table


@documented
def calibrate(
    estimator: Predictor,
    X: Any,
    y: Any = None,
    sensitivity: float | None = None,
    *,
    specificity: float | None = None,
    positive: Any = None,
    groups: Any = None,
) -> Any:
    """Keep a model's pairs, and set its cuts and its probability from your own labelled samples.

    What the cuts give goes to the "tsplib" logger, and to the result's `calibration_notes_`.

    Parameters
    ----------
    estimator : a fitted tsplib classifier
        It is left unchanged.
    {X}
    y : array-like of shape (n_samples,)
        The labels: at least two of each class, and better five. A survival model needs none, and
        is cut at the median risk of X.
    sensitivity, specificity : float, optional
        Set a cut that keeps this on new samples, and not one midway between the classes. With
        both, samples between the two cuts are indeterminate.
    positive : label, optional
        The class that they refer to. It is needed unless training was told.
    groups : array-like of shape (n_samples,), optional
        Each sample's patient. Only a patient's first sample of each class is used.

    Returns
    -------
    a fitted tsplib classifier
        One that `save_model` takes.

    Examples
    --------
    {data}
    >>> local = tsplib.calibrate(tsplib.KTSPClassifier().fit(X[:60], y[:60]), X[60:], y[60:])
    >>> "probability" in local.calls(X)
    True
    """
    targets = Targets(positive, sensitivity, specificity)
    applied, index = fitted_predictor(estimator)._apply(X)
    if applied.model.is_survival:
        labels: list[Any] = [True] * len(index)
    elif y is None:
        raise InputError("a model of classes needs the labels, y")
    else:
        labels = [None if pd.isna(x) else x for x in per_sample(y, index, "y", gaps=True)]
    patients = None if groups is None else list(per_sample(groups, index, "groups"))
    model, lines = calibrating.calibrate(applied, labels, patients, targets, SCALE_HINT)
    for line in lines:
        log.warning(line)
    local = estimator_of(model).set_params(no_call=estimator.no_call)
    local.calibration_notes_ = lines
    return local


@documented
def import_model(path: StrPath, classifier: str | None = None) -> Any:
    """Make a classifier of a table of pairs.

    Parameters
    ----------
    path : str or path
        A table with `gene_a`, `gene_b`, `if_less` and `otherwise`, or with `class`, `gene_a`,
        `gene_b` and `weight`.
    classifier : str, optional
        Which one, where a run's `pairs.tsv` holds several.

    Returns
    -------
    ImportedClassifier
        Or `SurvivalPairs`, for a table that was exported from one.

    Examples
    --------
    {data}
    >>> tsplib.export_model(model := tsplib.KTSPClassifier().fit(X, y), "panel.tsv")
    >>> bool((tsplib.import_model("panel.tsv").predict(X) == model.predict(X)).all())
    True
    """
    return estimator_of(read_pair_table(path, classifier))


@documented
def export_model(estimator: Predictor, path: StrPath) -> None:
    """Write a vote of pairs, or weighted pairs, for use without tsplib.

    Parameters
    ----------
    estimator : a fitted tsplib classifier
        What to export.
    path : str or path
        With the ending `.R`, it defines `predict_pairs(x)` in base R; with another, it is a table.

    Examples
    --------
    {data}
    >>> tsplib.export_model(tsplib.KTSPClassifier().fit(X, y), "panel.R")
    """
    for note in export(fitted_predictor(estimator).model_, path):
        log.info(note)
