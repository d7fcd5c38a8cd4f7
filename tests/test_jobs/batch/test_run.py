import contextlib
import math
import os
import subprocess
import sys

import pandas as pd
import pyarrow.parquet as pq
import pytest
import stored
from support import QUEENS, command, contents, nqueens, only, posix_only, refused, solutions, table

import jobs
from jobs import read_table
from nqueens_core import published
from nqueens_core.errors import InputError

pytestmark = pytest.mark.slow


def test_the_main_job_writes_the_published_counts_in_both_formats(tmp_path):
    ended = subprocess.run(
        [sys.executable, "-m", "jobs.run", "--max-n", "18"], cwd=tmp_path, capture_output=True, text=True
    )
    assert ended.returncode == 0, ended.stderr
    assert "666090624" in ended.stdout
    assert "\r" not in ended.stderr
    assert max(map(len, ended.stdout.splitlines())) <= 80
    frame = pd.read_csv(tmp_path / "results/queens.csv")
    pd.testing.assert_frame_equal(frame, pd.read_parquet(tmp_path / "results/queens.parquet"))
    assert list(frame) == [
        "n",
        "solutions",
        "fundamental",
        "half_turn",
        "quarter_turn",
        "method",
        "check",
        "cpu_seconds",
    ]
    assert list(frame.method) == ["first-row"] * 15 + ["color-split"] * 3
    for column, known in {
        "solutions": published.QUEENS,
        "fundamental": published.QUEENS_FUNDAMENTAL,
        "half_turn": published.QUEENS_HALF_TURN,
        "quarter_turn": published.QUEENS_QUARTER_TURN,
    }.items():
        assert list(frame[column]) == [known.values[n] for n in range(1, 19)]
    columns = read_table(tmp_path / "results/queens_first_row.parquet")
    assert list(columns[columns.n == 8].solutions) == [4, 8, 16, 18, 18, 16, 8, 4]
    assert list(columns.groupby("n").solutions.sum()) == list(frame.solutions[:15])


@pytest.mark.parametrize(
    ("method", "workers"), [("first-row", 2), ("first-row", 5), ("color-split", 1), ("color-split", 5)]
)
def test_any_method_and_number_of_workers_give_the_published_counts(method, workers, tmp_path):
    nqueens("run", "--min-n", 0, "--max-n", 15, "--method", method, "--workers", workers, "--out", tmp_path)
    assert solutions(tmp_path) == {n: published.QUEENS.values[n] for n in range(16)}
    assert list(table(tmp_path)[0].values())[:6] == ["0", "1", "1", "1", "1", method]


def test_the_color_split_gives_the_published_counts_by_first_row(tmp_path):
    nqueens("run", "--min-n", 0, "--max-n", 12, "--method", "color-split", "--by-first-row", "--out", tmp_path)
    columns = [int(row["solutions"]) for row in table(tmp_path, "queens_first_row")]
    assert columns == [count for n in range(1, 13) for count in published.QUEENS_FIRST_ROW[n]]


def test_rooks_are_exact_in_both_formats(tmp_path):
    nqueens("run", "--piece", "rook", "--max-n", 20, "--out", tmp_path)
    assert pq.read_schema(tmp_path / "rooks.parquet").field("solutions").type == "int64"
    nqueens("run", "--piece", "rook", "--min-n", 21, "--max-n", 40, "--out", tmp_path)
    nqueens(*only(1000, tmp_path, "--piece", "rook"))
    nqueens(*only(9, tmp_path, "--piece", "rook", "--method", "first-row"))
    assert pq.read_schema(tmp_path / "rooks.parquet").field("solutions").type == "string"
    for suffix in ("csv", "parquet"):
        frame = read_table(tmp_path / f"rooks.{suffix}")
        assert list(frame.solutions) == [math.factorial(n) for n in (*range(1, 41), 1000)]
        assert frame.fundamental[22] == 3231502093185301751456
        assert list(frame.method[7:10]) == ["formula", "first-row", "formula"]


