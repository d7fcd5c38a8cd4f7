import random
from itertools import product

import oracle
import pytest

from nqueens_core import Board, OutOfTime, find_solution, random_solution
from nqueens_core.solving import repair
from nqueens_core.solving.deadline import Deadline

N = 12_000  # past the limit of the complete search, so that only repair can succeed


def assert_completes(found, board):
    assert oracle.is_queens_solution(found.columns())
    assert set(board.squares) <= set(found.squares) - set(board.blocked)


BOARDS = {
    "one given": lambda: Board(N, [(17, 400)]),
    "half given": lambda: Board(2 * N, random_solution(2 * N, seed=1).squares[::2]),
    "part of a regular solution given": lambda: Board(2 * N, find_solution(2 * N).squares[: N // 4]),
    "both diagonals": lambda: Board(N, blocked=[(i, c) for i in range(N) for c in (i, N - 1 - i)]),
    "a row with one square": lambda: Board(N, blocked=[(N // 2, c) for c in range(N) if c != N // 3]),
    "a column with one square": lambda: Board(N, blocked=[(r, N // 2) for r in range(N) if r != N // 3]),
}


@pytest.mark.parametrize("name", BOARDS)
def test_a_large_board_is_completed(name):
    board = BOARDS[name]()
    assert_completes(find_solution(board), board)
    assert_completes(random_solution(board, seed=2), board)


def test_a_puzzle_that_was_cut_from_the_constructed_solution_is_completed():
    whole = find_solution(2 * N)
    assert find_solution(Board(2 * N, whole.squares[:N], blocked=[(0, 0)])).squares == whole.squares
    avoiding = Board(2 * N, blocked=whole.squares[-1:])
    assert_completes(find_solution(avoiding), avoiding)


def test_whatever_repair_returns_is_a_solution():
    """This calls it directly, so that the last check of each board cannot hide a slip."""
    rng, repaired = random.Random(1), 0
    for seed in range(300):
        n = rng.randrange(4, 60)
        given = rng.sample(find_solution(n).squares, rng.randrange(n // 2))
        board = Board(n, given, blocked={s for s in product(range(n), repeat=2) if rng.random() < 0.1} - set(given))
        if columns := repair.repair_queens(board, seed, Deadline(None)):
            assert_completes(Board.from_columns(columns), board)
            repaired += 1
    assert 30 < repaired < 300


def test_a_seed_names_a_repaired_board():
    assert random_solution(N, seed=1) == random_solution(N, seed=1) != random_solution(N, seed=2)


def test_only_the_complete_search_says_that_there_is_no_solution():
    def with_one_column_for_two_rows(n):
        return Board(n, blocked=[(row, column) for row in (5, 6) for column in range(1, n)])

    assert find_solution(with_one_column_for_two_rows(1100)) is None
    with pytest.raises(ValueError, match="does not prove that there is none"):
        find_solution(with_one_column_for_two_rows(N))


def test_the_search_takes_over_where_repair_gets_stuck(monkeypatch):
    monkeypatch.setattr(repair, "repair_queens", lambda *_: None)
    board = Board(1100, [(3, 5)])
    assert_completes(find_solution(board), board)


def test_repair_stops_at_the_time_limit():
    with pytest.raises(OutOfTime):
        repair.repair_queens(Board(N), 1, Deadline(1e-9))


@pytest.mark.soak
def test_a_million_queens():
    assert oracle.is_queens_solution(random_solution(1_000_000).columns())
