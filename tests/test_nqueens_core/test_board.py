import pickle
import random
import subprocess
import sys
from collections import Counter
from itertools import product
from xml.etree import ElementTree

import numpy as np
import oracle
import pytest

from nqueens_core import Board
from nqueens_core.drawing import FORMS


def random_boards(count):
    rng = random.Random(5)
    for _ in range(count):
        n = rng.randrange(8)
        squares = list(product(range(n), repeat=2))
        yield Board(n, rng.sample(squares, min(n * n, rng.choice([2, n, n, rng.randint(0, n * n)]))))


def test_every_conflict_check_equals_the_oracle():
    corner_diagonals = [
        Board(4, pair) for pair in ([(0, 2), (1, 3)], [(2, 0), (3, 1)], [(0, 1), (1, 0)], [(2, 3), (3, 2)])
    ]
    for board in [*corner_diagonals, *random_boards(600)]:
        n, crowded = board.n, []
        for index, indices, at, anywhere in [
            (lambda r, c: r, range(n), board.has_row_conflict_at, board.has_any_row_conflicts),
            (lambda r, c: c, range(n), board.has_col_conflict_at, board.has_any_col_conflicts),
            (
                lambda r, c: c - r,
                range(1 - n, n),
                board.has_major_diagonal_conflict_at,
                board.has_any_major_diagonal_conflicts,
            ),
            (
                lambda r, c: c + r,
                range(2 * n - 1),
                board.has_minor_diagonal_conflict_at,
                board.has_any_minor_diagonal_conflicts,
            ),
        ]:
            expected = {i: [index(*square) for square in board.squares].count(i) > 1 for i in indices}
            assert {i: at(i) for i in indices} == expected
            assert anywhere() == any(expected.values())
            crowded += [square for square in product(range(n), repeat=2) if expected[index(*square)]]
        for square in product(range(n), repeat=2):
            assert board.has_any_queen_conflicts_on(*square) == (square in crowded)
        for piece, anywhere in (("queen", board.has_any_queens_conflicts), ("rook", board.has_any_rooks_conflicts)):
            pairs = oracle.attacking_pairs(board.squares, piece)
            assert (board.conflicts(piece), board.count_conflicts(piece), anywhere()) == (
                pairs,
                len(pairs),
                bool(pairs),
            )
            assert board.is_solution(piece) == (len(board.squares) == n and not pairs)


@pytest.mark.parametrize("text", ["0 1 2 3", "3 2 1 0"])
def test_a_full_diagonal_suits_rooks_but_not_queens(text):
    assert len(Board.parse(text).conflicts()) == 6
    assert Board.parse(text).is_solution("rook")


def test_a_board_comes_back_from_each_of_its_forms():
    for board in random_boards(200):
        assert eval(repr(board)) == Board.from_rows(board.rows()) == pickle.loads(pickle.dumps(board)) == board
        for form, piece in product(["grid", "matrix", "fen"] if board.n > 1 else ["matrix"], ["queen", "rook"]):
            assert Board.parse(board.to_text(form, piece)) == board
    blocked = Board(3, [(1, 1)], blocked=[(0, 0), (0, 1), (0, 2)])
    assert str(blocked) == "# # #\n. Q .\n. . ."
    assert eval(repr(blocked)) == Board.parse(str(blocked)) == blocked


def test_a_puzzle_comes_back_equal_from_each_form_or_is_not_written():
    rng, written = random.Random(41), Counter()
    sizes_and_squares = [(n, rng.choice([1, 2, n, 3 * n * n])) for n in rng.choices(range(1, 12), k=300)]
    for n, tries in [*sizes_and_squares, (100_000, 5000)]:
        squares = list(dict.fromkeys((rng.randrange(n), rng.randrange(n)) for _ in range(tries)))
        given = rng.randrange(min(n, 2000))
        puzzle = Board(n, squares[:given], blocked=squares[given:])
        for form in FORMS.keys() - {"svg"}:
            try:
                text = puzzle.to_text(form, rng.choice(["queen", "rook"]))
            except ValueError:
                assert form != "csplib"
                continue
            written[form] += 1
            assert Board.parse(text, partial=True) == puzzle, (form, text)
    assert written["csplib"] > written["grid"] > written["fen"] > 50


