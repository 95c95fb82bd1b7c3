"""Knowing a training sample again, by marks that hold neither its id nor any of its values."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tsplib.classifiers.rule import require
from tsplib.data.genes import Gene
from tsplib.data.profiles import centred_ranks
from tsplib.data.training import Samples
from tsplib.parallel import pieces

_MOST_GENES, _REACH = 50, 2  # in a ladder, and how many of the next ones each is compared with
_MOST_RANKED = 100  # samples that set the order of a ladder
# Fewer comparisons than this, or ones that leave training samples alike, could agree by chance.
_FEWEST_COMPARISONS, _DISTINCT = 24, 0.99
# These are hexadecimal: too few to give the values back, and enough to tell samples apart.
_CHECKSUM_DIGITS = 6


@dataclass(frozen=True)
class Fingerprints:
    """A sample's mark says which is the lower of many genes of nearly the same level.

    That survives any normalisation, and rounding. A rule of a few genes has too few such
    comparisons, so the mark ends with a checksum of its genes' values.
    """

    ladders: Sequence[Sequence[Gene]]  # the rule's genes, and the model's others, each by level
    marks: Sequence[str]  # hexadecimal, and sorted, so that not even the samples' order is kept

    @classmethod
    def of(cls, samples: Samples, own: Sequence[Gene], others: Sequence[Gene]) -> "Fingerprints":
        ladders = [_by_level(samples, genes[:_MOST_GENES]) for genes in (own, others)]
        below = np.packbits(np.less(*_compared(samples, ladders)), axis=1)
        checksums = _checksums(samples, ladders[0])
        return cls(
            ladders, sorted(x.tobytes().hex() + c for x, c in zip(below, checksums, strict=True))
        )

    def check(self) -> None:
        require(len(self.ladders) == 2 and self.marks, "fingerprints without their genes")
        count = sum(
            max(0, len(own) - step) for own in self.ladders for step in range(1, _REACH + 1)
        )
        length = 2 * -(-count // 8) + _CHECKSUM_DIGITS
        require(all(len(bytes.fromhex(mark)) * 2 == length for mark in self.marks), "a bad mark")

    def recognise(self, samples: Samples) -> tuple[np.ndarray, np.ndarray]:
        """Which samples the model was trained on, and of which their order of genes can tell."""
        first, second = _compared(samples, self.ladders)
        orders = [mark[:-_CHECKSUM_DIGITS] for mark in dict.fromkeys(self.marks)]
        marked = np.array([[*bytes.fromhex(order)] for order in orders], np.uint8)
        below = np.unpackbits(marked, axis=1, count=first.shape[1]).astype(np.float32)
        lower, higher = (first < second).astype(np.float32), (first > second).astype(np.float32)
        compared = lower + higher  # rounding makes ties, so a tie contradicts nothing
        can_tell = compared.sum(axis=1) >= _FEWEST_COMPARISONS
        can_tell &= _are_distinct(np.packbits(below[:, compared.any(axis=0)] > 0, axis=1))
        matches = np.empty(len(samples), int)
        for part in pieces(len(samples), len(below)):
            contradictions = lower[part] @ (1 - below.T) + higher[part] @ below.T
            matches[part] = np.count_nonzero(contradictions == 0, axis=1)
        known = can_tell & (matches > 0)
        return known | self._known_by_checksum(samples), can_tell

    def _known_by_checksum(self, samples: Samples) -> np.ndarray:
        """Small counts recur by chance, so those are known only where a whole batch recurs."""
        trained = Counter(mark[-_CHECKSUM_DIGITS:] for mark in self.marks)
        own = _checksums(samples, self.ladders[0])
        are_distinct = len(trained) >= _DISTINCT * len(self.marks)
        recurs = Counter(own) <= trained or trained <= Counter(own)
        can_tell = len(self.ladders[0]) > 1 and (are_distinct or recurs)
        return np.isin(own, [*trained]) & can_tell


def _by_level(samples: Samples, genes: Sequence[Gene]) -> list[Gene]:
    values = samples.expression(genes)[:: 1 + len(samples) // _MOST_RANKED]
    levels = np.nansum(centred_ranks(values), axis=0).round(9)
    return [genes[at] for at in np.argsort(levels, kind="stable")]


def _compared(samples: Samples, ladders: Sequence[Sequence[Gene]]) -> tuple[np.ndarray, np.ndarray]:
    """The values on the two sides of each comparison."""
    values = [samples.expression(ladder) for ladder in ladders]
    sides = [(own[:, :-step], own[:, step:]) for own in values for step in range(1, _REACH + 1)]
    return np.hstack([first for first, _ in sides]), np.hstack([second for _, second in sides])


def _checksums(samples: Samples, genes: Sequence[Gene]) -> list[str]:
    """Of the values less their sign, so that Ct and -Ct agree. A lone value could be read back."""
    mixed = np.zeros(len(samples), np.uint64)
    if len(genes) > 1:
        sizes = np.abs(np.nan_to_num(samples.expression(genes), posinf=0, neginf=0))
        for column in sizes.clip(max=1e38).astype(np.float32).view(np.uint32).T:
            mixed = (mixed ^ (mixed >> np.uint64(29)) ^ column) * np.uint64(0x9E3779B97F4A7C15)
    return [f"{own:016x}"[:_CHECKSUM_DIGITS] for own in mixed.tolist()]


def _are_distinct(marks: np.ndarray) -> bool:
    return len({mark.tobytes() for mark in marks}) >= _DISTINCT * len(marks)
