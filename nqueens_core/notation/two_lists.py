"""Makes one board of two lists that are called row and column, as in `row = [0, 1]` and `col = [1, 0]`."""

from itertools import groupby

from nqueens_core.limits import MOST_ENTRIES
from nqueens_core.notation import Line, Refusal, Section, check_limit, if_cut_short
from nqueens_core.notation.cells import EMPTY_ROW, cells_without_brackets, is_rule, number
from nqueens_core.notation.headers import Fields
from nqueens_core.notation.keys import mentions_an_axis, names_axis
from nqueens_core.notation.words import speaks_of_blocks, words_of

LONGEST_NAME = 40  # characters


def lengths_differ(rows: int, columns: int) -> str:
    return f"the lists of rows and of columns differ in length: {rows:,} and {columns:,}"


def _named(section: Section) -> list[Line]:
    """The section's data, from the name that makes it a list of rows or columns. Without such a name, nothing."""
    data = (line for line in section.data if line.label or not is_rule(line.body))
    first = next(data, None)
    if first is None or first.role == "record":
        return []
    if mentions_an_axis(first.text[:LONGEST_NAME]):
        return [first, *data]
    heads = [title for title in section.titles[-1:] if mentions_an_axis(title.text) and not title.has_spare_digit]
    return [*heads, first, *data] if heads else []


def _is_entry(cell: str) -> bool:
    return cell in EMPTY_ROW or str(number(cell)) == cell  # 0100 is the row of a matrix


def _as_one_cell(label: str) -> str:
    """The name of a list of rows or columns without its number, which is no entry. Any other label names neither."""
    last_part = label.rstrip(" :=*").rpartition(":")[2]  # the `row` of `Ada: row =`
    if names_axis(last_part, "row", is_header=False) or names_axis(last_part, "column", is_header=False):
        return "_".join(words_of(last_part))
    return "other" if any(map(str.isalpha, label)) else ""


def _as_pairs(lines: list[Line]) -> list[Line]:
    """A record for each square, if the lines hold a name, a list, a name and a list, and nothing else."""
    text = " ".join(f"{_as_one_cell(line.label)} {line.body}" for line in lines)
    if if_cut_short(text):
        return []
    cells = cells_without_brackets(text)
    check_limit(lines[0].number, len(cells), MOST_ENTRIES, "cells")
    runs = [list(run) for _, run in groupby(cells, _is_entry)]
    if len(runs) != 4:
        return []
    fields = Fields([" ".join(runs[0]), " ".join(runs[2])])
    if not fields.has_pairs or fields.has_blocks or any(speaks_of_blocks(line.label, True) for line in lines):
        return []
    first, second = runs[1], runs[3]
    if len(first) != len(second):
        rows, columns = map(len, (second, first) if fields.rows[0] else (first, second))
        if rows == columns**2:  # a matrix, and then its list of columns
            return []
        raise Refusal(lines[0].number, lengths_differ(rows, columns))
    records = [fields.pair(lines[0].number, list(pair)) for pair in zip(first, second, strict=True)]
    if len(words_of(lines[0].label)) > 1:  # it says more than `row`, as does `Ada: row =`
        records[0] = records[0]._replace(label=lines[0].label)
    return records


def joined(sections: list[Section]) -> list[Section]:
    """The two lists may be in one section, or in two with only such titles as `n = 4` between them."""
    result: list[Section] = []
    above: list[Line] = []  # the last section's lines, if they are a list that still has no partner
    for section in sections:
        lines = _named(section)
        titles = [title for title in section.titles if title not in lines[:1]]
        follows = above and all(title.label and title.body.strip() for title in titles)
        if lines and (records := _as_pairs(lines)):
            result.append(Section(titles, records))
        elif lines and follows and (records := _as_pairs(above + lines)):
            result[-1] = Section([title for title in result[-1].titles if title != above[0]] + titles, records)
        else:
            result.append(section)
            above = lines
            continue
        above = []
    return result
