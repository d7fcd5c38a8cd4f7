"""The functions inside other people's programs, each of which is a real process."""

import multiprocessing
import os
import signal
import subprocess
import sys

import pytest
from jupyter_client.manager import start_new_kernel
from support import QUEENS, Gate, Running, nqueens, posix_only

import jobs
from nqueens_core.errors import Failure

pytestmark = pytest.mark.slow
NOT_ON_MACOS = pytest.mark.skipif(sys.platform == "darwin", reason="its file names must be UTF-8")

SCRIPT = """
import logging, multiprocessing.util, os, signal, sys, threading, time
import jobs

def state():
    loggers = [logging.getLogger(name) for name in (None, "jobs", "nqueens_core")]
    return (
        [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)],
        signal.pthread_sigmask(signal.SIG_BLOCK, []),
        multiprocessing.get_start_method(allow_none=True),
        [(logger.level, list(logger.handlers)) for logger in loggers],
        multiprocessing.active_children(),
        sys.unraisablehook,
        dict(os.environ),
        multiprocessing.util._args_from_interpreter_flags,
    )

print("started")
child = multiprocessing.get_context("fork").Process(target=time.sleep, args=(200,), daemon=True)
child.start()
signal.signal(signal.SIGTERM, lambda *_: None)
sys.stderr.isatty = lambda: True  # so that there is a bar
before = state()

print(jobs.count(8, min_n=8, workers=1).solutions[0])
thread = threading.Thread(target=lambda: print(jobs.count(12, min_n=12, workers=1).solutions[0]))
thread.start()
thread.join()
assert child.is_alive()
assert state() == before, (state(), before)
"""

INTERRUPTED = """
import logging, jobs
logging.basicConfig(level=logging.DEBUG)
try:
    jobs.count(12, min_n=12, workers=1)
except KeyboardInterrupt:
    assert jobs.count(12, min_n=12, workers=1).solutions[0] == 14200
else:
    raise SystemExit("it was not interrupted")
"""


@posix_only("the script forks, and reads the signal mask")
def test_counting_from_a_script_or_its_thread_leaves_global_state_as_it_was(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT, encoding="utf-8")
    ended = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert ended.returncode == 0, ended.stderr
    assert ended.stdout.split() == ["started", str(QUEENS[8]), str(QUEENS[12])]
    assert "100%|" in ended.stderr
    assert "Warning" not in ended.stderr


@posix_only("it signals a process group")
def test_an_interrupted_call_saves_and_the_next_call_resumes(tmp_path):
    gate = Gate(tmp_path / "gate", after=4)
    with Running([sys.executable, "-c", INTERRUPTED], cwd=tmp_path, env=gate.env) as script:
        script.until("counted unit", 4)
        os.killpg(script.process.pid, signal.SIGINT)
        script.until("Reusing")
        gate.open()
        assert script.finish() == 0, script.log
    assert "Traceback" not in script.log


def test_a_notebook_shows_a_bar_and_a_table(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    manager, client = start_new_kernel(cwd=tmp_path)
    messages = []
    try:
        reply = client.execute_interactive(
            "import jobs\njobs.count(12, workers=1)\njobs.count(12)", output_hook=messages.append, timeout=200
        )
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    assert reply["content"]["status"] == "ok", reply["content"]
    (result,) = (message["content"] for message in messages if message["msg_type"] == "execute_result")
    assert f"<td>{QUEENS[12]}</td>" in result["data"]["text/html"]
    shown = str([message["content"] for message in messages])
    assert "%|" in shown
    assert shown.count("Nothing was left to count") == 1
    assert "Warning" not in shown


def test_a_daemonic_process_is_told_what_to_do(tmp_path):
    with multiprocessing.get_context("spawn").Pool(1) as pool, pytest.raises(Failure, match=r"daemonic.*a thread"):
        pool.apply(jobs.count, (4,), {"out": tmp_path})


@posix_only("Windows deletes no working folder")
def test_a_deleted_working_folder_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tmp_path.rmdir()
    with pytest.raises(Failure, match="working folder has been deleted; change to"):
        jobs.count(4)


@pytest.mark.parametrize(
    ("name", "shown"),
    [("ферзь.html", "ферзь.html"), pytest.param("\udcff.html", r"\udcff.html", marks=NOT_ON_MACOS, id="not text")],
)
def test_a_pipe_in_a_windows_code_page_takes_any_name(name, shown, tmp_path):
    ended = nqueens("view", 4, "--to", name, cwd=tmp_path, env={"PYTHONIOENCODING": "cp1252"})
    assert shown in ended.stdout


@pytest.mark.parametrize("taken_away", ["sys.stdout = sys.stderr = None", "os.close(2); sys.stderr = None"])
def test_a_program_with_no_streams_can_count(taken_away, tmp_path):
    """As under pythonw. In the second case, its workers have no stderr either."""
    program = f"import os, sys, jobs; {taken_away}; sys.exit(int(jobs.count(8, workers=1).solutions[7]))"
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path).returncode == QUEENS[8]
