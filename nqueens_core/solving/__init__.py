"""Finds, lists and counts the solutions of one board, be it empty or with pieces and blocked squares.

`finding`, `listing`, `counting` and `squares` are what users call, and each picks the algorithm for its question.
`choice` has the choices that they share, and `puzzle` what one call has found out.
NumPy and Numba are loaded only when an algorithm needs them.
"""
