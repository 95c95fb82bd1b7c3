"""A model from one data set, tested on another."""

from dataclasses import dataclass, replace

import numpy as np

from tsplib.analysis.held_out import HeldOut
from tsplib.data.cells import spelling
from tsplib.data.cohort import Cohort
from tsplib.data.genes import gather, match_genes
from tsplib.data.outcome import Outcome
from tsplib.data.twins import twin_sets
from tsplib.errors import InputError, listing, naming
from tsplib.models.apply import Applied, apply_model
from tsplib.models.model import Model


@dataclass(frozen=True)
class TestSet:
    """The samples of another cohort that can test the training cohort's models."""

    cohort: Cohort  # with the training cohort's classes
    notes: list[str]

    def call(self, model: Model) -> tuple[HeldOut, Applied]:
        cohort = self.cohort
        clinical = {name: cohort.column(name) for name in model.rule.clinical_columns()}
        columns = match_genes(model.genes(), cohort.genes, model.aliases, cohort.aliases)
        applied = apply_model(model, cohort.values, columns, clinical)
        truth = cohort.outcome.labels
        return HeldOut.of_one_rule(applied.calls, truth, np.arange(len(truth))), applied


def make_test_set(training: Cohort, name: str, other: Cohort) -> TestSet:
    with naming(f"test set {name!r}"):
        return _usable_part(training, other)


def _usable_part(training: Cohort, other: Cohort) -> TestSet:
    classes, outcome = training.outcome.classes, other.outcome
    if training.outcome.has_classes != outcome.has_classes:
        raise InputError("one of the two has classes, and the other `time` and `event`")
    if outcome.has_classes:
        codes = {spelling(label): code for code, label in enumerate(classes)}
        truth = np.array([codes.get(spelling(x), -1) for x in outcome.classes])[outcome.labels]
        if (truth < 0).all():
            raise InputError(
                f"its classes {listing(outcome.classes)} are not {listing(classes)}; "
                "rename them with `classes`, or name the test sets with `test_on`"
            )
        outcome = Outcome(training.outcome.names, truth)
    unusable = {
        "are of another class": outcome.labels < 0,
        "are also training samples": _repeated_samples(training, other),
    }
    if training.groups is not None and other.groups is not None:
        why = "share a group with training samples (if only by name, rename the groups)"
        unusable[why] = np.isin([*map(spelling, other.groups)], [*map(spelling, training.groups)])
    notes = [
        f"Left out {left.sum()} sample(s) that {why}: {listing(other.samples[left], 20)}."
        for why, left in unusable.items()
        if left.any()
    ]
    rows = np.flatnonzero(~np.any(list(unusable.values()), axis=0))
    if not len(rows):
        raise InputError(f"no sample is left to test on. {' '.join(notes)}")
    ids = set(training.samples) & set(other.samples[rows])
    if same := sorted(name for name in ids if isinstance(name, str)):
        notes.append(
            f"{len(same)} sample(s) have the id of a training sample, such as {same[0]!r}; "
            "if they are the same samples, the test is not independent."
        )
    usable = replace(other, outcome=outcome).take(rows)
    return TestSet(usable, [*other.notes, *other.cautions, *usable.note_twins(), *notes])


def _repeated_samples(training: Cohort, other: Cohort) -> np.ndarray:
    """Ids such as S01 recur by chance and scales differ, so a sample is known by its gene order."""
    columns = training.columns_in(other)
    shared = [gene for gene in training.id_order.tolist() if columns[gene]]
    shared = shared[:: 1 + len(shared) // 3000]
    both = np.vstack(
        [training.values[:, shared], gather(other.values, [columns[g] for g in shared])]
    )
    twins = twin_sets(both, np.arange(len(shared)))
    return np.isin(twins[len(training.samples) :], twins[: len(training.samples)])
