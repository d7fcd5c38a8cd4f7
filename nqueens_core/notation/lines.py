"""Tells data from titles and comments, and takes off labels.

A title has words and no sign of a piece. Any other line goes on as data, to be read or refused, so it is never lost.
"""

import re
from collections.abc import Iterator
from itertools import filterfalse

from nqueens_core.notation import Hints, Line, any_of
from nqueens_core.notation.cells import EMPTY_ROW, has_row_shape, is_permutation

LONGEST_TITLE = 1_000  # characters. A longer line is data, and is spared the search for words.
MOST_LABELS = 6  # on one line
_PLAIN_DATA = re.compile(r"[\d\s,]+|[.:Qq ]{3,}")  # `1, 3, 0, 2` or `. Q . :` needs no closer look
_USUAL_SYMBOLS = set("#qr♛1._-·0,;| \t")
_REWRITES = {  # what programs print, and a plainer form that means the same
    any_of("//.*", "```[a-z]*"): "",  # a comment that is always skipped, and Markdown's fences
    any_of(r"[\ufe0e\ufe0f\u200b]", r"\x1b\[[\d;]*m"): "",  # emoji styles, zero-width spaces and colors
    any_of(r"dtype[=:] ?[\w.'<]+", r"(?<=\()1\.\.\d+,"): "",  # NumPy's `dtype=int32` and MiniZinc's `1..8,`
    any_of(r"np\.u?int\d+\((\d+)\)"): r"\1",  # np.int64(3)
    any_of(r"<(\d+, ?\d+)>"): r"(\1)",  # <0,1>
    any_of(r"\brow\W{1,4}(\d+)\W{1,5}col(?:umn)?\W{1,4}(\d+)"): r"(\1,\2)",  # row 0, column 1
    any_of("[│┃║]"): "|",
}
_BULLET = re.compile(r"\s*[-*+•] +")
_LABEL = any_of(
    r"\s*(?:#+ ?)?\d+[.:)](?!\S)(?!\s+(?:\d+\.|nan))",  # `1.`, `1:` or `# 1)`, but not the floats `1. 0.`
    r"\s*#(?![01]+(?: \d\d?)?\s*$)\d+(?!\S)",  # `#2`, but not the matrix row `#010`
    r"\s*\[1\](?= +\d)",  # as R prints
    r"[\s*]*(?:(?:solution|answer|board) #?|#+ (?![01]\b))\d+[\s*.]*$",  # `Solution 2` or `## 2`, alone on its line
    r"(?=[^:=]*[^\W\d_])(?:[^:=#$%]|# ?\d)++(?:=|:\*\*|(?<!\d):|:(?!\d))",  # `Board #1:`, `**Ada:**` or `q =`; not 9:30
)
# 0-1, 0 -> 1, 0=1 or 0: 1. The mark is any but those that part cells, or stand for an empty row.
_PAIR = re.compile(r"""\b(\d+)(?:-| - | *(?:[-=]+>|[^-\w\s.,;|#?*"'()\[\]{}]) *)(\d+)""")
_NO_PAIR = re.compile(r"2/2|\d+: \d{4,}|[^,;]* - [^,;]*")  # a FEN, `1: 2413`, or empty rows as in `0 - 2 1 - 3`
_COMMENT_SIGN = re.compile(r"(?<!\S)(?:#++|[$%])(?!\d| \d+[.:)] )")  # unlike those of `#2` and `# 2: `
_COMMENT_IN_WORDS = re.compile(rf"{_COMMENT_SIGN.pattern}[^#$%]*?[^\W\d_]{{2}}")  # the `# mine` of `. # Q # mine`
_SIZE = any_of(
    r"\b(?:(?:n|size)\s*[=:]\s*|size )(\d{1,9})\b",  # n = 8, or size 8
    r"\b(\d{1,9})(?:\s*(?:x|\u00d7|by)\s*\2\b|-queen|-rook)",  # 8x8, or 8-queens
)
_DATE = any_of(r"\b\d{4}-\d\d-\d\d", r"\b\d\d?/\d\d?/\d{4}", r"\b\d\d?:\d\d:\d\d\b")  # 2026-12-31, 1/2/2026 or 9:03:18
_WORD = re.compile(r"[^\W\d_]{2}")  # any two letters
_AXES = any_of(r"\W*(?:x\W+y|y\W+x|i\W+j|j\W+i|r\W+c|c\W+r)\W*")  # a header such as x,y, which has no word
_NO_WORD = any_of(
    r"\b(?:true|false|nan|none|null|[qrxo\d_]+|[a-z]{1,5}\d+)\b",  # the cells of a grid, or a square
    r"\b[a-z][\w.]*+\((?!\w+\))",  # a call such as `array(`, but not `solution(s)`
)
_ONE_VALUE = any_of(  # after a label
    r"(?:[\w?-]?|true|false|none|v[\d.]+),?",  # nothing, A, True or v1.2
    r"-?\d+(?:,\d{3})*(?:[.:/-]\d+){0,2}(?:e-\d+)? ?[a-z%]?[,;]?",  # 14,200, 0.5 s or 9:30
)
WHOLE_BOARD = any_of(  # what keeps a comment from being skipped
    r"(?<![\w.])(?:[a-z]?\d\d?[^\w.]+){3}[a-z]?\d",  # four small numbers or squares, with no word between them
    r"\b\d+,? \d+,? \d+\b",  # three numbers of any size
    r"\b\d*[qr]\d*/[\dqr]",  # a FEN
    r"#(?:N/A|[A-Z/0]+!|NAME\?)",  # a cell that a spreadsheet has lost, such as #DIV/0!
)
_PIECES = any_of(  # what keeps a line from being a title
    WHOLE_BOARD.pattern,
    r"(?<![\w.:/-])\d+(?:\.0*)?[\s,;|\"]+-?\d\d?(?![\d:])",  # `1 3`, but not 14,200 or Dec 31, 2026
    r"^\W*\d+(?:[\s;]+\d+\b|[\",]+\d+\"?,\D)",  # the start of `120 140 seen` or `120,140,seen`
    r"[\[({][\s\"']*(?:$|(?:-?\d+|_|none|null|true|false|[a-z]\d+)(?:[\"']?,| [\d_]))",  # the start of `[None, 2]`
    r"(?<!\w)(?:(?:[._-] ?){2}[q♛♕]|[q♛♕](?: ?[._-]){2}|[._]q[._])",  # `. . Q`, `Q..` or `.Q.`
    r"\bcol\w*\W+\d+\W+row\W+\d",  # column 1, row 0
)


