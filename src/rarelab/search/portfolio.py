"""The policies that open every search, from portfolio.json.

`policies` were learnt offline, by experiments/portfolio. `sampler_turns` spread CSSMC's and the
entropy sampler's settings over their ranges: `at` is a share of the way from low to high.
"""

import json
from functools import cache
from importlib.resources import files
from typing import Any

from rarelab.dimensions import Interval, Params
from rarelab.search.space import SearchSpace
from rarelab.training.policy import Policy

_LARGE_ROWS = 20_000
_LARGE_CELLS = 1_000_000


@cache
def _portfolio() -> dict[str, Any]:
    return json.loads(files(__package__).joinpath("portfolio.json").read_bytes())


def baseline(space: SearchSpace) -> Policy:
    """It leads every search, even where the user's samplers leave out `none`."""
    return _turn(space, "none", {})


def first_turns(space: SearchSpace) -> list[Policy]:
    """Each sampler at its defaults, under the baseline's classifier."""
    return [_turn(space, sampler, {}) for sampler in space.samplers]


def further_turns(space: SearchSpace) -> list[Policy]:
    turns = []
    for entry in _portfolio()["sampler_turns"]:
        ranges = space.spaces[entry["sampler"]].items()
        spread = {
            k: v.at(entry["at"][k])
            for k, v in ranges
            if k in entry["at"] and isinstance(v, Interval)
        }
        if entry["sampler"] in space.samplers:
            turns.append(_turn(space, entry["sampler"], spread | entry.get("settings", {})))
    return turns


def varied_models(space: SearchSpace) -> list[Policy]:
    """The portfolio, and then any chosen classifier that it lacks."""
    shape = space.shape
    # Hard negatives cost no accuracy where they are a small part of a large table.
    is_thinned = shape.rows > _LARGE_ROWS and shape.majority > 30 * shape.minority
    preferred = ["hard_negative", "none"] if is_thinned else ["none"]
    usual = next(name for name in [*preferred, *space.samplers] if name in space.samplers)
    entries = [
        entry
        for entry in [_portfolio()["baseline"], *_portfolio()["policies"]]
        if entry["classifier"] in space.classifiers
        and entry.get("sampler", usual) in space.samplers
    ]
    listed = {entry["classifier"] for entry in entries}
    entries += [
        {"classifier": name, "settings": {}} for name in space.classifiers if name not in listed
    ]
    return [
        space.policy(
            entry.get("sampler", usual),
            entry["classifier"],
            _modest_ratio(space) | entry.get("sampler_settings", {}),
            entry["settings"],
        )
        for entry in entries
    ]


def _turn(space: SearchSpace, sampler: str, settings: Params) -> Policy:
    classifier = "lightgbm" if "lightgbm" in space.classifiers else space.classifiers[0]
    # It was learnt on short tables. A long one with rare positives needs the default's penalty.
    is_known = classifier == "lightgbm" and space.shape.rows <= _LARGE_ROWS
    own = _portfolio()["baseline"]["settings"] if is_known else {}
    return space.policy(sampler, classifier, _modest_ratio(space) | settings, own)


def _modest_ratio(space: SearchSpace) -> Params:
    """Oversampling to 1:1 would double a large table."""
    shape = space.shape
    is_large = shape.rows > _LARGE_ROWS or shape.cells > _LARGE_CELLS
    return {"ratio": 3 * shape.minority / shape.majority} if is_large else {}
