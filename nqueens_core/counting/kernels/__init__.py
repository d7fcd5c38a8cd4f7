"""The compiled searches. Only this package imports Numba."""
