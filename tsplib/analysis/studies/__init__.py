"""Experiments from the two papers, and the simulated cohort."""
