"""A model's calls on samples from elsewhere, with their votes and the reasons for no call."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tsplib.classifiers.rule import NO_CALL, Calls
from tsplib.classifiers.votes import compare
from tsplib.data.cells import is_gap, spelling
from tsplib.data.genes import (
    Columns,
    Gene,
    Ids,
    ambiguous_genes,
    gather,
    match_genes,
    require_genes,
)
from tsplib.data.training import Samples
from tsplib.errors import InputError, listing, naming
from tsplib.models.calibration import calibrate_locally
from tsplib.models.model import Model
from tsplib.models.safeguards import Safeguards, Screening, flat_samples, screen


@dataclass(frozen=True)
class Applied:
    model: Model
    samples: Samples  # the model's genes only, without those of refused samples
    calls: Calls
    screening: Screening
    absent: list[Gene]  # of the rule's genes

    def warnings(self) -> list[str]:
        said = []
        if self.absent:
            said.append(
                f"{len(self.absent)} of the model's {len(self.model.rule.genes())} genes are "
                f"absent, and their pairs abstain: {listing(self.absent, 200)}"
            )
        if self.model.safeguards is None:
            said.append(
                "this model holds no stable gene orders, so nothing checked whether a sample is "
                "reversed (as Ct values are) or scrambled; one that tsplib fits now does"
            )
        return said

    def notes(self) -> list[str]:
        notes, reasons = self.warnings(), self.reasons()
        unchecked = np.count_nonzero(np.isnan(self.screening.resemblance) & (reasons == ""))
        if unchecked and self.model.safeguards:
            notes.append(f"{unchecked} sample(s) have no stable gene order to be checked by")
        return notes + self.refusals()

    def refusals(self) -> list[str]:
        """How many samples got no call, for each reason."""
        reasons = self.reasons()
        counts = zip(*np.unique(reasons[reasons != ""], return_counts=True), strict=True)
        return [f"{n} of {len(reasons)} samples got no call: {reason}" for reason, n in counts]

    def guesses(self) -> np.ndarray:
        """The calls, with a guess for each no call.

        Within the margin that is the leading class. A sample that was refused says nothing, so it
        gets training's commonest class.
        """
        scores, calibration = self.calls.scores, self.model.calibration
        if calibration and calibration.offsets:
            scores = scores - calibration.offsets
        commonest = np.argmax(self.model.class_sizes or [1])
        guessed = np.where(np.isnan(scores[:, 0]), commonest, scores.argmax(axis=1))
        return np.where(self.calls.prediction == NO_CALL, guessed, self.calls.prediction)

    def reasons(self) -> np.ndarray:
        unscored, refusals = np.isnan(self.calls.scores[:, 0]), self.screening.reasons
        reasons = np.where(refusals == "", self.model.rule.why_unscored(), refusals)
        reasons[~unscored] = "the vote is within the margin"
        reasons[self.calls.prediction != NO_CALL] = ""
        return reasons

    def calibrated(
        self, labels: Sequence[Any], sensitivity: float | None
    ) -> tuple[Model, list[str]]:
        """The model with its cut and probability set by these samples. None is no label."""
        if self.model.is_survival:
            raise InputError("only a model of classes can be calibrated, not one of survival")
        codes = {spelling(name): code for code, name in enumerate(self.model.classes)}
        texts = [spelling(label) for label in labels]
        truth = np.array([codes.get(text, -1) for text in texts])
        notes, known = [], truth >= 0
        if others := sorted({text for text in texts if not is_gap(text)} - set(codes)):
            notes.append(
                f"left out the labels {listing(others)}, which are not {listing(codes, 20)}"
            )
        with naming(notes[0]) if notes else nullcontext():
            calibration, more = calibrate_locally(
                self.calls.scores[known], truth[known], self.model.classes, sensitivity
            )
        return replace(self.model, calibration=calibration), notes + more

    def table(self) -> dict[str, Any]:
        rule = self.model.rule
        table = self.calls.columns(self.model.classes) | {
            "reason": self.reasons(),
            "pairs_voting": self.screening.pairs_voting,
            "resemblance": self.screening.resemblance,
        }
        less, voting = compare(replace(self.samples, refused=None), rule.listed_pairs())
        for index, pair in enumerate(rule.listed_pairs()):
            name, if_less, otherwise = rule.pair_column(pair)
            said = np.array([otherwise, if_less, None], object)
            table[name] = said[np.where(voting[:, index], less[:, index], 2)]
        return table


def locate_genes(model: Model, available: Sequence[Gene], aliases: Ids) -> Columns:
    if model.layout and not model.layout.named:
        raise InputError("the model was fitted on an array, so its genes have no ids to match")
    columns = match_genes(model.genes(), available, model.aliases, aliases)
    needed = model.rule.genes()
    # With clinical columns and no genes, nobody has been profiled yet.
    if not any(columns[: len(needed)]) and (available or not model.rule.clinical_columns()):
        require_genes(needed, available, model.aliases, aliases)
    return columns


def ambiguity(model: Model, available: Sequence[Gene], aliases: Ids) -> list[str]:
    doubtful = ambiguous_genes(model.rule.genes(), available, model.aliases, aliases)
    said = f"the ids of {listing(doubtful, 200)} could mean several genes, so they count as absent"
    return [said] * bool(doubtful)


def apply_model(
    model: Model, values: np.ndarray, columns: Columns, clinical: Mapping[Gene, np.ndarray]
) -> Applied:
    """`columns` says where each of `model.genes()` is in `values`."""
    genes, own = model.genes(), gather(values, columns)
    present = np.array([bool(at) for at in columns], bool)
    if model.missing == "lowest":
        own[np.isnan(own) & present] = -np.inf
    samples = Samples(own, {gene: column for column, gene in enumerate(genes)}, clinical)
    screening = screen(model.rule, model.safeguards or Safeguards(), samples, flat_samples(values))
    samples = replace(samples, refused=screening.reasons != "")
    absent = [gene for gene, there in zip(model.rule.genes(), present, strict=False) if not there]
    calls = model.rule.call(samples, model.classes)
    if model.calibration:
        calls = model.calibration.apply(model.rule, calls)
    return Applied(model, samples, calls, screening, absent)
