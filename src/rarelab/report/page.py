"""The HTML pages: each one file, with no script and nothing fetched."""

from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from rarelab.evaluation.monitoring import Evaluation
from rarelab.report import (
    drawing,
    evaluation,
    evaluation_answer,
    evaluation_plots,
    model_plots,
    sentences,
    tables,
    trial_plots,
)
from rarelab.report.findings import Findings
from rarelab.report.screen import about_table, columns_by_role
from rarelab.settings import ALARMS

Plots = dict[str, list[str]]


def _render(name: str, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(name).render(**values)


def draw_plots(folds: object, findings: Findings) -> Plots:
    """Draw the panels of each figure of the page. A worker passes its `folds` to any task."""
    return {
        "differences": trial_plots.differences(findings),
        "rows": trial_plots.rows_kept(findings),
        "cost": trial_plots.cost(findings),
        "measures": trial_plots.measures(findings),
        "candidates": trial_plots.candidates(findings),
        "history": trial_plots.history(findings),
        "settings": trial_plots.settings(findings),
        "kept": model_plots.kept_rows(findings),
        "shift": model_plots.columns(findings, "shift"),
        "curves": model_plots.curves(findings),
        "threshold": model_plots.along_threshold(findings),
        "importance": model_plots.columns(findings, "importance"),
    }


def render(findings: Findings, plots: Plots, pages: dict[str, str]) -> str:
    """`pages` are whole addresses in the MLflow UI, by title."""
    profile, model, test = findings.profile, findings.models["winner"], findings.test
    counts = np.bincount(2 * model.test.flagged + test.y, test.weights, 4)[::-1]
    return _render(
        "page.html",
        title=profile["name"],
        findings=findings,
        pages=pages,
        about=about_table(profile),
        roles=columns_by_role(profile),
        winner_settings=sentences.settings(findings.winner.policy),
        operating_point=sentences.operating_point(model),
        final_fit=sentences.final_fit(model) if findings.job == "search" else "",
        test_scores=tables.shown_test_scores(findings.models),
        blend=tables.distinct(findings.models).get("blend"),
        confusion=[f"{count:,.0f}" for count in counts],
        legend=drawing.legend(trial_plots.samplers(findings)),
        plots=plots,
    )


def render_evaluation(found: Evaluation, details: list[str]) -> str:
    return _render(
        "evaluation.html",
        title=found.table,
        about=evaluation_answer.about(found),
        headline=evaluation_answer.headline(found),
        details=details,
        is_alarming=any(model.raised(*ALARMS) for model in found.models),
        notices=found.notices,
        sections=evaluation.sections(found),
        plots={
            "curves": evaluation_plots.curves(found),
            "segments": evaluation_plots.segments(found),
        },
    )
