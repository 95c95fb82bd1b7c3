"""A labelled data set as it was measured, whether it came from files or from Python."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from tsplib.data import clinical, gaps
from tsplib.data.barcodes import patients_of
from tsplib.data.cells import casefolded, counted, plural
from tsplib.data.cycles import CT, some_genes
from tsplib.data.genes import Gene, control_genes, id_order, require_genes
from tsplib.data.outcome import Classes, Outcome
from tsplib.data.profiles import least_correlation, spread_ranks
from tsplib.data.training import Training, encode
from tsplib.data.twins import connected, twin_sets
from tsplib.errors import InputError, listing
from tsplib.limits import check_samples

# Where this share of the samples stand apart, their few twins narrow an interval by under 3%.
_APART = 0.95
_MOST_SHOWN = 3  # sets of twins, in a note
_PER_SAMPLE = ("values", "samples", "positions", "groups", "origins", "weights", "twins", "is_test")


@dataclass(frozen=True)
class Cohort:
    """It keeps its gaps and its sheet. `training` makes of it what the classifiers learn from."""

    values: np.ndarray  # samples x genes; NaN is a gap
    samples: np.ndarray  # their ids
    genes: Sequence[Gene]  # each once
    outcome: Outcome
    named: bool = True  # otherwise the genes are positions
    positions: np.ndarray | None = None  # each sample's row in the matrix that it was given in
    groups: np.ndarray | None = None  # the patient, or whatever else keeps samples together
    origins: np.ndarray | None = None  # the cohort of each sample, where it joins several
    weights: np.ndarray | None = None
    twins: np.ndarray | None = None  # codes that repeats of a sample share, if there are any
    is_test: np.ndarray | None = None  # the given hold-out split
    sheet: Mapping[Gene, np.ndarray] = field(default_factory=dict)  # objects; None is a gap
    clinical: Sequence[Gene] = ()  # the sheet's columns that may be learnt from
    gene_names: Mapping[Any, str] = field(default_factory=dict)  # id -> symbol, where known
    aliases: Mapping[str, Sequence[str]] = field(default_factory=dict)  # id -> its other ids
    measure: str | None = None  # and the scale: as the files were read
    scale: str | None = None
    missing: str = gaps.DEFAULT
    notes: Sequence[str] = ()  # all that was dropped, merged or renamed in reading
    cautions: Sequence[str] = ()  # the notes that belong on the first screen
    checksums: Mapping[str, str] = field(default_factory=dict)  # of its files, the labels' last

    @classmethod
    def of_array(cls, values: np.ndarray, labels: Any) -> Self:
        return cls(
            values, np.arange(len(values)), range(values.shape[1]), Classes.of(labels), False
        )

    @cached_property
    def id_order(self) -> np.ndarray:
        return id_order(self.genes) if self.named else np.arange(len(self.genes))

    def column(self, name: Gene) -> np.ndarray:
        """One of the sheet's, regardless of case."""
        alike = [own for own in self.sheet if casefolded(str(own)) == casefolded(str(name))]
        if not alike:
            raise InputError(
                f"no column {name!r}; the sheet has {listing(self.sheet, 30) or 'none'}"
            )
        return self.sheet[name if name in alike else alike[0]]

    def columns_in(self, other: "Cohort") -> list[list[int]]:
        """Where the other cohort has each gene. A few chance matches of ids are an error."""
        found = require_genes(self.genes, other.genes, self.aliases, other.aliases)
        if (count := sum(map(bool, found))) < max(2, min(len(self.genes), len(other.genes)) / 50):
            raise InputError(
                f"only {count} of the genes {listing(self.genes, 3)} are among "
                f"{listing(other.genes, 3)}; both must use one kind of id, or `gene_map` link them"
            )
        return found

    def changed(self, **fields: Any) -> Self:
        """As `replace`, where the values and genes stay, so that their order is not found again."""
        other = copy.copy(self)
        vars(other).update(fields)
        return other

    def take(self, rows: np.ndarray) -> Self:
        own = {name: x[rows] for name in _PER_SAMPLE if (x := getattr(self, name)) is not None}
        sheet = {name: cells[rows] for name, cells in self.sheet.items()}
        return replace(self, outcome=self.outcome.take(rows), sheet=sheet, **own)

    def origin_codes(self) -> np.ndarray | None:
        codes = None if self.origins is None else encode(self.origins.tolist())
        return codes if codes is not None and codes.any() else None

    def values_as_meant(self) -> np.ndarray:
        """The values, with each gap below all others if `missing` says that it means that."""
        if self.missing == "lowest" and self.has_gaps:
            return np.where(np.isnan(self.values), -np.inf, self.values)
        return self.values

    def tcga_patients(self) -> list[str | None]:
        return patients_of(self.samples.tolist(), self.sheet)[0]

    def with_twins(self) -> Self:
        labels = self.outcome.labels if isinstance(self.outcome, Classes) else None
        twins = twin_sets(self.values_as_meant(), self.id_order, labels, self.origin_codes())
        return self.changed(twins=twins if len(np.unique(twins)) < len(twins) else None)

    def counted_by_weight(self) -> Self:
        """With each sample repeated as often as its weight says, if all weights are whole.

        The copies are twins, so that no inner fold parts them.
        """
        if self.weights is None or (self.weights % 1).any():
            return self
        check_samples(int(self.weights.sum()))
        rows = np.arange(len(self.samples))
        marked = self.changed(weights=None, twins=rows if self.twins is None else self.twins)
        return marked.take(np.repeat(rows, self.weights.astype(np.intp)))

    def units(self) -> np.ndarray | None:
        """Codes for the samples that must stay together: those of a group, and twins."""
        given = None if self.groups is None else encode(self.groups.tolist())
        if self.twins is None:
            return given
        links = [encode(self.twins.tolist()), *([] if given is None else [given])]
        firsts = np.concatenate([np.unique(own, return_index=True)[1][own] for own in links])
        count = len(self.twins)
        return encode(connected(count, np.tile(np.arange(count), len(links)), firsts).tolist())

    def are_independent(self, rows: np.ndarray) -> bool:
        """Whether those samples share no group, and have too few twins to change a result."""
        if self.groups is not None and len(set(self.groups[rows].tolist())) < len(rows):
            return False
        return self.twins is None or len(set(self.twins[rows].tolist())) >= _APART * len(rows)

    def looks_like_ct(self) -> bool:
        """Whether its values, as they are now, could be cycle numbers."""
        return CT.fits(some_genes(self.values, self.id_order))

    def note_twins(self) -> tuple[list[str], list[str]]:
        """A note on the twins that are not of one group anyway, and that note if it is a caution.

        It is a caution where they are enough to change the result.
        """
        if self.twins is None:
            return [], []
        order = np.argsort(self.twins, kind="stable")
        sets = np.split(order, np.flatnonzero(np.diff(self.twins[order])) + 1)
        given = np.arange(len(order)) if self.groups is None else self.groups
        found = [rows for rows in sets if len(set(given[rows])) > 1]
        if not found:
            return [], []
        ranks = spread_ranks(
            self.values_as_meant(), self.id_order, np.concatenate(found[:_MOST_SHOWN])
        )
        parts = np.split(ranks, np.cumsum([len(rows) for rows in found[:_MOST_SHOWN]])[:-1])
        shown = [
            f"{listing(self.samples[rows], 3)}, rank correlation {least_correlation(own):.3f}"
            for rows, own in zip(found, parts, strict=False)
        ]
        note = (
            f"As a precaution, {sum(map(len, found)):,} samples in {plural(len(found), 'set')} "
            "stay together in folds and permutations, as one patient's would: those of a set are "
            f"far more alike than the others are (such as {'; '.join(shown)})."
        )
        merged = sum(len(set(given[rows])) - 1 for rows in found)
        return [note], [note] if merged > (1 - _APART) * len(set(given)) else []

    def training(self, wanted: np.ndarray | None = None) -> Training:
        """Without gaps, and with only the `wanted` genes: a mask."""
        values, genes, order = self.values_as_meant(), self.genes, self.id_order
        kept, notes = self._searchable(np.ones(len(genes), bool) if wanted is None else wanted)
        if not kept.all():
            values, genes = values[:, kept], [genes[at] for at in np.flatnonzero(kept).tolist()]
            order = (np.cumsum(kept) - 1)[order[kept[order]]]
        measured = None
        if self.has_gaps and np.isnan(values).any():
            values, measured = gaps.at_typical_ranks(values, order), values
        return Training(
            values=values,
            genes=genes,
            id_order=order,
            outcome=self.outcome,
            groups=self.units(),
            cohorts=self.origin_codes(),
            weights=self.weights,
            clinical={name: clinical.typed(name, self.column(name)) for name in self.clinical},
            measured=measured,
            notes=notes,
        )

    @cached_property
    def has_gaps(self) -> bool:
        return self.values.dtype.kind == "f" and bool(np.isnan(self.values.min()))

    def _searchable(self, wanted: np.ndarray) -> tuple[np.ndarray, list[str]]:
        notes = []
        if controls := control_genes(self.genes):
            wanted = wanted & ~np.isin(np.arange(len(wanted)), controls)
            named = counted((str(self.genes[at]) for at in controls), "control")
            notes.append(f"Left out {named}: decoys, contaminants or spike-ins.")
        if not self.has_gaps:
            return wanted, notes
        missing = np.isnan(self.values)
        if (empty := missing.all(axis=1)).any():
            raise InputError(
                f"no values for {listing(self.samples[empty])}; remove or unlabel them"
            )
        kept = wanted & gaps.usable_genes(missing, self.origin_codes(), self.missing)
        if kept.sum() < min(2, wanted.sum()):
            raise InputError(
                f"{plural(kept.sum(), 'usable gene')}, too few for a pair; the others have "
                "missing values (NaN), which `missing: lowest` keeps"
            )
        filled = int(missing.sum(axis=0)[kept].sum())
        return kept, notes + gaps.note_gaps(self.genes, wanted & ~kept, filled, self.missing)
