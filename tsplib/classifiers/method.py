"""A way to learn a rule: what every classifier provides, so that all are treated alike."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import fields
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from tsplib.classifiers.rule import Calls, Rule
from tsplib.data.training import Training
from tsplib.errors import InputError
from tsplib.progress import counting
from tsplib.shards import WHOLE, Shard

if TYPE_CHECKING:
    from tsplib.classifiers.pair_search import PairSearch

Rows = list[dict[str, Any]]


class Method(ABC):
    """A way to learn: a frozen record of options. `masks` is always folds x samples."""

    name: ClassVar[str]
    source: ClassVar[str]  # the works to cite, as report/references.py names them, joined by "; "
    two_classes_only: ClassVar[bool] = False
    for_survival: ClassVar[bool] = False
    needs_clinical: ClassVar[bool] = False
    recommended: ClassVar[bool] = False  # it speaks for an analysis that has it
    slow: ClassVar[bool] = False  # worth several jobs even on small data

    @property
    def pools(self) -> bool:
        """Whether it takes several cohorts as one, and so takes no weights either."""
        return self.pair_search() is None

    @property
    def leading_pairs(self) -> int:
        """If its search is for each class's first disjoint pairs by Delta, how many; else 0."""
        return 0

    @classmethod
    def presets(cls) -> list[str]:
        return [cls.name]

    @classmethod
    def preset_options(cls, name: str) -> dict[str, Any] | None:
        """None if the name is not one of its own."""
        return {} if name == cls.name else None

    def spec(self) -> dict[str, Any]:
        """As a config or a model file gives it."""
        options = {option.name: getattr(self, option.name) for option in fields(self)}  # type: ignore[arg-type]
        nested = {key: x.spec() for key, x in options.items() if isinstance(x, Method)}
        return {"method": self.name, "options": options | nested}

    @abstractmethod
    def description(self) -> str:
        """A phrase for a paper's methods, such as "a decision tree of top-scoring pairs"."""

    def scores_as_tested(self, data: Training) -> bool:
        """A pooled Delta cannot be set against the best that shuffles reach within cohorts."""
        search = self.pair_search()
        return not (self.pools and data.cohorts is not None and search and search.weighted)

    def notes(self, data: Training, rule: Rule) -> list[str]:
        search, pooled = self.pair_search(), self.pools and data.cohorts is not None
        said = [*(search.notes(data) if search else ()), rule.remark()]
        if pooled:
            said.append("It pools the cohorts, so it may learn a difference between laboratories.")
        return list(filter(None, said))

    def deals_folds(self) -> bool:
        """Whether a fit has folds of its own, which twins must not straddle."""
        return False

    def pair_search(self) -> "PairSearch | None":
        """The search to redo on shuffled labels; None if its whole evaluation must be."""
        return None

    def fold_columns(self, rules: Sequence[Rule]) -> dict[str, list[Any]]:
        """What a table of held-out calls shows of each fold's rule."""
        return {}

    def curves(
        self, calls: Calls, truth: np.ndarray, rule: Rule, data: Training
    ) -> dict[str, Rows]:
        """Its trade-offs, by name, from held-out calls and the final rule."""
        return {}

    @abstractmethod
    def search(self, data: Training, masks: np.ndarray, shard: Shard) -> Any:
        """One shard of the work."""

    @abstractmethod
    def select(self, data: Training, masks: np.ndarray, shards: Sequence[Any]) -> list[Rule]:
        """Each fold's rule, from the results of all shards in order."""

    def suits(self, data: Training) -> bool:
        return len(data.call_names) == 2 or not self.two_classes_only

    def check(self, data: Training, masks: np.ndarray) -> None:
        """Refuse data that it cannot learn from, before any work."""
        if self.for_survival == data.outcome.has_classes:
            takes = "time and event" if self.for_survival else "classes, not time and event"
            raise InputError(f"the method {self.name!r} takes {takes}")
        if not self.suits(data):
            raise InputError(
                f"Only binary classification is supported. The method {self.name!r} got "
                f"{len(data.classes)} classes; choose two, or use ktsp, forest or tree"
            )
        if self.pools and data.weights is not None:
            raise InputError(
                "sample_weight must hold whole numbers, except for the classifiers that score by "
                "Delta: ktsp, tsp2, tree and forest"
            )
        if search := self.pair_search():
            search.candidates(data)

    def fit(self, data: Training, masks: np.ndarray) -> list[Rule]:
        self.check(data, masks)
        return self.select(data, masks, [self.search(data, masks, WHOLE)])


class FoldMethod(Method):
    """A method that cannot be cut by pairs: its shards are batches of folds."""

    @abstractmethod
    def fit_batch(self, data: Training, masks: np.ndarray) -> Any:
        """An iterable of each fold's rule."""

    def search(self, data: Training, masks: np.ndarray, shard: Shard) -> list[Rule]:
        mine = masks[shard.number :: shard.total]
        rules = []
        with counting(f"fitting {self.name}", len(mine)) as advance:
            for rule in self.fit_batch(data, mine) if len(mine) else ():
                rules.append(rule)
                advance(1)
        return rules

    def select(self, data: Training, masks: np.ndarray, shards: Sequence[Any]) -> list[Rule]:
        return [shards[fold % len(shards)][fold // len(shards)] for fold in range(len(masks))]


def check_count(name: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")


def check_share(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise InputError(f"{name} must be a number from 0 to 1, not {value!r}")
