"""What is said of one finished model, in the same words on the screen, the card and the page."""

import re

from rarelab.evaluation.final_model import FinalModel
from rarelab.evaluation.promises import unmet_minimum
from rarelab.evaluation.top_k import TOP_K
from rarelab.measures.curve import TITLES
from rarelab.plan.constraints import constrained_names
from rarelab.report import sentences, threshold_sentences
from rarelab.runtime.columns import Column
from rarelab.runtime.predictor import Predictor
from rarelab.runtime.recipe import Recipe
from rarelab.settings import SearchSettings, ThresholdSettings
from rarelab.wording import amount, counted, joined, saves

_LISTED_CONSTRAINTS = 60
_INPUTS_LENGTH = 1_000  # a version's description has room for 5,000 characters in all


def test_scores(model: FinalModel, metric: str) -> str:
    """Give the metric with its interval, and then the other scores."""
    of_metric = re.sub(r"\((?=\d)", "(95% interval ", model.test.describe(metric))
    others = [
        f"{title} {model.test.scores[name]:.3f}" for name, title in TITLES.items() if name != metric
    ]
    said = f"{joined([f'{TITLES[metric]} {of_metric}', *others])}"
    if not model.test.by_class:
        return f"{said}."
    return f"{said}, as means of the rare classes. Macro-F1 is {model.test.describe('macro_f1')}."


def threshold(model: FinalModel, rule: ThresholdSettings) -> str:
    """Say how rows are flagged, and what to expect of that on new rows."""
    said = threshold_sentences.threshold(model.predictor.model, rule)
    if model.predictor.model.stack:
        return said
    return " ".join([said, *_below_minimum(model, rule)])


def two_precisions(model: FinalModel) -> str:
    """Say how the expected precision differs from that on the test rows."""
    return (
        f"The expected precision, {model.point.precision:.3f}, comes from the held-out rows that "
        f"set the threshold. The test precision above, {model.test.describe('precision')}, is that "
        "of the same rule on the test rows alone. Two samples seldom agree exactly."
    )


def _below_minimum(model: FinalModel, rule: ThresholdSettings) -> list[str]:
    if not (unmet := unmet_minimum(model.point, rule)):
        return []
    below = "That {} is below the {:g} that was asked for".format(*unmet)
    if model.point.shortfall:
        return [f"{below}, and the warning says why."]
    return [
        f"{below}, because new rows do a little worse than those that chose the threshold. "
        "A higher --confidence adds a safety margin."
    ]


def savings(model: FinalModel) -> str:
    """Say what the model saves under a cost rule. Under any other rule this is empty."""
    if not (saving := model.savings):
        return ""
    rows = f"the {model.predictor.model.card.test_rows:,} test rows"
    rows += f", which cover {model.test_period}," if model.test_period else ""
    return (
        f"On {rows} the model {saves(saving.saved)}, "
        f"which would cost {amount(saving.cost_without_alerts)}."
    )


def final_fit(model: FinalModel) -> str:
    rows = f"{model.rows:,} rows"
    if model.policies[0][0].on_reduced_table:
        rows += ", which are weighted to stand for the long table"
    if model.refitted:
        return (
            f"The test scores were measured first, and the model was then trained again on {rows}."
        )
    return f"This is the tested model itself, which was trained on {rows}."


def composition(model: FinalModel) -> str:
    """List a blend's members and weights. Those that differ only in settings are added up."""
    first = model.policies[0][0]
    has_one_sampler = all(policy.sampler == first.sampler for policy, _ in model.policies)
    weights: dict[str, list[float]] = {}
    for policy, weight in model.policies:
        title = policy.classifier_title if has_one_sampler else policy.title
        weights.setdefault(title, []).append(weight)
    parts = [
        f"{sum(shares):.0%} {title}" + (f" ({len(shares)} models)" if len(shares) > 1 else "")
        for title, shares in sorted(weights.items(), key=lambda item: -sum(item[1]))
    ]
    return joined(parts) + (f", all {first.sampler_phrase}" if has_one_sampler else "")


def stack(model: FinalModel) -> str:
    """Say how many members of a stack learn all classes, and how many one against the rest."""
    policies = [policy for policy, _ in model.policies]
    kinds = {
        "for all classes together": [p.classifier_title for p in policies if p.is_multiclass],
        "for one class against the rest": [
            p.classifier_title for p in policies if not p.is_multiclass
        ],
    }
    parts = [
        f"{len(titles)} {kind} ({joined([*dict.fromkeys(titles)])})"
        for kind, titles in kinds.items()
        if titles
    ]
    resampled = sum(policy.resamples for policy in policies)
    return (
        f"A stack of {counted(len(policies), 'model')}: {', and '.join(parts)}. Of those, "
        f"{resampled or 'none'} learnt from resampled rows."
    )


