"""What is to be predicted. Code that only deals, shuffles or subsets samples never looks inside."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from tsplib.data.cells import as_text, is_number_like
from tsplib.errors import InputError, listing

Label = str | bool | int | float
_MANY_CLASSES = 20


@dataclass(frozen=True)
class Outcome:
    """Each sample's class."""

    has_classes: ClassVar[bool] = True

    names: np.ndarray  # of the classes, in the labels' own type; of two, the positive one is second
    labels: np.ndarray  # positions in `names`

    @classmethod
    def of(cls, labels: Any, positive: Label | None = None) -> Self:
        names, codes = np.unique(labels, return_inverse=True)
        if len(names) > _MANY_CLASSES:
            _refuse_measurement(names, np.bincount(codes))
        if len(names) == 2 and positive is not None and names[0] == positive:
            names, codes = names[::-1], 1 - codes
        return cls(names, codes)

    @cached_property
    def classes(self) -> list[Label]:
        return [x.item() if isinstance(x, np.generic) else x for x in self.names.tolist()]

    def targets(self) -> range:
        """The classes that are set against the rest: one of two, or each of many."""
        return range(1 if len(self.names) == 2 else 0, len(self.names))

    def columns(self) -> dict[str, np.ndarray]:
        """As a table of calls shows it."""
        return {"truth": self.names[self.labels]}

    def needed(self) -> dict[str, np.ndarray]:
        """The kinds of sample that every training set must have, by a name for messages."""
        return {f"class {name!r}": self.labels == code for code, name in enumerate(self.classes)}

    @property
    def kinds(self) -> np.ndarray:
        """Codes that are equal where the outcomes are."""
        return self.labels

    def take(self, rows: np.ndarray) -> Self:
        """The outcomes of those samples, which is also how they are shuffled."""
        return replace(self, labels=self.labels[rows])

    def weights(
        self, target: int, orders: np.ndarray, counts: np.ndarray, cohorts: np.ndarray
    ) -> np.ndarray:
        """Tasks x samples: what each sample adds to a pair's score where A < B, up to a factor.

        In task t, sample i has the outcome of `orders[t, i]` and counts `counts[t, i]` times. A
        class is set against the rest within each cohort, and a cohort weighs as the root of its
        information, which is 0 if it lacks either side.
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
