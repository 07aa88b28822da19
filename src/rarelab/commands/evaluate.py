"""`evaluate`: registered models on a new table, side by side, and promotion on that evidence."""

import shlex
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rarelab.errors import AlarmError, InputError
from rarelab.evaluation.monitoring import Evaluation, Monitor, Scored
from rarelab.evaluation.new_threshold import has_enough_labels
from rarelab.evaluation.sampling import check_taken_as_whole
from rarelab.evaluation.segments import by_segment
from rarelab.locations import flag
from rarelab.process import Start, uninterrupted
from rarelab.report import evaluation_answer, markdown, page, tables
from rarelab.report.evaluation import class_section
from rarelab.report.screen import Screen
from rarelab.results import EvaluateResult
from rarelab.runtime.cells import loose_key
from rarelab.scheduling.executors import usable_cores
from rarelab.scheduling.passes import open_passes
from rarelab.scoring.labelled_table import open_labelled
from rarelab.scoring.new_rows import ModelScores, NewRows, score_new_rows
from rarelab.settings import EvaluateSettings, NewRowsSettings
from rarelab.tracking import outputs, results, store
from rarelab.tracking.loading import LoadedModel, load_model
from rarelab.tracking.promotion import promote_best
from rarelab.tracking.run import Run, closing
from rarelab.training.decision import check_rule
from rarelab.urls import without_password
from rarelab.wording import joined


@store.session()
def run(settings: EvaluateSettings, screen: Screen, start: Start) -> EvaluateResult:
    outputs.check_outputs(settings)
    models = _models(settings)
    check_rule(settings, [str(label) for label in models[0].model.labels])
    with open_passes(screen) as passes:
        # Rows that come with their history columns may have had any history.
        stored, takes_history_columns = [loaded.model for loaded in models], not settings.promote
        table = open_labelled(settings, stored, passes, takes_history_columns)
        check_taken_as_whole(table)
        new, scores = score_new_rows(table, settings.by, usable_cores(None), passes)
    evaluation = _evaluate(models, scores, new, settings)
    # Thresholds are compared by their alert rates, which need no labels.
    needs_labels = not all(map(evaluation.has_same_scores, evaluation.models))
    if settings.promote and needs_labels and not new.has_both_classes:
        raise InputError(
            "--promote needs labels of both classes. Give rows that have both, and if the "
            "label's column has another name than in training, name it with --target."
        )
    details, decision, placement = evaluation_answer.details(evaluation), None, None
    details += _threshold_advice(models, evaluation, settings)
    with closing(Run.start("evaluate", f"evaluate {evaluation.table}", settings.experiment)) as run:
        run.log_settings(settings)
        run.log_rows(settings.data_location, table.labelled.digest, "evaluation")
        with uninterrupted():
            if settings.promote:
                decision, placement = promote_best(run, models, evaluation, settings.fail_on)
                details.append(decision)
            _log(run, models, evaluation)
            evaluation = _report(run, evaluation, details)
            promotion = {"promoted": placement is not None, "decision": decision}
            unlabelled = table.labelled.unlabelled
            summary = _summary(models, evaluation) | promotion
            summary["unlabelled_rows"] = unlabelled.rows if unlabelled else 0
            summary = results.publish(run, summary, settings.summary, evaluation.notices)
    _show(evaluation, details, screen)
    if placement:
        results.show_placement(placement, screen)
    results.show_run(run, screen, has_report=True)
    if raised := [
        code for code in settings.fail_on if any(m.raised(code) for m in evaluation.models)
    ]:
        raise AlarmError(f"The check has failed, because --fail-on includes {joined(raised)}.")
    answer = [" ".join(evaluation_answer.headline(evaluation)), *details]
    return EvaluateResult(answer, summary, run.address)


def _models(settings: EvaluateSettings) -> list[LoadedModel]:
    """To promote, the champion comes first, whether or not it was named."""
    if not (models := [load_model(uri) for uri in settings.model]):
        raise InputError("--model needs a URI, such as models:/NAME@champion.")
    sought = [[m.model.positive] if m.model.positive else m.model.labels for m in models]
    if len({tuple(map(loose_key, labels)) for labels in sought}) > 1:
        raise InputError("These models look for different labels. Evaluate them one at a time.")
    if not settings.promote:
        return models
    if len(names := {model.name for model in models}) > 1 or None in names:
        raise InputError(
            "--promote takes versions of one registered model, such as models:/NAME@challenger."
        )
    champion = load_model(f"models:/{models[0].name}@champion")
    others = {model.version: model for model in models if model.version != champion.version}
    if not others:
        raise InputError(
            f"--promote needs a rival to the champion. Add models:/{champion.name}@challenger "
            "to --model."
        )
    return [champion, *others.values()]


