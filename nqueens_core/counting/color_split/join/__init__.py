"""The method `color-split`, which fills a color's table by a join.

    White[R, C] = the pairs of placements, one from each of white's two quarters, that share no diagonal

Time: the product of the two quarters' placements for each cell, divided by the 1,024 pairs that a vector tries at
once and by what the sieve skips. Memory: one block's table and placements, under 400 MB.
"""
