"""The rolling windows over the events of some entities, for a long log and for one request alike.

Once the events are sorted by entity and time, a window is a range of them. Its counts and sums are
then differences of two running totals. All windows and columns go through each step together,
because a request pays for the number of steps, and not for their size.
"""

import numpy as np
import pandas as pd

from .recipe import Recipe

# A float32 has 24 binary digits. With these many more, a sum of 8 million still fits in 64.
_FLOAT32_BITS, _BAND_BITS = 24, 16
_CHUNK_CELLS = 100_000
_LONGEST_LINE = 2**62
_OF_EVENTS = ("rows", "positives", "rate", "since negative", "since positive", "since previous")
_OF_COLUMNS = ("mean", "ratio", "difference")


class Windows:
    """Computes the `features` of one entity. `columns` names the events' values."""

    def __init__(self, recipe: Recipe, entity: str, columns: list[str]) -> None:
        self.features, self._unit = recipe.of_entity(entity), recipe.clock.unit
        ages = list(dict.fromkeys(map(recipe.ages, self.features)))
        # A window begins and ends at two of these ages, which it may share with others.
        ends = np.array([(oldest, youngest - 1) for youngest, oldest in ages]).T
        self._ages, self._ends = np.unique(ends, return_inverse=True)
        self._codes = np.unique([f.code for f in self.features if f.code])
        measures: list[tuple[str, str | int | None]] = [(name, None) for name in _OF_EVENTS]
        measures += [(name, column) for name in _OF_COLUMNS for column in columns]
        measures += [("positives", code) for code in self._codes]
        self._places = (
            np.array([measures.index((f.measure, f.code or f.column)) for f in self.features]),
            np.array([ages.index(recipe.ages(feature)) for feature in self.features]),
        )
        self._chunk = max(_CHUNK_CELLS // (len(measures) * len(ages)), 1)

    def __call__(self, events: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the numbers of the rows of source 0, and their features."""
        ranks = np.empty(len(events), int)
        ranks[events["time"].argsort()] = np.arange(len(events))
        order = (pd.factorize(events["key"])[0] * len(events) + ranks).argsort()
        return self._of_sorted(events.take(order))

    def _of_sorted(self, events: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        # All events lie on one line of time, with a pause that no window spans between entities.
        times, keys, pause = events["time"], events["key"], self._ages[-1] + 1
        steps = np.zeros(len(events), np.int64)
        steps[1:] = np.minimum(
            np.where(keys[1:] == keys[:-1], times[1:] - times[:-1], pause), pause
        )
        if steps.sum(dtype=float) > _LONGEST_LINE and len(pauses := (steps == pause).nonzero()[0]):
            rows, parts = zip(
                *map(self._of_sorted, np.split(events, [pauses[len(pauses) // 2]])), strict=True
            )
            return np.concatenate(rows), np.concatenate(parts)
        line, wanted = steps.cumsum(), (events["source"] == 0).nonzero()[0]
        totals = _Totals(events, self._codes)
        values = np.empty((len(wanted), len(self.features)), np.float32)
        with np.errstate(all="ignore"):
            for first in range(0, len(wanted), self._chunk):
                own = wanted[chunk := slice(first, first + self._chunk)]
                # Searching only the stretch that these windows reach keeps it in the cache.
                low = line.searchsorted(line[own[0]] - pause)
                ends = line[low : own[-1] + 1].searchsorted(line[own] - self._ages[:, None]) + low
                start, stop = ends[self._ends]
                values[chunk] = totals.measures(own, start, stop, self._unit)[self._places].T
        values[~np.isfinite(values)] = np.nan  # one bit pattern of NaN, as digests go by bytes
        return events["row"][wanted], values


class _Totals:
    """The running totals of sorted events: of each class, and of each column's cells and values.

    With floats, a large value would leave its rounding error behind, in windows that no longer hold
    it. So values are split into whole multiples of a few units. Totals of those are exact, and so
    are their differences after an overflow.
    """

    def __init__(self, events: np.ndarray, codes: np.ndarray) -> None:
        self._times, self._values = events["time"].copy(), events["values"].T.astype(float, "C")
        is_class, is_filled = np.sign(events["label"]) == [[0], [1]], ~np.isnan(self._values)
        self._of_codes = np.zeros((len(codes), len(events) + 1), np.int64)
        (events["label"] == codes[:, None]).cumsum(axis=1, out=self._of_codes[:, 1:])
        numbers = np.where(is_filled, self._values, 0)
        bands = (np.frexp(numbers)[1] + 2) // _BAND_BITS  # one band holds 0.125 to 8,191
        used = np.unique(bands)[:, None, None]
        self._units = 2.0 ** (used * _BAND_BITS - 2 - _FLOAT32_BITS)
        multiples = ((bands == used) * numbers / self._units).reshape(-1, len(events))
        self._totals = np.zeros((2 + len(numbers) + len(multiples), len(events) + 1), np.int64)
        np.concatenate([is_class, is_filled, multiples], out=self._totals[:, 1:], casting="unsafe")
        self._totals.cumsum(axis=1, out=self._totals)
        # Before each place, the place of the last negative, positive and any event, or else -1.
        self._last = np.full((3, len(events) + 1), -1)
        self._last[2, 1:] = places = np.arange(len(events))
        self._last[:2, 1:] = np.maximum.accumulate(np.where(is_class, places, -1), axis=1)

    def measures(
        self, own: np.ndarray, start: np.ndarray, stop: np.ndarray, unit: int
    ) -> np.ndarray:
        """Return each measure, in the order of their names, for each window of some events."""
        within = self._totals.take(stop, axis=1) - self._totals.take(start, axis=1)
        negatives, positives, filled = within[0], within[1], within[2 : 2 + len(self._values)]
        multiples = within[2 + len(filled) :].reshape(len(self._units), *filled.shape)
        mean = (multiples * self._units[..., None]).sum(axis=0) / filled
        value, last = self._values[:, None, own], self._last.take(stop, axis=1)
        ages = np.where(last >= start, (self._times[own] - self._times[last]) / unit, np.nan)
        ratio = np.where(mean > 0, value / mean, np.nan)  # so that it rises with the value
        counts = [stop - start, positives, positives / (negatives + positives)]
        of_codes = self._of_codes.take(stop, axis=1) - self._of_codes.take(start, axis=1)
        return np.concatenate([counts, ages, mean, ratio, value - mean, of_codes])
