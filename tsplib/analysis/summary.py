"""The one source of the first screen, the index, the methods text and summary.json."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tsplib.analysis import words
from tsplib.analysis.measures import recalls
from tsplib.analysis.performance import Row, main_measure
from tsplib.analysis.results import Evaluated, Results
from tsplib.analysis.verdict import Verdict, cross_validation, judge, test_sets, worst_cohort
from tsplib.analysis.words import percent

_FIGURES = (
    *("n", "no_call", "accuracy", "accuracy_low", "accuracy_high", "baseline_accuracy"),
    *("balanced_accuracy", "baseline_balanced_accuracy", "sensitivity", "specificity", "auc"),
    *("events", "c_index", "hazard_ratio", "hazard_ratio_low", "hazard_ratio_high"),
    *("adjusted_hazard_ratio", "adjusted_hazard_ratio_low", "adjusted_hazard_ratio_high"),
    "log_rank_p_value",
)
_TESTED = {"pair": "best pair", "panel": "best panel of pairs", "evaluation": "classifier"}


def summary_of(results: Results) -> dict[str, Any]:
    lead, verdict = results.lead, judge(results)
    beside = [*test_sets(lead), cross_validation(lead)]
    beside = [e for e in dict.fromkeys(beside) if e is not verdict.evaluated]
    shown, *others = (_figures(results, e) for e in (verdict.evaluated, *beside))
    return {
        "verdict": verdict.level,
        "headline": verdict.headline,
        "p_value": verdict.p_value,
        "confounder": verdict.confounder,
        "samples": len(results.outcome),
        "cohorts": dict(results.cohorts),
        "genes": results.n_genes,
        "classifier": lead.name,
        "rule": lead.model.rule.sentences(results.gene_name, results.call_names),
        **shown,
        "permutation_p_value": lead.chance.p_value,
        "other_evaluations": others,
        "performance": list(_performance(results, verdict.evaluated, shown, beside)),
        "chance": list(_chance(results, [shown, *others], verdict)),
        "cautions": [*_cautions(results, verdict.evaluated), *results.cautions],
    }


def _figures(results: Results, evaluated: Evaluated) -> Row:
    row: Row = {"evaluation": evaluated.name}
    row |= {name: evaluated.measures[name] for name in _FIGURES if name in evaluated.measures}
    if results.outcome.has_classes:
        parts = evaluated.parts or [evaluated]
        commonest, *others = {int(np.bincount(part.calls.truth).argmax()) for part in parts}
        row["baseline_class"] = None if others else results.classes[commonest]
    return row | {"test_set_p_value": evaluated.own_test and evaluated.own_test.p_value}


def _performance(
    results: Results, evaluated: Evaluated, shown: Row, beside: list[Evaluated]
) -> Iterator[str]:
    has_classes, sets = results.outcome.has_classes, test_sets(results.lead)
    yield from (_accuracy if has_classes else _prognosis)(shown, evaluated)
    how = f"Measured by {shown['evaluation']}"
    if len(sets) > 1 and evaluated in sets:
        how += f", the worst of {len(sets)} tests,"
    if shown.get("accuracy_low") is not None:
        interval = f"{percent(shown['accuracy_low'])} to {percent(shown['accuracy_high'])}"
        how += f" on {shown['n']} samples (95% interval {interval} right)"
    if shown["no_call"]:
        counts = "wrong" if has_classes else "a guess"
        how += f"; {shown['no_call']} of {shown['n']} got no call and count as {counts}"
    yield how.rstrip(",") + "."
    for worst in filter(None, map(worst_cohort, sets)):
        figure = worst.measures[main_measure(worst.tested)]
        said = f"{percent(figure)} balanced" if has_classes else f"C = {figure:.2f}"
        said = (
            f"{percent(worst.measures['accuracy'])} right"
            if figure != figure and has_classes
            else said
        )
        yield f"The worst cohort is {worst.test_set}, at {said}."
    for other in beside:
        row = other.measures
        if not has_classes:
            yield f"By {other.name}: C = {row['c_index']:.2f}{_as_mean(other, 'c_index')}."
            continue
        said = f"{percent(row['accuracy'])} right against {percent(row['baseline_accuracy'])}"
        if balanced := percent(row["balanced_accuracy"]):
            said += f", or {balanced} balanced"
        yield f"By {other.name}: {said}{_as_mean(other, 'accuracy')}."


def _as_mean(evaluated: Evaluated, measure: str) -> str:
    """Words that say what a figure of left-out cohorts is made of; none for another evaluation."""
    count = sum(not words.is_gap(part.measures[measure]) for part in evaluated.parts)
    return f", on average over {count} cohorts" if len(evaluated.parts) > 1 and count else ""


def _accuracy(shown: Row, evaluated: Evaluated) -> Iterator[str]:
    guess = shown["baseline_class"]
    if guess is None:
        guess = "each cohort's commonest class"
    yield (
        f"{percent(shown['accuracy'])} right, against {percent(shown['baseline_accuracy'])} "
        f"for always guessing {guess}{_as_mean(evaluated, 'accuracy')}."
    )
    if len(evaluated.parts) > 1:
        correct, n = evaluated.measures["correct"], shown["n"]
        yield f"Of all {n} samples together, {percent(correct / n)} were right."
    if not words.is_gap(shown["balanced_accuracy"]):
        yield (
            f"With the classes counted equally, {percent(shown['balanced_accuracy'])} against "
            f"{percent(shown['baseline_balanced_accuracy'])}"
            f"{_as_mean(evaluated, 'balanced_accuracy')}."
        )


def _prognosis(shown: Row, evaluated: Evaluated) -> Iterator[str]:
    clinical = evaluated.tested.clinical
    yield (
        f"It ranks {percent(shown['c_index'])} of pairs of patients rightly (Harrell's C), "
        f"against 50% for guessing{_as_mean(evaluated, 'c_index')}."
    )

    def ratio(name: str) -> str:
        if words.is_gap(shown[name]):
            return "not estimable"
        low, high = shown[f"{name}_low"], shown[f"{name}_high"]
        interval = "" if words.is_gap(low) else f" (95% interval {low:.2f} to {high:.2f})"
        return f"{shown[name]:.2f}{interval}{_as_mean(evaluated, name)}"

    yield f"The hazard ratio of high against low risk is {ratio('hazard_ratio')}."
    if clinical:
        adjusted = ratio("adjusted_hazard_ratio")
        yield f"Adjusted for {', '.join(map(str, clinical))}, it is {adjusted}."
    if not words.is_gap(shown["log_rank_p_value"]):
        yield f"The log-rank test gives p = {words.p_value(shown['log_rank_p_value'])}."


def _chance(results: Results, evaluations: list[Row], verdict: Verdict) -> Iterator[str]:
    lead, chance = results.lead, results.lead.chance
    for row in (row for row in evaluations if row["test_set_p_value"] is not None):
        own = words.p_value(row["test_set_p_value"])
        yield f"For its calls in the {row['evaluation']}, p = {own}."
    if chance.null and chance.tested:
        shuffled = "labels" if results.outcome.has_classes else "outcomes"
        where = " within cohorts" if results.cohorts else ""
        yield (
            f"With the {shuffled} shuffled{where}, the {_TESTED[chance.tested]} did as well in "
            f"{chance.null.as_high} of {len(chance.null.scores):,} tries "
            f"(p = {words.p_value(chance.null.p_value)})."
        )
    elif verdict.level == "untested":
        setting = "permutations" if lead.method.pair_search() else "rerun_permutations"
        yield f"Set `{setting}` to test it."
    if "delta" in chance.nulls:
        by_delta = words.p_value(chance.nulls["delta"].p_value)
        yield f"With the classes counted equally, p = {by_delta}."
    for name in results.confounders:
        found = chance.within.get(name)
        tested = (
            f"with that held fixed, p = {words.p_value(found.p_value)}"
            if found
            else "that was not tested"
        )
        yield f"The labels go with {name}; {tested}."
    if verdict.confounder and verdict.confounder not in results.confounders:
        yield f"With {verdict.confounder} held fixed, p = {words.p_value(verdict.p_value)}."


def _cautions(results: Results, shown: Evaluated) -> Iterator[str]:
    n_pairs = len(results.lead.model.rule.listed_pairs())
    for e in dict.fromkeys([shown, *test_sets(results.lead)]):
        if results.outcome.has_classes:
            yield from _poor_classes(results, e)
        if e.refusal and 10 * (refused := e.measures["no_call"]) > e.measures["n"]:
            yield f"In {e.test_set}, {refused} of {e.measures['n']} got no call: {e.refusal}."
        if e.pairs_voting is not None and e.pairs_voting < n_pairs:
            yield f"In {e.test_set}, typically {e.pairs_voting:g} of the {n_pairs} pairs voted."


def _poor_classes(results: Results, evaluated: Evaluated) -> Iterator[str]:
    recall = recalls(evaluated.calls.truth, evaluated.calls.prediction, len(results.classes))
    if poor := sorted(np.flatnonzero(recall < 0.5).tolist(), key=recall.__getitem__):
        named = ", ".join(f"{results.classes[c]} ({percent(recall[c])})" for c in poor[:4])
        more = f" and {len(poor) - 4} more" if len(poor) > 4 else ""
        yield f"In the {evaluated.name}, under half were called rightly of {named}{more}."
