"""Finds, lists and counts the solutions of one board, be it empty or with pieces and blocked squares.

`finding`, `listing`, `counting` and `squares` are what users call.
The first three load NumPy and Numba only when a search needs them.
"""
