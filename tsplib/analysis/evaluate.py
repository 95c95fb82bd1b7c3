"""From each training set's rule, and the tests against chance, to the results."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tsplib.analysis.chance import Chance
from tsplib.analysis.cohort_deltas import cohort_deltas
from tsplib.analysis.fitting import Fitted, Material, Spec
from tsplib.analysis.results import Finding, Results
from tsplib.analysis.splits import Folds
from tsplib.analysis.trials import Trials
from tsplib.classifiers.method import Rows
from tsplib.data.cohort import Cohort
from tsplib.data.training import Samples, Training
from tsplib.errors import InputError, listing
from tsplib.models.model import make_model


@dataclass
class Evaluation:
    """All that the steps before it found on one data set."""

    material: Material
    evaluations: Sequence[str]  # those asked for
    folds: Mapping[str, Folds]
    test_on: Mapping[str, Cohort]
    classifiers: Mapping[str, Spec]
    seed: int
    fitted: Mapping[str, Fitted | None]
    chances: Mapping[str, Chance]
    studies: Mapping[str, Rows | None]

    def results(self) -> Results:
        cohort, data = self.material.cohort, self.material.whole
        self.trials = Trials(cohort, self.folds, self.test_on, self.seed)
        self.curves: dict[str, Rows] = {}
        twin_notes, twin_cautions = cohort.note_twins()
        self.notes = [
            *cohort.notes,
            *data.notes,
            *cohort.cautions,
            *twin_notes,
            *self._skipped(data),
            *self.trials.notes,
        ]
        findings = [self._finding(name, fitted) for name, fitted in self.fitted.items() if fitted]
        self.notes += [
            f"The test samples of {e.test_set or e.evaluation} include no "
            f"{listing(data.classes[code] for code in e.absent_classes.tolist())}, "
            "so they give no balanced accuracy."
            for whole in findings[0].evaluated
            for e in whole.parts or [whole]
            if len(e.absent_classes)
        ]
        genes = list(dict.fromkeys(g for finding in findings for g in finding.model.rule.genes()))
        return Results(
            outcome=cohort.outcome,
            n_genes=len(data.genes),
            cohorts={} if data.cohorts is None else Counter(map(str, np.asarray(cohort.origins))),
            n_groups=0 if cohort.groups is None else len(set(cohort.groups)),
            gene_names={g: cohort.gene_names[g] for g in data.genes if g in cohort.gene_names},
            model_genes=Samples(
                data.samples().expression(genes), {g: i for i, g in enumerate(genes)}
            ),
            findings=findings,
            studies=self.curves | {name: rows for name, rows in self.studies.items() if rows},
            confounders=list(self.material.confounders(self.seed)),
            cautions=[*cohort.cautions, *twin_cautions, *self.trials.cautions],
            notes=self.notes,
            checksums=cohort.checksums,
        )

    def _skipped(self, data: Training) -> Iterator[str]:
        if "loo" in self.evaluations and "loo" not in self.folds:
            yield "Skipped leave-one-out on so many samples; list it in `evaluations` to run it."
        if self.material.cohort.is_test is not None and "holdout" not in self.evaluations:
            yield "Did not use the given split, since `holdout` is not among the `evaluations`."
        if "cohort" in self.evaluations and data.cohorts is not None:
            left_out = self.folds["cohort"].names if "cohort" in self.folds else ()
            origins = dict.fromkeys(np.asarray(self.material.cohort.origins).tolist())
            if needed := [name for name in origins if name not in left_out]:
                yield (
                    f"Did not leave out {listing(needed)}: less the patients and twins that they "
                    "share with it, the other cohorts cannot train a rule."
                )
        for name in (name for name, fitted in self.fitted.items() if not fitted):
            cause = f"{name} is for two classes, but there are {listing(data.classes, 12)}"
            if not self.classifiers[name]["optional"]:
                raise InputError(f"{cause}; choose two with `classes`, or use ktsp, forest or tree")
            yield f"Skipped: {cause}."
        for name in (name for name, rows in self.studies.items() if not rows):
            yield f"Skipped the {name} study: it does not suit this outcome."

    def _finding(self, name: str, fitted: Fitted) -> Finding:
        cohort, method = self.material.cohort, fitted.method
        data = self.material.data_for(self.classifiers[name])
        evaluated = list(self.trials.internal(data, fitted.by_evaluation))
        model = make_model(method, cohort, data, fitted.final)
        notes = list(fitted.notes)
        evaluated += self.trials.external(model, notes)
        self.notes += [f"{name}: {note}" for note in notes]
        for e in evaluated if data.outcome.has_classes else ():
            key = {"classifier": name, "evaluation": e.evaluation, "test_set": e.test_set}
            for curve, rows in method.curves(e.calls, e.calls.truth, model.rule, data).items():
                self.curves.setdefault(curve, []).extend(key | row for row in rows)
        chance = self.chances[name]
        pair_null = chance.nulls.get("pair") if method.scores_as_tested(data) else None
        deltas = cohort_deltas(model.rule, cohort, data)
        return Finding(name, method, model, evaluated, chance, pair_null, deltas)
