"""Taking turns at one registered model, between the processes of any number of machines.

MLflow has no transaction that spans several calls, so the lock lives in the model's tags. Each
process sets a tag of its own, and goes on only if it then finds no other. Of two that ask at once,
at least one sees the other's tag, and steps back.
"""

import random
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count

from mlflow import MlflowClient
from mlflow.exceptions import MlflowException

LOCK_TAG = "rarelab_lock_"
# A holder changes its tag's value this often. One that has long stopped doing so was killed.
_HEARTBEAT_SECONDS, _ABANDONED_SECONDS = 2.0, 30.0
_PAUSE_SECONDS = (0.02, 0.3)


@contextmanager
def registry_lock(client: MlflowClient, name: str) -> Iterator[None]:
    """Hold the lock of a registered model that exists."""
    our_tag = LOCK_TAG + uuid.uuid4().hex
    try:
        _acquire(client, name, our_tag)
        with _heartbeat(client, name, our_tag):
            yield
    finally:
        with suppress(MlflowException):  # the next process then takes it for abandoned
            client.delete_registered_model_tag(name, our_tag)


def _acquire(client: MlflowClient, name: str, our_tag: str) -> None:
    # Timed by this process alone, because the clocks of two machines may differ.
    first_seen: dict[tuple[str, str], float] = {}
    while True:
        if not (others := _other_locks(client, name, our_tag)):
            client.set_registered_model_tag(name, our_tag, "0")
            if not _other_locks(client, name, our_tag):
                return
            client.delete_registered_model_tag(name, our_tag)
        for key, beat in others.items():
            now = time.monotonic()
            if now - first_seen.setdefault((key, beat), now) > _ABANDONED_SECONDS:
                client.delete_registered_model_tag(name, key)
        time.sleep(random.SystemRandom().uniform(*_PAUSE_SECONDS))


def _other_locks(client: MlflowClient, name: str, our_tag: str) -> dict[str, str]:
    tags = client.get_registered_model(name).tags
    return {key: beat for key, beat in tags.items() if key.startswith(LOCK_TAG) and key != our_tag}


@contextmanager
def _heartbeat(client: MlflowClient, name: str, our_tag: str) -> Iterator[None]:
    released = threading.Event()

    def beat() -> None:
        for number in count(1):
            if released.wait(_HEARTBEAT_SECONDS):
                return
            with suppress(MlflowException):  # the holder's own calls report a store that is gone
                client.set_registered_model_tag(name, our_tag, str(number))

    (thread := threading.Thread(target=beat, daemon=True)).start()
    try:
        yield
    finally:
        released.set()
        thread.join()
