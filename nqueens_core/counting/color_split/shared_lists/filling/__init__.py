"""Fills one color's table by shared lists. `table.py` puts the steps together."""
