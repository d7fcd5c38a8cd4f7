"""Finds, lists and counts the solutions of one board, be it empty or with pieces and blocked squares.

`finding`, `listing` and `counting` are what users call. They load NumPy and Numba only when a search needs them.
"""
