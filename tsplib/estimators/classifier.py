"""What the estimators that call classes share."""

from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags

from tsplib.classifiers.rule import NO_CALL, Calls
from tsplib.data.cells import spelling
from tsplib.estimators.base import Predictor
from tsplib.estimators.docstrings import documented
from tsplib.estimators.labels import per_sample


class Classifier(ClassifierMixin, Predictor):
    @documented
    def predict(self, X: Any) -> np.ndarray:
        """Call each sample.

        Parameters
        ----------
        {X}

        Returns
        -------
        numpy.ndarray
            The labels. Where there is no call it gives None (NaN among numbers) and a warning or,
            with `no_call="guess"`, a guess.
        """
        applied = self._apply(X)[0]
        prediction = applied.guesses() if self._guesses(applied) else applied.calls.prediction
        labels = self.classes_[np.argsort(self._class_order())]
        if (prediction == NO_CALL).any():
            labels = np.array([*labels, None], float if labels.dtype.kind in "iuf" else object)
        return labels[prediction]

    @documented
    def predict_proba(self, X: Any) -> np.ndarray:
        """Probabilities, where the model has them; else its scores, which are not calibrated.

        Parameters
        ----------
        {X}

        Returns
        -------
        numpy.ndarray of shape (n_samples, n_classes)
            In the order of `classes_`.
        """
        applied = self._apply(X)[0]
        if (shares := applied.probabilities()) is None:
            return self._shares(applied.calls)
        return np.nan_to_num(shares, nan=1 / len(self.classes_))[:, self._class_order()]

    def _shares(self, calls: Calls) -> np.ndarray:
        scores = np.nan_to_num(calls.scores)
        scores[scores.sum(axis=1) == 0] = 1
        # The highest probability must be the call, however the rule broke a tie.
        rows = np.flatnonzero(calls.prediction != NO_CALL)
        tied = rows[(scores[rows] == scores[rows].max(axis=1, keepdims=True)).sum(axis=1) > 1]
        scores[tied, calls.prediction[tied]] += 1e-12
        return (scores / scores.sum(axis=1, keepdims=True))[:, self._class_order()]

    @documented
    def decision_function(self, X: Any) -> np.ndarray:
        """For two classes, above 0 for `classes_[1]`; else each class's score.

        Parameters
        ----------
        {X}

        Returns
        -------
        numpy.ndarray
        """
        calls, calibration = self._apply(X)[0].calls, self.model_.calibration
        shares = self._shares(calls)
        if calibration and calibration.offsets:
            shares = np.nan_to_num(calls.scores - calibration.offsets)[:, self._class_order()]
        return shares[:, 1] - shares[:, 0] if shares.shape[1] == 2 else shares

    @documented
    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy; a sample without a call counts as wrong, whatever `no_call` is.

        Parameters
        ----------
        {X}
        {y}
        sample_weight : array-like of shape (n_samples,), optional
            Joined to X as y is.

        Returns
        -------
        float
        """
        applied, index = self._apply(X)
        called = np.array([*map(spelling, self.model_.classes), None])[applied.calls.prediction]
        truth = [spelling(label) for label in per_sample(y, index, "y")]
        if sample_weight is not None:
            sample_weight = per_sample(sample_weight, index, "sample_weight")
        return float(np.average(called == truth, weights=sample_weight))

    def _class_order(self) -> list[int]:
        """The model's position of each of `classes_`; its positive class need not sort last."""
        classes = self.model_.classes
        return sorted(range(len(classes)), key=classes.__getitem__)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = not getattr(self.method_type, "two_classes_only", False)
        tags.classifier_tags.poor_score = True  # on two features, which make one pair
        return tags
