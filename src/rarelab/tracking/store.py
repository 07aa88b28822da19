"""The MLflow store: reaching it, its experiments, and clear errors when it refuses."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import mlflow
from mlflow import MlflowClient
from mlflow.entities import Experiment
from mlflow.exceptions import MlflowException
from sqlalchemy.exc import SQLAlchemyError

from rarelab.errors import InputError, StoreError, first_line, redact
from rarelab.files import check_writable, machine_lock

DEFAULT_EXPERIMENT = "rarelab"
_UNLESS_SET = {
    # MLflow's own defaults wait minutes for a server that is gone.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "2",
    "MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR": "1",
    # It would print the tracking URL, password and all, for every trial.
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
}


def tracking_uri() -> str:
    return mlflow.get_tracking_uri()


@contextmanager
def guarded() -> Iterator[None]:
    try:
        yield
    except (MlflowException, SQLAlchemyError, sqlite3.Error, OSError, ImportError) as error:
        raise StoreError(
            f"Cannot use the MLflow store {tracking_uri()}: {first_line(error).rstrip('.')}. "
            "Check that it is reachable and writable and has free space, "
            "or set MLFLOW_TRACKING_URI."
        ) from None


def is_missing(error: MlflowException) -> bool:
    return error.error_code in ("RESOURCE_DOES_NOT_EXIST", "INVALID_PARAMETER_VALUE")


def configure() -> None:
    for name, value in _UNLESS_SET.items():
        os.environ.setdefault(name, value)
    for chatty in ("mlflow.store", "mlflow.pyfunc"):
        logging.getLogger(chatty).setLevel(logging.WARNING)
    # It prints a traceback for every refused write, which `guarded` reports once.
    logging.getLogger("mlflow.store.db.utils").setLevel(logging.CRITICAL)


def connect() -> MlflowClient:
    configure()
    uri = tracking_uri()
    if uri.startswith("sqlite:///"):  # MLflow would retry a folder that is closed to it
        database = Path(uri.removeprefix("sqlite:///").partition("?")[0])
        if not database.exists():
            check_writable(database)
    with guarded(), machine_lock(redact(uri)):  # two searches may create the same tables at once
        return MlflowClient()


def experiment_id(client: MlflowClient, name: str | None) -> str:
    name = name or os.environ.get("MLFLOW_EXPERIMENT_NAME")
    experiment: Experiment | None
    with machine_lock(redact(tracking_uri())):
        if not name and (number := os.environ.get("MLFLOW_EXPERIMENT_ID")):
            experiment = client.get_experiment(number)
        elif not (experiment := client.get_experiment_by_name(name or DEFAULT_EXPERIMENT)):
            return client.create_experiment(name or DEFAULT_EXPERIMENT)
    if experiment.lifecycle_stage == "deleted":
        raise InputError(
            f"The MLflow experiment {experiment.name!r} has been deleted. Restore it with `mlflow "
            f"experiments restore -x {experiment.experiment_id}`, or choose another --experiment."
        )
    return experiment.experiment_id
