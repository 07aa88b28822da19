"""Trials as child runs, logged on a thread of their own so that no worker waits for the store."""

import json
import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import asdict

from mlflow.entities import Run as StoredRun

from rarelab.dimensions import Params
from rarelab.errors import StoreError
from rarelab.evaluation.candidates import MOST_CANDIDATES, Candidate
from rarelab.measures.curve import SCORES
from rarelab.stored.trial import Outcome, Trial
from rarelab.tracking.run import PARENT_TAG, Run, closing
from rarelab.tracking.store import all_pages, guarded
from rarelab.training.policy import Policy

STUDY_TAG = "rarelab.study_id"
POLICY_TAG, MEMBERS_TAG = "rarelab.policy", "rarelab.members"
CHOSEN_TAG, MODEL_TAG = "chosen_as", "model_uri"
_NUMBER_TAG = "rarelab.trial"
_CANDIDATE_TAG = "rarelab.candidate"
# These span several powers of ten, and the UI's axes are linear.
_LOG_SCALED = ("epsilon", "sample_size", "kl")
_FOLD_SCORES = {*SCORES, "brier", "f1_at_half"}
_STATUS = {"complete": "FINISHED", "pruned": "FINISHED", "failed": "FAILED", "stopped": "KILLED"}


class TrialLog:
    """If the store goes away, trials wait until `flush`, or until the study is resumed."""

    def __init__(self, run: Run, study_id: str, earlier: list[Trial]) -> None:
        self.run, self.seconds = run, 0.0
        self.run_ids: dict[int, str] = {}
        self._candidate_run_ids: dict[str, str] = {}
        self._marked: set[int] = set()
        self.outage: StoreError | None = None
        self._study_id, self._trials = study_id, list(earlier)
        self._nested: list[Trial] = []
        self._thread = ThreadPoolExecutor(1)
        self._writes = [self._thread.submit(self._write, self._catch_up)] if earlier else []

    def later(self, write: Callable[[], object]) -> None:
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

    def add_scores(self, trial: Trial, scored: Trial) -> None:
        """Log the scores of candidates whose measures were logged with the trial."""
        known, steps = (candidate_steps(state.outcome.candidates) for state in (trial, scored))
        new = {name: values for name, values in steps.items() if name not in known}
        tags = {"candidates_scored_by": scored.outcome.candidates_by}
        self.run.related(self.run_ids[trial.number]).log(steps=new, tags=tags)

    def nest_candidates(self, trial: Trial) -> None:
        """Log a trial's candidates as runs of their own, for the UI's scatter plot."""
        self._nested.append(trial)
        self.later(lambda: self._log_candidates(trial))

    def candidate_runs(self, trial: Trial) -> list[str]:
        prefix = f"{trial.number}/"
        return [run for key, run in self._candidate_run_ids.items() if key.startswith(prefix)]

    def clear_marks(self) -> None:
        """Take the marks off the trials that an earlier search of this study chose."""
        for trial in [trial for trial in self._trials if trial.number in self._marked]:
            run = self.run.related(self.run_ids[trial.number])
            run.rename(trial.name)
            with guarded():
                for tag in (CHOSEN_TAG, MODEL_TAG):
                    run.client.delete_tag(run.id, tag)
            run.describe("An earlier search of this study chose this trial.")

    def _log_candidates(self, trial: Trial) -> None:
        parent, policy = self.run.related(self.run_ids[trial.number]), trial.policy
        for place, candidate in enumerate(trial.outcome.candidates[:MOST_CANDIDATES]):
            if (key := f"{trial.number}/{place}") in self._candidate_run_ids:
                continue
            name = f"{trial.number:03d} {policy.sampler} candidate {place}"
            if candidate.chosen:
                name += " (chosen)"
            tags = {STUDY_TAG: self._study_id, _CANDIDATE_TAG: key}
            run = parent.child(name, tags | {"candidates_scored_by": trial.outcome.candidates_by})
            params = {"sampler": policy.sampler, "candidate": place, "chosen": candidate.chosen}
            params |= policy.class_param
            run.log(
                _with_log_scales(params | policy.sampler_params), _with_log_scales(candidate.values)
            )
            run.close()
            self._candidate_run_ids[key] = run.id

    def _write(self, write: Callable[[], object]) -> None:
        if self.outage:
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
                elif stored.info.status == "FINISHED" and _CANDIDATE_TAG in stored.data.tags:
                    self._candidate_run_ids[stored.data.tags[_CANDIDATE_TAG]] = run.id
                continue
            if stored.data.tags[PARENT_TAG] != self.run.id:
                run.log(tags={PARENT_TAG: self.run.id})
            if CHOSEN_TAG in stored.data.tags:
                self._marked.add(int(number))
            (half_logged if is_open else self.run_ids)[int(number)] = run.id
        for trial in trials:
            self._log(trial, half_logged.get(trial.number))
        for trial in list(self._nested):
            self._log_candidates(trial)

    def _runs_of_study(self) -> list[StoredRun]:
        client, query = self.run.client, f"tags.`{STUDY_TAG}` = '{self._study_id}'"
        with guarded():
            experiments = [
                experiment.experiment_id for experiment in all_pages(client.search_experiments)
            ]
            return all_pages(client.search_runs, experiments, query)

    def _log(self, trial: Trial, run_id: str | None = None) -> None:
        if trial.number in self.run_ids:
            return
        policy, outcome, ended = trial.policy, trial.outcome, trial.finished_at
        tags = {STUDY_TAG: self._study_id, _NUMBER_TAG: trial.number, "state": outcome.state}
        notes = {"reason": outcome.reason, "candidates_scored_by": outcome.candidates_by}
        notes |= policy.class_param | {"stage": trial.stage, "proposed_by": trial.proposed_by}
        notes["quick"] = "true" if policy.is_quick else ""
        tags |= policy_tag(policy) | {name: note for name, note in notes.items() if note}
        started = ended - outcome.seconds
        run = self.run.related(run_id) if run_id else self.run.child(trial.name, tags, started)
        names = policy.class_param | {"sampler": policy.sampler, "classifier": policy.classifier}
        run.log(
            _with_log_scales(names | policy.params),
            _with_log_scales(subset_metrics(_metrics(outcome), outcome.candidates))
            | ({"folds": len(outcome.folds)} if outcome.folds else {}),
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
                with closing(self.run):
                    with suppress(StoreError):
                        self.flush()
                    raise
            with closing(self.run):
                self.flush()


def policy_tag(policy: Policy) -> dict[str, str]:
    """Return the tag with a policy's exact settings, for `register`. Its params are rounded."""
    return {POLICY_TAG: json.dumps(asdict(policy))}


def members_tag(policies: list[tuple[Policy, float]]) -> dict[str, str]:
    """Return the tag with the policies and weights of a command's winner, for `register`.

    A stack has too many for a tag, and they are read from the summary.
    """
    if policies[0][0].of_class:
        return {}
    return {MEMBERS_TAG: json.dumps([[asdict(policy), weight] for policy, weight in policies])}


def subset_metrics(metrics: dict[str, float], candidates: list[Candidate]) -> dict[str, float]:
    """Add the chosen candidate's entropies with the sampler's own bins."""
    chosen = next((candidate.values for candidate in candidates if candidate.chosen), {})
    return metrics | {name: value for name, value in chosen.items() if name.endswith("_own_bins")}


def candidate_steps(candidates: list[Candidate]) -> dict[str, dict[int, float]]:
    steps: dict[str, dict[int, float]] = {}
    for step, candidate in enumerate(candidates):
        values = candidate.values | {"chosen": candidate.chosen}
        for name, value in values.items():
            steps.setdefault(f"candidate/{name}", {})[step] = value
    return steps


def _metrics(outcome: Outcome) -> dict[str, float]:
    """Rename the scores of a trial that ran only some folds, which the UI then sorts last."""
    renamed = _FOLD_SCORES if outcome.state != "complete" else set()
    return {f"partial_{k}" if k in renamed else k: value for k, value in outcome.metrics.items()}


def _with_log_scales(values: Params) -> Params:
    scaled = [
        name
        for name in _LOG_SCALED
        if isinstance(values.get(name), int | float) and values[name] > 0
    ]
    return values | {f"log10_{name}": math.log10(values[name]) for name in scaled}
