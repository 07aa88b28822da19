"""The last steps of a command: models into the registry, and the result into its run and file."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from rarelab.errors import Notice
from rarelab.evaluation.final_model import FinalModel
from rarelab.report import markdown, sentences
from rarelab.report.screen import Screen
from rarelab.search.problem import Problem
from rarelab.search.run import Result
from rarelab.summaries import write_summary
from rarelab.tracking import aliases, links, registry
from rarelab.tracking.aliases import CrossValidatedScore, Placement
from rarelab.tracking.registry import Version
from rarelab.tracking.run import FORMAT_VERSION, Run
from rarelab.tracking.trials import policy_tag


@dataclass(frozen=True)
class Registration:
    """`followers` has the versions that move with this one, by alias."""

    version: Version
    followers: dict[str, Version]
    placement: Placement

    def summary(self) -> dict[str, Any]:
        uris = {f"{alias}_uri": version.uri for alias, version in self.followers.items()}
        own = {"model_uri": self.version.uri, "alias": self.placement.alias}
        return own | {"blend_uri": None, "resampled_uri": None} | uris

    def show(self, screen: Screen, models: dict[str, FinalModel]) -> None:
        screen.fact("Model", f"{self.version.uri}. {sentences.final_fit(models['winner'])}")
        if blend := self.followers.get("blend"):
            screen.fact("Blend", blend.uri)
        if resampled := self.followers.get("resampled"):
            screen.fact("Resampled", f"{resampled.uri}, {models['resampled'].name}.")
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
    held_back: str = "",
) -> Registration:
    """Register the winner, the blend and the best resampling policy, and move the aliases.

    `held_back` is a reason why the winner may not unseat a champion.
    """
    data, models, metric = problem.data, result.models, problem.metric.name
    mean = result.selection.winner.outcome.metrics[metric]
    score = CrossValidatedScore(metric, mean, data.digest, problem.folds.digest())
    versions: dict[str, Version] = {}
    for role in [role for role in ("winner", *aliases.FOLLOWER_TAGS) if role in models]:
        model = models[role]
        if same := next((other for other in versions if models[other] is model), None):
            versions[role] = versions[same]
            continue
        tags = {aliases.RULE_TAG: model.point.rule}
        if role != "blend":
            policy = result.selection.members[role][0][0].policy
            tags |= {"sampler": policy.sampler, "classifier": policy.classifier}
        if role == "winner":
            tags |= score.tags()
        own = model.notices + [notice for notice in notices if notice not in result.notices]
        card = markdown.model_card(data.profile(), model, own, skipped)
        versions[role] = registry.register(
            run, name, role, data, model, problem.settings.signature, card, tags
        )
    followers = {role: version for role, version in versions.items() if role != "winner"}
    numbers = {alias: version.number for alias, version in followers.items()}
    for number in {version.number for version in versions.values()}:
        aliases.link_followers(run.client, name, number, numbers)
    placement = aliases.place(run.client, name, versions["winner"].number, score, held_back)
    return Registration(versions["winner"], followers, placement)


def register_alone(
    run: Run,
    name: str,
    problem: Problem,
    result: Result,
    screen: Screen,
    path: Path | None,
    held_back: str,
) -> None:
    """For `register` and `retrain`, which have one model and no report."""
    notices, model = [*result.notices, *problem.data.notices], result.models["winner"]
    registered = register(run, name, problem, result, notices, {}, held_back)
    notices = registered.placement.notices + notices
    run.describe(markdown.model_card(problem.data.profile(), model, notices, {}))
    summary = log_winner(run, result) | registered.summary() | {"data": problem.data.profile()}
    publish(run, summary | {"n_trials": len(result.history.trials)}, path, notices)
    screen.test_scores(result.models)
    screen.alarm(result.notices)
    registered.show(screen, result.models)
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
            for role in ("baseline", "blend", "resampled")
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
        write_summary(path, summary)


def show_run(run: Run, screen: Screen, pages: dict[str, str] | None = None) -> None:
    for title, page in (pages or {}).items():
        screen.fact(title, links.ui_address(page))
    screen.fact("Run", run.address)
    if command := links.ui_command():
        screen.fact("UI", command)
