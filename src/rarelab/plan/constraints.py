"""Monotone constraints: the columns with which the probability may only rise, or only fall."""

from rarelab.columns.kinds import Kind
from rarelab.columns.names import find_columns
from rarelab.errors import InputError, listing
from rarelab.runtime.columns import Column
from rarelab.runtime.recipe import Recipe

_ORDERED = ("number", "date", "duration")
# How a history feature moves as the row's own cell rises. A mean is of earlier rows alone.
_FOLLOWS = {"ratio": 1, "difference": 1, "days from": -1}


def with_directions(
    kinds: dict[str, Kind], increasing: list[str], decreasing: list[str], recipe: Recipe | None
) -> dict[str, Kind]:
    """Give each constrained column its direction, and so each history column that is made of it."""
    directions: dict[str, int] = {}
    for option, given, direction in (
        ("--increasing", increasing, 1),
        ("--decreasing", decreasing, -1),
    ):
        names = find_columns(given, list(kinds), option)
        for name in names:
            _check_kind(name, kinds[name], option)
        if both := [name for name in names if name in directions]:
            raise InputError(
                f"{listing(both)} cannot be both --increasing and --decreasing. Choose one of them."
            )
        directions |= dict.fromkeys(names, direction)
    if recipe:
        directions |= _of_history(directions, recipe)
    return {
        name: kind | {"direction": directions[name]}
        if name in directions and isinstance(kind, dict)
        else kind
        for name, kind in kinds.items()
    }


def _check_kind(name: str, kind: Kind, option: str) -> None:
    if isinstance(kind, str):
        raise InputError(
            f"{option} cannot include {name!r}, because the model does not learn from that column "
            f"({kind}). Leave it out of {option}."
        )
    if kind["kind"] not in _ORDERED:
        raise InputError(
            f"{option} cannot include {name!r}, which is read as a {kind['kind']} and so has no "
            f"order. Write its values as numbers or dates. Or leave it out of {option}."
        )


def _of_history(directions: dict[str, int], recipe: Recipe) -> dict[str, int]:
    followers = {}
    for feature in recipe.features:
        if feature.column in directions and feature.measure in _FOLLOWS:
            followers[feature.name] = directions[feature.column] * _FOLLOWS[feature.measure]
            if directions.get(feature.name, followers[feature.name]) != followers[feature.name]:
                raise InputError(
                    f"The constraint on {feature.name!r} contradicts that on {feature.column!r}, "
                    "from which it is computed. Leave one of them out."
                )
    return followers


def constrained_names(columns: list[Column], direction: int) -> list[str]:
    return [column["name"] for column in columns if column.get("direction") == direction]