def test_a_wrong_count_never_reaches_a_table(counted):
    stored.forge(counted, "color-split.1/n=12", 0, str(stored.count(counted, "color-split.1/n=12", 0) + 8))
    before = table(counted)
    assert "WRONG COUNT for n=12" in nqueens(*only(9, counted), exits=1).stderr
    assert table(counted)[-1] == before[-1]
    assert "was overruled 1 time at n=12" in nqueens(*only(12, counted)).stderr
    assert solutions(counted)[12] == QUEENS[12]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "--max-n"),
        ("--max-n -1", "0 or more"),
        ("--max-n ten", "--max-n: invalid int value: 'ten'"),
        ("--min-n 9 --max-n 8", "--min-n 9 is above --max-n 8"),
        ("--max-n 33", "limit of 32"),
        ("--max-n 99999999999999999999999", "limit of 32"),
        ("--max-n 1001 --piece rook", "limit of 1,000"),
        ("--max-n 21 --piece rook --method first-row", "limit of 20"),
        ("--max-n 8 --piece rook --method color-split", "for queens"),
        ("--max-n 8 --piece rook --by-first-row", "--by-first-row is for queens"),
        ("--max-n 8 --workers 0", "--workers"),
        ("--max-n 8 --shard 4/4", "I/K"),
        ("--max-n 8 --out queens.csv", "is a file"),
        ("--max-n 8 --out queens.csv/below", "below: queens.csv is a file"),
    ],
)
def test_a_bad_option_of_run_is_named_and_changes_nothing(arguments, cause, counted):
    before = contents(counted)
    assert cause in refused("run", "--out", ".", *arguments.split(), cwd=counted)
    assert contents(counted) == before


def test_help_and_boards_load_neither_numba_nor_pandas():
    for program in (
        ["-m", "jobs.run", "--help"],
        ["-c", "from nqueens_core import *; print(find_solution(8).conflicts())"],
    ):
        imports = subprocess.run(
            [sys.executable, "-X", "importtime", *program], capture_output=True, text=True, check=True
        )
        modules = {line.rpartition("|")[2].strip() for line in imports.stderr.splitlines()}
        assert modules & {"nqueens_core", "numba", "pandas"} == {"nqueens_core"}


def test_the_driver_loads_neither_numba_nor_pandas(tmp_path):
    program = "import sys, jobs.commands.cli as cli; cli.main(['run', '--max-n', '4']); print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True).split())
    assert modules & {"pyarrow", "numba", "pandas", "nqueens_core.notation"} == {"pyarrow"}


@posix_only("it needs a pseudo-terminal")
def test_on_a_terminal_worker_logs_stand_clear_of_the_bar(tmp_path):
    import pty
    import termios

    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with subprocess.Popen(
        command(*only(14, tmp_path, "--verbose")), stdout=subprocess.DEVNULL, stderr=terminal
    ) as process:
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    assert process.returncode == 0
    lines = [line.rpartition("\r")[2] for line in shown.decode().split("\r\n")]
    assert any("100%|" in line for line in lines)
    assert not any("|," in line or " left" in line for line in lines)
    logged = [line for line in lines if "counted unit" in line]
    assert logged
    assert all(line.startswith("Worker") and "%|" not in line for line in logged)


def test_a_quiet_run_says_nothing_on_stderr(tmp_path):
    assert nqueens(*only(8, tmp_path, "--quiet")).stderr == ""


def test_every_command_takes_a_tilde_for_the_home_folder(tmp_path):
    (home := tmp_path / "home").mkdir()
    for arguments in (
        "run --max-n 4 --workers 1 --out=~/q",
        "status --out=~/q",
        "verify --sample 0 --out=~/q",
        "export --out=~/q --to=~/copy",
        "merge ~/q --out=~/merged",
        "view 4 --to=~/board.html",
    ):
        nqueens(*arguments.split(), cwd=tmp_path, env={"HOME": str(home), "USERPROFILE": str(home)})
    assert [path.name for path in tmp_path.iterdir()] == ["home"]
    assert {path.name for path in home.iterdir()} >= {"q", "copy", "merged", "board.html"}


@pytest.mark.parametrize("method", ["auto", "shared-lists"])
def test_a_run_that_is_refused_for_want_of_the_compiler_changes_nothing(method, counted, tmp_path):
    before, env = contents(counted), {"NUMBA_DISABLE_JIT": "1"}
    for out in (counted, tmp_path / "new"):
        assert "needs the compiler" in refused("run", "--max-n", 16, "--method", method, "--out", out, env=env)
    assert contents(counted) == before
    assert not (tmp_path / "new").exists()


def test_a_finished_count_needs_no_compiler(counted, pool, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    assert jobs.count(12, min_n=12, method="color-split", out=counted).solutions[0] == QUEENS[12]


@pytest.mark.parametrize("command", [lambda out: jobs.count(9, out=out), jobs.verify], ids=["run", "verify"])
def test_a_setting_that_a_worker_refuses_after_the_ledger_has_changed_is_a_failure(command, counted, pool):
    def refuse_the_second(task, result):
        if len(pool.counted) == 2:
            raise InputError("a bad setting")
        return result

    pool.tamper = refuse_the_second
    with pytest.raises(jobs.Failure, match="a bad setting"):
        command(counted)
