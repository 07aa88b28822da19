"""Ending the runs of commands that were killed, and so could not end them themselves."""

import hashlib
import socket

import psutil
from mlflow import MlflowClient

from rarelab.tracking.store import all_pages

PROCESS_TAG = "rarelab.process"
# A process's start time is worked out from the clock, which may since have been adjusted.
_CLOCK_TOLERANCE = 5.0


def process_tag() -> dict[str, str]:
    """Identify this process. Its start time tells it from a later one with the same id."""
    process = psutil.Process()
    return {PROCESS_TAG: f"{_machine()} {process.pid} {process.create_time():.0f}"}


def end_orphans(client: MlflowClient, experiment_id: str) -> None:
    """Mark as KILLED each run of this machine that is RUNNING, though its process is gone."""
    query = f"attributes.status = 'RUNNING' and tags.`{PROCESS_TAG}` like '{_machine()} %'"
    for run in all_pages(client.search_runs, [experiment_id], query):
        _, pid, started = run.data.tags[PROCESS_TAG].split()
        if not _is_alive(int(pid), float(started)):
            client.set_terminated(run.info.run_id, "KILLED")


def _machine() -> str:
    return hashlib.sha256(socket.gethostname().encode()).hexdigest()[:12]


def _is_alive(pid: int, started: float) -> bool:
    try:
        process = psutil.Process(pid)
        is_same = abs(process.create_time() - started) < _CLOCK_TOLERANCE
        return is_same and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return isinstance(error, psutil.AccessDenied)
