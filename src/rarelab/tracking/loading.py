"""A registered model, read with this RareLab's code: nothing in its folder is run."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import cast

import mlflow
from mlflow.exceptions import MlflowException

from rarelab.columns.schema import kind_of
from rarelab.errors import InputError, first_line
from rarelab.estimators import PolicyClassifier
from rarelab.files import lacks_room, scratch_folder
from rarelab.runtime.columns import Column
from rarelab.runtime.model import Json, Model, read_json
from rarelab.runtime.scorers import check_libraries
from rarelab.settings import STORED_SETTINGS, ThresholdSettings
from rarelab.stored import migrate
from rarelab.tracking.origin import read_settings
from rarelab.tracking.packaging import DATA_FOLDER
from rarelab.tracking.store import connect, guarded, session, shown_uri
from rarelab.training.policy import Policy
from rarelab.urls import without_password

_REGISTERED = re.compile(r"models:/([^/@]+)(?:@(.+)|/(\d+|latest))")


@dataclass(frozen=True)
class LoadedModel:
    """`name` and `version` are None for one that was not named through the registry."""

    uri: str
    model: Model
    name: str | None
    version: str | None

    @property
    def version_uri(self) -> str:
        """A URI that stays true when an alias moves."""
        return f"models:/{self.name}/{self.version}" if self.name else without_password(self.uri)

    @property
    def label(self) -> str:
        """As a sentence has it, such as "fraud v3 (champion)"."""
        if not self.name:
            return without_password(self.uri)
        label, alias = f"{self.name} v{self.version}", self.uri.partition("@")[2]
        return f"{label} ({alias})" if alias else label

    @property
    def settings(self) -> Json:
        return self.model.settings

    @property
    def policies(self) -> list[tuple[Policy, float]]:
        return [
            (Policy.from_description(member.policy), member.weight) for member in self.model.members
        ]

    @property
    def threshold_settings(self) -> ThresholdSettings:
        rule = {k: v for k, v in self.settings.items() if k in ThresholdSettings.model_fields}
        return ThresholdSettings.resolve(**rule)


def load_model(uri: str) -> LoadedModel:
    name, version = _resolve(uri)
    return LoadedModel(uri, _read(f"models:/{name}/{version}" if name else uri), name, version)


def _read(uri: str) -> Model:
    if not Path(uri).exists():
        connect()
    with scratch_folder() as scratch:
        try:
            folder = Path(mlflow.artifacts.download_artifacts(uri, dst_path=str(scratch)))
        except (MlflowException, OSError) as error:
            if lacks_room(error):
                raise
            raise _not_found(uri, error) from None
        if not (data := folder / "data" / DATA_FOLDER).is_dir():
            raise InputError(f"{uri} is not a RareLab model. Give one that a search registered.")
        try:
            model = Model.from_json(migrate.model(read_json(data), partial(_read_run, folder)))
            check_libraries(model.fits)
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot load the model {uri}: {first_line(error)}") from None
    return model


def _read_run(folder: Path) -> tuple[Json, dict[str, float]]:
    """Return the settings and metrics of the run that made a model, if this store has it."""
    if (folder / "MLmodel").exists() and (run_id := mlflow.models.Model.load(folder).run_id):
        with guarded(), suppress(MlflowException):
            run = (client := connect()).get_run(run_id)
            settings = read_settings(client, run)
            return settings.model_dump(include=STORED_SETTINGS, exclude_none=True), run.data.metrics
    return {}, {}


def _resolve(uri: str) -> tuple[str | None, str | None]:
    if not (parts := _REGISTERED.fullmatch(uri)):
        return None, None
    name, alias, number = parts.groups()
    try:
        if alias:
            number = connect().get_model_version_by_alias(name, alias).version
        elif number == "latest":
            number = max(
                int(v.version) for v in connect().get_registered_model(name).latest_versions
            )
    except MlflowException as error:
        raise _not_found(uri, error) from None
    return name, str(number)


def _not_found(uri: str, error: Exception) -> InputError:
    return InputError(
        f"Cannot find the model {uri} in {shown_uri()} ({first_line(error)}). "
        "Give a URI such as models:/NAME@champion, and check MLFLOW_TRACKING_URI."
    )


def load_policy(uri: str) -> PolicyClassifier:
    """A registered model's sampler and classifier, as an unfitted scikit-learn classifier.

    It can be cloned, takes the raw frame, and keeps the model's column roles and threshold rule.
    A blend gives all of its policies, with their weights. A model with history features computes
    them itself: it keeps the rows and labels of `fit` as the history of those that it scores.

    Parameters
    ----------
    uri : str
        Such as ``models:/NAME@champion``.

    Returns
    -------
    estimator : classifier with `fit`, `predict_proba`, `predict` and `threshold_`

    Examples
    --------
    >>> cross_val_score(load_policy("models:/fraud@champion"), X, y)  # doctest: +SKIP
    """
    with session():
        model = load_model(uri).model
    policies = [member.policy | {"weight": member.weight} for member in model.members]
    columns = [cast(Column, {"name": c["name"], **kind_of(c)}) for c in model.columns]
    settings = model.settings | {"positive": model.positive}
    labels = model.labels if model.stack else None
    return PolicyClassifier(
        policies, columns, settings, settings.get("seed", 0), history=model.history, labels=labels
    )
