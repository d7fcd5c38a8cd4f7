"""Counting the solutions of an empty board, in units that any process can take."""
