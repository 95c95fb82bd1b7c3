"""When a sample gets no call. It is judged against what training saw."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from tsplib.classifiers.rule import Rule, require
from tsplib.classifiers.votes import compare_values, pair_values
from tsplib.data.genes import Gene
from tsplib.data.training import Samples, Training
from tsplib.models.resemblance import (
    Orders,
    Resemblance,
    resemblance,
    spread_of_genes,
    stable_orders,
)
from tsplib.models.thresholds import Thresholds

FLAT = "all values are equal"
REVERSED = "the order of its genes is reversed; check the scale, ct or plain"
DIRECTION = "nothing shows whether its values are Ct; state the scale, ct or plain"
LOST = "the order of its genes is unlike that of the training samples"
EMPTY = "most of its values are missing"
TIES = "ties carry the vote"
FEW = "too few pairs can vote: values or genes are missing"

_HANDFUL = 20  # genes
_NEARLY_ALL = 0.8  # of the samples


@dataclass(frozen=True)
class Safeguards:
    """What training saw. The defaults serve a model that does not know."""

    orders: Orders | None = None
    panel_orders: Orders | None = None
    most_tied: float = 1.0  # share of the pairs, in any one sample
    least_measured: float = 1.0  # share of the rule's genes, in any one sample
    may_be_flat: bool = False
    ties_are_low: bool = False  # as the zeros of counts are
    detected: Sequence[Gene] = ()  # the rule's genes that at least half of each class has
    failed: Sequence[Gene] = ()  # those among them that none of the samples of calibration had

    def genes(self) -> list[Gene]:
        return [g for own in (self.orders, self.panel_orders) if own for g in (*own.low, *own.high)]

    def check(self) -> None:
        require(0 <= self.most_tied <= 1 and 0 <= self.least_measured <= 1, "a bad safeguard")
        for orders in filter(None, (self.orders, self.panel_orders)):
            orders.check()


STRICTEST = Safeguards(most_tied=0.0, ties_are_low=True)


def learn_safeguards(
    rule: Rule, data: Training, rows: np.ndarray, orders: Orders | None
) -> Safeguards:
    samples = data.samples(rows)
    own = samples.expression(rule.genes())
    first, second = pair_values(samples, rule.listed_pairs())
    by_id = sorted(rule.genes(), key=str)
    columns = np.array([data.columns[gene] for gene in by_id], np.intp)
    at_top, at_bottom = _at_extremes(own)
    return Safeguards(
        orders=orders,
        panel_orders=stable_orders(data, rows, columns) if orders and orders.are_many else None,
        most_tied=float((first == second).mean(axis=1).max()) if first.size else 1.0,
        least_measured=float((own > -np.inf).mean(axis=1).min()) if own.size else 1.0,
        # One gene of a handful says nothing about whether the assay failed.
        may_be_flat=(not first.size and len(data.genes) < _HANDFUL)
        or bool(flat_samples(data.values)[rows].any()),
        ties_are_low=bool(np.mean(at_bottom > at_top) > _NEARLY_ALL),
        detected=detected_genes(rule, data, rows),
    )


def detected_genes(rule: Rule, data: Training, rows: np.ndarray) -> list[Gene]:
    """Those that are above their sample's lowest value in at least half of each class."""
    values = data.samples(rows).expression(rule.genes())
    spread = data.values[np.ix_(rows, spread_of_genes(data))]
    seen = values > np.fmin.reduce(np.hstack([values, spread]), axis=1, keepdims=True)
    strata = data.outcome.strata[rows]
    shares = np.array([seen[strata == stratum].mean(axis=0) for stratum in np.unique(strata)])
    return list(compress(rule.genes(), shares.min(axis=0) >= 0.5))


def undetected_genes(rule: Rule, samples: Samples, thresholds: Thresholds) -> list[Gene]:
    """Those at the lowest of all values in every one of many samples, as failed assays are.

    That value may be "Undetermined", a count of zero, or the last cycle.
    """
    if len(samples) < thresholds.fewest_samples:
        return []
    values = samples.expression(rule.genes())
    lowest = np.fmin.reduce(values, axis=None, initial=np.inf)
    above = (values > lowest).any(axis=0)
    if not above.any():  # then it is the samples that have failed, and not some assays
        return []
    enough = np.count_nonzero(values == lowest, axis=0) >= thresholds.fewest_samples
    return list(compress(rule.genes(), enough & ~above))


class Screening(NamedTuple):
    reasons: np.ndarray  # "" where nothing is wrong
    pairs_voting: np.ndarray
    resemblance: np.ndarray


def screen(
    rule: Rule,
    safeguards: Safeguards,
    thresholds: Thresholds,
    samples: Samples,
    flat: np.ndarray,
    doubtful_direction: bool = False,
    resembling: Resemblance | None = None,
) -> Screening:
    """`resembling` is what `resemblance` gives, where that is known already."""
    share, least, is_sure = resembling or resemblance(
        samples, safeguards.orders, safeguards.panel_orders, thresholds
    )
    pairs = rule.listed_pairs()
    first, second = pair_values(samples, pairs)
    own = np.hstack([first, second]) if pairs else samples.expression(rule.genes())
    voting = compare_values(first, second, pairs)[1].sum(axis=1)
    tied, there = (first == second).sum(axis=1), (~np.isnan(first) & ~np.isnan(second)).sum(axis=1)
    few = thresholds.one_in * voting < len(pairs)
    all_tied = (tied == there) & (tied >= thresholds.fewest_ties)
    most_tied = max(thresholds.most_tied, thresholds.more_tied * safeguards.most_tied)
    few_by_ties = few & (thresholds.one_in * there >= len(pairs))
    upside_down = share <= thresholds.reversed
    if safeguards.ties_are_low and np.isnan(share).any():
        at_top, at_bottom = _at_extremes(own)
        most_at_top = np.maximum(thresholds.fewest_ties, thresholds.top_ties * at_bottom)
        upside_down |= np.isnan(share) & (at_top > most_at_top)
    least_measured = thresholds.least_measured * safeguards.least_measured
    causes = {
        FLAT: flat & (not safeguards.may_be_flat),
        REVERSED: upside_down,
        DIRECTION: doubtful_direction & ~is_sure & (~np.isnan(own)).any(axis=1),
        TIES: all_tied | (tied > most_tied * there) | few_by_ties,
        LOST: share <= least,
        FEW: few & (voting > 0),
        EMPTY: (own > -np.inf).sum(axis=1) < least_measured * (~np.isnan(own)).sum(axis=1),
        "": np.ones(len(flat), bool),
    }
    return Screening(
        np.array(list(causes), object)[np.argmax(list(causes.values()), 0)], voting, share
    )


def _at_extremes(values: np.ndarray) -> tuple[np.ndarray, ...]:
    """How many of each sample's values are at its highest, and how many at its lowest."""
    ends = (end.reduce(values, axis=1, initial=np.nan) for end in (np.fmax, np.fmin))
    return tuple((values == end[:, None]).sum(axis=1) for end in ends)


def flat_samples(values: np.ndarray) -> np.ndarray:
    """Samples with several values that are all equal: failed assays.

    Only those that are flat on a few genes are read in full.
    """
    flat = ~_varies(values[:, :: 1 + values.shape[1] // 16])
    rows = values[flat]
    flat[flat] = ~_varies(rows) & (np.count_nonzero(~np.isnan(rows), axis=1) > 1)
    return flat


def _varies(values: np.ndarray) -> np.ndarray:
    if values.shape[1] == 0:
        return np.zeros(len(values), bool)
    return np.fmax.reduce(values, axis=1) > np.fmin.reduce(values, axis=1)
