"""Reading back, from a run, what is needed to fit its policy again."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

from mlflow import MlflowClient
from mlflow.entities import Run as StoredRun
from mlflow.exceptions import MlflowException

from rarelab.errors import InputError
from rarelab.files import scratch_folder
from rarelab.history.recipe import Recipe
from rarelab.settings import FORMAT_VERSION, CompareSettings, ScoringSettings, SearchSettings
from rarelab.stored import migrate
from rarelab.tracking import run as runs
from rarelab.tracking.store import connect, guarded, is_not_found, shown_uri
from rarelab.tracking.trials import POLICY_TAG
from rarelab.training.policy import Policy


@dataclass(frozen=True)
class Origin:
    """`was_overruled` says that the trial led its search's winner, until the selection."""

    policy: Policy
    settings: ScoringSettings
    data_digest: str
    is_current: bool
    was_overruled: bool
    recipe: Recipe | None


def read_origin(run_id: str) -> Origin:
    client = connect()
    with guarded():
        try:
            run = client.get_run(run_id)
        except MlflowException as error:
            if not is_not_found(error):
                raise
            raise InputError(
                f"There is no run {run_id!r} in {shown_uri()}. "
                "Copy a trial's run id from the UI, and check MLFLOW_TRACKING_URI."
            ) from None
        tags = run.data.tags
        if POLICY_TAG not in tags:
            raise InputError(f"The run {run_id} holds no policy. Give the run id of a trial.")
        if int(tags[runs.FORMAT_TAG]) > FORMAT_VERSION:
            raise InputError(f"A newer RareLab wrote the run {run_id}. Upgrade to read it.")
        parent = run if runs.JOB_TAG in tags else client.get_run(tags[runs.PARENT_TAG])
        policy = Policy(**json.loads(tags[POLICY_TAG]))
        digest = parent.data.tags[runs.DIGEST_TAG]
        is_current = int(tags[runs.FORMAT_TAG]) == FORMAT_VERSION
        settings = read_settings(client, parent)
        winners_score = parent.data.metrics.get(f"cv_{settings.metric}", math.inf)
        # The baseline is scored even where --samplers keeps it from winning.
        could_win = settings.samplers in ([], ["all"]) or policy.sampler in settings.samplers
        is_complete = tags.get("state") == "complete"
        was_overruled = (
            could_win and is_complete and run.data.metrics.get(settings.metric, 0) > winners_score
        )
        recipe = _read_recipe(client, parent) if settings.entities else None
        return Origin(policy, settings, digest, is_current, was_overruled, recipe)


def _read_recipe(client: MlflowClient, run: StoredRun) -> Recipe:
    with scratch_folder() as folder:
        path = client.download_artifacts(run.info.run_id, runs.RECIPE_FILE, str(folder))
        return Recipe.from_json(migrate.recipe(json.loads(Path(path).read_bytes())))


def read_settings(client: MlflowClient, run: StoredRun) -> ScoringSettings:
    kind = CompareSettings if run.data.tags[runs.JOB_TAG] == "compare" else SearchSettings
    with scratch_folder() as folder:
        return kind.resolve(
            client.download_artifacts(run.info.run_id, runs.CONFIG_FILE, str(folder))
        )
