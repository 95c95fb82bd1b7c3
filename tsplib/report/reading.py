"""Held-out results as a person reads them: by sample, by mistake, and with doubts said aloud."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from tsplib.analysis.results import Evaluated, Finding, Results
from tsplib.analysis.significance import is_significant
from tsplib.analysis.verdict import USEFUL, cross_validation, lead_over_guessing
from tsplib.analysis.words import is_gap, p_value, percent
from tsplib.data.outcome import Classes


def like(shown: Evaluated, finding: Finding) -> Evaluated:
    """A classifier's evaluation of the kind that the first screen shows."""
    return next((e for e in finding.evaluated if e.name == shown.name), cross_validation(finding))


def given(evaluations: Sequence[Evaluated], headings: Mapping[str, str]) -> dict[str, str]:
    """The columns in which some evaluation has a figure."""
    return {
        name: heading
        for name, heading in headings.items()
        if not all(is_gap(e.measures.get(name)) for e in evaluations)
    }


def calls_by_sample(evaluated: Evaluated) -> list[dict[str, Any]]:
    """Each sample's commonest call and mean score over the repeats; the most often wrong first."""
    calls, outcome = evaluated.calls, evaluated.tested.outcome
    names = [*outcome.call_names, "no call"]
    samples, own = np.unique(calls.sample, return_inverse=True)
    counts = np.zeros((len(samples), len(names)), int)
    np.add.at(counts, (own, calls.prediction), 1)
    scores = calls.columns(names[:-1])["score"]
    scored = np.bincount(own, ~np.isnan(scores))
    means = np.bincount(own, np.nan_to_num(scores)) / np.where(scored > 0, scored, np.nan)
    columns = {
        "sample": evaluated.tested.samples[samples],
        **outcome.take(samples).columns(),
        "call": np.array(names, object)[counts.argmax(axis=1)],
        "score": means,
    }
    order = np.argsort(-means, kind="stable")
    if isinstance(outcome, Classes):
        times = counts.sum(axis=1)
        wrong = times - counts[np.arange(len(samples)), outcome.labels[samples]]
        columns |= {"wrong": wrong, "times": times}
        order = np.argsort(-wrong / times, kind="stable")
    rows = zip(*(column[order].tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]


def confusion(evaluated: Evaluated) -> np.ndarray:
    """Samples by true class and call, as a mean over repeats; the last column is no call."""
    calls = evaluated.calls
    table = np.zeros((calls.scores.shape[1], calls.scores.shape[1] + 1))
    np.add.at(table, (calls.truth, calls.prediction), 1 / np.bincount(calls.sample)[calls.sample])
    return table.round(1)


def doubts(results: Results, finding: Finding) -> Iterator[str]:
    """Why a figure of this classifier that looks good may not be."""
    if not results.outcome.has_classes:
        return
    best = max(finding.evaluated, key=lead_over_guessing)
    worst = min(finding.evaluated, key=lead_over_guessing)
    claim = f"The {percent(best.measures['accuracy'])} by {best.name}"
    if lead_over_guessing(best) < USEFUL:
        yield "It does little or no better than guessing."
        return
    if lead_over_guessing(worst) < USEFUL:
        yield (
            f"{claim} does not hold: by {worst.name} it falls to guessing "
            f"({percent(worst.measures['accuracy'])} right, against "
            f"{percent(worst.measures['baseline_accuracy'])})."
        )
    elif best.measures["accuracy"] <= best.measures["baseline_accuracy"]:
        yield f"{claim} is no more than always calling the commonest class gets."
    if not (significance := finding.chance.significance()):
        return
    if significance.confounder:
        yield f"It may have learnt {significance.confounder}, not the labels."
    elif not (is_significant(significance.p_value) or best.own_test):
        p = p_value(significance.p_value)
        yield f"Shuffled labels often give as good a fit (p = {p}), so this may be luck."
