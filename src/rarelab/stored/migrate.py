"""Upgrading what earlier releases stored. No other file knows that there were older formats.

Each function takes the stored JSON of one format to that of the next, and says what differed.
"""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rarelab.columns.kinds import Kind
from rarelab.columns.names import names_a_birth
from rarelab.config import FORMAT_VERSION
from rarelab.errors import FLAWS, OtherTableError
from rarelab.plan.plan import Plan, Precedent
from rarelab.plan.splitting.auto_split import SplitChoice
from rarelab.plan.table import Table
from rarelab.runtime.cells import as_text, loose_key
from rarelab.runtime.model import Json
from rarelab.runtime.recipe import Recipe
from rarelab.runtime.zones import is_name, zones_of
from rarelab.samplers.view import evenly_spaced
from rarelab.sources.parquet import ParquetTable, is_parquet
from rarelab.training.threshold import DEFAULT_RULE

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
    values, in 4; a `history` in 6; a column's `direction` in 7; its `is_cyclic` in 8; the
    `effective_rows` of a card and a profile in 10; a column's `is_id` and a fit's `kept` columns
    in 11; and a card's `learnt_until` in 12. Format 13 changed only what a config may hold,
    and 14 added what a model of several classes needs.
    """
    steps: Steps = [
        (1, lambda model: _model_of_format_1(model, *read_run())),
        (4, _with_size_of_test),
        (7, _with_whole_hashes),
        (8, _model_of_format_8),
        (9, _model_of_format_9),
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
    if profile := model["profile"]:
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


def _model_of_format_9(model: Json) -> Json:
    """Up to format 9, a time with a zone's name, such as EST, was read as it was written.

    From format 4 on, a column tells whether its training times can have had such a name.
    """
    tells = model["format_version"] >= 4
    return model | {
        "columns": [_as_written(column, tells) for column in model["columns"]],
        "history": model["history"] and _recipe_of_format_9(model["history"]),
    }


def _as_written(column: Any, tells_of_offsets: bool = False) -> Any:
    if not (isinstance(column, dict) and column["kind"] == "date"):
        return column
    had_no_names = tells_of_offsets and column.get("has_offsets") is not False
    return column if had_no_names else column | {"ignores_zone_names": True}


def _recipe_of_format_9(recipe: Json) -> Json:
    clock = recipe["clock"] | {"column": _as_written(recipe["clock"]["column"])}
    return recipe | {"clock": clock, "columns": [*map(_as_written, recipe["columns"])]}


def plan(stored: Json) -> Json:
    steps: Steps = [(9, _plan_of_format_9), (11, _plan_of_format_11), (13, _plan_of_format_13)]
    return _upgraded(stored, steps)


def _plan_of_format_13(plan: Json) -> Json:
    """Up to format 13, every label was binary."""
    labels = plan["labels"]
    values = [labels["negative"], labels["positive"]]
    return plan | {"labels": {"values": values, "classes": labels["classes"]}}


def _plan_of_format_11(plan: Json) -> Json:
    """Up to format 11, a table had to have every label."""
    return plan | {"unlabelled": None}


def _plan_of_format_9(plan: Json) -> Json:
    """Format 9 read zones as its models did, and its means over windows could hold a residue.

    Its models read a missing cell as a level such as NA. No training row had such a cell, so
    new models need not.
    """
    columns = [_as_written(column, tells_of_offsets=True) for column in plan["schema"]["columns"]]
    columns = [{k: v for k, v in column.items() if k != "missing_level"} for column in columns]
    features = plan["recipe"]["features"] if plan["recipe"] else []
    means = {feature["name"] for feature in features if feature["column"]}
    digests = {name: sum_ for name, sum_ in plan["cells"]["columns"].items() if name not in means}
    return plan | {
        "cells": plan["cells"] | {"columns": digests},
        "kinds": {name: _as_written(kind) for name, kind in plan["kinds"].items()},
        "roles": plan["roles"] | {"time": _as_written(plan["roles"]["time"])},
        "schema": plan["schema"] | {"columns": columns},
        "recipe": plan["recipe"] and _recipe_of_format_9(plan["recipe"]),
        "notices": [n for n in plan["notices"] if not n["code"].startswith("levels_read")],
    }


def precedent_of_study(header: Json) -> Precedent | None:
    """Up to format 8, a study stored digests in place of its plan, and from 8 its split's choice.

    Its plan is made again. Returns None for a study that has not begun.
    """
    if "the table" not in header:
        return None
    check = partial(_refuse_other_table, header["format_version"], _plan_id(header))
    return Precedent(split_choice=SplitChoice(**header.get("split", {})), check=check)


def precedent_of_run(version: int, digest: str, history_file: Json | None) -> Precedent:
    """Up to format 8, a run stored its table's digest and its recipe in place of its plan.

    Its config names any column that was chosen for the split, so none is chosen now.
    """
    stored = history_file and _recipe_of_format_9(_recipe_of_format_8(history_file["recipe"]))
    recipe = Recipe.from_json(stored) if stored else None
    check = partial(_refuse_other_table, version, digest)
    return Precedent(recipe=recipe, split_choice=SplitChoice(), check=check)


def _plan_id(header: Json) -> str:
    return f"{header['the table']}-{header['the folds']}"


def _refuse_other_table(version: int, digests: str, plan: Plan, table: Table) -> None:
    """Refuse a plan with other digests, unless that format may have read the same table otherwise.

    Formats 1 to 4 read many columns and dealt groups in other ways. Up to format 7, splits in time
    kept other rows near the label's delay. Up to format 8, a recipe had other defaults.
    """
    sample = table.frame.iloc[evenly_spaced(np.arange(len(table.frame)), 1_000)]
    time = plan.roles.time
    may_differ = (
        version <= 4
        or (
            time
            and (version <= 7 or plan.recipe or _was_read_otherwise(sample[time["name"]], time))
        )
        or ((path := table.name.location.path) and _file_was_read_otherwise(path))
        or any(_was_read_otherwise(cells, plan.kinds[name]) for name, cells in sample.items())
    )
    if not (plan.id.startswith(digests) or may_differ):
        raise OtherTableError(f"its rows or folds had the digest {digests}, and now have {plan.id}")


def _file_was_read_otherwise(path: Path) -> bool:
    """Up to format 8, a workbook's merged cells were empty, and binary text was left out."""
    if path.is_dir() or (path.is_file() and is_parquet(path)):
        return any("binary" in str(kind) for kind in ParquetTable.open(path, 1).schema.types)
    return path.suffix.lower().startswith(".xls")


