"""One MLflow run, written in batches. Under `mlflow run`, a job's own run exists already."""

import getpass
import json
import math
import os
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np
import pandas as pd
import yaml
from mlflow import MlflowClient
from mlflow.entities import Dataset as LoggedDataset
from mlflow.entities import DatasetInput, InputTag, Metric, Param, RunTag
from mlflow.tracking.context.registry import resolve_tags

from rarelab import __version__
from rarelab.config import FORMAT_VERSION
from rarelab.errors import InputError, StoreError
from rarelab.files import scratch_folder
from rarelab.locations import Location
from rarelab.plan.dataset import Dataset
from rarelab.plan.digests import digest_of_rows
from rarelab.plan.table import TableName
from rarelab.settings import Settings
from rarelab.sources.digest import RowsDigest
from rarelab.sources.write import as_csv
from rarelab.stored.plan import plan_as_text
from rarelab.tracking import links
from rarelab.tracking.orphans import end_orphans, process_tag
from rarelab.tracking.store import connect, experiment_id, guarded
from rarelab.urls import redact_sql, without_password

CONFIG_FILE = "config.yaml"
SUMMARY_FILE = "summary.json"
RECIPE_FILE = "history.json"
PLAN_FILE = "plan.json"
PARENT_TAG = "mlflow.parentRunId"
JOB_TAG = "rarelab.job"
DIGEST_TAG = "rarelab.data_digest"
PLAN_TAG = "rarelab.plan_id"
FORMAT_TAG = "rarelab.format_version"
_RANDOM_NAME = re.compile(r"[a-z]+-[a-z]+-\d+")
_VALUE_LENGTH = 5_000
_TAG_LENGTH = 8_000
_SOURCE_TYPE_LENGTH = 36

Values = Mapping[str, Any]
_NONE: Values = MappingProxyType({})


@dataclass(frozen=True)
class Run:
    client: MlflowClient
    experiment_id: str
    id: str

    @classmethod
    def start(cls, job: str, name: str, experiment: str | None, tags: Values = _NONE) -> "Run":
        client = connect()
        tags = job_tags(job) | dict(tags)
        with guarded():
            if not (given := os.environ.pop("MLFLOW_RUN_ID", None)):
                end_orphans(client, place := experiment_id(client, experiment))
                created = client.create_run(place, tags=resolve_tags(_texts(tags)), run_name=name)
                return cls(client, place, created.info.run_id)
            info = client.get_run(given).info
            end_orphans(client, info.experiment_id)
            if experiment and client.get_experiment(info.experiment_id).name != experiment:
                raise InputError(f"With mlflow run, pass --experiment-name {experiment!r} instead.")
            if _RANDOM_NAME.fullmatch(info.run_name or ""):
                client.update_run(given, name=name)
        run = cls(client, info.experiment_id, given)
        run.log(tags=tags)
        return run

    def child(self, name: str, tags: Values = _NONE, started: float | None = None) -> "Run":
        tags = {PARENT_TAG: self.id, FORMAT_TAG: FORMAT_VERSION, **tags}
        with suppress(OSError, KeyError):  # a container's user may have no name
            tags["mlflow.user"] = getpass.getuser()
        with guarded():
            created = self.client.create_run(self.experiment_id, _ms(started), _texts(tags), name)
        return self.related(created.info.run_id)

    def related(self, run_id: str) -> "Run":
        return replace(self, id=run_id)

    def log(
        self,
        params: Values = _NONE,
        metrics: Mapping[str, float] = _NONE,
        steps: Mapping[str, Mapping[int, float]] = _NONE,
        tags: Values = _NONE,
        at: float | None = None,
    ) -> None:
        series = {name: {0: value} for name, value in metrics.items()} | dict(steps)
        points = [
            Metric(name, float(value), _ms(at), step)
            for name, values in series.items()
            for step, value in values.items()
            if math.isfinite(value)
        ]
        with guarded():
            self.client.log_batch(
                self.id,
                points,
                [Param(*pair) for pair in _texts(params).items()],
                [RunTag(*pair) for pair in _texts(tags, _TAG_LENGTH).items()],
                synchronous=True,
            )

    def log_text(self, name: str, text: str) -> None:
        with guarded():
            self.client.log_text(self.id, text, name)

    def read_text(self, name: str) -> str:
        with guarded(), scratch_folder() as folder:
            return Path(self.client.download_artifacts(self.id, name, str(folder))).read_text(
                "utf-8"
            )

    def log_table(self, name: str, table: pd.DataFrame) -> None:
        self.log_text(name, as_csv(table))

    def log_json(self, name: str, values: Values) -> None:
        self.log_text(name, json.dumps(values, indent=2, ensure_ascii=False))

    def log_settings(self, settings: Settings) -> None:
        """Under a prefix: `mlflow run` has logged the bare names, quoted for the shell."""
        config = settings.as_config()
        self.log(
            {f"config.{name}": value for name, value in config.items() if value not in ([], {})}
        )
        self.log_text(CONFIG_FILE, yaml.safe_dump(config, sort_keys=False, allow_unicode=True))

    def log_dataset(self, data: Dataset) -> None:
        profile = data.profile()
        shape = {f"data.{name}": profile[name] for name in ("rows", "positives", "features")}
        self.log_text(PLAN_FILE, plan_as_text(data.plan))
        self.log(shape, tags={DIGEST_TAG: data.plan.digest, PLAN_TAG: data.plan.id})
        self.log_json("data.json", profile)
        if data.plan.recipe:
            stored = {"format_version": FORMAT_VERSION, "recipe": data.plan.recipe.as_json()}
            self.log_json(RECIPE_FILE, stored)
        inputs = [
            _as_input(logged_dataset(data, context), context) for context in ("training", "test")
        ]
        with guarded():
            self.client.log_inputs(self.id, inputs)

    def log_rows(self, location: Location, digest: RowsDigest, context: str) -> None:
        """Record the table of a command that makes no plan."""
        name, shape = TableName.of(location), {"num_rows": digest.rows}
        dataset = _dataset(name, context, str(digest), None, shape)
        self.log({"data.rows": digest.rows}, tags={DIGEST_TAG: digest})
        with guarded():
            self.client.log_inputs(self.id, [_as_input(dataset, context)])

    def describe(self, markdown: str) -> None:
        self.log(tags={"mlflow.note.content": markdown})

    def rename(self, name: str) -> None:
        with guarded():
            self.client.update_run(self.id, name=name)

    def close(self, status: str = "FINISHED", at: float | None = None) -> None:
        with guarded():
            self.client.set_terminated(self.id, status, _ms(at))

    @property
    def page(self) -> str:
        return links.run_page(self.experiment_id, self.id)

    @property
    def report_page(self) -> str:
        return links.run_page(self.experiment_id, self.id, "/artifacts/report.html")

    @property
    def address(self) -> str:
        return links.ui_address(self.page)


