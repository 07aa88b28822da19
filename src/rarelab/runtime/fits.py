"""What a model stores of one fit: the classifier, and how its matrix is made."""

from typing import Any, Literal, NotRequired, TypedDict

import numpy as np


class LightGbm(TypedDict):
    kind: Literal["lightgbm"]
    text: str


class XgBoost(TypedDict):
    kind: Literal["xgboost"]
    bytes: np.ndarray


class Network(TypedDict):
    """A linear model, after an optional radial layer and any number of ReLU layers."""

    kind: Literal["network"]
    layers: list[tuple[np.ndarray, np.ndarray]]  # each one's weights and biases
    centres: NotRequired[np.ndarray]
    gamma: NotRequired[float]


class Neighbours(TypedDict):
    kind: Literal["neighbours"]
    points: np.ndarray  # centres of clusters, already multiplied by the columns' `relevance`
    votes: np.ndarray  # points by classes
    relevance: np.ndarray
    neighbours: int
    prior: float


class ObliviousTrees(TypedDict):
    """CatBoost's trees, which ask one question a level: whether a feature is over a border."""

    kind: Literal["oblivious"]
    feature: np.ndarray
    border: np.ndarray
    questions: np.ndarray  # trees by levels
    leaves: np.ndarray
    bias: float


class Forest(TypedDict):
    """The nodes of all trees. Plain arrays, unlike scikit-learn's trees, outlive its versions."""

    kind: Literal["forest"]
    roots: np.ndarray
    feature: np.ndarray  # negative at a leaf
    children: np.ndarray
    value: np.ndarray  # a split's threshold, or a leaf's share of positives
    margin: float
    shares: NotRequired[np.ndarray]  # of several classes, in the row that a leaf's value numbers


class InMemory(TypedDict):
    """Any object with `predict_proba`, such as the user's own classifier. It cannot be saved."""

    kind: Literal["estimator"]
    estimator: Any


Classifier = LightGbm | XgBoost | Network | Neighbours | ObliviousTrees | Forest | InMemory


class LevelRates(TypedDict):
    column: int
    rates: np.ndarray


class WordWeights(TypedDict):
    columns: list[int]  # the start and the end of the text's place in the matrix
    weights: np.ndarray
    flagged: np.ndarray  # the words that get a column of their own


class Encodings(TypedDict):
    """What was learnt from the labels."""

    level_rates: list[LevelRates]
    word_weights: list[WordWeights]


class Splines(TypedDict):
    columns: np.ndarray
    starts: np.ndarray
    widths: np.ndarray


class Scaling(TypedDict):
    numeric: np.ndarray
    centre: np.ndarray
    scale: np.ndarray
    flagged: np.ndarray  # the numbers that get a flag for a missing cell
    one_hot_columns: np.ndarray
    one_hot_levels: np.ndarray
    splines: NotRequired[Splines]
    keeps_order: NotRequired[bool]


class Inputs(TypedDict):
    """How a classifier's matrix is made of encoded rows. Trees need no `scaling`."""

    scaling: Scaling | None
    kept: NotRequired[np.ndarray]  # the columns that it gets, if not all
    pairs: NotRequired[np.ndarray]
    typical: NotRequired[np.ndarray]  # what fills each column's missing cells, or NaN for nothing
    missing_codes: NotRequired[np.ndarray]  # each category's code for a missing cell


class Fit(Encodings, Inputs):
    classifier: Classifier
    shift: float | np.ndarray  # in log-odds, from the resampled base rates to the true ones
