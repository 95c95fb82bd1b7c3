"""Shards, threads, memory and run time, from the size of the input. None changes a result."""

import os
from collections.abc import Mapping
from typing import Any

_COMPRESSED = (".gz", ".bz2", ".xz", ".zip", ".xlsx", ".rds", ".rda", ".rdata", ".h5ad", ".parquet")
MOST_THREADS = 16


def million_values(dataset: Mapping[str, Any]) -> float:
    """A guess before the file is read: a value takes about 5 bytes as text, or 1 compressed."""
    if "simulate" in dataset:
        return dataset["simulate"]["samples"] * dataset["simulate"]["genes"] / 1e6
    path = dataset.get("expression", "")
    size = os.path.getsize(path) if os.path.isfile(path) else 0
    return size / (1 if path.lower().endswith(_COMPRESSED) else 5) / 1e6


def auto_shards(millions: float, per_shard: float, least: int = 1) -> int:
    """The pairs grow faster than the values, and so do the shards."""
    return min(200, max(least, int((millions / per_shard) ** 1.5)))


def shard_names(total: int) -> list[str]:
    return [f"{number + 1}-of-{total}" for number in range(total)]
