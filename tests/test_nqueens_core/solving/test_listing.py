import random
from itertools import islice, product
from types import SimpleNamespace

import numpy as np
import oracle
import psutil
import pytest

from nqueens_core import Board, count_solutions, iter_solutions, published, solution_array
from nqueens_core.solving import batches
from nqueens_core.solving.batches import BETWEEN_ROWS, iter_text
from nqueens_core.solving.choice import is_listed_row_by_row
from nqueens_core.solving.deadline import Deadline
from nqueens_core.solving.puzzle import Puzzle


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(batches, "CELLS_A_BATCH", 70)


@pytest.mark.parametrize(("piece", "sizes"), [("queen", range(10)), ("rook", range(7))])
def test_the_listed_solutions_of_empty_boards_equal_the_oracle(piece, sizes, small_batches):
    for n in sizes:
        every = oracle.solutions(n, piece)
        for fundamental, expected in ((False, every), (True, oracle.canonical(every))):
            assert [board.columns() for board in iter_solutions(n, piece, fundamental=fundamental)] == expected
            found = solution_array(n, piece, fundamental=fundamental)
            assert (found.shape, found.dtype, found.tolist()) == ((len(expected), n), np.int8, expected)


def test_fundamental_solutions_number_a002562():
    for n in range(1, 15):
        assert len(solution_array(n, fundamental=True)) == published.QUEENS_FUNDAMENTAL.values[n]


def test_a_large_array_holds_distinct_solutions_in_order():
    found, rows = solution_array(13), np.arange(13)
    assert len(found) == published.QUEENS.values[13]
    assert (np.diff(found @ 13 ** rows[::-1]) > 0).all()
    for lines in (found, found + rows, found - rows):
        assert np.diff(np.sort(lines)).all()


def test_both_searches_list_in_the_same_order(monkeypatch):
    row_by_row = list(islice(iter_solutions(21), 20))
    monkeypatch.setattr(batches, "is_listed_row_by_row", lambda *_: False)
    assert list(islice(iter_solutions(21), 20)) == row_by_row


def test_puzzles_that_are_listed_row_by_row_equal_the_oracle(small_batches, monkeypatch):
    monkeypatch.setattr(batches, "is_listed_row_by_row", lambda *_: True)
    rng, solvable = random.Random(1), 0
    for _ in range(100):
        n = rng.randint(4, 8)
        squares = rng.sample(list(product(range(n), repeat=2)), n)
        given, blocked = squares[: rng.randrange(3)], squares[2:]
        expected = oracle.solutions(n, "queen", given, blocked)
        assert solution_array(Board(n, given, blocked=blocked)).tolist() == expected
        solvable += bool(expected)
    assert solvable > 20


def test_only_a_puzzle_that_is_nearly_empty_is_listed_row_by_row():
    assert is_listed_row_by_row(Puzzle(Board(14, blocked=[(3, 3)]), "queen", Deadline(None)))
    dead_end = Board(14, blocked=[(13, column) for column in range(14)])
    assert not is_listed_row_by_row(Puzzle(dead_end, "queen", Deadline(None)))


def test_columns_past_a_byte_do_not_wrap():
    assert solution_array(Board(300, [(i, i) for i in range(298)]), "rook")[:, -2:].tolist() == [[298, 299], [299, 298]]


@pytest.mark.parametrize("listing", [iter_solutions, solution_array, count_solutions])
def test_only_an_empty_board_has_fundamental_solutions(listing):
    with pytest.raises(ValueError, match="only an empty board"):
        listing(Board(8, blocked=[(0, 0)]), fundamental=True)


def test_an_array_that_outgrows_its_forecast_is_refused(monkeypatch):
    """Eight queens have 92 / 8 classes by the forecast, and 12 in fact."""
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=2 * 8 * 12))
    assert len(solution_array(8, fundamental=True)) == 12
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=2 * 8 * 11))
    monkeypatch.setattr(batches, "_expected_solutions", lambda *_: 0)
    with pytest.raises(ValueError, match="limits an array to 11 solutions"):
        solution_array(8, fundamental=True)


@pytest.mark.parametrize("form", BETWEEN_ROWS)
@pytest.mark.parametrize(
    ("board", "piece"),
    [(Board(0), "queen"), (Board(3), "queen"), (Board(4), "rook"), (Board(11, [(2, 2)], blocked=[(0, 10)]), "queen")],
    ids=repr,
)
def test_bulk_text_is_each_boards_own(board, piece, form):
    each = [solution.to_text(form, piece) + "\n" for solution in iter_solutions(board, piece)]
    whole = solution_array(board, piece)
    uneven = (whole[:0], whole[:2], whole[2:-1], whole[2:][-1:])
    for parts in (batches.iter_batches(Puzzle(board, piece, Deadline(None)), False), uneven):
        assert "".join(iter_text(parts, board, form, piece)) == ("\n" if form == "grid" else "").join(each)
