"""Shows how far a run has come, by expected work: a bar on a terminal or in a notebook, and log lines elsewhere."""

import logging
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from importlib.util import find_spec
from typing import Any

from jobs.phrases import duration

log = logging.getLogger(__name__)

LEAST_SECONDS_BETWEEN_LINES, MOST_SECONDS_BETWEEN_LINES = 1, 600  # between those, a line each tenth of the way
# The first units are the small boards', and their time is mostly overhead. So the time left is shown only after this
# many seconds of counting, and after a tenth of the work or a minute's worth of it.
SECONDS_BEFORE_FORECAST, WORK_BEFORE_FORECAST = 5, 60
# A wait for a unit that is longer than so many times its CPU time was spent on something else, such as compiling.
MOST_WAIT_A_CPU_SECOND = 4


def time_left(elapsed: float, counted: float, left: float) -> str:
    """As the end of a sentence, or nothing while the rate is not known. `counted` and `left` are expected work."""
    rate_is_known = elapsed >= SECONDS_BEFORE_FORECAST and counted >= min((counted + left) / 10, WORK_BEFORE_FORECAST)
    return f", about {duration(left * elapsed / counted)} left" if rate_is_known and left > 0 else ""


class Progress:
    """Counts the work done, and shows nothing."""

    def __init__(self, total: float, reused: float) -> None:
        self._total, self._reused, self._counted = total, reused, 0.0
        self._last_unit_ended = time.monotonic()
        self._seconds_counting = 0.0
        self._time_left = ""

    def advance(self, work: float, cpu_seconds: float) -> None:
        now = time.monotonic()
        self._seconds_counting += min(now - self._last_unit_ended, MOST_WAIT_A_CPU_SECOND * cpu_seconds)
        self._last_unit_ended = now
        self._counted += work
        self._time_left = time_left(self._seconds_counting, self._counted, self._left)

    @property
    def _left(self) -> float:
        left = self._total - self._reused - self._counted
        return left if left > self._total * 1e-12 else 0  # rounding leaves a little, or takes too much

    def show(self, now_at: object = None) -> None:
        """Call it often, whether or not a unit has ended, so that the clock keeps going."""
        self._show(self._total - self._left, self._time_left + (f"; now at {now_at}" if now_at else ""))

    def _show(self, done: float, after_the_clock: str) -> None:
        pass


class _Lines(Progress):
    def __init__(self, total: float, reused: float, title: str) -> None:
        super().__init__(total, reused)
        self._title, self._opened = title, time.monotonic()
        self._last_time, self._last_done = self._opened, reused

    def _show(self, done: float, after_the_clock: str) -> None:
        now, has_come_a_tenth = time.monotonic(), done - self._last_done >= self._total / 10
        pause = LEAST_SECONDS_BETWEEN_LINES if has_come_a_tenth else MOST_SECONDS_BETWEEN_LINES
        if now - self._last_time >= pause and self._left:
            percent = min(99, 100 * done / self._total)
            log.info("%s: %.0f%% done in %s%s", self._title, percent, duration(now - self._opened), after_the_clock)
            self._last_time, self._last_done = now, done


class _Bar(Progress):
    def __init__(self, total: float, reused: float, bar: Any) -> None:
        super().__init__(total, reused)
        self._bar = bar

    def _show(self, done: float, after_the_clock: str) -> None:
        self._bar.set_description_str(after_the_clock, refresh=False)
        self._bar.n = done
        self._bar.update(0)


def _on_a_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()  # pythonw has no stderr


def _in_notebook() -> bool:
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


def announce(wanted: bool, text: str) -> None:
    """Say what the user should not miss. A notebook shows no INFO line unless it is told to."""
    if wanted and _in_notebook() and not log.isEnabledFor(logging.INFO):
        print(text, file=sys.stderr)
    log.info("%s", text)


@cache
def _bar_class() -> Any:
    """Imported late, since tqdm takes a third of the time that a command takes to start."""
    from tqdm import tqdm

    base: Any = tqdm
    if _in_notebook() and find_spec("ipywidgets"):
        from tqdm.notebook import tqdm as widget

        base = widget
    # tqdm's own lock would fix the program's start method, and its monitor thread would outlive the run.
    return type("Bar", (base,), {"_lock": threading.RLock(), "monitor_interval": 0})


def clear_of_the_bar() -> AbstractContextManager[None]:
    """A line that is written to a terminal's stderr within this goes above the bar."""
    return _bar_class().external_write_mode(sys.stderr) if _on_a_terminal() else nullcontext()


@contextmanager
def show_progress(wanted: bool, title: str, total: float, reused: float = 0.0) -> Iterator[Progress]:
    """`title` says what the percentage is of."""
    if not wanted or reused >= total:
        yield Progress(total, reused)
    elif _on_a_terminal() or _in_notebook():
        layout = title + ": {percentage:3.0f}%|{bar}| {elapsed}{desc:44}"
        with _bar_class()(total=total, initial=reused, bar_format=layout, miniters=0, dynamic_ncols=True) as bar:
            yield _Bar(total, reused, bar)
    else:
        yield _Lines(total, reused, title)
