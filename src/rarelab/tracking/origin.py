"""Reading back, from a run, what is needed to fit its policy again."""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

from mlflow.exceptions import MlflowException

from rarelab.errors import InputError
from rarelab.model.policy import Policy
from rarelab.settings import CompareSettings, ScoringSettings, SearchSettings
from rarelab.tracking import run as runs
from rarelab.tracking.store import connect, guarded, is_missing, tracking_uri
from rarelab.tracking.trials import POLICY_TAG


@dataclass(frozen=True)
class Origin:
    policy: Policy
    settings: ScoringSettings
    data_digest: str


def read_origin(run_id: str) -> Origin:
    client = connect()
    with guarded(), tempfile.TemporaryDirectory() as folder:
        try:
            run = client.get_run(run_id)
        except MlflowException as error:
            if not is_missing(error):
                raise
            raise InputError(
                f"There is no run {run_id!r} in {tracking_uri()}. "
                "Copy a trial's run id from the UI, and check MLFLOW_TRACKING_URI."
            ) from None
        tags = run.data.tags
        if POLICY_TAG not in tags:
            raise InputError(f"The run {run_id} holds no policy. Give the run id of a trial.")
        if int(tags[runs.FORMAT_TAG]) > runs.FORMAT_VERSION:
            raise InputError(f"A newer RareLab wrote the run {run_id}. Upgrade to read it.")
        parent = run if runs.JOB_TAG in tags else client.get_run(tags[runs.PARENT_TAG])
        config = Path(client.download_artifacts(parent.info.run_id, runs.CONFIG_FILE, folder))
        kind = CompareSettings if parent.data.tags[runs.JOB_TAG] == "compare" else SearchSettings
        policy = Policy(**json.loads(tags[POLICY_TAG]))
        return Origin(policy, kind.resolve(config), parent.data.tags[runs.DIGEST_TAG])
