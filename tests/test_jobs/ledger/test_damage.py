"""Damage costs only the records that it touches."""

import random
import shutil
from contextlib import closing

import pytest
import stored
from support import QUEENS, contents, nqueens, only, solutions

import jobs
from jobs.batch import driver
from jobs.workers.tasks import code_fingerprint, perform

SPLIT = "color-split.1/n=12"


class PoolOfThisProcess:
    """Counts for real, without the second that new processes take. Thousands of runs then fit in a test."""

    slots = 1

    def __init__(self):
        self.counted, self._waiting = [], []

    def submit(self, task):
        self.counted.append(task)
        self._waiting.append(task)

    def collect(self):
        task = self._waiting.pop(0)
        return [(task, perform(task, code_fingerprint()))]

    def close(self):
        pass


def flip(data, rng):
    at = rng.randrange(len(data))
    return data[:at] + bytes([data[at] ^ 1 << rng.randrange(8)]) + data[at + 1 :]


def cut(data, rng):
    return data[: rng.randrange(len(data))]


def tear(data, rng):
    """A copy that caught a block before it was written."""
    at = rng.randrange(len(data))
    return data[:at] + bytes(min(4096, len(data) - at)) + data[at + 4096 :]


@pytest.mark.parametrize(
    ("damage", "times"),
    [
        (flip, 25),
        (cut, 4),
        (tear, 4),
        *(pytest.param(*case, marks=pytest.mark.soak) for case in [(flip, 2000), (cut, 100), (tear, 100)]),
    ],
)
def test_the_same_call_carries_on_to_the_right_totals(damage, times, tmp_path, monkeypatch):
    pool, rng = PoolOfThisProcess(), random.Random(times)
    monkeypatch.setattr(driver, "open_pool", lambda *_: closing(pool))
    call = {"max_n": 13, "min_n": 0, "method": "first-row", "progress": False}
    for method in ("color-split", "first-row"):
        expected = jobs.count(**call | {"method": method}, out=tmp_path / "sound").solutions.tolist()
    jobs.count(15, min_n=15, shard="0/8", out=tmp_path / "sound")
    sound, units, most_lost = (tmp_path / "sound/ledger.txt").read_bytes(), stored.units(tmp_path / "sound"), 0
    for attempt in range(times):
        folder = tmp_path / str(attempt)
        folder.mkdir()
        (folder / "ledger.txt").write_bytes(damaged := damage(sound, rng))
        assert jobs.count(**call, out=folder).solutions.tolist() == expected
        after = stored.units(folder)
        assert all(fields[3] == units[key][3] for key, fields in after.items())
        most_lost = max(most_lost, sum(after.get(key) != fields for key, fields in units.items()))
        if damage is not cut:
            assert (folder / "ledger.txt.damaged").read_bytes() == damaged
        shutil.rmtree(folder)
    assert damage is not flip or 1 <= most_lost <= 2
    print(f"{damage.__name__}: at most {most_lost} of {len(units)} units lost in {times} tries")


def test_the_command_says_what_it_lost_and_keeps_the_file(counted):
    path, (unit, *_) = counted / "ledger.txt", stored.units(counted, SPLIT).values()
    path.write_text(damaged := path.read_text().replace("\t".join(unit[:4]), "\t".join(unit[:4]) + "0"))
    assert f"bad checksum or contents in {path}: unit {unit[2]} of {SPLIT}" in str(jobs.verify(counted, sample=0))
    log = nqueens(*only(12, counted, "--workers", 1)).stderr
    assert f"unit {unit[2]} of {SPLIT}" in log
    assert "kept as" in log
    assert (counted / "ledger.txt.damaged").read_text() == damaged
    assert solutions(counted)[12] == QUEENS[12]
    assert jobs.verify(counted, sample=0)


@pytest.mark.parametrize(
    "fields",
    [
        ("unit", SPLIT, 77, 8, 1, "code", "", "", "", "", ""),
        ("unit", SPLIT, "x", 8, 1, "code", "", "", "", "", ""),
        ("fresh-unit", SPLIT, 0, "eight", 1, "code", "", "", "", "", ""),
        ("unit", SPLIT),
        ("job", "king", 8, "first-row", 0, "", "0/1"),
        ("job", "queen", 10**9, "first-row", 0, "", "0/1"),
    ],
    ids=str,
)
def test_a_senseless_record_is_damage_whatever_its_checksum(fields, counted):
    before = stored.records(counted)
    stored.append(counted, *fields)
    assert "bad checksum or contents" in jobs.verify(counted, sample=0).problems[0]
    assert jobs.read_units(counted).query("split == @SPLIT").solutions.sum() == QUEENS[12]
    jobs.count(8, out=counted)
    assert stored.records(counted) == before


def test_a_unit_stored_twice_counts_once_and_if_the_two_differ_not_at_all(counted):
    unit = stored.units(counted, SPLIT)[SPLIT, 0]
    stored.append(counted, *unit)
    assert jobs.verify(counted, sample=0)
    stored.append(counted, *unit[:3], int(unit[3]) + 8, *unit[4:])
    assert f"missing unit 0 of {SPLIT}" in jobs.verify(counted, sample=0).problems
    assert jobs.count(12, min_n=12, out=counted, workers=1).solutions[0] == QUEENS[12]


def test_a_newer_ledger_is_left_alone(counted):
    stored.write(counted, [("format", 3), *stored.records(counted)[1:]])
    before = contents(counted)
    with pytest.raises(jobs.Failure, match="newer version"):
        jobs.count(9, out=counted)
    assert contents(counted) == before


def test_a_host_name_cannot_add_fields(counted, monkeypatch):
    monkeypatch.setattr(driver, "open_pool", lambda *_: closing(PoolOfThisProcess()))
    monkeypatch.setattr("socket.gethostname", lambda: "a\tb\nunit")
    jobs.count(9, out=counted)
    assert set(jobs.read_units(counted).query("n == 9").host) == {"a b unit"}
