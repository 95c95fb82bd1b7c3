"""Whether cohorts mean the same by their order of genes, their classes and their groups."""

from dataclasses import replace
from typing import Any

import numpy as np

from tsplib.data.cells import as_text
from tsplib.data.cohort import Cohort
from tsplib.data.outcome import Classes
from tsplib.data.profiles import spread_ranks
from tsplib.data.twins import connected
from tsplib.errors import InputError, listing


def fit_to_combine(cohort: Cohort) -> Cohort:
    """Less the cohorts that would spoil the others."""
    codes = cohort.origin_codes()
    if codes is None or cohort.origins is None:
        return cohort
    names = cohort.origins[np.unique(codes, return_index=True)[1]]
    if len(odd := _without_gene_levels(cohort, codes, names)):
        caution = (
            f"Left out the cohort(s) {listing(names[odd])}: their genes have lost their levels, as "
            "in two-colour ratios or genes that were each scaled, so no pair means the same there."
        )
        cohort = cohort.take(np.flatnonzero(~np.isin(codes, odd)))
        cohort = replace(cohort, cautions=[*cohort.cautions, caution])
        if isinstance(cohort.outcome, Classes):
            cohort = replace(cohort, outcome=cohort.outcome.without_absent_classes())
    if isinstance(cohort.outcome, Classes):
        _refuse_unrelated_classes(cohort.outcome, cohort.origin_codes())
    return _with_local_groups(cohort)


def _without_gene_levels(cohort: Cohort, codes: np.ndarray, names: np.ndarray) -> np.ndarray:
    """Real cohorts' mean ranks correlate by 0.3 or more, and their own samples by 0.4 or more."""
    members = [np.flatnonzero(codes == code) for code in range(len(names))]
    members = [own[:: 1 + len(own) // 12] for own in members]
    rows = np.concatenate(members)
    ranks = np.nan_to_num(spread_ranks(cohort.values_as_meant(), cohort.id_order, rows))
    if ranks.shape[1] < 20:
        return np.empty(0, np.intp)
    ranks /= np.maximum(np.linalg.norm(ranks, axis=1, keepdims=True), 1e-9)
    sizes = np.array([len(own) for own in members])
    means = np.add.reduceat(ranks, np.cumsum(sizes) - sizes) / sizes[:, None]
    products = means @ means.T
    own = np.where(sizes > 1, (sizes * products.diagonal() - 1) / np.maximum(sizes - 1, 1), np.nan)
    alike = products / np.sqrt(np.outer(*[np.maximum(products.diagonal(), 1e-9)] * 2))
    np.fill_diagonal(alike, -1)
    nearest, best = alike.max(axis=1), np.fmax.reduce(own)
    if (reversed_ := (nearest < -0.3) & (own > 0.3)).any():
        raise InputError(
            f"the order of the genes in {listing(names[reversed_])} is the reverse of that in "
            "another cohort; Ct values need `scale: ct`"
        )
    return np.flatnonzero(
        (best >= 0.4) & ((own < best / 3) | ((nearest < 0.25) & (own < best - 0.1)))
    )


def _refuse_unrelated_classes(outcome: Classes, codes: np.ndarray | None) -> None:
    """ER+ and ER- in one cohort, and pos and neg in another, are not four classes."""
    classes = outcome.classes
    if codes is None or len(classes) < 4:
        return
    sets = connected(len(classes) + codes.max() + 1, outcome.labels, len(classes) + codes)
    if len(set(sets[: len(classes)].tolist())) > 1:
        raise InputError(
            f"the labels are confounded with the cohorts, which do not share the classes "
            f"{listing(classes, 12)}; if one class has two names, rename it with `classes`"
        )


def _with_local_groups(cohort: Cohort) -> Cohort:
    """A group's name in two cohorts is one patient, unless the outcomes show that it is not."""
    if cohort.groups is None or cohort.origins is None:
        return cohort
    seen: dict[Any, dict[Any, set[int]]] = {}
    for group, origin, kind in zip(
        cohort.groups, cohort.origins, cohort.outcome.kinds.tolist(), strict=True
    ):
        seen.setdefault(group, {}).setdefault(origin, set()).add(kind)
    agree = [bool(set.intersection(*own.values())) for own in seen.values() if len(own) > 1]
    if not agree:
        return cohort
    if np.mean(agree) > 0.8:
        caution = (
            f"{len(agree):,} group(s) have one name in several cohorts, and each counts as one "
            "patient, who trains no rule that is tested on them. If they are other patients under "
            "the same names, give the groups of each cohort a prefix."
        )
        return replace(cohort, cautions=[*cohort.cautions, caution])
    local = [
        f"{as_text(o)}:{as_text(g)}" for o, g in zip(cohort.origins, cohort.groups, strict=True)
    ]
    note = "Groups of one name in several cohorts differ in outcome, so they count as different."
    return replace(cohort, groups=np.array(local, object), notes=[*cohort.notes, note])
