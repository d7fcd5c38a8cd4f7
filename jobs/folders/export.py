"""Makes a sound copy of a folder, live or finished, to restore from or to publish."""

from contextlib import closing
from pathlib import Path

from jobs.arguments import make_writable_folder
from jobs.certificate.b_files import b_files
from jobs.certificate.pages import PAGE_NAME, certificate_files
from jobs.ledger import lines
from jobs.ledger.files import ledger_files, old_files, require_ledger, writers_files
from jobs.ledger.writing import WritableLedger
from jobs.report import Report
from jobs.tables.folder import Tables, replace_files
from jobs.tables.publishing import publish
from jobs.tables.rows import require_right_rows
from jobs.tables.schema import PIECE_OF_TABLE
from nqueens_core.errors import InputError


def export_folder(out: Path, to: Path) -> Report:
    """A folder that holds an earlier export is brought up to date, and loses none of its units."""
    require_ledger(out)
    if to.exists() and to.samefile(out):
        raise InputError(f"{to} is the folder to be exported; name another for the copy")
    source, tables = Tables(out), Tables(to)
    require_right_rows(source)
    require_right_rows(tables)
    make_writable_folder(to)
    with closing(WritableLedger(to, writers_files(to.absolute()))) as ledger:
        # The copy's own old files too, so that a referee has only one format to read.
        ledger.copy_from(old_files(to.absolute()) + ledger_files(out))
        verdict = publish(ledger, tables, out, [source])
        for name, by_n in source.rows.items():
            for n in by_n.keys() - tables.rows[name].keys():  # the rows that have outlived their units
                if (PIECE_OF_TABLE[name], n) not in verdict.doubts:
                    tables.put(n, {name: by_n[n]})
        tables.save()
        report, (sequences, gaps) = verdict.report(), b_files(tables, verdict.doubts)
        report.problems += _replace_own_files(certificate_files(ledger, tables, verdict) | sequences, ledger)
    report.checked += [*gaps, f"the copy is in {to}, with {PAGE_NAME} on how to check it"]
    return report


def _checksum(content: bytes) -> str:
    return lines.checksum(b"\n".join(content.splitlines())).decode()


def _replace_own_files(texts: dict[str, str], ledger: WritableLedger) -> list[str]:
    """The ledger lists all that an export has written here. Any other file is the user's. No text means no file."""
    contents, problems = {}, []
    for name, text in texts.items():
        path, content = ledger.folder / name, text.encode()
        if path.exists() and _checksum(path.read_bytes()) not in {*ledger.exported, _checksum(content)}:
            problems += [f"{path} is not as an export wrote it, so it is left alone; move it away"] * bool(text)
        elif not text:
            path.unlink(missing_ok=True)
        else:
            contents[path] = content
            if _checksum(content) not in ledger.exported:
                ledger.append([lines.WROTE, name, _checksum(content)])
    ledger.commit()
    replace_files(contents)
    return problems
