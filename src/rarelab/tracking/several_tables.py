"""The runs of a comparison over several tables or classes: one parent, and a child for each.

A child that finished is the record from which the same command resumes, so nothing else is stored.
"""

import hashlib
import json
import os
import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from rarelab import __version__
from rarelab.config import FORMAT_VERSION
from rarelab.errors import Notice, StoreError
from rarelab.report import markdown
from rarelab.report.class_comparison import ClassesFindings
from rarelab.report.ranking import TableResult, TablesFindings
from rarelab.samplers.own import SamplerClass
from rarelab.tracking import links, results
from rarelab.tracking.comparing import PreparedTable
from rarelab.tracking.run import PARENT_TAG, SUMMARY_FILE, Run, job_tags
from rarelab.tracking.store import all_pages, guarded

_KEY_TAG, _FAILED_TAG = "rarelab.comparison_key", "failed_tables"
_WITHOUT_EFFECT_ON_SCORES = {"experiment", "n_jobs", "scheduler"}


def start_child(parent: Run, name: str, table: PreparedTable) -> Run:
    return parent.child(f"compare {name}", job_tags("compare") | {_KEY_TAG: _key(table)})


def log_failure(parent: Run, child: Run | None, name: str, cause: str) -> None:
    """Say on a table's run why it failed. One that could not even be read gets a run for that."""
    child = child or parent.child(f"compare {name}")
    child.log(tags={"reason": cause})
    child.describe(markdown.text(cause))
    child.close("FAILED")


def adopt_earlier(parent: Run, table: PreparedTable) -> dict[str, Any] | None:
    """Take over this table's run from a command that did not finish, and return its summary."""
    query = f"attributes.status = 'FINISHED' and tags.`{_KEY_TAG}` = '{_key(table)}'"
    with guarded():
        for stored in all_pages(parent.client.search_runs, [parent.experiment_id], query):
            earlier = parent.client.get_run(stored.data.tags[PARENT_TAG])
            is_whole = earlier.info.status == "FINISHED" and _FAILED_TAG not in earlier.data.tags
            if is_whole or earlier.info.run_id == parent.id:
                continue
            child = parent.related(stored.info.run_id)
            with suppress(StoreError):  # its artifacts may lie on another machine
                summary: dict[str, Any] = json.loads(child.read_text(SUMMARY_FILE))
                child.log(tags={PARENT_TAG: parent.id})
                return summary
    return None


def _key(table: PreparedTable) -> str:
    """Digest all that decides a table's scores: its rows and folds, the settings and the code."""
    settings = table.settings.model_dump(mode="json", exclude=_WITHOUT_EFFECT_ON_SCORES)
    code = [
        SamplerClass(name, os.getcwd()).source() for name in table.problem.space.kinds.own_samplers
    ]
    parts = [__version__, FORMAT_VERSION, table.problem.data.plan.id, settings, code]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def publish_ranks(
    run: Run, findings: TablesFindings, summary_path: Path | None
) -> tuple[dict[str, Any], list[Notice]]:
    """Log the ranks and the report on the parent run. Returns its summary, and the warnings."""
    from rarelab.report import page  # Matplotlib would delay the first trial

    ranking, notices = findings.ranking, findings.notices
    # MLflow takes only some characters in a metric's name.
    metrics = {
        "mean_rank/" + re.sub(r"[^\w -]+", "_", str(n))[:200]: r
        for n, r in ranking.mean_ranks.items()
    }
    metrics |= {"n_tables": len(findings.finished)}
    if ranking.friedman_p_value is not None:
        metrics["friedman_p_value"] = ranking.friedman_p_value
    run.log(metrics=metrics, tags=_tags(findings))
    run.log_table("ranks.csv", findings.ranks)
    run.log_table("scores.csv", ranking.scores.reset_index())
    run.log_table("pairs.csv", ranking.pairs)
    render = partial(page.render_tables, findings, _pages(run, findings.results), notices)
    describe = partial(markdown.tables_description, findings, run.report_page)
    results.log_report(run, render, describe, notices)
    return results.publish(run, findings.summary(), summary_path, notices), notices


def publish_classes(
    run: Run, findings: ClassesFindings, summary_path: Path | None
) -> dict[str, Any]:
    """Log the classes' results and the report on their parent run, and return its summary."""
    from rarelab.report import page

    run.log(tags=_tags(findings))
    run.log_table("comparison.csv", findings.table)
    notices = findings.notices
    render = partial(page.render_classes, findings, _pages(run, findings.results), notices)
    describe = partial(markdown.classes_description, findings, run.report_page)
    results.log_report(run, render, describe, notices)
    return results.publish(run, findings.summary(), summary_path, notices)


def _tags(findings: TablesFindings | ClassesFindings) -> dict[str, str]:
    failed = ", ".join(result.name for result in findings.results if result.error)
    return {"verdict": findings.verdict} | ({_FAILED_TAG: failed} if failed else {})


def _pages(run: Run, children: list[TableResult]) -> dict[str, str]:
    return {
        child.name: links.ui_address(run.related(child.summary["run_id"]).report_page)
        for child in children
        if child.summary
    }
