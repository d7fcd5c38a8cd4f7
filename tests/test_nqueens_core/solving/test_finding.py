import zlib
from collections import Counter

import oracle
import pytest

from nqueens_core import Board, count_solutions, find_solution, iter_solutions, random_solution
from nqueens_core.errors import Failure
from nqueens_core.solving import completion, finding


@pytest.mark.slow
@pytest.mark.parametrize(("n", "piece", "blocked"), [(7, "queen", []), (4, "rook", []), (4, "rook", [(0, 0)])])
def test_small_boards_are_drawn_uniformly(n, piece, blocked, monkeypatch):
    monkeypatch.setattr(completion, "STEPS_A_BURST", 50)  # so that a draw spans many bursts
    expected = oracle.solutions(n, piece, blocked=blocked)
    board, each = Board(n, blocked=blocked), 40
    drawn = Counter(tuple(random_solution(board, piece, seed=seed).columns()) for seed in range(each * len(expected)))
    assert sorted(map(list, drawn)) == expected
    chi_squared = sum((times - each) ** 2 / each for times in drawn.values())
    assert chi_squared < 2 * len(expected)


@pytest.mark.parametrize("n", [12, 60])
def test_a_seed_names_a_solution(n):
    board = Board(n, [(3, 5)], blocked=[(0, 0)])
    drawn = [random_solution(board, seed=seed) for seed in range(30)]
    assert drawn == [random_solution(board, seed=seed) for seed in range(30)]
    assert len(set(drawn)) > 20
    assert all(oracle.is_queens_solution(found.columns()) and found.columns()[3] == 5 for found in drawn)


def test_without_a_seed_each_draw_is_new():
    assert random_solution(60) != random_solution(60)


def test_a_shuffled_search_proves_that_there_is_no_solution():
    assert random_solution(Board(12, blocked=[(row, column) for row in range(1, 12) for column in (4, 5)])) is None


@pytest.mark.parametrize("piece", ["queen", "rook"])
@pytest.mark.parametrize("square_at", [lambda i: (5, i), lambda i: (i, 5), lambda i: (19_999, i)])
def test_a_board_with_a_whole_line_blocked_has_no_solution_at_any_size(square_at, piece):
    board = Board(20_000, [(0, 0)], blocked=[(1, 7), *map(square_at, range(20_000))])
    assert find_solution(board, piece) is random_solution(board, piece) is None
    assert (count_solutions(board, piece), list(iter_solutions(board, piece))) == (0, [])


def test_a_seed_is_a_whole_number():
    with pytest.raises(ValueError, match="seed must be a whole number"):
        random_solution(8, seed=0.5)


@pytest.mark.parametrize(
    ("board", "piece", "checksum"),
    [
        (Board(8), "queen", 3891984094),
        (Board(30, [(3, 5)], blocked=[(0, 0)]), "queen", 427973084),
        (Board(1000), "queen", 2607301421),
        (Board(1001, [(0, 7)]), "queen", 1368150843),
        (Board(2000), "rook", 2651692663),
    ],
    ids=lambda value: getattr(value, "n", value),
)
def test_a_seed_keeps_the_board_that_it_gave_in_release_0_4(board, piece, checksum):
    assert zlib.crc32(str(random_solution(board, piece, seed=7).columns()).encode()) == checksum


@pytest.mark.parametrize("find", [find_solution, random_solution])
@pytest.mark.parametrize(
    ("board", "piece", "spoil"),
    [
        (Board(12, [(0, 1)]), "queen", lambda columns: [1, 0, *range(2, 12)]),
        (Board(12, [(0, 1)]), "queen", lambda columns: columns[:-1]),
        (Board(12, [(0, 1)]), "queen", lambda columns: [*columns[:-1], columns[-1] - 12]),
        (Board(12, [(0, 0)]), "queen", list),
        (Board(12, blocked=[(0, 1)]), "queen", list),
        (Board(12, blocked=[(0, 0)]), "rook", lambda columns: [1] * 12),
    ],
    ids=["a diagonal", "too few", "off the board", "a given is moved", "a blocked square", "a column"],
)
def test_a_wrong_board_is_never_returned(find, board, piece, spoil, monkeypatch):
    monkeypatch.setattr(finding, "any_completion", lambda *_, seed: spoil(find_solution(12).columns()))
    monkeypatch.setattr(finding, "shuffled_until_it_fits", lambda *_: spoil(find_solution(12).columns()))
    with pytest.raises(Failure, match="WRONG BOARD"):
        find(board, piece)
