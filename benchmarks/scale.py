"""Large inputs, threads, shards, other instruction sets, and the machine's limit."""

import tempfile
from functools import partial
from pathlib import Path

import numba
import numpy as np
import pandas as pd

from benchmarks.cohorts import simulated, write_files
from benchmarks.fits import first_fit
from benchmarks.measure import afresh, duration, row, table, timed, workflow
from tsplib import (
    KTSPClassifier,
    TSPClassifier,
    cross_predict,
    permutation_test,
    read_expression,
    use_threads,
)
from tsplib.classifiers.tsp import TSP
from tsplib.estimators.dataset import read_dataset
from tsplib.estimators.inputs import read_features
from tsplib.search.vectors import LANES, borrow, largest, load
from tsplib.shards import Shard

TARGETS = {
    "this processor": {},
    "AVX2": {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx,+avx2,+bmi,+bmi2,+popcnt"},
    "generic": {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""},
}
_SHARDS = 8


def fit(X, y):
    TSPClassifier().fit(X, y)


def permute(X, y):
    permutation_test(TSPClassifier(), X, y, 199)


def cost_of(work, *shape):
    first_fit()
    X, y = simulated(*shape)
    return timed(lambda: work(X, y))


def shard_times(*shape):
    """Ranking once, then each shard's search; one thread."""
    first_fit()
    X, y = simulated(*shape)
    data = read_dataset(read_features(X), y, None, {}, with_twins=False).training()
    with use_threads(1):
        ranking = timed(lambda: data.ranks, 1e-9).seconds
        search = partial(TSP().search, data, data.everyone())
        return ranking, [
            timed(partial(search, Shard(i, _SHARDS)), 1e-9).seconds for i in range(_SHARDS)
        ]


@numba.njit
def _only_compare(words, steps):
    """The scan's one instruction, on registers alone."""
    x, y, z = load(words, 0), load(words, LANES), load(words, 2 * LANES)
    a, b, c, d = load(words, 1), load(words, 2), load(words, 3), load(words, 4)
    for _ in range(steps):
        a, b, c, d = borrow(a, x, y), borrow(b, y, z), borrow(c, z, x), borrow(d, y, x)
        x, y, z = y, z, x
    return largest(a + b + c + d)


def comparison_rates():
    """Per second on one thread: of a scan that prunes nothing, and of the bare instruction."""
    genes, samples, steps = 16_000, 64, 30_000_000
    X, y = simulated("noise", genes, samples)
    words = np.random.default_rng(0).integers(0, 2**31, 4 * LANES).astype(np.int32)
    _only_compare(words, 1), first_fit()
    with use_threads(1):
        reached = genes**2 * samples / timed(lambda: fit(X, y)).seconds
    bits = steps * 4 * LANES * 32 / timed(lambda: _only_compare(words, steps)).seconds
    return reached, bits / (genes - 1).bit_length()


def reading_cost(read, path):
    return timed(lambda: read(path))


def main():
    table("work", "time, peak memory with the input")
    for name, work, shape in (
        (
            "leave-one-out, counts",
            partial(cross_predict, TSPClassifier()),
            ("counts", 60_000, 1000),
        ),
        ("the same with k-TSP", partial(cross_predict, KTSPClassifier()), ("counts", 60_000, 1000)),
        *(
            (
                f"leave-one-out, k = {k}",
                partial(cross_predict, KTSPClassifier(k=k)),
                ("microarray", 7000, 60),
            )
            for k in (25, 250)
        ),
        ("one fit, methylation", fit, ("methylation", 485_000, 200)),
        ("one fit, pure noise", fit, ("noise", 485_000, 200)),
        *(
            ("one fit, microarray-like", fit, ("microarray", 10_000, n))
            for n in (100, 1000, 10_000)
        ),
    ):
        row(f"{name}, {shape[1]:,} x {shape[2]:,}", afresh(cost_of, work, *shape))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for kind in ("microarray", "noise"):
            datasets = {kind: write_files(*simulated(kind, 20_000, 500), folder)}
            row(f"default workflow, {kind}, 20,000 x 500", workflow(folder, datasets=datasets))
        path = write_files(*simulated("microarray", 60_000, 1000), folder)["expression"]
        row(
            "`read_expression`, TSV, 60,000 x 1,000 (480 MB as numbers)",
            afresh(reading_cost, read_expression, path),
        )
        row(
            "`pandas.read_csv` on that file",
            afresh(reading_cost, partial(pd.read_csv, sep="\t", index_col=0), path),
        )

    table("one fit", "1 thread", "all threads", "ratio")
    for shape in (
        ("noise", 60_000, 300),
        ("methylation", 485_000, 200),
        ("microarray", 12_500, 180),
    ):
        one, every = afresh(cost_of, fit, *shape, OMP_NUM_THREADS="1"), afresh(cost_of, fit, *shape)
        row(
            f"{shape[0]}, {shape[1]:,} x {shape[2]}",
            duration(one.seconds),
            duration(every.seconds),
            f"{one.seconds / every.seconds:.2f}",
        )

    instruction_table()
    shard_table()


def instruction_table():
    work = [(fit, "microarray"), (fit, "noise"), (permute, "microarray")]
    names = (f"{run.__name__}, {kind}, 12,500 x 180" for run, kind in work)
    table("instructions", *names, "comparisons a second and core")
    for name, environment in TARGETS.items():
        costs = [afresh(cost_of, run, kind, 12_500, 180, **environment) for run, kind in work]
        reached, limit = afresh(comparison_rates, **environment)
        share = f", {reached / limit:.0%} of {limit / 1e9:.0f}" if not environment else ""
        times = (duration(cost.seconds) for cost in costs)
        row(name, *times, f"{reached / 1e9:.0f} billion{share}")


def shard_table():
    table(
        f"{_SHARDS} shards, one thread each", "ranking, which each repeats", "quickest", "slowest"
    )
    for shape in (("methylation", 485_000, 200), ("noise", 150_000, 200)):
        ranking, shards = afresh(shard_times, *shape)
        times = map(duration, (ranking, min(shards), max(shards)))
        row(f"{shape[0]}, {shape[1]:,} x {shape[2]}", *times)
