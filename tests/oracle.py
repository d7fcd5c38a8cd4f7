"""Naive answers to test against. This file imports nothing of the project."""

from itertools import combinations, permutations


def attack(a, b, piece="queen"):
    on_diagonal = abs(a[0] - b[0]) == abs(a[1] - b[1])
    return a[0] == b[0] or a[1] == b[1] or (piece == "queen" and on_diagonal)


def attacking_pairs(squares, piece="queen"):
    return [(a, b) for a, b in combinations(sorted(squares), 2) if attack(a, b, piece)]


def solutions(n, piece="queen", given=(), blocked=()):
    """Lists of columns, in lexicographic order."""

    def extend(placed):
        if len(placed) == n:
            if set(given) <= set(placed):
                yield [column for _, column in placed]
            return
        for column in range(n):
            square = len(placed), column
            if square not in blocked and not any(attack(square, other, piece) for other in placed):
                yield from extend([*placed, square])

    return list(extend([]))


def quarter_turned(columns):
    turned = sorted((column, len(columns) - 1 - row) for row, column in enumerate(columns))
    return [column for _, column in turned]


def canonical(boards):
    """The least image of each class, in order."""

    def images(columns):
        for _ in range(4):
            columns = quarter_turned(columns)
            yield from (tuple(columns), tuple(reversed(columns)))

    return sorted(map(list, {min(images(columns)) for columns in boards}))


def classes(boards):
    return len(canonical(boards))


def one_color_placements(rows, columns, color):
    """The ways to put queens on exactly these rows and columns, where row + column has the parity `color`."""
    boards = (list(zip(rows, order, strict=True)) for order in permutations(columns))
    return sum(all((r + c) % 2 == color for r, c in board) and not attacking_pairs(board) for board in boards)


def is_queens_solution(columns):
    n = len(columns)
    lines = columns, [c + r for r, c in enumerate(columns)], [c - r for r, c in enumerate(columns)]
    return all(len(set(line)) == n for line in lines) and set(columns) == set(range(n))


def counts_by_square(n, boards):
    return [[sum(columns[row] == column for columns in boards) for column in range(n)] for row in range(n)]


def boards_by_depth(n, deepest, piece="queen"):
    boards, sizes = [[]], [1]
    for row in range(deepest):
        boards = [
            [*placed, (row, column)]
            for placed in boards
            for column in range(n)
            if not any(attack((row, column), other, piece) for other in placed)
        ]
        sizes.append(len(boards))
    return sizes


def count_rooks(n, given=(), blocked=()):
    """One row at a time, by the set of columns that the rows above have taken."""
    ways = {frozenset(): 1}
    for row in range(n):
        columns = [c for r, c in given if r == row] or [c for c in range(n) if (row, c) not in blocked]
        following = {}
        for taken, count in ways.items():
            for column in set(columns) - taken:
                following[taken | {column}] = following.get(taken | {column}, 0) + count
        ways = following
    return sum(ways.values())
