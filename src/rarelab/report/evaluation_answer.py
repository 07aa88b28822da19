"""The answer of `evaluate` in sentences: whether each model is still sound, and which is better."""

from rarelab.evaluation import segments
from rarelab.evaluation.monitoring import Evaluation, Scored
from rarelab.measures.curve import TITLES
from rarelab.wording import counted, joined, percent, saves, with_interval

NO_ESTIMATE = "The rows have shifted, so its probabilities give no estimate of the precision."


def about(evaluation: Evaluation) -> str:
    rows, positives = (
        counted(evaluation.rows.table_rows, "row"),
        int(evaluation.rows.table_counts()[1]),
    )
    if not evaluation.is_labelled:
        return f"{evaluation.table} has {rows}, without labels."
    if evaluation.models[0].classes:
        return f"{evaluation.table} has {rows}, of which {positives:,} are of a rare class."
    if not evaluation.has_both_classes:
        label = "positive" if positives else "negative"
        return f"{evaluation.table} has {rows}, all labelled {label}."
    if any(notice.code == "unlabelled" for notice in evaluation.notices):
        rows += " before the first that lacks its label"
    return f"{evaluation.table} has {rows}, with {counted(positives, 'positive')}."


def headline(evaluation: Evaluation) -> list[str]:
    """Say whether the models are worse, what has shifted, and which segment is weakest.

    Whatever raised an alarm comes first.
    """
    parts = {
        "worse": _whether_worse(evaluation),
        "alert_rate": _alert_rates(evaluation),
        "shift": _shifts(evaluation.models),
    }
    raised = {notice.code for notice in evaluation.notices}
    ordered = sorted(parts, key=lambda code: code not in raised)
    return [sentence for code in ordered for sentence in parts[code]] + weakest_segment(evaluation)


def details(evaluation: Evaluation) -> list[str]:
    """Give each model's figures, and how the models differ."""
    said = []
    for model in evaluation.models:
        if model.tested and not model.raised("worse"):  # whose warning has the same figures
            said.append(_score(model, evaluation.metric))
        said.append(_alerts(evaluation, model) + _savings(evaluation, model))
    if evaluation.has_both_classes:
        said += [_difference(evaluation, model) for model in evaluation.models[1:]]
    return said


def _whether_worse(evaluation: Evaluation) -> list[str]:
    if not evaluation.is_labelled:
        return ["Without labels, it cannot be told whether the scores are worse than when tested."]
    by_verdict: dict[str, list[str]] = {"worse": [], "not detectably worse": []}
    by_class, untested = [], []
    for model in evaluation.models:
        if model.has_seen_the_rows and not model.raised("worse"):
            untested.append(f"{model.label} learnt from these rows, so they cannot show it sound.")
        elif names := [repr(name) for name, c in model.classes.items() if c.raised("worse")]:
            by_class.append(f"{model.label} is worse than when it was tested, for {joined(names)}.")
        elif model.classes or (
            evaluation.metric in model.card.test if model.tested else model.card.error_rates
        ):
            verdict = "worse" if model.raised("worse") else "not detectably worse"
            by_verdict[verdict].append(model.label)
        else:
            untested.append(f"{model.label} has no earlier figure to compare these rows with.")
    return (
        by_class
        + [
            f"{joined(labels)} are {verdict} than when they were tested."
            if len(labels) > 1
            else f"{labels[0]} is {verdict} than when it was tested."
            for verdict, labels in by_verdict.items()
            if labels
        ]
        + untested
    )


def _alert_rates(evaluation: Evaluation) -> list[str]:
    """Say which models flag far more or fewer rows than their cards expect."""
    by_side: dict[str, list[str]] = {}
    by_class = []
    for model in evaluation.models:
        drifted = {repr(name): c for name, c in model.classes.items() if c.raised("alert_rate")}
        for side in dict.fromkeys(map(_side, drifted.values())):
            names = joined([name for name, scored in drifted.items() if _side(scored) == side])
            by_class.append(f"{model.label} predicts {names} for far {side} rows than expected.")
        if model.raised("alert_rate") and not drifted:
            by_side.setdefault(_side(model), []).append(model.label)
    return by_class + [
        f"{joined(labels)} {'flag' if len(labels) > 1 else 'flags'} far {side} rows than expected."
        for side, labels in by_side.items()
    ]


def _side(scored: Scored) -> str:
    return "more" if scored.scores["alert_rate"] > scored.card.expected["alert_rate"] else "fewer"


