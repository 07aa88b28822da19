"""`search`, step by step: prepare, call the search, register, report."""

import importlib
import math
import os
import secrets
import shlex
import time
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import pandas as pd

from rarelab.errors import OtherTableError, StoreError
from rarelab.locations import flag
from rarelab.plan.dataset import Dataset, load_dataset, settled
from rarelab.plan.plan import Plan
from rarelab.plan.table import TableName
from rarelab.process import Start, uninterrupted
from rarelab.report import answer, sentences, tables
from rarelab.report.evaluation import segment_section
from rarelab.report.findings import Findings, notices_of
from rarelab.report.screen import Screen
from rarelab.report.settings_notices import idle_settings
from rarelab.samplers.own import named_samplers
from rarelab.scheduling.budget import DEFAULT_SECONDS, TimeBudget
from rarelab.scheduling.executors import open_executor
from rarelab.scheduling.executors.base import Executor
from rarelab.scheduling.passes import ScheduledPasses
from rarelab.search import own_samplers
from rarelab.search.finished import FinishedTrials
from rarelab.search.problem import Problem
from rarelab.search.run import Listener, Result, run_search
from rarelab.search.storage import StoredStudy, open_study
from rarelab.settings import SearchSettings
from rarelab.sources.passes import Passes
from rarelab.stored.trial import Trial
from rarelab.threads import thread_limit
from rarelab.tracking import outputs, registry, reporting, results, store
from rarelab.tracking.aliases import Placement
from rarelab.tracking.choices import mark_choices
from rarelab.tracking.kept_rule import with_champions_rule
from rarelab.tracking.run import Run
from rarelab.tracking.trials import STUDY_TAG, TrialLog
from rarelab.training.folds import Kinds
from rarelab.wording import counted


def run(settings: SearchSettings, screen: Screen, start: Start) -> tuple[pd.DataFrame, Any, str]:
    """Search and register. Returns the leaderboard, the loaded model and the run's id."""
    if settings.time_budget is None and settings.n_trials is None:
        settings = settings.model_copy(update={"time_budget": DEFAULT_SECONDS})
    budget = TimeBudget(settings.time_budget, started=start.time)
    budget.keep_for_report()
    with (
        open_executor(
            settings.n_jobs, settings.scheduler, budget.is_limited, start.is_young
        ) as executor,
        store.session(),
        thread_limit(1),
        ExitStack() as stack,
    ):
        passes = ScheduledPasses(lambda: executor, screen, budget)
        terms = results.Terms(_model_name(settings), bool(settings.rule))
        problem, study = _prepare(settings, terms.name, budget, passes, screen, stack)
        name, tags = problem.data.name.short, {STUDY_TAG: study.id}
        log = TrialLog(
            Run.start("search", f"search {name}", settings.experiment, tags),
            study.id,
            study.earlier,
        )
        with log.closing():
            result = _search(problem, study, log, executor, budget, screen)
            stack.enter_context(uninterrupted())  # until the run has been closed
            return _publish(problem, result, terms, log, passes, budget, screen)


def _model_name(settings: SearchSettings) -> str:
    return settings.model_name or f"rarelab-{TableName.of(settings.data_location).short}"


def _prepare(
    settings: SearchSettings,
    model_name: str,
    budget: TimeBudget,
    passes: Passes,
    screen: Screen,
    stack: ExitStack,
) -> tuple[Problem, StoredStudy]:
    """Read the table and open the study. Whatever can be refused is refused here."""
    storage = settings.storage or os.environ.get("RARELAB_STORAGE") or "sqlite:///optuna.db"
    settings = settings.model_copy(update={"storage": storage})
    outputs.check_outputs(settings)
    registry.check_name(model_name)
    settings = with_champions_rule(settings, model_name, screen)
    kinds = Kinds(named_samplers(settings.samplers))
    study = (
        stack.enter_context(open_study(storage, settings.study_name))
        if settings.study_name
        else None
    )
    data = _read_table(settings, study, passes)
    screen.table_read(data.profile())
    problem, name = Problem.of(data, settings, kinds), data.name.short
    own_samplers.try_out(problem)
    fingerprint = {"--metric": settings.metric, "--seed": settings.seed}
    fingerprint |= problem.space.fingerprint(settings)
    problem.skip_slow_samplers(budget)
    screen.skipped(problem.space.skipped)
    screen.alarm(idle_settings(problem.space))
    new_name = f"{name}-{time.strftime('%Y%m%d')}-{secrets.token_hex(3)}"
    study = study or stack.enter_context(open_study(storage, new_name))
    study.begin(problem, fingerprint)
    if superseded := sum(trial.plan_id != problem.data.plan.id for trial in study.earlier):
        screen.say(_of_superseded_trials(superseded))
    final = settled(problem.settings, data, model_name=model_name, study_name=study.name)
    return replace(problem, settings=final), study


def _of_superseded_trials(count: int) -> str:
    return (
        f"This study has {counted(count, 'trial')} on rows or folds that cannot be rebuilt. "
        "All are kept, and the best policies are scored again on the new folds."
    )


