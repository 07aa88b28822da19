"""Registering a fitted model again with a new threshold, for `retrain --threshold-only`."""

from dataclasses import replace

from mlflow.entities.model_registry import ModelVersion

from rarelab.errors import InputError, Notice
from rarelab.evaluation.monitoring import Monitor
from rarelab.evaluation.new_threshold import with_new_threshold
from rarelab.evaluation.promises import threshold_notices
from rarelab.evaluation.sampling import check_taken_as_whole
from rarelab.plan.row_reader import describe_costs
from rarelab.process import uninterrupted
from rarelab.report import class_tables, markdown, threshold_sentences
from rarelab.report.screen import Screen
from rarelab.results import RetrainResult
from rarelab.runtime.model import Model
from rarelab.runtime.predictor import Predictor
from rarelab.scheduling.executors import usable_cores
from rarelab.scoring.labelled_table import LabelledTable, open_labelled
from rarelab.scoring.new_rows import NewRows, score_new_rows
from rarelab.settings import RetrainSettings, ThresholdSettings
from rarelab.sources.passes import Passes
from rarelab.tracking import aliases, registry, results
from rarelab.tracking.loading import LoadedModel
from rarelab.tracking.run import Run, closing
from rarelab.tracking.store import guarded
from rarelab.training.decision import check_rule

_HELD_BACK = "a new threshold must first prove itself on new rows"


def set_threshold_again(
    loaded: LoadedModel, given: RetrainSettings, passes: Passes, screen: Screen
) -> RetrainResult:
    """Set a registered model's threshold on new rows, and register that as the challenger."""
    if not (loaded.name and loaded.version):
        raise InputError(
            "--threshold-only takes a registered version, whose tags the new one inherits. Give "
            "--model as models:/NAME@champion."
        )
    if not loaded.model.profile:
        raise InputError(
            f"{given.model} was stored without summaries of its training rows, so it cannot tell "
            "whether it learnt from these. Retrain it without --threshold-only."
        )
    registry.check_name(name := given.model_name or loaded.name)
    rule = ThresholdSettings.resolve(**given.rule) if given.rule else loaded.threshold_settings
    check_rule(rule, [str(label) for label in loaded.model.labels])
    table = open_labelled(given, [loaded.model], passes, takes_history_columns=True)
    model, new, notices = _with_threshold(loaded.model, table, given, rule, passes)
    source = loaded.version_uri
    facts = threshold_sentences.facts(model, loaded.model, source, new, rule)
    run = Run.start("retrain", "retrain threshold", given.experiment, {"retrained_from": source})
    with closing(run), uninterrupted():
        run.log_settings(given)
        run.log_rows(given.data_location, table.labelled.digest, "threshold")
        predictor, pages = Predictor(model), {"Run": run.page}
        card = markdown.threshold_card(predictor, source, facts, notices, pages)
        with guarded():
            earlier = aliases.read_version(run.client, loaded.name, loaded.version)
        tags = _inherited_tags(earlier, name) | aliases.rule_tags(model.card, bool(given.rule))
        version = registry.register(run, name, "model", predictor, given.signature, card, tags)
        followers = dict.fromkeys(_own_aliases(earlier), version.number)
        aliases.link_followers(run.client, name, version.number, followers)
        placement = aliases.place(run.client, name, version.number, _HELD_BACK)
        threshold = model.one_threshold
        expected = {f"expected_{score}": value for score, value in model.card.expected.items()}
        run.log(metrics=expected | ({} if threshold is None else {"threshold": threshold}))
        pages = {f"Model version {version.number}": version.page}
        run.describe(markdown.threshold_card(predictor, source, facts, notices, pages))
        summary = {
            "model_uri": version.uri,
            "alias": placement.alias,
            "threshold": threshold,
            "threshold_rule": model.card.rule,
            "threshold_shortfall": model.card.shortfall or None,
            "expected": model.card.expected,
            **class_tables.summary(model),
        }
        summary = results.publish(run, summary, given.summary, notices)
    screen.answer(headline := f"Registered {version.uri}, the {placement.alias}.", [], facts)
    results.show_placement(placement, screen)
    screen.alarm(notices)
    results.show_run(run, screen)
    return RetrainResult([headline], summary, run.address)


def _with_threshold(
    model: Model,
    table: LabelledTable,
    given: RetrainSettings,
    rule: ThresholdSettings,
    passes: Passes,
) -> tuple[Model, NewRows, list[Notice]]:
    """Score the rows, refuse any that the model has learnt from, and set the threshold."""
    check_taken_as_whole(table)
    costs = describe_costs(table.labelled.frame, {}, rule.cost_false_alarm, rule.cost_miss)
    table = replace(table, models=[replace(table.models[0], costs=costs)])
    new, (scores,) = score_new_rows(table, None, usable_cores(given.n_jobs), passes)
    judged = Monitor(new, "pr_auc").judge(given.model, scores, rule)
    if judged.has_seen_the_rows:
        raise InputError(
            f"{given.model} has learnt from some of these rows, and scores those unlike new ones. "
            "Give only rows that came after its training."
            + (" Give the earlier ones as --history." if model.history else "")
        )
    model = with_new_threshold(replace(model, costs=costs), new, scores, rule)
    notices = [n for n in new.notices if n.code != "no_labels"]
    notices += [n for n in judged.notices if n.code in ("shift", "suspect_input")]
    return model, new, notices + threshold_notices(model.card.shortfall)


def _inherited_tags(earlier: ModelVersion, name: str) -> dict[str, str]:
    """Return the tags that are about the fitted model, such as its flaw and its followers."""
    left_out = [aliases.PROMOTION_TAG]
    if name != earlier.name:  # they hold the numbers of another model's versions
        left_out += aliases.FOLLOWER_TAGS.values()
    return {tag: value for tag, value in earlier.tags.items() if tag not in left_out}


def _own_aliases(earlier: ModelVersion) -> list[str]:
    """List the following aliases that the earlier version would itself have taken."""
    number, followers = str(earlier.version), aliases.FOLLOWER_TAGS
    return [alias for alias, tag in followers.items() if earlier.tags.get(tag) == number]
