"""The result in plain words, said the same way everywhere."""

from collections import Counter

from rarelab.model.curve import TITLES
from rarelab.model.evaluation import Evaluated
from rarelab.model.policy import Policy, Trial
from rarelab.model.verdict import Association, Difference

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
        f"The best policy with resampling ({resampled.policy.name}) differs from the best without "
        f"({baseline.policy.classifier}) by {difference} in {TITLES[metric]}: a 95% interval, "
        f"paired over {difference.folds} folds.",
        f"Trials with resampling: {sum(policy.resamples for policy in scored)}; without: "
        f"{sum(policy.sampler == 'none' for policy in scored)}. More trials favour a side.",
    ]


def comparison_reasons(
    verdict: str, best: Trial | None, differences: dict[str, Difference], metric: str
) -> list[str]:
    if not best or best.policy.sampler not in differences:
        return ["No sampler that resamples was scored on two folds or more."]
    difference = differences[best.policy.sampler]
    counts = Counter(each.verdict for each in differences.values())
    reasons = [
        f"With {best.policy.classifier}, the best sampler ({best.policy.sampler}) differs from "
        f"none by {difference} in {TITLES[metric]}: a 95% interval, "
        f"paired over {difference.folds} folds.",
        f"Of {len(differences)} compared with none, {counts['helps']} help "
        f"and {counts['hurts']} hurt.",
    ]
    if difference.verdict == "helps" and verdict != "helps":
        reasons.append("Among so many samplers, a gain of that size can still be luck.")
    return reasons


def table_key(metric: str, is_search: bool) -> str:
    key = "H gap is the entropy gap."
    if is_search:
        key += (
            f" Final is a finalist's {TITLES[metric]} with its fresh folds included."
            " A pruned trial's scores are estimates from its first folds."
        )
    return key


def association(measure: str, found: Association, metric: str) -> str:
    outcome = "did not go detectably with better or worse"
    if found.p_value < 0.05:
        outcome = f"went with {'better' if found.rho < 0 else 'worse'}"
    return (
        f"Among {found.count} candidate subsets, a lower {MEASURES[measure]} {outcome} "
        f"{TITLES[metric]} (rank correlation {found.rho:+.2f}, {p_value(found)})."
    )


def p_value(found: Association) -> str:
    return "p < 0.01" if found.p_value < 0.01 else f"p = {found.p_value:.2f}"


def operating_point(model: Evaluated) -> str:
    point = model.point
    return (
        f"The threshold is {point.threshold:.3g}, for the {point.rule}: out of fold, precision "
        f"{point.precision:.3f} and recall {point.recall:.3f}. {point.shortfall}"
    ).strip()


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
        found.append(f"{winner.policy.name} won, but {winner.outcome.reason}. Raise --time-budget.")
    return found
