"""Finds the squares among JSON values: objects with a row and a column, and the tables that stand for them."""

from nqueens_core.notation import Line, quoted
from nqueens_core.notation.cells import number, split
from nqueens_core.notation.finds import Find, refused
from nqueens_core.notation.headers import fields_named
from nqueens_core.notation.json_text import Members, Value, singles_of
from nqueens_core.notation.keys import meaning_of
from nqueens_core.notation.lines import stated_size
from nqueens_core.notation.two_lists import lengths_differ


def number_in(text: str) -> int | None:
    """8 or 8.0"""
    return number(" ".join(split(text)))


def take_size(members: Members, is_table_row: bool = False) -> int | None:
    """Takes out the member that gives the size, as 8 or "8x8". Any other value under such a key stays."""
    for key, text in singles_of(members).items():
        if meaning_of(key, is_table_row) == "size" and (size := stated_size(text) or number_in(text)) is not None:
            del members[key]
            return size
    return None


def _holds_a_list(value: Value) -> bool:
    return any(isinstance(member.content, tuple | list) and member.content for member in value.members.values())


def squares_among(values: list[Value]) -> list[bool]:
    """Which are meant as squares. Beside a plain one, so is any object with a row or a column, so that none is lost.

    A plain one holds no list, unlike {"rows": 4, "columns": 4, "queens": [1, 3, 0, 2]}.
    """
    all_fields = [fields_named(tuple(singles_of(value.members))) for value in values]
    has_square = any(
        fields.has_pairs and not _holds_a_list(value) for fields, value in zip(all_fields, values, strict=True)
    )
    return [has_square and bool(fields.rows or fields.columns) for fields in all_fields]


def from_records(records: list[Value]) -> list[Find]:
    """They are read as those of a table are, so a key such as `solution` or `name` parts them into boards."""
    boards: dict[str, Find] = {}
    for record in records:
        singles = singles_of(record.members)
        fields, texts = fields_named(tuple(singles)), list(singles.values())
        if not fields.has_pairs:
            return refused(record.line, "a square needs one row and one column")
        if fault := fields.fault(texts):
            return refused(record.line, fault)
        pair = fields.pair(record.line, texts)
        if (whose := pair.label.casefold()) not in boards:
            boards[whose] = Find([], pair.label, take_size(dict(record.members)), are_squares=True)
        boards[whose].lines.append(Line(pair.number, pair.body))
    return list(boards.values())


def _from_rows(names: list[str], rows: list[list[Value]]) -> list[Find]:
    return from_records([Value(row[0].line, dict(zip(names, row, strict=True))) for row in rows])


def is_header(value: Value) -> bool:
    return isinstance(value.content, list) and fields_named(tuple(value.texts)).has_pairs


def under_header(header: Value, rows: list[Value]) -> list[Find]:
    names = header.texts
    if not fields_named(tuple(names)).has_pairs:
        return refused(header.line, f"the header {quoted(','.join(names))} does not name a row and a column")
    for row in rows:
        if len(row.parts) != len(names):
            return refused(row.line, f"the header has {len(names)} cells, but a row has {len(row.parts)}")
    return _from_rows(names, [row.parts for row in rows])


def _take_columns(members: Members) -> list[Find]:
    """Each column of the table is a list, or an object with a key for each of its cells."""
    columns = {key: value for key, value in members.items() if value.texts or value.content == ()}
    fields, names = fields_named(tuple(columns)), list(columns)
    if not fields.has_pairs:
        return []
    row, column = columns[names[fields.rows[0]]], columns[names[fields.columns[0]]]
    if isinstance(row.content, list):  # the rows of a grid
        return []
    has_meaning = {names[place] for place in fields.known_places}
    could_be_boards = {key for key in names if isinstance(columns[key].content, tuple) and key not in has_meaning}
    names = [key for key in names if len(columns[key].parts) == len(row.parts) and key not in could_be_boards]
    table = [members.pop(key).parts for key in names]
    if len(row.parts) != len(column.parts):
        members.clear()
        return refused(row.line, lengths_differ(len(row.parts), len(column.parts)))
    if row.members.keys() != column.members.keys():
        return refused(row.line, "the rows and the columns do not have the same keys")
    return _from_rows(names, list(map(list, zip(*table, strict=True))))


def _is_small_number(text: str) -> bool:
    return len(text.partition(".")[0]) < 4 and number_in(text) is not None


def _from_keyed_squares(squares: Members) -> list[Find]:
    """Keys that only number the squares, or that are for a board, say that they are pieces."""
    finds = from_records(list(squares.values()))
    if others := [key for key in squares if not key.isdecimal() and meaning_of(key, is_header=False) != "board"]:
        for find in finds:
            find.keys, find.is_presumed = list(others), True
    return finds


def take_table(members: Members) -> list[Find]:
    """Takes out of an object the members that make a table of squares, if some do."""
    if "columns" in members and "data" in members and isinstance(members["data"].content, list):  # pandas' "split"
        members.pop("index", None)
        return under_header(members.pop("columns"), members.pop("data").parts)
    if "schema" in members and "data" in members and any(squares_among(members["data"].parts)):  # pandas' "table"
        return from_records(members.pop("data").parts)
    are_squares = squares_among(list(members.values()))
    if keys := [key for key, is_square in zip(members, are_squares, strict=True) if is_square]:
        return _from_keyed_squares({key: members.pop(key) for key in keys})
    numbered = {key: text for key, text in singles_of(members).items() if key.isdecimal()}
    if any(map(_is_small_number, numbered.values())):  # {"0": 1, "1": 3}, but not {"1": "2413", "2": "3142"}
        return _from_rows(["row", "column"], [[Value(members[key].line, key), members.pop(key)] for key in numbered])
    return _take_columns(members)


def has_squares(value: Value) -> bool:
    """Whether it is one square, or an object that holds a table of them."""
    return squares_among([value])[0] or bool(take_table(dict(value.members)))
