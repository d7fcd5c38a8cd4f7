import math
import random
from itertools import product

import oracle
import pytest

from nqueens_core import Board, OutOfTime, count_solutions, counts_by_square, find_solution, published
from nqueens_core.errors import Miscount
from nqueens_core.solving import squares


def random_board(rng):
    """Many are made symmetric, since a symmetry spares squares their own count."""
    n = rng.randint(1, 7)
    every_square = list(product(range(n), repeat=2))
    given, blocked = rng.sample(every_square, min(n, rng.choice([0, 0, 1, 2]))), rng.sample(every_square, n // 2)
    image = rng.choice([lambda r, c: (r, c), lambda r, c: (c, r), lambda r, c: (n - 1 - r, n - 1 - c)])
    blocked = {*blocked, *(image(*square) for square in blocked)} - {*given}
    return Board(n, given, blocked=blocked if rng.random() < 0.7 else ())


def naive(board, piece="queen"):
    return oracle.counts_by_square(board.n, oracle.solutions(board.n, piece, board.squares, board.blocked))


@pytest.mark.parametrize(("piece", "boards"), [("queen", 150), ("rook", 25)])
def test_counts_by_square_of_random_boards_equal_the_oracle(piece, boards):
    rng = random.Random(1)
    for board in [Board(0), find_solution(6), *(random_board(rng) for _ in range(boards))]:
        assert counts_by_square(board, piece).tolist() == naive(board, piece), board


def test_counts_by_square_equal_the_oracle_when_each_square_is_counted_apart(monkeypatch):
    monkeypatch.setattr(squares, "_is_quicker_to_list", lambda *_: False)
    rng = random.Random(2)
    for board in [Board(8), Board(7, [(3, 3)]), *(random_board(rng) for _ in range(100))]:
        if len(board.squares) < board.n:
            assert counts_by_square(board).tolist() == naive(board), board


@pytest.mark.parametrize("is_listed", [False, True])
def test_both_ways_count_rooks_by_square_as_the_oracle_does(is_listed, monkeypatch):
    monkeypatch.setattr(squares, "_is_quicker_to_list", lambda *_: is_listed)
    rng = random.Random(3)
    for board in [find_solution(3, "rook"), *(random_board(rng) for _ in range(20))]:
        assert counts_by_square(board, "rook").tolist() == naive(board, "rook"), board


def test_rooks_with_a_blocked_square_are_counted_by_square_on_a_large_board():
    counts = counts_by_square(Board(100, blocked=[(3, 4)]), "rook")
    assert (counts[3, 4], counts[3, 0], counts[0, 0]) == (0, math.factorial(99), 98 * math.factorial(98))


def test_the_first_row_is_the_published_one():
    assert {n: counts_by_square(n)[0].tolist() for n in range(1, 13)} == published.QUEENS_FIRST_ROW


def test_a_large_board_with_few_empty_rows_is_counted_by_square():
    solution = find_solution(200)
    counts = counts_by_square(Board(200, solution.squares[8:]))
    assert counts[solution.squares[0]] > 0
    assert counts[solution.squares[-1]] == count_solutions(Board(200, solution.squares[8:]))


def test_rooks_past_64_bits_stay_exact():
    for n in (20, 21, 22, 100):
        assert counts_by_square(n, "rook").sum(axis=0).tolist() == [math.factorial(n)] * n


@pytest.mark.timeout(3600)
@pytest.mark.soak
def test_both_ways_agree_on_sixteen_queens(monkeypatch):
    counted = counts_by_square(16)
    monkeypatch.setattr(squares, "LARGEST_LISTED", 16)
    assert counts_by_square(16).tolist() == counted.tolist()


@pytest.mark.parametrize(
    ("errors", "cause"),
    [
        ({(2, 2): 1}, "add up to 92 and to 93"),
        ({(i, i): 1 for i in range(8)}, "A000170"),
        ({(0, 0): 1, (0, 1): -1, (1, 0): -1, (1, 1): 1}, "A059963"),
    ],
)
def test_wrong_counts_by_square_are_refused(errors, cause, monkeypatch):
    counts = counts_by_square(8)
    for square, error in errors.items():
        counts[square] += error
    monkeypatch.setattr(squares, "_tally_solutions", lambda *_: counts)
    with pytest.raises(Miscount, match=cause):
        counts_by_square(8)


def test_counting_by_square_stops_at_the_time_limit():
    with pytest.raises(OutOfTime):
        counts_by_square(16, time_limit=0.01)


@pytest.mark.parametrize(
    ("start", "piece", "cause"),
    [
        (21, "queen", "limit of 20"),
        (1001, "rook", "limit of 1,000"),
        (Board(24, [(0, 0)]), "queen", "limit of 1 h"),
        (Board(1000, [(0, 0)]), "queen", "limit of 1 h"),
        (Board(1000, blocked=[(i, i) for i in range(1000)]), "rook", "limit of 1 h"),
        (8, "king", "king"),
    ],
    ids=lambda value: getattr(value, "n", value),
)
def test_counting_by_square_refuses_bad_input(start, piece, cause):
    with pytest.raises(ValueError, match=cause):
        counts_by_square(start, piece)
