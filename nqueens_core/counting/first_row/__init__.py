"""The method `first-row`: a depth-first search of the whole board, split by where the first row's piece stands.

    Q(n) = sum over the columns c of the solutions with a queen on (0, c)

Time: one step for each way to fill the top rows with no attack, which is about 75 steps a solution at n=15, halved
by the left-right mirror. Memory: a stack of n boards.
"""
