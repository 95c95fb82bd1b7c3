"""A model's calls on samples from elsewhere, with their votes and the reasons for no call."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tsplib.classifiers.rule import NO_CALL, Calls
from tsplib.classifiers.votes import compare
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
from tsplib.errors import InputError, listing
from tsplib.io import scales
from tsplib.models.direction import ReadAs, as_the_model_reads, is_in_doubt
from tsplib.models.model import Model
from tsplib.models.safeguards import (
    DIRECTION,
    REVERSED,
    Safeguards,
    Screening,
    flat_samples,
    screen,
    undetected_genes,
)

MARGIN = "the vote is within the margin"
INDETERMINATE = "indeterminate: its score is between the two cuts"
NO_CLASS = "no class gets a vote"


@dataclass(frozen=True)
class Applied:
    model: Model
    samples: Samples  # the model's genes only, without those of refused samples
    calls: Calls
    screening: Screening
    absent: list[Gene]  # of the rule's genes
    read_as: ReadAs

    def warnings(self) -> list[str]:
        said = []
        if self.absent:
            said.append(
                f"{len(self.absent)} of the model's {len(self.model.rule.genes())} genes are "
                f"absent, and their pairs abstain: {listing(self.absent, 200)}"
            )
        if self.samples.failed:
            said.append(
                f"{listing(self.samples.failed, 200)} undetected in every sample, here or in "
                "calibration, though training detected them: taken for failed assays, so their "
                "pairs abstain"
            )
        if self.model.safeguards is None:
            said.append(
                "this model holds no stable gene orders, so nothing checked whether a sample is "
                "reversed or scrambled; one that tsplib fits now does"
            )
        return said

    def share_of_doubtful_scale(self) -> float:
        return float(np.isin(self.screening.reasons, [DIRECTION, REVERSED]).mean())

    def local_model(self) -> Model:
        """The model, set to read later files as these samples were read."""
        model, is_ct = self.model, self.read_as.is_ct(self.model)
        values = replace(self.samples, refused=None).expression(model.rule.genes())
        return replace(
            model,
            scale="ct" if is_ct else None,
            measure=self.read_as.measure or (None if is_ct else model.measure),
            like_ct=model.thresholds.ct.fits(-values if is_ct else values),
            direction_unknown=model.direction_unknown and model.thresholds.ct.fits(values),
            # The cuts will hold only for the pairs that voted here.
            safeguards=model.safeguards
            and replace(model.safeguards, failed=[*self.samples.failed]),
        )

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
        model, scores = self.model, self.calls.scores
        reasons = np.full(len(scores), MARGIN, object)
        if model.calibration:
            between = model.calibration.is_indeterminate(scores[:, model.positive_code])
            reasons[between] = INDETERMINATE
        unscored, refusals = np.isnan(scores[:, 0]), self.screening.reasons
        reasons[unscored] = model.rule.why_unscored()
        if len(model.classes) > 2 and model.rule.tally(model.classes):
            reasons[unscored & (self.screening.pairs_voting > 0)] = NO_CLASS
        reasons[unscored & (refusals != "")] = refusals[unscored & (refusals != "")]
        reasons[self.calls.prediction != NO_CALL] = ""
        return reasons

    def probabilities(self) -> np.ndarray | None:
        """Samples x classes, where they were earned: by local samples, or by a published model."""
        calibration, scores = self.model.calibration, self.calls.scores
        if calibration and calibration.slope is not None:
            return calibration.probabilities(scores)
        return scores if self.model.rule.gives_probabilities else None

    def _probability_columns(self) -> dict[str, Any]:
        """Of the positive class or, with more classes, of the one that is called or likeliest."""
        if (shares := self.probabilities()) is None:
            return {}
        prediction = self.calls.prediction
        named = np.where(prediction == NO_CALL, shares.argmax(axis=1), prediction)
        if shares.shape[1] == 2:
            named[:] = self.model.positive_code
        shown = shares[np.arange(len(shares)), named]
        names = np.array([*self.model.classes, None], object)[np.where(np.isnan(shown), -1, named)]
        return {"probability": shown, "probability_of": names}

    def table(self) -> dict[str, Any]:
        rule = self.model.rule
        table = self.calls.columns(self.model.classes, self.model.positive_code)
        table |= self._probability_columns() | {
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
    return [said] if doubtful else []


def apply_model(
    model: Model,
    values: np.ndarray,
    columns: Columns,
    clinical: Mapping[Gene, np.ndarray],
    read_as: ReadAs,
) -> Applied:
    """`columns` says where each of `model.genes()` is in `values`, in which higher means more."""
    genes, rule, safeguards = model.genes(), model.rule, model.safeguards or Safeguards()
    values, read_as = as_the_model_reads(model, values, columns, read_as)
    if scales.writes_zero_for_a_gap(read_as.measure or model.measure) and not values.all():
        values = np.where(values == 0, np.nan, values)
    if model.missing == "lowest":
        values = np.where(np.isnan(values), -np.inf, values)
    own = gather(values, columns)
    samples = Samples(own, {gene: column for column, gene in enumerate(genes)}, clinical)
    doubtful = is_in_doubt(model, samples.expression(rule.genes()), read_as)
    undetected = undetected_genes(rule, samples, model.thresholds)
    samples.failed = [g for g in safeguards.detected if g in undetected or g in safeguards.failed]
    screening = screen(rule, safeguards, model.thresholds, samples, flat_samples(values), doubtful)
    samples.refused = screening.reasons != ""
    absent = [gene for gene, at in zip(rule.genes(), columns, strict=False) if not at]
    calls = rule.call(samples, model.classes)
    if model.calibration:
        calls = model.calibration.apply(rule, calls, model.positive_code)
    return Applied(model, samples, calls, screening, absent, read_as)
