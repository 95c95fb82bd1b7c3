"""Each reader, through Python, the command and the workflow."""

import gzip
import tempfile
import zipfile
from functools import partial
from pathlib import Path

import anndata
import h5py
import pandas as pd
import rdata
from scipy import sparse
from scipy.io import mmwrite

import tsplib
from benchmarks.cohorts import simulated, write_files
from benchmarks.measure import command, duration, grid, job_seconds, timed, workflow
from tsplib.limits import MAX_LINES

SHAPES = [("counts", 2000, 60), ("counts", 10_000, 100), ("counts", 20_000, 500)]


def _tables(X, text):
    """Each file's name, its writer, and the options that read it."""
    genes, tabs = X.T.rename_axis("gene"), {"sep": "\t"}
    described = genes.assign(Description="na")[["Description", *X.index]]
    measures = pd.concat(
        [genes.add_prefix(f"{m} ") for m in ("Intensity", "LFQ intensity")], axis=1
    )
    wrapped = {
        "x.gct": f"#1.2\n{len(genes)}\t{len(X)}\n{described.to_csv(**tabs)}",
        "series_matrix.txt": f"!Series_title\tx\n!series_matrix_table_begin\n{text}"
        "!series_matrix_table_end\n",
        "GDS.soft": f"^DATASET = GDS1\n!dataset_table_begin\n{text}!dataset_table_end\n",
        "x.tsv": text,
    }
    writers = {name: partial(Path.write_text, data=own) for name, own in wrapped.items()} | {
        "x.tsv.gz": lambda path: path.write_bytes(gzip.compress(text.encode(), 1)),
        "x.zip": partial(_write_zip, text),
        "semicolons.csv": partial(genes.to_csv, sep=";", decimal=","),
        "samples_in_rows.tsv": partial(X.rename_axis("sample_id").to_csv, **tabs),
        "symbols.tsv": partial(genes.assign(symbol="S" + genes.index).to_csv, **tabs),
        "x.parquet": genes.to_parquet,
        "x.xlsx": genes.to_excel,
        "x.h5ad": anndata.AnnData(X).write_h5ad,
        "x.rds": lambda path: rdata.write_rds(path, X.T),
        "cell_ranger": partial(_write_mtx, X),
        "cell_ranger.h5": partial(_write_hdf5, X),
    }
    yield from ((name, write, {}) for name, write in writers.items())
    yield "proteinGroups.txt", partial(measures.to_csv, **tabs), {"measure": "LFQ intensity"}
    yield "salmon", partial(_write_salmon, X), {"measure": "TPM"}
    yield "transcripts", partial(_write_salmon, X), {"measure": "TPM", "gene_map": "tx2gene.tsv"}
    long = X.stack().rename_axis(["Sample", "Target"]).rename("Ct") if X.size < MAX_LINES else None
    options = {"long": ["Sample", "Target"], "measure": "Ct", "scale": "ct"}
    yield "long_ct.csv", None if long is None else long.to_csv, options


def _write_zip(text, path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("x.tsv", text)


def _write_mtx(X, folder):
    folder.mkdir()
    mmwrite(folder / "matrix.mtx", sparse.coo_array(X.T))
    (folder / "features.tsv").write_text("".join(f"{g}\tS{g}\n" for g in X.columns))
    (folder / "barcodes.tsv").write_text("\n".join(X.index))


def _write_hdf5(X, path):
    values = sparse.csc_array(X.T)
    parts = {name: getattr(values, name) for name in ("data", "indices", "indptr", "shape")}
    with h5py.File(path, "w") as file:
        for name, part in (parts | {"barcodes": [*X.index], "genes": [*X.columns]}).items():
            file[f"matrix/{name}"] = part


def _write_salmon(X, folder):
    for sample, values in X.rename_axis(columns="Name").iterrows():
        (folder / sample).mkdir(parents=True)
        columns = {"Length": 900, "EffectiveLength": 750.5, "TPM": values, "NumReads": values * 3}
        pd.DataFrame(columns).to_csv(folder / sample / "quant.sf", sep="\t")
    lines = (f"{name}\tgene{number // 4}\n" for number, name in enumerate(X.columns))
    (folder.parent / "tx2gene.tsv").write_text("".join(lines))


def reader_costs(*shape):
    X, y = simulated(*shape, seed=2)
    costs = {}
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        entry = write_files(X, y, folder)
        for name, write, options in _tables(X, Path(entry["expression"]).read_text()):
            costs[name] = write and _costs(folder / name, write, options, entry)
    return costs


def _costs(path, write, options, entry):
    """Python, the command with its start, and the job. Writing spoils this process's peak."""
    write(path)
    folder = path.parent
    if "gene_map" in options:
        options["gene_map"] = str(folder / options["gene_map"])
    python = timed(partial(tsplib.read_expression, path, **options), 0.5)
    flags = [
        word
        for key, value in options.items()
        for word in (f"--{key.replace('_', '-')}", *([value] if isinstance(value, str) else value))
    ]
    inspect = command("tsplib", "inspect", path, *flags)
    dataset = entry | options | {"expression": str(path)}
    workflow(folder, "--until", "ingest", datasets={"a": dataset})
    job = job_seconds(folder / "results/a/logs/ingest.time.tsv")
    return f"{duration(python.seconds)}; command {inspect}; job {duration(job)}"


def main():
    grid(reader_costs, SHAPES)
