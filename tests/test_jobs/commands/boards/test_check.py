import json
import os
import random
from argparse import ArgumentParser

import oracle
import pytest
from support import FIXTURES, nqueens, posix_only, refused

from jobs.commands.boards import board_input, check
from nqueens_core import Board, find_solution
from nqueens_core.errors import InputError

BOARDS = FIXTURES / "boards"
SIX, SIX_MIRRORED = Board.from_columns([1, 3, 5, 0, 2, 4]), Board.from_columns([4, 2, 0, 5, 3, 1])
FOUR = Board.from_columns([1, 3, 0, 2])
EIGHT, EIGHT_B, EIGHT_C = (Board.from_columns(map(int, digits)) for digits in ("25307461", "52064713", "46031752"))
SIX_RIGHT_AND_WRONG = [Board.from_columns([3, 0, 4, 1, 5, 2]), Board.from_columns([2, 5, 1, 4, 0, 0])]


def parsed(*arguments):
    parser = ArgumentParser()
    check.add_arguments(parser)
    return parser.parse_args(list(map(str, arguments)))


def text_of(name):
    return (BOARDS / name).read_text(encoding="utf-8")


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
        try:
            exit_code = check.execute(parsed(tmp_path / "board", *arguments))
        except InputError:
            exit_code = 2
        return exit_code, capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("name", "boards", "notation", "exit_code"),
    [
        ("assignment.txt", [SIX], "columns", 0),
        ("atoms.txt", [SIX], "pairs", 0),
        ("blank-cells.csv", [SIX], "grid", 0),
        ("blank-cells.tsv", [SIX], "grid", 0),
        ("atoms-then-count.txt", [Board.from_columns(range(4))], "pairs", 1),
        ("checkered-emoji.txt", [EIGHT], "grid", 0),
        ("java-map.txt", [EIGHT], "pairs", 0),
        ("list-then-its-grid.txt", [EIGHT, EIGHT_B], "columns", 0),
        ("lists-then-a-count.txt", [EIGHT, EIGHT_C, EIGHT_B], "columns", 0),
        ("markdown-bullets.txt", [EIGHT, EIGHT_B], "columns", 0),
        ("numbered-with-hashes.txt", SIX_RIGHT_AND_WRONG, "columns", 1),
        ("pairs-with-dashes.txt", [EIGHT, EIGHT_B], "pairs", 0),
        ("pairs-with-more-columns.csv", [EIGHT], "pairs", 0),
        ("size-then-pairs.txt", [EIGHT], "pairs", 0),
        ("title-with-brackets.txt", SIX_RIGHT_AND_WRONG, "columns", 1),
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
def test_check_reads_what_other_programs_print(name, boards, notation, exit_code, capsys):
    assert Board.parse_all(text_of(name)) == boards
    assert check.execute(parsed(BOARDS / name)) == exit_code
    assert capsys.readouterr().out.count(f"Read as {notation}.") == len(boards)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("dataframe-without-index.csv", "line 1: .* could be a header.* --notation columns"),
        ("ellipsis-between-lists.txt", r"line 2: '\.\.\.' is no board"),
        ("matrix-with-na.csv", "line 1: cell 1 is 'n/a'"),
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
def test_a_board_to_complete_keeps_all_its_pieces(name, arguments, squares, completions):
    board = to_complete(BOARDS / name, *arguments)
    assert board == Board(8, squares)
    assert len(oracle.solutions(8, given=board.squares)) == completions


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("bracketed-numbers.txt", {"base": 1}),
        ("squares-as-json-strings.json", {"n": 6}),
        ("squares-numbered.txt", {"n": 6}),
    ],
)
def test_whole_boards_are_never_joined(name, arguments):
    assert sorted(board.columns() for board in Board.parse_all(text_of(name), **arguments)) == oracle.solutions(6)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["header-in-a-comment.csv", "header-with-other-names.csv"])
def test_a_header_that_puts_the_column_first_is_obeyed(name):
    assert find_solution(to_complete(BOARDS / name, "--n", 4)) == FOUR


def test_a_stray_nan_is_named_as_the_cause():
    with pytest.raises(InputError, match="line 1: cell 1 is 'NaN'"):
        to_complete(BOARDS / "matrix-with-nan.csv")


def test_rows_that_start_with_a_blocked_square_are_no_comments():
    assert to_complete(BOARDS / "blocks-among-zeros.txt") == Board(5, blocked=[(row, 0) for row in range(4)])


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
        "Board 3 'Again', line 4: A solution: 4 queens on 4x4, no conflict. Read as FEN. The same as board 1.\n"
        "3 boards: 2 solutions, 1 duplicate.\n",
    )
    assert judged("1 3 0 2\n1 3 0 2")[0] == 1


