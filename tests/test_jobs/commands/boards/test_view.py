"""The `view` command. The page that it writes is tested in test_jobs/viewer."""

from argparse import ArgumentParser

import pytest
from support import nqueens

from jobs.commands.boards import view
from jobs.viewer.page import page
from nqueens_core import Board
from nqueens_core.errors import InputError


@pytest.fixture
def written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(arguments):
        parser = ArgumentParser()
        view.add_arguments(parser)
        view.execute(parser.parse_args(["--to", "a.html", *arguments.split()]))
        return (tmp_path / "a.html").read_text(encoding="utf-8")

    return write


@pytest.mark.slow
def test_view_reads_a_board_with_blocked_squares_from_stdin(tmp_path):
    nqueens("view", "--board", "-", "--piece", "rook", "--to", tmp_path / "a.html", input=". R .\n. . #\n. . .\n")
    assert (tmp_path / "a.html").read_text(encoding="utf-8") == page(Board(3, [(0, 1)], blocked=[(1, 2)]), "rook")


def test_view_takes_the_size_as_an_argument_or_as_an_option(written, tmp_path):
    (tmp_path / "squares.txt").write_text("b4 d3", encoding="utf-8")
    assert written("8") == written("--n 8") == page(Board(8), "queen")
    assert written("4 --board squares.txt") == page(Board(4, [(0, 1), (1, 3)]), "queen")


def test_view_expands_a_tilde_in_the_path_that_it_writes(written, tmp_path, monkeypatch):
    for home in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(home, str(tmp_path))
    assert written("4 --to ~/a.html") == page(Board(4), "queen")


@pytest.mark.parametrize(
    ("text", "arguments", "piece"),
    [
        (". R .\n. . #\n. . .", "", "rook"),
        ("A quick puzzle\n.r.\n...\n...", "", "rook"),
        (". ♜ .\n. . .\n. . .", "", "rook"),
        ("1R1/3/3", "", "rook"),
        (". R .\n. . .\n. . .", "--piece queen", "queen"),
        ("# r is the row\n. Q .\n. . .\n. . .", "", "queen"),
        ("r = [1, -1, -1]", "", "queen"),
    ],
)
def test_view_shows_the_piece_that_is_drawn_unless_another_is_named(written, tmp_path, text, arguments, piece):
    (tmp_path / "board.txt").write_text(text, encoding="utf-8")
    assert written(f"--board board.txt {arguments}") == page(Board.parse(text, partial=True), piece)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "give a size"),
        ("4 --n 5", "both 4 and 5"),
        ("4 --n 5 --board large.txt", "both 4 and 5"),
        ("0", "size 0"),
        ("-1", "not -1"),
        ("33", "limit of 32"),
        ("--board large.txt", "limit of 32"),
        ("--board absent.txt", "cannot read"),
        ("8 --to large.txt", "must name an .html file"),
        ("8 --to absent/a.html", "cannot write"),
    ],
)
def test_view_writes_nothing_for_bad_input(written, tmp_path, arguments, cause):
    (tmp_path / "large.txt").write_text(str(list(range(33))), encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        written(arguments)
    assert [path.name for path in tmp_path.iterdir()] == ["large.txt"]
