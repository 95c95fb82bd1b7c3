"""The rule of every TSP and k-TSP classifier: pairs that vote."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from tsplib.classifiers.rule import (
    NO_CALL,
    ROUNDING,
    Calls,
    Naming,
    Pair,
    Rule,
    Tally,
    require,
    two_class_calls,
)
from tsplib.data.outcome import Label
from tsplib.data.training import Samples

VOTE_BY_HAND = (
    "For each pair, compare the sample's values of its two genes, and read the vote from the "
    "table. A pair that lacks a value does not vote."
)


def pair_values(samples: Samples, pairs: Sequence[Pair]) -> tuple[np.ndarray, np.ndarray]:
    values = samples.expression([gene for pair in pairs for gene in (pair.gene_a, pair.gene_b)])
    return values[:, ::2], values[:, 1::2]


def compare_values(
    first: np.ndarray, second: np.ndarray, pairs: Sequence[Pair]
) -> tuple[np.ndarray, np.ndarray]:
    less, trusted = first < second, np.array([pair.tie_votes for pair in pairs], bool)
    return less, less | (first > second) | ((first == second) & trusted)


def compare(samples: Samples, pairs: Sequence[Pair]) -> tuple[np.ndarray, np.ndarray]:
    """Samples x pairs: whether A < B, and whether the pair votes."""
    return compare_values(*pair_values(samples, pairs), pairs)


def votes_for(label: Label, pairs: Sequence[Pair], less: np.ndarray) -> np.ndarray:
    if_less = np.array([pair.if_less == label for pair in pairs], bool)
    otherwise = np.array([pair.otherwise == label for pair in pairs], bool)
    return (less & if_less) | (~less & otherwise)


@dataclass(frozen=True)
class Votes(Rule):
    """The pairs are in order of rank; with many classes, panel after panel."""

    pairs: Sequence[Pair]
    margin: float = 0.0  # no call where the lead in vote share is below this
    kind: Literal["votes"] = "votes"

    def sentences(self, name: Naming, classes: Sequence[Label]) -> tuple[str, str]:
        if len(self.pairs) == 1:
            return "", self.pairs[0].sentence(name)
        best = max(self.pairs, key=lambda pair: pair.score)
        a, b = name(best.gene_a), name(best.gene_b)
        way = "not below" if best.if_less is None else "below"
        example = f"For example, {a} {way} {b} is one vote for {best.owner}."
        if len(classes) == 2:
            return example, f"Call the class that most of {len(self.pairs)} gene pairs vote for."
        return example, (
            f"Each class has its own gene pairs, {len(self.pairs)} in all. "
            "Call the class that gets the largest share of its own pairs' votes."
        )

    def by_hand(self, name: Naming, classes: Sequence[Label]) -> list[str]:
        steps = [VOTE_BY_HAND]
        if len(classes) == 2:
            steps += ["Call the class with more votes. If they are level, the first voter decides."]
        else:
            steps += [
                "For each class, divide the votes for it by the number of its own pairs that "
                "voted; if none did, take a half. Call the class with the largest share, unless no "
                "class got a vote.",
                "If classes share the lead, work out their shares again with each pair counting "
                "as its score. If they are still level, call the one that is listed first.",
            ]
        unsure = f"Make no call if the best share leads the next by less than {self.margin:g}."
        return [*steps, unsure] if self.margin else steps

    def pair_column(self, pair: Pair) -> tuple[str, Any, Any]:
        panel = f" ({pair.owner})" if None in (pair.if_less, pair.otherwise) else ""
        return super().pair_column(pair)[0] + panel, *pair.call_names()

    def listed_pairs(self) -> Sequence[Pair]:
        return self.pairs

    def behaviour(self) -> Hashable:
        if len(self.pairs) > 1:
            return id(self)
        (pair,) = self.pairs
        return pair.gene_a, pair.gene_b, pair.if_less, pair.otherwise, pair.tie_votes, self.margin

    def check(self, classes: Sequence[Label]) -> None:
        super().check(classes)
        require(self.pairs, "no pair")
        require(0 <= self.margin <= 1, "a margin outside 0 to 1")
        require(all((p.if_less, p.otherwise) != (None, None) for p in self.pairs), "a mute pair")

    def call(self, samples: Samples, classes: Sequence[Label]) -> Calls:
        less, voting = compare(samples, self.pairs)
        decide = self._majority if len(classes) == 2 else self._highest_share
        calls = decide(less, voting, classes)
        if self.margin == 0:
            return calls
        unsure = ~reaches_margin(calls.scores, self.margin)
        details = {"_without_margin": calls.prediction}
        return replace(
            calls, prediction=np.where(unsure, NO_CALL, calls.prediction), details=details
        )

    def recut(self, calls: Calls, offsets: np.ndarray) -> Calls:
        moved = super().recut(calls, offsets)
        sure = reaches_margin(calls.scores - offsets, self.margin)
        return replace(moved, prediction=np.where(sure, moved.prediction, NO_CALL))

    def tally(self, classes: Sequence[Label]) -> Tally:
        sides = np.array(
            [[(p.if_less == c, p.otherwise == c) for c in classes] for p in self.pairs]
        )
        return Tally(sides[..., 0] * 1.0, sides[..., 1] * 1.0, margin=self.margin)

    def _majority(self, less: np.ndarray, voting: np.ndarray, classes: Sequence[Label]) -> Calls:
        positive = votes_for(classes[1], self.pairs, less) & voting
        n_positive, n_voting = positive.sum(axis=1), voting.sum(axis=1)
        best_ranked = positive[np.arange(len(less)), voting.argmax(axis=1)]
        call = np.where(2 * n_positive == n_voting, best_ranked, 2 * n_positive > n_voting)
        return two_class_calls(call, n_positive / np.where(n_voting > 0, n_voting, np.nan))

    def _highest_share(
        self, less: np.ndarray, voting: np.ndarray, classes: Sequence[Label]
    ) -> Calls:
        """Ties go to the Delta-weighted share, then to the panel listed first."""
        owners = [classes.index(pair.owner) for pair in self.pairs]
        deltas = np.array([pair.score for pair in self.pairs])
        shares = np.zeros((len(less), len(classes)))
        call, is_voted_for = np.full(len(less), NO_CALL), np.zeros(len(less), bool)
        best_share, best_weighted = np.full((2, len(less)), -1.0)
        for owner in dict.fromkeys(owners):
            panel = [index for index, own in enumerate(owners) if own == owner]
            able = voting[:, panel]
            given = votes_for(classes[owner], [self.pairs[i] for i in panel], less[:, panel]) & able
            shares[:, owner] = share = _share(given.sum(axis=1), able.sum(axis=1))
            is_voted_for |= given.any(axis=1)
            weighted = _share(given @ deltas[panel], able @ deltas[panel]).round(ROUNDING)
            wins = (share > best_share) | ((share == best_share) & (weighted > best_weighted))
            call[wins], best_share[wins], best_weighted[wins] = owner, share[wins], weighted[wins]
        call[~is_voted_for], shares[~is_voted_for] = NO_CALL, np.nan
        return Calls(call, shares, {})


def _share(given: np.ndarray, able: np.ndarray) -> np.ndarray:
    """A panel that cannot vote speaks neither for its class nor against it."""
    return np.divide(given, able, out=np.full(len(able), 0.5), where=able > 0)


def reaches_margin(shares: np.ndarray, margin: float) -> np.ndarray:
    """Whether the best vote share leads the next by `margin`; with two classes, |f| >= margin."""
    ordered = np.sort(shares, axis=1)
    return ordered[:, -1] - ordered[:, -2] >= margin - 10.0**-ROUNDING
