"""The test split of a long table, as a rule that any batch can be held to."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from rarelab.columns.hashes import MISSING, cell_hashes, column_hashes, content_hashes, mixed
from rarelab.plan.reducing.survey import Survey
from rarelab.plan.roles import Roles
from rarelab.plan.splitting.copies import chance_of_equal_rows, find_copies
from rarelab.plan.splitting.splitter import Split, Splitter
from rarelab.plan.splitting.time_cut import TimeCut
from rarelab.sources.passes import Accumulator, Passes
from rarelab.sources.source import Source

SIDES = ("train", "test", "left out")
TRAIN, TEST, LEFT_OUT = range(3)
# Rows, copies or groups fall into so many pools by their hash, and whole pools are held out.
_POOLS = 2**16
# Equal rows are taken for copies if a row has fewer twins than this by chance.
_FEW_TWINS = 0.05
# A row that fills this share of the table, such as an empty one, is not a copy of anything.
_COMMON_SHARE = 0.001
_MOST_GROUPS = 2_000_000


@dataclass(frozen=True)
class Pools:
    """Pools are dealt as a short table's rows or groups are, so the split is nearly stratified.

    If it `ties_copies`, a row's pool goes by its content, unless that is `common_content`.
    """

    ties_copies: bool
    common_content: np.ndarray
    seed: int
    is_test: np.ndarray

    def of_rows(self, frame: pd.DataFrame, content: np.ndarray, roles: Roles) -> np.ndarray:
        units = frame.index.to_numpy(np.uint64)
        if roles.group:
            units = _group_hashes(frame, roles)
        elif self.ties_copies:
            units = np.where(_are_in(content, self.common_content), units, content)
        return (mixed(units, self.seed, "pools") % np.uint64(_POOLS)).astype(int)


@dataclass(frozen=True)
class Sides:
    """Finds each row's side. In time order with groups, only the `new_groups` are tested."""

    roles: Roles
    rule: Pools | TimeCut
    new_groups: np.ndarray | None = None

    @classmethod
    def learn(
        cls,
        survey: Survey,
        frame: pd.DataFrame,
        features: list[str],
        roles: Roles,
        splitter: Splitter,
        test_size: float | None,
        seed: int,
        passes: Passes,
    ) -> "Sides":
        """Find the rule from the survey's sample, which is `frame` with its numbers parsed."""
        content, weights = (
            content_hashes(column_hashes(frame, features), len(frame)),
            survey.inclusion.sampling_weights,
        )
        if not (test_size and roles.time):
            pools = _pools(frame[features], splitter.y, content, roles, survey.rows, seed)
            if test_size:
                is_test = _deal(
                    pools.of_rows(frame, content, roles), splitter, roles, test_size, seed
                )
                pools = replace(pools, is_test=is_test)
            return cls(roles, pools)
        if roles.group:
            first_times = _first_times(survey.source, roles, passes)
            starts = first_times.reindex(mixed(_group_hashes(survey.frame, roles))).to_numpy()
            times, known = roles.times(survey.frame), ~np.isnan(starts)
            cut = TimeCut.of(
                times, starts[known], weights[known], splitter.delay, test_size, False, seed
            )
            by_time = cls(roles, cut, _groups_after(cut, first_times))
        else:
            by_time = cls(roles, splitter.time_cut(test_size, seed, weights))
        sides = by_time(frame, content)
        splitter.check_test_split(
            Split(np.flatnonzero(sides == TRAIN), np.flatnonzero(sides == TEST))
        )
        return by_time

    @classmethod
    def by_rule(
        cls, rule: Pools | TimeCut, roles: Roles, source: Source, passes: Passes
    ) -> "Sides":
        """Take a stored rule. Its new groups can be millions, so a pass finds them again."""
        if isinstance(rule, TimeCut) and roles.group:
            return cls(roles, rule, _groups_after(rule, _first_times(source, roles, passes)))
        return cls(roles, rule)

    @property
    def ties_copies(self) -> bool:
        """Whether it goes by the rows' content, so that copies stay together."""
        return isinstance(self.rule, Pools) and self.rule.ties_copies

    def __call__(self, frame: pd.DataFrame, content: np.ndarray) -> np.ndarray:
        """Return each row's side. `content` has the hashes of the rows' features."""
        rule, roles = self.rule, self.roles
        if isinstance(rule, Pools):
            if roles.time:
                roles.times(frame)  # only to check them
            return np.where(rule.is_test[rule.of_rows(frame, content, roles)], TEST, TRAIN)
        times = roles.times(frame)
        is_late = times >= rule.start
        if self.new_groups is not None:
            is_late = _are_in(mixed(_group_hashes(frame, roles)), self.new_groups)
        entities = roles.entity_numbers(frame, roles.split_entity) if rule.entity_share else None
        is_train, is_test = rule.sides(times, is_late, entities)
        return np.where(is_test, TEST, np.where(is_train, TRAIN, LEFT_OUT))


