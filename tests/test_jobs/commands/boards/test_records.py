"""No answer is lost from a record, and no blocked square is taken for a piece."""

import csv
import io
import json
import random
from argparse import ArgumentParser
from contextlib import suppress

import oracle
import pytest
from support import FIXTURES

from jobs.commands.boards import check, solve
from nqueens_core import Board
from nqueens_core.errors import InputError

BOARDS = FIXTURES / "boards"
RIGHT, WRONG, UNREAD = "right", "wrong", "unread"


def execute(command, *arguments):
    parser = ArgumentParser()
    command.add_arguments(parser)
    return command.execute(parser.parse_args(list(map(str, arguments))))


@pytest.fixture
def marked(tmp_path, capsys):
    """Gives the exit code of `check` for a text, and each board's label and verdict."""

    def run(text):
        (tmp_path / "class").write_bytes(text.encode())
        exit_code = 2
        with suppress(InputError):
            exit_code = execute(check, tmp_path / "class", "--json")
        boards = json.loads(capsys.readouterr().out)["boards"]
        return exit_code, [(b["label"], UNREAD if b["error"] else RIGHT if b["solution"] else WRONG) for b in boards]

    return run


@pytest.mark.parametrize(
    ("name", "exit_code", "verdicts"),
    [
        ("initials.txt", 1, {"C. Ito": RIGHT, "R. Vale": WRONG, "D. Shaw": RIGHT}),
        ("initials.json", 1, {"Ada C": RIGHT, "Bea": WRONG, "Ben R": WRONG}),
        ("numbered-students.json", 1, {"s1001": RIGHT, "s1002": WRONG}),
        ("no-answer.json", 2, {"Ada": RIGHT, "Ben": UNREAD}),
        (
            "two-answers.csv",
            1,
            {"Ada answer1": WRONG, "Ada answer2": RIGHT, "Ben answer1": WRONG, "Ben answer2": RIGHT},
        ),
        ("squares-by-student.csv", 0, {"Ada": RIGHT, "Ben": RIGHT}),
        ("form.csv", 1, {"Ada": RIGHT, "Ben": WRONG}),
        ("class-first.csv", 0, {"Ada": RIGHT, "Ben": RIGHT}),
        ("python-dict.txt", 0, {"O'Neil": RIGHT, "Trueman (late)": RIGHT}),
    ],
)
def test_each_student_gets_a_verdict(name, exit_code, verdicts, marked):
    assert marked((BOARDS / name).read_text(encoding="utf-8")) == (exit_code, list(verdicts.items()))


def test_a_bad_size_costs_only_its_own_board(marked):
    assert marked((BOARDS / "one-bad-size.json").read_text(encoding="utf-8")) == (2, [(None, UNREAD), (None, RIGHT)])


@pytest.mark.parametrize(
    ("name", "cause"),
    [("blocked-as-a-string.json", "'blocked': only a grid"), ("unknown-key.json", "'unavailable' may hold blocked")],
)
def test_solve_refuses_squares_that_may_be_blocked(name, cause):
    with pytest.raises(InputError, match=cause):
        execute(solve, "--count", "--board", BOARDS / name)


@pytest.mark.slow
def test_a_size_may_stand_above_a_small_grid(capsys):
    execute(solve, "--count", "--piece", "rook", "--board", BOARDS / "size-3.txt")
    assert capsys.readouterr().out == "2\n"


SQUARES = ["b4", "b4 d3", "(0,1) (1,3)", [[0, 1]], ["b4"], [1, -1, -1, -1], [[False, True, False, False]] * 4]
SQUARES += [{"row": 0, "col": 1}, [{"row": 0, "col": 1}], {"row": [0], "col": [1]}, {"0": 1}, {"at": [[0, 1]]}]


