"""The workers of a Dask scheduler, as a pool. Only those that run the driver's counting code get units."""

import logging
import time
from queue import Empty, SimpleQueue
from typing import Any

from distributed import Client, KilledWorker

from jobs.errors import Failure
from jobs.workers.dispatch import POLL_SECONDS, Lost, lost_to
from jobs.workers.tasks import Result, Task, code_fingerprint, perform

log = logging.getLogger(__name__)

FETCH_SECONDS = 10
ROLL_CALL_SECONDS = 1.0


class DaskPool:
    def __init__(self, address: str) -> None:
        self._address = address
        try:
            self._client = Client(address, set_as_default=False)
        except OSError as error:
            raise Failure(f"cannot reach a Dask scheduler at {address}: {error}") from error
        self._checks: dict[str, Any] = {}  # every worker seen, and the future of its fingerprint until that is read
        self._accepted: dict[str, int] = {}  # worker -> threads
        self._running: dict[Any, tuple[Task, list[str]]] = {}  # future -> its task, and the workers that may take it
        self._ended: SimpleQueue[Any] = SimpleQueue()
        self._next_roll_call = 0.0
        self._said_waiting = False

    @property
    def slots(self) -> int:
        return sum(self._accepted.values())

    def submit(self, task: Task) -> None:
        workers = list(self._accepted)
        future = self._client.submit(perform, task, code_fingerprint(), pure=False, workers=workers)
        self._running[future] = task, workers
        future.add_done_callback(self._ended.put)

    def _roll_call(self) -> list[tuple[Task, Result | Lost]]:
        """Admit new workers, forget those that left, and take back the tasks that no worker can now run."""
        try:
            present = self._client.nthreads()
        except (OSError, RuntimeError, AttributeError) as error:  # the last comes from a client that has closed
            raise Failure(f"lost the Dask scheduler at {self._address}; finished units are saved") from error
        self._accepted = {worker: threads for worker, threads in self._accepted.items() if worker in present}
        self._checks = {worker: check for worker, check in self._checks.items() if worker in present}
        for worker, threads in present.items():
            if worker not in self._checks:
                self._checks[worker] = self._client.submit(code_fingerprint, pure=False, workers=[worker])
            elif (check := self._checks[worker]) is not None and check.done():
                self._checks[worker] = None
                code = self._fetch(check)
                if code == code_fingerprint():
                    log.info("Worker %s joined", worker)
                    self._accepted[worker] = threads
                elif isinstance(code, TimeoutError):
                    del self._checks[worker]
                else:
                    log.warning("Refusing worker %s: it runs different counting code (%s)", worker, code)

        checking = any(check is not None for check in self._checks.values())
        waiting = not self._accepted and not checking
        if waiting and not self._said_waiting:
            log.warning("Waiting for workers to join the scheduler at %s", self._address)
        self._said_waiting = waiting
        self._next_roll_call = time.monotonic() + (0 if checking and not self._accepted else ROLL_CALL_SECONDS)

        stranded = [
            future for future, (_, workers) in self._running.items() if self._accepted.keys().isdisjoint(workers)
        ]
        return [(self._release(future), Lost("its workers left")) for future in stranded]

    def _fetch(self, future: Any) -> Any:
        """A finished future's value, or else its error. The value dies with its worker, hence the time limit."""
        try:
            return future.result(timeout=FETCH_SECONDS)
        except Exception as error:
            return error

    def _release(self, future: Any) -> Task:
        task, _ = self._running.pop(future)
        future.release()  # or Dask would count it again if the worker that holds the result died
        return task

    def collect(self) -> list[tuple[Task, Result | Lost]]:
        if time.monotonic() >= self._next_roll_call and (stranded := self._roll_call()):
            return stranded
        try:
            future = self._ended.get(timeout=POLL_SECONDS)
        except Empty:
            return []
        if future not in self._running:
            return []
        outcome = self._fetch(future)
        task = self._release(future)
        if isinstance(outcome, KilledWorker):
            raise Failure(f"{task} failed: every worker that took it died")
        if isinstance(outcome, Result):
            return [(task, outcome)]
        self._next_roll_call = 0.0
        return [(task, lost_to(outcome))]

    def close(self) -> None:
        self._client.close()
