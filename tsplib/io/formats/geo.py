"""GEO's files: series matrices, and SOFT files of one data set (GDS) or one sample (GSM)."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress

from tsplib import limits
from tsplib.data.cells import casefolded
from tsplib.data.tables import Columns, Sheet
from tsplib.errors import InputError
from tsplib.files import StrPath
from tsplib.io.delimited import Row, read_rows, until
from tsplib.io.records import Grid, Hints, named_columns, with_ids
from tsplib.io.source import text_lines
from tsplib.io.tables import grid_from_rows, plain_grid


def read_grid(path: StrPath, hints: Hints) -> Grid:
    if _is_soft(path):
        return _read_soft(path, hints)
    rows = read_rows(path)
    header_row, fields = _read_description(rows)
    body = until(rows, "!series_matrix_table_end")
    grid = plain_grid(body, path, header_row.cells(), 1, "GEO series matrix", hints)
    if not len(grid.values):
        raise InputError(
            "this GEO series matrix has no data rows, as is usual for sequencing; give the "
            "series' supplementary count table as `expression` and this file as `samples`"
        )
    return replace(grid, column_fields=fields)


def read_sheet(path: StrPath) -> Sheet | None:
    if _is_soft(path):
        return None
    header_row, fields = _read_description(read_rows(path))
    return with_ids(str(path), header_row.cells()[1:], fields)


def _is_soft(path: StrPath) -> bool:
    return next(text_lines(path))[1].startswith("^")


def _read_soft(path: StrPath, hints: Hints) -> Grid:
    rows = read_rows(path, "\t")
    tags: dict[str, str] = {}
    subsets: dict[str, dict[str, str]] = {}
    for row in rows:
        tag, _, value = (part.strip() for part in row.text.partition("="))
        tags[tag := tag.lower()] = value
        if tag in ("^series", "^platform", "^annotation"):
            raise InputError("a GEO family or platform file serves as `gene_map`, not as values")
        if tag == "!subset_type":
            for sample in tags.get("!subset_sample_id", "").split(","):
                subsets.setdefault(value, {})[sample] = tags.get("!subset_description", "")
        if tag.endswith("_table_begin"):
            break
    else:
        raise InputError("it holds no table: it is cut short, or its values are in another file")
    sample, annotations = tags.get("^sample", hints.sample), hints.annotations | {"gi"}
    hints = replace(hints, sample=sample, annotations=annotations, usual_measure="VALUE")
    grid = grid_from_rows(until(rows, tag.replace("_begin", "_end")), path, "GEO SOFT", hints)
    if "IDENTIFIER" in grid.row_fields:
        grid.row_fields["symbol"] = grid.row_fields.pop("IDENTIFIER")
    for name, cells in subsets.items():
        grid.column_fields[name] = [cells.get(sample, "") for sample in grid.column_ids]
    return replace(grid, samples_in="columns")


def _read_description(rows: Iterator[Row]) -> tuple[Row, Columns]:
    """The table's header row, and the sample annotations above it."""
    described, size = [], 0
    for row in rows:
        if row.text.lower().startswith("!series_matrix_table_begin"):
            break
        if row.text.startswith("!Sample_"):
            described.append(row.cells())
            limits.check_sheet_size(size := size + len(described[-1]))
    header_row = next(rows, None)
    if header_row is None or len(header_row.cells()) < 2:
        raise InputError("no table of samples: the file is cut short, or is not a series matrix")
    limits.check_samples(count := len(header_row.cells()) - 1)
    limits.check_sheet_size(count * len(described))
    characteristics: dict[str, tuple[str, list[str]]] = {}
    others = []
    for tag, *cells in described:
        if len(cells) > count:
            raise InputError(f"{tag} has {len(cells)} cells for {count} samples")
        cells += [""] * (count - len(cells))
        name = tag.removeprefix("!Sample_")
        if name.startswith("characteristics"):
            _collect(name, cells, characteristics)
        elif name.startswith(("title", "source_name", "description")) or len(set(cells)) > 1:
            others.append((name, cells))
    return header_row, named_columns([*characteristics.values(), *others])


def _collect(tag: str, cells: list[str], columns: dict[str, tuple[str, list[str]]]) -> None:
    """File each cell under its own key: GEO shifts a sample's cells up where it lacks one."""
    channel = "" if tag.endswith("ch1") else f" ({tag.rpartition('_')[2]})"
    for sample, cell in compress(enumerate(cells), cells):
        key, colon, value = cell.partition(":")
        name, value = (key.strip() + channel, value.strip()) if colon else (tag, cell)
        spelling, column = columns.get(casefolded(name)) or (name, [""] * len(cells))
        column[sample] = f"{column[sample]}; {value}" if column[sample] else value
        columns[casefolded(name)] = (min(spelling, name), column)
        limits.check_sheet_size(len(columns) * len(cells))
