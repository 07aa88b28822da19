"""A registered model, read with this RareLab's code: nothing in its folder is run."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import mlflow
from mlflow.exceptions import MlflowException
from mlflow.models import Model

from rarelab.columns.schema import kind_of
from rarelab.errors import InputError, first_line
from rarelab.estimators import PolicyClassifier
from rarelab.files import lacks_room, scratch_folder
from rarelab.runtime.columns import Column
from rarelab.runtime.predictor import Predictor
from rarelab.settings import FORMAT_VERSION, STORED_SETTINGS, ThresholdSettings
from rarelab.tracking.origin import read_settings
from rarelab.tracking.packaging import DATA_FOLDER
from rarelab.tracking.store import connect, guarded, session, shown_uri
from rarelab.training.policy import Policy

_REGISTERED = re.compile(r"models:/([^/@]+)(?:@(.+)|/(\d+|latest))")


@dataclass(frozen=True)
class StoredModel:
    """`name` and `version` are None for one that was not named through the registry.

    `settings` are those of its search, and `card` what that promised.
    """

    uri: str
    predictor: Predictor
    name: str | None
    version: str | None
    settings: dict[str, Any]
    card: dict[str, Any]

    @property
    def policies(self) -> list[tuple[Policy, float]]:
        members = self.predictor.state["members"]
        return [(Policy.from_description(each["policy"]), each["weight"]) for each in members]

    @property
    def threshold_settings(self) -> ThresholdSettings:
        own = {k: v for k, v in self.settings.items() if k in ThresholdSettings.model_fields}
        return ThresholdSettings.resolve(**own)


def load_predictor(uri: str) -> tuple[Predictor, str | None]:
    """Return a stored model's predictor, and the id of the run that made it."""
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
            about = Model.load(folder).run_id if (folder / "MLmodel").exists() else None
            predictor = Predictor.load(data)
            if (version := predictor.state["format_version"]) > FORMAT_VERSION:
                raise ValueError(f"Model format {version} needs a newer RareLab.")
            return predictor, about
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot load the model {uri}: {first_line(error)}") from None


def load_model(uri: str) -> StoredModel:
    name, version = _resolve(uri)
    predictor, run_id = load_predictor(f"models:/{name}/{version}" if name else uri)
    state = predictor.state
    settings, card = state.get("settings", {}), state.get("card", {})
    if run_id and not settings:  # format 1 kept both with the run
        with guarded(), suppress(MlflowException):
            run = (client := connect()).get_run(run_id)
            settings = read_settings(client, run).model_dump(
                include=STORED_SETTINGS, exclude_none=True
            )
            prefix = "blend_test_" if len(state["members"]) > 1 else "test_"
            metrics = run.data.metrics.items()
            card = {"test": {k.removeprefix(prefix): v for k, v in metrics if k.startswith(prefix)}}
    return StoredModel(uri, predictor, name, version, settings, card)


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
        model = load_model(uri)
    state = model.predictor.state
    policies = [member["policy"] | {"weight": member["weight"]} for member in state["members"]]
    columns = [cast(Column, {"name": c["name"], **kind_of(c)}) for c in state["columns"]]
    settings = model.settings | {"positive": str(state["labels"][1])}
    return PolicyClassifier(
        policies, columns, settings, settings.get("seed", 0), history=state.get("history")
    )
