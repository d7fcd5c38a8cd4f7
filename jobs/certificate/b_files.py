"""The tables as b-files of the OEIS, which start at their sequence's first n and have no gap."""

from collections.abc import Container
from itertools import count, takewhile

from jobs.phrases import name_sizes
from jobs.tables.folder import Tables
from jobs.tables.rows import REFERENCES
from jobs.tables.schema import TABLE_OF_PIECE
from jobs.tables.verdict import PieceAndSize

TOO_LARGE = 10**1000  # the OEIS takes no term of more than about 1,000 digits


def b_files(tables: Tables, in_doubt: Container[PieceAndSize]) -> tuple[dict[str, str], list[str]]:
    """Each file's text by its name, empty if it has no first term. Also a line for each that leaves rows out."""
    texts, gaps = {}, []
    for piece, references in REFERENCES.items():
        rows = {row["n"]: row for row in tables.sorted_rows(TABLE_OF_PIECE[piece])}
        for column, sequence in references.items():
            name, first = f"b{sequence.source.removeprefix('A')}.txt", min(sequence.values)
            terms = {
                n: row[column] for n, row in rows.items() if (piece, n) not in in_doubt and row[column] < TOO_LARGE
            }
            sizes = list(takewhile(terms.__contains__, count(first)))
            texts[name] = "".join(f"{n} {terms[n]}\n" for n in sizes)
            if left_out := [n for n in rows if n >= first + len(sizes)]:
                lacking = name_sizes(n for n in range(first, max(left_out) + 1) if n not in terms)
                state = f"leaves out {name_sizes(left_out)}" if sizes else "is not written"
                gaps.append(f"{name} {state}, since it lacks {lacking} (not counted, in doubt or over 1,000 digits)")
    return texts, gaps
