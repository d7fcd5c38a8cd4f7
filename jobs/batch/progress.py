"""Shows how far a run has come, by expected work: a bar on a terminal, an occasional line elsewhere."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Never

if TYPE_CHECKING:
    from tqdm import tqdm

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LINES = 1, 600  # at least, and at most; between those, a line each tenth of the way


def duration(seconds: float) -> str:
    for size, unit in ((365.25 * 86400, "years"), (86400, "days"), (3600, "hours"), (60, "min")):
        if seconds >= 2 * size:
            return f"{seconds / size:,.1f} {unit}"
    return f"{seconds:.1f} s"


class Progress:
    def __init__(self, bar: "tqdm[Never] | None", total: float, reused: float) -> None:
        self._bar, self._total, self._reused = bar, total, reused
        self._counted = 0.0
        self._started: float | None = None
        self._last_line = time.monotonic(), reused

    def advance(self, label: str, work: float, cpu_seconds: float) -> None:
        now = time.monotonic()
        if self._started is None:
            self._started = now - cpu_seconds  # starting up and compiling say nothing about the rate
        self._counted += work
        done = min(self._reused + self._counted, self._total)
        elapsed = now - self._started
        times = f"{duration(elapsed)} so far, about {duration((self._total - done) * elapsed / self._counted)} left"
        if self._bar is not None:
            self._bar.set_description_str(label, refresh=False)
            self._bar.set_postfix_str(times, refresh=False)
            self._bar.update(done - self._bar.n)
            return
        (then, done_then), (least, most) = self._last_line, SECONDS_BETWEEN_LINES
        if now - then >= (least if done - done_then >= self._total / 10 else most):
            log.info("%s: %.0f%% done, %s", label, 100 * done / self._total, times)
            self._last_line = now, done


@contextmanager
def progress(total: float, reused: float = 0.0) -> Iterator[Progress]:
    if not (sys.stderr.isatty() and log.isEnabledFor(logging.INFO) and reused < total):
        yield Progress(None, total, reused)
        return
    from tqdm import tqdm  # a third of the time that a command takes to start
    from tqdm.contrib.logging import logging_redirect_tqdm

    layout = "{desc} {percentage:3.0f}%|{bar}|{postfix}"
    with (
        logging_redirect_tqdm(),
        tqdm(total=total, initial=reused, bar_format=layout, miniters=0, dynamic_ncols=True) as bar,
    ):
        yield Progress(bar, total, reused)
