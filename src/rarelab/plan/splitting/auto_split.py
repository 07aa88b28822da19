"""Choosing, where no column is named for it, the split that does not flatter a model."""

from dataclasses import dataclass, field
from typing import Literal, TypeVar

import numpy as np
import pandas as pd

from rarelab.columns.names import find_columns, has_column
from rarelab.locations import flag
from rarelab.plan.roles import Roles
from rarelab.plan.splitting.flattery import FoldComparison, QuickModel
from rarelab.plan.splitting.split_candidates import SplitCandidate, find_candidates, has_spells
from rarelab.plan.table import Table
from rarelab.runtime.columns import Column
from rarelab.settings import SplitSettings

_MOST_IDS, _MOST_TIMES = 3, 2
_LEAST_RARE_ROWS = 12
_ERRORS_WITHOUT_SPELLS = 4  # nothing else then speaks for the time, so more evidence is needed
# An id's own spells can last long, and need larger blocks. Those would also cut into a trend.
_TIME_BLOCKS, _TIME_BLOCKS_BESIDE_AN_ID = 18, 6
# A date that is the same in this share of an id's rows may describe it, as a day of joining does.
_NESTED_SHARE = 0.9

S = TypeVar("S", bound=SplitSettings)


@dataclass(frozen=True)
class SplitChoice:
    """`scores` has a quick model's PR-AUC by kind of folds, if that is what decided."""

    kind: Literal["random", "group", "time"] = "random"
    column: str | None = None
    scores: dict[str, float] = field(default_factory=dict)

    @classmethod
    def named_in(cls, settings: SplitSettings) -> "SplitChoice":
        if settings.time_column:
            return cls("time", settings.time_column)
        return cls("group", settings.group_column) if settings.group_column else cls()

    @property
    def reason(self) -> str:
        """Why the split is not the random one, if RareLab has chosen it."""
        if not self.scores:
            return ""
        how, unseen = f"Each {self.column!r} stays on one side of every split", "new values of it"
        if self.kind == "time":
            how = f"Every split trains on the past and scores the future, by {self.column!r}"
            unseen = "unseen periods"
        return (
            f"{how}, because a quick model has a PR-AUC of {self.scores['random']:.3f} on random "
            f"folds, but only {self.scores[self.kind]:.3f} on {unseen}."
        )

    def applied_to(self, settings: S) -> S:
        """Write a measured choice into the settings, with which it is then stored."""
        if not self.scores:
            return settings
        return settings.model_copy(update={"split": self.kind, f"{self.kind}_column": self.column})


def with_split(
    table: Table, settings: S, like: list[Column] | None, stored: SplitChoice | None
) -> tuple[S, SplitChoice]:
    """Return the settings with the split that they leave open decided, and that choice.

    `stored` is an earlier choice for this table. `like` is a model's columns, if only those count.
    """
    named = SplitChoice.named_in(settings)
    if settings.is_split_chosen and not has_column(named.column, list(table.frame.columns)):
        forgotten = {"split": "auto", f"{named.kind}_column": None}  # it was made for another table
        settings, named = settings.model_copy(update=forgotten), SplitChoice()
    if named.column or settings.split == "random":
        is_stored = stored and settings.is_split_chosen and stored.column == named.column
        return settings, stored if stored and is_stored else named
    choice = stored or _measured(table, settings, like)
    return choice.applied_to(settings), choice


def _measured(table: Table, settings: SplitSettings, like: list[Column] | None) -> SplitChoice:
    """Split by a repeating id or by time if random folds flatter a quick model, and prefer time."""
    frame, y = table.frame, np.sign(table.y)  # of several classes, all the rare ones together
    if np.bincount(y).min() < _LEAST_RARE_ROWS:
        return SplitChoice()

    columns = list(frame.columns)

    def given(setting: str) -> set[str]:
        return set(find_columns(getattr(settings, setting), columns, flag(setting)))

    others = {table.target, *Roles.of(frame, settings).reserved}
    constrained = given("increasing") | given("decreasing")
    possible = [name for name in columns if name not in others and name not in constrained]
    candidates = find_candidates(frame, y, possible, settings.date_format)
    steady = {
        candidate.name
        for candidate in candidates
        if candidate.kind == "time" and not has_spells(candidate.values, y)
    }
    if len(steady) == len(candidates):
        return SplitChoice()
    others |= given("drop")
    inputs = [column["name"] for column in like] if like else columns
    features = frame[
        [n for n in columns if n not in others and (not like or has_column(n, inputs))]
    ]
    model = QuickModel(
        features,
        y,
        table.sampling_weights,
        candidates[0],
        settings.na_values,
        settings.date_format,
        settings.seed,
    )
    return _strictest(model, candidates, steady)


def _strictest(
    model: QuickModel, candidates: list[SplitCandidate], steady: set[str]
) -> SplitChoice:
    """`steady` names the times without spells. Those count only for the spells of a single id."""
    group: SplitCandidate | None = None
    choice = SplitChoice()
    for id_ in [candidate for candidate in candidates if candidate.kind == "group"][:_MOST_IDS]:
        # A further id must lose more still, as a household does beside its members.
        if group and not (id_.is_surely_an_id and model.compare(id_, group).shows_flattery()):
            continue
        if (comparison := model.compare(id_)).shows_flattery():
            group, choice = id_, _choice(id_, comparison)
    times = [
        candidate
        for candidate in candidates
        if candidate.kind == "time" and (group or candidate.name not in steady)
    ]
    for time in times[:_MOST_TIMES]:
        if by_time := _loss_in_time(model, time, group, time.name in steady):
            return _choice(time, by_time)
    return choice


def _loss_in_time(
    model: QuickModel, time: SplitCandidate, group: SplitCandidate | None, is_steady: bool
) -> FoldComparison | None:
    """Return the comparison that shows random folds to flatter the model, if there is one."""
    comparison = model.compare(time, None, _TIME_BLOCKS)
    if not group:
        return comparison if comparison.shows_flattery() else None
    errors = _ERRORS_WITHOUT_SPELLS if is_steady else 2
    if _is_nested(time, group):  # the blocks then hold out whole ids, which explains some loss
        is_more = model.compare(time, group, _TIME_BLOCKS).shows_flattery(1, errors)
        return comparison if is_more and comparison.shows_flattery() else None
    # What the model has learnt of the ids hides a part of the loss, so half of it is enough.
    if not comparison.shows_flattery(0.5, errors):
        comparison = model.compare(time, None, _TIME_BLOCKS_BESIDE_AN_ID)
    return comparison if comparison.shows_flattery(0.5, errors) else None


def _choice(candidate: SplitCandidate, comparison: FoldComparison) -> SplitChoice:
    scores = {"random": comparison.usual, candidate.kind: comparison.stricter}
    return SplitChoice(candidate.kind, candidate.name, scores)


def _is_nested(time: SplitCandidate, group: SplitCandidate) -> bool:
    """Tell whether an id's rows nearly always have the same time."""
    firsts = pd.Series(time.values).groupby(group.values).transform("first")
    is_later = pd.Series(group.values).duplicated()
    return bool((firsts == time.values)[is_later].mean() >= _NESTED_SHARE)
