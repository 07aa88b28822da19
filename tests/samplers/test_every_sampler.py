import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from imblearn.pipeline import make_pipeline
from imblearn.utils.estimator_checks import parametrize_with_checks
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from support import mixed_table

from rarelab import CSSMC, EntropyOverSampler, EntropyUnderSampler, HardNegativeSampler

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

PLAIN = [
    CSSMC(n_clusters=3),
    EntropyUnderSampler(max_iter=5),
    EntropyOverSampler(max_iter=5),
    HardNegativeSampler(),
]
VARIANTS = [
    CSSMC(n_clusters=4, allocation="neyman", refine=True),
    CSSMC(allocation="proportional"),
    EntropyUnderSampler(max_iter=2, estimator="knn", refine=True),
    EntropyOverSampler(max_iter=2, estimator="knn"),
    EntropyOverSampler(max_iter=2, refine=True),
]
every = pytest.mark.parametrize("sampler", PLAIN + VARIANTS, ids=repr)


@pytest.mark.slow
@parametrize_with_checks([clone(sampler).set_params(random_state=0) for sampler in PLAIN])
def test_imbalanced_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.slow
@every
@given(seed=st.integers(0, 999), rare=st.integers(2, 20), extra=st.integers(0, 80))
def test_exact_sizes_real_rows_and_the_same_rows_for_a_seed(sampler, seed, rare, extra):
    y = np.random.default_rng(seed).permutation(np.repeat([1, 0], [rare, rare + extra]))
    X = np.random.default_rng(seed).normal(size=(len(y), 3)).round(1)
    sampler = clone(sampler).set_params(random_state=seed)
    rows, labels = sampler.fit_resample(X, y)
    places, is_over = sampler.sample_indices_, isinstance(sampler, EntropyOverSampler)
    assert list(np.bincount(labels)) == [rare + extra * is_over] * 2
    assert len(set(places)) == (len(y) if is_over else len(places))
    np.testing.assert_array_equal(rows, X[places])
    np.testing.assert_array_equal(labels, y[places])
    np.testing.assert_array_equal(clone(sampler).fit_resample(X, y)[0], rows)


@every
def test_keeps_dtypes_and_takes_several_text_classes(sampler):
    frame = mixed_table(300).astype({"colour": "category", "count": "Int64"})
    frame["when"] = pd.date_range("2020", periods=300)
    y = frame.pop("label").mask(frame.index % 5 == 0, "review")
    rows, labels = clone(sampler).fit_resample(frame.drop(columns="id"), y)
    pd.testing.assert_series_equal(rows.dtypes, frame.drop(columns="id").dtypes)
    assert labels.value_counts().nunique() == 1 and set(labels) == {"fine", "fraud", "review"}


@every
def test_runs_in_a_pipeline(sampler):
    frame = mixed_table(300)
    X, y = frame[["a", "count"]], frame["label"]
    pipeline = make_pipeline(clone(sampler).set_params(random_state=0), LogisticRegression())
    assert (pipeline.fit(X, y).predict(X)[y == "fraud"] == "fraud").mean() > 0.6


@pytest.mark.parametrize(
    ("sampler", "name"),
    [
        (CSSMC(allocation="even"), "allocation"),
        (CSSMC(n_clusters=0), "n_clusters"),
        (HardNegativeSampler(sample_size=0.5), "sample_size"),
        (EntropyUnderSampler(epsilon=-1), "epsilon"),
    ],
)
def test_a_bad_setting_is_named(sampler, name):
    with pytest.raises(ValueError, match=name):
        sampler.fit_resample(np.eye(6), [0, 0, 0, 0, 1, 1])


@pytest.mark.slow
def test_a_sampler_loads_neither_mlflow_nor_optuna():
    code = "import sys; from rarelab import CSSMC; print({'mlflow', 'optuna'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
