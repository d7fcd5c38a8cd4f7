import json
import os
from argparse import ArgumentParser

import oracle
import pytest
from support import FIXTURES, nqueens, refused

from jobs.commands.boards import board_input, check
from nqueens_core import Board
from nqueens_core.errors import InputError

BOARDS = FIXTURES / "boards"
SIX, SIX_MIRRORED = Board.from_columns([1, 3, 5, 0, 2, 4]), Board.from_columns([4, 2, 0, 5, 3, 1])
FOUR = Board.from_columns([1, 3, 0, 2])


def parsed(*arguments):
    parser = ArgumentParser()
    check.add_arguments(parser)
    return parser.parse_args(list(map(str, arguments)))


def to_complete(path, *arguments):
    """The board as `solve --board` reads it."""
    options = parsed(path, *arguments)
    options.size, options.board = None, options.file
    return board_input.starting_board(options)[0]


@pytest.fixture
def judged(tmp_path, capsys):
    """Runs `check` on a text in this process, and gives its exit code and what it printed."""

    def run(text, *arguments):
        (tmp_path / "board").write_bytes(text.encode())
        return check.execute(parsed(tmp_path / "board", *arguments)), capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("name", "boards", "notation", "exit_code"),
    [
        ("assignment.txt", [SIX], "columns", 0),
        ("atoms.txt", [SIX], "pairs", 0),
        ("blank-cells.csv", [SIX], "grid", 0),
        ("blank-cells.tsv", [SIX], "grid", 0),
        ("comment-after-the-list.txt", [SIX], "columns", 0),
        ("dataframe-printed.txt", [SIX], "matrix", 0),
        ("dataframe.csv", [SIX], "matrix", 0),
        ("grid-then-a-total.txt", [SIX], "grid", 0),
        ("labelled-grid.txt", [SIX], "grid", 0),
        ("label-with-block-in-it.txt", [FOUR], "columns", 0),
        ("matrix-on-one-line.txt", [FOUR], "matrix", 0),
        ("numpy-repr.txt", [SIX], "matrix", 0),
        ("pairs-with-a-note-column.csv", [SIX], "pairs", 0),
        ("pairs.json", [SIX], "pairs", 0),
        ("row-and-column.csv", [SIX], "pairs", 0),
        ("stars-for-queens.txt", [SIX], "grid", 0),
        ("three-lists.txt", [SIX, Board.from_columns(range(6)), SIX_MIRRORED], "columns", 1),
        ("title-with-a-model-name.txt", [FOUR], "columns", 0),
        ("two-boards.json", [SIX, SIX_MIRRORED], "grid", 0),
        ("two-grids.txt", [SIX, SIX_MIRRORED], "grid", 0),
    ],
)
def test_what_other_programs_print(name, boards, notation, exit_code, capsys):
    options = parsed(BOARDS / name)
    assert [board for board, _ in board_input.read_boards(options.file, options)] == boards
    assert check.execute(options) == exit_code
    assert capsys.readouterr().out.count(f"Read as {notation}.") == len(boards)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("atoms-then-count.txt", "line 2: '1' is not a .* pair"),
        ("dataframe-without-index.csv", "line 1: .* could be the header .* --notation columns"),
        ("ellipsis-between-lists.txt", r"line 2: '\.\.\.' stands alone"),
        ("matrix-with-na.csv", "line 1: 'n/a' does not belong"),
        ("message-then-zero.txt", "line 2: .* could be a count.* --n 1"),
        ("title-gives-size.txt", "'n = 8' does not fit the 6x6"),
    ],
)
def test_what_could_pass_for_a_solution_is_refused(name, cause):
    with pytest.raises(InputError, match=cause):
        check.execute(parsed(BOARDS / name))


@pytest.mark.parametrize(
    ("name", "arguments", "squares", "completions"),
    [
        ("pieces-in-title.txt", ["--n", 8], [(7, 0), (6, 2), (5, 4)], 0),
        ("minus-one-for-an-empty-row.txt", [], [(0, 3), (4, 1)], 3),
        ("zero-for-an-empty-row.txt", ["--base", 1], [(0, 3), (4, 1)], 3),
        ("zero-for-an-empty-row.txt", [], enumerate([4, 0, 0, 0, 2, 0, 0, 0]), 0),
    ],
)
def test_boards_to_complete(name, arguments, squares, completions):
    board = to_complete(BOARDS / name, *arguments)
    assert board == Board(8, squares)
    assert len(oracle.solutions(8, given=board.squares)) == completions


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("bracketed-numbers.txt", ["--base", 1]),
        ("squares-as-json-strings.json", ["--n", 6]),
        ("squares-numbered.txt", ["--n", 6]),
    ],
)
def test_whole_boards_are_never_joined(name, arguments):
    options = parsed(BOARDS / name, *arguments)
    boards = [board for board, _ in board_input.read_boards(options.file, options)]
    assert sorted(board.columns() for board in boards) == oracle.solutions(6)
    assert check.execute(options) == 0


