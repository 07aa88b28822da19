"""The policies that open every search: a turn for each sampler, and a varied set of models."""

from itertools import chain, zip_longest

from rarelab.model.dimensions import Params
from rarelab.model.policy import Policy
from rarelab.tuning.space import SearchSpace

# With few positives, which family of models suits a table matters more than its tuning.
_PRESETS: list[tuple[str, Params]] = [
    ("lightgbm", {"num_leaves": 16, "reg_lambda": 1, "colsample_bytree": 1.0}),
    ("xgboost", {"reg_lambda": 2}),
    ("logistic", {"kernel": "rbf", "C": 0.3}),
    ("lightgbm", {"extra_trees": True, "learning_rate": 0.08, "reg_lambda": 1}),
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
    shape = space.shape
    main = "lightgbm" if "lightgbm" in space.classifiers else space.classifiers[0]
    wishes = {}
    if shape.rows > _LARGE_ROWS or shape.cells > _LARGE_CELLS:
        wishes["ratio"] = 3 * shape.minority / shape.majority  # 1:1 would double a large table
    turns = [space.policy(sampler, main, wishes) for sampler in space.samplers]

    # Hard negatives cost no accuracy where they are a small part of a large table.
    thinned = shape.rows > _LARGE_ROWS and shape.majority > 30 * shape.minority
    preferred = ["hard_negative", "none"] if thinned else ["none"]
    sampler = next(name for name in [*preferred, *space.samplers] if name in space.samplers)
    presets = _PRESETS + [(name, {}) for name in space.classifiers if name not in dict(_PRESETS)]
    if shape.rows > _LARGE_ROWS and not thinned:  # a forest would cost ten boosted trials
        presets = [preset for preset in presets if preset[0] not in _FORESTS]
    varied = [
        space.policy(sampler, classifier, wishes, settings)
        for classifier, settings in presets
        if classifier in space.classifiers
    ]
    mixed = chain(turns, varied) if samplers_first else chain(*zip_longest(turns, varied))
    policies = [space.policy("none", main), *filter(None, mixed)]
    return [policy for place, policy in enumerate(policies) if policy not in policies[:place]]
