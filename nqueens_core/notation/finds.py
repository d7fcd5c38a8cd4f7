"""A board that was found in JSON or in a table, and what the keys around it say against it."""

from dataclasses import dataclass, field

from nqueens_core.limits import LARGEST_BOARD
from nqueens_core.notation import Hints, Line, Reading, Refusal, quoted
from nqueens_core.notation.headers import not_understood, puts_in_doubt
from nqueens_core.notation.words import no_blocks, speaks_of_blocks


@dataclass
class Find:
    """One board or several, as lines in a notation that is read from text. Each row has a line of its own."""

    lines: list[Line]
    label: str = ""
    size: int | None = None
    keys: list[str] = field(default_factory=list)  # under which it stands, from the outermost in
    are_squares: bool = False
    fault: str = ""  # why it is not to be read
    is_presumed: bool = False  # it is not under a key for a board, so its squares may be blocked ones
    advice: str = ""  # for a value that cannot be read because it was never meant as a board

    def why_unreadable(self, hints: Hints) -> str:
        """Or nothing, if it is to be read."""
        for text in (*self.keys, self.label):
            if speaks_of_blocks(text, could_be_one_name=True):
                return no_blocks(text)
        if self.size is not None and not 0 <= self.size <= LARGEST_BOARD:
            return f"n is {self.size}, but a board has 0 to {LARGEST_BOARD:,} rows"
        if self.size is not None and hints.n not in (None, self.size):
            return f"n is given as both {self.size} and {hints.n}"
        return self.fault

    def refusal(self, line: int, cause: str) -> Refusal:
        return Refusal(line, f"{cause}; {self.advice}" if self.advice else cause, label=self.label)

    def doubt_about(self, board: Reading, hints: Hints, is_alone: bool) -> str:
        """Why what was read may not be what its keys mean, or nothing."""
        is_unfinished = hints.partial or (is_alone and len(board.position.squares) < board.position.n)
        if self.is_presumed and is_unfinished:
            blocks = "blocked squares, which only a grid or a CSPLib file carries"
            return f"{quoted(self.keys[-1])} may hold {blocks}; if these are the pieces, call it 'queens'"
        if board.notation == "pairs" and not hints.notation:
            for key in self.keys:
                if puts_in_doubt(f"{key}:", "", "pairs"):  # as does col_row
                    return not_understood(f"{key}:", "pairs", hints)
        return ""


def refused(line: int, cause: str) -> list[Find]:
    return [Find([Line(line, "")], fault=cause)]
