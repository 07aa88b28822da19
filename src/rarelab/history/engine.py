"""The rolling windows, computed by Polars on the events of some entities.

An event is a record of `row`, `source`, `identity`, `key`, `time`, `label` and `values`. Only the
events of source 0 get features. The others are history alone.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np
import polars as pl

from rarelab.history.duplicates import counted_once
from rarelab.history.recipe import Feature, Recipe

# A float32 has 24 binary digits. With these many more, a sum of 8 million still fits in 64.
_FLOAT32_BITS, _BAND_BITS = 24, 16


@dataclass(frozen=True)
class Rhythm:
    """How an entity's rows follow each other.

    `interval` is the median time to the next row, and `rows` the number of times at which the
    entity of a typical row occurs. `varying` names the columns that change within an entity.
    """

    interval: float
    rows: float
    varying: list[str]


def rhythm(events: np.ndarray, columns: list[str]) -> Rhythm:
    """Measure the rhythm of some entities. `columns` names the events' values."""
    frame = _frame(events).sort("key", "time")
    is_later = (pl.col("key").diff() == 0) & (pl.col("time").diff() > 0)
    interval = frame.select(pl.col("time").diff().filter(is_later).median()).item()
    rows = frame.select(pl.col("time").n_unique().over("key").median()).item()
    changes = frame.group_by("key").agg(
        _value(place).max() > _value(place).min() for place in range(len(columns))
    )
    varying = [name for place, name in enumerate(columns) if changes[f"value {place}"].any()]
    return Rhythm(interval or np.inf, rows or 0, varying)


def rolling_features(
    events: np.ndarray, features: list[Feature], columns: list[str], recipe: Recipe
) -> tuple[np.ndarray, np.ndarray]:
    """Return the numbers of the rows of source 0, and their features."""
    frame = _frame(events)
    if events["source"].any():
        frame = counted_once(frame, recipe.clock)
    frame = frame.sort("key", "time")
    computed = pl.concat(_by_window(frame, features, columns, recipe), how="horizontal")
    wanted = computed.with_columns(frame["row"]).filter(frame["source"] == 0)
    values = wanted.select(str(place) for place in range(len(features)))
    return wanted["row"].to_numpy(), values.to_numpy(order="c")


def _frame(events: np.ndarray) -> pl.DataFrame:
    plain = {name: events[name] for name in ("row", "source", "identity", "key", "time", "label")}
    values = {f"value {n}": column.astype(float) for n, column in enumerate(events["values"].T)}
    return pl.DataFrame(plain | values, nan_to_null=True)


def _value(place: int) -> pl.Expr:
    return pl.col(f"value {place}")


def _by_window(
    frame: pl.DataFrame, features: list[Feature], columns: list[str], recipe: Recipe
) -> Iterator[pl.DataFrame]:
    """Yield the features, named by their places. Those that see the same rows share one roll."""
    time, label = pl.col("time"), pl.col("label")
    frame = frame.with_columns(
        event_time=time,
        positive_time=pl.when(label == 1).then(time),
        negative_time=pl.when(label == 0).then(time),
    )
    means = {}
    for place, name in enumerate(columns):
        parts = _by_magnitude(frame[f"value {place}"])
        frame = frame.with_columns(parts.values())
        total = reduce(add, [pl.col(part.name).sum() * unit for unit, part in parts.items()])
        means[name] = total / _value(place).count()
    for youngest, oldest in dict.fromkeys(map(recipe.ages, features)):
        of_window = {
            n: feature
            for n, feature in enumerate(features)
            if recipe.ages(feature) == (youngest, oldest)
        }
        rolled = frame.rolling(
            "time",
            offset=f"-{oldest}i",
            period=f"{oldest - youngest + 1}i",
            closed="left",
            group_by="key",
        ).agg(_aggregate(feature, means).alias(str(place)) for place, feature in of_window.items())
        assert rolled["key"].equals(frame["key"]), "Polars has changed the order of the groups."
        yield frame.hstack(rolled.drop("key", "time")).select(
            _for_row(feature, pl.col(str(place)), columns, recipe.clock.unit).alias(str(place))
            for place, feature in of_window.items()
        )


def _by_magnitude(values: pl.Series) -> dict[float, pl.Series]:
    """Split a column into whole multiples of a few units, which together add up to it.

    A rolling sum adds and later subtracts each number. With floats, a large one would leave its
    rounding error behind, in windows that no longer hold it. Sums of whole numbers are exact.
    """
    numbers = values.fill_null(0).to_numpy()
    bands = (np.frexp(numbers)[1] + 2) // _BAND_BITS  # one band holds 0.125 to 8,191
    parts = {}
    for band in np.unique(bands).tolist():
        unit = 2.0 ** (band * _BAND_BITS - 2 - _FLOAT32_BITS)
        multiples = np.where(bands == band, numbers, 0) / unit
        parts[unit] = pl.Series(f"{values.name} band {band}", multiples.astype(np.int64))
    return parts


def _aggregate(feature: Feature, means: dict[str, pl.Expr]) -> pl.Expr:
    if feature.column:
        return means[feature.column]
    return {
        "rows": pl.len(),
        "since previous": pl.col("event_time").max(),
        "positives": pl.col("label").sum(),
        "rate": pl.col("label").cast(pl.Float64).mean(),
        "since positive": pl.col("positive_time").max(),
        "since negative": pl.col("negative_time").max(),
    }[feature.measure]


def _for_row(feature: Feature, aggregate: pl.Expr, columns: list[str], unit: int) -> pl.Expr:
    """Set a window's aggregate against the row's own time or value, where the feature does so."""
    if feature.measure.startswith("since"):
        aggregate = (pl.col("time") - aggregate) / unit
    elif feature.column and feature.measure != "mean":
        value = _value(columns.index(feature.column))
        ratio = pl.when(aggregate > 0).then(value / aggregate)  # so that it rises with the value
        aggregate = ratio if feature.measure == "ratio" else value - aggregate
    as_float32 = aggregate.cast(pl.Float32)
    return (
        pl.when(as_float32.is_finite())
        .then(as_float32)
        .otherwise(0 if feature.is_count else np.nan)
    )
