"""What `search` and `compare` both leave in MLflow: candidates, tables, links and the report."""

from concurrent.futures import Future
from typing import Any

from rarelab.report import markdown
from rarelab.report.findings import Findings
from rarelab.scheduling.executors.base import Executor
from rarelab.search.explanation import best_with_candidates
from rarelab.search.run import Result
from rarelab.tracking import links
from rarelab.tracking.trials import TrialLog

_TOP_RUNS = 10
# A description holds 8,000 characters, and each run in a link takes 41.
_MOST_LINKED_RUNS = 30


def log_candidates(log: TrialLog, result: Result) -> None:
    """Log the scores that candidates got after their trials, and the best trials' candidates."""
    log.flush()
    trials = result.trials_with_candidate_scores
    for before, trial in zip(result.history.trials, trials, strict=True):
        if trial is not before:
            log.add_scores(before, trial)
    for trial in best_with_candidates(trials, result.history.metric):
        log.nest_candidates(trial)


def comparison_pages(log: TrialLog, findings: Findings) -> dict[str, str]:
    """Return the UI's pages that compare this command's runs, by title."""
    log.flush()
    table = findings.table[findings.table["folds"] > 0]
    best = tuple(f"{trial.number}/" for trial in findings.best_with_candidates)
    runs = {"Compare the samplers": list(table["run_id"])}
    if findings.job == "search":
        sampled = table[table["stage"] != "models"]  # under one classifier
        runs = {
            "Compare the top trials": list(table["run_id"][:_TOP_RUNS]),
            "Best of each sampler": list(sampled.drop_duplicates("sampler")["run_id"]),
            "CSSMC trials": list(sampled["run_id"][sampled["sampler"] == "cssmc"]),
            "Entropy trials": list(sampled["run_id"][sampled["sampler"].str.startswith("entropy")]),
        }
    runs["Candidates"] = [run for key, run in log.candidate_run_ids.items() if key.startswith(best)]
    pages = {}
    for title, ids in runs.items():
        if len(ids) > _MOST_LINKED_RUNS:
            title += f" (the best {_MOST_LINKED_RUNS})"
        if ids:
            pages[title] = links.comparison_page(log.run.experiment_id, ids[:_MOST_LINKED_RUNS])
    return pages


def start_drawing(executor: Executor, findings: Findings) -> Future[Any]:
    """Have a worker draw the report's plots, so that this process can register meanwhile."""
    from rarelab.report import page  # Matplotlib would delay the first trial

    return executor.submit(page.draw_plots, findings)


def log_findings(
    log: TrialLog, findings: Findings, pages: dict[str, str], drawing: Future[Any]
) -> None:
    """Log the report, the tables and the description."""
    from rarelab.report import page

    # A worker that died must not cost a finished search its report.
    plots = page.draw_plots(None, findings) if drawing.exception() else drawing.result()
    run, table = log.run, "leaderboard" if findings.job == "search" else "comparison"
    addresses = {title: links.ui_address(path) for title, path in pages.items()}
    run.log_text("report.html", page.render(findings, plots, addresses))
    run.log_text(f"{table}.csv", findings.table.to_csv(index=False))
    run.log_text("candidates.csv", findings.candidates.to_csv(index=False))
    report = links.run_page(run.experiment_id, run.id, "/artifacts/report.html")
    run.describe(markdown.description(findings, {"Report": report, **pages}))
    run.log(
        tags={"verdict": findings.verdict}
        | {f"skipped.{k}": v for k, v in findings.skipped.items()}
    )