@pytest.mark.parametrize("squares", SQUARES, ids=str)
@pytest.mark.parametrize("pieces", [{}, {"queens": [-1, -1, 0, -1]}], ids=["alone", "beside the pieces"])
def test_squares_under_an_unknown_key_are_neither_pieces_nor_notes_in_a_puzzle(squares, pieces):
    puzzle = {"n": 4, "unavailable": squares, **pieces}
    for text in json.dumps(puzzle), json.dumps({"board": puzzle}), str(puzzle):
        with pytest.raises(ValueError, match=r"may hold blocked squares.* call it 'queens'"):
            Board.parse_all(text, partial=True)


def test_a_square_is_tried_on_a_board_whose_size_is_given_further_in():
    with pytest.raises(ValueError, match="if this is a note, take it out"):
        Board.parse_all('{"board": {"n": 20, "queens": [[0, 1]]}, "unavailable": "t20"}', partial=True)


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        ('{"name": "Ada", "answer": "2413", "year": 2013}', {"Ada": RIGHT}),
        ('{"name": "Ada", "answer": "2413", "retry": "1 2 3 4"}', {"Ada answer": RIGHT, "Ada retry": WRONG}),
        ('{"q": [1, 3, 0, 2], "solver": "dfs"}', {"q": RIGHT, "solver": UNREAD}),
        ('{"Ada": {"answer": "2413"}, "Ben": null}', {"Ada": RIGHT, "Ben": UNREAD}),
        ('{"Ada": "2413", "N": "1 2 3 4"}', {"Ada": RIGHT, "N": WRONG}),
        ('{"row": [0, 1, 2, 3], "col": [1, 3, 0, 2], "Bea": [0, 0, 0, 0]}', {None: RIGHT, "Bea": WRONG}),
        ("name,answer\nAda,2413\nBen,no answer", {"Ada": RIGHT, "Ben": UNREAD}),
        ("name,answer,answer\nAda,2413,1234", {"Ada answer": RIGHT, "Ada answer 3": WRONG}),
        ("name,first try,answer\nAda,1 2 3 4,2413", {"Ada first try": WRONG, "Ada answer": RIGHT}),
        ("First name,Last name,Board size,Student answer\nAda,Byron,4,b4 d3 a2 c1", {"Ada Byron": RIGHT}),
        ("name;answer;mark;sent\nAda;2413;9,5;2026-12-01T10:00:01Z", {"Ada": RIGHT}),
        ("student,row,col\nAda,0,1\nADA,1.0,3.0\nAda,2,0\nada,3,2", {"Ada": RIGHT}),
        (
            "Ada: 2413\nFen Li: no idea\nDate Kato: 1111\nTime taken: 3 s",
            {"Ada": RIGHT, "Fen Li": UNREAD, "Date Kato": UNREAD},
        ),
        (
            "name,row,col\nAda,0,1\nAda,1,3\nAda,2,0\nAda,3,2\nBen,,\nCy,no answer,",
            {"Ada": RIGHT, "Ben": UNREAD, "Cy": UNREAD},
        ),
        ("when,who,answer\n2026/12/01 10:00,ada99,2413", {"2026/12/01 10:00 ada99": RIGHT}),
    ],
)
def test_what_is_judged_and_what_labels_it(text, verdicts, marked):
    assert marked(text)[1] == list(verdicts.items())


def test_a_note_that_is_taken_for_an_answer_says_how_to_prevent_that():
    with pytest.raises(ValueError, match="call the board beside it 'queens'"):
        Board.parse_all('{"q": [1, 3, 0, 2], "solver": "dfs"}')


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{'Ada': [1, 3, 0, 2],\n'Ada': None}", "line 2: the key 'Ada' stands twice"),
        ("{'Ada': [1, 3, 0, 2],\n'Ben': [2, 0", "line 2: not a dict as Python prints it .* cut short"),
        ("{'Ada': print(1, 3, 0, 2)}", "line 1: .* more than plain numbers"),
        ("{'a':" * 100_000, "line 1: "),
    ],
    ids=["a key twice", "cut short", "a call", "deep"],
)
def test_a_faulty_python_dict_is_refused_with_its_line(text, cause):
    with pytest.raises(ValueError, match=cause):
        Board.parse_all(text)


