"""What is to be predicted. Code that only deals, shuffles or subsets samples never looks inside."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from tsplib.data.cells import as_text, is_number_like
from tsplib.errors import InputError, listing

Label = str | bool | int | float
_MANY_CLASSES = 20


class Outcome(ABC):
    """What is known of each sample's fate: its class, or its time to an event."""

    has_classes: ClassVar[bool]

    def __len__(self) -> int:
        return len(self.strata)

    def as_classes(self) -> "Classes":
        """For code that is only ever given classes."""
        if not isinstance(self, Classes):
            raise TypeError("this outcome is survival, which has no classes")
        return self

    @property
    @abstractmethod
    def call_names(self) -> Sequence[Label]:
        """What a rule may call a sample: a class, or a risk group."""

    @property
    @abstractmethod
    def strata(self) -> np.ndarray:
        """Codes that folds are dealt evenly by."""

    @property
    @abstractmethod
    def kinds(self) -> np.ndarray:
        """Codes that are equal where the outcomes are."""

    @abstractmethod
    def targets(self) -> range:
        """The positions in `call_names` for which pairs are searched."""

    @abstractmethod
    def columns(self) -> dict[str, np.ndarray]:
        """The columns that show it in a table of calls."""

    @abstractmethod
    def needed(self) -> dict[str, np.ndarray]:
        """The kinds of sample that every training set must have, by a name for messages."""

    @abstractmethod
    def take(self, rows: np.ndarray) -> Self:
        """The outcomes of those samples, which is also how they are shuffled."""

    @abstractmethod
    def weights(
        self, target: int, orders: np.ndarray, counts: np.ndarray, cohorts: np.ndarray
    ) -> np.ndarray:
        """Tasks x samples: what each sample adds to a pair's score where A < B, up to a factor.

        In task t, sample i has the outcome of `orders[t, i]` and counts `counts[t, i]` times.
        """


@dataclass(frozen=True)
class Classes(Outcome):
    """Each sample's class."""

    has_classes: ClassVar[bool] = True

    names: np.ndarray  # of the classes, in the labels' own type; of two, the positive one is second
    labels: np.ndarray  # positions in `names`
    has_positive: bool = False  # the user has said which class is the positive one

    @classmethod
    def of(cls, labels: Any) -> Self:
        labels = np.asarray(labels)
        listed = labels.tolist()
        codes = {name: code for code, name in enumerate(sorted(set(listed)))}
        outcome = cls(np.array(list(codes), labels.dtype), np.array([codes[x] for x in listed]))
        if len(codes) > _MANY_CLASSES:
            _refuse_measurement(outcome.names, np.bincount(outcome.labels))
        return outcome

    def with_positive(self, positive: Label | None) -> Self:
        if positive is None:
            return self
        if self.names[0] == positive:
            return replace(self, names=self.names[::-1], labels=1 - self.labels, has_positive=True)
        return replace(self, has_positive=True)

    def without_absent_classes(self) -> Self:
        present, labels = np.unique(self.labels, return_inverse=True)
        return replace(self, names=self.names[present], labels=labels)

    @cached_property
    def classes(self) -> list[Label]:
        return [x.item() if isinstance(x, np.generic) else x for x in self.names.tolist()]

    def listed(self) -> list[Any]:
        """Each sample's class, by name."""
        return self.names[self.labels].tolist()

    @property
    def call_names(self) -> list[Label]:
        return self.classes

    @property
    def strata(self) -> np.ndarray:
        return self.labels

    @property
    def kinds(self) -> np.ndarray:
        return self.labels

    def targets(self) -> range:
        """The classes that are set against the rest: one of two, or each of many."""
        return range(1 if len(self.names) == 2 else 0, len(self.names))

    def columns(self) -> dict[str, np.ndarray]:
        return {"truth": self.names[self.labels]}

    def needed(self) -> dict[str, np.ndarray]:
        return {f"class {name!r}": self.labels == code for code, name in enumerate(self.classes)}

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, labels=self.labels[rows])

    def weights(
        self, target: int, orders: np.ndarray, counts: np.ndarray, cohorts: np.ndarray
    ) -> np.ndarray:
        """A class is set against the rest within each cohort.

        A cohort weighs as the root of its information, which is 0 if it lacks either side.
        """
        members = (self.labels == target)[orders]
        belongs = np.eye(cohorts.max() + 1)[cohorts]
        ones, zeros = (counts * members) @ belongs, (counts * ~members) @ belongs
        with np.errstate(invalid="ignore", divide="ignore"):
            worth = np.sqrt(zeros * ones / (zeros + ones))
            up, down = np.nan_to_num([worth / ones, -worth / zeros])
        return counts * np.where(members, up[:, cohorts], down[:, cohorts])


def _refuse_measurement(names: np.ndarray, sizes: np.ndarray) -> None:
    """Numbered clusters are classes; ages, scores and ids are not."""
    texts = [as_text(name) for name in names]
    numbers = 10 * sum(map(is_number_like, texts)) > 9 * len(texts)
    if np.median(sizes) < 2 or (
        numbers and (sizes.min() < 3 or not all(map(str.isdecimal, texts)))
    ):
        raise InputError(
            f"the labels have {len(names):,} different values, such as {listing(texts, 3)}: "
            "a measurement or an id, not classes. Cut it into classes, or name another column"
        )
