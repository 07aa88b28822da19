"""Trials as child runs, logged on a thread of their own so that no worker waits for the store."""

import json
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import asdict

from mlflow.entities import Run as StoredRun

from rarelab.errors import StoreError
from rarelab.model.policy import Candidate, Policy, Trial
from rarelab.tracking.run import PARENT_TAG, Run, closing
from rarelab.tracking.store import guarded

STUDY_TAG = "rarelab.study_id"
POLICY_TAG = "rarelab.policy"
_NUMBER_TAG = "rarelab.trial"
_STATUS = {"complete": "FINISHED", "pruned": "FINISHED", "failed": "FAILED", "stopped": "KILLED"}


class TrialLog:
    """If the store goes away, trials wait until `flush`, or until the study is resumed."""

    def __init__(self, start: Callable[[], Run], study_id: str, earlier: list[Trial]) -> None:
        self.run_ids: dict[int, str] = {}
        self.seconds = 0.0
        self.outage: StoreError | None = None
        self._study_id, self._trials = study_id, list(earlier)
        self._thread = ThreadPoolExecutor(1)
        self._parent = self._thread.submit(start)
        self._writes = [self._thread.submit(self._write, self._catch_up)]

    @property
    def run(self) -> Run:
        return self._parent.result()

    def check_started(self) -> None:
        """Raise now if the parent run could not be made."""
        if self._parent.done():
            self._parent.result()

    def later(self, write: Callable[[], None]) -> None:
        self._writes.append(self._thread.submit(self._write, write))

    def add(self, trial: Trial) -> None:
        self._trials.append(trial)
        self.later(lambda: self._log(trial))

    def flush(self) -> None:
        while self._writes:
            self._writes.pop(0).result()
        if self.outage:
            self._catch_up()
            self.outage = None

    def add_scores(self, trial: Trial, candidates: list[Candidate]) -> None:
        """Scores of candidates, whose own measure was logged with the trial."""
        known = candidate_steps(trial.outcome.candidates)
        new = {name: v for name, v in candidate_steps(candidates).items() if name not in known}
        self.run.related(self.run_ids[trial.number]).log(steps=new)

    def _write(self, write: Callable[[], None]) -> None:
        if self._parent.exception() or self.outage:
            return
        started = time.monotonic()
        try:
            write()
        except StoreError as error:
            self.outage = error
        self.seconds += time.monotonic() - started

    def _catch_up(self) -> None:
        """Take over the study's earlier runs, end any that were left open, and log the rest."""
        trials = list(self._trials)
        half_logged: dict[int, str] = {}
        for stored in self._runs_of_study():
            run, is_open = self.run.related(stored.info.run_id), stored.info.status == "RUNNING"
            number = stored.data.tags.get(_NUMBER_TAG)
            if number is None or stored.info.experiment_id != self.run.experiment_id:
                if is_open and run.id != self.run.id:
                    run.close("KILLED")
                continue
            if stored.data.tags[PARENT_TAG] != self.run.id:
                run.log(tags={PARENT_TAG: self.run.id})
            (half_logged if is_open else self.run_ids)[int(number)] = run.id
        for trial in trials:
            self._log(trial, half_logged.get(trial.number))

    def _runs_of_study(self) -> list[StoredRun]:
        client, token = self.run.client, None
        found: list[StoredRun] = []
        with guarded():
            experiments = [each.experiment_id for each in client.search_experiments()]
            query = f"tags.`{STUDY_TAG}` = '{self._study_id}'"
            while True:
                page = client.search_runs(experiments, query, page_token=token)
                found += page
                if not (token := page.token):
                    return found

    def _log(self, trial: Trial, run_id: str | None = None) -> None:
        if trial.number in self.run_ids:
            return
        policy, outcome, ended = trial.policy, trial.outcome, trial.finished_at
        tags = {STUDY_TAG: self._study_id, _NUMBER_TAG: trial.number, "state": outcome.state}
        tags |= policy_tag(policy) | ({"reason": outcome.reason} if outcome.reason else {})
        started = ended - outcome.seconds
        run = self.run.related(run_id) if run_id else self.run.child(trial.name, tags, started)
        run.log(
            {"sampler": policy.sampler, "classifier": policy.classifier, **policy.params},
            outcome.metrics | ({"folds": len(outcome.folds)} if outcome.folds else {}),
            candidate_steps(outcome.candidates),
            at=ended,
        )
        run.close(_STATUS[outcome.state], ended)
        self.run_ids[trial.number] = run.id

    @contextmanager
    def closing(self) -> Iterator["TrialLog"]:
        """On any exit, log the trials that wait and end the parent run."""
        with self._thread:
            try:
                yield self
            except BaseException:
                if self._parent.exception():
                    raise
                with closing(self.run):
                    with suppress(StoreError):
                        self.flush()
                    raise
            with closing(self.run):
                self.flush()


def policy_tag(policy: Policy) -> dict[str, str]:
    """The exact settings, for `register`. The params that the UI shows are rounded."""
    return {POLICY_TAG: json.dumps(asdict(policy))}


def candidate_steps(candidates: list[Candidate]) -> dict[str, dict[int, float]]:
    steps: dict[str, dict[int, float]] = {}
    for step, candidate in enumerate(candidates):
        for name, value in {**candidate.values, "chosen": candidate.chosen}.items():
            steps.setdefault(f"candidate/{name}", {})[step] = value
    return steps
