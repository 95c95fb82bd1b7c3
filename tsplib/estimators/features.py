"""Pair comparisons as columns for any scikit-learn model."""

from typing import Any

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from tsplib.classifiers.forest import distinct_pairs, pair_features
from tsplib.classifiers.ktsp import KTSP
from tsplib.estimators.base import ModelEstimator
from tsplib.estimators.pairs import Genes, Pairs


class PairFeatures(TransformerMixin, ModelEstimator):
    """For each pair that `KTSPClassifier(k)` chooses: 1 if A < B, 0 if not, NaN if missing."""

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

    def transform(self, X: Any) -> np.ndarray:
        return pair_features(self._apply(X)[0].samples, distinct_pairs(self.model_.rule))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self, "model_")
        pairs = distinct_pairs(self.model_.rule)
        return np.array([f"{pair.gene_a} < {pair.gene_b}" for pair in pairs], object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64"]
        return tags
