"""Run with `python -m benchmarks`, on Linux. docs/performance.md has the results."""

import logging

logging.getLogger("tsplib").setLevel(logging.ERROR)  # here, so that it holds in child processes
