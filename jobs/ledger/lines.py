"""Records as lines of text that check themselves. docs/ledger.md gives the format."""

import re
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from jobs.result import Origin, Result
from nqueens_core.counting.job import Job
from nqueens_core.counting.plan import Counts

FORMAT_VERSION = 2
# The kinds of record.
FORMAT, RUN, JOB, FRESH = "format", "run", "job", "fresh"
UNIT, FRESH_UNIT, RECOUNT = "unit", "fresh-unit", "recount"
RESULT_KINDS = {UNIT, FRESH_UNIT, RECOUNT}

_DIGITS = 16
_TAIL = _DIGITS + 2  # the checksum, with a tab before it and a newline after
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f]")


class ResultFields(NamedTuple):
    kind: str
    split: str
    unit: str
    counts: str
    cpu_microseconds: str
    code: str
    finished: str
    host: str
    worker: str
    cpu: str
    vector_bits: str


def _tail(body: bytes) -> bytes:
    return b"\t%b\n" % sha256(body).hexdigest()[:_DIGITS].encode()


def encode(fields: Sequence[object]) -> bytes:
    body = "\t".join(_CONTROL_CHARACTERS.sub(" ", str(field)) for field in fields).encode(errors="replace")
    return body + _tail(body)


def decode(line: bytes) -> list[str] | None:
    """None if the line is damaged."""
    body = line[:-_TAIL]
    return body.decode(errors="replace").split("\t") if line[-_TAIL:] == _tail(body) else None


HEADER = encode((FORMAT, FORMAT_VERSION))


def result_line(kind: str, split: str, unit: int, result: Result, finished: float) -> bytes:
    counts, when = ",".join(map(str, result.counts)), f"{finished:.3f}"
    return encode((kind, split, unit, counts, round(result.cpu_seconds * 1e6), result.code, when, *result.origin))


def counts_of(text: str) -> Counts:
    return tuple(map(int, text.split(",")))


def result_of(fields: ResultFields) -> Result:
    origin = Origin(fields.host, fields.worker, fields.cpu, fields.vector_bits)
    return Result(counts_of(fields.counts), int(fields.cpu_microseconds) / 1e6, fields.code, origin)


def job_line(job: Job, shard: str) -> bytes:
    splits = " ".join(f"{count}:{split}" for count, split in job.splits)
    return encode((JOB, job.piece, job.n, job.method, int(job.by_first_row), splits, shard))


def job_of(fields: list[str]) -> tuple[Job, str]:
    """The job, and the shard of it that was asked for."""
    _, piece, n, method, by_first_row, splits, shard = fields
    named = tuple((count, split) for count, split in (item.split(":") for item in splits.split()))
    return Job(piece, int(n), method, by_first_row == "1", named), shard
