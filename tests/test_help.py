"""What `help()` and a type checker tell a user."""

import inspect
import re
import subprocess
import sys
from typing import get_args, get_origin

import pytest
from support import ROOT

import jobs
import nqueens_core
from nqueens_core.counting.registry import METHODS


def public_things():
    for package in (jobs, nqueens_core):
        for name in package.__all__:
            if not get_origin(thing := getattr(package, name)):  # a Literal type can have no docstring of its own
                yield name, thing
                members = vars(thing).items() if inspect.isclass(thing) else ()
                for member, value in members:
                    if not member.startswith("_") and (inspect.isroutine(value) or isinstance(value, property)):
                        yield f"{name}.{member}", value


def test_every_public_name_has_a_docstring():
    things = dict(public_things())
    assert {"count", "Report.ok", "Board.toggle", "Board.from_rows"} <= things.keys()
    assert [name for name, thing in things.items() if not thing.__doc__] == []


def test_the_type_of_a_method_names_every_method():
    assert get_args(jobs.Method) == ("auto", *METHODS)


PROGRAM = """\
import jobs
from nqueens_core import Board, Piece, Symmetry, count_solutions
def right(piece: Piece, symmetry: Symmetry, method: jobs.Method) -> None:
    count_solutions(8, piece, symmetry=symmetry), jobs.count(8, piece="rook", method=method)
Board(8).is_solution("bishop")
count_solutions(8, symmetry="mirror")
jobs.count(8, piece="bishop")
jobs.estimate(8, method="guess")
"""


@pytest.mark.slow
def test_mypy_refuses_a_name_that_is_no_piece_symmetry_or_method(tmp_path):
    (path := tmp_path / "program.py").write_text(PROGRAM, encoding="utf-8")
    ended = subprocess.run([sys.executable, "-m", "mypy", path], cwd=ROOT, capture_output=True, text=True)
    faults = re.findall(r"program.py:(\d+): error", ended.stdout)
    assert faults == ["5", "6", "7", "8"], ended.stdout + ended.stderr
