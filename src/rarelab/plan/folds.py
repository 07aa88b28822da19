"""The rows that trials see, and their folds."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from rarelab.columns.rows import Rows
from rarelab.errors import InputError, Notice
from rarelab.plan.roles import Roles
from rarelab.plan.splitting.splitter import Split, Splitter, without_equal_repeats
from rarelab.sources import limits

# Trials on more rows of a reduced table than this cost more than they tell. The final fit is not
# bound by it.
TRIAL_ROWS = 200_000
# Trials see so many rows, chosen at random, of a long table that is held whole.
RANDOM_TRIAL_ROWS = 300_000
SMALL_CELLS = 200_000
_VERY_FEW_POSITIVES, MANY_POSITIVES = 60, 2_000
MOST_FRESH_REPEATS = 4
_MOST_SHRINKAGE = 6  # of the trials' rows, for a label with many classes


@dataclass(frozen=True)
class Folds:
    """Folds of the trials' rows: `shared` by all trials, and `fresh` for the finalists.

    Each of the `repeats` has `count` shared folds, unless it would equal an earlier one.
    """

    shared: list[Split]
    fresh: list[Split]
    count: int
    repeats: int
    is_by_time: bool
    digest: str

    @classmethod
    def draw(
        cls, train: Rows, splitter: Splitter, count: int | None, repeats: int, seed: int
    ) -> "Folds":
        """Draw the folds. They do not go by time if that has too few periods."""
        if splitter.times is not None and not splitter.has_forward_folds(count):
            splitter = splitter.without_time()
        shared = splitter.folds(count, range(repeats), seed)
        count, splits = sum(split.repeat == 0 for split in shared), list(shared)
        for repeat in range(repeats, repeats + _fresh_repeats(train)):
            with suppress(InputError):  # a search can do without
                splits += splitter.folds(count, range(repeat, repeat + 1), seed)
        return cls(
            shared=shared,
            fresh=without_equal_repeats(splits)[len(shared) :],
            count=count,
            repeats=repeats,
            is_by_time=splitter.times is not None,
            digest=_digest(shared, bool(train.inclusion), seed),
        )


def usual_repeats(train: Rows) -> int:
    """Repeat the folds where a table is small, and its positives are very few."""
    return (
        2 if train.shape().minority < _VERY_FEW_POSITIVES and train.values.size < SMALL_CELLS else 1
    )


def _fresh_repeats(train: Rows) -> int:
    if train.shape().minority >= MANY_POSITIVES:
        return 0
    return MOST_FRESH_REPEATS if train.values.size < SMALL_CELLS else 1


def most_trial_rows(rows: Rows, split: Split, classes: int) -> int:
    """Decide how many rows trials see. Each of several classes has its own trials, and so fewer."""
    most = TRIAL_ROWS if rows.inclusion else RANDOM_TRIAL_ROWS
    most //= min(classes // 2, _MOST_SHRINKAGE)
    if rows.inclusion or classes > 2:
        # A second, slightly smaller table would save too little to be worth a separate final fit.
        return most if len(split.train) > 1.25 * most else len(rows)
    return len(rows) if len(rows) <= limits.LONG_ROWS else most


def few_periods(roles: Roles, times: np.ndarray, split: Split) -> Notice:
    """Say how the folds are drawn where time has too few periods for them."""
    name = roles.group or roles.split_entity
    said = [
        "Time has too few periods for folds that learn from the past and score the future.",
        f"The folds are by entity instead: each {name!r} stays on one side."
        if name
        else "The folds are drawn at random instead.",
    ]
    if not (roles.group or roles.entities):
        said.append("To fold by entity, name its column in --entities.")
    if len(split.held_out) and times[split.held_out].min() <= times[split.train].max():
        said.append(
            "The model must learn from the last period too, so the test holds out only some of "
            "its entities. The test cannot show a change over time."
        )
    return Notice("few_periods", " ".join(said))


def _digest(shared: list[Split], is_reduced: bool, seed: int) -> str:
    if is_reduced:
        # Another version of the pilot's library may keep other rows, which stand for the same.
        repeats = [split.repeat for split in shared]
        return hashlib.sha256(f"{repeats} {seed}".encode()).hexdigest()[:16]
    digest = hashlib.sha256()
    for split in shared:
        digest.update(split.train.tobytes() + b"|" + split.held_out.tobytes())
    return digest.hexdigest()[:16]
