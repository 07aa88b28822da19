"""The MLflow store: reaching it, its experiments, and clear errors when it refuses."""

import logging
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote

import mlflow
from mlflow import MlflowClient
from mlflow.entities import Experiment
from mlflow.exceptions import MlflowException
from mlflow.store.entities import PagedList
from sqlalchemy.exc import SQLAlchemyError

from rarelab.errors import InputError, StoreError, check_database_url, first_line
from rarelab.files import check_writable, machine_lock
from rarelab.process import without_autologging
from rarelab.urls import without_password

DEFAULT_EXPERIMENT = "rarelab"
_UNLESS_SET = {
    # About a minute, in which a server can restart. MLflow's own defaults wait four.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "5",
    "MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR": "2",
    # It would print the tracking URL, password and all, for every trial.
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
}
_LOG_LEVELS = {
    "mlflow.store": logging.WARNING,
    "mlflow.pyfunc": logging.WARNING,
    "rarelab.model": logging.ERROR,  # or it finds fault with its own input example
    # It prints a traceback for every refused write, which `guarded` reports once.
    "mlflow.store.db.utils": logging.CRITICAL,
}
T = TypeVar("T")


def tracking_uri() -> str:
    return mlflow.get_tracking_uri()


def shown_uri() -> str:
    return without_password(tracking_uri())


@contextmanager
def session() -> Iterator[None]:
    """MLflow set up for one command. The caller's process is afterwards as it was."""
    variables = {name: value for name, value in _UNLESS_SET.items() if name not in os.environ}
    # MLflow escapes its default path, and then makes a folder of the escaped name.
    uri = tracking_uri()
    if uri.startswith("sqlite:///") and not set(unquote(uri)) & set("%?") and unquote(uri) != uri:
        variables["MLFLOW_TRACKING_URI"] = unquote(uri)
    levels = {name: logging.getLogger(name).level for name in _LOG_LEVELS}
    before = {name: os.environ.get(name) for name in variables}
    os.environ.update(variables)
    for name, level in _LOG_LEVELS.items():
        logging.getLogger(name).setLevel(level)
    try:
        with without_autologging():
            yield
    finally:
        for name, level in levels.items():
            logging.getLogger(name).setLevel(level)
        for name, value in before.items():
            os.environ.pop(name, None)
            os.environ.update({} if value is None else {name: value})


def all_pages(search: Callable[..., PagedList[T]], *args: object) -> list[T]:
    items: list[T] = []
    token = None
    while True:
        page = search(*args, page_token=token)
        items += page
        if not (token := page.token):
            return items


def database_file(uri: str) -> Path | None:
    is_file = uri.startswith("sqlite:///")
    return Path(unquote(uri.removeprefix("sqlite:///").partition("?")[0])) if is_file else None


@contextmanager
def guarded() -> Iterator[None]:
    try:
        yield
    except (MlflowException, SQLAlchemyError, sqlite3.Error, OSError, ImportError) as error:
        raise StoreError(
            f"Cannot use the MLflow store {shown_uri()}: {first_line(error).rstrip('.')}. "
            "Check that it is reachable and writable and has free space, "
            "or set MLFLOW_TRACKING_URI."
        ) from None


def is_not_found(error: MlflowException) -> bool:
    return error.error_code in ("RESOURCE_DOES_NOT_EXIST", "INVALID_PARAMETER_VALUE")


@contextmanager
def unless_it_exists() -> Iterator[None]:
    """Let another process be the first to create the same thing."""
    try:
        yield
    except MlflowException as error:
        if error.error_code != "RESOURCE_ALREADY_EXISTS":
            raise


def connect() -> MlflowClient:
    uri = tracking_uri()
    if not uri.startswith(("http://", "https://")):
        check_database_url(uri)
    if (database := database_file(uri)) and not database.exists():
        check_writable(database)  # MLflow would retry a folder that is closed to it
    with guarded(), machine_lock(uri):  # two searches may create the same tables at once
        return MlflowClient()


def experiment_id(client: MlflowClient, name: str | None) -> str:
    name = name or os.environ.get("MLFLOW_EXPERIMENT_NAME")
    experiment: Experiment | None
    if not name and (number := os.environ.get("MLFLOW_EXPERIMENT_ID")):
        experiment = client.get_experiment(number)
    elif not (experiment := client.get_experiment_by_name(name := name or DEFAULT_EXPERIMENT)):
        with unless_it_exists():
            return client.create_experiment(name)
        if not (experiment := client.get_experiment_by_name(name)):
            raise InputError(f"The experiment {name!r} is not yours. Choose another --experiment.")
    if experiment.lifecycle_stage == "deleted":
        raise InputError(
            f"The MLflow experiment {experiment.name!r} has been deleted. Restore it with `mlflow "
            f"experiments restore -x {experiment.experiment_id}`, or choose another --experiment."
        )
    return experiment.experiment_id
