"""Samples as the classifiers see them."""

import copy
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from tsplib.data.genes import Gene
from tsplib.data.outcome import Label, Outcome
from tsplib.errors import InputError
from tsplib.limits import MAX_GENES, MAX_SAMPLES

if TYPE_CHECKING:
    from tsplib.search.ranks import Ranks


@dataclass
class Samples:
    """What a rule is applied to. It holds no labels."""

    values: np.ndarray  # samples x columns; NaN is missing
    columns: Mapping[Gene, int]  # a gene that is not here is absent
    clinical: Mapping[Gene, np.ndarray] = field(default_factory=dict)  # as typed, or as cells
    rows: np.ndarray | None = None  # the samples meant, if not all
    refused: np.ndarray | None = None  # those among them whose values are not to be used
    failed: Collection[Gene] = ()  # genes whose values are not to be used in any of them

    def __len__(self) -> int:
        return len(self.values if self.rows is None else self.rows)

    def expression(self, genes: Sequence[Gene]) -> np.ndarray:
        """Samples x the given genes, with NaN for an absent gene."""
        columns = np.array([self.columns.get(gene, -1) for gene in genes], np.intp)
        rows = slice(None) if self.rows is None else self.rows[:, None]
        values = self.values[rows, columns].astype(np.float64, copy=False)
        values[:, columns < 0] = np.nan
        if self.failed:
            values[:, [gene in self.failed for gene in genes]] = np.nan
        if self.refused is not None:
            values[self.refused] = np.nan
        return values

    def cells(self, column: Gene) -> np.ndarray:
        return self.clinical[column] if self.rows is None else self.clinical[column][self.rows]


@dataclass
class Training:
    """Labelled samples. Methods learn from any number of masks over them. `Cohort` makes it."""

    values: np.ndarray  # samples x genes, without NaN
    genes: Sequence[Gene]
    id_order: np.ndarray  # the columns in the order of their ids
    outcome: Outcome
    groups: np.ndarray | None = None  # integer codes; twins share one
    cohorts: np.ndarray | None = None  # integer codes, where there are several
    weights: np.ndarray | None = None  # how many times each sample counts
    clinical: Mapping[Gene, np.ndarray] = field(default_factory=dict)
    measured: np.ndarray | None = None  # `values` with its gaps, where those are to abstain
    notes: Sequence[str] = ()  # on the genes left out, and the gaps

    def __post_init__(self) -> None:
        if len(self.call_names) < 2:
            raise InputError(f"there is only one class, {self.classes[0]!r}; two are needed")
        # The search keeps n0 * n1 in 32 bits, and three gene positions in 64.
        if len(self.values) > MAX_SAMPLES or len(self.genes) > MAX_GENES:
            raise InputError(
                f"{len(self.values):,} samples x {len(self.genes):,} genes is past the limits of "
                f"{MAX_SAMPLES:,} samples and {MAX_GENES:,} genes"
            )

    def __len__(self) -> int:
        return len(self.values)

    @property
    def call_names(self) -> Sequence[Label]:
        return self.outcome.call_names

    @property
    def classes(self) -> Sequence[Label]:
        return self.outcome.as_classes().classes

    @property
    def labels(self) -> np.ndarray:
        return self.outcome.as_classes().labels

    @property
    def is_weighted(self) -> bool:
        return not (self.cohorts is None and self.weights is None and self.outcome.has_classes)

    @cached_property
    def ranks(self) -> "Ranks":
        from tsplib.search.ranks import rank_samples

        return rank_samples(self.values, self.id_order)

    @cached_property
    def columns(self) -> dict[Gene, int]:
        return dict(zip(self.genes, range(len(self.genes)), strict=True))

    def samples(self, rows: np.ndarray | None = None) -> Samples:
        """By mask or by position; by default all."""
        if rows is not None and rows.dtype == bool:
            rows = np.flatnonzero(rows)
        values = self.values if self.measured is None else self.measured
        return Samples(values, self.columns, self.clinical, rows)

    def shuffled(self, order: np.ndarray) -> Self:
        """Each sample with the outcome of the one that `order` names, keeping the ranks."""
        other = copy.copy(self)
        other.outcome = self.outcome.take(order)
        return other

    def targets(self) -> range:
        return self.outcome.targets()

    def everyone(self) -> np.ndarray:
        """The masks of a plain fit: one, holding all samples."""
        return np.ones((1, len(self)), bool)


def encode(values: Sequence[Any]) -> np.ndarray:
    """Integer codes in order of first appearance, so that no code depends on a name."""
    codes: dict[Any, int] = {}
    return np.array([codes.setdefault(value, len(codes)) for value in values], np.intp)


def codes_or_zeros(codes: np.ndarray | None, count: int) -> np.ndarray:
    """Where there are no cohorts or strata, all samples are in one."""
    return np.zeros(count, np.intp) if codes is None else codes
