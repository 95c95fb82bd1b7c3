"""AnnData files, and other HDF5 files."""

from typing import Any

import numpy as np

from tsplib import limits
from tsplib.data.cells import as_text
from tsplib.data.tables import Columns
from tsplib.errors import InputError, listing
from tsplib.files import StrPath
from tsplib.io import tools
from tsplib.io.formats import mtx
from tsplib.io.records import Grid, Hints
from tsplib.io.source import library_reading


def read_grid(path: StrPath, hints: Hints) -> Grid:
    try:
        import anndata
        import h5py
    except ImportError:
        raise InputError('HDF5 needs anndata: run pip install ".[h5ad]" in the clone') from None
    with library_reading("an .h5ad file"):
        with h5py.File(path, "r") as file:
            groups = [g for g in file.values() if isinstance(g, h5py.Group) and "barcodes" in g]
            if len(groups) == 1 and "obs" not in file:
                return mtx.read_hdf5(groups[0])
            _check_sizes(file)
        data = anndata.read_h5ad(path)
        layers = {"raw": getattr(data.raw, "X", None), "X": data.X, **data.layers}
        names = [name for name, values in layers.items() if name and values is not None]
        if (name := hints.layer or [*names, "X"][0]) not in names:
            raise InputError(f"no layer {name!r}; it has {listing(names, 20) or 'none'}")
        values, var = layers[name].astype(np.float64), (data.raw if name == "raw" else data).var
        values = values.toarray() if hasattr(values, "toarray") else values
        samples, genes = ([*map(as_text, frame.index)] for frame in (data.obs, var))
        grid = Grid(values, samples, genes, f"AnnData ({name})", _as_text_columns(data.obs))
        grid.column_fields = _as_text_columns(var.rename(columns={"_index": "features"}))
    if name == "raw" and hints.layer is None:
        grid.notes = ["Read raw instead of X, which is often scaled per gene; `layer: X` reads X."]
    grid.samples_in = "rows"
    return grid


def _check_sizes(file: Any) -> None:
    if "obs" not in file or "var" not in file:
        kinds = (what for group, what in tools.NOT_READ_HDF5.items() if group in file)
        raise InputError(f"this is {next(kinds, 'HDF5, but neither AnnData nor from Cell Ranger')}")
    stored = [file[name] for name in ("X", "raw/X", "raw.X") if name in file]
    for layer in [*stored, *file.get("layers", {}).values()]:
        sparse_shape = layer.attrs.get("shape", layer.attrs.get("h5sparse_shape"))
        if (shape := getattr(layer, "shape", sparse_shape)) is not None:
            limits.check_samples(int(shape[0]))
            limits.check_shape(*map(int, shape))


def _as_text_columns(frame: Any) -> Columns:
    columns = ((name, zip(own.array, own.isna(), strict=True)) for name, own in frame.items())
    return {as_text(name): ["" if gap else as_text(c) for c, gap in own] for name, own in columns}
