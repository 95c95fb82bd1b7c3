"""A fitted classifier: its pairs, its calls, and what every kind of rule provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from tsplib.data.genes import Gene
from tsplib.data.outcome import Label
from tsplib.data.training import Samples

NO_CALL = -1
NO_VOTE = "no pair can vote: values or genes are missing"
ROUNDING = 12  # decimals at which scores are compared, so that the order of a sum settles no tie
Naming = Callable[[Gene], str]  # a gene as a reader should see it


@dataclass(frozen=True)
class Pair:
    """Call `if_less` where gene_a < gene_b, else `otherwise`. None is "some other class"."""

    gene_a: Gene
    gene_b: Gene
    score: float
    if_less: Label | None
    otherwise: Label | None
    tie_votes: bool = True  # as `otherwise`; if not, a tie abstains
    rank_gap: float = 0.0  # the difference in mean ranks, which orders pairs of equal score

    @property
    def owner(self) -> Label | None:
        """With many classes, the one that this pair sets against the rest."""
        return self.otherwise if self.if_less is None else self.if_less

    def call_names(self) -> tuple[Label, Label]:
        """`if_less` and `otherwise` as tables show them."""
        rest = f"not {self.owner}"
        return (
            rest if self.if_less is None else self.if_less,
            rest if self.otherwise is None else self.otherwise,
        )

    def row(self) -> dict[str, Any]:
        if_less, otherwise = self.call_names()
        genes = {"gene_a": self.gene_a, "gene_b": self.gene_b}
        return genes | {"score": self.score, "if_less": if_less, "otherwise": otherwise}

    def sentence(self, name: Naming) -> str:
        if_less, otherwise = self.call_names()
        a, b = name(self.gene_a), name(self.gene_b)
        if if_less == otherwise:
            return f"Always call {if_less}: no pair does better than that."
        if None in (self.if_less, self.otherwise):
            return f"Vote for {self.owner} if {a} is {'not ' * (self.if_less is None)}below {b}."
        return f"Call {if_less} if {a} is below {b}; otherwise call {otherwise}."


@dataclass(frozen=True)
class Calls:
    prediction: np.ndarray  # positions in the classes, or NO_CALL
    scores: np.ndarray  # samples x classes, from 0 to 1; NaN where there was nothing to go on
    details: Mapping[str, np.ndarray]  # tables show those whose name has no leading _

    def columns(self, classes: Sequence[Label], positive: int = 1) -> dict[str, np.ndarray]:
        """`score` is the positive class's; with more classes, the highest, then each class's."""
        table = {"prediction": np.array([*classes, None], object)[self.prediction]}
        table["score"] = self.scores[:, positive] if len(classes) == 2 else self.scores.max(axis=1)
        if len(classes) > 2:
            table |= {f"score_{label}": self.scores[:, i] for i, label in enumerate(classes)}
        return table | {name: x for name, x in self.details.items() if not name.startswith("_")}


@dataclass(frozen=True)
class Tally:
    """A rule whose class totals are sums over `listed_pairs`."""

    if_less: np.ndarray  # pairs x classes: what a pair adds where A < B
    otherwise: np.ndarray
    intercepts: np.ndarray | None = None  # with them, a softmax gives the scores; else vote shares
    margin: float = 0.0
    cut: float | None = None  # the second class is called above this share, not above a half


class Rule(ABC):
    """A fitted classifier: a frozen record of plain values, which is saved as JSON."""

    for_survival: ClassVar[bool] = False  # it calls risk groups, and not classes
    gives_probabilities: ClassVar[bool] = False  # its scores are those of a published model

    @abstractmethod
    def call(self, samples: Samples, classes: Sequence[Label]) -> Calls: ...

    @abstractmethod
    def sentences(self, name: Naming, classes: Sequence[Label]) -> tuple[str, str]:
        """A remark, which may be empty, and the rule."""

    def by_hand(self, name: Naming, classes: Sequence[Label]) -> list[str]:
        """The steps from a table of `listed_pairs` to the call, where a person can take them."""
        return []

    def remark(self) -> str:
        """What a user should be told about how the fit went."""
        return ""

    def why_unscored(self) -> str:
        return NO_VOTE

    def listed_pairs(self) -> Sequence[Pair]:
        return ()

    def judged_pairs(self) -> int:
        """How many of the listed pairs were scored on all samples, as the shuffled ones are."""
        return len(self.listed_pairs())

    def pair_column(self, pair: Pair) -> tuple[str, Any, Any]:
        """A pair's heading in a table of calls, and its cell where A is below B, and where not."""
        return f"{pair.gene_a} < {pair.gene_b}", True, False

    def recut(self, calls: Calls, offsets: np.ndarray) -> Calls:
        """Its calls, had each class's score been lower by its offset. Of equals, the last wins."""
        shifted = np.nan_to_num(calls.scores - offsets).round(ROUNDING)[:, ::-1]
        prediction = len(offsets) - 1 - shifted.argmax(axis=1)
        return replace(
            calls, prediction=np.where(np.isnan(calls.scores[:, 0]), NO_CALL, prediction)
        )

    def cut_at_median(self, risks: np.ndarray) -> "Rule":
        """For survival: the rule that parts samples of these risks into two equal groups."""
        raise NotImplementedError

    def tally(self, classes: Sequence[Label]) -> "Tally | None":
        """The rule as a sum over its pairs, where it is one, for use outside tsplib."""
        return None

    def gene_cuts(self) -> tuple[Sequence[float], str] | None:
        """For a rule on one gene's values: where the call changes, and a caption."""
        return None

    def genes(self) -> list[Gene]:
        """The genes that a call needs."""
        return list(dict.fromkeys(g for p in self.listed_pairs() for g in (p.gene_a, p.gene_b)))

    def behaviour(self) -> Hashable:
        """Equal for rules that make the same calls, so that their folds can be called at once."""
        return id(self)

    def clinical_columns(self) -> list[Gene]:
        return []

    def check(self, classes: Sequence[Label]) -> None:
        """Raise ValueError if a loaded rule does not fit its classes."""
        pairs = self.listed_pairs()
        named = {label for pair in pairs for label in (pair.if_less, pair.otherwise)}
        require(named <= {*classes, *([None] if len(classes) > 2 else [])}, "an unknown class")
        require(all(p.gene_a != p.gene_b and 0 <= p.score <= 1 for p in pairs), "a bad pair")


def require(holds: object, fault: str) -> None:
    if not holds:
        raise ValueError(f"the rule has {fault}")


def two_class_calls(positive: np.ndarray, score: np.ndarray) -> Calls:
    """Calls from a decision and the positive class's score, which is NaN for no call."""
    prediction = np.where(np.isnan(score), NO_CALL, positive.astype(np.intp))
    return Calls(prediction, np.column_stack([1 - score, score]), {})


def calls_by_highest(scores: np.ndarray, usable: np.ndarray) -> Calls:
    prediction = np.where(usable, scores.argmax(axis=1), NO_CALL)
    return Calls(prediction, np.where(usable[:, None], scores, np.nan), {})
