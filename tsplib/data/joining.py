"""Several cohorts as one."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from tsplib.data.cells import casefolded, repeated
from tsplib.data.cohort import Cohort
from tsplib.data.genes import gather
from tsplib.data.outcome import Outcome
from tsplib.data.sample_ids import id_order_of_samples
from tsplib.errors import InputError, listing, naming


def join(parts: Mapping[str, Cohort], outcome: Outcome) -> Cohort:
    """On the genes that all have, under the ids of the first. `outcome` is that of all samples."""
    first, *_ = cohorts = list(parts.values())
    columns = []
    for name, part in parts.items():
        with naming(f"cohort {name!r}"):
            columns.append(first.columns_in(part))
    shared = [at for at in range(len(first.genes)) if all(own[at] for own in columns)]
    if len(shared) < 2:
        raise InputError(f"the cohorts {listing(parts)} have no two genes in common")
    genes = [first.genes[at] for at in shared]
    aliases, symbols = _other_ids(genes, cohorts, [[own[at] for at in shared] for own in columns])
    origins = np.repeat(np.array(list(parts), object), [len(part.samples) for part in cohorts])
    samples = np.concatenate([part.samples for part in cohorts])
    if repeated(samples):
        samples = origins + ":" + samples

    def stacked(cells: Any, otherwise: Any) -> np.ndarray | None:
        own = [cells(part) for part in cohorts]
        filled = (
            otherwise(name, part) if x is None else x
            for (name, part), x in zip(parts.items(), own, strict=True)
        )
        return None if all(x is None for x in own) else np.concatenate(list(filled))

    headings = {casefolded(str(name)): name for part in cohorts[::-1] for name in part.sheet}
    sheet: Any = {
        name: stacked(
            lambda part, key=key: next(
                (x for n, x in part.sheet.items() if casefolded(str(n)) == key), None
            ),
            lambda _, part: np.full(len(part.samples), None),
        )
        for key, name in sorted(headings.items())
    }
    joined = replace(
        first,
        values=np.vstack(
            [
                gather(p.values, [own[at] for at in shared])
                for p, own in zip(cohorts, columns, strict=True)
            ]
        ),
        samples=samples,
        positions=None,
        genes=genes,
        outcome=outcome,
        origins=origins,
        groups=stacked(lambda part: part.groups, _own_groups),
        is_test=stacked(
            lambda part: part.is_test, lambda _, part: np.zeros(len(part.samples), bool)
        ),
        sheet=sheet,
        aliases=aliases,
        gene_names=symbols,
        measure=next((part.measure for part in cohorts if part.measure), None),
        scale=first.scale if all(part.scale == first.scale for part in cohorts) else None,
        notes=[
            *dict.fromkeys(note for part in cohorts for note in part.notes),
            f"Kept the {len(genes):,} genes that all {len(parts)} cohorts have.",
        ],
    )
    return joined.take(id_order_of_samples(samples.tolist()))  # as one table of them all would be


def _own_groups(name: str, part: Cohort) -> np.ndarray:
    """Where only other cohorts have groups, a sample is its TCGA patient's or else its own."""
    described = zip(part.tcga_patients(), part.samples, strict=True)
    return np.array([patient or f"{name}:{sample}" for patient, sample in described], object)


def _other_ids(genes: list[Any], cohorts: list[Cohort], columns: list[Any]) -> tuple[Any, Any]:
    aliases, symbols = {}, {}
    for at, gene in enumerate(genes):
        ids = [
            (part, part.genes[c])
            for part, own in zip(cohorts, columns, strict=True)
            for c in own[at]
        ]
        known = (x for part, name in ids for x in (str(name), *part.aliases.get(str(name), ())))
        if others := [name for name in dict.fromkeys(known) if name != gene]:
            aliases[gene] = others
        symbol = next(
            (part.gene_names[name] for part, name in ids if name in part.gene_names), gene
        )
        if symbol != gene:
            symbols[gene] = symbol
    return aliases, symbols
