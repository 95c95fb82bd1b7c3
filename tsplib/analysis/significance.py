"""The one decision on whether a result is significant, and whether a confounder explains it."""

from collections.abc import Mapping
from typing import NamedTuple

_LEVEL = 0.05


class Significance(NamedTuple):
    p_value: float  # the one that the result rests on
    confounder: str | None  # one that explains what seemed to be a signal


def is_significant(p_value: float) -> bool:
    return p_value <= _LEVEL


def decide(p_value: float, within: Mapping[str, float]) -> Significance:
    """`within` has the same test's p with each confounder held fixed.

    A signal has to survive every one of them, so it rests on the largest p. Where there is no
    signal, there is nothing for a confounder to explain.
    """
    if not (within and is_significant(p_value)):
        return Significance(p_value, None)
    worst = max(within, key=within.__getitem__)
    return Significance(
        max(p_value, within[worst]), None if is_significant(within[worst]) else worst
    )