def test_rows_that_start_with_a_blocked_square_are_no_comments():
    path = BOARDS / "blocks-among-zeros.txt"
    assert to_complete(path) == Board(5, blocked=[(row, 0) for row in range(4)])
    assert nqueens("solve", "--count", "--board", path).stdout == "2\n"


def test_a_strange_symbol_on_a_board_to_complete_needs_an_option():
    stars = BOARDS / "stars-for-queens.txt"
    with pytest.raises(InputError, match=r"'\*' could be .* --piece-mark, --empty-mark or --blocked-mark"):
        to_complete(stars)
    assert to_complete(stars, "--piece-mark", "*") == SIX
    assert to_complete(stars, "--blocked-mark", "*") == Board(6, blocked=SIX.squares)


def test_a_missing_queen_is_no_solution(judged):
    report = "Not a solution: 7 queens on 8x8, no conflict, 1 queen missing. Read as squares.\n"
    assert judged("b4 c6 a2 d8 e3 f1 g7", "--n", 8) == (1, report)


def test_the_verdict_shows_that_a_hash_sign_is_no_queen(judged):
    assert "0 queens on 4x4, 4 blocked squares" in judged(".#..\n...#\n#...\n..#.")[1]


def test_attacking_pairs_are_named(judged):
    exit_code, report = judged("0 1 2 3")
    assert (exit_code, report.count("attacks")) == (1, 6)
    assert "a4 (0, 0) attacks d1 (3, 3)" in report
    assert judged("0 1 2 3", "--piece", "rook")[0] == 0
    assert "and 49,994,900 more" in judged("0 " * 10_000)[1]


def test_each_board_is_judged_and_duplicates_are_reported(judged):
    assert judged("1 3 0 2\n1 3 0 0\nAgain\n1Q2/3Q/Q3/2Q1") == (
        1,
        "Board 1, line 1: A solution: 4 queens on 4x4, no conflict. Read as columns.\n"
        "Board 2, line 2: Not a solution: 4 queens on 4x4, 1 attacking pair. Read as columns.\n"
        "  a2 (2, 0) attacks a1 (3, 0)\n"
        "Board 3, line 4: A solution: 4 queens on 4x4, no conflict. Read as FEN. The same as board 1.\n"
        "3 boards: 2 solutions, 1 duplicate.\n",
    )
    assert judged("1 3 0 2\n1 3 0 2")[0] == 1


def test_json(judged):
    exit_code, report = judged("1 3 0 2\n1 3 0 0\n2 4 1 3", "--json")
    good = {"line": 1, "notation": "columns", "n": 4, "pieces": 4, "blocked": 0, "solution": True}
    good |= {"attacking_pairs": "0", "attacks": [], "duplicate_of": None}
    bad = good | {"line": 2, "solution": False, "attacking_pairs": "1", "attacks": [[[2, 0], [3, 0]]]}
    boards = [good, bad, good | {"line": 3, "duplicate_of": 1}]
    assert (exit_code, json.loads(report)) == (
        1,
        {"piece": "queen", "solutions": "2", "duplicates": "1", "boards": boards},
    )


@pytest.mark.parametrize("form", ["grid", "columns", "matrix", "fen"])
@pytest.mark.parametrize(("n", "piece"), [(3, "rook"), (4, "rook"), (4, "queen"), (7, "queen")])
def test_all_the_solutions_in_each_format(form, n, piece, judged):
    texts = [Board.from_columns(columns).to_text(form, piece) for columns in oracle.solutions(n, piece)]
    exit_code, report = judged(("\n\n" if form == "grid" else "\n").join(texts), "--piece", piece)
    assert (exit_code, report.splitlines()[-1]) == (0, f"{len(texts)} boards: {len(texts)} solutions, 0 duplicates.")


@pytest.mark.parametrize("form", ["grid", "columns", "matrix", "fen"])
def test_what_solve_prints_check_accepts(form, judged):
    assert judged(nqueens("solve", 14, "--format", form).stdout)[1].startswith("A solution: 14 queens")


def test_a_large_board_through_a_pipe():
    board = nqueens("solve", 100_000, "--format", "columns").stdout
    assert nqueens("check", "-", input=board).stdout.startswith("A solution: 100,000 queens")


def test_a_closed_stdin():
    assert "stdin" in refused("check", "-", preexec_fn=lambda: os.close(0))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "cannot read"),
        (b"", "empty"),
        (b"0 1\n0\n", "board: line 2"),
        (b"1 1 2", "--base 0 or --base 1"),
        (b"1 3 0 2\n2 0 3 9", "line 2: column 9"),
        ("1 3 0 2".encode("utf-16"), "UTF-8"),
    ],
)
def test_bad_input_gets_no_verdict(data, cause, tmp_path, capsys):
    if data is not None:
        (tmp_path / "board").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        check.execute(parsed(tmp_path / "board"))
    assert capsys.readouterr().out == ""


def test_a_huge_file_is_refused(tmp_path):
    with open(tmp_path / "huge", "wb") as file:
        file.truncate(65 << 20)
    assert "64 MiB" in refused("check", tmp_path / "huge")
