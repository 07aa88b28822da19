"""The test split and the folds: stratified, by group or by time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.model_selection import StratifiedKFold, train_test_split

from rarelab.errors import InputError
from rarelab.plan.splitting.time_cut import Delay, TimeCut

MIN_TRAINING_POSITIVES = 6
# Groups are dealt out one by one, in Python; so many groups are well mixed when pooled.
_MAX_GROUPS = 2_000
_TIME_BLOCKS, _LEAST_BLOCKS = 30, 5
_USUAL_FOLDS = 5
_MANY_ROWS_OF_ALL_CLASSES = 200_000  # each class's search fits every row
_BEFORE_FIRST_FOLD = 0.4  # the share of the rows that the first fold in time learns from
_FOLD_ADVICE = (
    "Give more rows, or rows whose positives are spread more widely. Fewer --folds can help too."
)
_TEST_SPLIT_ADVICE = (
    "Give more rows, such as those of a longer period, or a file of test rows as --test-data. "
    "Another --test-size or --seed can help too."
)
_SMALL_CLASS_ADVICE = " Or merge that class with another, or remove its rows."


@dataclass(frozen=True)
class Split:
    train: np.ndarray
    held_out: np.ndarray
    repeat: int = 0


@dataclass(frozen=True)
class Splitter:
    """The labels, and whatever else ties rows together.

    A log with history has `entities`. They tie rows only where time has too few periods for that.
    `advice` ends the refusal of a split that has too few of a class, and `names` has the classes'
    names if there are several.
    """

    y: np.ndarray
    groups: np.ndarray | None = None
    times: np.ndarray | None = None
    delay: Delay = Delay()
    copies: np.ndarray | None = None
    entities: np.ndarray | None = None
    least_positives: int = MIN_TRAINING_POSITIVES
    advice: str = ""
    names: Sequence[str] = ()

    def take(self, rows: np.ndarray) -> "Splitter":
        parts = {
            name: getattr(self, name) for name in ("y", "groups", "times", "copies", "entities")
        }
        return replace(self, **{name: v[rows] for name, v in parts.items() if v is not None})

    def with_copies(self, copies: np.ndarray | None) -> "Splitter":
        """Tie copies together. Groups that share a copy become one."""
        if self.groups is None or copies is None:
            return replace(self, copies=copies)
        links = sparse.coo_array((np.ones(len(copies)), (self.groups, copies))).tocsr()
        merged = sparse.csgraph.connected_components(links @ links.T, directed=False)[1]
        return replace(self, groups=merged[self.groups])

    def units(self) -> list[np.ndarray]:
        """Each way in which rows are tied: a code for each row, for intervals to resample."""
        units = [part for part in (self.groups, self.copies) if part is not None]
        if self.times is not None:
            edges = np.quantile(self.times, np.linspace(0, 1, _TIME_BLOCKS + 1)[1:-1])
            if len(np.unique(blocks := np.searchsorted(edges, self.times))) >= _LEAST_BLOCKS:
                units.append(blocks)
        return units

    def test_split(self, test_size: float, seed: int) -> Split:
        self._require(self.least_positives + 2, "table")
        if self.times is not None:
            cut = self.time_cut(test_size, seed)
            is_train, is_test = cut.sides(self.times, self.starts() >= cut.start, self.entities)
            split = Split(np.flatnonzero(is_train), np.flatnonzero(is_test))
        elif self.groups is not None:
            split = self._by_group(20, seed, parts_held_out=int(np.clip(20 * test_size, 1, 19)))[0]
        else:
            unit, y = self._originals()
            classes = int(y.max()) + 1
            size = int(np.clip(np.ceil(test_size * len(y)), classes, len(y) - classes))
            chosen = train_test_split(
                np.arange(len(y)), test_size=size, stratify=y, random_state=seed
            )[1]
            split = _holding_out(unit, chosen)
        self.check_test_split(split)
        return split

    def time_cut(self, test_size: float, seed: int, weights: np.ndarray | None = None) -> TimeCut:
        assert self.times is not None
        needs_history = self.entities is not None and self.groups is None
        return TimeCut.of(
            self.times, self.starts(), weights, self.delay, test_size, needs_history, seed
        )

    def starts(self) -> np.ndarray:
        """Return the time that decides each row's side: its own, or its group's first."""
        assert self.times is not None
        if self.groups is None:
            return self.times
        return pd.Series(self.times).groupby(self.groups).transform("min").to_numpy()

    def has_forward_folds(self, count: int | None) -> bool:
        """Tell whether time has room for so many folds, or else for any number from two on.

        With history features a fold must learn from two times, as the first has no history.
        """
        assert self.times is not None
        counts = [count] if count else range(2, _USUAL_FOLDS + 1)
        without_gap = replace(self, delay=Delay())
        if not self._has_usable_folds(counts) and without_gap._has_usable_folds(counts):
            return False
        for splits in map(self._by_time, counts):
            if all(len(split.train) and len(split.held_out) for split in splits):
                return self.entities is None or bool(np.ptp(self.times[splits[0].train]))
        return False

    def _has_usable_folds(self, counts: Iterable[int]) -> bool:
        return any(all(map(self._has_all_classes, self._by_time(count))) for count in counts)

    def without_time(self) -> "Splitter":
        groups = self.entities if self.groups is None else self.groups
        return replace(self, times=None, delay=Delay(), groups=groups)

    def check_test_split(self, split: Split) -> None:
        """Refuse a split with too few of a class. A test may lack some of several rare ones."""
        can_test = len(np.unique(self.y[split.held_out] > 0)) == 2
        if not (can_test and self._counts(self.y[split.train]).min() >= 2):
            self._check(split, "The test split", _TEST_SPLIT_ADVICE)

    def folds(self, count: int | None, repeats: range, seed: int) -> list[Split]:
        rare = self._require(self.least_positives, "training set")
        if count is not None:
            if count > rare:
                what = "rows of the rarest class" if self.names else "positives"
                raise InputError(
                    f"There are {rare} {what}, too few for {count} folds. Use fewer --folds."
                )
            return self._checked_folds(count, repeats, seed)
        # With thousands of positives three folds are precise enough, at half the cost of five.
        usual = 3 if rare >= 2_000 else min(_USUAL_FOLDS, rare // 2)
        if self.names:  # one small class must not cost all others their training rows
            usual = (
                3 if len(self.y) * len(self.names) >= _MANY_ROWS_OF_ALL_CLASSES else _USUAL_FOLDS
            )
            usual = min(usual, rare)
        for fewer in range(usual, 2, -1):
            try:
                return self._checked_folds(fewer, repeats, seed)
            except InputError:
                continue
        return self._checked_folds(2, repeats, seed)

    def _checked_folds(self, count: int, repeats: range, seed: int) -> list[Split]:
        folds = []
        for repeat in repeats:
            state = (seed + 7919 * repeat) % 2**31
            if self.times is not None:  # there is only one order in time, so no repeats
                splits = self._by_time(count) if repeat == 0 else []
            elif self.groups is not None:
                splits = self._by_group(count, state)
            else:
                kfold = StratifiedKFold(count, shuffle=True, random_state=state)
                unit, y = self._originals()
                splits = [_holding_out(unit, chosen) for _, chosen in kfold.split(y, y)]
            for number, split in enumerate(splits, 1):
                self._check(split, f"Fold {number} of {count}", _FOLD_ADVICE)
                folds.append(Split(split.train.astype("i4"), split.held_out.astype("i4"), repeat))
        return without_equal_repeats(folds)

    def _originals(self) -> tuple[np.ndarray, np.ndarray]:
        """Each row's original, and the originals' labels."""
        if self.copies is None:
            return np.arange(len(self.y)), self.y
        unit = pd.factorize(self.copies)[0]
        rarity = (self.y > 0) / np.bincount(self.y)[self.y]  # copies count for their rarest class
        return unit, self.y[pd.Series(rarity).groupby(unit).idxmax()]

    def _by_group(self, count: int, seed: int, parts_held_out: int = 1) -> list[Split]:
        assert self.groups is not None
        codes, distinct = pd.factorize(self.groups)
        rng = np.random.default_rng(seed)
        pooled = rng.permutation(len(distinct))[codes] % _MAX_GROUPS
        parts = min(count, len(distinct), np.bincount(self.y).max())
        if parts < (count if parts_held_out == 1 else 2):
            raise InputError(
                f"The table has {len(distinct)} groups, too few to split into {count} parts. Give "
                "rows of more groups. Or choose another --group-column, or fewer --folds."
            )
        part = _deal_groups(pooled, self.y, parts, rng)
        splits = [(np.flatnonzero(part != n), np.flatnonzero(part == n)) for n in range(parts)]
        if parts_held_out == 1:
            return [Split(*rows) for rows in splits]
        places = np.arange(max(parts * parts_held_out // count, 1)) * count // parts_held_out
        held_out = np.sort(np.concatenate([splits[place][1] for place in places]))
        return [Split(np.delete(np.arange(len(self.y)), held_out), held_out)]

    def _by_time(self, count: int) -> list[Split]:
        """Hold out the rows between each two quantiles. Equal times stay together."""
        assert self.times is not None
        starts, cuts = self.starts(), np.linspace(_BEFORE_FIRST_FOLD, 1, count + 1)
        edges = [*np.quantile(starts, cuts[:-1], method="higher"), np.inf]
        return [
            Split(
                np.flatnonzero(self.delay.is_known(self.times, low)),
                np.flatnonzero((starts >= low) & (starts < high)),
            )
            for low, high in zip(edges, edges[1:], strict=False)
        ]

    def _counts(self, y: np.ndarray) -> np.ndarray:
        return np.bincount(y, minlength=len(self.names) or 2)

    def _require(self, least: int, what: str) -> int:
        aside = "" if self.copies is None else ", copies aside"
        return self.require_rows(self._counts(self._originals()[1]), least, what, aside)

    def require_rows(self, counts: np.ndarray, least: int, what: str, aside: str = "") -> int:
        """Refuse too few rows of any class. Returns the count of the rarest one."""
        if counts.min() >= least:
            return int(counts.min())
        rows, fix = f"{counts[1]:,} positive and {counts[0]:,} negative rows", "Add rows."
        if self.names:
            rows = f"{counts.min()} rows of the class {self.names[int(counts.argmin())]!r}"
            fix += _SMALL_CLASS_ADVICE
        raise InputError(
            f"The {what} has {rows}{aside}: too few to validate a model. It needs at least {least} "
            f"of each. {fix}{self.advice}"
        )

    def _lacking(self, split: Split) -> np.ndarray:
        """Mark the classes of which either side has too few rows."""
        train, held_out = (self._counts(self.y[rows]) for rows in (split.train, split.held_out))
        return (train < min(2, self.least_positives // 2)) | (held_out < 1)

    def _has_all_classes(self, split: Split) -> bool:
        return not self._lacking(split).any()

    def _check(self, split: Split, what: str, advice: str) -> None:
        if self._has_all_classes(split):
            return
        code, which, noun = 1, "one class", "positives"
        if self.names:
            code = int(self._lacking(split).argmax())
            which, noun = f"the class {self.names[code]!r}", "of them"
            advice += _SMALL_CLASS_ADVICE
        train, held_out = (self.y[rows] == code for rows in (split.train, split.held_out))
        raise InputError(
            f"{what} has too few of {which}: {train.sum()} {noun} in {len(train):,} training rows, "
            f"and {held_out.sum()} in {len(held_out):,} held-out rows. {advice}{self.advice}"
        )


def without_equal_repeats(splits: list[Split]) -> list[Split]:
    """Drop each repeat that holds out the same sets of rows as an earlier one.

    A few groups can be split in only a few ways. Counting such folds twice would narrow every
    interval.
    """
    first_seen: dict[frozenset[bytes], list[Split]] = {}
    for _, of_repeat in groupby(splits, lambda split: split.repeat):
        folds = list(of_repeat)
        first_seen.setdefault(frozenset(fold.held_out.tobytes() for fold in folds), folds)
    return [fold for folds in first_seen.values() for fold in folds]


def _deal_groups(
    groups: np.ndarray, y: np.ndarray, parts: int, rng: np.random.Generator
) -> np.ndarray:
    """Return each row's part. Each group goes to the part that has the fewest rows like its own.

    Large groups tend to go first, so that the small ones can even the parts out.
    `StratifiedGroupKFold` has a strict order, in which a seed only breaks ties.
    """
    rarest_first = np.argsort(np.bincount(y), kind="stable")
    counts = np.column_stack([np.bincount(groups, y == code) for code in rarest_first])
    blurred = counts * rng.uniform(0.2, 1, (len(counts), 1))
    totals, part_of = np.zeros((parts, len(rarest_first))), np.zeros(len(counts), dtype=int)
    for group in np.lexsort(-blurred.T[::-1]):
        rarest = (counts[group] > 0).argmax()
        part_of[group] = np.lexsort((totals.sum(axis=1), totals[:, rarest]))[0]
        totals[part_of[group]] += counts[group]
    return part_of[groups]


def _holding_out(unit: np.ndarray, chosen: np.ndarray) -> Split:
    is_chosen = np.zeros(len(unit), dtype=bool)
    is_chosen[chosen] = True
    return Split(np.flatnonzero(~is_chosen[unit]), np.flatnonzero(is_chosen[unit]))
