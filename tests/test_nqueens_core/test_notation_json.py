"""In JSON, white space and the order of keys never matter."""

import json
import random

import pytest

from nqueens_core import Board
from nqueens_core.notation import Hints, Reading, Survey, reader

FOUR, OTHER = Board.from_columns([1, 3, 0, 2]), Board.from_columns([2, 0, 3, 1])
NAMES = ["Ada", "Jo Wall", "Zoë", "b4", "Bob 2013", 'O\'Neil, "Al" [2', "n = 9", "# 1 3 0 2 // x"]
NOTES = {"count": 2, "ms": 0.25, "year": 2013, "seed": 1302, "valid": True, "error": None, "took": "9:03 (late}"}
NOTES |= {"course": "cs101", "solver": {"name": "x", "version": 3}, "tags": ["fast", "my own"], "warnings": []}


def entries(text, **options):
    return list(reader.read_all(text, Hints(**options), Survey()))


def with_notes(rng, members):
    items = [*members.items(), *rng.sample(list(NOTES.items()), rng.randrange(4))]
    return dict(rng.sample(items, len(items)))


def written(rng, columns):
    n, squares = len(columns), rng.sample(list(enumerate(columns)), len(columns))
    row_key, column_key = rng.choice([("row", "col"), ("Row", "Column"), ("r", "c"), ("queen_row", "queenCol")])
    square_notes = rng.choice([{}, {"turn": 7}, {"note": "moved, twice"}])
    grid = ["".join("·♛"[column == at] for at in range(n)) for column in columns]
    objects = [[(row_key, row), (column_key, column), *square_notes.items()] for row, column in squares]
    return rng.choice(
        [
            columns,
            [column + 1 for column in columns],
            [[int(column == at) for at in range(n)] for column in columns],
            grid,
            list(map(list, grid)),
            squares,
            dict(squares),
            [dict(rng.sample(items, len(items))) for items in objects],
            with_notes(rng, {row_key: [row for row, _ in squares], column_key: [column for _, column in squares]}),
        ]
    )


def dumped(rng, value, on_one_line=False):
    indent = None if on_one_line else rng.choice([None, 0, 1, 4, "\t"])
    separators = rng.choice([(",", ":"), (", ", ": "), (" , ", " : ")])
    text = json.dumps(value, indent=indent, separators=separators, ensure_ascii=rng.random() < 0.5)
    return "".join(line + rng.choice(["\n", "\r\n", "\n", "\n\n\n"]) for line in text.split("\n"))


@pytest.mark.slow
def test_boards_come_back_with_their_names_whatever_the_indent_the_order_and_the_notes():
    rng = random.Random(35)
    for _ in range(300):
        n, names = rng.randint(4, 11), rng.sample(NAMES, rng.randint(1, 3))
        first = rng.sample(range(n), n)
        boards = [first[turn:] + first[:turn] for turn in range(len(names))]  # they differ, so none draws another
        records = [
            with_notes(rng, {"name": name, rng.choice(["answer", "Queens 2"]): written(rng, columns)})
            for name, columns in zip(names, boards, strict=True)
        ]
        text = rng.choice(
            [
                dumped(rng, records),
                dumped(rng, with_notes(rng, {"n": n, "results": records})),
                "".join(dumped(rng, record, on_one_line=True) for record in records),
            ]
        )
        assert Board.parse_all(text) == list(map(Board.from_columns, boards)), text
        assert [entry.label for entry in entries(text)] == names, text
        assert Board.parse(dumped(rng, written(rng, boards[0]))) == Board.from_columns(boards[0])


@pytest.mark.parametrize(
    "text",
    [  # as pandas 3.1 writes a frame of col and row, in each orient
        '{"col":{"0":3,"1":1,"2":0},"row":{"0":1,"1":0,"2":2}}',
        '{"col":{"0":3.0,"1":1.0,"2":0.0},"row":{"0":1.0,"1":0.0,"2":2.0}}',
        '{"0":{"col":3,"row":1},"1":{"col":1,"row":0},"2":{"col":0,"row":2}}',
        '[{"col":3,"row":1},{"col":1,"row":0},{"col":0,"row":2}]',
        '{"col":3,"row":1}\n{"col":1,"row":0}\n{"col":0,"row":2}\n',
        '{"columns":["col","row"],"index":[0,1,2],"data":[[3,1],[1,0],[0,2]]}',
        '{"schema":{"fields":[{"name":"index","type":"integer"},{"name":"col","type":"integer"},'
        '{"name":"row","type":"integer"}],"primaryKey":["index"],"pandas_version":"1.4.0"},'
        '"data":[{"index":0,"col":3,"row":1},{"index":1,"col":1,"row":0},{"index":2,"col":0,"row":2}]}',
    ],
)
def test_a_frame_from_pandas_keeps_its_rows_and_columns_apart(text):
    assert Board.parse(text, n=4) == Board(4, [(0, 1), (1, 3), (2, 0)])


