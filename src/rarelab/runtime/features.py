"""From the encoded matrix to what one classifier takes."""

import numpy as np

from .fits import Encodings, Inputs, Scaling, ValueTable, WordWeights


def with_encodings(values: np.ndarray, encodings: Encodings) -> np.ndarray:
    """Apply what was learnt from the labels: the rates of levels, and the weights of words."""
    level_rates, word_weights = encodings["level_rates"], encodings["word_weights"]
    values = values.copy() if level_rates or word_weights else values
    for encoding in level_rates:
        codes = values[:, encoding["column"]].astype(int)
        values[:, encoding["column"]] = encoding["rates"][codes]
    for words in word_weights:
        place = slice(*words["columns"])
        values[:, place] = text_features(values[:, place].astype(np.int32), words)
    return values


def text_features(ids: np.ndarray, encoding: WordWeights) -> np.ndarray:
    """A linear score of the words, their number, and a flag for each of the most telling."""
    flag_of = np.zeros(len(encoding["weights"]), dtype=int)
    flag_of[encoding["flagged"]] = np.arange(2, 2 + len(encoding["flagged"]))
    features = np.zeros(ids.shape, dtype=np.float32)
    np.put_along_axis(features, flag_of[ids], 1, axis=1)
    features[:, 1] = (ids > 0).sum(axis=1)
    features[:, 0] = encoding["weights"][ids].sum(axis=1) / np.sqrt(features[:, 1].clip(1))
    return features


def classifier_input(values: np.ndarray, inputs: Inputs) -> np.ndarray:
    """Make a classifier's matrix of rows that have their encodings already."""
    if "typical" in inputs:
        values = with_missing_filled(values, inputs["typical"], inputs["missing_codes"])
    values = with_derived(values, inputs)
    return values if inputs["scaling"] is None else dense(values, inputs["scaling"])


def with_missing_filled(values: np.ndarray, typical: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Put a column's `typical` value in its missing cells, unless that value is NaN.

    A missing number is NaN, and a missing category is its column's entry in `codes`.
    """
    missing = (np.isnan(values) | (values == codes)) & ~np.isnan(typical)
    return np.where(missing, typical, values) if missing.any() else values


def with_derived(values: np.ndarray, inputs: Inputs) -> np.ndarray:
    """The kept columns, each pair's ratio, product and difference and each table's number."""
    parts = [values[:, inputs["kept"]] if "kept" in inputs else values]
    if "pairs" in inputs:
        first, second = values[:, inputs["pairs"][:, 0]], values[:, inputs["pairs"][:, 1]]
        with np.errstate(all="ignore"):
            made = np.hstack([first / second, first * second, first - second])
        parts.append(np.where(np.isfinite(made), made, np.nan))
    parts += [_looked_up(values, table)[:, None] for table in inputs.get("value_tables", [])]
    return np.hstack(parts) if len(parts) > 1 else parts[0]


def short_hashes(numbers: np.ndarray) -> np.ndarray:
    """Hash numbers to 16 bits. Zero has one hash whatever its sign, and so has NaN."""
    bits = np.where(np.isnan(numbers), np.inf, numbers + 0).astype(np.float32).view(np.uint32)
    bits = (bits ^ (bits >> 15)) * np.uint32(0x9E3779B1)
    return (bits >> 16).astype(np.uint16)


def _looked_up(values: np.ndarray, table: ValueTable) -> np.ndarray:
    """Return how often each row's value occurred, or how far the row is from that value's mean."""
    hashes = short_hashes(values[:, table["column"]])
    places = np.searchsorted(table["hashes"], hashes).clip(max=len(table["hashes"]) - 1)
    is_known, numbers = table["hashes"][places] == hashes, table["numbers"][places]
    if "of" in table:
        return np.where(is_known, values[:, table["of"]] - numbers, np.nan)
    return np.where(is_known, numbers, 0)


def dense(values: np.ndarray, scaling: Scaling) -> np.ndarray:
    """Scaled numbers with their outliers drawn in, flags for missing, and one-hot categories.

    With `splines`, also a ramp from 0 to 1 between each two neighbouring knots of a number.
    """
    numbers = values[:, scaling["numeric"]]
    missing = np.isnan(numbers)
    with np.errstate(over="ignore"):
        scaled = ((numbers - scaling["centre"]) / scaling["scale"]).clip(-1e6, 1e6)
    scaled[missing] = 0
    # In float32, rounding can swap two outliers as they are drawn in.
    if scaling.get("keeps_order"):
        scaled = scaled.astype(float)
    scaled /= np.sqrt(1 + (scaled / 4) ** 2)
    one_hot = values[:, scaling["one_hot_columns"]] == scaling["one_hot_levels"]
    parts = [scaled, missing[:, scaling["flagged"]], one_hot]
    if splines := scaling.get("splines"):
        ramps = (scaled[:, splines["columns"]] - splines["starts"]) / splines["widths"]
        parts.append(ramps.clip(0, 1) - np.float32(0.5))
    return np.hstack(parts, dtype=np.float32)
