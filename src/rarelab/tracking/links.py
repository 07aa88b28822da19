"""Addresses in the MLflow UI. They are relative, so that they work wherever it is served."""

import json
import shlex
from urllib.parse import quote, urlsplit

from rarelab.tracking.store import shown_uri, tracking_uri

# Without this the UI opens in its mode for language models, which hides runs.
_MODE = "workflowType=machine_learning"


def run_page(experiment_id: str, run_id: str, tab: str = "") -> str:
    return f"#/experiments/{experiment_id}/runs/{run_id}{tab}?{_MODE}"


def comparison_page(experiment_id: str, run_ids: list[str]) -> str:
    runs, experiments = (
        quote(json.dumps(ids, separators=(",", ":")), safe="") for ids in (run_ids, [experiment_id])
    )
    return f"#/compare-runs?runs={runs}&experiments={experiments}&{_MODE}"


def version_page(name: str, version: str) -> str:
    return f"#/models/{quote(name, safe='')}/versions/{version}?{_MODE}"


def ui_address(page: str) -> str:
    if ui_command():
        return f"http://127.0.0.1:5000/{page}"
    server = urlsplit(tracking_uri())
    return f"{server.scheme}://{server.netloc.rpartition('@')[2]}{server.path.rstrip('/')}/{page}"


def ui_command() -> str | None:
    """What starts the UI, where no server runs it already."""
    if tracking_uri().startswith(("http://", "https://")):
        return None
    return f"mlflow ui --backend-store-uri {shlex.quote(shown_uri())}"
