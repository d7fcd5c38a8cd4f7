import pytest

from nqueens_core import Board

FOUR = Board.from_columns([1, 3, 0, 2])
MATRIX = "0,1,0,0\n0,0,0,1\n1,0,0,0\n0,0,1,0"
GRID = ".Q..\n...Q\nQ...\n..Q."
NOTATIONS = [
    "[[0,1,0,0],[0,0,0,1],[1,0,0,0],[0,0,1,0]]",
    "[\n  [0, 1, 0, 0],\n  [0, 0, 0, 1],\n  [1, 0, 0, 0],\n  [0, 0,\n 1, 0]\n]",
    "[[0. 1. 0. 0.]\n [0. 0. 0. 1.]\n [1. 0. 0. 0.]\n [0. 0. 1. 0.]]",
    *(MATRIX.replace(",", separator) for separator in (",", ";", "\t", " ", ", ", "")),
    MATRIX.replace("0", "0.0e+00").replace("1", "1.0e+00"),
    GRID,
    "\n".join(" ".join(row) for row in GRID.split()),
    str(GRID.split()).replace("'", '"'),
    *("1 3 0 2", "[1, 3, 0, 2]", "(1, 3, 0, 2)", "1\n3\n0\n2", "2 4 1 3", "[\n1,\n3,\n0,\n2\n]"),
    *("1Q2/3Q/Q3/2Q1", "1Q2/3Q/Q3/2Q1 w - - 0 1"),
    *("b4 d3 a2 c1", "Qb4, Qd3,\nQa2, Qc1"),
    "language ESSENCE' 1.0\nletting n = 4\nletting init = [[0, 1], [1, 3],\n[2, 0], [3, 2],]",
]
HABITS = [
    str,
    str.lower,
    str.upper,
    lambda text: "\ufeff" + text.replace("\n", "\r\n") + "\r\n",
    lambda text: "\n\n  " + text.replace("\n", "  \n\n  ") + "\n\n",
    lambda text: f"My 4 queens\n{text}",
    lambda text: f"Solution 1 of 2:\nn = 4\n{text}",
    lambda text: f"# a comment\n{text}\n// another",
    lambda text: f"```text\n{text}\n```",
    lambda text: f"{text}  # from the book",
]


@pytest.mark.parametrize("text", NOTATIONS)
def test_every_notation_as_people_save_it(text):
    for habit in HABITS:
        assert Board.parse(habit(text), n=4 if "b4" in text else None) == FOUR, habit(text)


def test_the_same_eight_queens():
    texts = "Q7/4Q3/7Q/5Q2/2Q5/6Q1/1Q6/3Q4 w - - 0 1", "0 4 7 5 2 6 1 3", "1 5 8 6 3 7 2 4"
    assert {Board.parse(text) for text in texts} == {Board.from_columns([0, 4, 7, 5, 2, 6, 1, 3])}


@pytest.mark.parametrize(
    ("text", "options", "board"),
    [
        ("a10", {"n": 10}, Board(10, [(0, 0)])),
        ("aa1", {"n": 27}, Board(27, [(26, 26)])),
        ("0", {}, Board(1, [(0, 0)])),
        ("Q", {}, Board(1, [(0, 0)])),
        ("[[0]]", {}, Board(1)),
        ("[]", {}, Board(0)),
        ("0 1", {}, Board(2, [(0, 0), (1, 1)])),
        ("1 1 2", {"base": 1}, Board.from_columns([0, 0, 1])),
        ("1 1 2", {"base": 0}, Board.from_columns([1, 1, 2])),
        ("10/" * 9 + "9Q", {}, Board(10, [(9, 9)])),
        ("letting n = 3\nletting blocks = [[1,1],\n[3,2],\n]", {}, Board(3, blocked=[(0, 0), (2, 1)])),
    ],
)
def test_edge_cases(text, options, board):
    assert Board.parse(text, **options) == board


@pytest.mark.parametrize(
    ("text", "n", "message"),
    [
        ("", None, "empty"),
        ("\n# nothing\n", None, "empty"),
        ("hello", None, "line 1: 'hello' is no board"),
        ("i1", 8, "line 1: i1 is off the 8x8"),
        ("b4 d3", None, "--n"),
        ("b4 oops d3 a2 c1\na1", 4, "line 1: 'oops'"),
        ("0,1,0\n\n0,0\n1,0,0", None, "line 3: this row has 2 cells"),
        ("[[0,1],[1]]", None, "this row has 1 cells"),
        ("0 1\n1 2", None, "line 2: '2'"),
        ("1,,\n,,1\n,1,", None, "line 2: a cell is empty"),
        (".X\n..", None, "line 1: '.x'"),
        ("1 1 2", None, "--base"),
        ("0\n4\n1\n2", None, "line 2: column 4 is off"),
        ("0 -1 2", None, "'-1' is not a column"),
        ("1 3 0 2\n2 0 3 1", None, "line 1"),
        ("1 3 0 2", 5, "4x4, but n is given as 5"),
        ("[1, 3, 0", None, "never closed"),
        ("1Q2/3Q/Q2/2Q1", None, "'q2' is not 4 squares"),
        ("1K/2", None, "'k' in the FEN"),
        ("letting n = 3\nletting blocks = [[0,1]]", None, "line 2: .* counts from 1"),
        ("letting n = 3\nletting init = [[0,1],\n[1,2]", None, "line 3: .*cut short"),
        ("letting n = 2000000", None, "limit"),
        pytest.param("0 " * 1_000_001, None, "limit", id="too many columns"),
    ],
)
def test_an_error_names_the_line_and_the_cause(text, n, message):
    with pytest.raises(ValueError, match=message):
        Board.parse(text, n=n)