def _was_read_otherwise(cells: pd.Series, kind: Kind) -> bool:
    """Up to format 8, whole numbers from 2^53 on were rounded, and zones' names were ignored.

    Names told less of what is a birth, a serial day or an amount, amounts had no units, and an
    epoch or a month was a plain number.
    """
    name, text = str(cells.name), as_text(cells)
    if text.str.fullmatch(r"\d{16,}").any():
        return True
    if isinstance(kind, str) or kind["kind"] not in ("date", "number"):
        return False
    if "period" in kind or "units_a_day" in kind:
        return True
    is_serial = text.dropna().str.fullmatch(r"\d{5}(\.\d+)?").all()
    if kind["kind"] == "date":
        return is_serial or names_a_birth(name) or any(map(is_name, zones_of(cells)))
    was_no_number = text.str.fullmatch(r"0\d+").any() or len(kind.get("marks", [])) > 2
    was_an_id = text.is_unique and text.str.fullmatch(r"\D?\d+").all()
    return bool(is_serial or was_no_number or was_an_id)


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
        return trial | {"plan_id": _plan_id(study_header)}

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


def version_tags(tags: dict[str, str], card: str) -> dict[str, str]:
    """Upgrade a registered version's tags, from its card.

    Only the card named the threshold rule in format 1, and a flaw up to format 7. Until then,
    every rule but the default had to be given.
    """
    upgraded = {}
    if rule := tags.get("threshold_rule") or next(
        iter(re.findall(r"for the (.+?): out of fold", card)), None
    ):
        upgraded = {"threshold_rule": rule, "threshold_rule_given": str(rule != DEFAULT_RULE)}
    if flaws := [code for code in FLAWS if f"**Warning ({code}):**" in card]:
        upgraded["flaw"] = flaws[0]
    return upgraded | tags
