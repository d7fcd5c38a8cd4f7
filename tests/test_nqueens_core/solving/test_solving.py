import doctest
import random
from itertools import product

import oracle
import pytest
from support import ROOT

from nqueens_core import (
    Board,
    OutOfTime,
    count_solutions,
    find_solution,
    iter_solutions,
    random_solution,
    solution_array,
)


@pytest.mark.parametrize("piece", ["queen", "rook"])
def test_completions_equal_the_oracle(piece):
    rng, solvable = random.Random(3), 0
    for _ in range(300):
        n = rng.randrange(9 if piece == "queen" else 7)
        squares = rng.sample(list(product(range(n), repeat=2)), n * n)
        given, blocked = squares[: rng.choice([0, 0, 1, 2])], squares[2 : rng.choice([0, 2 * n])]
        board, expected = Board(n, given, blocked=blocked), oracle.solutions(n, piece, given, blocked)
        assert [solution.columns() for solution in iter_solutions(board, piece)] == expected
        assert count_solutions(board, piece) == len(expected)
        assert solution_array(board, piece).tolist() == expected
        for found in (find_solution(board, piece), random_solution(board, piece, seed=n)):
            assert found.columns() in expected if expected else found is None
        solvable += bool(expected)
    assert 100 < solvable < 290


def test_the_empty_board_has_one_solution_and_sizes_2_and_3_none():
    assert list(iter_solutions(0)) == [find_solution(0)] == [Board(0)]
    assert [count_solutions(n) for n in range(4)] == [1, 1, 0, 0]
    assert find_solution(2) is find_solution(3) is None


@pytest.mark.slow
def test_a_solution_is_constructed_for_every_size():
    for n in (1, *range(4, 400), *range(1995, 2001)):
        assert oracle.is_queens_solution(find_solution(n).columns()), n


def test_iteration_is_lazy():
    assert next(iter_solutions(20)).columns()[:8] == [0, 2, 4, 1, 3, 12, 14, 11]
    assert next(iter_solutions(300, "rook")).columns() == list(range(300))


def test_boards_of_thousands_of_rows_are_completed():
    rng, planted = random.Random(4), find_solution(3000)
    nearly_full = Board(3000, rng.sample(planted.squares, 2988))
    assert planted in iter_solutions(nearly_full)
    assert count_solutions(nearly_full) == len(list(iter_solutions(nearly_full)))
    found = find_solution(Board(1000, [(17, 400)], blocked=[(0, 0)]))
    assert (17, 400) in found.squares
    assert oracle.is_queens_solution(found.columns())


def test_out_of_time_is_not_no_solution():
    pigeonholes = Board(40, blocked=product(range(20), range(21)))  # 20 rows share 19 columns

    def list_all(*given, **limit):
        return list(iter_solutions(*given, **limit))

    for search in (find_solution, random_solution, count_solutions, list_all):
        with pytest.raises(OutOfTime):
            search(pigeonholes, time_limit=0.1)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: count_solutions(33),
        lambda: count_solutions(1001, "rook"),
        lambda: find_solution(1_000_001),
        lambda: iter_solutions(10_001),
        lambda: random_solution(1_000_001),
        lambda: solution_array(22),
        lambda: solution_array(22, fundamental=True),
        lambda: solution_array(100),
        lambda: solution_array(16, "rook"),
        lambda: solution_array(Board(24, [(0, 7)])),
        lambda: solution_array(Board(3000, [(0, 7)])),
    ],
)
def test_limits_are_refused_at_once(mistake):
    with pytest.raises(ValueError, match="limit"):
        mistake()


def test_the_examples_in_the_page_on_boards_run():
    page = "docs/boards.md"
    text = (ROOT / page).read_text(encoding="utf-8").replace("```", "")
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, page, page, 0))
    assert results.attempted > 4
    assert results.failed == 0