def _read_table(settings: SearchSettings, study: StoredStudy | None, passes: Passes) -> Dataset:
    """Read the table, by the plan of the study if that has begun."""
    earlier = study.plan if study else None
    if study and isinstance(earlier, Plan):
        changes = earlier.changes_in(settings.model_dump())
        study.refuse_changes({flag(name): change for name, change in changes.items()})
    try:
        return load_dataset(settings, earlier=earlier, passes=passes)
    except OtherTableError as change:
        assert study
        raise study.refusal(f"the table: {change}") from None


def _search(
    problem: Problem,
    study: StoredStudy,
    log: TrialLog,
    executor: Executor,
    budget: TimeBudget,
    screen: Screen,
) -> Result:
    settings, kept = problem.settings, FinishedTrials(problem.metric.name, list(study.earlier))
    log.run.log_settings(settings)
    log.later(lambda: log.run.log_dataset(problem.data))
    log.later(lambda: importlib.import_module("rarelab.report.page"))
    resumed = f", resumed after {kept.size} trials" if kept.size else ""
    screen.fact("Study", study.name + resumed)

    def on_trial(trial: Trial) -> None:
        with uninterrupted():
            study.add(trial)
            kept.trials.append(trial)
            log.add(trial)

    try:
        with screen.progress("Searching") as show:

            def on_tick(finished: FinishedTrials) -> None:
                share = max(
                    budget.elapsed / budget.seconds, finished.size / (settings.n_trials or math.inf)
                )
                # The scores of one class do not compare with another's.
                leader = None if problem.parts else next(iter(finished.complete), None)
                show(
                    share,
                    sentences.progress(finished.size, leader, settings.metric, bool(log.outage)),
                )

            return run_search(problem, executor, budget, Listener(on_trial, on_tick), study.earlier)
    except (KeyboardInterrupt, StoreError):
        if kept.size:
            screen.warn(_how_to_resume(kept.size, study.name))
        raise


def _how_to_resume(trials: int, study: str) -> str:
    return (
        f"The {trials} finished trials are kept. To continue, run the same command with "
        f"--study-name {shlex.quote(study)}."
    )


def _publish(
    problem: Problem,
    result: Result,
    terms: results.Terms,
    log: TrialLog,
    passes: ScheduledPasses,
    budget: TimeBudget,
    screen: Screen,
) -> tuple[pd.DataFrame, Any, str]:
    run, settings = log.run, problem.settings
    assert settings.study_name
    try:
        reporting.log_candidates(log, result)
        try:
            findings = Findings.of_search(problem, result, log.run_ids)
        except Exception:  # nothing can be reported, but that must not cost the model
            notices, skipped = notices_of(problem, result), problem.space.skipped
            registered = results.register(run, problem, result, notices, skipped, terms)
            screen.warn(f"{registered.version.uri} is registered, but its report has failed.")
            raise
        drawing = reporting.start_drawing(passes.executor(), findings)
        registered = results.register(
            run, problem, result, findings.notices, findings.skipped, terms
        )
    except StoreError:
        screen.warn(_how_to_resume(result.finished.size, settings.study_name))
        raise
    version, placement = registered.version, registered.placement
    findings = replace(findings, uris=registered.uris, alias=placement.alias)
    findings = reporting.log_findings(log, findings, registered.pages, drawing)
    mark_choices(log, result.selection, registered.versions)
    seconds = result.timings | {
        "trials": sum(trial.outcome.seconds for trial in findings.trials),
        "passes": passes.total_seconds,
        "tracking": log.seconds,
        "total": budget.elapsed,
    }
    run.log(
        metrics={"n_trials": result.finished.size} | {f"{k}_seconds": v for k, v in seconds.items()}
    )
    summary = results.log_winner(run, result) | registered.summary() | findings.summary()
    summary |= {
        "n_trials": result.finished.size,
        "trial_states": Counter(trial.outcome.state for trial in findings.trials),
        "study_name": settings.study_name,
        "difference": result.selection.difference and vars(result.selection.difference),
        "seconds": seconds,
        "segments": None if findings.segments is None else tables.records(findings.segments),
    }
    for name, of_class in findings.classes.items():
        summary["classes"][name] |= of_class.as_json()
    results.publish(run, summary, settings.summary, findings.notices)
    _show(findings, placement, screen)
    results.show_run(run, screen, has_report=True)
    return findings.table, version.loaded, run.id


def _show(findings: Findings, placement: Placement, screen: Screen) -> None:
    if findings.by_segment:
        section = segment_section(findings.by_segment)
        screen.grid(f"{section.heading}, on the test rows", section.grid, section.note)
    results.show_classes(findings.models["winner"], screen)
    screen.answer(answer.headline(findings), answer.lead(findings), answer.facts(findings))
    results.show_placement(placement, screen)
    screen.alarm(answer.last_warnings(findings))
    if failed := sum(trial.outcome.state == "failed" for trial in findings.trials):
        screen.warn(f"{counted(failed, 'trial')} failed. The report has the reasons.")
