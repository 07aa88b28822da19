"""The rolling windows over the events of some entities, for a long log and for one request alike.

Once the events are sorted by entity and time, a window is a range of them. Its counts and sums are
then differences of two running totals.
"""

import numpy as np

from .duplicates import counted_once
from .recipe import Feature, Recipe

# A float32 has 24 binary digits. With these many more, a sum of 8 million still fits in 64.
_FLOAT32_BITS, _BAND_BITS = 24, 16

Window = tuple[np.ndarray, np.ndarray]  # for each wanted event, a start and a stop among all


def rolling_features(
    events: np.ndarray, features: list[Feature], columns: list[str], recipe: Recipe
) -> tuple[np.ndarray, np.ndarray]:
    """Return the numbers of the rows of source 0, and their features.

    `columns` names the events' values.
    """
    if events["source"].any():
        events = counted_once(events, recipe.clock)
    log = _SortedLog(events, columns, recipe.clock.unit)
    values = np.empty((len(features), len(log.wanted)), np.float32)
    with np.errstate(all="ignore"):
        for ages in dict.fromkeys(map(recipe.ages, features)):
            window, means = log.window(*ages), dict[str, np.ndarray]()
            for place, feature in enumerate(features):
                if recipe.ages(feature) == ages:
                    values[place] = log.feature(feature, window, means)
    values[np.isinf(values)] = np.nan
    return log.rows, values.T


class _SortedLog:
    def __init__(self, events: np.ndarray, columns: list[str], unit: int) -> None:
        self._distinct_times, moments = np.unique(events["time"], return_inverse=True)
        entities = np.unique(events["key"], return_inverse=True)[1]
        # One number for an entity and a time, by which a window's ends can be looked up.
        positions = entities * (len(self._distinct_times) + 1) + moments
        events = events.take(order := np.argsort(positions))
        self._positions, self._times, self._unit = positions[order], events["time"].copy(), unit
        self.wanted = wanted = np.flatnonzero(events["source"] == 0)
        self.rows, self._moments = events["row"][wanted], moments[order][wanted]
        self._is_class = [events["label"] == label for label in (0, 1)]
        self._class_totals = [*map(_running_total, self._is_class)]
        self._values = dict(zip(columns, events["values"].T.astype(float), strict=True))
        self._totals = {name: _exact_totals(values) for name, values in self._values.items()}
        self._filled = {name: _running_total(~np.isnan(v)) for name, v in self._values.items()}

    def window(self, youngest: int, oldest: int) -> Window:
        """Find the events of each wanted event's entity that have these ages."""
        times, entity_start = self._distinct_times, self._positions[self.wanted] - self._moments
        start, stop = (
            np.searchsorted(self._positions, entity_start + moments[self._moments])
            for moments in (times.searchsorted(times - age) for age in (oldest, youngest - 1))
        )
        return start, stop

    def feature(self, feature: Feature, window: Window, means: dict[str, np.ndarray]) -> np.ndarray:
        """Compute a feature. `means` keeps those of this window, which several features share."""
        if name := feature.column:
            if name not in means:
                parts = (
                    _within(totals, window) * unit for unit, totals in self._totals[name].items()
                )
                means[name] = sum(parts) / _within(self._filled[name], window)
            mean, value = means[name], self._values[name][self.wanted]
            if feature.measure == "ratio":  # of a positive mean, so that it rises with the value
                return np.where(mean > 0, value / mean, np.nan)
            return mean if feature.measure == "mean" else value - mean
        start, stop = window
        match feature.measure:
            case "rows":
                return stop - start
            case "since previous":
                return self._age(stop - 1, start)
            case "since positive" | "since negative":
                label = int(feature.measure == "since positive")
                places = np.append(-1, np.flatnonzero(self._is_class[label]))
                return self._age(places[self._class_totals[label][stop]], start)
        negatives, positives = (_within(totals, window) for totals in self._class_totals)
        return positives if feature.measure == "positives" else positives / (negatives + positives)

    def _age(self, places: np.ndarray, start: np.ndarray) -> np.ndarray:
        """Return the age of the event at each place, if that is within its window."""
        ages = (self._times[self.wanted] - self._times[places]) / self._unit
        return np.where(places >= start, ages, np.nan)


def _running_total(numbers: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(numbers, dtype=np.int64)])


def _within(totals: np.ndarray, window: Window) -> np.ndarray:
    return totals[window[1]] - totals[window[0]]


def _exact_totals(values: np.ndarray) -> dict[float, np.ndarray]:
    """Split a column into whole multiples of a few units, and return their running totals.

    With floats, a large number would leave its rounding error behind, in windows that no longer
    hold it. Totals of whole numbers are exact, and so are their differences after an overflow.
    """
    numbers = np.where(np.isnan(values), 0, values)
    bands = (np.frexp(numbers)[1] + 2) // _BAND_BITS  # one band holds 0.125 to 8,191
    totals = {}
    for band in np.unique(bands).tolist():
        unit = 2.0 ** (band * _BAND_BITS - 2 - _FLOAT32_BITS)
        totals[unit] = _running_total((np.where(bands == band, numbers, 0) / unit).astype(np.int64))
    return totals
