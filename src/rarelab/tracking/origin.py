"""Reading back, from a run, what is needed to fit its policy again."""

import json
import math
from dataclasses import dataclass

from mlflow import MlflowClient
from mlflow.entities import Run as StoredRun
from mlflow.exceptions import MlflowException

from rarelab.config import FORMAT_VERSION
from rarelab.errors import InputError
from rarelab.files import scratch_folder
from rarelab.plan.plan import Plan, Precedent
from rarelab.settings import CompareSettings, ScoringSettings, SearchSettings
from rarelab.stored import migrate
from rarelab.stored.plan import plan_from_text
from rarelab.tracking import run as runs
from rarelab.tracking.store import connect, guarded, is_not_found, shown_uri
from rarelab.tracking.trials import MEMBERS_TAG, POLICY_TAG
from rarelab.training.policy import Policy


@dataclass(frozen=True)
class Origin:
    """`policies` are a trial's one, or the members of a search's winner, with their weights.

    `was_overruled` says that the trial led its search's winner, until the selection.
    """

    policies: list[tuple[Policy, float]]
    settings: ScoringSettings
    data_digest: str
    was_overruled: bool
    plan: Plan | Precedent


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
        settings = read_settings(client, parent)
        scores = parent.data.metrics
        winners_score = min(
            scores.get(f"{n}_{settings.metric}", math.inf) for n in ("cv", "winner_cv")
        )
        members = json.loads(tags.get(MEMBERS_TAG, "[]"))
        policies = [(Policy(**member), weight) for member, weight in members] or [(policy, 1.0)]
        if policy.of_class:
            policies = _stack_with(policy if parent is not run else None, client, parent)
        # The baseline is scored even where --samplers keeps it from winning.
        could_win = not settings.samplers or bool({"all", policy.sampler} & set(settings.samplers))
        is_complete = tags.get("state") == "complete" and not policy.of_class
        was_overruled = (
            could_win and is_complete and run.data.metrics.get(settings.metric, 0) > winners_score
        )
        return Origin(
            policies, settings, digest, was_overruled, _read_plan(client, parent, settings)
        )


def _stack_with(
    trial: Policy | None, client: MlflowClient, search: StoredRun
) -> list[tuple[Policy, float]]:
    """List the members of a search's stack, with a trial in place of those of its own class."""
    if search.info.status != "FINISHED":
        raise InputError(
            "That search has not finished, so it has no models for the other classes. Run it "
            "again with its --study-name, which resumes it."
        )
    run = runs.Run(client, search.info.experiment_id, search.info.run_id)
    members = json.loads(run.read_text(runs.SUMMARY_FILE))["members"]
    policies = [(Policy.from_description(member), member["weight"]) for member in members]
    others = [member for member in policies if not trial or member[0].of_class != trial.of_class]
    return [(trial, 1.0), *others] if trial else others


def _read_plan(client: MlflowClient, run: StoredRun, settings: ScoringSettings) -> Plan | Precedent:
    read = runs.Run(client, run.info.experiment_id, run.info.run_id).read_text
    tags = run.data.tags
    if runs.PLAN_TAG in tags:
        return plan_from_text(read(runs.PLAN_FILE))
    history = json.loads(read(runs.RECIPE_FILE)) if settings.entities else None
    return migrate.precedent_of_run(int(tags[runs.FORMAT_TAG]), tags[runs.DIGEST_TAG], history)


def read_settings(client: MlflowClient, run: StoredRun) -> ScoringSettings:
    kind = CompareSettings if run.data.tags[runs.JOB_TAG] == "compare" else SearchSettings
    with scratch_folder() as folder:
        return kind.resolve(
            client.download_artifacts(run.info.run_id, runs.CONFIG_FILE, str(folder))
        )