@pytest.mark.parametrize(
    ("value", "labels"),
    [
        ({"Ben": [2, 0, 3, 1], "Ada": [1, 3, 0, 2]}, ["Ada", "Ben"]),
        ({"Ada": [1, 3, 0, 2], "Ben": "3 1 4 2", "Total": 2}, ["Ada", "Ben"]),
        ({"Ada": "2413", "Ben": 3142}, ["Ada", "Ben"]),
        ({"10": "3142", "9": "2413"}, ["9", "10"]),
        ([["Ada", [1, 3, 0, 2]], ["Ben", [2, 0, 3, 1]]], ["Ada", "Ben"]),
        ([{"id": 1, "answer": "2413", "year": 2013}, {"id": 2, "answer": "2Q1/Q3/3Q/1Q2"}], ["1", "2"]),
        ([{"q": [1, 3, 0, 2]}, {"q": "3142"}, {"count": 2}], ["q", "q"]),
        ([{"n": 4}, "b4 d3 a2 c1", str(OTHER)], ["", ""]),
        (["2413", "3142"], ["", ""]),
        ([{"rows": 4, "cols": 4, "board": board.rows()} for board in (FOUR, OTHER)], ["", ""]),
        (
            [["solution", "col", "row"], *([1, c, r] for r, c in FOUR.squares), *([2, c, r] for r, c in OTHER.squares)],
            ["board 1", "board 2"],
        ),
    ],
)
def test_two_boards_and_their_labels(value, labels):
    for text in json.dumps(value), json.dumps(value, indent=1, sort_keys=True):
        assert Board.parse_all(text) == [FOUR, OTHER]
        assert [entry.label for entry in entries(text)] == labels


def test_json_may_stand_among_titles_labels_and_other_boards():
    text = 'Class 3\n#1 {"q": [1, 3, 0, 2]}\n#2 {\n"q": [2, 0, 3, 1]\n}  # late\n#3 1 3 0 2'
    assert Board.parse_all(text) == [FOUR, OTHER, FOUR]
    assert [(entry.label, entry.line) for entry in entries(text)] == [("#1 q", 2), ("#2 q", 4), ("#3", 6)]


def test_a_poor_answer_costs_only_itself_and_is_named_with_its_line():
    answers = [[1, 3, 0, 2], None, "no idea", [], [1, 3, 0, 9], True, [2, 0, 3, 1]]
    records = [{"name": "[", "answer": answer} for answer in answers] + [{"name": "Di"}]
    found = entries("[\n" + ",\n".join(map(json.dumps, records)) + "\n]")
    assert [entry.line for entry in found] == list(range(2, 10))
    assert [isinstance(entry, Reading) for entry in found] == [True, *[False] * 5, True, False]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"Ada": [1, 3, 0, 2],\n"Ada": [2, 0, 3, 1]}', "line 2: the key 'Ada' stands twice"),
        ('{"Ada": [1, 3, 0, 2], "Ben": []}', "the board is blank"),
        ("[[1, 3, 0, 2], 1]", "could be a count, or no board"),
        ('[\n[1, 3, 0, 2],\n\n\n[2, 0, "x", 1]]', "line 5: 'x' is not a column number$"),
        ('[[0, 1, "Ada", "ok"], [1, 3, "Ada", "ok"], [2, 0, "Ada", "ok"]]', "'ada' is not a column number"),
        ('[[1, 3, 0, "x\\n\\n\\n"]]', "line 1: 'x' is not a column number"),
        ("[1, 3, 0, Infinity]", "'inf' is not a column number"),
        ('{"n": 5, "q": [1, 3, 0, 2]}', "4x4, but n is given as 5"),
        ('n = 5\n{"n": 4, "q": [1, 3, 0, 2]}', "n is given as both 4 and 5"),
        ('{"n": 4, "q": [[0, 1]], "blocked": [[2, 2]]}', "'blocked': only a grid or a CSPLib file"),
        ('{"n": 4, "walls": {"at": [{"row": 0, "col": 1}]}}', "only a grid or a CSPLib file"),
        ('{"n": 4, "row": 0, "col": 1, "kind": "empty"}', "may be a square with no piece"),
        ('[{"row": 0, "col": 1},\n{"row": 1}]', "line 2: a square needs one row and one column"),
        ('[{"row": 0, "col": 1},\n{"row": 1, "col": null}]', r"line 2: .* is not a \(row, column\) pair"),
        ('{"row": [0, 1, 2, 3], "col": [1, 3, 0]}', "differ in length: 4 and 3"),
        ('{"row": {"0": 0, "1": 1}, "col": {"1": 1, "2": 0}}', "do not have the same keys"),
        ('{"columns": ["x", "y"], "data": [[0, 1], [1, 0]]}', "'x,y' does not name a row and a column"),
        ('[["row", "col"], [0, 1, 2]]', "the header has 2 cells, but a row has 3"),
        ('{"fields": ["col", "row"], "values": [[1, 0], [3, 1], [0, 2], [2, 3]]}', "header stands apart"),
        ('{"col_row": [[1, 0], [3, 1], [0, 2], [2, 3]]}', "the header 'col_row:' is not understood"),
        ('[{"x": 0, "y": 1}, {"x": 1, "y": 0}]', "no object with a row and a column"),
        ('The answer is {"q": [1, 3, 0, 0]}\n1 3 0 2', "line 1: the JSON .* has other text beside it"),
        ('# {"q": [1, 3, 0, 0]}\n1 3 0 2', "line 1: .* could be a board or a comment"),
        ('{"q": [1, 3,\n0 2]}', r"line 2: not valid JSON at column 3 \(Expecting ',' delimiter\)$"),
        pytest.param("[" * 60 + "]" * 60, "more than 50 levels", id="deep"),
        pytest.param('{"q":' * 100_000, "more than 50 levels", id="too deep for json"),
        pytest.param(f"[{'9' * 5000}]", "too many digits", id="a long number"),
        pytest.param("[" + "[]," * 6_000_001, "more than 6,000,000 cells", id="too many lists"),
    ],
)
def test_a_refusal_names_its_true_cause(text, message):
    with pytest.raises(ValueError, match=message):
        Board.parse_all(text)
