"""A plan as JSON text, for a study and for a run."""

import base64
import io
import json
import zlib
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from rarelab.columns.labels import Labels
from rarelab.columns.schema import Schema
from rarelab.config import FORMAT_VERSION
from rarelab.errors import Notice
from rarelab.plan.digests import CellDigests
from rarelab.plan.folds import Folds
from rarelab.plan.labelled import Unlabelled
from rarelab.plan.plan import Plan
from rarelab.plan.reducing.reduction import KeptRows
from rarelab.plan.roles import Roles
from rarelab.plan.splitting.auto_split import SplitChoice
from rarelab.plan.splitting.sides import Pools
from rarelab.plan.splitting.splitter import Split
from rarelab.plan.splitting.time_cut import Delay, TimeCut
from rarelab.runtime.model import Json
from rarelab.runtime.recipe import Recipe
from rarelab.stored import migrate


def plan_as_text(plan: Plan) -> str:
    return json.dumps({"format_version": FORMAT_VERSION, **vars(plan)}, default=_as_json)


def plan_from_text(text: str) -> Plan:
    stored = migrate.plan(json.loads(text, object_hook=_array_or_dict))
    del stored["format_version"]
    labels, folds = stored["labels"], stored["folds"]
    splits = {name: [Split(**split) for split in folds[name]] for name in ("shared", "fresh")}
    parts: Json = {
        "cells": CellDigests(**stored["cells"]),
        "labels": Labels(**labels | {"classes": frozenset(labels["classes"])}),
        "roles": Roles(**stored["roles"]),
        "schema": Schema(**stored["schema"]),
        "recipe": stored["recipe"] and Recipe.from_json(stored["recipe"]),
        "kept": stored["kept"] and _kept_rows(stored["kept"]),
        "split_choice": SplitChoice(**stored["split_choice"]),
        "split": Split(**stored["split"]),
        "folds": Folds(**folds | splits),
        "unlabelled": stored["unlabelled"] and Unlabelled(**stored["unlabelled"]),
        "notices": [Notice(**notice) for notice in stored["notices"]],
    }
    return Plan(**stored | parts)


def _kept_rows(stored: Json) -> KeptRows:
    rule = stored["rule"]
    sides = (
        TimeCut(**rule | {"delay": Delay(**rule["delay"])}) if "delay" in rule else Pools(**rule)
    )
    return KeptRows(sides, stored["numbers"], stored["chances"])


def _as_json(part: Any) -> Any:
    if is_dataclass(part):
        return vars(part)
    if isinstance(part, frozenset):
        return sorted(part, key=str)
    # The steps between ascending row numbers compress far better than the numbers do.
    steps = np.diff(part, prepend=part.dtype.type(0)) if part.dtype.kind == "i" else part
    np.save(file := io.BytesIO(), steps, allow_pickle=False)
    return {"$array": base64.b64encode(zlib.compress(file.getvalue(), 1)).decode()}


def _array_or_dict(item: Json) -> Any:
    if list(item) != ["$array"]:
        return item
    steps = np.load(io.BytesIO(zlib.decompress(base64.b64decode(item["$array"]))))
    return steps.cumsum(dtype=steps.dtype) if steps.dtype.kind == "i" else steps
