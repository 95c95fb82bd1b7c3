"""Snakemake finds the logger `tsplib` by the name of this package."""

from tsplib.pipeline.logger import LogHandler

__all__ = ["LogHandler"]
