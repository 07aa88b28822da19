"""Comparing the samplers on one table, in a run of its own."""

import uuid
from dataclasses import dataclass
from typing import Any

from rarelab.columns.rows import Rows
from rarelab.errors import InputError
from rarelab.plan.dataset import load_dataset, settled
from rarelab.report import tables
from rarelab.report.findings import Findings
from rarelab.report.screen import Screen
from rarelab.report.settings_notices import idle_settings, unsearched_notices
from rarelab.scheduling.budget import TimeBudget
from rarelab.scheduling.executors.base import Executor
from rarelab.scheduling.passes import ScheduledPasses
from rarelab.search import comparison, own_samplers
from rarelab.search.finished import FinishedTrials
from rarelab.search.problem import Problem
from rarelab.search.run import Listener, Result
from rarelab.settings import CompareSettings, SearchSettings
from rarelab.tracking import reporting, results
from rarelab.tracking.run import Run
from rarelab.tracking.trials import TrialLog
from rarelab.training.folds import Kinds

_LARGE_CELLS = 2_000_000


@dataclass(frozen=True)
class PreparedTable:
    """A table that has been read, and whose time budget is running.

    Its label may be one of so many rare `classes`, which are all compared.
    """

    settings: CompareSettings
    problem: Problem
    budget: TimeBudget
    classes: int


def prepare(
    settings: CompareSettings,
    kinds: Kinds,
    budget: TimeBudget,
    executor: Executor,
    screen: Screen,
    classes: int = 1,
) -> PreparedTable:
    """Read the table. Whatever can be refused is refused here."""
    budget.keep_for_report()
    passes = ScheduledPasses(lambda: executor, screen, budget)
    data = load_dataset(settings, passes=passes, default_repeats=_repeats)
    if classes == 1:  # or else the table has been described with all its classes
        screen.table_read(data.profile())
    settings = settled(settings, data)
    overrides: dict[str, Any] = {
        "samplers": settings.samplers or "all",
        "classifiers": settings.classifier,
    }
    overrides |= {"refit": "false", "blend": "false", "score_candidates": "best"}
    as_search = SearchSettings.resolve(
        **settings.model_dump(exclude={"classifier", "tables"}) | overrides
    )
    problem = Problem.of(data, as_search, kinds, fresh_folds=False)
    if len(problem.space.classifiers) > 1:
        raise InputError("--classifier takes one name, so that only the sampler varies.")
    own_samplers.try_out(problem)
    problem.skip_slow_samplers(budget)
    screen.skipped(problem.space.skipped)
    screen.alarm(idle_settings(problem.space))
    screen.alarm(unsearched_notices(problem.space, problem.space.classifiers[0]))
    return PreparedTable(settings, problem, budget, classes)


def _repeats(train: Rows) -> int:
    return 2 if train.values.size > _LARGE_CELLS else 3


def compare_table(
    table: PreparedTable, run: Run, executor: Executor, screen: Screen
) -> tuple[Findings, dict[str, Any]]:
    """Score every sampler, log all that was found, and end the run. Returns its summary too."""
    problem, total = table.problem, len(comparison.policies_to_compare(table.problem.space))
    with TrialLog(run, uuid.uuid4().hex, []).closing() as log:
        run.log_settings(table.settings)
        run.log_dataset(problem.data)
        with screen.progress("Comparing") as show:

            def on_tick(finished: FinishedTrials) -> None:
                show(len(finished.trials) / total, f"{len(finished.trials)} of {total} samplers")

            result = comparison.compare(problem, executor, table.budget, Listener(log.add, on_tick))
        reporting.log_candidates(log, result)
        findings = Findings.of_comparison(problem, result, log.run_ids, table.classes)
        return _publish(log, result, findings, executor)


def _publish(
    log: TrialLog, result: Result, findings: Findings, executor: Executor
) -> tuple[Findings, dict[str, Any]]:
    run, drawing = log.run, reporting.start_drawing(executor, findings)
    summary = results.log_winner(run, result)
    run.log(metrics={f"test_{name}": value for name, value in summary["test"].items()})
    for row in findings.table.to_dict("records"):
        differences = {
            name: row[name] for name in ("difference", "difference_low", "difference_high")
        }
        run.related(row["run_id"]).log(metrics=differences, tags={"verdict": row["verdict"]})
    findings = reporting.log_findings(log, findings, {}, drawing)
    summary |= findings.summary()
    summary |= {"samplers": tables.records(findings.table), "n_trials": len(findings.trials)}
    return findings, results.publish(run, summary, findings.settings.summary, findings.notices)
