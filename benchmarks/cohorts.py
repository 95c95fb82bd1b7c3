"""Simulated inputs of the kinds that users bring, and the public ones where they are at hand."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

import tsplib


def simulated(kind, genes, samples, seed=0):
    """X and y. Genes differ in level and spread, and one in fifty differs between the classes."""
    rng = np.random.default_rng(seed)
    y = np.arange(samples) % (10 if kind == "ten_classes" else 2)
    if kind == "rare":
        y = (np.arange(samples) < max(3, samples // 20)).astype(int)
    X = rng.standard_normal((samples, genes))
    if kind != "noise":
        share, size = (0.2, 12) if kind == "easy" else (0.02, 1.2)
        shifts = rng.normal(0, size, (y.max() + 1, genes)) * (rng.random(genes) < share)
        level, spread = rng.standard_normal(genes), rng.lognormal(-0.8, 0.4, genes)
        for row, label in zip(X, y, strict=True):
            logs = (row + shifts[label]) * spread
            if kind == "counts":  # 85% zeros
                row[:] = rng.poisson(np.exp(np.minimum(logs + 7 * level - 7.8, 13)))
            elif kind == "methylation":
                row[:] = (1 / (1 + np.exp(-logs - level - 1.5 * np.sign(level)))).round(5)
            else:
                row[:] = (logs + 2 * level + 8).round(3)
    ids = [f"G{number}" for number in rng.permutation(genes)]
    index = [f"S{number}" for number in range(samples)]
    labels = pd.Series([f"class{label}" for label in y], index, name="label")
    return pd.DataFrame(X, index, ids, copy=False), labels


def annotated(y):
    """A sheet with an age, three cohorts, a batch that goes with the label, and survival."""
    rng, codes = np.random.default_rng(0), y.factorize()[0]
    columns = {"label": y, "age": rng.integers(30, 90, len(y))}
    columns["origin"] = "lab" + (y.groupby(y).cumcount() % 3).astype(str)
    columns["processed"] = np.where(rng.random(len(y)) < 0.75, codes % 2, 1 - codes % 2)
    columns["time"] = rng.exponential(10 + 20 * (codes % 2)).round(1) + 0.1
    columns["event"] = (rng.random(len(y)) < 0.7).astype(int)
    return pd.DataFrame(columns).rename_axis("sample")


def public_folder(name):
    folder = os.environ.get("TSPLIB_TEST_DATA")
    return Path(folder).resolve() / "data" / name if folder else None


def public(name, genes, samples):
    """The real data set or, without TSPLIB_TEST_DATA, a simulated one of its shape."""
    if not (folder := public_folder(name)):
        return simulated("microarray", genes, samples)
    sheet = tsplib.read_samples(folder / "samples.tsv")
    return tsplib.read_expression(folder / "expression.tsv.gz").loc[sheet.index], sheet.label


def write_files(X, y, folder):
    """A matrix with genes in rows and a sheet; returns them as a data set's config entry."""
    columns = {"gene": X.columns.tolist()} | dict(zip(X.index, X.to_numpy(), strict=True))
    entry = {"expression": str(folder / "expression.tsv"), "samples": str(folder / "samples.tsv")}
    pyarrow.csv.write_csv(
        pa.table(columns), entry["expression"], pa.csv.WriteOptions(delimiter="\t")
    )
    annotated(y).to_csv(entry["samples"], sep="\t")
    return entry


def task(name, complete=True):
    """A task's cohorts on the genes that all have, and its sheet."""
    folder = public_folder("").parent / "cohorts" / name
    sheet = pd.read_csv(folder / "samples.tsv", sep="\t", index_col=0)
    parts = [
        pd.read_csv(folder / f"{c}.tsv.gz", sep="\t", index_col=0).T for c in sheet.cohort.unique()
    ]
    X = pd.concat(parts, join="inner").loc[sheet.index].rename(columns=str).astype(float)
    return X.dropna(axis=1) if complete else X, sheet
