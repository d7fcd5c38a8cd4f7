"""The recipes of docs/clusters.md, taken from that page and run on a small board."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
import stored
from support import IMPATIENT, QUEENS, ROOT, Gate, Running, nqueens, posix_only, solutions, wait_until

pytestmark = posix_only("the recipes are for bash")

RECIPES = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/clusters.md").read_text(encoding="utf-8"), re.DOTALL)
PATH = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def recipe(containing, *replacements):
    (text,) = (text for text in RECIPES if containing in text)
    for old, new in replacements:
        text, found = re.subn(old, new, text)
        assert found, old
    return text


def output_of(*arguments, **options):
    return subprocess.check_output(list(map(str, arguments)), encoding="utf-8", **options).strip()


def works(*arguments):
    return shutil.which(arguments[0]) and subprocess.run(arguments, capture_output=True).returncode == 0


@pytest.mark.slow
def test_the_slurm_script_saves_and_requeues_its_own_task_alone(tmp_path):
    script = recipe("scontrol requeue", ("-n 30", "-n 12"), ("SHARDS=1000", "SHARDS=1"))
    gate = Gate(tmp_path / "gate", after=3)
    task = {"SLURM_ARRAY_JOB_ID": "77", "SLURM_JOB_ID": "77", "SLURM_ARRAY_TASK_ID": "0", "SLURM_CPUS_PER_TASK": "1"}
    job = ["bash", "-c", f'scontrol() {{ echo "scontrol $*" >&2; }}\n{script}']
    with Running(job, cwd=tmp_path, env=task | gate.env | PATH) as run:
        gate.held()
        run.process.send_signal(signal.SIGUSR1)
        run.finish()
    assert run.log.endswith("the same command resumes.\nscontrol requeue 77_0\n")


# As on a board past n=29, no published count catches the miscount. It happens once, as a flipped bit would.
MISCOUNT_ONCE = """
from nqueens_core import published

for sequence in published.QUEENS, published.QUEENS_FUNDAMENTAL:
    del sequence.values[16]

def miscount_once(task, backend, run=Task.run, marker=pathlib.Path(__file__).with_name("miscounted")):
    counted = run(task, backend)
    if (task.search, task.unit) != ("lists", 1) or marker.exists():
        return counted
    marker.touch()
    return counted._replace(counts=(counted.counts[0] + 8,), slide=(counted.slide + 12345) % 2**64)

Task.run = miscount_once
"""
SHARDS = 3


class Array:
    """A job of SHARDS tasks, each on one core."""

    def __init__(self, script, folder, env):
        script = re.sub(r"SHARDS=\d+", f"SHARDS={SHARDS}", script)
        options = "--parsable", f"--array=0-{SHARDS - 1}", "--cpus-per-task=1"
        self.id = output_of("sbatch", *options, input=script, cwd=folder, env=os.environ | env).partition(";")[0]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        subprocess.run(["scancel", "--quiet", self.id])

    def show(self, field):
        """For each task in turn."""
        lines = output_of("scontrol", "--oneliner", "show", "job", self.id).splitlines()
        tasks = [dict(re.findall(r"(\w+)=(\S*)", line)) for line in lines]
        return [task[field] for task in sorted(tasks, key=lambda task: task["ArrayTaskId"])]

    def exit_codes(self):
        """Waits until every task has ended."""
        slowly_until(lambda: set(self.show("JobState")) <= {"COMPLETED", "FAILED", "CANCELLED"})
        return self.show("ExitCode")


def slowly_until(condition):
    wait_until(condition, seconds=600, pause=1)


@pytest.mark.soak
@pytest.mark.timeout(1800)
def test_on_slurm_one_script_gets_past_a_time_limit_a_cancelled_task_and_a_miscount(tmp_path):
    """The nodes must see `tmp_path`, which pytest's --basetemp moves."""
    is_configured = "SLURM_CONF" in os.environ or Path("/etc/slurm/slurm.conf").exists()  # or sinfo would ask the DNS
    if not (is_configured and works("sinfo")):
        pytest.skip("there is no SLURM to submit to")
    script = recipe("scontrol requeue", ("--min-n 30 --max-n 30", "--min-n 16 --max-n 16 --method shared-lists"))
    gate, out = Gate(tmp_path / "gate", after=1, more=MISCOUNT_ONCE), tmp_path / "q30"
    env = gate.env | PATH
    with Array(script, tmp_path, env) as array:
        slowly_until(lambda: array.show("JobState") == ["RUNNING"] * SHARDS)
        gate.held(SHARDS)
        output_of("scancel", f"{array.id}_0")
        # The last task has the array's own job id. Its warning is due as soon as it has two minutes left.
        output_of("scontrol", "update", f"JobId={array.id}_{SHARDS - 1}", "TimeLimit=2")
        slowly_until(lambda: array.show("Restarts")[-1] != "0")
        assert array.show("JobState")[:2] == ["CANCELLED", "RUNNING"]
        gate.open()
        array.exit_codes()
        assert array.show("Restarts")[:2] == ["0", "0"]
        assert array.show("JobState")[-1] == "COMPLETED"
    assert not (out / "queens.csv").exists()

    for _ in range(5):
        with Array(script, tmp_path, env) as array:
            exit_codes = array.exit_codes()
        if (out / "queens.csv").exists():
            assert solutions(out) == {16: QUEENS[16]}
            if exit_codes == ["0:0"] * SHARDS:
                break
    else:
        pytest.fail(f"five more submissions did not finish it; the logs are in {tmp_path}")
    logs = "".join(path.read_text(encoding="utf-8") for path in tmp_path.glob("slurm-*.out"))
    assert str(QUEENS[16]) in logs.replace(",", "")
    assert len({result.counts for result in stored.results(out, "shared-lists.1/n=16") if result.unit == "1"}) == 2

    before = len(stored.results(out))
    with Array(recipe("nqueens verify", ("--sample 20", "--sample 2")), tmp_path, env) as array:
        assert array.exit_codes() == ["0:0"] * SHARDS
    assert len(stored.results(out)) == before + 2 * SHARDS
    nqueens("verify", "--sample", 0, "--out", out, env=env)


