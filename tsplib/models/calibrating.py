"""Setting a model's cuts from a laboratory's own samples, and saying what new samples will get."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tsplib.classifiers.method import check_share
from tsplib.classifiers.rule import NO_CALL
from tsplib.data.cells import as_text, is_gap, plural, spelling
from tsplib.data.labels import spellings_of
from tsplib.data.training import encode
from tsplib.data.twins import twin_sets
from tsplib.errors import InputError, listing, naming
from tsplib.models.apply import Applied
from tsplib.models.calibration import Calibration, fit_slope
from tsplib.models.clinical_cuts import (
    BESIDE,
    CONFIDENCE,
    highest_cut,
    interval,
    lower_bound,
    samples_needed,
)
from tsplib.models.direction import advice
from tsplib.models.model import Model

_FEWEST_OF_A_CLASS, _FEWEST_FOR_A_MEDIAN = 2, 10


@dataclass(frozen=True)
class Targets:
    """What the user asks of the cuts."""

    positive: Any = None
    sensitivity: float | None = None
    specificity: float | None = None

    def __post_init__(self) -> None:
        for name, share in self.shares().items():
            check_share(name, share)

    def shares(self) -> dict[str, float]:
        named = {"sensitivity": self.sensitivity, "specificity": self.specificity}
        return {name: share for name, share in named.items() if share is not None}


def calibrate(
    applied: Applied,
    labels: Sequence[Any],
    groups: Sequence[Any] | None,
    targets: Targets,
    scale_hint: str,
) -> tuple[Model, list[str]]:
    """The model as these samples set it, and lines on what that gives.

    A sample without a label is left out; for survival, any label will do. `scale_hint` says how
    the user can state the scale.
    """
    # The few that pass where most are reversed would teach the model the wrong direction.
    if applied.share_of_doubtful_scale() > 0.5:
        raise InputError("; ".join([*applied.refusals(), advice(applied.model, scale_hint)]))
    if applied.model.is_survival:
        chosen = np.array([not is_gap(spelling(label)) for label in labels])
        truth, notes = _without_repeats(applied, np.where(chosen, 0, -1), groups)
        model, lines = _at_the_median(applied, truth >= 0, targets)
        return model, [*notes, *lines]
    model = _with_positive(applied.local_model(), targets)
    truth, notes = _truth(model, labels)
    with naming(notes[0]) if notes else nullcontext():
        truth, repeats = _without_repeats(applied, truth, groups)
        return _calibrate_classes(applied, model, truth, targets, [*notes, *repeats])


def _without_repeats(
    applied: Applied, truth: np.ndarray, groups: Sequence[Any] | None
) -> tuple[np.ndarray, list[str]]:
    """With one sample of a patient in each class, since the promises count on independent ones."""
    rows = np.flatnonzero(truth >= 0)
    if not rows.size:
        return truth, []
    values = applied.samples.values[rows]
    kinships = [twin_sets(values, np.arange(values.shape[1]), truth[rows], None).tolist()]
    if groups is not None:
        kinships.append([spelling(groups[row]) for row in rows.tolist()])
        if any(map(is_gap, kinships[-1])):
            raise InputError("some labelled samples have no group")
    kept = truth.copy()
    for names in kinships:
        pairs = np.column_stack([encode(names), truth[rows]])
        kept[np.delete(rows, np.unique(pairs, axis=0, return_index=True)[1])] = -1
    if not (count := int(np.count_nonzero(kept != truth))):
        return truth, []
    return kept, [
        f"left out {plural(count, 'sample')} of a patient or twin that is counted already"
    ]


def _at_the_median(
    applied: Applied, chosen: np.ndarray, targets: Targets
) -> tuple[Model, list[str]]:
    if targets != Targets():
        raise InputError("a survival model is cut at the median risk; it has no positive class")
    risks, model = applied.calls.scores[:, 1], applied.local_model()
    chosen = chosen & ~np.isnan(risks)
    if (count := chosen.sum()) < _FEWEST_FOR_A_MEDIAN:
        raise _too_few(f"{_FEWEST_FOR_A_MEDIAN} called samples, not {count}", applied)
    model = replace(model, rule=model.rule.cut_at_median(risks[chosen]))
    high = np.count_nonzero(model.rule.call(applied.samples, model.classes).prediction[chosen])
    return model, [f"the cut is now at the median risk: {high} of {count} samples are of high risk"]


def _too_few(needs: str, applied: Applied) -> InputError:
    return InputError("; ".join([f"calibration needs {needs}", *applied.refusals()]))


def _with_positive(model: Model, targets: Targets) -> Model:
    if len(model.classes) > 2 and targets != Targets():
        raise InputError("a positive class, a sensitivity and a specificity need two classes")
    if targets.positive is not None:
        names = [as_text(name) for name in model.classes]
        stated = spellings_of(targets.positive, names, "positive")[0]
        return replace(model, positive=model.classes[names.index(stated)])
    if targets.shares() and model.positive is None:
        raise InputError(
            f"which of {listing(model.classes)} is the positive class? Name it with --positive "
            "(in Python, `positive`)"
        )
    return model


def _truth(model: Model, labels: Sequence[Any]) -> tuple[np.ndarray, list[str]]:
    """Each label's position in the model's classes, or -1; and a note on those that are none."""
    codes = {spelling(name): code for code, name in enumerate(model.classes)}
    texts = [spelling(label) for label in labels]
    truth = np.array([codes.get(text, -1) for text in texts])
    if others := sorted({text for text in texts if not is_gap(text)} - set(codes)):
        return truth, [f"left out the labels {listing(others)}, which are not {listing(codes, 20)}"]
    return truth, []


def _calibrate_classes(
    applied: Applied, model: Model, truth: np.ndarray, targets: Targets, notes: list[str]
) -> tuple[Model, list[str]]:
    scores, labelled = applied.calls.scores, truth >= 0
    scored = ~np.isnan(scores[:, 0])

    def lacking(chosen: np.ndarray) -> list[Any]:
        sizes = np.bincount(truth[chosen & scored], minlength=len(model.classes))
        return [
            x for x, size in zip(model.classes, sizes, strict=True) if size < _FEWEST_OF_A_CLASS
        ]

    if short := lacking(labelled):
        raise _too_few(f"two called samples of each class, also of {listing(short)}", applied)
    trained, doubts = _training_samples(applied, labelled)
    used, count = labelled & ~trained, plural(int(trained.sum()), "sample")
    if lacking(used):
        cause = f"the model was trained on {count} here, and too few others are left"
        if targets.shares():
            raise InputError(f"{cause} to promise a {' or '.join(targets.shares())}")
        cuts = _midway(scores[labelled & scored], truth[labelled & scored], model.positive_code)
        model = replace(model, calibration=Calibration(offsets=cuts))
        return model, [
            *notes,
            *_cut_lines(model),
            f"{cause}; so it gets no probability and no figures",
        ]
    if trained.any():
        notes = [*notes, f"left out {count} that the model was trained on"]

    cuts = _midway(scores[used & scored], truth[used & scored], model.positive_code)
    slope = fit_slope(scores[used & scored] - cuts, truth[used & scored])
    if slope == 0:
        notes = [
            *notes,
            "the rule does not tell these classes apart, so no cut will help; is the scale right?",
        ]
    calibration = Calibration(slope, [-slope * cut for cut in cuts], cuts)
    surely: dict[str, int] = {}
    if targets.shares():
        calibration, surely = _for_targets(calibration, model, scores[used], truth[used], targets)
    model = replace(model, calibration=calibration)
    calls = calibration.apply(model.rule, applied.calls, model.positive_code)
    between = calibration.is_indeterminate(scores[:, model.positive_code])
    figures = _figures(model, calls.prediction[used], between[used], truth[used], targets, surely)
    return model, [*notes, *doubts, *_cut_lines(model), *figures]


def _training_samples(applied: Applied, labelled: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Which labelled samples the model was trained on, and a note where that cannot be told."""
    caveat = "the figures hold only if it was not trained on these samples"
    if applied.model.fingerprints is None:
        return np.zeros(len(labelled), bool), [f"the model has no fingerprints, so {caveat}"]
    trained, can_tell = applied.model.fingerprints.recognise(replace(applied.samples, refused=None))
    if (can_tell | trained)[labelled].all():
        return trained & labelled, []
    cause = (
        "by these few genes the model knows its training samples only with their values unchanged"
    )
    return trained & labelled, [f"{cause}, so {caveat}"]


