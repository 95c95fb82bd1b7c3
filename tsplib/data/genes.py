"""Gene ids: their order, finding one file's genes in another, and merging repeated ones."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate, islice
from operator import le
from typing import Any, cast

import numpy as np

from tsplib.errors import InputError, listing

Gene = str | int  # an id, or a column's position where there are no ids
Genes = Sequence[Gene]
Columns = Sequence[Sequence[int]]  # for each gene, the columns that hold it: none, one or several

Ids = Mapping[str, Sequence[str]] | None  # id -> the gene's other ids

_VERSION = re.compile(r"^(ENS[A-Z]*\d+|[NX][MR]_\d+)\.\d+")
_CONTROL = re.compile(
    r"\n(?=[RCPNEDrc])(?:REV__|CON__|rev_sp|contam_|Cont_|DECOY_|(?:POS|NEG)_[A-H]\b|ERCC[-_.]\d{5})"
)


def id_order(genes: Sequence[Gene]) -> np.ndarray:
    """The positions of the genes by code point of their ids, which is the order of UTF-8 bytes."""
    ids: Any = genes if isinstance(genes[0], str) else [*map(str, genes)]
    if all(map(le, ids, islice(ids, 1, None))):  # as a cohort's are; Arrow would import pandas
        return np.arange(len(ids))
    import pyarrow as pa
    import pyarrow.compute

    return pyarrow.compute.sort_indices(pa.array(ids, pa.large_string())).to_numpy().astype(np.intp)


def match_genes(
    wanted: Genes, available: Genes, wanted_aliases: Ids = None, available_aliases: Ids = None
) -> list[list[int]]:
    """The columns of each wanted gene: by its id, or else in any version, or else by an alias."""
    return [own or [] for own in _match(wanted, available, wanted_aliases, available_aliases)]


def require_genes(
    wanted: Genes, available: Genes, wanted_aliases: Ids = None, available_aliases: Ids = None
) -> list[list[int]]:
    """As `match_genes`, but it is an error if none is there."""
    found = match_genes(wanted, available, wanted_aliases, available_aliases)
    if len(wanted) and not any(found):
        raise InputError(
            f"none of the genes {listing(wanted)} is in the matrix, whose ids are like "
            f"{listing(available)}; both must use the same kind of id, or `gene_map` link them"
        )
    return found


def ambiguous_genes(
    wanted: Genes, available: Genes, wanted_aliases: Ids = None, available_aliases: Ids = None
) -> list[Gene]:
    """The wanted genes that have no column because their aliases could mean several genes."""
    found = _match(wanted, available, wanted_aliases, available_aliases)
    return [gene for gene, own in zip(wanted, found, strict=True) if own is None]


def _match(wanted: Genes, available: Genes, ours: Ids, theirs: Ids) -> list[list[int] | None]:
    """None stands for an ambiguous gene."""
    names = [str(gene) for gene in wanted]
    ids: Sequence[Any] = [str(gene) for gene in available] if _has_numbers(available) else available
    found: list[list[int] | None] = list(_columns_of(names, ids))
    absent = [i for i, own in enumerate(found) if not own]
    if not any(ours or theirs or names[i].startswith(("ENS", "N", "X")) for i in absent):
        return found
    keys = {i: [*map(unversioned, (names[i], *(ours or {}).get(names[i], ())))] for i in absent}
    sought = list({key for own in keys.values() for key in own})
    by_id = dict(zip(sought, _columns_of(sought, [unversioned(str(g)) for g in ids]), strict=True))
    claims, holders = _holders(names, ours, by_id), _holders(ids, theirs, by_id)
    for i, (own_id, *aliases) in keys.items():
        clear = [own_id, *(key for key in aliases if len(claims[key]) == 1)]
        direct = by_id[own_id] or sorted({column for key in clear for column in by_id[key]})
        genes = dict(ChainMap(*(holders[key] for key in clear if len(holders[key]) == 1)))
        if direct or len(genes) == 1:
            found[i] = direct or genes.popitem()[1]
        elif any(by_id[key] or holders[key] for key in keys[i]):
            found[i] = None
    return found


def _holders(ids: Sequence[str], aliases: Ids, sought: Iterable[str]) -> dict[str, dict]:
    """Each alias's genes, with their columns. Probes that agree in several aliases are one gene."""
    holders: dict[str, dict[object, list[int]]] = {key: {} for key in sought}
    for column, name in enumerate(ids if aliases else ()):
        own = (aliases or {}).get(name, ())
        for key in holders.keys() & map(unversioned, own):
            gene = frozenset(own) if len(own) > 1 else unversioned(name)
            holders[key].setdefault(gene, []).append(column)
    return holders


def control_genes(genes: Sequence[Gene]) -> list[int]:
    """The positions of decoys, contaminants and spike-ins."""
    text = "\n" + "\n".join(cast(Sequence[str], () if _has_numbers(genes) else genes))
    before = _CONTROL.split(text)[:-1]
    return [end - 1 for end in accumulate(part.count("\n") + 1 for part in before)]


def _has_numbers(genes: Sequence[Gene]) -> bool:
    return len(genes) > 0 and not isinstance(genes[0], str)


def _columns_of(wanted: Sequence[Gene], available: Sequence[Gene]) -> list[list[int]]:
    columns: dict[Gene, list[int]] = {gene: [] for gene in wanted}
    for column, gene in enumerate(available):
        if gene in columns:
            columns[gene].append(column)
    return [columns[gene] for gene in wanted]


def unversioned(gene: str) -> str:
    match = "." in gene and _VERSION.match(gene)
    return match[1] + gene[match.end() :] if match else gene


def highest(block: np.ndarray) -> np.ndarray:
    return np.fmax.reduce(block, axis=1)


def gather(
    values: np.ndarray, columns: Columns, merge: Callable[[np.ndarray], np.ndarray] = highest
) -> np.ndarray:
    """Samples x genes: NaN for a gene without a column, and the maximum of one with several."""
    if not any(columns):
        return np.full((len(values), len(columns)), np.nan)
    gathered = values[:, [own[0] if own else 0 for own in columns]].astype(np.float64, copy=False)
    for gene, own in enumerate(columns):
        if len(own) != 1:
            gathered[:, gene] = merge(values[:, own]) if own else np.nan
    return gathered
