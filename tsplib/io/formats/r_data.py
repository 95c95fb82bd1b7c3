"""R's .rds and .rda files: matrices, data frames and Bioconductor containers, also in lists."""

import re
from collections.abc import Iterator
from math import prod
from typing import NamedTuple

import numpy as np

from tsplib import limits
from tsplib.data.cells import as_text, is_number_like, repeated
from tsplib.data.sample_ids import match_samples
from tsplib.data.tables import Columns, Sheet
from tsplib.errors import InputError, listing
from tsplib.files import StrPath
from tsplib.io import headings
from tsplib.io.formats.r_values import RValue, load
from tsplib.io.records import Grid, Hints, named_columns, take_rows
from tsplib.io.sheet_rows import sheet_from_columns
from tsplib.io.source import library_reading
from tsplib.io.tables import grid_from_columns


class _Found(NamedTuple):
    """Something that could be the expression matrix."""

    name: str  # after those of the lists around it, as in "data$counts"
    value: RValue
    parent: RValue  # a list, or the S4 container of an assay


def read_grid(path: StrPath, hints: Hints) -> Grid:
    with library_reading("an R file"):
        found = list(_find("", load(path), RValue()))
        chosen = _choose(found, hints.layer)
        grid = _as_grid(chosen.value, hints)
        if chosen.parent.type == "S4":
            _describe_from_container(grid, chosen.parent)
        else:
            _describe_from_siblings(grid, chosen)
    half = _size(chosen.value) / 2
    if rivals := [f.name for f in found if f is not chosen and _size(f.value) >= half]:
        grid.notes.append(f"Read {chosen.name!r}; `layer` can name {listing(rivals, 20)} instead.")
    return grid


def read_sheet(path: StrPath) -> Sheet | None:
    """The file's smallest data frame as a sheet; None if the file holds a matrix too."""
    with library_reading("an R file"):
        found = list(_find("", load(path), RValue()))
        if not found or any(item.parent.type == "S4" or item.value.shape() for item in found):
            return None
        columns = _as_table("", min((item.value for item in found), key=_size))
    return sheet_from_columns(path, columns, [])


def _find(name: str, value: RValue, parent: RValue) -> Iterator[_Found]:
    if value.is_a("data.frame") or (len(value.shape()) == 2 and value.type != "STR"):
        yield _Found(name, value, parent)
        return
    members = value.items if value.type in ("VEC", "LIST") else _assays(value)
    for number, (own, member) in enumerate(members, 1):
        inner = f"{name}${own or number}".lstrip("$")
        if value.type == "S4":  # an assay of a kind that is not read is refused by name
            yield _Found(inner, member, value)
        else:
            yield from _find(inner, member, value)


def _size(value: RValue) -> int:
    numeric = [column for _, column in value.items if column.type in ("INT", "REAL")]
    return prod(value.shape() or (len(numeric), len(numeric[0].array()) if numeric else 0))


def _assays(value: RValue) -> list[tuple[str, RValue]]:
    if value.slot("assayData"):  # an ExpressionSet keeps them unordered, in an environment
        return sorted(value.slot("assayData").items, key=lambda a: (a[0] != "exprs", a[0]))
    holder = value.slot("assays")
    fields = holder.slot(".xData")  # older versions keep them in a reference class
    return (holder.slot("data") or fields[".->data"] or fields["data"]).slot("listData").items


def _choose(found: list[_Found], layer: str | None) -> _Found:
    if not found:
        raise InputError("it holds no matrix, data frame, ExpressionSet or SummarizedExperiment")
    named = [item for item in found if layer in (None, item.name, *item.name.split("$"))]
    if not named:
        raise InputError(f"no assay or element {layer!r}; it has {listing(f.name for f in found)}")
    assays = [item for item in named if item.parent.type == "S4"]
    return assays[0] if assays else max(named, key=lambda item: _size(item.value))


def _as_grid(value: RValue, hints: Hints) -> Grid:
    """The numbers, with empty lists for the names that R does not have."""
    if value.is_a("data.frame"):
        header, columns = [name for name, _ in value.items], [c.array() for _, c in value.items]
        ids = _row_names(value) or [str(i + 1) for i in range(max(map(len, columns), default=0))]
        columns.insert(0, np.array(ids, dtype=object))
        return grid_from_columns(["", *header], columns, "R data frame", hints)
    if not (value.type in ("INT", "REAL") or value.is_a("dgCMatrix")) or len(value.shape()) != 2:
        kind = listing(value.slot("class").texts()) or "non-numeric"
        raise InputError(f"this kind of matrix is not read ({kind}); save as.matrix() of it")
    limits.check_shape(*(shape := value.shape()))
    if value.is_vector():
        values = value.array().reshape(shape, order="F")
    else:
        values, (rows, starts) = np.zeros(shape), (value.slot(n).array().astype(int) for n in "ip")
        values[rows, np.repeat(range(shape[1]), np.diff(starts))] = value.slot("x").array()
    return Grid(values, *_dimnames(value), "R matrix")


