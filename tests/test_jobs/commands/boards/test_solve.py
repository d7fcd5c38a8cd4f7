import doctest
import re
import subprocess

import oracle
import pytest
from support import FIXTURES, QUEENS, ROOT, command, nqueens, refused

from nqueens_core import Board, random_solution

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("form", ["grid", "columns", "matrix", "fen", "csplib"])
def test_what_solve_prints_check_accepts(form):
    board = nqueens("solve", 14, "--format", form).stdout
    assert nqueens("check", "-", input=board).stdout.startswith("A solution: 14 queens")


def test_a_board_of_100000_goes_from_solve_to_check():
    board = nqueens("solve", 100_000, "--format", "columns").stdout
    assert oracle.is_queens_solution(list(map(int, board.split())))
    nqueens("check", "-", input=board)


def test_solve_lists_and_counts_the_completions_of_a_file(tmp_path):
    (tmp_path / "board").write_bytes(b"\xef\xbb\xbfletting n = 8\r\nletting init = [[4, 1], [3, 3]]")
    listed = nqueens("solve", "--board", tmp_path / "board", "--all").stdout.split("\n\n")
    assert [Board.parse(text).columns() for text in listed] == oracle.solutions(8, given=[(4, 1), (3, 3)])
    assert nqueens("solve", "--board", tmp_path / "board", "--count").stdout == "2\n"


def test_a_drawn_rook_is_a_rook_unless_another_piece_is_named():
    count = "solve", "--board", FIXTURES / "boards" / "one-rook.txt", "--count"
    assert nqueens(*count).stdout == "6\n"
    assert nqueens(*count, "--piece", "queen").stdout == "1\n"


def test_solve_counts_and_exits_1_where_there_is_no_solution():
    assert nqueens("solve", 3, "--count").stdout == "0\n"
    assert nqueens("solve", 8, "--count", "--fundamental").stdout == "12\n"
    assert nqueens("solve", 3, exits=1).stdout == nqueens("solve", 3, "--all", exits=1).stdout == ""


def test_solve_counts_symmetric_solutions():
    assert nqueens("solve", 12, "--count", "--symmetry", "half-turn").stdout == "80\n"
    assert nqueens("solve", 8, "--count", "--symmetry", "quarter_turn", "--piece", "rook").stdout == "12\n"


@pytest.mark.soak
@pytest.mark.timeout(1800)
def test_workers_count_symmetric_solutions():
    assert nqueens("solve", 24, "--count", "--symmetry", "half-turn").stdout == "11675080\n"


def test_workers_count_a_board_with_blocked_squares():
    """Only the left half of the first row is open, which leaves one solution of each mirror pair."""
    blocks = [[1, column] for column in range(10, 19)]
    counted = nqueens("solve", "--board", "-", "--count", input=f"letting n = 18\nletting blocks = {blocks}")
    assert counted.stdout == f"{QUEENS[18] // 2}\n"


def test_solve_prints_fundamental_and_random_solutions():
    listed = nqueens("solve", 8, "--all", "--fundamental", "--format", "columns").stdout.splitlines()
    assert [list(map(int, line.split())) for line in listed] == oracle.canonical(oracle.solutions(8))
    assert nqueens("solve", 30, "--random", "--seed", 5).stdout == f"{random_solution(30, seed=5)}\n"


@pytest.mark.parametrize(("mode", "exits", "output"), [("--random", 1, ""), ("--count", 0, "0\n")])
def test_given_pieces_that_attack_each_other_are_named(mode, exits, output):
    board = "letting n = 8\nletting init = [[0, 0], [1, 4], [3, 3]]"
    ended = nqueens("solve", "--board", "-", mode, input=board, exits=exits)
    assert ended.stdout == output
    assert [line for line in ended.stderr.splitlines() if " attacks " in line] == ["(0, 0) attacks (3, 3)"]


def test_solve_says_what_it_read_and_names_the_skipped_lines():
    ended = nqueens("solve", "--board", "-", "--count", input="Sheet 7\nR..\n.#.\n..#")
    assert ended.stdout == "1\n"
    assert ended.stderr.splitlines()[:2] == [
        "Read a board of 3x3 with 1 given rook and 2 blocked squares.",
        "Skipped 1 line with a digit: 1.",
    ]


def test_the_options_that_are_named_for_a_matrix_read_it_as_allowed_or_as_blocked_squares():
    count, matrix = ("solve", "--board", "-", "--count", "--piece", "rook"), "1,1,0\n0,1,1\n1,0,1"
    allowed, blocked = re.findall(r"square, give (.*)\.", nqueens(*count, input=matrix).stderr)
    assert [nqueens(*count, *options.split(), input=matrix).stdout for options in (allowed, blocked)] == ["2\n", "1\n"]


def test_only_the_first_attacking_pairs_are_named():
    assert (
        "and 49,994,990 more"
        in nqueens("solve", "--board", "-", "--count", "--notation", "columns", input="0 " * 10_000).stderr
    )


@pytest.mark.parametrize("arguments", [(30, "--count"), (40, "--all"), (100, "--all")])
def test_solve_exits_3_at_its_time_limit(arguments):
    assert "Ran out of time" in nqueens("solve", *arguments, "--time-limit", 0.5, exits=3).stderr


def test_a_reader_that_stops_early_ends_solve_quietly():
    nqueens("solve", 4, "--all")  # so that it has nothing to say about compiling
    arguments = command("solve", 16, "--all", "--format", "columns")
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"0 2 4 1 ")
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("solve", "give a size"),
        ("solve 1000001", "limit of 1,000,000"),
        ("solve 5000", "--format columns"),
        ("solve 8 --all --format svg", "one board"),
        ("solve 8 --all --format csplib", "one board"),
        ("solve 8 --time-limit 0", "--time-limit must be a positive"),
        ("solve -1", "0 or more"),
        ("solve 8 --fundamental", "needs --all"),
        ("solve 8 --all --symmetry half-turn", "needs --count"),
        ("solve 8 --seed 1", "needs --random"),
        ("solve 8 --random --all", "not allowed"),
        ("solve --board - --all --fundamental", "only an empty board"),
    ],
)
def test_solve_refuses_bad_options_by_name(arguments, cause):
    assert cause in refused(*arguments.split(), input="letting n = 8\nletting init = [[0, 0], [1, 1]]")


def test_the_recipes_in_boards_md_give_what_the_oracle_gives():
    text = (ROOT / "docs" / "boards.md").read_text(encoding="utf-8")
    recipes = text[text.index("## Recipes") :].replace("```", "")
    examples = doctest.DocTestParser().get_doctest(recipes, {}, "recipes", "boards.md", 0)
    assert doctest.DocTestRunner().run(examples, clear_globs=False).failed == 0
    made = examples.globs
    assert [board.columns() for board in made["first"]] == oracle.solutions(8)[:3]
    assert oracle.solutions(8, given=made["puzzle"].squares) == [made["solution"].columns()]
    assert len(made["puzzle"].squares) < 4
    for columns in oracle.solutions(8):
        assert made["solves"](Board.from_columns(columns), made["puzzle"]) == (columns == made["solution"].columns())
    assert not made["solves"](made["solution"], Board(8, blocked=made["solution"].squares[:1]))
