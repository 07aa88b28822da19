import numpy as np
import pytest
import sklearn
from imblearn.combine import SMOTETomek
from imblearn.over_sampling import SMOTE
from imblearn.under_sampling import ClusterCentroids, RandomUnderSampler
from sklearn.datasets import make_classification
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier, StackingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import GridSearchCV, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support import mixed_table

from rarelab import CSSMC, HardNegativeSampler, ResampledClassifier

FRAME = mixed_table(3_000, 0.05).fillna(0)
X, Y = FRAME[["a", "b"]], FRAME["label"]


@pytest.mark.parametrize(
    ("sampler", "use_weights"),
    [
        (HardNegativeSampler(400), True),
        (CSSMC(4, 400, allocation="proportional"), False),
        (SMOTE(), True),
        (None, True),
    ],
)
def test_probabilities_are_on_the_true_base_rate(sampler, use_weights):
    classifier = make_pipeline(StandardScaler(), LogisticRegression())
    model = ResampledClassifier(sampler, classifier, use_weights=use_weights, random_state=0)
    assert model.fit(X, Y).predict_proba(X)[:, 1].mean() == pytest.approx(0.05, rel=0.2)
    assert set(model.predict(X)) == {"fine", "fraud"}


def test_draws_differ_and_repeat_with_the_seed():
    model = ResampledClassifier(CSSMC(3, random_state=0), LogisticRegression(), n_draws=3)
    first = model.fit(X, Y).predict_proba(X)
    assert len({tuple(sampler.sample_indices_) for sampler in model.samplers_}) == 3
    np.testing.assert_array_equal(model.fit(X, Y).predict_proba(X), first)


def test_works_in_model_selection():
    model = ResampledClassifier(HardNegativeSampler(random_state=0), LogisticRegression())
    assert cross_validate(model, X, Y, cv=3, scoring="roc_auc")["test_score"].min() > 0.9
    grid = {"use_weights": [False, True], "sampler__sample_size": [150, 400]}
    found = GridSearchCV(model, grid, cv=3, scoring="neg_log_loss").fit(X, Y)
    assert found.best_params_["use_weights"]


def test_a_classifier_without_weights_is_told_the_fix():
    with pytest.raises(ValueError, match="use_weights=False"):
        ResampledClassifier(CSSMC(3), KNeighborsClassifier()).fit(X, Y)


@pytest.mark.parametrize("wrap", [lambda forest: forest, make_pipeline], ids=["alone", "pipeline"])
def test_weighted_undersampling_does_not_starve_a_forest_of_positives(wrap):
    X, y = make_classification(
        30_000, 8, n_informative=5, weights=[0.995], flip_y=0, class_sep=1.5, random_state=0
    )

    def fitted(**given):
        forest = wrap(RandomForestClassifier(40, random_state=0))
        model = ResampledClassifier(CSSMC(4, 300, random_state=0), forest, **given)
        return model.fit(X[:20_000], y[:20_000]).predict_proba(X[20_000:])[:, 1]

    weighted, plain = (
        average_precision_score(y[20_000:], fitted(use_weights=on)) for on in (True, False)
    )
    assert weighted > plain - 0.07


class KeepsItsRows(DummyClassifier):
    def fit(self, X, y, sample_weight=None):
        self.rows_, self.weights_ = X, sample_weight
        return super().fit(X, y, sample_weight)


@pytest.mark.parametrize(
    "sampler",
    [None, CSSMC(4, 600), HardNegativeSampler(600), RandomUnderSampler(), SMOTE(), SMOTETomek()],
    ids=str,
)
def test_sample_weights_follow_their_rows_and_set_the_base_rate(sampler):
    weights = np.random.default_rng(0).integers(4, size=len(Y)) * np.where(Y == "fraud", 1, 3)
    model = ResampledClassifier(sampler, KeepsItsRows(), random_state=0)
    model.fit(X.assign(number=np.arange(len(X)) / 1e4), Y, sample_weight=weights)
    seen, factors = model.classifiers_[0], getattr(model.samplers_[0], "sample_weight_", 1)
    numbers = seen.rows_["number"].to_numpy() * 1e4
    is_real = seen.rows_["a"].to_numpy() == X["a"].to_numpy()[numbers.round().astype(int)]
    own = seen.weights_ / factors
    np.testing.assert_allclose(own[is_real], weights[numbers[is_real].round().astype(int)])
    np.testing.assert_allclose(own[~is_real], weights[(Y == "fraud") & (weights > 0)].mean())
    assert own.all() and is_real.sum() > 200
    rate = np.average(Y == "fraud", weights=weights)
    assert model.predict_proba(seen.rows_)[:, 1] == pytest.approx(rate)


def test_sample_weights_are_routed_to_a_pipelines_classifier():
    weights = np.where(Y == "fraud", 1.0, 4.0)
    classifier = make_pipeline(StandardScaler(), LogisticRegression())
    model = ResampledClassifier(CSSMC(3, 500), classifier, random_state=0)
    expected = model.fit(X, Y, weights).predict_proba(X)
    with sklearn.config_context(enable_metadata_routing=True):
        routed = make_pipeline(model.set_fit_request(sample_weight=True))
        np.testing.assert_allclose(
            routed.fit(X, Y, sample_weight=weights).predict_proba(X), expected
        )


def test_weights_that_cannot_be_used_are_refused():
    with pytest.raises(ValueError, match="does not say which rows it kept"):
        ResampledClassifier(ClusterCentroids(), LogisticRegression()).fit(X, Y, np.ones(len(Y)))
    with pytest.raises(ValueError, match="zero for all rows of one class"):
        ResampledClassifier(None, LogisticRegression()).fit(X, Y, Y == "fraud")


@pytest.mark.parametrize("kind", [VotingClassifier, StackingClassifier])
@pytest.mark.parametrize("wrap", [lambda model: model, lambda model: make_pipeline(model)])
def test_an_ensemble_gets_the_weights(kind, wrap):
    rng = np.random.default_rng(0)
    X, y, weights = rng.normal(size=(200, 2)), np.arange(200) < 40, rng.lognormal(size=200)
    ensemble = kind([("a", LogisticRegression()), ("b", LogisticRegression(C=0.1))])
    if kind is VotingClassifier:
        ensemble.set_params(voting="soft")
    model = ResampledClassifier(None, wrap(ensemble)).fit(X, y, sample_weight=weights)
    expected = ensemble.fit(X, y, sample_weight=weights).predict_proba(X)
    np.testing.assert_allclose(model.predict_proba(X), expected)
    ensemble.estimators[1] = ("b", KNeighborsClassifier())
    with pytest.raises(ValueError, match=f"{kind.__name__} takes no sample weights"):
        model.fit(X, y, sample_weight=weights)
