"""From the encoded matrix to what one classifier takes."""

import numpy as np

from .fits import Encodings, Inputs, Scaling, WordWeights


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
    values = kept_with_pairs(values, inputs)
    return values if inputs["scaling"] is None else dense(values, inputs["scaling"])


def with_missing_filled(values: np.ndarray, typical: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Put a column's `typical` value in its missing cells, unless that value is NaN.

    A missing number is NaN, and a missing category is its column's entry in `codes`.
    """
    missing = (np.isnan(values) | (values == codes)) & ~np.isnan(typical)
    return np.where(missing, typical, values) if missing.any() else values


def kept_with_pairs(values: np.ndarray, inputs: Inputs) -> np.ndarray:
    """Take the kept columns, and append the ratio, product and difference of each pair."""
    kept = values[:, inputs["kept"]] if "kept" in inputs else values
    if "pairs" not in inputs:
        return kept
    first, second = values[:, inputs["pairs"][:, 0]], values[:, inputs["pairs"][:, 1]]
    with np.errstate(all="ignore"):
        made = np.hstack([first / second, first * second, first - second])
    return np.hstack([kept, np.where(np.isfinite(made), made, np.nan)])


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