def test_json_has_every_key_for_each_board(judged):
    exit_code, report = judged("1 3 0 2\n1 3 0 0\n2 4 1 3", "--json")
    good = {"line": 1, "notation": "columns", "n": 4, "pieces": 4, "blocked": 0, "solution": True}
    good |= {"attacking_pairs": "0", "attacks": [], "duplicate_of": None, "label": None, "error": None}
    bad = good | {"line": 2, "solution": False, "attacking_pairs": "1", "attacks": [[[2, 0], [3, 0]]]}
    boards = [good, bad, good | {"line": 3, "duplicate_of": 1}]
    assert (exit_code, json.loads(report)) == (
        1,
        {"piece": "queen", "solutions": "2", "duplicates": "1", "skipped_lines": [], "boards": boards},
    )


def verdicts_of(report):
    return [(board["label"], board["n"], board["solution"]) for board in json.loads(report)["boards"]]


@pytest.mark.parametrize(
    ("name", "exit_code", "verdicts"),
    [
        ("two-lists.txt", 0, [(None, 4, True)]),
        ("two-lists.json", 0, [(None, 4, True)]),
        ("surname.csv", 0, [("Ada", 4, True), ("Jo Wall", 4, True)]),
        ("objects-indented.json", 0, [(None, 8, True)]),
        ("objects-column-first.json", 0, [(None, 8, True)]),
        ("reply.json", 0, [(None, 4, True), (None, 4, True)]),
        ("answers.json", 1, [("Ada", 4, True), ("Ben", 4, False)]),
    ],
)
def test_json_two_lists_and_surnames_get_their_verdicts(name, exit_code, verdicts, judged):
    ended, report = judged(text_of(name), "--json")
    assert (ended, verdicts_of(report)) == (exit_code, verdicts)


@pytest.mark.parametrize("name", ["a-year.txt", "all-ones.txt"])
def test_a_title_with_as_many_digits_as_the_boards_is_refused_and_names_no_other_board(name, capsys):
    with pytest.raises(InputError, match=r"line 2: 'Bob \d+' could be a board"):
        check.execute(parsed(BOARDS / name, "--json"))
    report = capsys.readouterr().out
    assert verdicts_of(report) == [(None, 4, True), (None, None, False), (None, 4, True)]
    assert json.loads(report)["skipped_lines"] == []


def test_only_a_text_that_lacks_a_bracket_is_called_cut_short(judged):
    exit_code, report = judged(text_of("balanced-brackets.txt"))
    assert (exit_code, "cut short" in report) == (2, False)
    assert "the text may be cut short.\n" in judged("[1, 3, 0, 2]\n[2, 0, 3")[1]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("Run 7\n1 3 0 2\nBob 2013\n2 0 3 1\nTotal: 2", [1, 3, 5]),
        ("4\n1 3 0 2\n2 0 3 1\n2", [4]),
        ("n = 4, seed 12\n1 3 0 2", [1]),
        ("language ESSENCE' 1.0\nn = 4\ninit = [[0,1],[1,3],[2,0],[3,2]]", [1]),
        ("row,col\n0,1\n1,3\n2,0\n3,2\nTotal: 4", [6]),
        ('Run 7\n{\n"name": "A1",\n"n": 4,\n"ms": 25,\n"queens": [1, 3, 0, 2], "cost": 0\n}', [1, 5]),
        ("n = 4\n4-queens\n# try 7\n// 0 1 2\nSolution 1:\n1 3 0 2 # 9 s\nSolution 2\n2 0 3 1\nDone # in 3 s", []),
        (f"0,1,2,3\n{FOUR.to_text().replace(' ', ',')}", []),
        ("name1,answer\nA1,2413", []),
    ],
)
def test_the_skipped_lines_are_those_with_a_digit_in_no_comment_label_or_size(text, lines, judged):
    exit_code, report = judged(text, "--json")
    assert (exit_code, json.loads(report)["skipped_lines"]) == (0, lines)


@pytest.mark.slow
def test_one_short_line_on_stderr_names_the_skipped_lines():
    text = "Run 7\n1 3 0 2\n" + "Bob 2013\n" * 500
    assert nqueens("check", "-", input=text).stderr == "Skipped 501 lines with a digit: 1, 3-11 and 491 more.\n"
    assert nqueens("check", "-", "--json", input=text).stderr == ""


