"""Registering a model."""

import json
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mlflow
import numpy as np
import pandas as pd
from mlflow import MlflowClient
from mlflow.entities import Dataset as LoggedDataset
from mlflow.entities import LoggedModelOutput, Metric
from mlflow.entities.model_registry import ModelVersion
from mlflow.exceptions import MlflowException
from mlflow.models import Model
from mlflow.utils.mlflow_tags import MLFLOW_MODEL_VERSIONS

from rarelab.errors import InputError, StoreError
from rarelab.files import scratch_folder
from rarelab.runtime.predictor import Predictor
from rarelab.tracking import links
from rarelab.tracking.aliases import read_version
from rarelab.tracking.lock import registry_lock
from rarelab.tracking.packaging import made_up_rows, save_model
from rarelab.tracking.run import Run
from rarelab.tracking.store import connect, guarded, is_not_found, unless_it_exists


@dataclass(frozen=True)
class Version:
    name: str
    number: str
    loaded: Any

    @property
    def uri(self) -> str:
        return f"models:/{self.name}/{self.number}"

    @property
    def page(self) -> str:
        return links.version_page(self.name, self.number)


@dataclass(frozen=True)
class TrainingRecord:
    """What is known of a model that has just been trained, with its `scores` on the `test` rows."""

    policy: str
    first_rows: pd.DataFrame
    test: LoggedDataset
    scores: dict[str, float]

    def metrics(self, model_id: str) -> list[Metric]:
        now, test = int(1_000 * time.time()), self.test
        return [
            Metric(name, value, now, 0, model_id, test.name, test.digest)
            for name, value in self.scores.items()
        ]


def _is_unity_catalog() -> bool:
    return mlflow.get_registry_uri().partition(":")[0] in ("databricks-uc", "uc")


def check_name(name: str) -> None:
    """Refuse now what the registry would refuse after the search."""
    parts = name.split(".")
    if _is_unity_catalog() and (len(parts) != 3 or not all(parts) or " " in name):
        raise InputError(
            f"Unity Catalog will not take the model name {name!r}. Give --model-name in the form "
            "catalog.schema.model, without spaces."
        )
    with guarded():
        _stored(connect(), name)  # the registry answers, and lets us read


def champion_of(name: str) -> ModelVersion | None:
    with guarded():
        model = _stored(client := connect(), name)
        number = model and model.aliases.get("champion")
        return read_version(client, name, str(number)) if number else None


def register(
    run: Run,
    name: str,
    title: str,
    predictor: Predictor,
    form: str,
    card: str,
    tags: dict[str, Any],
    trained: TrainingRecord | None = None,
) -> Version:
    """A version is made only of a logged model that has been loaded and has predicted."""
    client, model = run.client, predictor.model
    if form == "auto":
        form = "named" if _is_unity_catalog() else "open"
    with guarded():
        cut = "by each row's costs" if model.costs else "by class"
        cut = cut if model.one_threshold is None else f"{model.threshold:.6g}"
        params = {"threshold": cut} | ({"policy": trained.policy} if trained else {})
        logged = client.create_logged_model(run.experiment_id, title, run.id, params=params)
        try:
            with scratch_folder() as scratch:
                folder = Path(scratch, "model")
                about = Model(logged.artifact_location, run.id, model_id=logged.model_id)
                save_model(folder, predictor, about, form)
                with guarded():  # a lack of room is now the store's
                    client.log_model_artifacts(logged.model_id, str(folder))
            rows = trained.first_rows if trained else made_up_rows(predictor)
            loaded = _load_checked(logged.model_uri, rows, predictor)
        except BaseException:
            client.finalize_logged_model(logged.model_id, "FAILED")
            raise
        client.finalize_logged_model(logged.model_id, "READY")
        client.log_outputs(run.id, [LoggedModelOutput(logged.model_id, 0)])
        if trained:
            client.log_batch(run.id, trained.metrics(logged.model_id), synchronous=True)
        if _stored(client, name) is None:
            with unless_it_exists():
                client.create_registered_model(name)
        with registry_lock(client, name):  # or two versions could ask for the same number
            version = client.create_model_version(
                name, logged.model_uri, run.id, tags, description=card, model_id=logged.model_id
            )
        # Without this tag, the run's page says that its model is not registered.
        versions = json.dumps([{"name": name, "version": version.version}])
        client.set_logged_model_tags(logged.model_id, {MLFLOW_MODEL_VERSIONS: versions})
    return Version(name, str(version.version), loaded)


def _load_checked(uri: str, rows: pd.DataFrame, predictor: Predictor) -> Any:
    loaded = mlflow.pyfunc.load_model(uri, suppress_warnings=True)
    names = predictor.model.probability_names
    if not np.allclose(*(scorer.predict(rows)[names] for scorer in (loaded, predictor))):
        raise StoreError("The stored model scores rows differently, so it is not registered.")
    return loaded


def _stored(client: MlflowClient, name: str) -> Any:
    try:
        return client.get_registered_model(name)
    except MlflowException as error:
        if is_not_found(error):
            return None
        raise