def _pools(
    features: pd.DataFrame, y: np.ndarray, content: np.ndarray, roles: Roles, rows: int, seed: int
) -> Pools:
    """Decide from a sample of so many `rows` how they fall into pools. None is held out yet."""
    has_few_twins = rows * chance_of_equal_rows(features) < _FEW_TWINS
    ties_copies = not (roles.group or roles.time) and (
        has_few_twins or find_copies(features, y) is not None
    )
    distinct, counts = np.unique(content, return_counts=True)
    common = distinct[counts > _COMMON_SHARE * len(content) + 1]
    return Pools(ties_copies, common, seed, np.zeros(_POOLS, dtype=bool))


def _deal(
    pools: np.ndarray, of_sample: Splitter, roles: Roles, test_size: float, seed: int
) -> np.ndarray:
    """Mark the pools that are held out. Those that the sample lacks are drawn at random."""
    splitter = Splitter(of_sample.y, names=of_sample.names)
    splitter = replace(splitter, groups=pools) if roles.group else replace(splitter, copies=pools)
    split = splitter.test_split(test_size, seed)
    is_test = np.random.default_rng(seed).random(_POOLS) < test_size
    is_test[pools[split.train]], is_test[pools[split.held_out]] = False, True
    return is_test


def _group_hashes(frame: pd.DataFrame, roles: Roles) -> np.ndarray:
    hashes = cell_hashes(roles.group_cells(frame))
    roles.require_groups(frame, hashes == MISSING)
    return np.where(hashes == MISSING, mixed(frame.index.to_numpy()), hashes)


def _first_times(source: Source, roles: Roles, passes: Passes) -> pd.Series:
    passes.run("groups", source, accumulator := _FirstTimes(roles))
    return accumulator.trimmed()


def _groups_after(cut: TimeCut, first_times: pd.Series) -> np.ndarray:
    return first_times.index[first_times >= cut.start].to_numpy()


class _FirstTimes(Accumulator):
    """Each group's first time. Of very many groups, only those with the least hashes are followed.

    The others are never held out, so the test then has a random sample of the new groups.
    """

    def __init__(self, roles: Roles) -> None:
        self._roles, self._parts = roles, list[pd.Series]()

    def for_next_part(self) -> Self:
        return type(self)(self._roles)

    def add(self, batch: pd.DataFrame) -> None:
        times = pd.Series(self._roles.times(batch), mixed(_group_hashes(batch, self._roles)))
        self._take([times.groupby(level=0, sort=False).min()])

    def merge(self, later: Self) -> None:
        self._take(later._parts)

    def trimmed(self) -> pd.Series:
        """Return the times in the order of their groups' hashes."""
        self._parts = [pd.concat(self._parts).groupby(level=0).min().iloc[:_MOST_GROUPS]]
        return self._parts[0]

    def _take(self, parts: list[pd.Series]) -> None:
        self._parts += parts
        if sum(map(len, self._parts)) > 2 * _MOST_GROUPS:
            self.trimmed()


def _are_in(hashes: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    if not len(ordered):
        return np.zeros(len(hashes), dtype=bool)
    return ordered[np.searchsorted(ordered, hashes).clip(max=len(ordered) - 1)] == hashes
