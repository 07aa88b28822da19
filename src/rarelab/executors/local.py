"""Worker processes on this machine, each of which can be stopped and replaced alone.

The standard pools cannot stop one task, lose all tasks with one process, and import the
user's main module again, which reruns a script that has no `__main__` guard.
"""

import os
import pickle
import queue
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from rarelab.executors.base import Executor, WorkerLost
from rarelab.threads import ONE_THREAD

T = TypeVar("T")


class _Process:
    def __init__(self) -> None:
        self.has_data = False
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", "rarelab.executors.serve"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            process_group=0,  # Ctrl-C is for the driver, which then stops its workers
        )

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def ask(self, request: tuple[Any, ...]) -> Any:
        assert self._child.stdin and self._child.stdout
        try:
            pickle.dump(request, self._child.stdin, protocol=5)
            self._child.stdin.flush()
            result, error = pickle.load(self._child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.kill()
            raise WorkerLost(
                f"its worker process ended with status {self._child.returncode}, "
                "perhaps for lack of memory"
            ) from None
        if error:
            raise error
        return result

    def kill(self) -> None:
        self._child.kill()
        self._child.wait()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._child:  # leaving the block closes its pipes
            pass


class LocalProcesses(Executor):
    """The processes start at once, so that their imports overlap with reading the table."""

    def __init__(self, jobs: int) -> None:
        self.slots = self._cores = jobs
        self._processes = [_Process() for _ in range(jobs)]
        self._idle: queue.SimpleQueue[int] = queue.SimpleQueue()
        self._running: dict[int, object] = {}
        self._tickets: dict[Future[Any], object] = {}
        self._callers = ThreadPoolExecutor(jobs)
        self._closed = False

    def load(self, data: Any, most: int) -> None:
        self._data, self.slots = data, min(self.slots, most)
        for process in self._processes[self.slots :]:
            process.close()
        for slot in range(self.slots):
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
