"""What the trials say of clusters, sample size, bins and epsilon, and no more than that."""

from rarelab.evaluation.effects import SettingEffect
from rarelab.measures.curve import TITLES
from rarelab.settings import SearchSettings
from rarelab.wording import counted, joined

_CANNOT_TELL = (
    "The trials cannot tell whether it matters.",
    "The trials cannot tell the effect of {}.",
)
# Each effect in full, and in brief with {} for the settings that have it.
_EFFECTS = {
    "higher is better": ("Higher values score better.", "Higher is better for {}."),
    "lower is better": ("Lower values score better.", "Lower is better for {}."),
    "no detectable effect": ("It has no detectable effect.", "No effect is detectable for {}."),
    "cannot tell": _CANNOT_TELL,
    "too few trials": _CANNOT_TELL,
}


def in_full(effect: SettingEffect, settings: SearchSettings, job: str) -> str:
    """Say what one setting does, with the figures behind that."""
    if effect.sampler is None or effect.tried is None:
        return "No trial used it, so its effect is unknown."
    if effect.effect == "not varied":
        return f"It was fixed at {_value(effect.best)}, so its effect is unknown."
    said, trials = (
        [_EFFECTS[effect.effect][0]],
        f"{counted(effect.trials, 'trial')} of {effect.sampler}",
    )
    if effect.change:
        low, high = map(_value, effect.tried)
        said.append(
            f"In {trials}, going from {low} to {high} changes {TITLES[settings.metric]} "
            f"by {effect.change}."
        )
    else:
        said.append(f"It had only {trials}.")
    if _has_best_value(effect):
        said.append(f"The best trial had {_value(effect.best)}.")
    return " ".join(said + _what_might_tell([effect], settings, job))


def in_brief(effects: list[SettingEffect], settings: SearchSettings, job: str) -> str:
    """Say in one sentence for each kind of effect which settings have it, and in which sampler."""
    by_sentence: dict[str, dict[str | None, list[str]]] = {
        brief: {} for _, brief in _EFFECTS.values()
    }
    for effect in effects:
        name = effect.setting
        if effect.sampler is None:
            sentence = "No trial used {}."
        elif effect.effect == "not varied":
            sentence, name = "You fixed {}.", f"{name} at {_value(effect.best)}"
        else:
            sentence = _EFFECTS[effect.effect][1]
            name += f" (best {_value(effect.best)})" if _has_best_value(effect) else ""
        by_sentence.setdefault(sentence, {}).setdefault(effect.sampler, []).append(name)
    said = [sentence.format(_by_sampler(names)) for sentence, names in by_sentence.items() if names]
    return " ".join(said + _what_might_tell(effects, settings, job))


def _by_sampler(names: dict[str | None, list[str]]) -> str:
    parts = [joined(own) + (f" in {sampler}" if sampler else "") for sampler, own in names.items()]
    return ", and ".join(parts)


def _has_best_value(effect: SettingEffect) -> bool:
    """Without an effect, the best trial's value is a matter of luck."""
    return effect.effect.endswith("is better")


def _what_might_tell(effects: list[SettingEffect], settings: SearchSettings, job: str) -> list[str]:
    if not (times := max(effect.times_as_many or 0 for effect in effects)):
        return []
    if job == "compare":
        return [f"About {times} times as many values might do."]
    limits = {"--time-budget": settings.time_budget, "--n-trials": settings.n_trials}
    flags = " ".join(f"{flag} {times * limit:.0f}" for flag, limit in limits.items() if limit)
    return [f"About {times} times the budget might do: {flags}."]


def _value(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:.3g}"