def _midway(scores: np.ndarray, truth: np.ndarray, positive: int) -> list[float]:
    """Each class's cut, between its mean score and that of the rest."""
    cuts = [
        (x[truth == code].mean() + x[truth != code].mean()) / 2 for code, x in enumerate(scores.T)
    ]
    if len(cuts) == 2:
        return _two_cuts(cuts[positive] - BESIDE, positive)
    return [round(float(cut), 10) for cut in cuts]


def _two_cuts(cut: float, positive: int) -> list[float]:
    """The offsets with which the positive class is called from a score of `cut`."""
    cut = round(float(cut), 10)
    return [1 - cut, cut] if positive == 1 else [cut, 1 - cut]


def _for_targets(
    calibration: Calibration, model: Model, scores: np.ndarray, truth: np.ndarray, targets: Targets
) -> tuple[Calibration, dict[str, int]]:
    """With the cuts that meet the targets, and for each the samples that it surely keeps."""
    positive, surely = model.positive_code, {}
    own, others = scores[truth == positive, positive], scores[truth != positive, positive]
    # Within half the rule's margin of a cut there is no call, so a cut stands back by that much.
    reach = _margin(model) / 2
    if targets.sensitivity is not None:
        low, surely["sensitivity"] = highest_cut(own, targets.sensitivity)
        cut = low - reach
    if targets.specificity is not None:
        negated, surely["specificity"] = highest_cut(-others, targets.specificity)
        high = -negated
        cut = high + reach
    band = None
    if len(surely) == 2:
        cut = round((low + high) / 2, 10)
        half_width = max((high - low) / 2, reach)
        band = (cut - half_width, cut + half_width) if half_width else None
    return replace(calibration, offsets=_two_cuts(cut, positive), indeterminate=band), surely


