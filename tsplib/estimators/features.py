"""Pair comparisons as columns for any scikit-learn model."""

from typing import Any

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from tsplib.classifiers.forest import distinct_pairs, pair_features
from tsplib.classifiers.ktsp import KTSP
from tsplib.errors import InputError, log
from tsplib.estimators.base import ModelEstimator
from tsplib.estimators.docstrings import documented
from tsplib.estimators.pairs import Genes, Pairs


@documented
class PairFeatures(TransformerMixin, ModelEstimator):
    """The comparisons of the pairs that `KTSPClassifier(k)` chooses, as columns for any model.

    Parameters
    ----------
    {k}
    {narrowing}

    Attributes
    ----------
    {attributes}

    Examples
    --------
    {data}
    >>> tsplib.PairFeatures(k=3).fit_transform(X, y).shape
    (80, 3)
    """

    method_type = KTSP

    def __init__(
        self,
        k: int | str = "auto",
        *,
        top_genes: int | None = None,
        genes: Genes = None,
        allowed_pairs: Pairs = None,
    ) -> None:
        self.k = k
        self.top_genes, self.genes, self.allowed_pairs = top_genes, genes, allowed_pairs

    @documented
    def transform(self, X: Any) -> np.ndarray:
        """Compare each pair.

        Parameters
        ----------
        {X}

        Returns
        -------
        numpy.ndarray of shape (n_samples, n_pairs)
            1 if A is below B, 0 if not, and 0.5 where the pair abstains: at a gap, at a tie that
            says nothing, and throughout a sample that would get no call.
        """
        applied = self._apply(X)[0]
        for refusal in applied.refusals():
            log.warning("%s; their columns are all 0.5", refusal)
        features = pair_features(applied.samples, distinct_pairs(self.model_.rule))
        return np.nan_to_num(features, nan=0.5)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The names of the columns, such as "TP53 < MYC".

        Parameters
        ----------
        input_features : list of str, optional
            The ids of the columns seen in `fit`, which name those of an array.

        Returns
        -------
        numpy.ndarray of str
        """
        check_is_fitted(self, "model_")
        genes = names = self.model_.genes()
        if input_features is not None and self.model_.layout:
            given = np.asarray(input_features, object)
            if not np.array_equal(given, getattr(self, "feature_names_in_", given)):
                raise InputError("input_features is not equal to feature_names_in_")
            if len(given) != self.n_features_in_:
                raise InputError(
                    f"input_features should have length equal to {self.n_features_in_}"
                )
            names = [given[own[0]] for own in self.model_.layout.columns()[: len(genes)]]
        name, pairs = dict(zip(genes, names, strict=True)), distinct_pairs(self.model_.rule)
        return np.array([f"{name[pair.gene_a]} < {name[pair.gene_b]}" for pair in pairs], object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64"]
        return tags
