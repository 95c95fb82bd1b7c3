"""Could a whole evaluation have gone as well with the labels shuffled?"""

from collections.abc import Callable
from contextlib import suppress
from itertools import islice

import numpy as np

from tsplib.analysis.held_out import cross_validate
from tsplib.analysis.measures import balanced_accuracy
from tsplib.analysis.null import WITHIN_STRATA, Null
from tsplib.analysis.shuffling import shuffles
from tsplib.analysis.splits import Folds
from tsplib.analysis.survival import concordance
from tsplib.classifiers.method import Method
from tsplib.data.survival import Survival
from tsplib.data.training import Training, codes_or_zeros
from tsplib.errors import InputError
from tsplib.progress import counting


def evaluation_test(
    method: Method,
    data: Training,
    split: Callable[[Training], Folds],
    count: int,
    seed: int,
    strata: np.ndarray | None = None,
) -> Null:
    """Repeat a whole evaluation under each permutation, so that any classifier has a null.

    A permutation that leaves a training set without a class is drawn again. The true labels meet
    the same condition, so the test stays exact.
    """

    def accuracy(data: Training, folds: Folds) -> float:
        calls = cross_validate(method, data, folds)
        advance(1)
        if isinstance(outcome := calls.outcome, Survival):
            strata = codes_or_zeros(data.cohorts, len(data))[calls.sample]
            return round(concordance(outcome.time, outcome.event, calls.scores[:, 1], strata), 12)
        return round(balanced_accuracy(calls.truth, calls.prediction, len(data.classes)), 12)

    measure = "balanced accuracy" if data.outcome.has_classes else "concordance"
    count = count if strata is None else min(count, WITHIN_STRATA)
    with counting("evaluating shuffled labels", count + 1) as advance:
        observed, permuted = accuracy(data, split(data)), []
        for order in islice(shuffles(data, strata, seed), 100 * count):
            with suppress(InputError):
                permuted.append(accuracy(shuffled := data.shuffled(order), split(shuffled)))
            if len(permuted) == count:
                as_high = sum(value >= observed for value in permuted)
                return Null(f"held-out {measure}", observed, np.array(permuted), as_high)
    raise InputError("hardly any permutation leaves every class in every training set")
