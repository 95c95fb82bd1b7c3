"""A rule together with all that is needed to apply it elsewhere."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from tsplib.classifiers.method import Method
from tsplib.classifiers.registry import build_method
from tsplib.classifiers.rule import Rule, require
from tsplib.data.cohort import Cohort
from tsplib.data.cycles import CT
from tsplib.data.genes import Gene
from tsplib.data.outcome import Classes, Label
from tsplib.data.training import Training, codes_or_zeros
from tsplib.models.calibration import Calibration
from tsplib.models.fingerprints import Fingerprints
from tsplib.models.resemblance import overall_orders
from tsplib.models.safeguards import Safeguards, learn_safeguards
from tsplib.models.thresholds import THRESHOLDS, Thresholds


@dataclass(frozen=True)
class Layout:
    """Where the model's inputs stood in the X that it was fitted on, for use with plain arrays."""

    named: bool
    n_columns: int
    positions: Sequence[int | Sequence[int]]  # of each of `Model.inputs()`; a gene may have several

    def columns(self) -> list[list[int]]:
        return [[own] if isinstance(own, int) else list(own) for own in self.positions]


@dataclass(frozen=True)
class Model:
    classes: Sequence[Label]  # or the risk groups
    class_sizes: Sequence[int] | None  # None for survival, and for an imported rule
    rule: Rule
    classifier: dict[str, Any] | None  # method and options; None for an imported rule
    missing: Literal["drop", "lowest", "typical"] = "drop"
    gene_names: Mapping[str, str] = field(default_factory=dict)
    layout: Layout | None = None
    safeguards: Safeguards | None = None  # None where training is not known
    calibration: Calibration | None = None
    aliases: Mapping[str, Sequence[str]] = field(default_factory=dict)  # each gene's other ids
    measure: str | None = None  # and the scale: as the files of training or calibration were read
    scale: Literal["ct"] | None = None
    like_ct: bool | None = None  # whether their values, as written, looked like Ct; None if unknown
    direction_unknown: bool = False  # they all looked like Ct, and nobody said whether they were
    positive: Label | None = None  # where the user has said which class that is
    thresholds: Thresholds = THRESHOLDS
    fingerprints: Fingerprints | None = None  # None where the training samples are not known

    def genes(self) -> list[Gene]:
        """The rule's, then those that only serve to check a sample."""
        checking = self.safeguards.genes() if self.safeguards else []
        return list(dict.fromkeys([*self.rule.genes(), *checking]))

    @property
    def is_survival(self) -> bool:
        return self.rule.for_survival

    @property
    def positive_code(self) -> int:
        """The position of the class that `score` speaks of: the stated one, or else the second."""
        return 1 if self.positive is None else self.classes.index(self.positive)

    def inputs(self) -> list[Gene]:
        return [*self.genes(), *self.rule.clinical_columns()]

    def check(self) -> None:
        distinct = len(set(self.classes))
        require(
            2 <= distinct == len(self.classes) == len(self.class_sizes or self.classes),
            "bad classes",
        )
        require(len({isinstance(label, str) for label in self.classes}) == 1, "mixed classes")
        require(self.positive in (None, *self.classes), "an unknown positive class")
        require(self.positive is None or distinct == 2, "a positive class among many")
        self.rule.check(self.classes)
        if self.fingerprints:
            self.fingerprints.check()
        if self.classifier is not None:
            build_method(self.classifier)
        if self.calibration:
            self.calibration.check(distinct)
        if self.safeguards:
            self.safeguards.check()
        if layout := self.layout:
            inside = all(
                own and 0 <= min(own) <= max(own) < layout.n_columns for own in layout.columns()
            )
            require(inside and len(layout.positions) == len(self.inputs()), "misplaced columns")


def make_model(method: Method, cohort: Cohort, data: Training, rule: Rule) -> Model:
    everyone = np.arange(len(data))
    missing: Any = cohort.missing
    outcome, is_ct = data.outcome, cohort.scale == "ct"
    own = data.samples().expression(rule.genes())
    written, cohorts = -own if is_ct else own, codes_or_zeros(data.cohorts, len(data))
    model = Model(
        classes=data.call_names,
        class_sizes=np.bincount(data.labels).tolist() if outcome.has_classes else None,
        rule=rule,
        classifier=method.spec(),
        missing=missing,
        gene_names={str(g): cohort.gene_names[g] for g in rule.genes() if g in cohort.gene_names},
        safeguards=learn_safeguards(rule, data, everyone, overall_orders(data, everyone)),
        measure=cohort.measure,
        scale="ct" if is_ct else None,
        like_ct=any(CT.fits(written[cohorts == code]) for code in np.unique(cohorts)),
        direction_unknown=cohort.scale is None and CT.fits(own) and cohort.looks_like_ct(),
        positive=data.classes[1] if isinstance(outcome, Classes) and outcome.has_positive else None,
    )
    genes: Any = model.genes()
    fingerprints = Fingerprints.of(data.samples(), rule.genes(), genes[len(rule.genes()) :])
    aliases = {str(g): list(cohort.aliases[str(g)]) for g in genes if str(g) in cohort.aliases}
    layout = None if cohort.named else Layout(False, len(cohort.genes), genes)
    return replace(model, aliases=aliases, layout=layout, fingerprints=fingerprints)
