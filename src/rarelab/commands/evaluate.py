"""`evaluate`: registered models on a new table, side by side, and promotion on that evidence."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rarelab.commands.predict import explained_refusals, for_file
from rarelab.data.new_rows import NewRows, read_new_rows
from rarelab.data.segments import segment_names
from rarelab.errors import InputError
from rarelab.evaluation import monitoring
from rarelab.evaluation.intervals import Bootstrap
from rarelab.evaluation.monitoring import Evaluation
from rarelab.measures.curve import TITLES
from rarelab.process import Start, uninterrupted
from rarelab.report import evaluation as shown
from rarelab.report import markdown, page, tables
from rarelab.report.screen import Screen
from rarelab.settings import EvaluateSettings
from rarelab.tracking import aliases, links, outputs, results, store
from rarelab.tracking.aliases import Placement
from rarelab.tracking.loading import StoredModel, load_model
from rarelab.tracking.run import Run, closing

# Below this share of known rows, a lead does not come from them.
_HARMLESS_SEEN_SHARE = 0.005


@store.session()
def run(settings: EvaluateSettings, screen: Screen, start: Start) -> None:
    outputs.check_outputs(settings)
    models = _models(settings)
    new = read_new_rows(settings, models[0].settings, models[0].predictor.state)
    if settings.promote and not new.is_labelled:
        raise InputError("--promote needs labels of both classes. Name their column with --target.")
    found = _evaluate(models, new, settings)
    with closing(Run.start("evaluate", f"evaluate {found.table}", settings.experiment)) as run:
        run.log_settings(settings)
        with uninterrupted():
            decision, placement = _promote(run, models, found) if settings.promote else ("", None)
            found = replace(found, notices=(placement.notices if placement else []) + found.notices)
            headline, lines = _headline(found), [decision] * bool(decision)
            report = _log(run, models, found, headline, lines)
            summary = _summary(models, found) | {
                "promoted": placement is not None,
                "decision": decision or None,
            }
            results.publish(run, summary, settings.summary, found.notices)
    screen.fact("Table", shown.about(found))
    for heading, grid, note in shown.sections(found):
        screen.grid(heading, grid)
        screen.say(note)
    screen.alarm(found.notices)
    screen.say(" ".join([f"\n{headline}.", *lines]), "bold")
    if placement:
        results.show_placement(replace(placement, notices=[]), screen)
    results.show_run(run, screen, {"Report": report})


def _models(settings: EvaluateSettings) -> list[StoredModel]:
    """To promote, the champion comes first, whether or not it was named."""
    if not (models := [load_model(uri) for uri in settings.model]):
        raise InputError("--model needs a URI, such as models:/NAME@champion.")
    if len({str(model.predictor.state["labels"][1]).casefold() for model in models}) > 1:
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


def _label(model: StoredModel) -> str:
    if not model.name:
        return model.uri
    alias = model.uri.partition("@")[2]
    return f"{model.name} v{model.version}" + f" ({alias})" * bool(alias)


def _evaluate(models: list[StoredModel], new: NewRows, settings: EvaluateSettings) -> Evaluation:
    bootstrap = Bootstrap(new.rows, new.units) if new.is_labelled else None
    metric, scored = settings.metric or models[0].settings.get("metric", "pr_auc"), []
    for model in models:
        predictor = for_file(model.predictor, settings.date_format, new.reader_has_marks)
        with explained_refusals(settings.data, new.frame):
            own = _label(model), predictor, model.card, model.rule
            scored.append(monitoring.score_model(*own, new.frame, new.rows, bootstrap))
    # The best of several rivals has had several chances, so a promotion takes wider intervals.
    level = 1 - 0.05 / (len(models) - 1 if settings.promote else 1)
    differences = {
        each.label: each.tested.minus(scored[0].tested, bootstrap, metric, level)
        for each in scored[1:]
        if bootstrap and each.tested and scored[0].tested
    }
    segments = None
    if settings.by:
        names = segment_names(
            new.frame, settings.by, models[0].predictor.state["columns"], settings.date_format
        )
        segments = monitoring.by_segment(names, new.rows, scored, metric)
    notices = new.notices + [notice for each in scored for notice in each.notices]
    table = Path(settings.data).name
    return Evaluation(
        table, new.rows, metric, scored, differences, level, settings.by, segments, notices
    )


def _promote(
    run: Run, models: list[StoredModel], found: Evaluation
) -> tuple[str, Placement | None]:
    champion, title = found.models[0], TITLES[found.metric]
    rivals = sorted(
        zip(models[1:], found.models[1:], strict=True),
        key=lambda r: -found.differences[r[1].label].mean,
    )
    reasons = []
    for model, rival in rivals:
        gap = found.differences[rival.label]
        evidence = f"{rival.label} differs from {champion.label} by {gap} in {title}"
        if gap.verdict != "helps":
            reasons.append(f"{evidence}, which does not show it to be better")
        elif (rival.seen_share or 0) > _HARMLESS_SEEN_SHARE:
            reasons.append(f"{evidence}, but it learnt from these rows")
        else:
            assert model.name and model.version
            why = f"{evidence} on {len(found.rows):,} rows of {found.table} (run {run.id})."
            return f"Promoted: {why}", aliases.promote(run.client, model.name, model.version, why)
    return f"The champion stays: {'; '.join(reasons)}.", None


def _headline(found: Evaluation) -> str:
    first = found.models[0]
    if not first.tested:
        return (
            f"{first.label} flags {np.average(first.flagged, weights=found.rows.weights):.2%} "
            "of these rows"
        )
    if not found.differences:
        return (
            f"{first.label} has a {TITLES[found.metric]} of "
            f"{tables.with_interval(first.tested, found.metric)}"
        )
    label, gap = max(found.differences.items(), key=lambda item: item[1].mean)
    if gap.verdict == "no detectable difference":
        return f"No detectable difference between {label} and {first.label}"
    ahead = next(each for each in found.models if each.label == label) if gap.mean > 0 else first
    unfair = f", but {ahead.label} learnt from them" * (
        (ahead.seen_share or 0) > _HARMLESS_SEEN_SHARE
    )
    return (
        f"{label} scores {'better' if gap.mean > 0 else 'worse'} than {first.label} on these "
        f"rows{unfair}"
    )


def _scores(model: monitoring.Scored, found: Evaluation) -> dict[str, float]:
    own = monitoring.unlabelled_scores(model.probability, model.flagged, found.rows.weights)
    own |= model.tested.scores if model.tested else {}
    own |= {} if model.score_shift is None else {"score_shift": model.score_shift}
    return {name: value for name, value in own.items() if np.isfinite(value)}


def _log(
    run: Run, models: list[StoredModel], found: Evaluation, headline: str, lines: list[str]
) -> str:
    """The first model's scores have plain names, and the others' a prefix such as model2_."""
    for place, (model, scored) in enumerate(zip(models, found.models, strict=True), 1):
        scores, prefix = _scores(scored, found), f"model{place}_" * (place > 1)
        if gap := found.differences.get(scored.label):
            scores |= {
                "difference": gap.mean,
                "difference_low": gap.low,
                "difference_high": gap.high,
            }
        uri = f"models:/{model.name}/{model.version}" if model.name else model.uri
        run.log({f"model{place}": uri}, {prefix + name: value for name, value in scores.items()})
    shifts = {each.label: each.shifts for each in found.models if each.shifts is not None}
    if shifts:
        run.log_text("shifts.csv", pd.concat(shifts, names=["model", None]).droplevel(1).to_csv())
    if found.segments is not None:
        run.log_text("segments.csv", found.segments.to_csv(index=False))
    run.log_text("report.html", page.render_evaluation(found, headline, lines))
    report = links.run_page(run.experiment_id, run.id, "/artifacts/report.html")
    rest = [*lines, shown.about(found), *(notice.message for notice in found.notices)]
    lead = f"**{markdown.text(headline)}.** {markdown.links({'Report': report})}"
    run.describe("\n\n".join([lead, *map(markdown.text, rest)]))
    return report


def _summary(models: list[StoredModel], found: Evaluation) -> dict[str, Any]:
    described = [
        {
            "uri": model.uri,
            "version": model.version,
            "scores": _scores(scored, found),
            "intervals": scored.tested and scored.tested.intervals,
            "card": model.card,
            "difference": (gap := found.differences.get(scored.label)) and vars(gap),
            "shifts": None if scored.shifts is None else tables.records(scored.shifts),
        }
        for model, scored in zip(models, found.models, strict=True)
    ]
    segments = None if found.segments is None else tables.records(found.segments)
    return {
        "rows": len(found.rows),
        "metric": found.metric,
        "models": described,
        "segments": segments,
    }
