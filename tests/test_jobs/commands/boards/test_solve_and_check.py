import subprocess

import oracle
import pytest
from support import QUEENS, command, nqueens, refused

from nqueens_core import Board


@pytest.mark.parametrize("form", ["grid", "columns", "matrix", "fen"])
def test_what_solve_prints_check_accepts(form):
    board = nqueens("solve", 14, "--format", form).stdout
    assert nqueens("check", "-", input=board).stdout.startswith("A solution: 14 queens")


def test_a_large_board():
    board = nqueens("solve", 100_000, "--format", "columns").stdout
    assert oracle.is_queens_solution(list(map(int, board.split())))
    nqueens("check", "-", input=board)


def test_a_missing_queen_is_no_solution():
    report = nqueens("check", "-", "--n", 8, input="b4 c6 a2 d8 e3 f1 g7", exits=1).stdout
    assert report == "Not a solution: 7 queens on 8x8, no conflict, 1 queen missing.\n"


def test_attacking_pairs_are_named():
    report = nqueens("check", "-", input="0 1 2 3", exits=1).stdout
    assert "a4 (0, 0) attacks d1 (3, 3)" in report
    assert report.count("attacks") == 6
    nqueens("check", "-", "--piece", "rook", input="0 1 2 3")
    assert "and 49,994,900 more" in nqueens("check", "-", input="0 " * 10_000, exits=1).stdout


def test_completing_a_file(tmp_path):
    (tmp_path / "board").write_bytes(b"\xef\xbb\xbfletting n = 8\r\nletting init = [[4, 1], [3, 3]]")
    listed = nqueens("solve", "--board", tmp_path / "board", "--all").stdout.split("\n\n")
    assert [Board.parse(text).columns() for text in listed] == oracle.solutions(8, given=[(4, 1), (3, 3)])
    assert nqueens("solve", "--board", tmp_path / "board", "--count").stdout == "2\n"


def test_counts_and_no_solution():
    assert nqueens("solve", 3, "--count").stdout == "0\n"
    assert nqueens("solve", 16, "--count").stdout == f"{QUEENS[16]}\n"
    assert nqueens("solve", 3, exits=1).stdout == nqueens("solve", 3, "--all", exits=1).stdout == ""


@pytest.mark.parametrize("arguments", [(30, "--count"), (100, "--all")])
def test_the_time_limit(arguments):
    assert "Ran out of time" in nqueens("solve", *arguments, "--time-limit", 0.5, exits=3).stderr


def test_a_reader_that_stops_early_ends_it_quietly():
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
        ("solve 8 --time-limit 0", "positive"),
        ("check absent", "cannot read absent"),
        ("check empty", "empty"),
        ("check ragged", "ragged: line 2"),
        ("check utf16", "UTF-8"),
        ("check huge", "64 MiB"),
    ],
)
def test_bad_input(arguments, cause, tmp_path):
    for name, data in {"empty": b"", "ragged": b"0 1\n0\n", "utf16": "1 3 0 2".encode("utf-16")}.items():
        (tmp_path / name).write_bytes(data)
    with open(tmp_path / "huge", "wb") as file:
        file.truncate(65 << 20)
    assert cause in refused(*arguments.split(), cwd=tmp_path)
