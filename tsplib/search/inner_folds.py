"""The criterion of `ctsp`: a pair's mean risk over inner folds, exactly."""

from math import lcm
from typing import NamedTuple

import numpy as np

from tsplib.search.bits import count_set, pack_bits
from tsplib.search.jit import inlined
from tsplib.search.vectors import count_bits

_LIMB_BITS = 40


class InnerFolds(NamedTuple):
    """Errors are priced over the common denominator of all fold sizes.

    With uneven groups that can pass 64 bits, so a criterion is a row of base 2**40 digits.
    """

    weighted: bool
    masks: np.ndarray  # task x fold x class x word
    sizes: np.ndarray  # task x fold x class
    prices: np.ndarray  # task x fold x class x digit, most significant first
    digit_values: np.ndarray  # task x digit: turns a criterion into the sum of fold risks


def no_inner_folds() -> InnerFolds:
    masks, prices = np.empty((0, 0, 2, 0), np.int32), np.empty((0, 0, 2, 0), np.int64)
    return InnerFolds(False, masks, np.empty((0, 0, 2), np.int64), prices, np.empty((0, 0)))


def pack_inner_folds(labels: np.ndarray, folds: np.ndarray, weighted: bool) -> InnerFolds:
    """`labels` and `folds` are tasks x samples; a sample that is left out has label -1."""
    cells = np.where(labels >= 0, 2 * folds.astype(np.int32) + labels, -1)
    n_folds = int(folds.max()) + 1
    all_cells = np.arange(2 * n_folds).reshape(n_folds, 2, 1)
    masks = np.stack([pack_bits(row == all_cells) for row in cells])
    sizes = count_set(masks)
    divisors = sizes if weighted else sizes.sum(axis=-1, keepdims=True).repeat(2, axis=-1)
    common = np.array([lcm(*set(row.ravel().tolist()) - {0}) for row in divisors], object)
    prices = common[:, None, None] // np.maximum(divisors, 1).astype(object)
    places = range((common.max().bit_length() - 1) // _LIMB_BITS * _LIMB_BITS, -1, -_LIMB_BITS)
    digits = np.stack([(prices >> place) % (1 << _LIMB_BITS) for place in places], axis=-1)
    values = np.array([[(1 << place) / whole for place in places] for whole in common])
    return InnerFolds(weighted, masks, sizes, digits.astype(np.int64), values)


@inlined
def write_criterion(
    inner: InnerFolds, task: int, bits: np.ndarray, totals: tuple[int, ...], key: np.ndarray
) -> None:
    """Put the criterion of the pair whose A < B `bits` are given into key[1], key[2], ..."""
    a, b, n1, n0 = totals
    n_digits = inner.prices.shape[3]
    for digit in range(n_digits):
        key[1 + digit] = 0
    for fold in range(inner.masks.shape[1]):
        held_a = held_b = 0
        for w in range(len(bits)):
            held_b += count_bits(bits[w] & inner.masks[task, fold, 0, w])
            held_a += count_bits(bits[w] & inner.masks[task, fold, 1, w])
        held_n0, held_n1 = inner.sizes[task, fold, 0], inner.sizes[task, fold, 1]
        rest_a, rest_b, rest_n0, rest_n1 = a - held_a, b - held_b, n0 - held_n0, n1 - held_n1
        if inner.weighted:
            if_less = rest_a * max(rest_n0, 1) > rest_b * max(rest_n1, 1)
            otherwise = not if_less
        else:
            if_less, otherwise = rest_a >= rest_b, rest_n1 - rest_a >= rest_n0 - rest_b
        wrong0 = held_b * if_less + (held_n0 - held_b) * otherwise
        wrong1 = held_n1 - held_a * if_less - (held_n1 - held_a) * otherwise
        for digit in range(n_digits):
            key[1 + digit] += wrong0 * inner.prices[task, fold, 0, digit]
            key[1 + digit] += wrong1 * inner.prices[task, fold, 1, digit]
    for digit in range(n_digits - 1, 0, -1):
        key[digit] += key[1 + digit] >> _LIMB_BITS
        key[1 + digit] &= (1 << _LIMB_BITS) - 1
