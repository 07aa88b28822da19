"""The fixed policies that open each stage, before Optuna proposes any.

The models in portfolio.json were learnt offline, by experiments/portfolio.
"""

import json
from functools import cache
from importlib.resources import files
from typing import Any

from rarelab.dimensions import Params
from rarelab.search.space import SearchSpace
from rarelab.training.policy import Policy

_FAST_CLASSIFIERS = ("lightgbm", "xgboost", "logistic", "decision_tree")
_FAST_SETTINGS = {"learning_rate": 0.15, "num_leaves": 12, "max_depth": 4, "depth": 4}
# Sizes as multiples of the sampler's default, so that the score can be drawn against the rows.
_OTHER_SIZES = [("hard_negative", 0.4), ("hard_negative", 2), ("random_under", 0.4)]


@cache
def _learnt_models() -> list[dict[str, Any]]:
    return json.loads(files(__package__).joinpath("portfolio.json").read_bytes())["policies"]


def default_samplers(space: SearchSpace) -> list[Policy]:
    """List the baseline, which is always scored, and each sampler. The cheap ones come first."""
    names = sorted(space.samplers, key=lambda name: "sample_size" not in space.spaces[name])
    return [_with_fast_classifier(space, name, {}) for name in dict.fromkeys(["none", *names])]


def other_sizes(space: SearchSpace) -> list[Policy]:
    sizes = [
        (name, round(factor * space.spaces[name]["sample_size"].default))
        for name, factor in _OTHER_SIZES
        if name in space.samplers
    ]
    return [_with_fast_classifier(space, name, {"sample_size": size}) for name, size in sizes]


def models(space: SearchSpace, sampled: Policy) -> list[Policy]:
    """List the learnt models, and any classifier that they lack, with the sampler of `sampled`."""
    learnt = [entry for entry in _learnt_models() if entry["classifier"] in space.classifiers]
    covered = {entry["classifier"] for entry in learnt}
    lacking = [{"classifier": n, "settings": {}} for n in space.classifiers if n not in covered]
    is_narrowed = len(learnt) < len(_learnt_models())  # the user then asked for each by name
    entries: list[Any] = lacking + learnt if is_narrowed else learnt + lacking
    policies = [space.policy("none", each["classifier"], {}, each["settings"]) for each in entries]
    return [policy.with_sampler_of(sampled) for policy in policies]


def _with_fast_classifier(space: SearchSpace, sampler: str, settings: Params) -> Policy:
    chosen = [name for name in _FAST_CLASSIFIERS if name in space.classifiers]
    classifier, shape = (chosen or space.classifiers)[0], space.shape
    if space.is_large:  # oversampling to 1:1 would double the table
        settings = {"ratio": 3 * shape.minority / shape.majority} | settings
    # Boosting diverges on a long table with rare positives, unless its penalty is strong.
    own = _FAST_SETTINGS | {"reg_lambda": 10 if space.is_large else 3}
    return space.policy(sampler, classifier, settings, own)