ROOKS = Board.from_columns(range(4))


@pytest.mark.parametrize(
    ("text", "arguments", "piece"),
    [
        (ROOKS.to_text("grid", "rook"), [], "rook"),
        (ROOKS.to_text("fen", "rook"), [], "rook"),
        (json.dumps({"grid": ["♜...", ".♜..", "..♜.", "...♜"]}), [], "rook"),
        (f"0 1 2 3\n{ROOKS.to_text('grid', 'rook')}", [], "rook"),
        (f"3 2 1 0\n\n{ROOKS.to_text('grid', 'rook')}", [], "rook"),
        (ROOKS.to_text("grid", "rook"), ["--piece", "queen"], "queen"),
        (ROOKS.to_text("grid", "queen"), ["--piece", "rook"], "rook"),
        ("1r..\n.1..\n..1.\n...1", ["--blocked-mark", "r"], "queen"),
        ("r = [0, 1, 2, 3]", [], "queen"),
    ],
)
def test_the_piece_is_the_one_that_is_drawn_unless_another_is_named(text, arguments, piece, judged):
    exit_code, report = judged(text, "--json", *arguments)
    assert (exit_code, json.loads(report)["piece"]) == (0 if piece == "rook" else 1, piece)


def test_a_text_that_draws_both_pieces_is_judged_for_queens_and_says_so(judged, caplog):
    exit_code, report = judged(f"{ROOKS.to_text('grid', 'rook')}\n\n{FOUR}")
    assert (exit_code, report.count("4 queens")) == (1, 2)
    assert "Both queens and rooks are drawn" in caplog.text


@pytest.mark.parametrize("form", ["grid", "columns", "matrix", "fen"])
@pytest.mark.parametrize(("n", "piece"), [(3, "rook"), (4, "rook"), (4, "queen"), (7, "queen")])
def test_all_the_solutions_in_each_format(form, n, piece, judged):
    texts = [Board.from_columns(columns).to_text(form, piece) for columns in oracle.solutions(n, piece)]
    exit_code, report = judged(("\n\n" if form == "grid" else "\n").join(texts), "--piece", piece)
    assert (exit_code, report.splitlines()[-1]) == (0, f"{len(texts)} boards: {len(texts)} solutions, 0 duplicates.")


@pytest.mark.slow
def test_a_blank_answer_costs_only_itself_and_check_exits_2():
    ended = nqueens("check", BOARDS / "labels-and-a-blank-answer.txt", exits=2)
    first, second, third, summary = ended.stdout.splitlines()
    assert first.startswith("Board 1 'First', line 1: A solution")
    assert second.startswith("Board 2 'Second', line 2: Cannot be read: 'no idea' is no board")
    assert third.startswith("Board 3 'Third', line 3: A solution")
    assert summary == "3 boards: 2 solutions, 0 duplicates, 1 not read."
    assert "labels-and-a-blank-answer.txt: line 2" in ended.stderr


def test_json_gives_each_answer_its_label_and_its_error(judged):
    exit_code, report = judged(text_of("answers-by-name.csv"), "--base", 1, "--json")
    boards = json.loads(report)["boards"]
    assert exit_code == 2
    assert [(board["label"], board["solution"], board["error"]) for board in boards] == [
        ("first", True, None),
        ("second", False, "column 9 is off the 4x4 board"),
        ("third", False, None),
    ]
    assert boards[0].keys() == boards[1].keys()


@pytest.mark.parametrize(
    "text",
    [
        *("[1, 3, 0, 2]\n[2, 0, 3\n[2, 0, 3, 1]", "1302\n130\n2031", "1 3 0 2\n4\n2 0 3 1"),
        *("0-1, 1-3, 2-0, 3-2\n0-1, 1-x, 2-0, 3-2\n0-2, 1-0, 2-3, 3-1", "S1: 1302\nS2: []\nS3: 2031"),
        f"{FOUR}\n\n{str(FOUR)[:-2]}\n\n{FOUR.mirrored()}",
        "[1, 3, 0, 2]\n[[0, 1, 3, 0, 2], [1, 2, 0, 3, 1]]\n[2, 0, 3, 1]",
        f"Solution 1\n{FOUR}\nSolution 2\nSolution 3\n{FOUR.mirrored()}",
    ],
)
def test_the_boards_on_each_side_of_an_unreadable_one_get_their_verdicts(text, judged):
    exit_code, report = judged(text, "--json")
    verdicts = [(board["solution"], bool(board["error"])) for board in json.loads(report)["boards"]]
    assert (exit_code, verdicts) == (2, [(True, False), (False, True), (True, False)])


