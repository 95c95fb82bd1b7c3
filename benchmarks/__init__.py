"""Run with `python -m benchmarks`, on Linux. docs/performance.md has the results."""
