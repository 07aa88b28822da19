"""The policies that open every search: a turn for each sampler, and a varied set of models."""

from itertools import chain, zip_longest

from rarelab.model.dimensions import Params
from rarelab.model.policy import Policy
from rarelab.tuning.space import SearchSpace

# With few positives, which family of models suits a table matters more than its tuning.
_PRESETS: list[tuple[str, Params]] = [
    ("lightgbm", {"num_leaves": 16, "reg_lambda": 1, "colsample_bytree": 1.0}),
    ("xgboost", {"reg_lambda": 2}),
    ("lightgbm", {"pairs": True, "num_leaves": 16, "reg_lambda": 1, "colsample_bytree": 0.4}),
    ("logistic", {"kernel": "rbf", "C": 0.3}),
    ("lightgbm", {"extra_trees": True, "learning_rate": 0.12, "reg_lambda": 1}),
    ("mlp", {"alpha": 0.003, "learning_rate": 0.008}),
    ("extra_trees", {}),
    ("logistic", {"C": 0.05}),
    ("random_forest", {}),
]
_FORESTS = ("extra_trees", "random_forest")
_LARGE_ROWS = 20_000
_LARGE_CELLS = 1_000_000


def first_round(space: SearchSpace, samplers_first: bool) -> list[Policy]:
    """The baseline leads, even where the user's samplers leave out `none`."""
    main = "lightgbm" if "lightgbm" in space.classifiers else space.classifiers[0]
    turns = [space.policy(sampler, main, _sampler_wishes(space)) for sampler in space.samplers]
    varied = varied_models(space)
    mixed = chain(turns, varied) if samplers_first else chain(*zip_longest(turns, varied))
    policies = [space.policy("none", main), *filter(None, mixed)]
    return [policy for place, policy in enumerate(policies) if policy not in policies[:place]]


def varied_models(space: SearchSpace) -> list[Policy]:
    is_large = space.shape.rows > _LARGE_ROWS
    # Hard negatives cost no accuracy where they are a small part of a large table.
    is_thinned = is_large and space.shape.majority > 30 * space.shape.minority
    preferred = ["hard_negative", "none"] if is_thinned else ["none"]
    sampler = next(name for name in [*preferred, *space.samplers] if name in space.samplers)
    presets = _PRESETS + [(name, {}) for name in space.classifiers if name not in dict(_PRESETS)]
    if is_large and not is_thinned:  # a forest would cost ten boosted trials
        presets = [preset for preset in presets if preset[0] not in _FORESTS]
    return [
        space.policy(sampler, classifier, _sampler_wishes(space), settings)
        for classifier, settings in presets
        if classifier in space.classifiers
    ]


def _sampler_wishes(space: SearchSpace) -> Params:
    """Oversampling to 1:1 would double a large table."""
    shape = space.shape
    is_large = shape.rows > _LARGE_ROWS or shape.cells > _LARGE_CELLS
    return {"ratio": 3 * shape.minority / shape.majority} if is_large else {}
