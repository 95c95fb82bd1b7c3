"""What all the estimators share: they translate to a method, a model and its calls."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from tsplib.analysis.cohort_deltas import cohort_deltas
from tsplib.classifiers.method import Method
from tsplib.classifiers.registry import build_method
from tsplib.data.cohort import Cohort
from tsplib.data.genes import Gene
from tsplib.data.outcome import Classes
from tsplib.data.training import Training
from tsplib.errors import InputError, NoCallWarning, log
from tsplib.estimators.dataset import read_dataset
from tsplib.estimators.docstrings import documented
from tsplib.estimators.inputs import Features, as_frame, is_positions, read_features
from tsplib.estimators.labels import complete_outcome, per_sample, read_weights
from tsplib.models.apply import Applied, apply_model, locate_genes
from tsplib.models.direction import ReadAs, advice
from tsplib.models.model import Model, make_model

SCALE_HINT = (
    "give `read_expression` scale='ct' or 'plain'; for a frame of your own, negate Ct values, and "
    "set X.attrs['scale'] = 'plain' where a higher value means more"
)


class Given(NamedTuple):
    """X as it was given, its cohort, and that cohort as training data."""

    features: Features
    cohort: Cohort
    data: Training

    @property
    def rows(self) -> np.ndarray:
        """The positions in X of the cohort's samples."""
        return np.asarray(self.cohort.positions)


class ModelEstimator(BaseEstimator):
    """Its parameters are the options of `method_type`; what it learns is `model_`."""

    method_type: ClassVar[Any]
    model_: Model

    def _method(self) -> Method:
        return self.method_type(**self._options())

    def _options(self) -> dict[str, Any]:
        options = self.get_params(deep=False)
        options.pop("no_call", None)  # it bears on `predict`, and not on what is learnt
        if not isinstance(options.get("random_state", 0), Integral):
            seed = check_random_state(options["random_state"]).randint(2**31 - 1)
            options["random_state"] = int(seed)
        return options

    def _clinical_columns(self, X: Any) -> Sequence[Gene]:
        return ()

    def _read(
        self,
        X: Any,
        y: Any,
        groups: Any,
        cohorts: Any,
        annotations: Any = None,
        sample_weight: Any = None,
        with_twins: bool = True,
    ) -> Given:
        features = read_features(X, self._clinical_columns(X))
        if not len(features.genes):
            raise InputError("X has no genes, only clinical columns")
        y, index = complete_outcome(y, features.index), features.index
        beside = {
            key: per_sample(column, index, f"{key}s")
            for key, column in {"group": groups, "cohort": cohorts}.items()
            if column is not None
        }
        weights = None if sample_weight is None else read_weights(sample_weight, index)
        cohort = read_dataset(features, y, annotations, {}, with_twins, weights, **beside)
        cohort = cohort.changed(clinical=list(features.clinical))
        if weights is not None and self._method().pools:
            cohort = cohort.counted_by_weight()
        data = cohort.training()
        twin_notes = cohort.note_twins()[0] if weights is None else []
        for note in [*cohort.notes, *cohort.cautions, *data.notes, *twin_notes]:
            log.warning(note)
        return Given(features, cohort, data)

    @documented
    def fit(
        self, X: Any, y: Any, groups: Any = None, *, cohorts: Any = None, sample_weight: Any = None
    ) -> Self:
        """Learn from labelled samples.

        Parameters
        ----------
        {X}
        {y}
        {groups}
        {cohorts}
        sample_weight : array-like of shape (n_samples,), optional
            How many samples each counts as. Only the classifiers that score by Delta take
            fractions: `ktsp`, `tsp2`, trees and forests.

        Returns
        -------
        self
        """
        method = self._method()
        features, cohort, data = self._read(
            X, y, groups, cohorts, sample_weight=sample_weight, with_twins=method.deals_folds()
        )
        (rule,) = method.fit(data, data.everyone())
        for note in method.notes(data, rule):
            log.warning(note)
        model = make_model(method, cohort, data, rule)
        self._adopt(replace(model, layout=features.layout(model.inputs())))
        self._deltas = cohort_deltas(rule, cohort, data)
        if isinstance(cohort.outcome, Classes):  # in the labels' own type
            self.classes_ = cohort.outcome.names
        if features.columns.inferred_type == "string":
            self.feature_names_in_ = features.columns.to_numpy(object)
        return self

    @classmethod
    def _holding(cls, model: Model) -> Self:
        options = build_method(model.classifier).spec()["options"] if model.classifier else {}
        return cls(**options)._adopt(model)

    def _adopt(self, model: Model) -> Self:
        self.__dict__.pop("feature_names_in_", None)
        self.model_, self.classes_ = model, np.array(sorted(model.classes))
        if model.layout:
            self.n_features_in_ = model.layout.n_columns
        return self

    @property
    def pairs_(self) -> pd.DataFrame:
        """The pairs in order of rank: call `if_less` where gene_a < gene_b, else `otherwise`."""
        rows = [pair.row() for pair in self.model_.rule.listed_pairs()]
        return pd.DataFrame(rows, columns=["gene_a", "gene_b", "score", "if_less", "otherwise"])

    @property
    def cohort_deltas_(self) -> pd.DataFrame:
        check_is_fitted(self, "model_")
        return pd.DataFrame(getattr(self, "_deltas", {}))

    def _apply(self, X: Any) -> tuple[Applied, pd.Index]:
        check_is_fitted(self, "model_")
        model, layout, frame = self.model_, self.model_.layout, as_frame(X)
        clinical = model.rule.clinical_columns()
        if frame is not None and not is_positions(frame.columns) and (not layout or layout.named):
            features = read_features(frame, clinical)
            columns = locate_genes(model, features.genes, features.aliases)
            cells = features.clinical
        elif layout is None:
            raise InputError("this model matches genes by id: pass a DataFrame with gene columns")
        else:
            X = X if frame is None else frame.set_axis(range(frame.shape[1]), axis=1)
            columns = layout.columns()[: len(layout.positions) - len(clinical)]
            fits = clinical and np.shape(X)[-1] == layout.n_columns
            places = [own[0] for own in layout.columns()[len(columns) :] if fits]
            features = read_features(X, places)
            if len(features.columns) != layout.n_columns:
                raise InputError(
                    f"X has {len(features.columns)} features, but {type(self).__name__} "
                    f"is expecting {layout.n_columns} features as input"
                )
            columns = [[at - sum(place < at for place in places) for at in own] for own in columns]
            cells = dict(zip(clinical, features.clinical.values(), strict=True))
        read_as = ReadAs(features.scale, features.attrs.get("measure"))
        applied = apply_model(model, features.values, columns, cells, read_as)
        for warning in applied.warnings():
            log.warning(warning)
        if applied.share_of_doubtful_scale():
            log.warning(advice(model, SCALE_HINT))
        return applied, features.index

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        tags.target_tags.required = True
        return tags


