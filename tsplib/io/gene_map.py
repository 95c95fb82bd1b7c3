"""A table that turns ids into genes: two columns, a GEO platform, HGNC's table or a GTF."""

import re
from collections import defaultdict
from itertools import chain, filterfalse, takewhile

from tsplib import limits
from tsplib.data.cells import counted, matching
from tsplib.data.genes import unversioned
from tsplib.data.tables import Columns
from tsplib.errors import InputError, listing
from tsplib.files import StrPath
from tsplib.io import headings, sheet_rows, source, tools
from tsplib.io.gene_rows import OtherIds, is_id
from tsplib.io.records import Hints

_GTF_FIELDS = ["transcript_id", "gene_id", "gene_name"]
_GTF_FIELD = re.compile(rf'[\t; ]({"|".join(_GTF_FIELDS)})[ =]"?([^";]+)')
_PROBES = re.compile("id$|idref|probe")


def map_ids(
    path: StrPath, ids: list[str], other: OtherIds, hints: Hints, by_tool: bool, notes: list[str]
) -> tuple[list[str], bool]:
    """Each id's gene or "", and whether they add up, as a quantifier's do. `other` grows."""
    table, stems = _read_columns(path), [unversioned(gene.partition("|")[0]) for gene in ids]
    present = set(stems)
    own = max(table, key=lambda name: len(present.intersection(map(unversioned, table[name]))))
    by_look = [n for n, c in table.items() if 2 * len(matching(tools.TRANSCRIPT_ID, c)) > len({*c})]
    transcripts = [*filterfalse(_PROBES.match, by_look), *table.keys() & headings.TRANSCRIPTS]
    target = symbol = next((name for name in table if name in headings.SYMBOLS), "")
    if (transcripts and not _PROBES.match(own)) or not symbol or "from" in table:
        order = [*table] if transcripts else [*table][1:]
        target = next((name for name in order if name not in transcripts), own)
    genes_of = {name: _genes_of(table, name, target) for name in {own, *table.keys() - transcripts}}
    if present.isdisjoint(genes_of[own]):
        raise InputError(f"it has none of the matrix's ids, such as {listing(ids, 3)}")
    adds_up = own in transcripts or (by_tool and own == "from")
    is_strict = adds_up or _PROBES.match(own)  # what is no gene cannot be found elsewhere
    unmapped: dict[str, list[str]] = {"ambiguous": [], "unknown": []}
    genes, asked_for = [], set(hints.genes)
    for old, stem in zip(ids, stems, strict=True):
        found = {old} if old in asked_for else genes_of[own].get(stem, set())
        genes.append(new := min(found) if len(found) == 1 else "" if is_strict else old)
        unmapped["ambiguous" if found else "unknown"] += [old] * (len(found) != 1)
        if not adds_up:
            other.aliases[new] |= {old, *other.aliases[old]}
            other.symbols.setdefault(new, other.symbols.get(old, ""))
    for name in genes_of.keys() - {own if adds_up else ""}:
        for alias, owners in genes_of[name].items():
            other.aliases[min(owners)].update([alias] * (len(owners) == 1))
    other.symbols.update(zip(table[target], table.get(symbol, ()), strict=False))
    verb = f"By {path}: {'Left out' if is_strict else 'Kept'}"
    notes += [f"{verb} {counted(old, f'{why} id')}." for why, old in unmapped.items() if old]
    return genes, adds_up


def _genes_of(table: Columns, column: str, target: str) -> dict[str, set[str]]:
    """The genes that each id of a column may mean. A symbol in use is nobody's previous one."""
    symbols = [name for name in (*headings.PREVIOUS_SYMBOLS, *headings.SYMBOLS) if name in table]
    genes: dict[str, set[str]] = {}
    for name in symbols if column in symbols else [column]:
        own = defaultdict(set)
        for cell, gene in zip(table[name], table[target], strict=True):
            if is_id(gene) and "///" not in cell:
                for alias in filter(is_id, re.split(r"\||, ", cell)):
                    own[unversioned(alias)].update(re.split(" */// *", gene))
        genes |= own
    return genes


def _read_columns(path: StrPath) -> Columns:
    """The columns of ids, under their headings' keys."""
    lines = (line for _, line in source.text_lines(path, limits.MAX_MAP_LINES) if line[0] != "#")
    first = next(lines, "") if source.kind_of(path) in ("text", "geo") else ""
    if re.search(r"\t\d+\t.*\t[-+.]\t[-012.]\t\w+[ =]", first[:1000]):
        fields = (dict(_GTF_FIELD.findall(line)) for line in chain([first], lines))
        found = dict.fromkeys(tuple(own.get(name, "") for name in _GTF_FIELDS) for own in fields)
        rows = [_GTF_FIELDS, *map(list, found)]
    elif first.startswith(("^", "ID\t")):  # GEO's quotes are text, and need not be closed
        table = takewhile(lambda line: line != "!platform_table_end", chain([first], lines))
        rows = [line.split("\t") for line in table if line[0] not in "^!"]
    else:
        rows = [row.cells() for row in sheet_rows.small_table(path) if not row.is_comment()]
    known = headings.IDS - {"name"} | headings.PREVIOUS_SYMBOLS  # HGNC's name is a description
    start = [[headings.key(cell) for cell in row] for row in rows[:10]]
    at = next((i for i, row in enumerate(start) if row[1:] and not known.isdisjoint(row)), -1)
    # With no header, as in tx2gene: the id, its gene, and perhaps the gene's symbol.
    header = start[at] if at >= 0 else ["from", "to", "symbol"][: max(map(len, rows), default=0)]
    kept = [i for i, name in enumerate(header) if name in known or (i < 2 and len(header) < 4)]
    columns = {header[i]: [(row[i:] or [""])[0].strip() for row in rows[at + 1 :]] for i in kept}
    if len(columns) < 2:
        raise InputError("a gene map needs a column of the matrix's ids and one of genes")
    return columns
