"""The HTML pages: each one file, with no script and nothing fetched."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from rarelab.backtesting.conclusions import Backtest
from rarelab.errors import ID_ROLE, KEEP_AN_ID, Notice
from rarelab.evaluation.monitoring import Evaluation
from rarelab.evaluation.operating_points import alert_rates_to_show, operating_points
from rarelab.measures.curve import TITLES
from rarelab.report import (
    answer,
    backtest_answer,
    backtest_plots,
    class_plots,
    class_tables,
    class_verdicts,
    comparison,
    dependence_plots,
    evaluation,
    evaluation_answer,
    evaluation_plots,
    model_plots,
    model_sentences,
    rank_plots,
    sentences,
    setting_sentences,
    tables,
    trial_plots,
)
from rarelab.report.class_comparison import ClassesFindings
from rarelab.report.drawing import Plot
from rarelab.report.faults import unless_it_fails
from rarelab.report.findings import Findings
from rarelab.report.glossary import Glossary
from rarelab.report.ranking import TablesFindings
from rarelab.report.screen import about_table, columns_by_role
from rarelab.settings import ALARMS
from rarelab.wording import counted

_LEADERBOARD_ROWS = 10
_COMPARED_COLUMNS = [
    *TITLES,
    "f1_at_half",
    "kl",
    "entropy_gap_10_bins",
    "train_rows",
    "fit_seconds",
]


def _render(name: str, glossary: Glossary, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(name).render(glossary=glossary, **values)


def draw_plots(folds: object, findings: Findings) -> tuple[dict[str, Plot], list[Notice]]:
    """Draw each figure of the page. A worker passes its `folds` to any task."""
    by_segment, tested = findings.by_segment, findings.models["winner"].test

    def segments(_: Findings) -> Plot:
        return evaluation_plots.segments(by_segment) if by_segment else Plot()

    if findings.classes:
        names = [str(label) for label in findings.labels]
        return _drawn(
            findings,
            curves=lambda _: class_plots.curves(findings.test, tested, names),
            measures=trial_plots.measures,
            candidates=trial_plots.candidates,
            importance=model_plots.importances,
            segments=segments,
        )
    return _drawn(
        findings,
        differences=trial_plots.differences,
        rows=trial_plots.rows_kept,
        measures=trial_plots.measures,
        candidates=trial_plots.candidates,
        course=trial_plots.course,
        settings=trial_plots.settings,
        kept=model_plots.kept_rows,
        quotas=model_plots.quotas,
        shift=model_plots.shifts,
        curves=model_plots.curves,
        threshold=model_plots.along_alert_rate,
        importance=model_plots.importances,
        dependence=dependence_plots.dependence,
        segments=segments,
    )


def draw_evaluation(results: Evaluation) -> tuple[dict[str, Plot], list[Notice]]:
    return _drawn(results, curves=evaluation_plots.curves, segments=evaluation_plots.segments)


def _drawn(subject: Any, **plots: Callable[[Any], Plot]) -> tuple[dict[str, Plot], list[Notice]]:
    """Draw the plots. Any that fails is left empty, and has a warning."""
    drawn, notices = {}, list[Notice]()
    for name, draw in plots.items():
        what = f"The report's {name} picture"
        drawn[name] = unless_it_fails(what, partial(draw, subject), notices) or Plot()
    return drawn, notices


def render(
    findings: Findings,
    plots: dict[str, Plot],
    own_pages: dict[str, str],
    pages: dict[str, str],
    run_id: str,
) -> str:
    """Write the report of a search or a comparison.

    `own_pages` has the addresses of its run and versions by title, and `pages` of those that
    compare its trials.
    """
    profile, model = findings.profile, findings.models["winner"]
    return _render(
        "classes.html" if findings.classes else f"{findings.job}.html",
        Glossary(findings.is_reduced),
        title=profile["name"],
        findings=findings,
        metric=TITLES[findings.metric],
        model=model,
        run_id=run_id,
        own_pages=own_pages,
        pages=pages,
        plots=plots,
        answer=answer,
        sentences=sentences,
        setting_sentences=setting_sentences,
        model_sentences=model_sentences,
        about=about_table(profile),
        roles=columns_by_role(profile),
        id_role=ID_ROLE,
        keep_an_id=KEEP_AN_ID,
        segments=findings.by_segment and evaluation.segment_section(findings.by_segment),
        scorers=" and ".join(sorted(set(findings.candidates["scored_by"]) - {""})),
        **(_tables_of_classes(findings) if findings.classes else _binary_tables(findings)),
    )


def _tables_of_classes(findings: Findings) -> dict[str, Any]:
    winner = findings.models["winner"]
    model = winner.predictor.model
    return {
        "class_scores": class_tables.scores(model),
        "confusion": class_tables.confusion(model.labels, model.card.confusion),
        "verdicts": class_verdicts.shown(findings.classes, findings.metric),
        "members": tables.shown_members(winner),
    }


def _binary_tables(findings: Findings) -> dict[str, Any]:
    model, blend, test = findings.models["winner"], findings.models.get("blend"), findings.test
    counts = np.bincount(2 * model.test.flagged + test.y, test.weights, 4)[::-1]
    rates = alert_rates_to_show(model.held_out)
    points = operating_points(model.held_out, model.held_out_probability, findings.settings, rates)
    return dict(
        members=tables.shown_members(blend) if blend and blend.is_blend else [],
        test_scores=tables.shown_test_scores(findings.models, findings.metric, findings.uris),
        operating_points=tables.shown_operating_points(points),
        confusion=[f"{count:,.0f}" for count in counts],
        **_tables_of_trials(findings),
    )


def _tables_of_trials(findings: Findings) -> dict[str, tables.Grid]:
    table, metric = findings.table, findings.metric
    if findings.job == "compare":
        return {"samplers": comparison.shown(table, metric, _COMPARED_COLUMNS)}
    scored, of_samplers = table[table["folds"] > 0], findings.sampler_table
    return {
        "samplers": tables.shown_samplers(of_samplers, metric) if len(of_samplers) else [],
        "leaderboard": tables.shown_leaderboard(
            scored[:_LEADERBOARD_ROWS], findings.trials, metric
        ),
    }


def render_evaluation(results: Evaluation, plots: dict[str, Plot], details: list[str]) -> str:
    return _render(
        "evaluation.html",
        Glossary(),
        title=results.table,
        about=evaluation_answer.about(results),
        headline=evaluation_answer.headline(results),
        details=details,
        is_alarming=any(model.raised(*ALARMS) for model in results.models),
        notices=results.notices,
        sections=evaluation.sections(results),
        plots=plots,
    )


def render_backtest(backtest: Backtest, notices: list[Notice]) -> str:
    """Write the report of a backtest. Any fault is added to `notices`."""
    plots, faults = _drawn(backtest, scores=backtest_plots.scores, alerts=backtest_plots.alerts)
    notices += faults
    return _render(
        "backtest.html",
        Glossary(),
        title=backtest.table,
        backtest=backtest,
        answer=backtest_answer,
        plots=plots,
        notices=notices,
    )


def render_tables(findings: TablesFindings, pages: dict[str, str], notices: list[Notice]) -> str:
    """Write the report of a comparison over several tables. Any fault is added to `notices`."""
    plots, faults = _drawn(findings, critical_difference=rank_plots.critical_difference)
    notices += faults
    title = counted(len(findings.results), "table")
    return _render(
        "tables.html",
        Glossary(),
        title=title,
        findings=findings,
        plots=plots,
        pages=pages,
        notices=notices,
    )


def render_classes(findings: ClassesFindings, pages: dict[str, str], notices: list[Notice]) -> str:
    """Write the report of a comparison for each of several classes."""
    return _render(
        "compare_classes.html",
        Glossary(),
        title=findings.profile["name"],
        about=about_table(findings.profile),
        findings=findings,
        pages=pages,
        notices=notices,
    )
