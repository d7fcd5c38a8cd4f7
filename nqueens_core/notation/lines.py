"""Stage 1: drops comments, and parts the text around a board from the lines that hold it.

Whatever could hold pieces goes on as data. A later stage then reads it or refuses it, so it is never lost.
"""

import re
from collections.abc import Iterator

from nqueens_core.limits import LARGEST_BOARD, MOST_ENTRIES
from nqueens_core.notation.cells import has_row_shape
from nqueens_core.notation.hints import Hints, Line, check_limit, error, quoted
from nqueens_core.notation.titles import BLOCKING, stated_size

LONGEST_LINE, LONGEST_TITLE = 25_000_000, 1_000
# Lines that are not plainly data take far longer to sort out.
MOST_LINES_OF_TEXT, MOST_TEXT = 250_000, 32_000_000

_FLAGS = re.IGNORECASE | re.VERBOSE
_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
# `1.`, `1:`, `1)` or R's `[1]` before a board. Before a lone number or a float, it is data itself.
_NUMBERING = re.compile(r"\s*+(?:[0-9]++[.:)]|\[1\](?=\s++[0-9]))\s++(?![0-9]++(?:[.:]|,?\s*$|,\s*\d+:)|(?i:nan)|$)")
# Most lines of most boards, which need no closer look: numbers, a FEN, one square or one atom.
_PLAIN = re.compile(
    rf"""(?!{_NUMBERING.pattern}) (?!.*//)
    (?: [0-9\s,;.\[\]()"/QRe+]*+ | [\s"]*+ (?: [a-zA-Z]{{1,5}}[0-9]++ | [a-z]++\([0-9]++,\ ?[0-9]++\) ) [\s",.]*+ )""",
    re.VERBOSE,
)

# Letters that are not just the symbols of a grid, nor the start of a square's name.
_WORD = r"(?<![^\W\d_]) (?![qrxo]++(?![^\W\d_])) (?![a-z]{1,5}[0-9]) (?!(?:true|false|nan|none|null)\b) [^\W\d_]{2}"
# Unlike //, the signs #, $ and % may be squares of a grid. They are not if words follow them, or a list comes first.
_COMMENT = re.compile(rf"// | (?<!\S) (?:\#++|[$%]) (?![0-9]) [^\#$%/]*? (?: {_WORD} | \b[a-z](?:\s*=|[1-9]) )", _FLAGS)
_LIST_BEFORE_COMMENT = re.compile(r"(?=[^#$]*?(?:[0-9][\s,;]++[0-9]*[2-9]|[\])]))[^#$]*[0-9\])][\s,;]*+(?=[#$])")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|DIV/0!|NAME\?|(?:NULL|NUM|REF|SPILL|VALUE)!)")  # is no comment

_PROSE = re.compile(
    rf"""{_WORD}
    | \bn["']?\s*[=:] | [0-9]\s*[x\u00d7]\s*[0-9] | [0-9]{{4}}-[0-9]{{2}}-[0-9]  # a size or a date
    | ^\W*[a-z]\w*\s*[=:]\s*$                                               # q =
    | ^\W*(?:x\W+y|y\W+x|i\W+j|r\W+c|c\W+r)\W*$                             # a header of two columns
    """,
    _FLAGS,
)
_CELL = r"(?: -?[0-9.]++ | [_q]\b | (?:none|null|nan|true|false)\b )"
# A line with any of these in it is no title.
_SIGNS_OF_PIECES = {
    "numbers in a row, unlike those of 14,200 or Dec 31, 2026": r"""
        (?<![\w.:/-]) -?[0-9]++(?:\.0*)? (?: [\s,;|"]++ -?[0-9]{1,2}(?![0-9:]) | (?:,?\s++[0-9]++){2} )
        | ^[\s"]*+ [0-9]++ (?: "?,"?[0-9]++"?,(?![0-9]) | [\s;"]++[0-9]++[\s;"] )""",
    "a list in brackets": rf"""[\[({{] [\s"']*+ (?: $ | [\[({{] | {_CELL} [\s"',;:]++ {_CELL} )""",
    "a list of a grid's rows": r"""\[ \s*+ ["'] (?:[^\w\s"']|[_qrxo01])+ ["'] \s*+ ,""",
    "a list with empty rows, after a label": r"""
        (?<=[:=]) (?=[^:=]*?[0-9]) (?=[^:=]*?[\s,;](?:[._?](?![0-9])|none|null)) (?:[-0-9._?\s,;]|none|null)+ $""",
    "digits with no gaps, after a label": r"(?<=[:=]\ ) (?=[0-9]{4,10}\s*$) (?=.*1)(?=.*2)(?=.*3)",
    "only squares, after a label or in brackets": r"""
        (?: (?<=[:=]) | [\[({] ) (?: [\s"',;]*+ [a-z]{1,2}[1-9][0-9]*+ )++ [\s"',;.]*+ (?: [a-z]{0,2}$ | [\])}] )""",
    "a FEN, unlike a date": r"(?<![\w/]) (?=[0-9/]*+[qr]|(?:[0-9]++/){3}) [0-9qr]++/[0-9qr]",
    "a row of a grid": r"(?<!\w) (?: (?:[._-]\ ?){2}[q♛♕] | [q♛♕](?:\ ?[._-]){2} | [._]q[._] )",
    "a column and its row": r"\b col\w*+ \W{1,4} [0-9]++ \W{1,5} row \W{1,4} [0-9]",
}
_PIECES = re.compile("|".join(_SIGNS_OF_PIECES.values()), _FLAGS)
# The braces of a JSON object are dropped, so that its keys serve as labels.
_OBJECT = re.compile(r"""^\ufeff?[ \t]*+(?=\{\s*+["'][a-zA-Z])(?:\{(.*)\}|(.*))""", re.MULTILINE | re.DOTALL)

