"""Reads and tampers with a ledger, as docs/ledger.md describes it. This file imports nothing of the project."""

import hashlib


def line_of(*fields):
    body = "\t".join(map(str, fields))
    return f"{body}\t{hashlib.sha256(body.encode()).hexdigest()[:16]}\n"


def records(folder):
    """The fields of each whole line, without its checksum."""
    path = folder / "ledger.txt"
    return [tuple(line.split("\t")[:-1]) for line in (path.read_text() if path.exists() else "").split("\n")[:-1]]


def write(folder, new_records):
    (folder / "ledger.txt").write_text("".join(line_of(*fields) for fields in new_records))


def append(folder, *fields):
    write(folder, [*records(folder), fields])


def units(folder, split=None, kind="unit"):
    """By split and number."""
    return {(f[1], int(f[2])): f for f in records(folder) if f[0] == kind and split in (None, f[1])}


def drop(folder, split, unit):
    write(folder, [fields for fields in records(folder) if fields[:3] != ("unit", split, str(unit))])


def forge(folder, split, unit, counts, kind="unit"):
    if kind == "unit":
        drop(folder, split, unit)
    append(folder, kind, split, unit, counts, 1000, "forged", "", "", "", "", "")


def count(folder, split, unit):
    return int(units(folder, split)[split, unit][3])


def rename_split(folder, old, new):
    """As if the units had been counted under another name: their checksums hold."""
    write(folder, [("unit", new, *f[2:]) if f[:2] == ("unit", old) else f for f in records(folder)])
