"""The result in plain words, said the same way everywhere."""

from collections import Counter

from rarelab.evaluation.verdict import Association, Difference
from rarelab.measures.curve import TITLES
from rarelab.search.models import FinalModel
from rarelab.search.trial import Trial
from rarelab.training.policy import Policy

MEASURES = {"kl": "KL", "entropy_gap": "entropy gap"}


def progress(count: int, leader: Trial | None, metric: str, store_is_gone: bool) -> str:
    text = f"{count} trials"
    if leader:
        text += f", best {TITLES[metric]} {leader.outcome.metrics[metric]:.3f}"
    return text + (" (MLflow is not answering)" if store_is_gone else "")


def search_reasons(
    baseline: Trial | None,
    resampled: Trial | None,
    difference: Difference | None,
    trials: list[Trial],
    metric: str,
) -> list[str]:
    if not (baseline and resampled and difference):
        side = "with" if baseline else "without"
        return [f"No trial {side} resampling was scored on every fold."]
    scored = [trial.policy for trial in trials if trial.outcome.folds]
    return [
        f"The best policy with resampling ({resampled.policy.title}) differs from the best without "
        f"({baseline.policy.title.partition(',')[0]}) by {difference} in {TITLES[metric]}: a "
        "95% interval, "
        f"paired over {difference.folds} folds.",
        f"Trials with resampling: {sum(policy.resamples for policy in scored)}; without: "
        f"{sum(policy.sampler == 'none' for policy in scored)}. More trials favour a side.",
    ]


def comparison_reasons(
    best: Trial | None, deciding: dict[str, Difference], level: float, metric: str
) -> list[str]:
    """`deciding` holds the intervals that gave the verdict, at their `level`."""
    if not (best and deciding):
        return ["No sampler that resamples was scored on two folds or more."]
    helping = [name for name, each in deciding.items() if each.verdict == "helps"]
    sampler = max(helping or deciding, key=lambda name: deciding[name].mean)
    counts = Counter(each.verdict for each in deciding.values())
    widened = f", widened from 95% because {len(deciding)} samplers were tried" * (level > 0.95)
    return [
        f"With {best.policy.classifier}, the best sampler ({sampler}) differs from none by "
        f"{deciding[sampler]} in {TITLES[metric]}: a {100 * level:.3g}% interval{widened}, "
        f"paired over {deciding[sampler].folds} folds.",
        f"By such intervals, {counts['helps']} of {len(deciding)} help and {counts['hurts']} hurt.",
    ]


def table_key(metric: str, is_search: bool) -> str:
    key = "H gap is the entropy gap."
    if not is_search:
        return f"{key} Each row's interval is at 95%, as if that sampler were the only one tried."
    tie = " Where those are too close to tell apart, the least log loss wins." * (
        metric == "pr_auc"
    )
    return (
        f"{key} Final is a finalist's {TITLES[metric]} with its fresh folds included.{tie} "
        "A pruned trial's scores are of the folds that it ran, so compare it by fold 1. "
        "ms/1k is the time to score 1,000 rows."
    )


def association(measure: str, found: dict[str, Association]) -> str:
    """`found` is by score."""
    parts = []
    for name, each in found.items():
        outcome = (
            "a better"
            if each.high < 0
            else "a worse"
            if each.low > 0
            else "no detectable change in"
        )
        parts.append(f"{outcome} {TITLES[name]}, ρ {each}")
    count = max(each.count for each in found.values())
    return (
        f"Among {count} candidate subsets, a lower {MEASURES[measure]} went with: "
        f"{'; '.join(parts)}."
    )


def operating_point(model: FinalModel) -> str:
    point = model.point
    cut = f"The threshold is {point.threshold:.3g}"
    if model.predictor.state["costs"]:
        cut = "A row is flagged where a miss would cost more, in expectation, than a false alarm"
    return (
        f"{cut}, for the {point.rule}: out of fold, precision {point.precision:.3f} and recall "
        f"{point.recall:.3f}, with {point.alert_rate:.2%} of rows flagged."
    )


def final_fit(model: FinalModel) -> str:
    if model.refitted:
        return (
            "The test scores were measured first; the model was then fitted again, on "
            f"{model.rows:,} rows."
        )
    return f"It is the tested model itself, and learnt from {model.rows:,} rows."


def scoring_cost(model: FinalModel) -> str:
    return (
        f"About {model.scoring_ms:,.1f} ms for 1,000 rows on one core, and {model.size_kb:,.0f} kB."
    )


def settings(policy: Policy) -> str:
    return ", ".join(
        f"{name}={value:.3g}" if isinstance(value, float) else f"{name}={value}"
        for name, value in (policy.sampler_params | policy.classifier_params).items()
    )


def problems(trials: list[Trial], winner: Trial, all_must_finish: bool) -> list[str]:
    unfinished = ("failed", "pruned", "stopped") if all_must_finish else ("failed",)
    causes = Counter(
        f"{trial.policy.name} {'failed' if trial.outcome.state == 'failed' else 'is unfinished'}: "
        f"{trial.outcome.reason}"
        for trial in trials
        if trial.outcome.state in unfinished
    )
    found = [cause + (f" ({n} times)" if n > 1 else "") for cause, n in causes.most_common(20)]
    if winner.outcome.reason:
        found.append(
            f"{winner.policy.title} won, but {winner.outcome.reason}. Raise --time-budget."
        )
    return found
