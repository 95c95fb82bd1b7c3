"""How often the same pairs and genes are chosen from different training sets."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from tsplib.classifiers.base import Rule
from tsplib.classifiers.data import Gene


def pair_stability(rules: Sequence[Rule]) -> dict[tuple[Gene, ...], float]:
    """The share of rules with each pair, in either order, most frequent first."""
    return _shares(
        [{tuple(sorted((p.gene_a, p.gene_b), key=str)) for p in r.listed_pairs()} for r in rules]
    )


def gene_stability(rules: Sequence[Rule]) -> dict[Gene, float]:
    return _shares([rule.genes() for rule in rules])


def _shares(choices: Sequence[Iterable[Any]]) -> dict[Any, float]:
    counts = Counter(item for chosen in choices for item in chosen)
    ranked = sorted(counts, key=lambda item: (-counts[item], str(item)))
    return {item: counts[item] / len(choices) for item in ranked}
