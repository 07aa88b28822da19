"""Giving a new model the threshold rule of the champion that it may replace."""

from contextlib import suppress

from rarelab.errors import InputError
from rarelab.report.screen import Screen
from rarelab.settings import SearchSettings
from rarelab.tracking import aliases, registry
from rarelab.tracking.loading import load_model
from rarelab.training.threshold import DEFAULT_RULE, rule_name


def with_champions_rule(settings: SearchSettings, name: str, screen: Screen) -> SearchSettings:
    """Return the settings with the champion's threshold rule, unless they have one of their own."""
    if settings.rule or not (champion := registry.champion_of(name)):
        return settings
    rule = {}
    if aliases.rule_of(champion) not in (None, DEFAULT_RULE):
        with suppress(InputError):  # a champion whose rule cannot be read is then not replaced
            rule = load_model(f"models:/{name}/{champion.version}").threshold_settings.rule
    if not rule:
        return settings
    settings = settings.model_copy(update=rule)
    screen.fact(
        "Threshold rule",
        f"The champion's is kept: the {rule_name(settings)}. For the best F1, pass --beta 1.",
    )
    return settings
