"""The yardsticks: R's tspair and switchBox where they are installed, or else a scalar loop."""

import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numba
import numpy as np

from benchmarks.measure import Cost, timed

_CALLS = {
    "tspair": "tspair::ts.pair(x, y)",
    "switchBox": "switchBox::SWAP.Train.KTSP(x, factor(y))",
    "switchBox, all genes": "switchBox::SWAP.Train.KTSP(x, factor(y), FilterFunc = NULL)",
}
_SCRIPT = """
y <- scan("y", quiet = TRUE)
x <- matrix(readBin("x", "double", file.size("x") / 8), ncol = length(y))
rownames(x) <- paste0("g", seq_len(nrow(x)))
invisible(loadNamespace("{package}"))
times <- c()
while (sum(times) < 4) times <- c(times, system.time({call})[["elapsed"]])
cat(min(times), gsub("[^0-9]", "", grep("VmHWM", readLines("/proc/self/status"), value = TRUE)))
"""


@cache
def installed(package):
    check = ["Rscript", "-e", f"library({package})"]
    return (
        bool(shutil.which("Rscript")) and not subprocess.run(check, capture_output=True).returncode
    )


def r_fit(name, X, y):
    script = _SCRIPT.format(package=name.split(",")[0], call=_CALLS[name])
    with tempfile.TemporaryDirectory() as folder:
        X.to_numpy(float).tofile(Path(folder, "x"))
        np.savetxt(Path(folder, "y"), y == y.max(), "%d")
        Path(folder, "fit.R").write_text(script)
        done = subprocess.run(["Rscript", "fit.R"], cwd=folder, capture_output=True, check=True)
    seconds, kilobytes = done.stdout.split()[-2:]
    return Cost(float(seconds), int(kilobytes) * 1024 / 1e6)


def yardstick_name():
    return "tspair" if installed("tspair") else "a scalar loop (tspair is not installed)"


def yardstick(X, y):
    """The seconds of one single-pair fit."""
    if installed("tspair"):
        return r_fit("tspair", X, y).seconds
    positive = (y == y.max()).to_numpy()
    weights = np.where(positive, 1 / positive.sum(), -1 / (~positive).sum())
    return timed(lambda: _best_delta(np.ascontiguousarray(X.T, float), weights), 4).seconds


@numba.njit("f8(f8[:, ::1], f8[::1])", cache=True)
def _best_delta(genes, weights):
    """One thread and one order per pair, like tspair. A sum of floats is not vectorised."""
    best = 0.0
    for a in range(len(genes)):
        for b in range(a):
            delta = 0.0
            for sample in range(len(weights)):
                delta += weights[sample] * (genes[a, sample] < genes[b, sample])
            best = max(best, abs(delta))
    return best