def stated_size(text: str) -> int | None:
    size = _SIZE.search(text)
    return int(size[1] or size[2]) if size else None


def masked(text: str) -> str:
    """With a word in place of each size and date, whose numbers are no pieces."""
    return _DATE.sub("date", _SIZE.sub("size", text))


def with_atoms(text: str) -> str:
    """Writes `0-1, 1-3` as `q(0,1), q(1,3)`, if the text holds pairs and nothing else."""
    has_more = _PAIR.sub("", text).strip(" \t,;.[](){}") or _NO_PAIR.fullmatch(text.strip())
    return text if has_more else _PAIR.sub(r"q(\1,\2)", text)


def _is_bullet(text: str, is_bulleted: bool) -> bool:
    """The dash of `- 1 3 0 2` could be an empty row. It is a bullet only in a text that has several."""
    mark, *cells = text.lower().split()
    could_be_empty_row = mark in EMPTY_ROW and len(cells) > 1 and "".join(set(cells) - EMPTY_ROW).isdecimal()
    return not has_row_shape(text) and (not could_be_empty_row or (is_bulleted and EMPTY_ROW.isdisjoint(cells)))


def _label(text: str, is_bulleted: bool) -> str:
    """All the labels that start the line, as in `* 1. Ada:`."""
    bullet = _BULLET.match(text)
    end = bullet.end() if bullet and _is_bullet(text, is_bulleted) else 0
    for _ in range(MOST_LABELS):
        label = _LABEL.match(text, end, LONGEST_TITLE)
        if not label or _PIECES.search(masked(label[0])) or with_atoms(text[end:]) != text[end:]:  # `0: 1` is a pair
            break
        end = label.end()
    return text[:end]


def _before_comment(text: str) -> str:
    """Unlike //, the signs #, $ and % may be squares of a grid."""
    before = _COMMENT_SIGN.split(text, 1)[0]
    if before == text or (has_row_shape(text) and text.strip() != "#"):
        return text
    return _COMMENT_IN_WORDS.split(text, 1)[0] if before.strip() and has_row_shape(before) else before


def is_title(label: str, body: str) -> bool:
    symbols = body.lower().replace(" ", "")
    if any(map(str.isalpha, label)) and _ONE_VALUE.fullmatch(body.strip()):  # `Total: 92` is a title
        is_list = len(symbols) > 3 and is_permutation(list(symbols))  # `Ada: 2413` is not
        return not is_list or stated_size(label + body) != stated_size(label)  # but `n = 1023` is
    is_row = not label and len(symbols) > 3 and len(set(symbols)) <= 2  # such as abbb
    if is_row or len(body) > LONGEST_TITLE:
        return False
    has_words = _WORD.search(_NO_WORD.sub(" ", masked(body))) or _AXES.fullmatch(body)
    return bool(has_words) and not _PIECES.search(masked(label + body))


def _sorted_line(number: int, text: str, is_bulleted: bool) -> Line:
    for pattern, plainer in _REWRITES.items():
        text = pattern.sub(plainer, text)
    label = _label(text, is_bulleted)
    rest = text.removeprefix(label)
    body = _before_comment(rest)
    if not (label + body).strip(" "):
        return Line(number, text, "comment")
    if not is_title(label, body):
        return Line(number, with_atoms(body), "data", label)
    may_hide_a_board = WHOLE_BOARD.search(masked(rest))
    spare = _SIZE.sub("", "".join(filterfalse(str.isdecimal, label)) + body)
    return Line(number, rest if may_hide_a_board else body, "title", label, any(map(str.isdecimal, spare)))


def sorted_lines(text: str, hints: Hints) -> Iterator[Line]:
    is_bulleted = sum(f"\n{text}".count(f"\n{bullet} ") for bullet in "-*") > 1
    is_blocked_square = text.strip() == "#"  # the whole of a 1x1 board
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip(" "):
            continue
        # In the symbols that the caller named, a row of a grid may look like a word or a comment.
        unusual = hints.marks and set(line.lower()) - _USUAL_SYMBOLS
        if _PLAIN_DATA.fullmatch(line) or is_blocked_square or (unusual and unusual.issubset(hints.marks)):
            yield Line(number, line)
        else:
            yield _sorted_line(number, line, is_bulleted)
