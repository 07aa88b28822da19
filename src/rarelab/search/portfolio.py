"""The fixed policies that open each stage, before Optuna proposes any.

The models in portfolio.json were learnt offline, by experiments/portfolio. Of those that add most
to a blend, the ones that are quick on many rows come first. Those that learn several classes
together are listed apart, with a model of each family first.
"""

import json
from functools import cache
from importlib.resources import files
from typing import Any

from rarelab.columns.classes import ALL_CLASSES
from rarelab.dimensions import Params
from rarelab.search.space import SearchSpace
from rarelab.training.policy import Policy

_FAST_CLASSIFIERS = ("lightgbm", "xgboost", "logistic", "decision_tree")
_FAST_SETTINGS = {"learning_rate": 0.15, "num_leaves": 12, "max_depth": 4, "depth": 4}
_SIZE_FACTORS = (0.5, 0.25, 2)


@cache
def _learnt_models(are_multiclass: bool) -> list[dict[str, Any]]:
    stored = json.loads(files(__package__).joinpath("portfolio.json").read_bytes())
    return stored["multiclass" if are_multiclass else "policies"]


def default_samplers(space: SearchSpace) -> list[Policy]:
    """List the baseline, which is always scored, and each sampler. The cheap ones come first."""
    names = sorted(space.samplers, key=lambda name: "sample_size" not in space.spaces[name])
    if space.of_class and not space.is_large:  # each of many classes may have time for only one
        names.sort(key=lambda name: name != "cssmc")
    return [_with_fast_classifier(space, name, {}) for name in dict.fromkeys(["none", *names])]


def other_sizes(space: SearchSpace) -> list[Policy]:
    """List hard negatives at other sizes: they are the likeliest to lose nothing on few rows."""
    usual = space.spaces["hard_negative"]["sample_size"].default
    sizes = [{"sample_size": round(factor * usual)} for factor in _SIZE_FACTORS]
    policies = [_with_fast_classifier(space, "hard_negative", size) for size in sizes]
    return [policy for policy in policies if space.allows(policy)]


def models(space: SearchSpace) -> list[Policy]:
    """List the learnt models, and any classifier that they lack, on all rows."""
    listed = _learnt_models(space.of_class == ALL_CLASSES)
    learnt = [entry for entry in listed if entry["classifier"] in space.classifiers]
    covered = {entry["classifier"] for entry in learnt}
    lacking = [{"classifier": n, "settings": {}} for n in space.classifiers if n not in covered]
    is_narrowed = len(learnt) < len(listed)  # the user then asked for each by name
    entries: list[Any] = lacking + learnt if is_narrowed else learnt + lacking
    return [space.policy("none", entry["classifier"], {}, entry["settings"]) for entry in entries]


def _with_fast_classifier(space: SearchSpace, sampler: str, settings: Params) -> Policy:
    chosen = [name for name in _FAST_CLASSIFIERS if name in space.classifiers]
    classifier, shape = (chosen or space.classifiers)[0], space.shape
    if space.is_large:  # oversampling to 1:1 would double the table
        settings = {"ratio": 3 * shape.minority / shape.majority} | settings
    # Boosting diverges on a long table with rare positives, unless its penalty is strong.
    fast = _FAST_SETTINGS | {"reg_lambda": 10 if space.is_large else 3}
    return space.policy(sampler, classifier, settings, fast)
