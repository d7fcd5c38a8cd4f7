"""Parameter files of CSPLib's problems 079 and 080. They name what they hold, so they skip stages 3 to 5."""

import re

from nqueens_core.limits import LARGEST_BOARD, MOST_SQUARES
from nqueens_core.notation import Hints, Line, Reading, Refusal, Survey, any_of, check_limit, if_cut_short, quoted
from nqueens_core.notation.lines import sorted_lines, stated_size
from nqueens_core.position import Position, Square

SIGN = any_of(  # a line by which such a file is known
    r"(?m:^)[ \t]*+(?:letting\s+\w+\s*(?:=|be\b)"  # letting n =
    r"|(?:num)?diags\s*="  # numdiags =
    r"|(?:init|blocks)\s*=\s*\[\s*[\[\]])"  # init = [[
)
_PAIR = re.compile(r"\[\s*(-?\d{1,12})[\s,]+(-?\d{1,12})[\s,]*\]")  # [0, 1]
_STATEMENT = any_of(
    r"(?:letting\s+)?(?P<number>n|numdiags)\s*(?:=|be)\s*(?P<value>\d{1,12})\b;?",  # letting n = 8
    rf"(?:letting\s+)?(?P<list>init|blocks|diags)\s*(?:=|be)\s*\[(?:[\s,]*+{_PAIR.pattern})*+[\s,]*\];?",  # init = []
    r"\S.*",  # anything else, which is refused
)
_CODE = re.compile(r"[^#$%]*[\w\[\]]|\s*=\s*$")  # `[0, 1],` or a lone `=`, but not a rule such as =====


def _statements(code: list[Line]) -> dict[str, str]:
    text = "\n".join(line.text for line in code)
    statements: dict[str, str] = {}
    for match in _STATEMENT.finditer(text):
        name = (match["number"] or match["list"] or "").lower()
        if not name or name in statements:
            unknown = "does not set n or numdiags to a number, nor init, blocks or diags to a list of pairs"
            cause = f"sets {name} again" if name else unknown + if_cut_short(text)
            raise Refusal(code[text.count("\n", 0, match.start())].number, f"{quoted(match[0])} {cause}")
        statements[name] = match["value"] or match[0]
    return statements


def read(text: str, hints: Hints, survey: Survey) -> Reading:
    lines = list(sorted_lines(text, hints))
    code = [line for line in lines if SIGN.match(line.text) or (line.role == "data" and _CODE.match(line.text))]
    first = code[0].number
    survey.skipped_lines |= {line.number for line in lines if line.has_spare_digit} - {line.number for line in code}
    statements = _statements(code)
    stated = [stated_size(line.text) for line in lines if line.role == "title"]  # `n = 8` is a title
    sizes = {int(size) for size in (hints.n, statements.get("n"), *stated) if size is not None}
    if len(sizes) != 1:
        raise Refusal(first, f"n is given as each of {sorted(sizes)}" if sizes else "give the size, as in 'n = 8'")
    n = sizes.pop()
    check_limit(first, n, LARGEST_BOARD, "rows")
    lists = (statements[name] for name in ("init", "blocks", "diags") if name in statements)
    check_limit(first, sum(listed.count("[") - 1 for listed in lists), MOST_SQUARES, "squares")

    def pairs(name: str, firsts: range, seconds: range) -> list[Square]:
        found = [(int(one), int(other)) for one, other in _PAIR.findall(statements.get(name, ""))]
        for one, other in found:
            if one not in firsts or other not in seconds:
                raise Refusal(first, f"[{one}, {other}] is off the {n}x{n} board; {name} counts from {firsts.start}")
        return [(one - firsts.start, other - seconds.start) for one, other in found]

    blocked = pairs("blocks", range(1, n + 1), range(1, n + 1))
    diagonals = pairs("diags", range(2 * n - 1), range(2))
    wanted = int(statements.get("numdiags", len(diagonals)))
    if wanted > len(diagonals):
        raise Refusal(first, f"numdiags is {wanted}, but diags lists only {len(diagonals)}")
    # [d, 1] blocks row + column = d, and [d, 0] blocks row - column = d - (n - 1).
    rows_of = {(d, rises): range(max(0, d - (n - 1)), min(n, d + 1)) for d, rises in diagonals[:wanted]}
    check_limit(first, len(blocked) + sum(map(len, rows_of.values())), MOST_SQUARES, "squares")
    for (d, rises), rows in rows_of.items():
        blocked += [(row, d - row if rises else row - d + n - 1) for row in rows]
    return Reading(Position(n, pairs("init", range(n), range(n)), blocked), "CSPLib", first)