NAMES = ["C. Ito", "R. Vale", "Ada C", "Ben R", "Ann Row", "Col Bell", "ada", "홍길동", "김 R", "李", "Zoë", "O'Neil"]
NAMES += ["Jo Wall", "s1001", "1002", "student 3", "van der Berg", "a.b@school.example", "Trueman (late)", "Noor None"]
NAME_KEYS = ["name", "Name", "student", "ID", "label"]
NOTES = {"Timestamp": "2026-12-01 10:00:01", "class": "7B", "year": 2013, "course": "cs101", "remark": "no answer yet"}
NOT_ANSWERS = ["", "no idea", "no answer", "?", None, "2 4 1 99"]


def as_lines(answers, rng):
    return "".join(f"{name}: {'' if answer is None else answer}\n" for name, answer in answers.items())


def as_records(answers, rng, board_keys):
    """With notes, in any order."""
    name_key, board_key = rng.choice(NAME_KEYS), rng.choice(board_keys)
    notes = dict(rng.sample(sorted(NOTES.items()), rng.randrange(4)))
    keys = rng.sample([name_key, board_key, *notes], len(notes) + 2)
    records = ({name_key: name, board_key: answer, **notes} for name, answer in answers.items())
    return [{key: record[key] for key in keys} for record in records]


def as_a_table(answers, rng):
    records = as_records(answers, rng, ["answer", "Solution 1", "Student answer", "Your solution for the queens"])
    text = io.StringIO()
    writer = csv.DictWriter(text, records[0], delimiter=rng.choice(",;\t"))
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


def as_a_value(answers, rng):
    records = as_records(answers, rng, ["answer", "Queens", "solution_2"])
    nested = {name: {"answer": answer} for name, answer in answers.items()}
    return rng.choice([answers, answers, records, nested, {"teacher": "Ms Ito", "7B": records}, {"answers": answers}])


def as_json(answers, rng):
    return json.dumps(as_a_value(answers, rng), indent=rng.choice([None, 1]), ensure_ascii=rng.random() < 0.5)


def as_python(answers, rng):
    keyed_by_number = {int(name) if name.isdecimal() else name: answer for name, answer in answers.items()}
    return repr(as_a_value(keyed_by_number, rng))


def written(columns, name, rng):
    digits = "".join(str(column + 1) for column in columns)
    pairs = " ".join(map(str, enumerate(columns)))
    forms = [columns, tuple(columns), " ".join(digits), digits, int(digits)]
    return rng.choice(forms if name == "Col Bell" else [*forms, pairs])  # `Col` may say that the column comes first


@pytest.mark.slow
@pytest.mark.parametrize("write", [as_lines, as_a_table, as_json, as_python])
def test_a_class_passes_until_any_one_answer_is_spoiled_and_then_that_student_is_named(write, marked):
    rng, solutions = random.Random(41), {n: oracle.solutions(n) for n in (5, 6, 7)}
    for seed in range(150):
        n, names = rng.choice([5, 6, 7]), rng.sample(NAMES, rng.randint(2, 4))
        boards = dict(zip(names, rng.sample(solutions[n], len(names)), strict=True))
        answers = {name: written(columns, name, rng) for name, columns in boards.items()}
        text = write(answers, random.Random(seed))
        exit_code, verdicts = marked(text)
        assert (exit_code, len(verdicts)) == (0, len(names)), text

        student = rng.choice(names)
        spoiled = rng.choice([written(list(range(n)), student, rng), rng.choice(NOT_ANSWERS)])
        text = write(answers | {student: spoiled}, random.Random(seed))
        exit_code, verdicts = marked(text)
        failed = [label for label, verdict in verdicts if verdict != RIGHT]
        assert (exit_code != 0, len(verdicts), len(failed)) == (True, len(names), 1), text
        assert failed[0].endswith(student), text