def _shifts(models: list[Scored]) -> list[str]:
    """Say which columns have shifted. Models that would get the same sentence share it."""
    labels: dict[str, list[str]] = {}
    for model in sorted(models, key=lambda model: not model.raised("shift")):
        if model.shifts is None:
            continue
        shifted = model.shifts[model.shifts["shifted"]].to_dict("records")
        names = [f"{row['column']!r} ({row['direction']})" for row in shifted]
        sentence = "no column has detectably shifted since training."
        if names:
            sentence = (
                f"{len(names):,} of {counted(len(model.shifts), 'column')} "
                f"{'have' if len(names) > 1 else 'has'} shifted since training: {joined(names, 4)}."
            )
        labels.setdefault(sentence, []).append(model.label)
    return [
        sentence[0].upper() + sentence[1:]
        if len(of_models) == len(models)
        else f"For {joined(of_models)}, {sentence}"
        for sentence, of_models in labels.items()
    ]


def weakest_segment(evaluation: Evaluation) -> list[str]:
    if evaluation.segments is None:
        return []
    label, metric = evaluation.models[0].label, evaluation.metric
    whose = f" for {label}" if len(evaluation.models) > 1 else ""
    if (row := segments.weakest(evaluation.segments, label)) is not None:
        totals = evaluation.rows.class_totals()
        is_rarer = metric != "roc_auc" and row["rate"] < totals[1] / totals.sum() / 2
        return [
            f"The weakest segment{whose} is {evaluation.by} = {row['segment']}, with "
            f"{TITLES[metric]} {with_interval(row[metric], (row['low'], row['high']))}, against "
            f"{row['elsewhere']:.3f} elsewhere."
            + (" Its positives are rarer too, which lowers that score." if is_rarer else "")
        ]
    if "elsewhere" in evaluation.segments:
        return [f"No segment of {evaluation.by} is detectably weaker than the others{whose}."]
    if evaluation.has_both_classes and evaluation.segments["segment"].nunique() > 1:
        return [f"The segments of {evaluation.by} have too few positives to be compared."]
    if (row := segments.most_flagged(evaluation.segments, label)) is not None:
        return [
            f"The most flagged segment{whose} is {evaluation.by} = {row['segment']}, with "
            f"{percent(row['alert_rate'])} of its rows."
        ]
    return []


def _score(model: Scored, metric: str) -> str:
    assert model.tested
    mean, score = "mean " * bool(model.classes), model.tested.describe(metric)
    sentence = f"The {mean}{TITLES[metric]} of {model.label} is {score}"
    if metric not in model.card.test:
        return f"{sentence}."
    then = with_interval(model.card.test[metric], model.card.test_intervals.get(metric))
    return f"{sentence}, against {then} when it was tested."


def _difference(evaluation: Evaluation, model: Scored) -> str:
    first, difference = evaluation.models[0], evaluation.differences[model.label]
    if evaluation.has_same_scores(model) and evaluation.metric != "f1":
        return f"{model.label} gives the same probabilities as {first.label}."
    figures = f"the difference in {TITLES[evaluation.metric]} is {difference}"
    if difference.verdict == "no detectable difference":
        return (
            f"{model.label} is neither detectably better nor worse than {first.label}: {figures}."
        )
    side, ahead = ("better", model) if difference.mean > 0 else ("worse", first)
    sentence = f"{model.label} scores {side} than {first.label} on these rows: {figures}."
    if ahead.has_seen_the_rows:
        sentence += f" That is no fair test, because {ahead.label} was trained on them."
    return sentence


def _savings(evaluation: Evaluation, model: Scored) -> str:
    if (saved := model.scores.get("saved")) is None:
        return ""
    period = f"Over {evaluation.period}" if evaluation.period else "On these rows"
    return f" {period}, it {saves(saved)}."


def _alerts(evaluation: Evaluation, model: Scored) -> str:
    """Say how many rows a model flags beside its card, and what is known of how right those are."""
    scores, card = model.scores, model.card
    if evaluation.is_labelled and evaluation.rows.y.all():
        return f"{model.label} catches {percent(scores['recall'])} of these positives."
    said = f"{model.label} flags {percent(scores['alert_rate'])} of these rows"
    if card.alert_rate:
        ratio = scores["alert_rate_ratio"]
        said += f", which is {ratio:.2f} times the {percent(card.alert_rate)} on its card"
    if not evaluation.is_labelled:
        if "estimated_precision" in scores:
            estimate = scores["estimated_precision"]
            return f"{said}. Its probabilities suggest a precision of {estimate:.3f}."
        return f"{said}." if model.is_calibrated else f"{said}. {NO_ESTIMATE}"
    errors = (
        f"raises {counted(scores['false_alarms'], 'false alarm')}, a false-positive rate of "
        f"{percent(scores['false_positive_rate'])}"
    )
    if model.tested:
        precision, recall = scores["precision"], scores["recall"]
        mean = "mean " * bool(model.classes)
        errors = f"has {mean}precision {precision:.3f} and {mean}recall {recall:.3f}, and {errors}"
    return f"{said}. It {errors}."