@pytest.mark.parametrize("form", ["fen", "matrix"])
def test_a_form_with_no_blocked_squares_takes_only_a_finished_board(form):
    with pytest.raises(ValueError, match="use grid or csplib"):
        Board(2, [(0, 0)], blocked=[(0, 1)]).to_text(form)
    assert Board(2, [(0, 0), (1, 1)], blocked=[(0, 1)]).to_text(form) == Board.from_columns([0, 1]).to_text(form)


def test_a_board_is_immutable():
    board = Board(4, [(0, 1)])
    assert board.toggle(2, 2).squares == ((0, 1), (2, 2))
    assert len({board, board.toggle(0, 1).toggle(0, 1)}) == 1
    with pytest.raises(AttributeError):
        board.n = 5


def test_symmetries_equal_numpy():
    def picture(board):
        return np.array(board) + 2 * np.array(Board(board.n, board.blocked))

    for pieces in random_boards(100):
        board = Board(pieces.n, pieces.squares[::2], blocked=pieces.squares[1::2])
        expected = [
            np.rot90(side, -turns) for side in (picture(board), np.fliplr(picture(board))) for turns in range(4)
        ]
        assert np.array_equal([picture(image) for image in board.images()], expected)
        assert [board.rotated(), board.rotated(-1), board.mirrored()] == [board.images()[i] for i in (1, 3, 4)]
        (canonical,) = {image.canonical() for image in board.images()}
        assert canonical in board.images()
        assert canonical.squares == min(image.squares for image in board.images())


def test_numpy_takes_a_board_as_its_matrix():
    board = Board(2, [(0, 1)], blocked=[(1, 1)])
    assert np.array(board).tolist() == [[0, 1], [0, 0]]
    assert (np.array(board).dtype, np.array(board, dtype=bool).dtype) == (int, bool)
    assert np.array(Board(0)).shape == (0, 0)
    with pytest.raises(ValueError, match="copy"):
        np.array(board, copy=False)


@pytest.mark.slow
def test_a_board_needs_no_large_library():
    program = (
        "import sys; from nqueens_core import Board; Board.parse('1 3 0 2').canonical();"
        "assert not {'numpy', 'numba', 'pandas'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_the_picture_marks_attacking_pairs():
    picture = ElementTree.fromstring(Board(5, [(0, 0), (2, 2), (1, 4)])._repr_svg_())
    assert [item.get("d") for item in picture if item.get("class") == "attack"] == ["M0.5 0.5L2.5 2.5"]
    assert [item.get("fill") for item in picture if item.get("class") == "piece"] == ["#c62828", "#222", "#c62828"]


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: Board(-1), "0 or more"),
        (lambda: Board(2.5), "whole number"),
        (lambda: Board([[0, 1], [1, 0]]), "from_rows for a matrix"),
        (lambda: Board(np.eye(2)), "from_rows for a matrix"),
        (lambda: Board(1_000_001), "limit"),
        (lambda: Board(4, [(4, 0)]), "off the"),
        (lambda: Board(4, [(0, -1)]), "off the"),
        (lambda: Board(4, [1, 2]), "row, column"),
        (lambda: Board(4, [(0, 0)], blocked=[(0, 0)]), "blocked"),
        (lambda: Board(4, blocked=[(0, 0)]).toggle(0, 0), "blocked"),
        (lambda: Board(2, [(0, 0), (0, 1)]).columns(), "one piece in each row"),
        (lambda: Board.from_rows([[0, 1], [0]]), "row 1 has 1"),
        (lambda: Board.from_rows([[2]]), "0 or 1"),
        (lambda: Board(4).has_major_diagonal_conflict_at(-4), "no major diagonal"),
        (lambda: Board(4).conflicts("bishop"), "bishop"),
        (lambda: Board(5000).rows(), r"limit.*columns\(\)"),
        (lambda: Board(5000).to_text(), "form='columns'"),
        (lambda: Board(4).rotated(0.5), "quarter_turns"),
    ],
)
def test_a_bad_argument_to_a_board_is_refused_by_name(mistake, cause):
    with pytest.raises(ValueError, match=cause):
        mistake()
