"""What `search` and `compare` both leave in MLflow: candidates, tables, links and the report."""

from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import Any

from rarelab.report import markdown
from rarelab.report.faults import unless_it_fails
from rarelab.report.findings import Findings
from rarelab.scheduling.executors.base import Executor
from rarelab.search.explanation import MOST_SHOWN_CANDIDATE_SETS, best_with_candidates
from rarelab.search.run import Result
from rarelab.tracking import links
from rarelab.tracking.comparison_links import comparison_pages
from rarelab.tracking.trials import TrialLog

# Each run in a link takes 41 characters, and a description holds 8,000 with all its links.
_RUNS_IN_DESCRIPTION, _RUNS_IN_REPORT = 15, 40


def log_candidates(log: TrialLog, result: Result) -> None:
    """Log the scores that candidates got after their trials, and the best trials' candidates."""
    log.flush()
    trials = result.trials_with_candidate_scores
    for before, trial in zip(result.finished.trials, trials, strict=True):
        if trial is not before:
            log.add_scores(before, trial)
    for trial in best_with_candidates(trials, result.finished.metric)[:MOST_SHOWN_CANDIDATE_SETS]:
        log.nest_candidates(trial)


def start_drawing(executor: Executor, findings: Findings) -> Future[Any]:
    """Have a worker draw the report's plots, so that this process can register meanwhile."""
    from rarelab.report import page  # Matplotlib would delay the first trial

    return executor.submit(page.draw_plots, findings)


def log_findings(
    log: TrialLog, findings: Findings, version_pages: dict[str, str], drawing: Future[Any]
) -> Findings:
    """Log the report, the tables and the description. Warnings are added for missing parts."""
    from rarelab.report import page

    # A worker that died must not cost a finished search its report.
    plots, faults = page.draw_plots(None, findings) if drawing.exception() else drawing.result()
    findings = replace(findings, notices=(notices := findings.notices + faults))
    run, table = log.run, "leaderboard" if findings.job == "search" else "comparison"
    log.flush()
    own, compared = (
        {title: links.ui_address(path) for title, path in pages.items()}
        for pages in (
            {"Run": run.page} | version_pages,
            comparison_pages(log, findings, _RUNS_IN_REPORT),
        )
    )
    render = partial(page.render, findings, plots, own, compared, run.id)
    if text := unless_it_fails("The report", render, notices):
        run.log_text("report.html", text)
    run.log_table(f"{table}.csv", findings.table)
    run.log_table("candidates.csv", findings.candidates)
    if findings.segments is not None:
        run.log_table("segments.csv", findings.segments)
    pages = comparison_pages(log, findings, _RUNS_IN_DESCRIPTION)
    own_pages = {"Report": run.report_page} | version_pages
    describe = partial(markdown.description, findings, own_pages, pages)
    if text := unless_it_fails("The run's description", describe, notices):
        run.describe(text)
    run.log(
        tags={"verdict": findings.verdict}
        | {f"skipped.{k}": v for k, v in findings.skipped.items()}
    )
    return findings
