"""The last steps of a command: models into the registry, and the result into its run and file."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from rarelab.errors import Notice
from rarelab.files import written_whole
from rarelab.report import markdown, sentences
from rarelab.report.screen import Screen
from rarelab.search.models import FinalModel
from rarelab.search.problem import Problem
from rarelab.search.run import Result
from rarelab.tracking import aliases, links, registry
from rarelab.tracking.aliases import Placement, Standing
from rarelab.tracking.registry import Version
from rarelab.tracking.run import FORMAT_VERSION, Run
from rarelab.tracking.trials import policy_tag


@dataclass(frozen=True)
class Registration:
    version: Version
    blend: Version | None
    placement: Placement

    def summary(self) -> dict[str, Any]:
        blend = self.blend and self.blend.uri
        return {"model_uri": self.version.uri, "alias": self.placement.alias, "blend_uri": blend}

    def show(self, screen: Screen, model: FinalModel) -> None:
        screen.fact("Model", f"{self.version.uri}. {sentences.final_fit(model)}")
        if self.blend:
            screen.fact("Blend", self.blend.uri)
        show_placement(self.placement, screen)


def show_placement(placement: Placement, screen: Screen) -> None:
    screen.fact("Aliases", "; ".join(placement.moves) + ".")
    if placement.advice:
        screen.say(placement.advice)
    screen.alarm(placement.notices)


def register(
    run: Run,
    name: str,
    problem: Problem,
    result: Result,
    notices: list[Notice],
    skipped: dict[str, str],
    competes: bool = True,
) -> Registration:
    """Unless it `competes` by its cross-validated score, the model can only be the challenger."""
    data, models, winner, metric = (
        problem.data,
        result.models,
        result.selection.winner,
        problem.metric.name,
    )
    standing = Standing(metric, winner.outcome.metrics[metric], data.digest, problem.folds.digest())

    def version_of(role: str, model: FinalModel, tags: dict[str, Any]) -> Version:
        own = model.notices + [notice for notice in notices if notice not in result.notices]
        card = markdown.model_card(data.profile(), model, own, skipped)
        tags |= {aliases.RULE_TAG: model.point.rule}
        return registry.register(
            run, name, role, data, model, problem.settings.signature, card, tags
        )

    policy = {"sampler": winner.policy.sampler, "classifier": winner.policy.classifier}
    version, blend = version_of("model", models["winner"], policy | standing.tags()), None
    if "blend" in models:
        blend = (
            version
            if models["blend"] is models["winner"]
            else version_of("blend", models["blend"], {})
        )
        aliases.link_blend(run.client, name, version.number, blend.number)
    placement = aliases.place(run.client, name, version.number, standing if competes else None)
    return Registration(version, blend, placement)


def register_alone(
    run: Run,
    name: str,
    problem: Problem,
    result: Result,
    screen: Screen,
    path: Path | None,
    competes: bool,
) -> None:
    """For `register` and `retrain`, which have one model and no report."""
    notices, model = [*result.notices, *problem.data.notices], result.models["winner"]
    registered = register(run, name, problem, result, notices, {}, competes)
    notices = registered.placement.notices + notices
    run.describe(markdown.model_card(problem.data.profile(), model, notices, {}))
    summary = log_winner(run, result) | registered.summary() | {"data": problem.data.profile()}
    publish(run, summary | {"n_trials": len(result.history.trials)}, path, notices)
    screen.test_scores(result.models)
    screen.alarm(result.notices)
    registered.show(screen, model)
    show_run(run, screen)


def log_winner(run: Run, result: Result) -> dict[str, Any]:
    """Log the chosen policy on a command's own run, and return its part of the summary."""
    winner, models = result.selection.winner, result.models
    model, baseline = models["winner"], models.get("baseline")
    expected = {name: getattr(model.point, name) for name in ("precision", "recall", "alert_rate")}
    run.log(
        {"best.sampler": winner.policy.sampler, "best.classifier": winner.policy.classifier},
        {f"cv_{name}": value for name, value in winner.outcome.metrics.items()}
        | {f"baseline_test_{k}": v for k, v in (baseline.test.scores if baseline else {}).items()}
        | {f"expected_{name}": value for name, value in expected.items()}
        | {"threshold": model.point.threshold, "final_rows": model.rows},
        tags=policy_tag(winner.policy),
    )
    return {
        "best": winner.policy.describe(),
        "cv": winner.outcome.metrics,
        "threshold": model.point.threshold,
        "threshold_rule": model.point.rule,
        "threshold_shortfall": model.point.shortfall or None,
        "expected": expected,
        "final_rows": model.rows,
        "test": model.test.scores,
        "test_intervals": model.test.intervals,
        **{
            f"{role}_test": models[role].test.scores
            for role in ("baseline", "blend")
            if role in models
        },
    }


def publish(
    run: Run, summary: dict[str, Any], path: Path | None, notices: list[Notice] | None = None
) -> None:
    summary = {"format_version": FORMAT_VERSION, "run_id": run.id, **summary}
    summary["warnings"] = [asdict(notice) for notice in notices or []]
    run.log_json("summary.json", summary)
    if path:
        with written_whole(path) as draft:
            draft.write_text(json.dumps(summary, indent=2) + "\n")


def show_run(run: Run, screen: Screen, pages: dict[str, str] | None = None) -> None:
    for title, page in (pages or {}).items():
        screen.fact(title, links.ui_address(page))
    screen.fact("Run", run.address)
    if command := links.ui_command():
        screen.fact("UI", command)