def policy(model: FinalModel) -> str:
    """Name a model's policy with its settings, or a blend's members."""
    if model.predictor.model.stack:
        return stack(model)
    if model.is_blend:
        return f"A blend of {len(model.policies)} models: {composition(model)}."
    return f"{model.name} ({sentences.settings(model.policies[0][0])})."


def milliseconds(model: FinalModel) -> str:
    return f"about {model.scoring_ms:,.1f} ms" if model.scoring_ms >= 0.1 else "under 0.1 ms"


def scoring_cost(model: FinalModel) -> str:
    return (
        f"It scores 1,000 rows in {milliseconds(model)} on one core, and takes up "
        f"{model.size_kb:,.0f} kB."
    )


def top_k(model: FinalModel, settings: SearchSettings) -> str:
    what = f"values of {settings.entities[0]!r}" if settings.entities else "rows"
    return (
        f"Among each day's {settings.top_k:,} highest-scoring {what}, the test precision is "
        f"{model.test.scores[TOP_K]:.3f}."
    )


def inputs(predictor: Predictor) -> str:
    """List the columns that a model needs, by their types. Of very many, it names the first."""
    kinds = {c["name"]: str(c["kind"]) for c in predictor.inputs if not c.get("is_history")}
    if recipe := Recipe.of_model(predictor.model):
        kinds |= dict.fromkeys(recipe.entities, "id")
        kinds |= {c["name"]: c["kind"] for c in [recipe.clock.column, *recipe.columns]}
    by_kind: dict[str, list[str]] = {}
    room = _INPUTS_LENGTH * 2 // len(predictor.model.labels)  # each class needs room on the card
    for name, kind in kinds.items():
        if (room := room - len(name) - 4) >= 0:
            by_kind.setdefault(kind, []).append(repr(name))
    lists = [f"{joined(names, len(names))} ({kind})" for kind, names in by_kind.items()]
    said = f"{counted(len(kinds), 'column')}, in any order: {'; '.join(lists)}."
    if room < 0:
        said += " The others are in the model's MLmodel file, under inputs."
    return f"{said} It also needs the rows of {recipe.reach_in_words()}." if recipe else said


def constraints(columns: list[Column]) -> str:
    """Say which way the probability may move with each constrained column, if there is any."""
    clauses = []
    for direction, verb in ((1, "rise"), (-1, "fall")):
        if names := [*map(repr, constrained_names(columns, direction))]:
            clauses.append(f"only {verb} with {joined(names, _LISTED_CONSTRAINTS)}")
    return f"All else being equal, the probability can {', and '.join(clauses)}." if clauses else ""


def history(recipe: Recipe) -> str:
    """Say what the history features look at, and what the model therefore needs."""
    labels = "They use no labels."
    if recipe.label_delay is not None:
        labels = (
            f"They use labels after a delay of {recipe.clock.span_in_words(recipe.label_delay)}."
        )
    return (
        f"{counted(len(recipe.features), 'feature')} come from {recipe.clock.column['name']!r} and "
        f"the earlier rows of {joined([repr(name) for name in recipe.entities])}. {labels} Scoring "
        f"needs the rows of {recipe.reach_in_words()}: give them to rarelab predict as --history, "
        "or send them to the served model with is_history true."
    )


def _without_history(model: FinalModel) -> str:
    """Say how much of a model the folds have left without its history features."""
    count = sum(policy.features == "own" for policy, _ in model.policies)
    if count == len(model.policies):
        return (
            " The log's own columns did better alone, so this model makes no use of those "
            "features. To be rid of the history, search without --entities."
        )
    return (
        f" {count} of the blend's members learnt from the log's own columns alone." if count else ""
    )


def facts(model: FinalModel, metric: str, settings: SearchSettings) -> dict[str, str]:
    """Return what matters most about a model, by title."""
    by_title = {"Test scores": test_scores(model, metric)}
    if settings.top_k:
        by_title["Top scores"] = top_k(model, settings)
    by_title["Decision" if model.test.by_class else "Threshold"] = threshold(model, settings)
    if said := constraints(model.predictor.model.columns):
        by_title["Constraints"] = said
    if model.savings:
        by_title["Savings"] = savings(model)
    if recipe := Recipe.of_model(model.predictor.model):
        by_title["History"] = history(recipe) + _without_history(model)
    return by_title
