"""An exported model, called in R."""

import io
import os
import shutil
import subprocess

import pandas as pd
from project import unavailable

import tsplib

# Bytes go in and out as they are, so that this works in any locale.
SCRIPT = """source("rule.R")
cells <- do.call(rbind, strsplit(readLines("x.tsv"), "\\t", useBytes = TRUE))
x <- cells[-1, -1, drop = FALSE]
if (!any(x == "Undetermined")) x <- array(suppressWarnings(as.numeric(x)), dim(x))
x[x %in% "NA"] <- NA
rownames(x) <- cells[-1, 1]
calls <- predict_pairs(x, if (length(commandArgs(TRUE))) commandArgs(TRUE))
columns <- lapply(calls, function(own) ifelse(is.na(own), "", enc2utf8(as.character(own))))
lines <- c(paste(names(calls), collapse = "\\t"), do.call(paste, c(columns, sep = "\\t")))
writeLines(lines, useBytes = TRUE)"""


def called_in_r(model, X, folder, scale=None, locale="C.UTF-8"):
    """X has the values as a file would."""
    if not shutil.which("Rscript"):
        unavailable("this needs `Rscript` on the path")
    tsplib.export_model(model, folder / "rule.R")
    X.T.rename_axis("gene").to_csv(folder / "x.tsv", sep="\t", quoting=3, na_rep="NA")
    (folder / "call.R").write_text(SCRIPT)
    command = ["Rscript", "call.R", *([scale] if scale else [])]
    output = subprocess.check_output(command, cwd=folder, env=os.environ | {"LC_ALL": locale})
    texts = dict.fromkeys(["prediction", "probability_of", "reason"], str)
    table = pd.read_csv(io.BytesIO(output), sep="\t", quoting=3, dtype=texts)
    return table.set_axis(X.index).fillna({"reason": ""})