class Network(ExitStack):
    """Namespaces with the addresses 10.0.0.1 to 10.0.0.3. The first is linked to the others. None has a way out."""

    def __init__(self, home):
        super().__init__()
        self._env = PATH | {"HOME": str(home), "DASK_LOGGING__DISTRIBUTED": "error"}
        self._names = {machine: f"nqueens-{os.getpid()}-{machine}" for machine in (1, 2, 3)}

    def build(self):
        for machine, name in self._names.items():
            output_of("ip", "netns", "add", name)
            self.callback(output_of, "ip", "netns", "delete", name)
            self.ip(machine, "link set lo up")
        for machine in (2, 3):
            self.ip(1, f"link add to{machine} type veth peer name to1 netns {self._names[machine]}")
            for here, there in ((1, machine), (machine, 1)):
                self.ip(here, f"address add 10.0.0.{here} peer 10.0.0.{there} dev to{there}")
                self.ip(here, f"link set to{there} up")

    def ip(self, machine, words):
        output_of("ip", "-netns", self._names[machine], *words.split())

    def start(self, machine, script, gate=None):
        inside = ["nsenter", f"--net=/run/netns/{self._names[machine]}", "bash", "-c", script]
        env = self._env | (gate.env if gate else {})
        return self.enter_context(Running(inside, env=env, cwd=env["HOME"]))


@pytest.mark.soak
@pytest.mark.timeout(600)
def test_dask_counts_over_tls_through_a_cut_link_and_a_lost_worker(tmp_path):
    if not (works("ip", "netns") and works("unshare", "--net", "true") and works("openssl", "version")):
        pytest.skip("it needs iproute2, openssl and the right to make network namespaces")
    smaller = ("--nworkers 16", "--nworkers 1"), ("--max-n 20", "--min-n 12 --max-n 12 --verbose")
    scheduler, worker, count = recipe("dask scheduler", *smaller).splitlines()
    settings = recipe("REQUIRE_ENCRYPTION")
    cut_off, lost = Gate(tmp_path / "cut off", after=2, more=IMPATIENT), Gate(tmp_path / "lost", after=4)
    with Network(tmp_path) as network:
        network.build()
        assert network.start(1, recipe("openssl")).finish() == 0
        network.start(1, settings + scheduler)
        run = network.start(1, settings + count, cut_off)
        run.until("Waiting for workers")

        other_key = (recipe("openssl") + settings).replace("dask.pem", "other.pem")
        trusting_ours = "export DASK_DISTRIBUTED__COMM__TLS__CA_FILE=~/dask.pem\n"
        impatient = "export DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT=3s\n"
        stranger = network.start(3, other_key + trusting_ours + impatient + count)
        assert stranger.finish() == 1
        assert "cannot reach a Dask scheduler" in stranger.log

        network.start(2, settings + worker, cut_off)
        cut_off.held()
        network.ip(2, "link set to1 down")
        cut_off.open()  # so it counts on, and cannot say so
        second = network.start(3, settings + worker.replace("10.0.0.2", "10.0.0.3"), lost)
        lost.held()
        run.until("Worker tls://10.0.0.2", 2)  # it joined, and is not answering
        second.kill()
        network.ip(2, "link set to1 up")
        assert run.finish() == 0, run.log
    assert solutions(tmp_path / "results") == {12: QUEENS[12]}
    assert sum(map(int, re.findall(r"counted unit .* (\d+) solutions", run.log))) == QUEENS[12]
    assert len({result.worker for result in stored.results(tmp_path / "results")}) == 2


def test_every_recipe_leaves_a_worker_room_to_compile():
    page = (ROOT / "docs/clusters.md").read_text(encoding="utf-8")
    peak = int(re.search(r"peaks at up to (\d+) MB", (ROOT / "docs/performance.md").read_text(encoding="utf-8"))[1])
    processes, gigabytes = map(int, re.search(r'processes=(\d+),\s+memory="(\d+)GB"', page).groups())
    assert 0.8 * 1000 * gigabytes / processes > peak  # Dask pauses a worker at 80%
    for size, unit in re.findall(r"--mem-per-cpu=(\d+)([MG])", page):
        assert int(size) * {"M": 1, "G": 1000}[unit] > peak
