import random
from itertools import product

import pytest

from nqueens_core import Board, OutOfTime, count_solutions, find_solution, published
from nqueens_core.solving.choice import faster_color_split
from nqueens_core.solving.completion import forecast
from nqueens_core.solving.deadline import Deadline
from nqueens_core.solving.puzzle import Puzzle


def randomly_blocked(n, squares):
    return Board(n, blocked=random.Random(1).sample(list(product(range(n), repeat=2)), squares))


@pytest.mark.parametrize(
    ("board", "takes_the_color_split"),
    [
        (Board(16, [(0, 7)]), True),
        (randomly_blocked(20, 20), True),
        (Board(32, [(5, 5)]), True),
        (Board(33, [(5, 5)]), False),
        (Board(12, [(0, 7)]), False),
        (randomly_blocked(24, 370), False),
        (Board(30, find_solution(30).squares[::2]), False),
    ],
    ids=lambda value: getattr(value, "n", value),
)
def test_the_faster_way_is_chosen(board, takes_the_color_split):
    assert bool(faster_color_split(Puzzle(board, "queen", Deadline(None)))) == takes_the_color_split


@pytest.mark.slow
def test_a_queen_and_the_same_square_blocked_add_up():
    placed, blocked = count_solutions(Board(16, [(0, 7)])), count_solutions(Board(16, blocked=[(0, 7)]))
    assert (placed, placed + blocked) == (1290831, published.QUEENS.values[16])


def test_a_time_limit_never_waits_for_a_unit_that_outlasts_it():
    board = Board(30, [(0, 7)])
    assert faster_color_split(Puzzle(board, "queen", Deadline(None)), 0.1) is None
    with pytest.raises(OutOfTime):
        count_solutions(board, time_limit=0.1)


def test_a_forecast_is_near_the_truth():
    assert 0.7 < forecast(Board(16, [(0, 7)]), "queen", Deadline(None)).solutions / 1290831 < 1.4


def test_fundamental_counts_are_the_published_ones():
    for n in range(1, 12):
        assert count_solutions(n, fundamental=True) == published.QUEENS_FUNDAMENTAL.values[n]
        assert count_solutions(n, "rook", fundamental=True) == published.ROOKS_FUNDAMENTAL.values[n]
