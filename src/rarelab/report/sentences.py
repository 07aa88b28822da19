"""The result in plain words, said the same way everywhere."""

from collections import Counter

from rarelab.dimensions import Params
from rarelab.evaluation.candidates import MEASURES
from rarelab.evaluation.effects import SettingEffect, SmallestSubset
from rarelab.evaluation.final_model import FinalModel
from rarelab.evaluation.verdict import Association, Difference
from rarelab.measures.curve import TITLES
from rarelab.search.selection import Selection
from rarelab.search.trial import History, Trial
from rarelab.training.policy import Policy

_EFFECTS = {
    "higher is better": "higher values score detectably better",
    "lower is better": "lower values score detectably better",
    "no detectable effect": "it has no detectable effect",
    "too few trials": "that is too few trials to tell whether it matters",
}


def progress(count: int, leader: Trial | None, metric: str, store_is_gone: bool) -> str:
    text = f"{count} trials"
    if leader:
        text += f", best {TITLES[metric]} {leader.outcome.metrics[metric]:.3f}"
    return text + (" (MLflow is not answering)" if store_is_gone else "")


def search_reasons(selection: Selection, history: History) -> list[str]:
    if not (selection.pair and selection.difference):
        return ["No classifier was scored on every fold both with resampling and without."]
    resampled = selection.pair[0].policy
    reasons = [
        f"With the same {resampled.classifier_title} on both sides, {resampled.sampler} differs "
        f"from no resampling by {selection.difference} in {TITLES[history.metric]}: a 95% "
        f"interval, paired over {selection.difference.folds} folds."
    ]
    rivals = [t for t in history.complete if t.policy.has_classifier_of(resampled)]
    if (count := sum(trial.policy.resamples for trial in rivals)) > 1:
        reasons.append(
            f"It is the best of {count} trials with resampling, so that side had more chances of "
            "a lucky score."
        )
    return reasons


def baseline_ahead(baseline: Policy, lead: Difference, metric: str) -> str:
    return (
        f"The baseline ({baseline.title}) is ahead of the winner by {lead} in {TITLES[metric]}, "
        "but it could not win, because --samplers leaves out none. Add none to let it."
    )


def comparison_reasons(
    trials: list[Trial], deciding: dict[int, Difference], level: float, metric: str
) -> list[str]:
    """`deciding` holds, by trial number, the intervals that gave the verdict, at their `level`."""
    if not deciding:
        return ["No sampler that resamples was scored on two folds or more."]
    helping = [number for number, each in deciding.items() if each.verdict == "helps"]
    best = max(helping or deciding, key=lambda number: deciding[number].mean)
    counts = Counter(each.verdict for each in deciding.values())
    interval = f"a {100 * level:.3g}% interval"
    if level > 0.95:
        interval += f", widened from 95% because {len(deciding)} were tried"
    return [
        f"With {trials[0].policy.classifier}, the best sampler ({sampler_labels(trials)[best]}) "
        f"differs from none by {deciding[best]} in {TITLES[metric]}: {interval}, paired over "
        f"{deciding[best].folds} folds.",
        f"By such intervals, {counts['helps']} of {len(deciding)} help and {counts['hurts']} hurt.",
    ]


def sampler_labels(trials: list[Trial]) -> dict[int, str]:
    """Name each trial by its sampler, and by any settings in which that sampler's trials differ."""
    labels = {}
    for trial in trials:
        own, sampler = trial.policy.sampler_params, trial.policy.sampler
        alike = [other.policy.sampler_params for other in trials if other.policy.sampler == sampler]
        varied = {name: own[name] for name in own if any(o[name] != own[name] for o in alike)}
        labels[trial.number] = f"{sampler} {_assignments(varied)}".strip()
    return labels


def smallest_subset(
    found: SmallestSubset | None, was_tried: bool, policy: Policy | None, metric: str
) -> str:
    """`policy` has the classifier under which the samplers were scored."""
    if not (found and policy and (was_tried or found.share < 1)):
        return "The fewest rows that score as well as all rows were not measured."
    if found.share == 1:
        return f"Under {policy.classifier_title}, no smaller subset scored as well as all rows."
    return (
        f"The fewest rows that score as well as all rows are {found.rows:,} ({found.share:.1%}), "
        f"chosen by {found.sampler}. Under {policy.classifier_title}, their {TITLES[metric]} "
        f"differs by {found.difference}."
    )


def setting_effect(found: SettingEffect) -> str:
    if found.sampler is None:
        return f"{found.setting}: no trial used it, so its effect is unknown."
    best = f"{found.best:,}" if isinstance(found.best, int) else f"{found.best:.3g}"
    if found.effect == "not varied":
        return f"{found.setting}: it was fixed at {best}, so its effect is unknown."
    trials = f"{found.trials} trials" if found.trials > 1 else "1 trial"
    return (
        f"{found.setting}: the best value is {best}, in {trials} of {found.sampler}; "
        f"{_EFFECTS[found.effect]}."
    )


def table_key(metric: str, is_search: bool) -> str:
    if not is_search:
        return "Each row's interval is at 95%, as if that sampler were the only one tried."
    key = f"Final is a finalist's {TITLES[metric]} with its fresh folds included."
    if metric == "pr_auc":
        key += " Where those are too close to tell apart, the lowest log loss wins."
    return f"{key} ms/1k is the time to score 1,000 rows."


def association(measure: str, found: dict[str, Association], metric: str) -> str:
    """Say whether a lower measure went with a better score. `found` is by score."""
    detected = {name: each for name, each in found.items() if each.high < 0 or each.low > 0}
    among = f"Among {max(each.count for each in found.values())} candidate subsets"
    if not detected:
        name = metric if metric in found else next(iter(found))
        return (
            f"{among}, a lower {MEASURES[measure]} made no detectable difference to any score. Its "
            f"correlation with {TITLES[name]} is {found[name]}."
        )
    parts = [
        f"a {'better' if each.rho < 0 else 'worse'} {TITLES[name]}, at a correlation of {each}"
        for name, each in detected.items()
    ]
    return f"{among}, a lower {MEASURES[measure]} went with {', and '.join(parts)}."


def association_key(scorers: str) -> str:
    return (
        "These are rank correlations within each trial. Their 95% intervals are widened for "
        f"testing two measures against three scores. Candidates were scored by {scorers}."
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
    return _assignments(policy.sampler_params | policy.classifier_params)


def _assignments(params: Params) -> str:
    return ", ".join(
        f"{name}={value:.3g}" if isinstance(value, float) else f"{name}={value}"
        for name, value in params.items()
    )


def problems(trials: list[Trial], all_must_finish: bool) -> list[str]:
    unfinished = ("failed", "pruned", "stopped") if all_must_finish else ("failed",)
    causes = Counter(
        f"{trial.policy.name} {'failed' if trial.outcome.state == 'failed' else 'is unfinished'}: "
        f"{trial.outcome.reason}"
        for trial in trials
        if trial.outcome.state in unfinished
    )
    return [cause + (f" ({n} times)" if n > 1 else "") for cause, n in causes.most_common(20)]
