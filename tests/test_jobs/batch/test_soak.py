import contextlib
import random
import subprocess

import psutil
import pytest
from support import QUEENS, Running, command, nqueens, only, solutions, wait_until

from jobs import read_table

KILLS, N = 1000, 18


def assert_whole_and_exact(folder):
    for path in (folder / "queens.csv", folder / "queens.parquet"):
        if path.exists():
            assert read_table(path)[["n", "solutions"]].values.tolist() == [[N, QUEENS[N]]]


@pytest.mark.soak
def test_a_thousand_kills_lose_nothing(tmp_path):
    rng, kills, finished = random.Random(19), {"parent": 0, "worker": 0}, 0
    nqueens(*only(16, tmp_path / "warm"))
    while sum(kills.values()) < KILLS:
        # Every other count replaces the one before it, so that kills also land on a table being rewritten.
        folder, ending = tmp_path / str(finished // 2), None
        while ending != 0:
            with Running(
                command(*only(N, folder, "--workers", rng.randint(1, 2), *["--fresh"] * (finished % 2)))
            ) as run:
                most_worker_kills = kills["worker"] + 4  # five deaths in a row rightly end a run
                while sum(kills.values()) < KILLS:
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        run.process.wait(rng.uniform(0.05, 1.3))
                        break
                    workers = run.workers() if kills["worker"] < most_worker_kills else []
                    victim = "worker" if workers and rng.random() < 0.5 else "parent"
                    with contextlib.suppress(psutil.NoSuchProcess):
                        (rng.choice(workers) if victim == "worker" else run.process).kill()
                        kills[victim] += 1
                ending = run.process.wait(200)
                wait_until(lambda run=run: not run.group(), 20)
                run.finish()
            assert ending in (0, -9), run.log
            assert_whole_and_exact(folder)
        assert solutions(folder) == {N: QUEENS[N]}
        nqueens("verify", "--sample", 0, "--out", folder)
        finished += 1
    print(f"{kills} kills over {finished} finished counts")