def _evaluate(
    models: list[LoadedModel], scores: list[ModelScores], new: NewRows, settings: EvaluateSettings
) -> Evaluation:
    metric = settings.metric or models[0].settings.get("metric", "pr_auc")
    monitor = Monitor(new, metric, len(models))
    scored = [
        monitor.judge(model.label, of_model, model.threshold_settings)
        for model, of_model in zip(models, scores, strict=True)
    ]
    # The best of several rivals has had several chances, so a promotion takes wider intervals.
    level = 1 - 0.05 / (len(models) - 1 if settings.promote else 1)
    differences = {
        rival.label: rival.tested.minus(scored[0].tested, monitor.bootstrap, metric, level)
        for rival in scored[1:]
        if monitor.bootstrap and rival.tested and scored[0].tested
    }
    segments = None
    if new.segments is not None:
        segments = by_segment(new.segments, new.rows, new.is_labelled, scored, metric)
    return Evaluation(
        table=settings.data_location.name,
        rows=replace(new.rows, y=np.sign(new.rows.y)),
        is_labelled=new.is_labelled,
        metric=metric,
        models=scored,
        differences=differences,
        level=level,
        by=settings.by,
        top_k=new.top_k,
        period=new.period,
        segments=segments,
        notices=[notice for scored_model in scored for notice in scored_model.notices]
        + new.notices,
    )


def _threshold_advice(
    models: list[LoadedModel], evaluation: Evaluation, settings: EvaluateSettings
) -> list[str]:
    """Give the command that mends the first model, if only its alert rate has drifted."""
    model, scored = models[0], evaluation.models[0]
    if scored.raised("worse", "shift", "suspect_input") or not scored.raised("alert_rate"):
        return []
    if settings.promote or not model.name or scored.has_seen_the_rows is not False:
        return []
    shared = settings.model_fields_set & NewRowsSettings.model_fields.keys()
    given = {name: value for name, value in settings.as_config().items() if name in shared}
    given = {"model": without_password(model.uri), "threshold_only": "true"} | given
    if scored.classes:
        if not all(c.rows and has_enough_labels(c.rows) for c in scored.classes.values()):
            return []
    elif not (model.threshold_settings.alert_rate or has_enough_labels(evaluation.rows)):
        given["alert_rate"] = f"{scored.card.alert_rate:.3g}"
    words = [
        word
        for name, value in given.items()
        if name != "summary"
        for word in (flag(name), str(value))
    ]
    return [
        f"Only the alert rate of {scored.label} has drifted. To keep the model and set its "
        f"threshold again, run: rarelab retrain {shlex.join(words)}"
    ]


def _log(run: Run, models: list[LoadedModel], evaluation: Evaluation) -> None:
    """Log the scores and tables. Later models' scores have a prefix, such as model2_."""
    for place, (model, scored) in enumerate(zip(models, evaluation.models, strict=True), 1):
        difference, prefix = (
            evaluation.differences.get(scored.label),
            f"model{place}_" if place > 1 else "",
        )
        scores = scored.scores | (difference.as_metrics() if difference else {})
        run.log(
            {f"model{place}": model.version_uri},
            {prefix + name: value for name, value in scores.items()},
        )
    shifts = {
        scored_model.label: scored_model.shifts
        for scored_model in evaluation.models
        if scored_model.shifts is not None
    }
    if shifts:
        run.log_table("shifts.csv", pd.concat(shifts, names=["model", None]).reset_index("model"))
    by_class = [
        {"model": scored.label, "class": name, **of_class.scores}
        for scored in evaluation.models
        for name, of_class in scored.classes.items()
    ]
    if by_class:
        run.log_table("classes.csv", pd.DataFrame(by_class))
    if evaluation.segments is not None:
        run.log_table("segments.csv", evaluation.segments)


def _report(run: Run, evaluation: Evaluation, details: list[str]) -> Evaluation:
    """Log the report and the description. Warnings are added for missing parts."""
    plots, faults = page.draw_evaluation(evaluation)
    evaluation = replace(evaluation, notices=(notices := evaluation.notices + faults))
    render = partial(page.render_evaluation, evaluation, plots, details)
    describe = partial(markdown.evaluation_description, evaluation, details, run.report_page)
    results.log_report(run, render, describe, notices)
    return evaluation


def _show(evaluation: Evaluation, details: list[str], screen: Screen) -> None:
    screen.fact("Table", evaluation_answer.about(evaluation))
    screen.say("\n" + " ".join(evaluation_answer.headline(evaluation)), "bold")
    for sentence in details:
        screen.say(sentence)
    for model in evaluation.models:
        if model.classes:
            section = class_section(model)
            screen.grid(section.heading, section.grid, section.note)
    screen.alarm(evaluation.notices)


def _summary(models: list[LoadedModel], evaluation: Evaluation) -> dict[str, Any]:
    described = [
        {
            "uri": without_password(model.uri),
            "version": model.version,
            "scores": scored.scores,
            "intervals": scored.tested and scored.tested.intervals,
            "card": asdict(model.model.card),
            **_classes(scored),
            "difference": (difference := evaluation.differences.get(scored.label))
            and vars(difference),
            "shifts": None if scored.shifts is None else tables.records(scored.shifts),
        }
        for model, scored in zip(models, evaluation.models, strict=True)
    ]
    segments = None if evaluation.segments is None else tables.records(evaluation.segments)
    return {
        "rows": evaluation.rows.table_rows,
        "metric": evaluation.metric,
        "models": described,
        "segments": segments,
    }


def _classes(scored: Scored) -> dict[str, Any]:
    """Describe each of several classes, with the codes of the warnings that it has raised."""
    classes = {
        name: {
            "scores": of_class.scores,
            "intervals": of_class.tested and of_class.tested.intervals,
            "warnings": [notice.code for notice in of_class.notices],
        }
        for name, of_class in scored.classes.items()
    }
    return {"classes": classes, "confusion": scored.confusion} if classes else {}
