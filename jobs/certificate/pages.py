"""The files that make an export a certificate: its page, what a referee needs beside it, and b-files for the OEIS."""

import math
from collections import Counter
from collections.abc import Container, Iterator
from datetime import UTC, datetime
from importlib.resources import files
from itertools import count, takewhile

from jobs import __version__
from jobs.certificate.check import IN_DOUBT, PAGE, SplitSum, add_up, of_solutions
from jobs.ledger.reading import Ledger
from jobs.ledger.totals import Total
from jobs.phrases import name_sizes, plural
from jobs.tables.folder import Tables
from jobs.tables.schema import QUEENS, TABLE_OF_PIECE
from jobs.verdict.checks import REFERENCES
from jobs.verdict.judging import PieceAndSize, Verdict, report_of
from nqueens_core.counting.registry import plan_named

TOO_LARGE = 10**1000  # the OEIS takes no term of more than about 1,000 digits
CHANCE_OF_MISSING = 0.05  # for what an audit is said to rule out


def certificate_files(ledger: Ledger, tables: Tables, verdict: Verdict) -> dict[str, str]:
    """Each file's text by its name. Earlier releases wrote splits.csv, which would now go stale, so it gets no text."""
    page = _page(ledger, tables, verdict)
    return {PAGE: page, "UNITS.md": _resource("units.md"), "check.py": _resource("check.py"), "splits.csv": ""}


def _resource(name: str) -> str:
    return files("jobs.certificate").joinpath(name).read_text(encoding="utf-8")


def _work_lines(total: Total, names_hosts: bool) -> Iterator[str]:
    """When the total was counted, at what cost, and which hosts counted its units first."""
    hosts, began, ended, microseconds = Counter[str](), math.inf, 0.0, 0
    for unit in total.results.units():
        results = total.results[unit]
        hosts[results[0].host] += 1
        for result in results:
            microseconds += result.cpu_microseconds
            if result.finished:
                began, ended = min(began, result.finished), max(ended, result.finished)
    dates = (f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d}" for time in (began, ended) if ended)
    yield f"{total.plan.split}: {microseconds / 3600e6:,.2f} core-hours, {' to '.join(dates) or 'dates not recorded'}"
    for host in sorted(hosts) if names_hosts else ():
        yield f"    {plural(hosts[host], 'unit')} on {host or 'an unknown host'}"


def _what_the_audit_rules_out(total: SplitSum) -> str:
    subject = f"The audit of `{total.split.name}`"
    if total.overruled or total.problems:
        return f"{subject} sets no limit on errors: some result is wrong, so others may be too."
    if not total.units_by_two_searches:
        return f"No unit of `{total.split.name}` is audited."
    if total.units_by_two_searches == total.units_done:
        return f"{subject} rules out any fault that the two searches do not share."
    share = 1 - CHANCE_OF_MISSING ** (1 / total.units_by_two_searches)
    return (
        f"{subject} rules out a fault in more than {100 * share:.2g}% of the units, "
        f"with {1 - CHANCE_OF_MISSING:.0%} confidence, if they were picked at random."
    )


def _as_text(lines: list[str]) -> str:
    """Indented, so that a host's name cannot be taken for Markdown."""
    return "".join(f"    {line}\n" for line in lines) + "\n" if lines else ""


def _page(ledger: Ledger, tables: Tables, verdict: Verdict) -> str:
    sums, facts = add_up(tables.folder)
    counted = [total for totals in sums.values() for total in of_solutions(totals)]
    largest = [total for total in counted if total.split.n == counted[0].split.n]
    bare = tables.rows[QUEENS].keys() - {n for piece, n in sums if piece == "queens"}
    unbacked = [f"queens {name_sizes(bare)}: in the tables, but no units are stored"] if bare else []
    report = report_of(verdict, ledger)
    stored = {total.split: ledger.total(plan_named(total.split.name)) for total in counted}
    work = [line for total in counted for line in _work_lines(stored[total.split], total in largest)]
    return _resource("page.md").format(
        version=__version__,
        doubts="".join(f"{IN_DOUBT}: {piece}s n={n}\n\n" for piece, n in verdict.doubts),
        warnings=_as_text(verdict.problems + verdict.warnings + unbacked),
        facts=facts,
        verdict=_as_text(report.checked + [f"unfinished: {line}" for line in report.unfinished]),
        audits="".join(f"{_what_the_audit_rules_out(total)}\n\n" for total in largest),
        work=_as_text(work),
        n=largest[0].split.n if largest else "N",
        unit=min(stored[largest[0].split].results.units(), default="K") if largest else "K",
    )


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
