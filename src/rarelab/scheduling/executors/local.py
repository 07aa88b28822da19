"""Worker processes on this machine, each of which can be stopped and replaced alone.

The standard pools cannot stop one task, lose all tasks with one process, and import the
user's main module again, which reruns a script that has no `__main__` guard.
"""

import os
import pickle
import queue
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, TypeVar

import psutil

from rarelab.process import child_environment
from rarelab.scheduling.executors import serve
from rarelab.scheduling.executors.base import Executor, WorkerLost
from rarelab.threads import ONE_THREAD

T = TypeVar("T")


class _Process:
    """A fork has the libraries loaded already, which saves each worker some seconds."""

    def __init__(self, fork: bool = False) -> None:
        self.has_data = False
        (their_requests, requests), (answers, their_answers) = os.pipe(), os.pipe()
        if not fork:
            self._child = psutil.Popen(
                [sys.executable, "-P", "-c", f"from {serve.__name__} import main; main()"],
                stdin=their_requests,
                stdout=their_answers,
                env=child_environment() | ONE_THREAD,
                process_group=0,  # Ctrl-C is for the driver, which then stops its workers
            )
        elif pid := os.fork():
            self._child = psutil.Process(pid)
        else:
            try:
                serve.serve_forked(their_requests, their_answers)
            finally:
                os._exit(1)
        os.close(their_requests)
        os.close(their_answers)
        self._requests, self._answers = os.fdopen(requests, "wb"), os.fdopen(answers, "rb")

    @property
    def alive(self) -> bool:
        return self._child.is_running() and self._child.status() != psutil.STATUS_ZOMBIE

    def ask(self, request: tuple[Any, ...]) -> Any:
        try:
            pickle.dump(request, self._requests, protocol=5)
            self._requests.flush()
            result, error = pickle.load(self._answers)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise WorkerLost(
                f"its worker process ended with status {self.kill()}, perhaps for lack of memory"
            ) from None
        if error:
            raise error
        return result

    def kill(self) -> int:
        with suppress(psutil.NoSuchProcess):
            self._child.kill()
        return int(self._child.wait() or 0)

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._answers, self._requests:  # leaving the block closes them
            pass


class LocalProcesses(Executor):
    def __init__(self, jobs: int, may_fork: bool) -> None:
        self.slots = self._cores = jobs
        fork = may_fork and sys.platform == "linux" and threading.active_count() == 1
        self._processes = [_Process(fork) for _ in range(jobs)]
        self._running: dict[int, object] = {}
        self._tickets: dict[Future[Any], object] = {}
        self._callers = ThreadPoolExecutor(jobs)
        self._closed = False
        self.load(None, jobs)

    def load(self, data: Any, most: int) -> None:
        for future in list(self._tickets):  # of a table that has failed
            self.abandon(future)
        wait(list(self._tickets))
        self._data, self.slots = data, min(self._cores, most)
        for process in self._processes[self.slots :]:
            process.close()
        self._idle: queue.SimpleQueue[int] = queue.SimpleQueue()
        for slot in range(self.slots):
            self._processes[slot].has_data = False
            self._idle.put(slot)

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        ticket = object()
        future = self._callers.submit(self._run, ticket, function, args)
        self._tickets[future] = ticket
        future.add_done_callback(self._tickets.pop)
        return future

    def abandon(self, future: Future[Any]) -> None:
        if not future.cancel():
            for slot, ticket in list(self._running.items()):
                if ticket is self._tickets.get(future):
                    self._processes[slot].kill()

    def close(self) -> None:
        self._closed = True
        self._callers.shutdown(wait=False, cancel_futures=True)
        for process in self._processes:
            process.kill()
        self._callers.shutdown()
        for process in self._processes:
            process.close()

    def _ready(self, slot: int) -> int:
        if self._closed:
            raise WorkerLost("the search has ended")
        if not self._processes[slot].alive:
            self._processes[slot].close()
            self._processes[slot] = _Process()
        if not self._processes[slot].has_data:
            self._processes[slot].ask((None, (self._data, max(self._cores // self.slots, 1))))
            self._processes[slot].has_data = True
        return slot

    def _run(self, ticket: object, function: Callable[..., T], args: tuple[Any, ...]) -> T:
        slot = self._idle.get()
        self._running[slot] = ticket
        try:
            return self._processes[self._ready(slot)].ask((function, args))
        finally:
            del self._running[slot]
            self._idle.put(slot)