class Predictor(ModelEstimator):
    """An estimator that calls samples, and so can be saved."""

    no_call: str

    def _guesses(self, applied: Applied) -> bool:
        """Whether `predict` is to guess where there is no call. If it is not, it warns."""
        if self.no_call not in ("abstain", "guess"):
            raise InputError(f"no_call must be 'abstain' or 'guess', not {self.no_call!r}")
        if self.no_call == "abstain" and (refusals := applied.refusals()):
            warnings.warn(
                f"{'; '.join(refusals)}. `calls` gives each sample's reason. scikit-learn's "
                "metrics need an answer for every sample: for them, set no_call='guess'.",
                NoCallWarning,
                stacklevel=3,
            )
        return self.no_call == "guess"

    @documented
    def calls(self, X: Any) -> pd.DataFrame:
        """Call each sample, and show why.

        Parameters
        ----------
        {X}

        Returns
        -------
        pandas.DataFrame
            A row per sample, with the columns of `tsplib predict`.
        """
        applied, index = self._apply(X)
        return pd.DataFrame(applied.table(), index=index)


def own_estimator(estimator: Any) -> ModelEstimator:
    if not isinstance(estimator, ModelEstimator):
        raise InputError(
            f"{type(estimator).__name__} is not a tsplib classifier; for other estimators use "
            "scikit-learn's cross_val_predict or permutation_test_score"
        )
    return estimator


def fitted_predictor(estimator: Any) -> Predictor:
    if not isinstance(estimator, Predictor):
        raise InputError(f"the first argument must be a tsplib classifier, not {estimator!r}")
    check_is_fitted(estimator, "model_")
    return estimator
