"""A model from one data set, tested on another."""

from dataclasses import dataclass, replace

import numpy as np

from tsplib.analysis.held_out import HeldOut
from tsplib.data.cells import spelling
from tsplib.data.cohort import Cohort
from tsplib.data.genes import gather, match_genes
from tsplib.data.outcome import Classes
from tsplib.data.training import codes_or_zeros
from tsplib.data.twins import twin_sets
from tsplib.errors import InputError, listing, naming
from tsplib.models.apply import Applied, apply_model
from tsplib.models.direction import ReadAs
from tsplib.models.model import Model

_MOST_COMPARED = 3000  # genes; the search for twins takes no more than these
_FEWEST_FOR_A_MEDIAN = 5  # of a class; a smaller test set is also set against training's medians


@dataclass(frozen=True)
class TestSet:
    """The samples of another cohort that can test the training cohort's models."""

    cohort: Cohort  # with the training cohort's classes
    notes: list[str]
    cautions: list[str]  # the notes that belong on the first screen

    def call(self, model: Model) -> tuple[HeldOut, Applied]:
        cohort = self.cohort
        clinical = {name: cohort.column(name) for name in model.rule.clinical_columns()}
        columns = match_genes(model.genes(), cohort.genes, model.aliases, cohort.aliases)
        read_as = ReadAs(cohort.scale, cohort.measure)
        applied = apply_model(model, cohort.values, columns, clinical, read_as)
        return HeldOut.of_one_rule(applied.calls, cohort.outcome), applied


def make_test_set(training: Cohort, name: str, other: Cohort) -> TestSet:
    with naming(f"test set {name!r}"):
        return _usable_part(training, other)


def _usable_part(training: Cohort, other: Cohort) -> TestSet:
    if training.outcome.has_classes != other.outcome.has_classes:
        raise InputError("one of the two has classes, and the other `time` and `event`")
    unusable = {}
    if isinstance(training.outcome, Classes):
        outcome = _in_terms_of(training.outcome, other.outcome.as_classes())
        other, unusable["are of another class"] = (
            replace(other, outcome=outcome),
            outcome.labels < 0,
        )
    unusable["are also training samples, or their twins"] = _twins_of_training(training, other)
    unusable["are of a TCGA patient who is in training"] = _among(
        other.tcga_patients(), training.tcga_patients()
    )
    if training.groups is not None and other.groups is not None:
        why = (
            "share a group with training samples (if they are other patients under the same "
            "names, give the groups of one sheet a prefix to keep them)"
        )
        unusable[why] = _among([*map(spelling, other.groups)], [*map(spelling, training.groups)])

    usable, left_out = np.ones(len(other.samples), bool), []
    for why, unfit in unusable.items():
        if (left := unfit & usable).any():
            count = f"{left.sum()} of {len(left)} samples"
            left_out.append(f"Left out {count} that {why}: {listing(other.samples[left])}.")
            usable &= ~unfit
    if not usable.any():
        raise InputError(f"no sample is left to test on. {' '.join(left_out)}")
    tested = other.take(np.flatnonzero(usable))
    twin_notes, twin_cautions = tested.note_twins()
    notes = [*other.notes, *other.cautions, *twin_notes, *left_out]
    if same := sorted(x for x in set(training.samples) & set(tested.samples) if isinstance(x, str)):
        notes.append(
            f"{len(same)} sample(s) have the id of a training sample, such as {same[0]!r}; "
            "if they are the same samples, the test is not independent."
        )
    return TestSet(tested, notes, [*other.cautions, *twin_cautions, *left_out])


def _in_terms_of(known: Classes, other: Classes) -> Classes:
    """The other's labels as positions in the known classes, and -1 where they are none of them."""
    codes = {spelling(label): code for code, label in enumerate(known.classes)}
    labels = np.array([codes.get(spelling(x), -1) for x in other.classes])[other.labels]
    if (labels < 0).all():
        raise InputError(
            f"its classes {listing(other.classes)} are not {listing(known.classes)}; "
            "rename them with `classes`, or name the test sets with `test_on`"
        )
    return Classes(known.names, labels)


def _among(names: list[str | None], others: list[str | None]) -> np.ndarray:
    known = set(others) - {None}
    return np.array([name in known for name in names])


def _twins_of_training(training: Cohort, other: Cohort) -> np.ndarray:
    """Ids such as S01 recur by chance and scales differ, so a sample is known by its genes."""
    columns = training.columns_in(other)
    shared = [gene for gene in training.id_order.tolist() if columns[gene]]
    shared = shared[:: 1 + len(shared) // _MOST_COMPARED]
    gathered = gather(other.values_as_meant(), [columns[gene] for gene in shared])
    values = np.vstack([training.values_as_meant()[:, shared], gathered])
    ours, theirs = (codes_or_zeros(c.origin_codes(), len(c.samples)) for c in (training, other))
    cohorts = np.append(ours, theirs + ours.max() + 1)
    labels = None
    if training.outcome.has_classes:
        labels = np.append(training.outcome.as_classes().labels, other.outcome.as_classes().labels)

    def found(cohorts: np.ndarray | None) -> np.ndarray:
        twins = twin_sets(values, np.arange(len(shared)), labels, cohorts)
        return np.isin(twins[len(ours) :], twins[: len(ours)])

    if np.unique(other.outcome.strata, return_counts=True)[1].min() >= _FEWEST_FOR_A_MEDIAN:
        return found(cohorts)
    return found(cohorts) | found(None)
