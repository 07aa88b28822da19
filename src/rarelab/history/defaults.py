"""Choosing a log's windows, and which features each entity gets."""

import numpy as np

from rarelab.history.rhythm import Rhythm
from rarelab.runtime.clock import DAY, HOUR, MINUTE, Clock
from rarelab.runtime.columns import Column
from rarelab.runtime.recipe import Feature, Measure

MOST_AVERAGED = 12
_WINDOWS = 4
_MOST_MEANS = 24
_WIDEST_RATIO = 1_000  # of the longest window to the shortest
_CALENDAR = [
    MINUTE,
    10 * MINUTE,
    HOUR,
    6 * HOUR,
    *(n * DAY for n in (1, 7, 30, 90, 365, 1_095, 3_650)),
]
_PERIODS = {"month": (1, 2, 3, 6, 12, 24, 60, 120), "week": (1, 2, 4, 13, 26, 52, 156, 520)}
# Longer windows are still filling up for much of the log, so early rows would be unlike later ones.
_SHARE_OF_SPAN = 0.25
# An entity with fewer rows than this in the longest window has too little history to waste any.
_ENOUGH_ROWS = 5


def step_and_pause(times: np.ndarray) -> tuple[int, int]:
    """Return the usual and the longest distance between two neighbouring times of a log.

    Months and years differ in length, and the usual distance is that of the longer ones.
    """
    distances = np.diff(np.sort(times))
    distances = distances[distances > 0]
    usual = distances[distances <= 1.15 * np.median(distances)].max()
    return int(usual), int(distances.max())


def default_windows(clock: Clock, span: int, step: int, rhythm: Rhythm) -> list[int]:
    """Spread a few round windows from an entity's usual interval to a quarter of the `span`."""
    ladder = [size for size in _ladder(clock, span, step) if size <= span] or [max(span, step)]
    longest = _nearest(ladder, _SHARE_OF_SPAN * span)
    if min(ladder[longest] / rhythm.interval, rhythm.rows) < _ENOUGH_ROWS:
        longest = len(ladder) - 1
    least = max(rhythm.interval, ladder[longest] / _WIDEST_RATIO)
    shortest = min(_nearest(ladder, least), max(longest - _WINDOWS + 1, 0))
    places = np.linspace(shortest, longest, _WINDOWS).round().astype(int)
    return [ladder[place] for place in dict.fromkeys(places)]


def _nearest(ladder: list[int], size: float) -> int:
    return int(np.abs(np.log(np.array(ladder) / size)).argmin())


def _ladder(clock: Clock, span: int, step: int) -> list[int]:
    """List round windows that are no shorter than the log's step."""
    if clock.has_dates and (step == DAY or step % DAY):
        return [size for size in _CALENDAR if size >= step]
    if clock.period and step == clock.unit:
        return [count * step for count in _PERIODS[clock.period]]
    is_round = clock.has_dates or len(str(step).rstrip("0")) <= 2
    unit = step if is_round else 10 ** int(np.log10(step))
    multiples = [1, 2, 4, 10, *(n * 10**power for power in range(1, 18) for n in (3, 10))]
    return [unit * n for n in multiples if step <= unit * n <= span]


def own_features(
    clock: Clock, times: np.ndarray, step: int, columns: list[Column]
) -> list[Feature]:
    """List the hour and the weekday where they vary, and the days from each other date."""
    if not clock.has_dates:
        return []
    features = []
    if np.ptp(times % DAY // HOUR):
        features.append(Feature.named(clock, "hour"))
    if np.ptp(times // DAY % 7) and step < 7 * DAY:
        features.append(Feature.named(clock, "weekday"))
    dates = [column["name"] for column in columns if column["kind"] == "date"]
    return features + [Feature.named(clock, "days from", column=name) for name in dates]


def entity_features(
    clock: Clock,
    windows: dict[str, list[int]],
    averaged: dict[str, list[str]],
    comparisons: dict[str, Measure | None],
    with_labels: bool,
) -> list[Feature]:
    """List every entity's features.

    `averaged` has each entity's columns, the most relevant first. `comparisons` says how a row is
    set against a column's mean.
    """
    features, means = [], _means(windows, averaged)
    for entity, sizes in windows.items():
        wanted: list[tuple[Measure, int, str | None]] = [("rows", size, None) for size in sizes]
        wanted.append(("since previous", sizes[-1], None))
        for column, size in sorted(means[entity]):
            wanted.append(("mean", size, column))
            if comparison := comparisons[column]:
                wanted.append((comparison, size, column))
        if with_labels:
            wanted += [("positives", size, None) for size in sizes]
            wanted += [("rate", size, None) for size in sizes]
            wanted += [("since positive", sizes[-1], None), ("since negative", sizes[-1], None)]
        features += [
            Feature.named(clock, measure, entity, size, column) for measure, size, column in wanted
        ]
    return features


def _means(
    windows: dict[str, list[int]], averaged: dict[str, list[str]]
) -> dict[str, list[tuple[str, int]]]:
    """Share out the means. The first entity, the first columns and the outer windows come first."""
    ranked = []
    for entity_rank, (entity, sizes) in enumerate(windows.items(), 1):
        preferred = dict.fromkeys([sizes[-1], *sizes])
        for column_rank, column in enumerate(averaged[entity], 1):
            for window_rank, size in enumerate(preferred, 1):
                ranked.append((entity_rank * column_rank * window_rank, entity, column, size))
    chosen = sorted(ranked, key=lambda candidate: candidate[0])[:_MOST_MEANS]
    return {
        entity: [(column, size) for _, of_entity, column, size in chosen if of_entity == entity]
        for entity in windows
    }


def class_features(features: list[Feature], names: list[str]) -> list[Feature]:
    """List the counts of each of several rare classes, in each entity's longest window."""
    longest = {feature.entity: feature for feature in features if feature.measure == "positives"}
    rare = list(enumerate(names))[1:] if len(names) > 2 else []
    return [feature.of_class(code, name) for feature in longest.values() for code, name in rare]
