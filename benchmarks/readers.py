"""A file for each sample, read by tsplib and by a pandas loop."""

import re
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import Cost, afresh, row, table, timed
from tsplib.io.frames import read_expression

GENES = 60_000


def write_files(folder, count):
    """salmon's quant.sf. Ten different files are linked under many names, to spare the disk."""
    rng = np.random.default_rng(0)
    names = pd.Index([f"ENSG{gene:011}.1" for gene in range(GENES)], name="Name")
    for sample in range(count):
        path = folder / f"S{sample:04}" / "quant.sf"
        path.parent.mkdir()
        if sample >= 10:
            path.hardlink_to(folder / f"S{sample % 10:04}" / "quant.sf")
            continue
        lengths, tpm = rng.integers(300, 9000, GENES), rng.lognormal(0, 2, GENES)
        columns = {"Length": lengths, "EffectiveLength": lengths * 0.9, "TPM": tpm}
        frame = pd.DataFrame(columns | {"NumReads": tpm * 30}, names)
        frame.to_csv(path, sep="\t", float_format="%.6f")


def with_tsplib(folder):
    return read_expression(folder / "*" / "quant.sf", measure="TPM")


def with_pandas(folder):
    columns = {
        path.parent.name: pd.read_csv(path, sep="\t", usecols=["Name", "TPM"], index_col=0)["TPM"]
        for path in sorted(folder.glob("*/quant.sf"))
    }
    return pd.DataFrame(columns).T


def cost(read, folder):
    """The time, and the memory beyond that of the loaded libraries."""
    before = int(re.search(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())[1])
    seconds, peak = timed(lambda: read(folder))
    return Cost(seconds, peak - before * 1024 / 1e6)


def main(count=1000):
    matrix = count * GENES * 8 / 1e6
    table(f"{count:,} files of {GENES:,} genes", "time, memory", f"in matrices of {matrix:,.0f} MB")
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), count)
        for name, read in (("tsplib", with_tsplib), ("a pandas loop", with_pandas)):
            measured = afresh(cost, read, Path(folder))
            row(name, measured, f"{measured.megabytes / matrix:.1f}")


if __name__ == "__main__":
    main()