def job_tags(job: str) -> dict[str, Any]:
    """Return the tags of a command's own run."""
    return {
        JOB_TAG: job,
        FORMAT_TAG: FORMAT_VERSION,
        "rarelab.version": __version__,
    } | process_tag()


@contextmanager
def closing(run: Run) -> Iterator[Run]:
    """End the run when the block ends, however that happens."""
    try:
        yield run
    except BaseException as error:
        with suppress(StoreError):  # the first error says more
            run.close("KILLED" if isinstance(error, KeyboardInterrupt) else "FAILED")
        raise
    run.close()


def logged_dataset(data: Dataset, context: str) -> LoggedDataset:
    """Not from `mlflow.data`, whose digest of a frame covers only its first 10,000 rows."""
    counts, digest = data.counts[0], data.plan.digest
    if context == "test" and data.test:
        counts, digest = (
            data.counts[1],
            digest_of_rows(data.test, data.schema.columns, np.arange(len(data.test))),
        )
    columns = [
        {"name": column["name"], "type": "double" if column["kind"] == "number" else "string"}
        for column in data.schema.columns[:200]  # the store has room for 65,535 characters
    ]
    shape = {"num_rows": int(counts.sum()), "num_columns": len(data.schema.columns)}
    return _dataset(
        data.name,
        context,
        digest,
        json.dumps({"mlflow_colspec": columns}),
        shape | {"positives": int(counts[1])},
    )


def _as_input(dataset: LoggedDataset, context: str) -> DatasetInput:
    return DatasetInput(dataset, [InputTag("mlflow.data.context", context)])


def _dataset(
    table: TableName, context: str, digest: str, schema: str | None, shape: dict[str, int]
) -> LoggedDataset:
    location = table.location
    source = {"uri": without_password(location.address)}
    if location.table:
        source["table"] = location.table
    if location.query:
        source["query"] = redact_sql(location.query)[:_VALUE_LENGTH]
    kind = location.scheme[:_SOURCE_TYPE_LENGTH] or "local"
    # MLflow keeps one source for each name and digest.
    name = f"{table.short} ({', '.join(filter(None, [context, location.scheme]))})"
    return LoggedDataset(name, digest, kind, json.dumps(source), schema, json.dumps(shape))


def _texts(values: Values, most: int = _VALUE_LENGTH) -> dict[str, str]:
    return {
        name: (f"{value:.5g}" if isinstance(value, float) else str(value))[:most]
        for name, value in values.items()
    }


def _ms(seconds: float | None) -> int:
    return int(1_000 * (seconds or time.time()))