def _margin(model: Model) -> float:
    tally = model.rule.tally(model.classes)
    return tally.margin if tally else 0.0


def _cut_lines(model: Model) -> list[str]:
    calibration, positive = model.calibration, model.positive_code
    if len(model.classes) > 2 or not (calibration and calibration.offsets):
        return []
    cut, reach = calibration.offsets[positive], _margin(model) / 2
    low, high = calibration.indeterminate or (cut - reach, cut + reach)
    # A cut lies just beside a score, and the line must say on which side.
    start = "above" if high > round(high, 6) else "from"
    line = f"{model.classes[positive]} is now called {start} a score of {round(high, 6) + 0:.3g}"
    if low < high:
        end = "up to" if low > round(low, 6) else "below"
        line += f", and {model.classes[1 - positive]} {end} {round(low, 6) + 0:.3g}"
    return [line]


def _figures(
    model: Model,
    prediction: np.ndarray,
    between: np.ndarray,
    truth: np.ndarray,
    targets: Targets,
    surely: dict[str, int],
) -> Iterator[str]:
    """Of every sample, so that one with no call counts against the rule as it would in use."""
    names = {code: f"recall of {name}" for code, name in enumerate(model.classes)}
    if model.positive is not None:
        names = {model.positive_code: "sensitivity", 1 - model.positive_code: "specificity"}
    for code, name in names.items():
        own, label = truth == code, model.classes[code]
        total, right = int(own.sum()), int((prediction[own] == code).sum())
        count = right + int(between[own].sum())
        what = f"were called so ({right}) or indeterminate" if count > right else "were called so"
        yield f"{name}: {_share(count, total, surely.get(name))}; {count} of {total} {label} {what}"
        if name in surely:
            yield _promise(name, targets.shares()[name], surely[name], total, label)
    if len(surely) == 2:
        count = int(between.sum())
        yield f"indeterminate: {_share(count, len(truth))}; {count} of {len(truth)} samples"
    if uncalled := np.count_nonzero((prediction == NO_CALL) & ~between):
        yield f"{uncalled} of {len(truth)} samples got no call, and count as missed"


def _share(count: int, total: int, surely: int | None = None) -> str:
    low, high = interval(count, total, surely)
    ends = f"{np.floor(100 * low) / 100:.2f} to {np.ceil(100 * high) / 100:.2f}"
    return f"{count / total:.2f} ({CONFIDENCE:.0%} interval {ends})"


def _promise(name: str, target: float, kept: int, total: int, label: Any) -> str:
    bound = lower_bound(kept, total)
    promise = (
        f"with {CONFIDENCE:.0%} confidence the {name} is at least {np.floor(100 * bound) / 100:.2f}"
    )
    if bound >= target:
        return promise
    cause = f"{kept} called samples of {label}, of {total}, are too few to promise {target:g}"
    needed = samples_needed(target)
    return f"{cause} (it takes {needed} or more); {promise}" if needed else f"{cause}; {promise}"
