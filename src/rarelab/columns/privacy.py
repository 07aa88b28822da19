"""Keeping out of a model the levels and words that belong to few rows, or to few people."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from rarelab.columns.names import names_a_person
from rarelab.columns.schema import Schema
from rarelab.errors import UNSHARED_ROLE, InputError, listing
from rarelab.runtime.columns import Column, places
from rarelab.samplers.view import evenly_spaced

_LEAST_ROWS, _LEAST_ROWS_OF_A_TINY_TABLE = 10, 4
# With fewer values than the first, a column names kinds or places, and not people.
_LEAST_OWNERS, _SHARING_OWNERS = 20, (2, 5)
_TEXT_ROWS = 50_000
_E_MAIL = re.compile(r"\S@\S+\.\w")


def owner_columns(frame: pd.DataFrame, named: list[str], ordinary: list[str]) -> list[str]:
    """List the columns that say whose a row is.

    That is the one with the most values among the `named` groups and entities, and any whose name
    says so, unless the user has called it `ordinary`.
    """
    personal = [name for name in frame.columns if names_a_person(name) and name not in ordinary]
    counts = {name: _count_values(frame[name]) for name in [*named, *personal]}
    owners = [*sorted(named, key=lambda name: -counts[name])[:1], *personal]
    return [name for name in dict.fromkeys(owners) if counts[name] >= _LEAST_OWNERS]


def with_shared_values(
    schema: Schema,
    values: np.ndarray,
    frame: pd.DataFrame,
    train: np.ndarray,
    owners: list[str],
    ordinary: list[str],
) -> tuple[Schema, np.ndarray]:
    """Keep only the levels and words that many training rows and owners share.

    Returns the schema, and the frame's encoded `values` to match.
    """
    codes = {name: pd.factorize(frame[name].iloc[train])[0] for name in owners}
    columns, blocks, roles = [], [], dict(schema.roles)
    for column, place in zip(schema.columns, places(schema.columns), strict=True):
        name, block, shared = column["name"], values[:, place], column
        if column["kind"] in ("category", "text"):
            # A machine may be its own category, but a person may not.
            is_exempt = name in ordinary or not names_a_person(name)
            others = [
                owner_codes
                for owner, owner_codes in codes.items()
                if owner != name or not is_exempt
            ]
            shared = _shared(column, block[train].astype(np.int64), others)
        if [] in (shared.get("levels"), shared.get("words")) and name not in ordinary:
            roles[name] = UNSHARED_ROLE
            continue
        columns.append(shared)
        blocks.append(block if shared == column else Schema([shared]).encode(frame))
    if columns == schema.columns:
        return schema, values
    if not columns:
        names = [name for name, role in roles.items() if role == UNSHARED_ROLE]
        raise InputError(
            f"No column is left to learn from, because the values of {listing(names)} each belong "
            "to a few rows or people, and a model may not hold those. Add columns whose values "
            "many rows share."
        )
    return replace(schema, columns=columns, roles=roles), np.hstack(blocks)


def _shared(column: Column, codes: np.ndarray, owners: list[np.ndarray]) -> Column:
    """Thin out a column's levels or words. `codes` has those of each training row."""
    rows, is_text = np.arange(len(codes)), column["kind"] == "text"
    known = column["words"] if is_text else column["levels"]
    if is_text:  # its words are numbered from 1
        rows = evenly_spaced(rows, _TEXT_ROWS)
    value_codes = codes[rows].ravel() - is_text
    is_known = (value_codes >= 0) & (value_codes < len(known))
    rows, value_codes = np.repeat(rows, codes.shape[1])[is_known], value_codes[is_known]
    least = np.clip(len(codes) // 50, _LEAST_ROWS_OF_A_TINY_TABLE, _LEAST_ROWS)
    is_shared = np.bincount(value_codes, minlength=len(known)) >= least
    for owner in owners:
        # A row without an owner is taken to be another's each time.
        owner_codes = np.where(owner[rows] < 0, owner.max() + 1 + rows, owner[rows])
        sharing = np.bincount(
            pd.unique(owner_codes * len(known) + value_codes) % len(known), minlength=len(known)
        )
        is_shared &= sharing >= np.clip(owner.max() // _LEAST_OWNERS, *_SHARING_OWNERS)
    kept = [
        value
        for value, keep in zip(known, is_shared, strict=True)
        if keep and not _E_MAIL.search(value)
    ]
    return column | {"words": kept} if is_text else column | {"levels": kept}


def _count_values(cells: pd.Series) -> int:
    try:
        return cells.nunique()
    except (TypeError, NotImplementedError):  # nested cells, in a column that is dropped
        return 0
