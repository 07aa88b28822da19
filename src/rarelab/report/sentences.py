"""What the trials of a search or a comparison show, in sentences."""

from collections import Counter

from rarelab.dimensions import Params
from rarelab.evaluation.candidates import MEASURES
from rarelab.evaluation.effects import SmallestSubset
from rarelab.evaluation.verdict import Association, Difference
from rarelab.measures.curve import TITLES
from rarelab.search.finished import FinishedTrials
from rarelab.search.selection import Selection
from rarelab.stored.trial import CUT_SHORT, Trial
from rarelab.training.policy import Policy
from rarelab.wording import counted, joined, percent

_MOST_PROBLEMS = 20
NOT_EVERY_ROW = "The baseline could not use every row, because the table is long."


def progress(count: int, leader: Trial | None, metric: str, store_is_gone: bool) -> str:
    text = counted(count, "trial")
    if leader:
        text += f", best {TITLES[metric]} {leader.outcome.metrics[metric]:.3f}"
    return text + (" (MLflow is not answering)" if store_is_gone else "")


def search_verdict(selection: Selection, finished: FinishedTrials) -> list[str]:
    """Say what resampling did, and in the later sentences how that was measured."""
    if not (selection.pair and (difference := selection.difference)):
        return [
            "Its effect was not measured, because no classifier was scored on every fold both "
            "with resampling and without."
        ]
    resampled = selection.pair[0].policy
    subject = "resampling the reduced table further" if resampled.on_reduced_table else "resampling"
    caveat = f" {NOT_EVERY_ROW}" if resampled.on_reduced_table else ""
    effect: str = difference.verdict
    if effect == "no detectable difference":
        effect = f"makes {effect}"
    said = [
        f"With {resampled.classifier_title}, {subject} {effect}: "
        f"{resampled.sampler} changes {TITLES[finished.metric]} by {difference}.{caveat}",
        "Both sides had the same classifier and settings. The brackets hold a 95% interval, "
        f"paired over {difference.folds} folds.",
    ]
    rivals = [
        t for t in finished.complete if t.policy.has_classifier_of(resampled) or t.policy.is_quick
    ]
    if (count := sum(trial.policy.resamples for trial in rivals)) > 1:
        luck = f"That is the best of {count} trials with resampling, so it may be partly luck."
        if difference.verdict == "helps":  # then it is needed wherever the verdict is quoted
            said[0] += f" {luck}"
        else:
            said.append(luck)
    return said


def baseline_rows(is_reduced: bool) -> str:
    """Name what the baseline trains on."""
    return "the reduced table" if is_reduced else "all rows"


def baseline_ahead(baseline: Policy, lead: Difference, metric: str) -> str:
    return (
        f"The baseline, {baseline.title}, is ahead of the winner by {lead} in {TITLES[metric]}. "
        "It could not win, because --samplers leaves out `none`. Add `none` to let it compete."
    )


def sampler_labels(trials: list[Trial]) -> dict[int, str]:
    """Name each trial by its sampler, and by any settings in which that sampler's trials differ."""
    labels = {}
    for trial in trials:
        params, sampler = trial.policy.sampler_params, trial.policy.sampler
        alike = [other.policy.sampler_params for other in trials if other.policy.sampler == sampler]
        varied = {
            name: params[name] for name in params if any(o[name] != params[name] for o in alike)
        }
        labels[trial.number] = f"{sampler} {_assignments(varied)}".strip()
    return labels


def smallest_subset(subset: SmallestSubset | None, sampler_trials: list[Trial], metric: str) -> str:
    """Say how few rows score as well as all, by the complete trials of the sampler search."""
    was_tried = any("sample_size" in trial.policy.known_settings for trial in sampler_trials)
    if not (subset and (was_tried or subset.share < 1)):
        return "How few rows are enough was not measured, because no undersampler was scored."
    policy = sampler_trials[0].policy
    classifier, whole = policy.classifier_title, baseline_rows(policy.on_reduced_table)
    if subset.share == 1:
        return f"With {classifier}, no subset scored as well as {whole}."
    if not policy.on_reduced_table:
        whole = "all"  # this sentence has named the rows already
    return (
        f"With {classifier}, {percent(subset.share)} of a fold's training rows ({subset.rows:,}, "
        f"chosen by {subset.sampler}) score about as well as {whole}: "
        f"{TITLES[metric]} changes by {subset.difference}."
    )


def association(
    measure: str, by_score: dict[str, Association], gain: Difference | None, metric: str
) -> str:
    """Say whether a lower measure went with a better score at equal size, and by how much."""
    said = _correlation(measure, by_score, metric)
    if gain:
        said += (
            f" Taking a trial's candidate of the lowest {MEASURES[measure]} in place of another "
            f"changes {TITLES[metric]} by {gain}."
        )
    return said


def _correlation(measure: str, by_score: dict[str, Association], metric: str) -> str:
    detected = {
        name: correlation
        for name, correlation in by_score.items()
        if correlation.high < 0 or correlation.low > 0
    }
    count = max(correlation.count for correlation in by_score.values())
    among = f"Among {count:,} candidate subsets, each set against others of its own size"
    if not detected:
        name = metric if metric in by_score else next(iter(by_score))
        return (
            f"{among}, a lower {MEASURES[measure]} made no detectable difference to any score. Its "
            f"correlation with {TITLES[name]} is {by_score[name]}."
        )
    parts = [
        f"a {'better' if correlation.rho < 0 else 'worse'} {TITLES[name]}"
        for name, correlation in detected.items()
    ]
    figures = [f"{correlation} with {TITLES[name]}" for name, correlation in detected.items()]
    return (
        f"{among}, a lower {MEASURES[measure]} went with {joined(parts)}. Its correlation is "
        f"{joined(figures)}."
    )


def settings(policy: Policy) -> str:
    return _assignments(policy.sampler_params | policy.classifier_params)


def _assignments(params: Params) -> str:
    return ", ".join(
        f"{name}={value:.3g}" if isinstance(value, float) else f"{name}={value}"
        for name, value in params.items()
    )


def failures(trials: list[Trial]) -> list[str]:
    """Say why trials failed. The same cause is told once."""
    causes = Counter(
        f"{trial.policy.title} failed: {trial.outcome.reason.rstrip('.')}"
        for trial in trials
        if trial.outcome.state == "failed"
    )
    return [
        f"{cause} ({count} times)." if count > 1 else f"{cause}."
        for cause, count in causes.most_common(_MOST_PROBLEMS)
    ]


def unfinished(trials: list[Trial]) -> list[str]:
    """Name the samplers of a comparison for which the time ran out."""
    labels, said = sampler_labels(trials), []
    if late := [labels[t.number] for t in trials if t.outcome.state in ("pruned", "stopped")]:
        said.append(
            f"The time ran out before {joined(late)} had finished, so the verdict leaves "
            f"{'them' if len(late) > 1 else 'it'} out. Raise --time-budget."
        )
    if cut := [labels[trial.number] for trial in trials if trial.outcome.reason == CUT_SHORT]:
        said.append(
            f"The time ran out while {joined(cut)} trained, which may have lowered the scores. "
            "Raise --time-budget."
        )
    return said


def not_tried(skipped: dict[str, str]) -> list[str]:
    """Say why samplers or classifiers were not tried. `skipped` has the reason for each."""
    by_reason: dict[str, list[str]] = {}
    for name, reason in skipped.items():
        by_reason.setdefault(reason, []).append(name)
    return [
        f"RareLab did not try {joined(names, len(names))}, because {reason}."
        for reason, names in by_reason.items()
    ]
