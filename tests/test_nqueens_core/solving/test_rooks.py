import math
import random
from itertools import product

import oracle
import pytest

from nqueens_core import (
    Board,
    OutOfTime,
    count_solutions,
    counts_by_square,
    find_solution,
    iter_solutions,
    random_solution,
    solution_array,
)
from nqueens_core.solving import permanent, rook_polynomial
from nqueens_core.solving.start import Deadline, blocked_by_row, empty_rows, open_lines


def scattered(rng, n, share, given=0):
    pieces = list(zip(rng.sample(range(n), given), rng.sample(range(n), given), strict=True))
    return Board(n, pieces, blocked={s for s in product(range(n), repeat=2) if rng.random() < share} - set(pieces))


def band(n, diagonals):
    """The diagonals wrap around, and the rows and the columns are shuffled."""
    rows, columns = (random.Random(seed).sample(range(n), n) for seed in (1, 2))
    return Board(n, blocked=[(rows[i], columns[(i + d) % n]) for i in range(n) for d in range(diagonals)])


def only(n, is_allowed):
    return Board(n, blocked=[square for square in product(range(n), repeat=2) if not is_allowed(*square)])


def by_permanent(board):
    rows, columns = open_lines(board)
    return permanent.permanent([[(r, c) not in board.blocked for c in columns] for r in rows], Deadline(None))


def by_polynomial(board):
    tour = rook_polynomial.quickest_tour(blocked_by_row(board))
    return rook_polynomial.count_avoiding(tour, empty_rows(board), Deadline(None))


def test_every_way_to_count_equals_the_oracle():
    rng, solvable = random.Random(1), 0
    for _ in range(250):
        n = rng.randint(1, 9)
        board = scattered(rng, n, rng.choice([0.05, 0.3, 0.5, 0.7]), given=rng.randrange(min(n, 4)))
        expected = oracle.count_rooks(n, board.squares, board.blocked)
        assert (count_solutions(board, "rook"), by_permanent(board), by_polynomial(board)) == (expected,) * 3, board
        solvable += bool(expected)
    assert 100 < solvable < 220


@pytest.mark.slow
def test_the_permanent_equals_the_polynomial(monkeypatch):
    monkeypatch.setattr(permanent, "HIGH_PARTS_A_BURST", 100)  # which leaves a shorter last burst
    rng = random.Random(2)
    for n in range(10, 25):
        for board in (scattered(rng, n, 2.5 / n), scattered(rng, n, 1 / n, given=1), band(n, 4), Board(n)):
            assert by_permanent(board) == by_polynomial(board) > 0, board


@pytest.mark.slow
def test_a_permanent_past_100_bits_is_exact():
    assert by_permanent(band(30, 2)) == by_polynomial(band(30, 2)) > 2**100


@pytest.mark.slow
def test_the_derangements_and_the_menage_numbers_of_1000():
    derangements, menage = [1, 0], {3: 1, 4: 2}  # by the recurrences of Euler and of Laisant
    for n in range(2, 1001):
        derangements.append((n - 1) * (derangements[-1] + derangements[-2]))
    for n in range(5, 1001):
        menage[n] = n * menage[n - 1] + (n * menage[n - 2] - 4 * (-1) ** n) // (n - 2)
    assert count_solutions(band(1000, 1), "rook") == derangements[1000]
    assert count_solutions(band(1000, 2), "rook") == menage[1000]


def test_a_shuffled_band_is_toured_along_its_length():
    held = [held for _, held in rook_polynomial._neighbors_together(blocked_by_row(band(1000, 3)))]
    assert (len(held), max(held)) == (1000, 4)


def test_a_nearly_blocked_row_or_column_is_counted():
    for square_at in (lambda i: (0, i), lambda i: (i, 0)):
        board = Board(100, blocked=[*map(square_at, range(1, 100)), *((i, i) for i in range(1, 100))])
        assert count_solutions(board, "rook") == count_solutions(band(99, 1), "rook")


def test_large_boards_with_few_allowed_squares_are_counted():
    fibonacci = [1, 1]
    while len(fibonacci) <= 120:
        fibonacci.append(fibonacci[-1] + fibonacci[-2])
    assert count_solutions(only(120, lambda r, c: abs(r - c) <= 1), "rook") == fibonacci[120]
    assert count_solutions(only(60, lambda r, c: r // 4 == c // 4), "rook") == math.factorial(4) ** 15
    assert count_solutions(only(100, lambda r, c: c <= r), "rook") == 1


@pytest.mark.parametrize("count", [count_solutions, counts_by_square])
@pytest.mark.parametrize("n", [41, 300])
def test_a_count_that_no_algorithm_could_finish_is_refused(count, n):
    with pytest.raises(ValueError, match="limit of 1 h"):
        count(scattered(random.Random(3), n, 0.3), "rook")


def test_both_counts_stop_at_the_time_limit():
    for board in (scattered(random.Random(4), 38, 0.3), band(1000, 5)):
        with pytest.raises(OutOfTime):
            count_solutions(board, "rook", time_limit=0.1)


def test_a_matching_is_found_exactly_where_the_oracle_counts_a_solution():
    rng, solvable = random.Random(5), 0
    for seed in range(300):
        board = scattered(rng, 12, rng.choice([0.6, 0.7, 0.8]), given=rng.randrange(2))
        has_one = oracle.count_rooks(12, board.squares, board.blocked) > 0
        for found in (find_solution(board, "rook"), random_solution(board, "rook", seed=seed)):
            assert (found is not None) == has_one, board
            if found:
                assert sorted(found.columns()) == list(range(12))
                assert set(board.squares) <= set(found.squares) - set(board.blocked)
        solvable += has_one
    assert 100 < solvable < 250


def test_a_seed_names_a_matching():
    drawn = [random_solution(band(20, 3), "rook", seed=seed) for seed in (*range(20), 0)]
    assert (len(set(drawn)), drawn[0]) == (20, drawn[-1])


def test_rooks_are_matched_past_the_limit_of_the_search():
    board = band(20_000, 2)
    found = random_solution(board, "rook", seed=1)
    assert sorted(found.columns()) == list(range(20_000))
    assert set(found.squares).isdisjoint(board.blocked)


def test_no_call_hunts_on_a_board_with_no_solution():
    board, limit = Board(200, blocked=product(range(100), range(101))), {"time_limit": 30}  # 100 rows, 99 columns
    assert find_solution(board, "rook", **limit) is random_solution(board, "rook", **limit) is None
    assert list(iter_solutions(board, "rook", **limit)) == []
    assert solution_array(board, "rook", **limit).shape == (0, 200)
    assert count_solutions(board, "rook", **limit) == counts_by_square(board, "rook", **limit).max() == 0
