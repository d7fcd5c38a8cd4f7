"""How far each job is, in one folder or across several. It only reads, so it works during a run."""

import math
import time
from collections import defaultdict
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

from jobs.batch.schedule import Shard, shard_count, units_left_by_shard, work_left
from jobs.ledger import lines
from jobs.ledger.files import is_live, ledger_files, lines_in, require_folder
from jobs.ledger.reading import Ledger
from jobs.ledger.standing import DISPUTED
from jobs.ledger.totals import Total
from jobs.phrases import name_numbers
from jobs.tables.folder import Tables
from jobs.tables.schema import Row
from jobs.verdict.judging import Verdict, judge
from nqueens_core.counting.job import Job
from nqueens_core.errors import InputError

SLOW_SHARE = 0.5  # of the running shards' median rate
SECONDS_TO_FIRST_UNIT = 900  # a run that has finished none by then has a rate, of zero
RECENT_BYTES = 50_000  # of a run's file, which hold its last 250 units or so
FEWEST_UNITS_TO_FORECAST = 10

COLUMNS = {
    "piece": "string",
    "n": "int64",
    "method": "string",
    "units_done": "int64",
    "units": "int64",
    "running": "bool",
    "seconds_left": "float64",
    "share_done": "float64",
    "units_per_hour": "float64",
    "solutions": "float64",
    "solutions_error": "float64",
    "by_first_row": "bool",
    "fresh": "bool",
    "shards": "int64",
    "missing_shards": "string",
    "stopped_shards": "string",
    "slow_shards": "string",
    "disputed": "int64",
    "in_doubt": "bool",
}


class _Rate(NamedTuple):
    work: float  # a second
    units: float


def _rate(path: Path, ledger: Ledger) -> _Rate | None:
    """Over the latest units of the file's run, and up to now, so that a stall shows."""
    start, since = max(0, path.stat().st_size - RECENT_BYTES), ledger.runs[path].began
    records = filter(None, map(lines.decode, lines_in(path, {path: start})))
    recent = [lines.result_of(fields) for fields in records if fields[0] == lines.RESULT and fields[1] in ledger.totals]
    if start and recent:
        since = recent.pop(0)[2].finished
    seconds = time.time() - since
    if seconds <= 0 or (not recent and seconds < SECONDS_TO_FIRST_UNIT):
        return None
    work = sum(ledger.totals[split].plan.work(unit) for split, unit, _ in recent)
    return _Rate(work / seconds, len(recent) / seconds)


def _forecast(total: Total) -> dict[str, float | None]:
    """Units are counted in scattered order, so those that are done are a fair sample."""
    done, solutions = total.present, sum(total.counts())
    if done < min(FEWEST_UNITS_TO_FORECAST, total.units):
        return {"solutions": None, "solutions_error": None}
    variance = max(0, total.sum_of_squares * done - solutions**2) / (done * max(1, done - 1))
    error = 2 * math.sqrt(variance * total.units * (total.units - done) / done)
    return {"solutions": solutions * total.units / done, "solutions_error": error}


def _shards(job: Job, ledger: Ledger, unfinished: set[int], of: int, running: dict[Shard, _Rate | None]) -> Row:
    begun = {shard.number for shard in map(Shard.parse, ledger.shards.get(job, ())) if shard.of == of}
    rates = {shard.number: rate.work for shard, rate in running.items() if rate and shard.of == of}
    usual = median(rates.values()) if rates else 0
    return {
        "shards": of,
        "missing_shards": name_numbers(unfinished - begun),
        "stopped_shards": name_numbers(number for number in unfinished & begun if Shard(number, of) not in running),
        "slow_shards": name_numbers(number for number, rate in rates.items() if rate < SLOW_SHARE * usual),
    }


def _row(job: Job, ledger: Ledger, live: dict[Path, _Rate | None], is_in_doubt: bool) -> Row:
    totals, fresh = ledger.totals_of(job).values(), ledger.pending_fresh(job)
    done, units = sum(total.done[fresh] for total in totals), sum(total.units for total in totals)
    of = shard_count(ledger.shards.get(job, ()))

    @cache
    def work_left_by_shard(shards: int) -> dict[int, float]:
        work: dict[int, float] = defaultdict(float)
        for total in totals:
            for number, left in units_left_by_shard(total, shards, fresh).items():
                work[number] += work_left(total, left)
        return work

    running, seconds_left, units_a_second = {}, [], 0.0
    for path, rate in live.items():
        if asked := ledger.runs[path].shard_of.get(job):
            shard = Shard.parse(asked)
            if work := work_left_by_shard(shard.of).get(shard.number):
                running[shard] = rate
                if rate and rate.work:
                    seconds_left.append(work / rate.work)
                    units_a_second += rate.units
    work_done = sum(total.plan.total_work * total.done[fresh] / total.units for total in totals)
    return {
        "piece": job.piece,
        "n": job.n,
        "method": job.method,
        "units_done": done,
        "units": units,
        "running": bool(running),
        "seconds_left": max(seconds_left, default=0 if done == units else None),
        "share_done": work_done / sum(total.plan.total_work for total in totals),
        "units_per_hour": 3600 * units_a_second or None,
        **_forecast(ledger.total(job.plans["solutions"])),
        "by_first_row": job.by_first_row,
        "fresh": bool(fresh),
        **_shards(job, ledger, set(work_left_by_shard(of)) if of > 1 else set(), of, running),
        "disputed": sum(len(total.units_that_are(DISPUTED)) for total in totals),
        "in_doubt": is_in_doubt,
    }


def status_rows(folders: list[Path]) -> tuple[list[Row], Verdict]:
    """One for each job that has units to count. A folder with no ledger is a shard yet to begin."""
    for folder in folders:
        require_folder(folder)
    if not ledger_files(*folders):
        raise InputError(f"{folders[0]} has no ledger")
    folders = list(dict.fromkeys(folder.resolve() for folder in folders))
    tables, ledger = [*map(Tables, folders)], Ledger(ledger_files(*folders))
    verdict = judge(ledger, tables)
    live = {path: _rate(path, ledger) for path in ledger.runs if is_live(path)}
    rows = [_row(job, ledger, live, (job.piece, job.n) in verdict.doubts) for job in ledger.jobs() if job.splits]
    return rows, verdict
