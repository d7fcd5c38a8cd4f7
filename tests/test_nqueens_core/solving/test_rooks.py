import math
import random
from collections import Counter
from itertools import islice, permutations, product

import numpy as np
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
from nqueens_core.errors import Miscount
from nqueens_core.solving import choice, completion, counting, matching, permanent, puzzle, rook_polynomial
from nqueens_core.solving.deadline import Deadline
from nqueens_core.solving.start import blocked_by_row, empty_rows, open_lines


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
    tour = rook_polynomial.quickest_tour(blocked_by_row(board), Deadline(None), fills_every_row=False)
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
    states = [states for _, states in rook_polynomial._visits(blocked_by_row(band(1000, 3)))]
    assert (len(states), max(states)) == (1000, 2**4)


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


def shuffled(n, is_allowed, seed=0):
    rows, columns = (random.Random(seed + axis).sample(range(n), n) for axis in (0, 1))
    return only(n, lambda row, column: is_allowed(rows[row], columns[column]))


def with_repeated_lines(rng, n):
    """Its rows are of a few kinds, and so are its columns. It has some givens, and a few odd squares."""
    row_kinds, column_kinds = (rng.choices(range(rng.randint(1, 4)), k=n) for _ in range(2))
    barred = {kinds for kinds in product(range(4), repeat=2) if rng.random() < 0.35}
    odd = scattered(rng, n, rng.choice([0, 0.05, 0.15]), given=rng.randrange(min(n, 3)))
    alike = {(r, c) for r, c in product(range(n), repeat=2) if (row_kinds[r], column_kinds[c]) in barred}
    return Board(n, odd.squares, blocked=(alike | set(odd.blocked)) - set(odd.squares))


@pytest.mark.slow
def test_every_count_of_a_board_with_repeated_lines_equals_the_oracle():
    rng, ways_tried = random.Random(6), Counter()
    for _ in range(300):
        board = with_repeated_lines(rng, rng.randint(1, 10))
        expected = oracle.count_rooks(board.n, board.squares, board.blocked)
        assert count_solutions(board, "rook") == by_polynomial(board) == expected, board
        for way in choice._rook_counts(puzzle.Puzzle(board, "rook", Deadline(None))) if expected else ():
            assert way.count(Deadline(None)) == expected, board
            ways_tried[way.count.func.__name__] += 1
    assert ways_tried["count_within"] == ways_tried["_by_search"] > 10


@pytest.mark.slow
def test_a_listing_that_asks_the_matching_equals_the_oracle_and_uses_just_the_useful_squares(monkeypatch):
    monkeypatch.setattr(completion, "STEPS_A_BURST", 7)  # so that most bursts find nothing
    rng = random.Random(7)
    for _ in range(150):
        board = with_repeated_lines(rng, rng.randint(1, 7))
        expected = oracle.solutions(board.n, "rook", board.squares, set(board.blocked))
        assert solution_array(board, "rook").tolist() == expected, board
        if expected:
            used = {row: {columns[row] for columns in expected} for row in open_lines(board)[0]}
            assert matching.useful_squares(board, rng.choice(expected), Deadline(None)) == used, board


@pytest.mark.slow
@pytest.mark.parametrize(
    ("is_allowed", "expected"),
    [
        (lambda r, c: c <= r + 1, 2**299),
        (lambda r, c: c <= r + 200, 201**100 * math.factorial(200)),
        (lambda r, c: r // 100 != c // 100, sum(math.comb(100, k) ** 3 for k in range(101)) * math.factorial(100) ** 3),
        (lambda r, c: r // 5 == c // 5 or (c > r and (r * c) % 97 == 1), 120**60),
    ],
    ids=["a low staircase", "a high staircase", "three families", "blocks below useless squares"],
)
def test_regular_boards_of_300_equal_their_formulas_in_any_order(is_allowed, expected):
    assert count_solutions(shuffled(300, is_allowed), "rook", time_limit=60) == expected


@pytest.mark.slow
def test_a_listing_does_not_hunt_above_a_blocked_quarter():
    listed = iter_solutions(only(40, lambda r, c: r < 20 or c < 20), "rook", time_limit=60)
    first = [board.columns() for board in islice(listed, 50)]
    assert first == [[*range(20, 40), *range(15), *ending] for ending in islice(permutations(range(15, 20)), 50)]


def test_a_forecast_that_has_met_no_solution_is_not_taken_for_a_short_count(monkeypatch):
    monkeypatch.setattr(completion, "forecast", lambda *_: completion.Forecast(steps=1000, solutions=0))
    with pytest.raises(ValueError, match="limit of 1 h"):
        count_solutions(scattered(random.Random(3), 50, 0.5), "rook", time_limit=5)


def test_a_forecast_stops_at_the_time_limit():
    with pytest.raises(OutOfTime):
        completion.forecast(Board(20), "rook", Deadline(1e-9))


@pytest.mark.parametrize(
    ("call", "piece"), [(solution_array, "rook"), (counts_by_square, "rook"), (counts_by_square, "queen")]
)
def test_one_call_runs_the_matching_and_the_forecast_at_most_once(call, piece, monkeypatch):
    def noted(function):
        return lambda *arguments: calls.append((function, arguments[0])) or function(*arguments)

    calls, board = [], scattered(random.Random(8), 12, 0.6)
    monkeypatch.setattr(puzzle, "match_rooks", noted(puzzle.match_rooks))
    monkeypatch.setattr(completion, "forecast", noted(completion.forecast))
    call(board, piece)
    assert len(calls) == len(set(calls)) > 0


@pytest.mark.parametrize("fundamental", [False, True])
def test_an_empty_board_of_rooks_is_compared_with_the_oeis(fundamental, monkeypatch):
    monkeypatch.setattr(*((counting, "rook_classes") if fundamental else (choice, "count_avoiding")), lambda *_: 7)
    with pytest.raises(Miscount, match="OEIS"):
        count_solutions(5, "rook", fundamental=fundamental)


FAMILIES = [0] * 5 + [1] * 4 + [2] * 2 + [3]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("board", "is_stirred"),
    [
        (only(12, lambda r, c: FAMILIES[r] != FAMILIES[c]), False),
        (only(12, lambda r, c: (c - r) % 12 < 3), True),
        (only(12, lambda r, c: c <= r + 1), True),
        (scattered(random.Random(9), 13, 0.6, given=1), True),
    ],
    ids=["families", "a band", "a staircase", "scattered"],
)
def test_each_square_gets_its_exact_share_of_the_draws(board, is_stirred, monkeypatch):
    if is_stirred:
        monkeypatch.setattr("nqueens_core.solving.finding.shuffled_until_it_fits", lambda *_: None, raising=False)
    draws, solutions = 400, oracle.count_rooks(board.n, board.squares, set(board.blocked))
    drawn = Counter(square for seed in range(draws) for square in random_solution(board, "rook", seed=seed).squares)
    for square, count in np.ndenumerate(counts_by_square(board, "rook")):
        share = count / solutions
        standard_error = math.sqrt(draws * share * (1 - share))
        assert abs(drawn[square] - draws * share) <= 4 * standard_error + 1, square
