"""Upgrading what earlier releases stored. No other file knows that there were older formats.

Each function takes the stored JSON of one format to that of the next, and says what differed.
"""

from collections.abc import Callable
from typing import Any

from rarelab.runtime.cells import loose_key
from rarelab.runtime.model import Json
from rarelab.settings import FORMAT_VERSION

Steps = list[tuple[int, Callable[[Json], Json]]]  # each with the last format that needs it
# What a test is taken to have had where a card has neither its size nor any rates.
_FEW_POSITIVES = 10


def _upgraded(stored: Json, steps: Steps) -> Json:
    if (newer := stored["format_version"]) > FORMAT_VERSION:
        raise ValueError(f"Its format {newer} needs a newer RareLab.")
    for version, step in steps:
        if stored["format_version"] <= version:
            stored = step(stored)
    return stored | {"format_version": FORMAT_VERSION}


def _renamed(stored: Json, **new_names: str) -> Json:
    return {new_names.get(name, name): value for name, value in stored.items()}


def model(stored: Json, read_run: Callable[[], tuple[Json, dict[str, float]]]) -> Json:
    """Upgrade a model. `read_run` gives the settings and the metrics of the run that made it.

    No step changes a score. What a format added to a model is an option that earlier ones lack:
    a `profile` in format 2; a column's `keeps_infinity` and `any_script`, and a fit's `typical`
    values, in 4; a `history` in 6; a column's `direction` in 7; and its `is_cyclic` in 8.
    """
    steps: Steps = [
        (1, lambda model: _model_of_format_1(model, *read_run())),
        (4, _with_size_of_test),
        (7, _with_whole_hashes),
        (8, _model_of_format_8),
    ]
    return _upgraded(stored, steps)


def _model_of_format_1(model: Json, settings: Json, metrics: dict[str, float]) -> Json:
    """Format 1 left the settings and the card with the run, and listed no classes.

    A fit had no words, and kept its pairs with its classifier.
    """
    for member in model["members"]:
        for fit in member["models"]:
            fit.setdefault("word_weights", [])
            if (pairs := fit["classifier"].pop("pairs", None)) is not None:
                fit["pairs"] = pairs
    prefix = "blend_test_" if len(model["members"]) > 1 else "test_"
    test = {name.removeprefix(prefix): v for name, v in metrics.items() if name.startswith(prefix)}
    negative, positive = model["labels"]
    classes = None if negative == f"not {positive}" else [loose_key(negative), loose_key(positive)]
    return {
        "settings": settings,
        "card": {"test": test},
        "classes": classes,
        "profile": None,
    } | model


def _with_size_of_test(model: Json) -> Json:
    """Up to format 4, a card did not count its test rows. Its rates suggest how many there were."""
    card, settings = model["card"], model["settings"]
    rows, positives = card.get("rows", 0) * settings.get("test_size", 0), _FEW_POSITIVES
    if card.get("recall"):
        rate = min(card["alert_rate"] * card["precision"] / card["recall"], 1)
        negatives = (1 - rate) * settings.get("negative_rate", 1)
        positives = max(rows * rate / (rate + negatives), 1)
    return model | {"card": {"test_rows": rows, "test_positives": positives} | card}


def _with_whole_hashes(model: Json) -> Json:
    """Up to format 7, a training row's hash was whole, and of its history columns too."""
    whole = {"hash_shift": 0, "hashes_cover_history": bool(model.get("history"))}
    return model | {"profile": model["profile"] and model["profile"] | whole}


def _model_of_format_8(model: Json) -> Json:
    """Up to format 8, a "gap" was also a missing cell, and a member's fits were its "models".

    The facts about the row hashes lay loose in the profile.
    """

    def column(stored: Any) -> Any:
        return _renamed(stored, gap_values="na_values") if isinstance(stored, dict) else stored

    members = [_renamed(member, models="fits") for member in model["members"]]
    for member in members:
        member["fits"] = [_renamed(fit, gap_codes="missing_codes") for fit in member["fits"]]
    if (profile := model["profile"]) and "hash_shift" in profile:
        profile["hashes"] = {
            "least": profile["hashes"],
            "shift": profile["hash_shift"],
            "hashed_share": profile["hashed_share"],
            "duplicate_share": profile["duplicate_share"],
            "cover_history": profile.get("hashes_cover_history", False),
        }
    return model | {
        "columns": [*map(column, model["columns"])],
        "costs": model.get("costs") and [*map(column, model["costs"])],
        "history": model.get("history") and _recipe_of_format_8(model["history"]),
        "members": members,
        "card": model["card"] | {"top_k": model["settings"].get("top_k")},
    }


def recipe(stored: Json) -> Json:
    """Upgrade the content of a run's history.json, and return its recipe."""
    steps: Steps = [(8, lambda file: {**file, "recipe": _recipe_of_format_8(file["recipe"])})]
    upgraded: Json = _upgraded(stored, steps)["recipe"]
    return upgraded


def _recipe_of_format_8(recipe: Json) -> Json:
    """Up to format 8, a "gap" was also a label's delay."""
    columns = [_renamed(column, gap_values="na_values") for column in recipe["columns"]]
    clock = recipe["clock"] | {
        "column": _renamed(recipe["clock"]["column"], gap_values="na_values")
    }
    return _renamed(recipe, gap="label_delay") | {"columns": columns, "clock": clock}


def trial(stored: Json, study_header: Json) -> Json:
    """Upgrade a trial of the study that has this header."""

    def with_plan_id(trial: Json) -> Json:
        """Up to format 8, only the study named the rows and folds, by a digest of each."""
        return {"plan_id": f"{study_header['the table']}-{study_header['the folds']}"} | trial

    steps: Steps = [(1, _trial_of_format_1), (8, _with_bins_named), (8, with_plan_id)]
    return _upgraded(stored, steps)


def _trial_of_format_1(trial: Json) -> Json:
    """Format 1 had `offsets` to estimate the folds that a trial never ran, and no `first_fold`."""
    outcome = {name: value for name, value in trial["outcome"].items() if name != "offsets"}
    for first in outcome["folds"][:1]:
        outcome.setdefault("first_fold", {name: first[name] for name in ("pr_auc", "roc_auc")})
    return trial | {"outcome": outcome}


def _with_bins_named(trial: Json) -> Json:
    """Up to format 8, an entropy's name did not say its bins.

    An entropy sampler's candidates had its own bins, and all else had ten.
    """

    def renamed(values: Json, bins: str) -> Json:
        bare = ("entropy", "entropy_gap")
        return {f"{name}_{bins}_bins" if name in bare else name: v for name, v in values.items()}

    outcome, bins = trial["outcome"], "own" if "bins" in trial["policy"]["sampler_params"] else "10"
    candidates = [c | {"values": renamed(c["values"], bins)} for c in outcome["candidates"]]
    changes = {"subset": renamed(outcome["subset"], "10"), "candidates": candidates}
    return trial | {"outcome": outcome | changes}
