"""The printed table, plots, benchmarks and the board viewer."""
