"""Models to and from other laboratories: a local cut, tables of pairs, and R code."""

from typing import Any

from tsplib.errors import log
from tsplib.estimators.base import Predictor, fitted_predictor
from tsplib.estimators.classifier import Classifier
from tsplib.estimators.docstrings import documented
from tsplib.estimators.imported import ImportedClassifier
from tsplib.estimators.labels import per_sample
from tsplib.estimators.storage import estimator_of
from tsplib.files import StrPath
from tsplib.models.export import export
from tsplib.models.pair_tables import read_pair_table


@documented
def calibrate(
    estimator: Classifier, X: Any, y: Any, sensitivity: float | None = None
) -> Classifier:
    """Keep a model's pairs, and set its cut and its probability from your own labelled samples.

    Parameters
    ----------
    estimator : a fitted tsplib classifier
        It is left unchanged.
    {X}
    y : array-like of shape (n_samples,)
        The labels: at least two of each class, and better five.
    sensitivity : float, optional
        Set the cut for this sensitivity, not midway between the classes.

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
    applied, index = fitted_predictor(estimator)._apply(X)
    labels = [] if applied.model.is_survival else per_sample(y, index, "y", gaps=True).tolist()
    model, notes = applied.calibrated(labels, sensitivity)
    for note in notes:
        log.warning(note)
    return estimator_of(model).set_params(no_call=estimator.no_call)


@documented
def import_model(path: StrPath, classifier: str | None = None) -> ImportedClassifier:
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

    Examples
    --------
    {data}
    >>> tsplib.export_model(model := tsplib.KTSPClassifier().fit(X, y), "panel.tsv")
    >>> bool((tsplib.import_model("panel.tsv").predict(X) == model.predict(X)).all())
    True
    """
    return ImportedClassifier._holding(read_pair_table(path, classifier))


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
