"""Stage 1: drops comments, and parts the text around a board from the lines that hold it.

Whatever could hold pieces goes on as data. A later stage then reads it or refuses it, so it is never lost.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from nqueens_core.limits import LARGEST_BOARD, MOST_ENTRIES
from nqueens_core.notation.hints import check_limit, error, quoted
from nqueens_core.notation.titles import BLOCKING, Title, stated_size

COMMENT_SIGNS = "#", "$", "%"  # unlike //, these may be marks of a grid
LONGEST_LINE = 25_000_000
LONGEST_TITLE = 1_000
# Lines that are not plainly data take far longer to sort out.
MOST_LINES_OF_TEXT, MOST_TEXT = 250_000, 32_000_000


class Line(NamedTuple):
    number: int
    text: str


def _pattern(verbose: str) -> re.Pattern[str]:
    return re.compile(verbose, re.IGNORECASE | re.VERBOSE)


_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
# Most lines of most boards, which need no closer look.
_PLAIN = re.compile(
    r"""(?! \s*+ (?: [0-9]++\) | [0-9]++\.\ +[0-9\[(] | \[1\]\ ) )  # the number of a list is a label
    (?: (?!.*//) [0-9\s,;.\[\]()"/QRe+]*+
      | [\s"]*+ (?: [a-zA-Z]{1,5}[0-9]++ | [a-z]++\([0-9]++,\ ?[0-9]++\) ) [\s",.]*+  # one square, or one atom
    )""",
    re.VERBOSE,
)

# Letters that are not just the marks of a grid, nor the start of a square's name.
_WORD = r"(?<![^\W\d_]) (?![qrxo]++(?![^\W\d_])) (?![a-z]{1,5}[0-9]) (?!(?:true|false|nan|none|null)\b) [^\W\d_]{2}"
_COMMENT = _pattern(rf"// | (?<!\S) (?:\#++|[$%]) (?: \s*+(?![qrxo])[a-z] | (?![0-9])[^\#$%/]*?{_WORD} )")
_COMMENT_AFTER_NUMBERS = _pattern(r"(?=[^\#$]*[2-9]) [^\#$]*? (?:[0-9][\s,]++[0-9]++|[\])]) [\s,;]*+ (?=[\#$])")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|DIV/0!|NAME\?|(?:NULL|NUM|REF|SPILL|VALUE)!)")  # is no comment
_PROSE = _pattern(
    rf"""{_WORD}
    | \bn["']?\s*[=:] | [0-9]\s*[x\u00d7]\s*[0-9] | [0-9]{{4}}-[0-9]{{2}}-[0-9]  # a size or a date
    | ^\W*[a-z]\w*\s*[=:]\s*$                                               # q =
    | ^\s*(?:true|false)\.\s*$                                             # Prolog's last word
    | ^\W*(?:x\W+y|y\W+x|i\W+j|r\W+c|c\W+r)\W*$                             # a header of two columns
    """
)
_CELL = r"(?: -?[0-9.]++ | [_q]\b | (?:none|null|nan|true|false)\b )"
# A line with any of these in it is no title.
_SIGNS_OF_PIECES = {
    "numbers in a row, unlike those of 14,200 or Dec 31, 2026": r"""
        (?<![\w.:/-]) -?[0-9]++(?:\.0*)? (?: [\s,;|]++ -?[0-9]{1,2}(?![0-9:]) | (?:,?\s++[0-9]++){2} )""",
    "a list in brackets": rf"""[\[({{] [\s"']*+ (?: $ | [\[({{] | {_CELL} [\s"',;:]++ {_CELL} )""",
    "a list of a grid's rows": r"""\[ \s*+ ["'] (?:[^\w\s"']|[_qrxo01])+ ["'] \s*+ ,""",
    "a list with empty rows, after a label": r"""
        (?<=[:=]) (?=[^:=]*?[0-9]) (?=[^:=]*?[\s,;](?:[._?](?![0-9])|none|null)) (?:[-0-9._?\s,;]|none|null)+ $""",
    "digits with no gaps, after a label": r"(?<=[:=]\ ) (?=[0-9]{4,10}\s*$) (?=.*1)(?=.*2)(?=.*3)",
    "a chess square": r"\b [qr]?[a-z][1-9][0-9]? \b (?![.:=][0-9\s])",
    "a FEN, unlike a date": r"(?<![\w/]) (?=[0-9/]*+[qr]|(?:[0-9]++/){3}) [0-9qr]++/[0-9qr]",
    "a row of a grid": r"(?<!\w) (?: (?:[._-]\ ?){2}[q♛♕] | [q♛♕](?:\ ?[._-]){2} | [._]q[._] )",
    "a column and its row": r"\b col\w*+ \W{1,4} [0-9]++ \W{1,5} row \W{1,4} [0-9]",
}
_PIECES = _pattern("|".join(_SIGNS_OF_PIECES.values()))
_OBJECT = re.compile(r"^\ufeff?[ \t]*+\{(?=\s*+[\"'][a-zA-Z])", re.MULTILINE)
_NUMBERING = _pattern(r"\s*(?: [0-9]+[:)] | [0-9]+\.(?=\s+(?:[\[(]|[0-9]+[\s,]+[0-9])) | \[1\](?=\s+[0-9]) )\s")

# What programs print, and the plainer form that means the same.
_REWRITES = [
    (_pattern(pattern), replacement)
    for pattern, replacement in (
        (r"[\ufe0e\ufe0f\u200b] | \x1b\[[0-9;]*m", ""),  # emoji styles, zero-width spaces and terminal colors
        (r",?\ ?dtype[=:]\ ?[\w.'<]+ | (?<=\()[0-9]+\.\.[0-9]+,", ""),  # NumPy's types and MiniZinc's ranges
        (r"^\s*+Board\(([0-9]+),\ (\[[^]]*\])\)", r"n=\1: \2"),
        (r"np\.u?int[0-9]+\(([0-9]+)\)", r"\1"),
        (r"""\{?["']?\brow\W{1,4}([0-9]+)\W{1,5}col(?:umn)?\W{1,4}([0-9]+)\}?""", r"(\1,\2)"),
    )
]


def _without_comment(text: str) -> str:
    bare = text.strip()
    # A row of a grid may start with # too, but has no word or number. Stage 3 tells such a row from a rule.
    if bare == "#" or bare.startswith("```") or (bare.startswith(COMMENT_SIGNS) and re.search("[0-9]", bare)):
        return ""
    if numbers := _COMMENT_AFTER_NUMBERS.match(text) if "#" in text or "$" in text else None:
        return numbers[0]
    return text[: comment.start()] if (comment := _COMMENT.search(text)) else text


def uncommented(text: str) -> Iterator[tuple[Line, bool]]:
    """Each line that is not blank, and whether it is plainly data."""
    check_limit(1, max(text.count("\n"), text.count("\r")), MOST_ENTRIES, "lines")
    lines_of_text = characters = 0
    is_1x1 = len(text) < 10 and text.strip() == "#"  # any other lone # is an empty comment
    for number, match in enumerate(_LINE.finditer(text, text.startswith("\ufeff")), 1):
        check_limit(number, match.end() - match.start(), LONGEST_LINE, "characters on a line")
        content = match[1]
        if not (plain := bool(_PLAIN.fullmatch(content))):
            lines_of_text, characters = lines_of_text + 1, characters + len(content)
            check_limit(number, characters, MOST_TEXT, "characters on lines with text")
            check_limit(number, lines_of_text, MOST_LINES_OF_TEXT, "lines with text")
            if "#" in content and (failure := _SPREADSHEET_ERROR.search(content)):
                raise error(number, f"a cell holds the spreadsheet error {failure[0]}")
            content = content if is_1x1 else _without_comment(content)
        if content.strip(" ") and (not content.isspace() or "\t" in content):
            yield Line(number, content), plain


def is_title(text: str) -> bool:
    return len(text) <= LONGEST_TITLE and bool(_PROSE.search(text)) and not _could_hold_pieces(text)


def _could_hold_pieces(text: str) -> bool:
    in_two_marks = len(marks := "".join(text.lower().split())) > 3 and len(set(marks)) <= 2
    return in_two_marks or bool(_PIECES.search(text))


def _label_ends(text: str) -> int:
    """Where the data starts in `Solution 1: 1 3 0 2`, `q = [1, 3, 0, 2]` or `It is [1, 3, 0, 2]`."""
    if not (pieces := _PIECES.search(text, 0, LONGEST_TITLE)):
        return 0
    lead = text[: pieces.start() + 1]
    if numbering := _NUMBERING.match(text):
        return numbering.end()
    if sign := max(lead.rfind(":"), lead.rfind("=")) + 1:
        return sign
    bracket = re.search(r"\s[\[({]", lead)
    return bracket.start() if bracket and _PROSE.search(lead) else 0


def _tail_starts(text: str) -> int:
    """Where the words start in `[1, 3, 0, 2] is a solution`."""
    end = max(map(text.rfind, "])}")) + 1
    return end if end and is_title(text[end:]) else len(text)


def _without_object_braces(text: str) -> str:
    """The keys of a JSON object then serve as labels."""
    opening = _OBJECT.search(text) if "{" in text else None
    if not opening or (end := text.rfind("}")) < opening.end():
        return text
    return "".join([text[: opening.end() - 1], text[opening.end() : end], text[end + 1 :]])


def titles_and_data(text: str) -> Iterator[Title | Line]:
    last_label = None
    for line, plain in uncommented(_without_object_braces(text)):
        if plain:
            yield line
            continue
        number, content = line
        for pattern, replacement in _REWRITES:
            content = pattern.sub(replacement, content, 2 * LARGEST_BOARD)
        if is_title(content):
            last_label = None
            yield Title(number, content.strip())
            continue
        start, end = _label_ends(content), _tail_starts(content)
        label, tail = content[:start].strip(), content[max(start, end) :]
        if BLOCKING.search(label + tail):
            raise error(number, f"{quoted(label + tail)}: only a grid or a CSPLib file carries blocked squares")
        # `Queen 1: a1` and `Queen 2: c2` are parts of one board, so a label that repeats is no new title.
        wording = re.sub(r"[\d\s]", "", label)
        if label and (wording != last_label or stated_size(label)):
            last_label = wording
            yield Title(number, label)
        if content[start:end].strip(" "):
            yield Line(number, content[start:end])
        if stated_size(tail):
            yield Title(number, tail.strip())
