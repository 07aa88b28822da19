"""The registry's lock. Nothing but the store is shared between its holders."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import mlflow
import pytest

from rarelab.files import machine_lock
from rarelab.tracking import lock
from rarelab.tracking.aliases import CrossValidatedScore, aliases_of, place


class SlowClient(mlflow.MlflowClient):
    """Waits for its rival before each step at which the two could get in each other's way."""

    def __init__(self, meeting, delay):
        super().__init__()
        self.meeting, self.delay = meeting, delay

    def meet(self):
        with suppress(threading.BrokenBarrierError):
            self.meeting.wait(0.3)

    def set_registered_model_tag(self, *arguments):
        self.meet()
        super().set_registered_model_tag(*arguments)

    def set_registered_model_alias(self, *arguments):
        self.meet()
        time.sleep(self.delay)
        super().set_registered_model_alias(*arguments)


@pytest.mark.parametrize("scores", [(0.6, 0.7), (0.7, 0.6)])
def test_the_better_model_wins_a_race_in_which_the_worse_one_writes_last(store, scores):
    store.create_registered_model("m")
    scores = [CrossValidatedScore("pr_auc", score, "data", "folds") for score in scores]
    for score in scores:
        store.create_model_version("m", "unused", tags=score.tags())
    meeting = threading.Barrier(2)
    with ThreadPoolExecutor(2) as pool:
        races = [
            pool.submit(place, SlowClient(meeting, 0.7 - score.score), "m", str(number))
            for number, score in enumerate(scores, 1)
        ]
    best = max((0, 1), key=lambda index: scores[index].score)
    assert races[best].result().alias == "champion" and races[1 - best].result()
    assert aliases_of(store, "m")["champion"] == str(best + 1)
    assert store.get_registered_model("m").tags == {}


def test_a_killed_holders_lock_is_taken_over_and_a_live_ones_is_not(store, monkeypatch):
    monkeypatch.setattr(lock, "_HEARTBEAT_SECONDS", 0.05)
    monkeypatch.setattr(lock, "_ABANDONED_SECONDS", 1)
    store.create_registered_model("m", {f"{lock.LOCK_TAG}killed": "3"})
    order = []

    def wait_for_a_turn():
        with lock.registry_lock(store, "m"):
            order.append("second")

    with ThreadPoolExecutor(1) as pool, lock.registry_lock(store, "m"):
        pool.submit(wait_for_a_turn)
        time.sleep(2)
        order.append("first")
    assert order == ["first", "second"] and store.get_registered_model("m").tags == {}


def test_a_machines_locks_do_not_depend_on_the_temporary_folder(tmp_path, monkeypatch):
    usual = machine_lock("key").lock_file
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert machine_lock("key").lock_file == usual
