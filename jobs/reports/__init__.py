"""Plots, benchmarks and the board viewer."""
