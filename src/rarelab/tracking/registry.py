"""Registering a model, and the rules by which aliases move."""

import shlex
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mlflow
import numpy as np
from mlflow import MlflowClient
from mlflow.entities import LoggedModelOutput, Metric
from mlflow.exceptions import MlflowException
from mlflow.models import Model

from rarelab.data.dataset import Dataset
from rarelab.errors import StoreError, redact
from rarelab.files import machine_lock
from rarelab.model.evaluation import Evaluated
from rarelab.tracking.packaging import save_model
from rarelab.tracking.run import Run, logged_dataset
from rarelab.tracking.store import guarded, is_missing, tracking_uri


@dataclass(frozen=True)
class Standing:
    """A cross-validated score. Only scores with the same `basis` compare."""

    metric: str
    score: float
    data_digest: str
    folds_digest: str

    @property
    def basis(self) -> str:
        return f"{self.metric} on data {self.data_digest}, folds {self.folds_digest}"


@dataclass(frozen=True)
class Version:
    name: str
    number: str
    loaded: Any

    @property
    def uri(self) -> str:
        return f"models:/{self.name}/{self.number}"


@dataclass(frozen=True)
class Placement:
    """Which aliases a new version got and, if it is not the champion, why not."""

    alias: str
    advice: str
    blend_moved: bool


def register(
    run: Run, name: str, role: str, data: Dataset, model: Evaluated, card: str, tags: dict[str, Any]
) -> Version:
    """A version is made only of a logged model that has been loaded and has predicted."""
    client = run.client
    with guarded():
        params = {"policy": model.name, "threshold": f"{model.point.threshold:.6g}"}
        logged = client.create_logged_model(run.experiment_id, role, run.id, params=params)
        try:
            with tempfile.TemporaryDirectory() as scratch:
                folder = Path(scratch, "model")
                about = Model(logged.artifact_location, run.id, model_id=logged.model_id)
                save_model(folder, model.predictor, data.example, about)
                client.log_model_artifacts(logged.model_id, str(folder))
            loaded = _load_checked(logged.model_uri, data, model)
        except BaseException:
            client.finalize_logged_model(logged.model_id, "FAILED")
            raise
        client.finalize_logged_model(logged.model_id, "READY")
        client.log_outputs(run.id, [LoggedModelOutput(logged.model_id, 0)])
        test, now = logged_dataset(data, "test"), int(1_000 * time.time())
        prefix = "test" if role == "model" else f"{role}_test"
        scores = [
            Metric(f"{prefix}_{metric}", value, now, 0, logged.model_id, test.name, test.digest)
            for metric, value in model.test.items()
        ]
        client.log_batch(run.id, scores, synchronous=True)
        with _registry_lock():
            if _stored(client, name) is None:
                client.create_registered_model(name)
            version = client.create_model_version(
                name, logged.model_uri, run.id, tags, description=card, model_id=logged.model_id
            )
    return Version(name, str(version.version), loaded)


def standing_tags(standing: Standing) -> dict[str, str]:
    return {"cv_score": repr(standing.score), "cv_basis": standing.basis}


def place(
    client: MlflowClient, new: Version, standing: Standing, blend: Version | None
) -> Placement:
    """Test scores play no part. The blend goes with its champion."""
    with guarded(), _registry_lock():
        aliases = client.get_registered_model(new.name).aliases
        reason = ""
        if "champion" in aliases:
            tags = client.get_model_version(new.name, aliases["champion"]).tags
            holder = f"The champion, version {aliases['champion']},"
            if tags.get("cv_basis") != standing.basis:
                reason = f"{holder} was scored on other data, folds or metric."
            elif float(tags["cv_score"]) >= standing.score:
                reason = (
                    f"{holder} has a cross-validated {standing.metric} of "
                    f"{float(tags['cv_score']):.4f}, and this one {standing.score:.4f}."
                )
        alias = "challenger" if reason else "champion"
        client.set_registered_model_alias(new.name, alias, new.number)
        if not reason and "challenger" in aliases:
            client.delete_registered_model_alias(new.name, "challenger")
        blend_moves = blend is not None and not (reason and "blend" in aliases)
        if blend and blend_moves:
            client.set_registered_model_alias(new.name, "blend", blend.number)
    return Placement(alias, reason and f"{reason} {_how_to_promote(new)}", blend_moves)


def _how_to_promote(version: Version) -> str:
    call = f'set_registered_model_alias({version.name!a}, "champion", {version.number})'
    code = f"import mlflow; mlflow.MlflowClient().{call}".replace("'", '"')
    return f"To promote it, move the alias in the UI, or run: python -c {shlex.quote(code)}"


def _load_checked(uri: str, data: Dataset, model: Evaluated) -> Any:
    loaded = mlflow.pyfunc.load_model(uri, suppress_warnings=True)
    scores = [each.predict(data.example)["probability"] for each in (loaded, model.predictor)]
    if not np.allclose(*scores):
        raise StoreError("The stored model scores rows differently, so it is not registered.")
    return loaded


def _stored(client: MlflowClient, name: str) -> Any:
    try:
        return client.get_registered_model(name)
    except MlflowException as error:
        if is_missing(error):
            return None
        raise


def _registry_lock() -> Any:
    return machine_lock(f"registry {redact(tracking_uri())}")
