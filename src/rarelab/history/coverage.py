"""Warnings about a history that does not cover the time that a model looks back on."""

from dataclasses import dataclass

import numpy as np

from rarelab.errors import Notice
from rarelab.history.clock import NO_TIME
from rarelab.history.recipe import Recipe

# So much of the time that a model looks back on may be missing without a warning.
_HARMLESS_SHARE = 0.02


@dataclass
class Coverage:
    """The times that a history has, beside the `first` time of the rows that it is for."""

    first: int
    earliest: int
    latest_before: int = NO_TIME

    def add(self, times: np.ndarray) -> None:
        before = times[(times < self.first) & (times != NO_TIME)]
        self.earliest = int(before.min(initial=self.earliest))
        self.latest_before = int(before.max(initial=self.latest_before))

    def notices(self, recipe: Recipe) -> list[Notice]:
        when, harmless = recipe.clock.time_in_words, _HARMLESS_SHARE * recipe.reach
        start = when(self.first - recipe.looks_back)
        wanted = f"Give a history that reaches from {start} up to the rows."
        if self.first - self.earliest + max(recipe.step - 1, harmless) < recipe.reach:
            fault = f"begins at {when(self.earliest)}"
            if self.earliest == self.first:
                fault = "has nothing earlier"
            message = (
                f"The rows begin at {when(self.first)}, and the history {fault}. The model needs "
                f"the rows of {recipe.reach_in_words()}, so its counts are too low. {wanted}"
            )
            return [Notice("short_history", message)]
        latest = self.latest_before
        if latest != NO_TIME and self.first - latest > max(1.5 * recipe.pause, harmless):
            message = (
                f"The history has nothing between {when(latest)} and {when(self.first)}, where "
                f"the rows begin. The training log had no pause that long. {wanted}"
            )
            return [Notice("history_ends_early", message)]
        return []


def no_history(recipe: Recipe) -> Notice:
    message = (
        "No history was given, so the rows have only each other as their past, and the earliest "
        f"look like new entities. The model needs the rows of {recipe.reach_in_words()}. Pass "
        "them as --history."
    )
    return Notice("no_history", message)


def not_needed() -> Notice:
    message = "The history is not read, because the model has no history features."
    return Notice("setting_without_effect", message)


def no_labels(recipe: Recipe) -> Notice:
    message = (
        f"The history has no labels in a column {recipe.label.name!r}, so no entity seems to have "
        "had a positive. The model relies on those labels. Add the ones that are known."
    )
    return Notice("history_without_labels", message)
