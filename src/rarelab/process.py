"""Care of the process itself: signals, garbage collection, and other libraries' hooks."""

import atexit
import gc
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

STOP_SIGNALS = [signal.SIGINT, signal.SIGTERM]
if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
    STOP_SIGNALS.append(signal.SIGHUP)  # the terminal is closed, and `nohup` was not used


@dataclass(frozen=True)
class Start:
    """When a command began, and whether its process had yet to load a library that uses OpenMP.

    A process that is not young may have a pool of OpenMP threads, and so must not fork.
    """

    time: float
    is_young: bool

    @classmethod
    def now(cls) -> "Start":
        libraries = {"sklearn", "lightgbm", "xgboost", "catboost"}
        return cls(time.monotonic(), not libraries & set(sys.modules))


def child_environment() -> dict[str, str]:
    """Return the environment in which another Python finds the same RareLab as this one."""
    return os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}


@contextmanager
def creating_store() -> Iterator[None]:
    """Make a new SQLite store's tables on another core, while this process loads its libraries.

    The command waits for that by the store's lock, and meets and reports any fault itself.
    """
    uri = os.environ.get("MLFLOW_TRACKING_URI", "sqlite:///mlflow.db")
    if not uri.startswith("sqlite:///") or os.path.exists(uri.removeprefix("sqlite:///")):
        yield
        return
    code = "import gc; gc.disable(); from rarelab.tracking.store import connect, session; "
    code += "session()(connect)()"
    with subprocess.Popen(
        [sys.executable, "-P", "-c", code],
        env=child_environment(),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        process_group=0,  # Ctrl-C must not leave the tables half made
    ):
        yield


def collect_garbage_less_often() -> None:
    """For our own processes. At Python's defaults, it costs seconds at start and at exit."""
    gc.set_threshold(100_000, 20, 20)
    atexit.register(gc.freeze)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Ctrl-C and SIGTERM wait until the block is done, unless the user insists."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    received: list[int] = []

    def restore() -> None:
        while before:
            signal.signal(*before.popitem())

    def hold(number: int, frame: object) -> None:
        received.append(number)
        if len(received) > 2:  # `mlflow run` passes each on, so one press can arrive twice
            restore()
            signal.raise_signal(number)

    before = {number: signal.signal(number, hold) for number in STOP_SIGNALS}
    try:
        yield
    finally:
        restore()
    if received:
        signal.raise_signal(received[0])


def without_autologging() -> AbstractContextManager[Any]:
    """Or every fit of ours would become a run. MLflow is not imported just to find that out."""
    loaded = sys.modules.get("mlflow.utils.autologging_utils")
    if not loaded or getattr(loaded, "_AUTOLOGGING_GLOBALLY_DISABLED", False):  # it does not nest
        return nullcontext()
    return loaded.disable_autologging()
