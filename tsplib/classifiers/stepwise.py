"""The stepwise classifier: clinical columns first, expression for those likely to gain."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Literal, TypeVar

import numpy as np

from tsplib.classifiers import reclassification
from tsplib.classifiers.clinical import (
    PRESETS,
    Column,
    Foreign,
    Logistic,
    encode_columns,
    fit_clinical,
)
from tsplib.classifiers.curves import is_sent, stepwise_curve
from tsplib.classifiers.ensemble import Ensemble, flatten, grow
from tsplib.classifiers.folds import deal_within, group_strata
from tsplib.classifiers.method import FoldMethod, Method, Rows, check_count, check_share
from tsplib.classifiers.rule import Calls, Naming, Pair, Rule, require
from tsplib.classifiers.tsp import TSP
from tsplib.data.genes import Gene
from tsplib.data.outcome import Label
from tsplib.data.training import Samples, Training
from tsplib.errors import InputError
from tsplib.parallel import pieces

SecondRule = TypeVar("SecondRule", bound=Rule)

_INNER_FOLDS = 5
MOST_SAMPLES = 5000  # proximities are samples x samples


@dataclass(frozen=True)
class Referral:
    """Who goes on to stage 2. The cut is fixed, so no call depends on other new samples."""

    trees: Ensemble  # on the clinical columns, for proximity
    training_leaves: Sequence[Sequence[int]]
    right_at_stage1: Sequence[bool]
    gains: Sequence[float]
    neighbours: int
    training_scores: Sequence[float]  # each scored without itself; highest first

    def scores(self, features: np.ndarray) -> np.ndarray:
        leaves, known = self.trees.leaves(features), np.array(self.training_leaves)
        weighing = np.array(self.right_at_stage1), np.array(self.gains), self.neighbours
        return np.concatenate(
            [
                reclassification.reclassification_scores(
                    reclassification.proximity(leaves[part], known), *weighing
                )
                for part in pieces(len(leaves), len(known))
            ]
        )

    def share_ahead(self, features: np.ndarray) -> np.ndarray:
        """The share of training samples that score higher; the cut passes those below `share`."""
        ahead = np.searchsorted(np.negative(self.training_scores), -self.scores(features))
        return ahead / len(self.training_scores)


@dataclass(frozen=True)
class TwoStages(Rule, Generic[SecondRule]):
    share: float  # of the training samples that pass the cut
    note: str
    stage2: SecondRule
    columns: Sequence[Column]
    stage1: Ensemble | Logistic | None
    referral: Referral | None  # None: the share is 0 or 1, and one stage calls all
    kind: Literal["stepwise"] = "stepwise"

    def sentences(self, name: Naming, classes: Sequence[Label]) -> tuple[str, str]:
        columns = ", ".join(map(str, self.clinical_columns()))
        second = self.stage2.sentences(name, classes)[1]
        sent = f"about {self.share:.0%} of patients go on to expression"
        return f"For those: {second}", f"Call from the clinical columns ({columns}); {sent}."

    def remark(self) -> str:
        return self.note

    def why_unscored(self) -> str:
        return "sent to stage 2, which needs expression" if self.stage1 else super().why_unscored()

    def listed_pairs(self) -> Sequence[Pair]:
        return self.stage2.listed_pairs()

    def judged_pairs(self) -> int:
        return self.stage2.judged_pairs()

    def genes(self) -> list[Gene]:
        return self.stage2.genes()

    def clinical_columns(self) -> list[Gene]:
        return [column.name for column in self.columns]

    def check(self, classes: Sequence[Label]) -> None:
        if isinstance(self.stage1, Foreign):
            raise InputError(
                "a stepwise model can be saved only with stage1='forest' or 'logistic': "
                "other estimators would need a pickle"
            )
        self.stage2.check(classes)
        require(len(classes) == 2 and 0 <= self.share <= 1, "a bad share or number of classes")
        require(bool(self.stage1) == bool(self.columns), "clinical columns or a model, not both")
        width = sum(column.width for column in self.columns)
        if self.stage1:
            self.stage1.check(width, 2)
        if referral := self.referral:
            referral.trees.check(width, 2)
            shape = len(referral.gains), len(referral.trees.roots)
            sizes = {len(referral.right_at_stage1), len(referral.training_scores), shape[0]}
            require(np.shape(referral.training_leaves) == shape and len(sizes) == 1, "uneven lists")

    def call(self, samples: Samples, classes: Sequence[Label]) -> Calls:
        second = self.stage2.call(samples, classes)
        if self.stage1 is None:
            return second
        features = encode_columns(self.columns, samples)
        shares = self.stage1.class_shares(features)
        ahead = self.referral.share_ahead(features) if self.referral else np.zeros(len(samples))
        sent = is_sent(ahead, self.share)
        details = {
            "stage": 1 + sent,
            "_share_ahead": ahead,
            "_stage1": shares.argmax(axis=1),
            "_stage2": second.prediction,
        }
        prediction = np.where(sent, second.prediction, details["_stage1"])
        return Calls(prediction, np.where(sent[:, None], second.scores, shares), details)


@dataclass(frozen=True, kw_only=True)
class Stepwise(FoldMethod):
    name: ClassVar[str] = "stepwise"
    source: ClassVar[str] = "Obulkasim et al. 2011"
    needs_clinical: ClassVar[bool] = True
    two_classes_only: ClassVar[bool] = True
    slow: ClassVar[bool] = True

    share: float = 0.3
    stage1: Any = "forest"  # one of PRESETS, or a scikit-learn classifier
    stage2: Method = field(default_factory=TSP)
    n_trees: int = 200
    random_state: int = 0

    def __post_init__(self) -> None:
        check_share("share", self.share)
        check_count("n_trees", self.n_trees, 30)  # fewer leave samples without out-of-bag votes
        if not hasattr(self.stage1, "fit") and self.stage1 not in PRESETS:
            raise InputError(f"stage1 must be 'forest' or 'logistic', not {self.stage1!r}")
        if isinstance(self.stage2, Stepwise):
            raise InputError("stage2 cannot itself be stepwise")

    def description(self) -> str:
        return "a stepwise classifier on clinical data and then, for some patients, expression"

    def deals_folds(self) -> bool:
        return True

    def curves(
        self, calls: Calls, truth: np.ndarray, rule: Rule, data: Training
    ) -> dict[str, Rows]:
        return {"stepwise": stepwise_curve(calls, truth)} if "stage" in calls.details else {}

    def check(self, data: Training, masks: np.ndarray) -> None:
        super().check(data, masks)
        self.stage2.check(data, masks)
        if len(data) > MOST_SAMPLES:
            raise InputError(f"stepwise is limited to {MOST_SAMPLES:,} training samples")

    def fit_batch(self, data: Training, masks: np.ndarray) -> Iterator[Rule]:
        stage2_rules = self.stage2.fit(data, masks)
        for mask, stage2 in zip(masks, stage2_rules, strict=True):
            if data.clinical:
                yield self._fit_one(data, mask, stage2)
            else:
                note = "There are no clinical columns, so stage 2 calls every sample."
                yield TwoStages(1.0, note, stage2, [], None, None)

    def _fit_one(self, data: Training, mask: np.ndarray, stage2: Rule) -> TwoStages:
        columns = [Column.of(name, cells[mask]) for name, cells in data.clinical.items()]
        features, labels = encode_columns(columns, data.samples(mask)), data.labels[mask]
        inner = self._inner_masks(data, mask)
        # Out-of-bag calls come free, but they would put a group on both sides.
        bagged = self.stage1 == "forest" and data.groups is None
        forest = grow(features, labels, self.n_trees, self.random_state, oob_score=bagged)
        trees = flatten(forest)
        stage1 = trees if self.stage1 == "forest" else self._clinical_model(features, labels)

        calls1, calls2 = np.full((2, len(labels)), -1)
        for training, rule in zip(
            inner, self.stage2.fit(data, inner) if len(inner) else [], strict=True
        ):
            held = ~training[mask]
            calls2[held] = rule.call(data.samples(mask & ~training), data.classes).prediction
            if not bagged:
                model = self._clinical_model(features[~held], labels[~held])
                calls1[held] = model.class_shares(features[held]).argmax(axis=1)
        if bagged:
            calls1 = forest.oob_decision_function_.argmax(axis=1)
        right1, right2 = calls1 == labels, calls2 == labels

        k = reclassification.neighbour_count(right1, right2)
        if k == 0:
            better = 2 if right2.sum() > right1.sum() else 1
            note = (
                "One stage was always right or always wrong out of fold, so there is nothing to "
                f"weigh: stage {better}, the better one, calls every sample."
            )
            return TwoStages(better - 1.0, note, stage2, columns, stage1, None)
        gains = reclassification.expression_gains(self._expression_proximity(data, mask), right2, k)
        leaves = trees.leaves(features)
        near = reclassification.proximity(leaves, leaves)
        np.fill_diagonal(near, np.nan)
        scores = np.sort(reclassification.reclassification_scores(near, right1, gains, k))[::-1]
        referral = Referral(
            trees, leaves.tolist(), right1.tolist(), gains.tolist(), k, scores.tolist()
        )
        return TwoStages(float(self.share), "", stage2, columns, stage1, referral)

    def _clinical_model(self, features: np.ndarray, labels: np.ndarray) -> Any:
        return fit_clinical(self.stage1, features, labels, self.n_trees, self.random_state)

    def _inner_masks(self, data: Training, mask: np.ndarray) -> np.ndarray:
        """Those that hold both classes. A sample held out by none counts as wrongly called."""
        groups = None if data.groups is None else data.groups[mask]
        n_folds = min(_INNER_FOLDS, len(group_strata(data.labels[mask], groups)[1]))
        folds = deal_within(data.labels, data.groups, mask, n_folds, self.random_state)
        inner = mask & (folds != np.arange(n_folds)[:, None])
        return inner[[len(set(data.labels[training].tolist())) == 2 for training in inner]]

    def _expression_proximity(self, data: Training, mask: np.ndarray) -> np.ndarray:
        """On within-sample ranks in id order, so that neither scale nor row order matters."""
        ranks = data.ranks.doubled[np.ix_(data.id_order, mask)].T.astype(np.float32)
        forest = grow(ranks, data.labels[mask], self.n_trees, self.random_state)
        leaves = flatten(forest).leaves(ranks)
        return reclassification.proximity(leaves, leaves)
