"""The certificate's page, and what a referee needs beside it."""

from importlib.resources import files

from jobs import __version__
from jobs.ledger.reading import Ledger
from jobs.ledger.totals import Total
from jobs.phrases import name_sizes
from jobs.tables.folder import Tables
from jobs.tables.formats import to_csv
from jobs.tables.rows import rows_of
from jobs.tables.schema import QUEENS, TABLE_OF_PIECE
from jobs.tables.verdict import Verdict
from nqueens_core.counting.job import Job

PAGE_NAME = "CERTIFICATE.md"
SPLIT_COLUMNS = ["split", "family", "first_unit", "units", "count_of_split"]


def certificate_files(ledger: Ledger, tables: Tables, verdict: Verdict) -> dict[str, str]:
    """Each file's text by its name."""
    totals = sorted(map(ledger.total, ledger.plans()), key=lambda total: (-total.plan.n, -len(total.plan.families)))
    return {
        PAGE_NAME: _page(ledger, tables, verdict, totals),
        "UNITS.md": _resource("units.md"),
        "check.py": _resource("check.py"),
        "splits.csv": _splits(totals),
    }


def _resource(name: str) -> str:
    return files("jobs.certificate").joinpath(name).read_text(encoding="utf-8")


def _families(total: Total) -> dict[str, range]:
    """A split with no slide check is one family without a name."""
    return {str(family): units for family, units in total.plan.families.items()} or {"": range(total.units)}


def _splits(totals: list[Total]) -> str:
    cells = (
        (total.plan.split, family, units.start, len(units), sum(total.counts) if total.is_whole else "")
        for total in totals
        for family, units in _families(total).items()
    )
    return to_csv(SPLIT_COLUMNS, [dict(zip(SPLIT_COLUMNS, row, strict=True)) for row in cells]).decode()


def _slide_check(total: Total) -> str:
    checks = total.slide_checks().values()
    return "**FAILS**" if False in checks else "holds" if checks and all(checks) else "none"


def _count_line(job: Job, ledger: Ledger, verdict: Verdict) -> str:
    total = ledger.total(job.plans["solutions"])
    if (job.piece, job.n) in verdict.doubts:
        state = "**IN DOUBT**"
    elif job in verdict.finished:
        state = f"stands: {rows_of(job, ledger.totals_of(job))[TABLE_OF_PIECE[job.piece]][0]['check']}"
    else:
        state = f"unfinished: {total.present:,} units are stored"
    cells = (
        *(job, sum(total.counts) if total.is_whole else "", _slide_check(total), f"{total.units:,}"),
        *(f"{total.by_two_hosts:,}", f"{total.by_two_searches:,}", f"`{total.plan.split}`", state),
    )
    return f"| {' | '.join(map(str, cells))} |"


def _as_text(lines: list[str]) -> str:
    """Indented, so that a host's name cannot be taken for Markdown."""
    return "".join(f"    {line}\n" for line in lines) + "\n" * bool(lines)


def _page(ledger: Ledger, tables: Tables, verdict: Verdict, totals: list[Total]) -> str:
    jobs = sorted((job for job in ledger.jobs() if job.splits), key=lambda job: (job.piece, -job.n))
    bare = tables.rows[QUEENS].keys() - {job.n for job in jobs if job.piece == "queen"}
    unbacked = [f"queens {name_sizes(bare)}: in the tables, but no units are stored"] if bare else []
    n, unit = next(((total.plan.n, next(total.units_done())) for total in totals if total.present), ("N", "K"))
    return _resource("page.md").format(
        version=__version__,
        warnings=_as_text(verdict.describe_doubts() + verdict.faults + verdict.news + unbacked),
        counts="\n".join(_count_line(job, ledger, verdict) for job in jobs),
        history=_as_text(verdict.notes) or "None: no unit was settled, and one version counted each split.\n\n",
        n=n,
        unit=unit,
    )
