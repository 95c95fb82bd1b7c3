"""The verdict on the lead classifier: which evidence it rests on, and how far that goes."""

from dataclasses import dataclass

import numpy as np

from tsplib.analysis.measures import recalls
from tsplib.analysis.results import Evaluated, Finding, Results
from tsplib.analysis.significance import decide, is_significant

_STRONG = 0.01
USEFUL = 0.1  # balanced accuracy above guessing
_FEWEST_PERMUTATIONS, _FEWEST_OF_A_CLASS = 19, 5
_MOST_TELLING = ("cohort", "external", "kfold", "loo", "holdout")


@dataclass(frozen=True)
class Verdict:
    level: str  # strong, moderate, mixed, weak, confounded or untested
    headline: str
    evaluated: Evaluated  # the one to show; of several test sets, the worst
    p_value: float | None = None  # the one that the level rests on
    confounder: str | None = None


def lead_over_guessing(evaluated: Evaluated) -> float:
    """In balanced accuracy over the classes that are there, or in Somers' D, which is 2 C - 1."""
    if not evaluated.tested.outcome.has_classes:
        return float(np.nan_to_num(2 * evaluated.measures["c_index"] - 1))
    guessing, balanced = (evaluated.measures[f"{x}balanced_accuracy"] for x in ("baseline_", ""))
    if balanced == balanced:
        return balanced - guessing + 1e-12
    own = recalls(
        evaluated.calls.truth, evaluated.calls.prediction, evaluated.calls.scores.shape[1]
    )
    present = np.count_nonzero(~np.isnan(own))
    return float(np.nanmean(own) - (1 / present if present > 1 else guessing))


def worst_cohort(evaluated: Evaluated) -> Evaluated | None:
    """The left-out cohort in which the rule does worst, of those that are large enough to tell."""
    telling = [part for part in evaluated.parts if _is_large_enough(part)]
    return min(telling, key=lead_over_guessing, default=None)


def _is_large_enough(evaluated: Evaluated) -> bool:
    sizes = [members.sum() for members in evaluated.calls.outcome.needed().values()]
    return min(filter(None, sizes), default=0) >= _FEWEST_OF_A_CLASS


def test_sets(finding: Finding) -> list[Evaluated]:
    """Other cohorts, left out or named; without any, the samples that the user held out."""
    planned = [e for e in finding.evaluated if e.own_test]
    return [e for e in planned if e.test_set] or planned


def cross_validation(finding: Finding) -> Evaluated:
    """By a fixed order, never by how well it went."""
    return min(
        finding.evaluated,
        key=lambda e: (
            len(e.absent_classes) > 0,
            e.own_test is not None,
            _MOST_TELLING.index(e.evaluation),
        ),
    )


def judge(results: Results) -> Verdict:
    """A small p is not enough: the rule must also work, and on every test set."""
    lead, sets = results.lead, test_sets(results.lead)
    enough = lead.chance.null is not None and len(lead.chance.null.scores) >= _FEWEST_PERMUTATIONS
    searched = lead.chance.null.p_value if lead.chance.null and enough else None
    own = {e: p for e in sets if (p := _own_p(e, searched)) is not None}
    failed = [
        e for e in sets if not is_significant(own.get(e, 0)) or lead_over_guessing(e) < USEFUL
    ]
    shown = min(failed or own, key=lead_over_guessing, default=cross_validation(lead))
    p_value = max(own.values(), default=searched)
    best = min([*own.values(), searched or 1.0])
    within = _within_confounders(
        results, [e for e in own if e not in failed and e.test_set], bool(failed)
    )
    # A good accuracy that was never tested tempts a reader as much as a small p does.
    tempting = p_value is None and lead_over_guessing(shown) >= USEFUL
    if explains := decide(0.0 if tempting else best, within).confounder:
        tested = within[explains] if explains in lead.chance.within or sets else None
        return Verdict("confounded", f"It is confounded with {explains}.", shown, tested, explains)
    if p_value is None:
        return Verdict(
            "untested",
            "Too few permutations to tell." if lead.chance.null else "Not tested.",
            shown,
        )
    if not is_significant(best):
        return Verdict("weak", "Yes. The evidence is weak.", shown, p_value)
    if len(shown.absent_classes) and not (own or failed):
        return Verdict("untested", "It cannot be told: the test samples lack a class.", shown)
    p_value = decide(p_value, within).p_value
    if doubt := _doubt(shown, sets, bool(failed)):
        return Verdict("mixed", f"The evidence is mixed: {doubt}.", shown, p_value)
    if p_value > _STRONG:
        return Verdict("moderate", "Probably not. The evidence is moderate.", shown, p_value)
    return Verdict("strong", "Very unlikely. The evidence is strong.", shown, p_value)


def _own_p(evaluated: Evaluated, searched: float | None) -> float | None:
    """Left-out cohorts train each other's rules, so their p is not enough without the search's."""
    p_value = evaluated.own_test.p_value if evaluated.own_test else None
    return max(p_value, searched) if p_value and searched and evaluated.parts else p_value


def _within_confounders(
    results: Results, passed: list[Evaluated], failed: bool
) -> dict[str, float]:
    """Each confounder's p, or 1 if it was not tested. What works elsewhere is no local batch."""
    own, external = results.lead.chance.within, [e for e in passed if not e.parts]
    within = {name: own[name].p_value if name in own else 1.0 for name in results.confounders}
    if external and not failed:
        within = {}
    for e in external:
        within |= {f"{name} in {e.test_set}": p for name, p in e.own_test.within.items()}  # type: ignore[union-attr]
    return within


def _doubt(shown: Evaluated, sets: list[Evaluated], failed: bool) -> str:
    if failed:
        return f"the {shown.name} does not confirm it"
    if lead_over_guessing(shown) < USEFUL:
        return "a signal, but little use on new samples"
    worst = (cohort for e in sets if (cohort := worst_cohort(e)))
    useless = (cohort.test_set for cohort in worst if lead_over_guessing(cohort) < USEFUL / 2)
    return next((f"it does not work in {name}" for name in useless), "")
