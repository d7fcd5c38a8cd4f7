"""Runs the code of docs/tutorial.md in an empty folder, and checks docs/plain_count.py against brute force."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
from itertools import permutations

import pytest
from matplotlib.image import imread
from support import ROOT

EXAMPLE = ROOT / "docs" / "plain_count.py"
PAGE = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
# A block's language and code, and the output that is shown below it, if any.
STEP = re.compile(r"^```(sh|python|diff)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.MULTILINE | re.DOTALL)
SECTIONS = PAGE.split("\n## ")[1:]  # what comes before the first only installs
CHEAPER = {"n = 16\n": "n = 10\n", "jobs.bench(n, ": "jobs.bench(n, workers=[1, 2], repeats=1, "}


def python_prints(folder, arguments, shown):
    ended = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, encoding="utf-8")
    assert ended.returncode == 0, ended.stderr
    assert "Warning" not in ended.stderr
    printed = "".join(f"{line.rstrip()}\n" for line in ended.stdout.splitlines())
    for part in shown.split("...\n"):
        assert part in printed
    return printed


def apply_diff(diff, path):
    lines = diff.splitlines(keepends=True)
    before = "".join(line[1:] for line in lines if not line.startswith("+"))
    after = "".join(line[1:] for line in lines if not line.startswith("-"))
    source = path.read_text(encoding="utf-8")
    assert source.count(before) == 1
    path.write_text(source.replace(before, after), encoding="utf-8")


@pytest.mark.slow
def test_the_tutorial_prints_what_it_shows_and_draws_its_figures(tmp_path):
    script, shown_by_script = "", ""
    for section in SECTIONS:
        shutil.copy(EXAMPLE, tmp_path)  # each exercise ends by undoing its changes
        for language, code, shown in STEP.findall(section):
            if language == "sh":
                program, *arguments = shlex.split(code)
                assert program == "python"
                python_prints(tmp_path, arguments, shown)
            elif language == "diff":
                apply_diff(code, tmp_path / EXAMPLE.name)
            else:
                script, shown_by_script = script + code, shown_by_script + shown
    for costly, cheap in CHEAPER.items():
        assert script.count(costly) == 1
        script = script.replace(costly, cheap)
    (tmp_path / "study.py").write_text(script, encoding="utf-8")
    printed = python_prints(tmp_path, ["study.py"], shown_by_script)

    table = (line.split() for line in printed.removeprefix(shown_by_script).splitlines())
    assert next(table) == ["n", "method", "workers", "wall_seconds", "cpu_seconds", "speed_up", "efficiency"]
    assert [next(table)[1:4], next(table)[1:4]] == [["10", "first-row", "1"], ["10", "first-row", "2"]]
    drawn = {path.name for path in tmp_path.glob("*.png") if imread(path).std() > 0}
    assert drawn == set(re.findall(r'<img src="(.*?)"', PAGE))


@pytest.mark.parametrize("n", range(8))
def test_the_plain_example_counts_each_unit_as_brute_force_does_at_every_depth(n):
    example = runpy.run_path(str(EXAMPLE))
    solutions = [
        list(board)
        for board in permutations(range(n))
        if len({c + r for r, c in enumerate(board)}) == len({c - r for r, c in enumerate(board)}) == n
    ]
    for depth in range(1, n + 2):
        units = example["split"](n, depth)
        counts = [example["count"](n, unit) for unit in units]
        assert counts == [sum(board[:depth] == unit for board in solutions) for unit in units]
        assert sum(counts) == len(solutions)
