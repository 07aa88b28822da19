"""The answer of `evaluate` in sentences: whether each model is still sound, and which is better."""

from rarelab.evaluation import segments
from rarelab.evaluation.monitoring import Evaluation, Scored
from rarelab.measures.curve import TITLES
from rarelab.wording import counted, joined, percent, with_interval


def about(found: Evaluation) -> str:
    rows, positives = counted(found.rows.table_rows, "row"), int(found.rows.table_counts()[1])
    if not found.is_labelled:
        return f"{found.table} has {rows}, without labels."
    if not found.has_both_classes:
        return f"{found.table} has {rows}, all labelled {'positive' if positives else 'negative'}."
    return f"{found.table} has {rows}, with {counted(positives, 'positive')}."


def headline(found: Evaluation) -> list[str]:
    """Say whether the models are worse, what has shifted, and which segment is weakest.

    Whatever raised an alarm comes first.
    """
    parts = {
        "worse": _whether_worse(found),
        "alert_rate": _alert_rates(found),
        "shift": _shifts(found.models),
    }
    raised = {notice.code for notice in found.notices}
    ordered = sorted(parts, key=lambda code: code not in raised)
    return [sentence for code in ordered for sentence in parts[code]] + weakest_segment(found)


def details(found: Evaluation) -> list[str]:
    """Give each model's figures, and how the models differ."""
    if found.has_both_classes:
        own = [_score(model, found.metric) for model in found.models if not model.raised("worse")]
        return own + [_difference(found, model) for model in found.models[1:]]
    if found.is_labelled:
        return [_errors(found, model) for model in found.models]
    return []


def _whether_worse(found: Evaluation) -> list[str]:
    if not found.is_labelled:
        return ["Without labels, it cannot be told whether the scores are worse than when tested."]
    by_verdict: dict[str, list[str]] = {"worse": [], "not detectably worse": []}
    untested = []
    for model in found.models:
        if model.has_seen_the_rows and not model.raised("worse"):
            untested.append(f"{model.label} learnt from these rows, so they cannot show it sound.")
        elif found.metric in model.card.test if model.tested else model.card.error_rates:
            verdict = "worse" if model.raised("worse") else "not detectably worse"
            by_verdict[verdict].append(model.label)
        else:
            untested.append(f"{model.label} has no earlier figure to compare these rows with.")
    return [
        f"{joined(labels)} are {verdict} than when they were tested."
        if len(labels) > 1
        else f"{labels[0]} is {verdict} than when it was tested."
        for verdict, labels in by_verdict.items()
        if labels
    ] + untested


def _alert_rates(found: Evaluation) -> list[str]:
    """Say which models flag far more or fewer rows. Without labels, give the others' rates too."""
    by_side: dict[str, list[str]] = {}
    as_expected = []
    for model in found.models:
        rate, expected = model.scores["alert_rate"], model.card.expected.get("alert_rate")
        if model.raised("alert_rate"):
            side = "more" if rate > model.card.expected["alert_rate"] else "fewer"
            by_side.setdefault(side, []).append(model.label)
        elif not found.is_labelled:
            beside = "" if expected is None else f", where {percent(expected)} were expected"
            as_expected.append(f"{model.label} flags {percent(rate)} of these rows{beside}.")
    return [
        f"{joined(labels)} {'flag' if len(labels) > 1 else 'flags'} far {side} rows than expected."
        for side, labels in by_side.items()
    ] + as_expected


def _shifts(models: list[Scored]) -> list[str]:
    """Say which columns have shifted. Models that would get the same sentence share it."""
    labels: dict[str, list[str]] = {}
    for model in sorted(models, key=lambda model: not model.raised("shift")):
        if model.shifts is None:
            continue
        names = [repr(name) for name in model.shifts["column"][model.shifts["shifted"]]]
        sentence = "no column has detectably shifted since training."
        if names:
            sentence = (
                f"{len(names):,} of {counted(len(model.shifts), 'column')} "
                f"{'have' if len(names) > 1 else 'has'} shifted since training: {joined(names, 4)}."
            )
        labels.setdefault(sentence, []).append(model.label)
    return [
        sentence[0].upper() + sentence[1:]
        if len(own) == len(models)
        else f"For {joined(own)}, {sentence}"
        for sentence, own in labels.items()
    ]


def weakest_segment(found: Evaluation) -> list[str]:
    if found.segments is None:
        return []
    label, metric = found.models[0].label, found.metric
    whose = f" for {label}" if len(found.models) > 1 else ""
    if (row := segments.weakest(found.segments, label, metric)) is not None:
        return [
            f"The weakest segment{whose} is {found.by} = {row['segment']}, with "
            f"{TITLES[metric]} {with_interval(row[metric], (row['low'], row['high']))}."
        ]
    if (row := segments.most_flagged(found.segments, label)) is not None:
        return [
            f"The most flagged segment{whose} is {found.by} = {row['segment']}, with "
            f"{percent(row['alert_rate'])} of its rows."
        ]
    return []


def _score(model: Scored, metric: str) -> str:
    assert model.tested
    sentence = f"The {TITLES[metric]} of {model.label} is {model.tested.describe(metric)}"
    if metric not in model.card.test:
        return f"{sentence}."
    then = with_interval(model.card.test[metric], model.card.test_intervals.get(metric))
    return f"{sentence}, against {then} when it was tested."


def _difference(found: Evaluation, model: Scored) -> str:
    first, difference = found.models[0], found.differences[model.label]
    figures = f"the difference in {TITLES[found.metric]} is {difference}"
    if difference.verdict == "no detectable difference":
        return (
            f"{model.label} is neither detectably better nor worse than {first.label}: {figures}."
        )
    side, ahead = ("better", model) if difference.mean > 0 else ("worse", first)
    sentence = f"{model.label} scores {side} than {first.label} on these rows: {figures}."
    if ahead.has_seen_the_rows:
        sentence += f" That is no fair test, because {ahead.label} was trained on them."
    return sentence


def _errors(found: Evaluation, model: Scored) -> str:
    if found.rows.y.any():
        return f"{model.label} catches {percent(model.scores['recall'])} of these positives."
    return (
        f"{model.label} raises {counted(model.scores['false_alarms'], 'false alarm')}, on "
        f"{percent(model.scores['alert_rate'])} of these rows."
    )
