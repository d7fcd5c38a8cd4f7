"""Finds, lists and counts the solutions of one board, be it empty or with pieces and blocked squares.

`finding`, `listing`, `counting` and `squares` are what users call. `choice` says which algorithm takes which puzzle.
NumPy and Numba are loaded only when an algorithm needs them.
"""
