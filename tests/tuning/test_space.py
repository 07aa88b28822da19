import pytest
from support import PROJECT, prepared

from rarelab.errors import InputError
from rarelab.model.dimensions import Shape
from rarelab.settings import SearchSettings
from rarelab.tuning.first_round import first_round
from rarelab.tuning.proposals import Proposer
from rarelab.tuning.scoring import CUT_SHORT, Bar, Task, score_policy
from rarelab.tuning.space import SearchSpace

CARDS = Shape(275, 160_000, 29)


def space_of(shape=CARDS, config=None, **given):
    settings = SearchSettings.resolve(config, **given)
    return SearchSpace.of(shape, settings.samplers, settings.classifiers, settings)


def test_proposals_keep_to_fixed_and_narrowed_settings():
    space = space_of(
        samplers="cssmc", clusters="5:8", sample_size="300", params="allocation=neyman"
    )
    proposer = Proposer(space, "pr_auc", 0)
    found = [proposer.propose().sampler_params for _ in range(40)]
    assert {params["clusters"] for params in found} == {5, 6, 7, 8}
    assert {(params["sample_size"], params["allocation"]) for params in found} == {(300, "neyman")}


def test_ranges_follow_the_size_of_the_data():
    small, large = (space_of(shape).spaces["cssmc"] for shape in (Shape(10, 200, 3), CARDS))
    assert (small["sample_size"].high, large["sample_size"].high) == (200, 20_000)
    assert small["clusters"].high < large["clusters"].high


@pytest.mark.parametrize(("rows", "rate"), [(5_000, 0.05), (160_000, 0.1), (2_000_000, 0.2)])
def test_boosting_starts_quicker_on_larger_tables(rows, rate):
    baseline = space_of(Shape(300, rows, 29)).policy("none", "lightgbm")
    assert baseline.classifier_params["learning_rate"] == rate


def test_a_trial_that_must_finish_trains_less_when_short_of_time():
    _, folds, space = prepared()
    task = Task(space.policy("none", "lightgbm"), folds.shared, seconds=0, must_finish=True)
    outcome = score_policy(folds, task).outcome
    assert (outcome.state, len(outcome.folds), outcome.rounds) == ("complete", folds.n_shared, 1)


@pytest.mark.parametrize("samplers_first", [True, False])
@pytest.mark.parametrize("shape", [CARDS, Shape(10, 200, 3)])
def test_the_first_round_has_the_baseline_and_every_sampler(shape, samplers_first):
    space = space_of(shape)
    policies = first_round(space, samplers_first)
    assert (
        policies[0].name == "none + lightgbm" and policies[0].classifier_params["reg_lambda"] >= 1
    )
    assert {policy.sampler for policy in policies} == set(space.samplers)
    assert {policy.classifier for policy in policies} == set(space.classifiers)


def test_neighbour_samplers_are_skipped_where_they_cannot_fit():
    space = space_of(samplers="all")
    space.skip_slow_samplers(5, 15)
    assert {"tomek", "enn", "one_sided", "ncr"} <= set(space.skipped)
    assert "160,275 rows" in space.skipped["enn"] and "smote" in space.samplers
    with pytest.raises(InputError, match="No sampler fits"):
        space_of(samplers="enn").skip_slow_samplers(5, 15)


def test_a_trial_behind_the_leader_is_pruned_after_a_fold():
    _, folds, space = prepared()
    leader = score_policy(folds, Task(space.policy("none", "logistic"), folds.shared)).outcome
    weak = space.policy("near_miss", "decision_tree", {}, {"min_samples_leaf": 100})
    scored = score_policy(folds, Task(weak, folds.shared, bar=Bar(leader.folds, "pr_auc", 0.02, 1)))
    assert (scored.outcome.state, len(scored.outcome.folds), scored.fits) == ("pruned", 1, [])


@pytest.mark.parametrize("leader_score, state", [(0.01, "complete"), (0.99, "pruned")])
def test_a_slow_trial_goes_on_only_if_it_is_far_ahead(leader_score, state):
    _, folds, space = prepared()
    policy = space.policy("none", "lightgbm")
    leader = [
        fold | {"pr_auc": leader_score, "fit_seconds": 0}
        for fold in score_policy(folds, Task(policy, folds.shared)).outcome.folds
    ]
    no_time = Bar(leader, "pr_auc", 0.02, 1, costly_seconds=0)
    outcome = score_policy(folds, Task(policy, folds.shared, bar=no_time)).outcome
    assert (outcome.state, outcome.reason) == (state, CUT_SHORT)


@pytest.mark.parametrize("path", sorted(PROJECT.glob("experiments/*.yaml")), ids=lambda p: p.name)
def test_the_example_configs_resolve_and_flags_win(path):
    assert space_of(config=path, clusters="7").spaces["cssmc"]["clusters"].high == 7


def test_a_config_keeps_ranges_and_labels_as_written(tmp_path):
    (tmp_path / "c.yaml").write_text("clusters: 5:40\npositive: no\n")
    settings = SearchSettings.resolve(tmp_path / "c.yaml")
    assert (settings.clusters, settings.positive) == ("5:40", "no")
