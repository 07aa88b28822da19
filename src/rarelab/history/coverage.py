"""Finding out whether a history covers the time that a model looks back on."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from rarelab.errors import Notice
from rarelab.history.strays import Timeline
from rarelab.runtime.clock import DAY
from rarelab.runtime.recipe import Recipe
from rarelab.runtime.spellings import NO_TIME

# Of the time that a model looks back on, so much may be missing at either end, and in between.
_HARMLESS_SHARE, _HARMLESS_HOLE = 0.02, 0.25
_STRAY_REACHES = 20  # a row so many times as far back as the model looks has no real time
_SLICES = 200  # of that time, in which holes are looked for


@dataclass
class Coverage:
    """The times that a history has, beside the `period` of the rows that it is for."""

    recipe: Recipe
    latest_before: int = NO_TIME
    _earliest_of_history: int = np.iinfo(np.int64).max
    _timeline: Timeline = field(default_factory=Timeline)
    _slices: set[int] = field(default_factory=set)

    def add_rows(self, times: np.ndarray) -> None:
        """Take times of the rows themselves. All of those come before any of the history."""
        self._timeline.add(times)
        self._note(times)

    @cached_property
    def period(self) -> range:
        return self._timeline.period(least_pause=_STRAY_REACHES * self.recipe.reach)

    @property
    def earliest(self) -> int:
        return min(self._earliest_of_history, self.period.start)

    def add_history(self, times: np.ndarray) -> None:
        times = times[times != NO_TIME]
        before = times[times < self.period.start]
        self._earliest_of_history = int(before.min(initial=self._earliest_of_history))
        self.latest_before = int(before.max(initial=self.latest_before))
        self._note(times[(times >= self.needed.start) & (times < self.needed.stop)])

    @cached_property
    def needed(self) -> range:
        return range(self._timeline.whole.start - self.recipe.reach, self._timeline.whole.stop)

    def fault(self, has_history: bool, for_training: bool) -> str | None:
        """Say what time is missing, if any is."""
        recipe, first, when = self.recipe, self.period.start, self.recipe.clock.time_in_words
        wanted = (
            f"Give a --history that reaches from {when(first - recipe.looks_back)} up to the rows."
        )
        if not self._reaches_back(for_training):
            fault = f"the history begins at {when(self.earliest)}"
            if self.earliest == first:
                fault = "the history has nothing earlier" if has_history else "no history was given"
            return (
                f"The model needs the rows of {recipe.reach_in_words()}, but the rows begin at "
                f"{when(first)}, and {fault}. {wanted}"
            )
        if self.latest_before != NO_TIME and first - self.latest_before > self._usual_lag:
            return (
                f"The history is stale: it has nothing between {when(self.latest_before)} and "
                f"{when(first)}, where the rows begin. {wanted}"
            )
        if hole := self._hole(for_training):
            return (
                f"There are no rows from about {when(hole.start)} to {when(hole.stop)}, and the "
                "training log had no pause that long. Give a --history that has those rows."
            )
        return None

    def _reaches_back(self, for_training: bool) -> bool:
        """Tell whether the rows have all the past that the model needs, or all that there is."""
        recipe, first = self.recipe, self.period.start
        slack = max(recipe.step - 1, _HARMLESS_SHARE * recipe.reach)
        if first - self.earliest + slack >= recipe.reach:
            return True
        # The training log's first rows had no more past either.
        if recipe.start is not None and self.earliest - slack <= recipe.start <= first + slack:
            return True
        # A training log may begin anywhere. So may any log, if the model does not say where.
        is_whole_log = self.period.stop - self.earliest + slack >= recipe.reach
        return is_whole_log and (for_training or recipe.start is None)

    @property
    def _usual_lag(self) -> float:
        """How long before the rows a history may end, so that a nightly update is enough."""
        recipe = self.recipe
        shortest = min(feature.window for feature in recipe.features if feature.window)
        nightly = min(shortest, DAY) + recipe.pause if recipe.clock.has_dates else 0
        return max(1.5 * recipe.pause, _HARMLESS_SHARE * recipe.reach, nightly)

    def _hole(self, for_training: bool) -> range | None:
        """Find the longest time without any row, if that is too long."""
        width = self._slice_width
        recipe, first = self.recipe, self.period.start
        since, until = first - recipe.reach, first if for_training else self.period.stop
        numbers = {n for n in self._slices if since // width <= n <= until // width}
        if not for_training and recipe.start is not None:  # a stray may be all that is earlier
            numbers.add(max(since, min(recipe.start, first)) // width)
        starts = np.array(sorted(numbers)) * width
        lengths = np.diff(starts) - width
        if not len(lengths) or lengths.max() <= max(
            _HARMLESS_HOLE * self.recipe.reach, self._usual_lag
        ):
            return None
        place = lengths.argmax()
        return range(int(starts[place]) + width, int(starts[place + 1]))

    @property
    def _slice_width(self) -> int:
        return max(self.recipe.reach // _SLICES, 1)

    def _note(self, times: np.ndarray) -> None:
        self._slices.update(pd.unique(times // self._slice_width).tolist())


def not_needed() -> Notice:
    message = "The history is not read, because the model has no history features."
    return Notice("setting_without_effect", message)
