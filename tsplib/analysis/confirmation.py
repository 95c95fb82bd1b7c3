"""Whether calls on samples that the rule never saw go with their outcomes."""

from dataclasses import dataclass, field

import numpy as np

from tsplib.analysis.confounders import find_confounders
from tsplib.analysis.held_out import HeldOut
from tsplib.analysis.measures import association_p
from tsplib.analysis.shuffling import Units, some_shuffles
from tsplib.classifiers.rule import NO_CALL
from tsplib.data.cohort import Cohort
from tsplib.data.training import codes_or_zeros

_SHUFFLES = 999


@dataclass(frozen=True)
class OwnTest:
    p_value: float | None = None  # None where the outcomes give nothing to compare
    within: dict[str, float] = field(default_factory=dict)  # with each confounder held fixed


class Confirmation:
    """The test samples' shuffles, which serve every classifier."""

    def __init__(self, tested: Cohort, seed: int, confounders: bool = True) -> None:
        self.outcome, units, count = tested.outcome, Units.of(tested), len(tested.samples)
        apart = units.groups is None or len(set(units.groups.tolist())) == count
        two_classes = self.outcome.has_classes and len(self.outcome.call_names) == 2
        self.exact = apart and two_classes and units.cohorts is None
        self.cohorts = codes_or_zeros(units.cohorts, count)
        found = find_confounders(tested, seed) if confounders else {}
        strata = {**({} if self.exact else {"": None}), **found}
        self.orders = {name: some_shuffles(_SHUFFLES, units, x, seed) for name, x in strata.items()}

    def test(self, calls: HeldOut) -> OwnTest:
        """Fisher's test where it applies; else the calls' own Delta under shuffling."""
        if len(set(self.outcome.kinds.tolist())) < 2:
            return OwnTest()
        found = {name: self._shuffled_p(orders, calls) for name, orders in self.orders.items()}
        plain = association_p(calls.truth, calls.prediction) if self.exact else found.pop("")
        return OwnTest(plain, found)

    def _shuffled_p(self, orders: np.ndarray, calls: HeldOut) -> float:
        merits, everyone = np.zeros(len(orders)), np.ones((1, len(self.cohorts)))
        for target in self.outcome.targets():
            said = calls.prediction == target if self.outcome.has_classes else calls.scores[:, 1]
            leaning = np.where(calls.prediction == NO_CALL, 0, said - 0.5)
            merits += self.outcome.weights(target, orders, everyone, self.cohorts) @ leaning
        return float(np.mean(merits >= merits[0] - 1e-9))