def _dimnames(matrix: RValue) -> tuple[list[str], list[str]]:
    names = (matrix.slot("dimnames") or matrix.slot("Dimnames")).items
    return (names[0][1].texts(), names[1][1].texts()) if names else ([], [])


def _row_names(frame: RValue) -> list[str]:
    names = (frame.slot("row.names") or frame.slot("rownames")).texts()
    return [] if len(names) == 2 and not names[0] else names  # c(NA, -n) stands for 1 to n


def _useful(names: list[str]) -> list[str]:
    """No names at all, if they only count (1, 2, ... or V1, V2, ...)."""
    counting = all(re.sub("^[VX]", "", name) == str(i) for i, name in enumerate(names, 1))
    return [] if counting else names


def _as_table(name: str, value: RValue) -> Columns:
    """A vector, matrix or (Bioconductor) data frame as text, with any useful ids under ""."""
    if value.is_vector() and len(value.shape()) == 2:
        ids, names = _dimnames(value)
        cells = enumerate(value.array().reshape(value.shape()[::-1]))
        columns = [(names[i] if names else f"{name}{i + 1}", [*map(as_text, c)]) for i, c in cells]
    elif value.is_vector():
        ids, columns = value.slot("names").texts(), [(name or "V1", value.texts())]
    else:
        members = value.items if value.is_a("data.frame") else value.slot("listData").items
        columns = [(key, c.texts()) for key, c in members if c.is_vector() and not c.shape()]
        ids = _row_names(value)
    return named_columns([("", ids), *columns] if _useful(ids) else columns)


def _describe_from_container(grid: Grid, container: RValue) -> None:
    def first(*paths: str) -> RValue:
        return next(filter(None, (container.slot(*path.split()) for path in paths)), RValue())

    samples = first("phenoData data", "colData")
    genes = first("featureData data", "rowRanges elementMetadata", "elementMetadata")
    gene_ids = first("NAMES", "rowRanges partitioning NAMES", "rowRanges ranges NAMES")
    grid.row_ids = gene_ids.texts() or grid.row_ids or _row_names(genes)
    grid.column_ids = _row_names(samples) or grid.column_ids
    grid.row_fields, grid.column_fields = _as_table("", genes), _as_table("", samples)
    grid.format, grid.samples_in = f"R {container.slot('class').texts()[0]}", "columns"
    for (ids, fields), length in zip(grid.sides(), grid.values.shape, strict=True):
        fields.pop("", None)
        if ids and len(ids) != length:
            raise InputError(f"the assay has {length:,} rows or columns for {len(ids):,} names")


def _describe_from_siblings(grid: Grid, chosen: _Found) -> None:
    """Take ids and annotations from the other members of the matrix's list."""
    rows, columns = shape = grid.values.shape
    tables = [
        _as_table(name, value)
        for name, value in chosen.parent.items
        if value is not chosen.value and value.shape() != shape
        if _size(value) < max(grid.values.size, 1000)  # not another assay
    ]
    vectors = (cells for table in tables for cells in table.values())
    if rows < columns and any(len(cells) == rows >= 2 * len(set(cells)) for cells in vectors):
        grid.likely_samples_in = "rows"  # as in list(x = samples by genes, y = classes)
    for (ids, fields), length, across in zip(grid.sides(), shape, shape[::-1], strict=True):
        fitting = [t for t in tables if _length(t) == length or _length(t) != across]
        if not _useful(ids):
            named = (item for table in fitting for item in table.items() if len(item[1]) == length)
            offered = (cells for name, cells in named if not name or _could_be_ids(name, cells))
            # Row names that are numbers come last: most are left over from a larger data frame.
            ids[:] = min(offered, key=lambda cells: all(map(is_number_like, cells)), default=ids)
        described = list(fields.items())
        for table in fitting:
            if order := _rows_for(ids, table, length):
                others = {name: cells for name, cells in table.items() if name and cells != ids}
                described += take_rows(others, order).items()
        fields |= named_columns(described)


def _length(table: Columns) -> int:
    return max(map(len, table.values()), default=0)


def _could_be_ids(name: str, cells: list[str]) -> bool:
    if headings.key(name) in headings.DESCRIPTIONS or all(map(is_number_like, cells)):
        return False
    may_repeat = re.search("(?i)gene|symbol|probe", name)
    return 2 * len(set(cells)) > len(cells) if may_repeat else not repeated(cells)


def _rows_for(ids: list[str], table: Columns, length: int) -> list[int]:
    """The table's row for each id: by name if it has names, else by position if its length fits."""
    # Numbers that only count may be any column's by chance, so the heading must call them ids.
    headed = [cells for name, cells in table.items() if headings.key(name) in headings.IDS]
    keys = [table.get("", []), *headed, *table.values()] if _useful(ids) else headed
    if ids and ids not in keys:
        for cells in keys:
            if 2 * len(cells) > length > len(cells) // 20 and len(set(cells)) == len(cells):
                rows = match_samples(ids, cells)
                if 2 * sum(row >= 0 for row in rows) > length:
                    return rows
        if _useful(ids) and not all(map(is_number_like, table.get("", []))):
            return []
    return list(range(length)) if _length(table) == length else []
