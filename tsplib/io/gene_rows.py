"""A matrix's genes: their other ids, summary rows and repeats."""

import re
from collections import defaultdict
from itertools import compress
from typing import NamedTuple

import numpy as np

from tsplib.data.cells import GAPS, counted, matching, plural
from tsplib.data.genes import highest
from tsplib.data.tables import Columns
from tsplib.io import headings, tools
from tsplib.io.headings import key

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = rf"(?i:\d\d?[- ]{_MONTH}(-\d+)?|(?=...-){_MONTH}-\d\d)|\d{{4}}-\d\d-\d\d|\d\d?/\d\d?/\d\d+"
_ID_COLUMNS = headings.IDS - headings.SAMPLE_IDS - headings.TRANSCRIPTS - {"id", "mz"}


class OtherIds(NamedTuple):
    aliases: defaultdict[str, set[str]]
    symbols: dict[str, str]


def is_id(cell: str) -> bool:
    return cell not in {"-", "---", "?", ".", "0", "sp", "tr"} and cell.lower() not in GAPS


def _split(cell: str) -> list[str]:
    """The ids in "P1;P2", "TP53|7157" or "TP53 (7157)". Among more parts, a number is a length."""
    if cell.isalnum():
        return [cell] if is_id(cell) else []
    parts = re.split(r" *[|;] *", re.sub(r" \((\d+)\)$|\.0$", r"|\1", cell).rstrip("|"))
    return [part for part in parts if is_id(part) and (len(parts) < 3 or not part.isdecimal())]


def identify(ids: list[str], fields: Columns) -> tuple[list[str], OtherIds]:
    """The ids, taken from a field where they are missing or only count the rows, and the others."""
    symbols = sorted(name for name in fields if key(name) in headings.SYMBOLS) or [
        name  # GTEx and others keep symbols in GCT's Description
        for name, cells in fields.items()
        if key(name) in ("gene", "genes", "description") and not re.search(" |ENS", "".join(cells))
    ]
    columns = [
        cells  # other numbers than Entrez's would match by chance
        for name, cells in fields.items()
        if key(name) in (headings.ENTREZ if "".join(cells).isdecimal() else _ID_COLUMNS)
    ]
    if columns and all(name == str(row) for row, name in enumerate(ids)):
        ids = columns[0]
    for cells in columns:
        ids = [own if is_id(own) or not is_id(c) else c for own, c in zip(ids, cells, strict=True)]
    other = OtherIds(defaultdict(set), {})
    for gene in matching(r"(?![kd]__|Bacteria|Archaea)[^|;(\n]*+[|;(].*", ids):  # not a lineage
        other.aliases[gene].update(parts := _split(gene))
        words = [part for part in parts if not re.match(r"\d+$|ENS[A-Z]*\d|OTT", part)]
        other.symbols[gene] = words[0] if 0 < len(words) < len(parts) else ""
    for name in symbols[:1]:
        other.symbols.update(p for p in sorted(zip(ids, fields[name], strict=True)) if is_id(p[1]))
        columns += [fields[name]] * (fields[name] not in columns)
    for cells in columns:
        for gene, cell in zip(ids, cells, strict=True):
            if "///" not in cell:  # a probe of several genes is none of them
                other.aliases[gene].update(_split(cell))
    return ids, other


def without_summaries(ids: list[str], notes: list[str]) -> list[str]:
    """The ids, with an empty one for each row that is no gene."""
    if summaries := matching(tools.SUMMARY_ROWS, ids):
        notes.append(f"Left out {counted(summaries, 'summary row')}, which are not genes.")
    if "" in ids:
        notes.append(f"Left out {plural(ids.count(''), 'gene')} with no id.")
    if dates := matching(_DATE, ids):
        kept = counted(dates, "gene id", 50)
        notes.append(f"Kept {kept} that a spreadsheet may have turned into dates.")
    return ["" if gene in summaries else gene for gene in ids] if summaries else ids


def merge_genes(
    values: np.ndarray, ids: list[str], how: str, notes: list[str]
) -> tuple[np.ndarray, list[str]]:
    """Values (samples x genes) and ids with one column a gene. An empty id's column goes."""
    last = {gene: column for column, gene in enumerate(ids) if gene}
    if len(last) == len(ids):
        return values, ids
    earlier, merge = defaultdict(list), {"maximum": highest, "sum": _sum, "mean": _mean}[how]
    for column, gene in enumerate(ids):
        if last.get(gene, column) != column:
            earlier[gene].append(column)
    merged = values[:, [*last.values()]]
    for at, gene in compress(enumerate(last), map(earlier.get, last)):
        merged[:, at] = merge(values[:, [*earlier[gene], last[gene]]])
    if earlier:
        notes.append(f"Merged {counted(earlier, 'repeated gene id')} by the {how} in each sample.")
    return merged, list(last)


def _sum(block: np.ndarray) -> np.ndarray:
    # Sorted, so that the rounding does not depend on the file's order.
    return np.where(np.isnan(block).all(axis=1), np.nan, np.nansum(np.sort(block), axis=1))


def _mean(block: np.ndarray) -> np.ndarray:
    """Of the wells that gave a Ct; undetermined only where none did."""
    is_measured = np.isfinite(block)
    totals, counts = _sum(np.where(is_measured, block, 0)), is_measured.sum(axis=1)
    return np.divide(totals, counts, out=highest(block), where=counts > 0)
