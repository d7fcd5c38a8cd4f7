"""What a run says while it counts."""

import contextlib
import logging
import os
import re
import subprocess
from types import SimpleNamespace

import pytest
from support import QUEENS, Gate, command, nqueens, only, posix_only

import jobs
from jobs.batch import progress
from jobs.batch.progress import show_progress, time_left


@pytest.mark.parametrize(
    ("elapsed", "counted", "left", "text"),
    [
        (1, 0.02, 1, ""),
        (6, 0.02, 30, ""),
        (6, 10, 30, ", about 18.0 s left"),
        (30, 60, 864_000, ", about 5.0 days left"),
        (30, 60, 0, ""),
    ],
)
def test_the_time_left_is_shown_once_it_means_something(elapsed, counted, left, text):
    assert time_left(elapsed, counted, left) == text


def test_a_line_says_what_its_percentage_is_of_and_comes_even_if_no_unit_ends(monkeypatch, caplog):
    monkeypatch.setattr(progress, "time", clock := SimpleNamespace(monotonic=lambda: clock.now, now=0))
    with caplog.at_level(logging.INFO, "jobs"), show_progress(True, "Whole run", 10.0) as lines:
        lines.advance(3.0, 0.0)
        for clock.now in (2, 3, 602):
            lines.show(now_at="queens n=18")
    assert caplog.messages == [f"Whole run: 30% done in {time}; now at queens n=18" for time in ("2.0 s", "10.0 min")]


def test_a_wait_for_the_compiler_does_not_count_against_the_rate(monkeypatch, caplog):
    monkeypatch.setattr(progress, "time", clock := SimpleNamespace(monotonic=lambda: clock.now, now=0))
    with caplog.at_level(logging.INFO, "jobs"), show_progress(True, "Whole run", 40.0) as lines:
        for wait, seconds in [(2, 0.001), (60, 0.001), *[(0.5, 1)] * 20]:  # two workers
            clock.now += wait
            lines.advance(seconds, seconds)
        lines.show()
    assert caplog.messages[0].endswith("about 10.0 s left")


@pytest.mark.parametrize("fresh", [False, True])
def test_an_unfinished_shard_says_so_though_the_tables_have_rows(fresh, pool, tmp_path, caplog):
    jobs.count(8 if fresh else 7, out=tmp_path)
    with caplog.at_level(logging.INFO, "jobs"):
        for shard in range(2):
            jobs.count(8, min_n=8, shard=(shard, 2), fresh=fresh, out=tmp_path)
    first, last = (line for line in caplog.messages if line.startswith("Done in"))
    assert ("The count of queens n=8 is not finished" in first, "The tables are in" in first) == (True, False)
    assert "The tables are in" in last


def story(ended):
    """Without each line's date, time and host, and without what depends on the machine's speed or cache."""
    lines = (line.split(" ", 3)[3] for line in ended.stderr.splitlines())
    passing = "Whole run", "Compiling", "Waiting"
    return [re.sub(r"^Done in [^A-Z]*", "", line) for line in lines if not line.startswith(passing)]


@pytest.mark.slow
def test_a_log_says_what_is_counted_each_count_and_where_the_tables_are(tmp_path):
    first = nqueens("run", "--min-n", 7, "--max-n", 8, "--workers", 1, cwd=tmp_path)
    tables = f"The tables are in {tmp_path / 'results'}: queens and queens_first_row, as .csv and .parquet"
    assert story(first) == [
        "Counting queens n=7..8 by first-row, with 1 worker",
        "queens n=7: 40 solutions (check: OEIS)",
        "queens n=8: 92 solutions (check: OEIS)",
        tables,
    ]
    assert re.search(r" Done in \d.*\n\Z", first.stderr)
    assert [line[:7] for line in story(nqueens(*only(8, "results"), cwd=tmp_path))] == ["Reusing", "Nothing", "The tab"]
    quiet = nqueens("run", "--min-n", 7, "--max-n", 8, "--quiet", cwd=tmp_path)
    assert (quiet.stdout, quiet.stderr) == (first.stdout, "")


def test_rooks_by_formula_need_no_workers_and_a_shard_names_itself(pool, tmp_path, caplog):
    with caplog.at_level(logging.INFO, "jobs"):
        jobs.count(1, piece="rook", out=tmp_path)
        jobs.count(8, min_n=8, shard="0/2", out=tmp_path)
    start, count, _, shards_start, end = (line for line in caplog.messages if not line.startswith("Shard 0/2: "))
    assert (start, count) == ("Counting rooks n=1 by formula", "rooks n=1: 1 solution (check: OEIS)")
    assert shards_start == "Counting shard 0/2 of queens n=8 by first-row, with 1 worker"
    assert end.endswith(f"The last shard to finish writes the tables in {tmp_path}")


def test_the_counts_are_told_in_order_though_a_smaller_board_ends_later(pool, tmp_path, caplog):
    def collect_the_newest(collect=pool.collect):
        pool._waiting.insert(0, pool._waiting.pop())
        return collect()

    pool.collect = collect_the_newest
    with caplog.at_level(logging.INFO, "jobs"):
        jobs.count(4, out=tmp_path)
    assert pool.counted[-1].plan.n == 1
    assert re.findall(r"n=(\d): \d+ solution", caplog.text) == ["1", "2", "3", "4"]


def test_a_count_that_fails_its_checks_is_never_given_as_one(pool, tmp_path, caplog):
    pool.tamper = lambda task, result: result._replace(counts=(result.counts[0] + 8, *result.counts[1:]))
    with caplog.at_level(logging.INFO, "jobs"), pytest.raises(jobs.Failure, match="WRONG COUNT"):
        jobs.count(8, min_n=8, out=tmp_path)
    assert not re.search(r"n=8: \d+ solutions|Done in", caplog.text)


@pytest.mark.slow
@posix_only("it needs a pseudo-terminal")
def test_the_bars_clock_goes_on_while_no_unit_ends_and_a_terminal_is_told_of_the_tables(tmp_path):
    import pty
    import termios

    gate, (screen, terminal), shown = Gate(tmp_path / "gate", after=0), pty.openpty(), b""
    termios.tcsetwinsize(terminal, (24, 80))
    streams = {"stdout": subprocess.DEVNULL, "stderr": terminal}
    with subprocess.Popen(command(*only(8, tmp_path, "--workers", 1)), env=os.environ | gate.env, **streams):
        os.close(terminal)
        with contextlib.suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
                if re.search(rb"Whole run: +0%\|.*\| (?!00:00)[\d:]+; now at queens n=8", shown):
                    gate.open()
    os.close(screen)
    assert f"queens n=8: {QUEENS[8]} solutions" in shown.decode()
    assert f"The tables are in {tmp_path}" in shown.decode()
