"""Parquet tables."""

import numpy as np
import pyarrow as pa
from pyarrow import parquet, types

from tsplib import limits
from tsplib.data.cells import as_text, tidy
from tsplib.data.tables import Sheet
from tsplib.files import StrPath
from tsplib.io.records import Grid, Hints, named_columns
from tsplib.io.sheet_rows import sheet_from_columns
from tsplib.io.source import library_reading
from tsplib.io.tables import grid_from_columns


def read_grid(path: StrPath, hints: Hints) -> Grid:
    return grid_from_columns(*_read_columns(path), "Parquet", hints)


def read_sheet(path: StrPath) -> Sheet:
    header, columns = _read_columns(path)
    limits.check_sheet_size(sum(map(len, columns)))
    texts = ([as_text(cell) for cell in column] for column in columns)
    return sheet_from_columns(path, named_columns(zip(header, texts, strict=True)), [])


def _read_columns(path: StrPath) -> tuple[list[str], list[np.ndarray]]:
    """Names and columns, with a pandas index (which is stored last) in front."""
    with library_reading("Parquet"), open(path, "rb") as stream:
        file = parquet.ParquetFile(stream)
        limits.check_shape(file.metadata.num_rows, file.metadata.num_columns - 1)
        table = file.read(use_threads=False)
        index = (table.schema.pandas_metadata or {}).get("index_columns", [])
        for span in (span for span in index if isinstance(span, dict)):  # stored as a range alone
            numbers = range(span["start"], span["stop"], span["step"])
            if (span["name"] or numbers.start) and len(numbers) == len(table):
                index = [str(span["name"] or "__index_level_0__")]
                table = table.append_column(index[0], pa.array(numbers))
        named = zip(table.column_names, table.columns, strict=True)
        names, columns = zip(*sorted(named, key=lambda own: own[0] not in index), strict=True)
        header = ["" if name.startswith("__index_level_") else tidy(name) for name in names]
        # NumPy's view of a column of categories loses its nulls.
        plain = (c.cast(c.type.value_type) if types.is_dictionary(c.type) else c for c in columns)
        return header, [column.to_numpy() for column in plain]