LABELS = ["", "#{i}: ", "#{i} ", "# {i}. ", "{i}. ", "{i}) ", "* ", "- ", "{name}: ", "Solution {i}: ", "s{i} = "]
LABELS += ["{name}:\n", "Solution {i}\n", "## Answer {i}\n", "{name}\n", "# {i}\n"]
ASIDES = ["// 1 3 0 2", "# checked by hand", "% took 0.2 s", "-----", "Time: 3 s", "N = {n}, all solution(s)"]
NO_ANSWERS = ["", "no idea", "?", "-", "None", "[]", "[1, 3"]


def written(columns, form):
    n, pairs = len(columns), list(enumerate(columns))
    return {
        "list": " ".join(map(str, columns)),
        "brackets": str(columns),
        "digits": "".join(map(str, columns)),
        "pairs": " ".join(map(str, pairs)),
        "dashes": ", ".join(f"{row}-{column}" for row, column in pairs),
        "fen": "/".join(f"{column or ''}Q{n - 1 - column or ''}" for column in columns),
        "grid": "\n".join(" ".join(".Q"[column == at] for at in range(n)) for column in columns) + "\n",
    }[form]


def answer_sheets(seed, count):
    """Each is a text with right boards only, the same text with one board wrong, and the number of boards."""
    rng, solutions = random.Random(seed), {n: oracle.solutions(n) for n in (5, 6, 7)}
    for _ in range(count):
        n, label = rng.choice([5, 6, 7]), rng.choice(LABELS)
        forms = ["list", "brackets", "digits", "pairs", "dashes", "fen"]
        form = rng.choice([*forms, "grid"] if label == "" or label.endswith("\n") else forms)
        boards = rng.sample(solutions[n], rng.randint(2, 4))
        right, place = [written(columns, form) for columns in boards], rng.randrange(len(boards))
        row = rng.randrange(n)
        wrong = written(
            [
                rng.choice([c for c in range(n) if c != column]) if r == row else column
                for r, column in enumerate(boards[place])
            ],
            form,
        )
        if label.strip().endswith((":", ".", ")", "=")) and rng.random() < 0.3:
            wrong = rng.choice(NO_ANSWERS if label == "{i}. " else [*NO_ANSWERS, "0", "1"])  # `2. 0` is a pair
        heads = [label.format(i=i, name=name) for i, name in enumerate(["Ada", "Ben", "Cy", "Di"], 1)]
        asides = [rng.choice(ASIDES).format(n=n) + "\n" if rng.random() < 0.3 else "" for _ in boards]
        size, total = rng.choice(["", "", f"{n}\n"]), rng.choice(["", "", f"{len(boards)}\n", "Total: 9\n"])
        texts = [
            size
            + "".join(f"{aside}{head}{answer}\n" for aside, head, answer in zip(asides, heads, answers, strict=False))
            + total
            for answers in (right, [*right[:place], wrong, *right[place + 1 :]])
        ]
        yield *texts, len(boards)


@pytest.mark.slow
def test_check_never_exits_0_with_a_wrong_board_among_right_ones(judged):
    passed = 0
    for right, wrong, boards in answer_sheets(seed=26, count=400):
        exit_code, report = judged(wrong, "--json")
        assert exit_code != 0, wrong
        if judged(right)[0] == 0:
            passed += 1
            assert json.loads(report)["solutions"] == str(boards - 1), wrong
    assert passed > 380  # or a reader that refused everything would do


@pytest.mark.slow
@posix_only("a child cannot be started with its stdin closed")
def test_a_closed_stdin_is_named():
    assert "stdin" in refused("check", "-", preexec_fn=lambda: os.close(0))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "cannot read"),
        (b"", "has no board"),
        (b"0 1\n0\n", "board: line 2"),
        (b"1 1 2", "--base 0 or --base 1"),
        ("1 3 0 2".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_file_with_no_readable_board_gets_no_verdict(data, cause, tmp_path, capsys):
    if data is not None:
        (tmp_path / "board").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        check.execute(parsed(tmp_path / "board"))
    assert capsys.readouterr().out == ""


def test_a_huge_file_is_refused(tmp_path):
    with open(tmp_path / "huge", "wb") as file:
        file.truncate(65 << 20)
    with pytest.raises(InputError, match="64 MiB"):
        check.execute(parsed(tmp_path / "huge"))
