"""Counts the solutions of an empty board, in units that any process can take.

A *job* is the counting behind one row of a table. It has a *plan* for each count in the row, which says what the
numbered *units* of that count are. A *back end* counts a unit. Plans are plain Python, and only back ends load Numba.
"""