# What programs print, and the plainer form that means the same.
_REWRITES = {
    re.compile(r"[\ufe0e\ufe0f\u200b] | \x1b\[[0-9;]*m", _FLAGS): "",  # emoji styles, zero-width spaces and colors
    re.compile(r",?\ ?dtype[=:]\ ?[\w.'<]+ | (?<=\()[0-9]+\.\.[0-9]+,", _FLAGS): "",  # NumPy's types, MiniZinc's ranges
    re.compile("[│┃║]"): "|",
    re.compile(r"""\{?["']?\brow\W{1,4}([0-9]+)\W{1,5}col(?:umn)?\W{1,4}([0-9]+)\}?""", _FLAGS): r"(\1,\2)",
    re.compile(r"np\.u?int[0-9]+\(([0-9]+)\)", _FLAGS): r"\1",
}


def _without_comment(text: str) -> str:
    text = text[: comment.start()] if (comment := _COMMENT.search(text)) else text
    if ("#" in text or "$" in text) and (numbers := _LIST_BEFORE_COMMENT.match(text)):
        return numbers[0]
    bare = text.strip(" ")
    is_comment = bare.lstrip().startswith(("#", "$", "%")) and (bare == "#" or not has_row_shape(bare))
    return "" if is_comment or bare.startswith("```") else text


def uncommented(text: str, hints: Hints) -> Iterator[tuple[Line, bool]]:
    """Each line that is not blank, and whether it is plainly data."""
    check_limit(1, max(text.count("\n"), text.count("\r")), MOST_ENTRIES, "lines")
    lines_of_text = characters = 0
    is_1x1 = len(text) < 10 and text.strip() == "#"  # any other lone # is an empty comment
    named = set((hints.piece_mark + hints.empty_mark + hints.blocked_mark).lower())
    for number, match in enumerate(_LINE.finditer(text, text.startswith("\ufeff")), 1):
        check_limit(number, match.end() - match.start(), LONGEST_LINE, "characters on a line")
        content = match[1]
        if not (plain := bool(_PLAIN.fullmatch(content))):
            lines_of_text, characters = lines_of_text + 1, characters + len(content)
            check_limit(number, characters, MOST_TEXT, "characters on lines with text")
            check_limit(number, lines_of_text, MOST_LINES_OF_TEXT, "lines with text")
            if "#" in content and (failure := _SPREADSHEET_ERROR.search(content)):
                raise error(number, f"a cell holds the spreadsheet error {failure[0]}")
            # In the symbols that the caller named, a row may look like a word or a comment.
            plain = bool(named) and set() < set(content.lower()).difference("#qr♛1._-·0,;| \t") <= named
            content = content if plain or is_1x1 else _without_comment(content)
        if content.strip(" ") and (not content.isspace() or "\t" in content):
            yield Line(number, content), plain


def is_title(text: str) -> bool:
    is_row_in_two_symbols = len(symbols := text.lower().replace(" ", "")) > 3 and len(set(symbols)) <= 2
    is_prose = len(text) <= LONGEST_TITLE and not is_row_in_two_symbols and _PROSE.search(text)
    return bool(is_prose and not _PIECES.search(text))


def _label_ends(text: str) -> int:
    """Where the data starts in `1. b4 d3`, `Solution 1: 1 3 0 2` or `q = [1, 3, 0, 2]`."""
    numbering = _NUMBERING.match(text)
    lead = text[: pieces.start() + 1] if (pieces := _PIECES.search(text, 0, LONGEST_TITLE)) else ""
    return max(numbering.end() if numbering else 0, lead.rfind(":") + 1, lead.rfind("=") + 1)


def titles_and_data(text: str, hints: Hints) -> Iterator[Line]:
    last_label = None
    for line, plain in uncommented(_OBJECT.sub(r"\1\2", text, 1) if "{" in text else text, hints):
        if plain:
            yield line
            continue
        number, content, _ = line
        for pattern, replacement in _REWRITES.items():
            content = pattern.sub(replacement, content, 2 * LARGEST_BOARD)
        if is_title(content):
            last_label = None
            yield Line(number, content.strip(), is_title=True)
            continue
        start = _label_ends(content)
        label, data = content[:start].strip(), content[start:]
        if BLOCKING.search(label):
            raise error(number, f"{quoted(label)}: only a grid or a CSPLib file carries blocked squares")
        # `Queen 1: a1` and `Queen 2: c2` are parts of one board, so a label that repeats is no new title.
        wording = re.sub(r"[\d\s]", "", label)
        if label and (wording != last_label or stated_size(label)):
            last_label = wording
            yield Line(number, label, is_title=True)
        if data.strip(" "):
            yield Line(number, data)
