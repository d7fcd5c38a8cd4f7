"""Makes a sound copy of a folder, live or finished, to restore from or to publish."""

from importlib.resources import files
from pathlib import Path

from jobs import __version__
from jobs.arguments import make_writable_folder
from jobs.folders.merging import absorb
from jobs.folders.report import Report
from jobs.ledger import lines
from jobs.ledger.reading import Ledger
from jobs.ledger.recounts import copy_recounts, passed_units
from jobs.ledger.store import read_ledger, require_ledger, write_ledger
from jobs.tables.folder import Tables, replace_files
from jobs.tables.publishing import restore_rows
from jobs.tables.rows import REFERENCES, require_right_rows
from jobs.tables.schema import TABLE_OF_PIECE
from nqueens_core.errors import InputError

PAGE_NAME = "CERTIFICATE.md"


def export_folder(out: Path, to: Path) -> Report:
    """A folder that holds an earlier export is brought up to date, and loses none of its units."""
    require_ledger(out)
    if to.exists() and to.samefile(out):
        raise InputError(f"{to} is the folder to be exported; name another for the copy")
    rows = Tables(out)  # before the ledger, so that no row is newer than the units
    require_right_rows(rows)
    make_writable_folder(to)
    report = Report()
    with read_ledger(out) as source, write_ledger(to) as copy:
        tables = Tables(to)
        require_right_rows(tables)
        copy.commit()
        size_before = copy.size
        if conflicts := absorb(copy, source, {lines.UNIT, lines.FRESH_UNIT}, report):
            copy.roll_back(size_before)
            return Report(problems=[f"conflict: {to} has other counts for {conflicts}. Export to a new folder"])
        for split, request in source.fresh_requests.items() - copy.fresh_requests.items():
            copy.append(lines.encode((lines.FRESH, split, request)))
        copy.commit()
        # A fresh count that was under way at the last export may be over.
        if over := [p for p in source.plans() if copy.is_being_counted_afresh(p) > source.is_being_counted_afresh(p)]:
            copy.drop_fresh(over)
        copy_recounts(out, to)
        for name, by_n in rows.rows.items():
            for n, its_rows in by_n.items():
                tables.put(n, {name: its_rows})
        restore_rows(copy, tables)
        tables.save()
        replace_files({to / PAGE_NAME: _page(copy, to).encode()} | _b_files(tables, to))
        report.checked += [*copy.describe_mixed_code(), f"the copy is in {to}, with {PAGE_NAME} on how to check it"]
        report.unfinished += copy.describe_unfinished() + copy.describe_fresh()
    return report


def _b_files(tables: Tables, folder: Path) -> dict[Path, bytes]:
    """The OEIS allows no gap in a b-file, so each holds the unbroken run of rows that ends at the largest n."""
    contents = {}
    for piece, references in REFERENCES.items():
        rows = tables.rows[TABLE_OF_PIECE[piece]]
        for column, sequence in references.items():
            first = last = max(rows, default=-1)
            while first - 1 in rows:
                first -= 1
            if sizes := range(max(first, min(sequence.values)), last + 1):
                text = "".join(f"{n} {rows[n][0][column]}\n" for n in sizes)
                contents[folder / f"b{sequence.source.removeprefix('A')}.txt"] = text.encode()
    return contents


def _page(ledger: Ledger, folder: Path) -> str:
    passed = passed_units(folder, ledger)
    totals = sorted(map(ledger.total, ledger.plans()), key=lambda total: (-total.plan.n, -total.cpu_microseconds))
    splits = "\n".join(
        f"| `{total.plan.split}` | {total.present:,} of {total.units:,} | {sum(total.counts)} "
        f"| {total.cpu_microseconds / 3.6e9:,.3f} | {len(+total.codes)} | {len(passed[total.plan]):,} |"
        for total in totals
    )
    n, unit = next(((total.plan.n, next(iter(total.places))) for total in totals if total.present), ("N", "K"))
    page = files("jobs.folders").joinpath("certificate.md").read_text(encoding="utf-8")
    return page.format(version=__version__, splits=splits, n=n, unit=unit)
