"""Each pair's Delta in each cohort: a pair that travels has it in all."""

from typing import Any

import numpy as np

from tsplib.classifiers.contrasts import contrasts
from tsplib.classifiers.rule import Rule
from tsplib.classifiers.votes import compare, votes_for
from tsplib.data.cohort import Cohort
from tsplib.data.training import Training


def cohort_deltas(rule: Rule, cohort: Cohort, data: Training) -> dict[Any, list[float]]:
    """Negative where a pair points the other way, and NaN where a cohort lacks one of its sides."""
    pairs = rule.listed_pairs()
    if data.cohorts is None or cohort.origins is None or not pairs:
        return {}
    masks = data.cohorts == np.arange(data.cohorts.max() + 1)[:, None]
    less, voting = compare(data.samples(), pairs)
    deltas = np.full((len(masks), len(pairs)), np.nan)
    for target in data.targets():
        label, tasks = data.call_names[target], contrasts(data, target, masks)
        own = [len(data.call_names) == 2 or pair.owner == label for pair in pairs]
        votes = np.where(voting, votes_for(label, pairs, less), 0.5)
        found = np.where(tasks.possible()[:, None], np.asarray(tasks.weights) @ votes, np.nan)
        deltas[:, own] = found[:, own].round(9)
    return dict(zip(cohort.origins[masks.argmax(axis=1)].tolist(), deltas.tolist(), strict=True))
