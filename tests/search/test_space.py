import pytest
from support import PROJECT, prepared

from rarelab.dimensions import Shape
from rarelab.errors import InputError
from rarelab.report.settings_notices import idle_settings, unsearched_notices
from rarelab.scheduling.costs import slow_samplers
from rarelab.search import portfolio
from rarelab.search.space import SearchSpace
from rarelab.search.study import Study
from rarelab.settings import SearchSettings
from rarelab.training.folds import Kinds

CARDS = Shape(275, 160_000, 29)


def space_of(shape=CARDS, config=None, **given):
    settings = SearchSettings.resolve(config, **given)
    return SearchSpace.of(shape, settings.samplers, settings.classifiers, settings, Kinds())


def test_proposals_keep_to_fixed_and_narrowed_settings():
    problem = prepared(
        samplers="cssmc", clusters="5:8", sample_size="300", params="allocation=neyman"
    )
    study = Study(problem, "samplers", portfolio.default_samplers(problem.space)[1:], 0)
    found = [study.propose([], lambda policy: True).sampler_params for _ in range(40)]
    assert {params["clusters"] for params in found} == {5, 6, 7, 8}
    assert {(params["sample_size"], params["allocation"]) for params in found} == {(300, "neyman")}


def test_a_list_is_searched_among_its_values_and_a_range_is_spread_for_comparing():
    space = space_of(samplers="cssmc", clusters="5, 10,20", sample_size="500:4000")
    assert space.spaces["cssmc"]["clusters"].options == (5, 10, 20)
    assert space.combinations("cssmc") == [
        {"sample_size": size, "clusters": count}
        for size in (500, 1_000, 2_000, 4_000)
        for count in (5, 10, 20)
    ]
    assert space_of(epsilon="0.1,1").combinations("entropy_over") == [
        {"epsilon": 0.1},
        {"epsilon": 1.0},
    ]
    assert space.combinations("smote") == [{}]


@pytest.mark.parametrize(
    ("given", "fix"),
    [
        ({"sample_size": "10,000"}, "10000"),
        ({"epsilon": "0,05"}, "0.05"),
        ({"clusters": "5,"}, "a list A,B,C"),
        ({"clusters": "2:5,9"}, "a list A,B,C"),
        ({"bins": "1,5"}, "at least 2"),
    ],
)
def test_a_faulty_list_is_refused_with_its_fix(given, fix):
    with pytest.raises(InputError, match=fix):
        space_of(**given)


def test_a_command_that_takes_one_value_says_which_it_used():
    (notice,) = unsearched_notices(space_of(clusters="5:40", bins="7"), "cssmc")
    assert "clusters, and uses 15" in notice.message


def test_ranges_follow_the_size_of_the_data():
    small, large = (space_of(shape).spaces["cssmc"] for shape in (Shape(10, 200, 3), CARDS))
    assert (small["sample_size"].high, large["sample_size"].high) == (105, 20_000)
    assert small["clusters"].high < large["clusters"].high


@pytest.mark.parametrize(("rows", "rate"), [(5_000, 0.05), (160_000, 0.1), (2_000_000, 0.2)])
def test_boosting_starts_quicker_on_larger_tables(rows, rate):
    baseline = space_of(Shape(300, rows, 29)).policy("none", "lightgbm")
    assert baseline.classifier_params["learning_rate"] == rate


@pytest.mark.parametrize("shape", [CARDS, Shape(150, 2_850, 10), Shape(10, 200, 3)])
def test_the_portfolio_has_every_sampler_and_classifier(shape):
    space = space_of(shape)
    opening = portfolio.default_samplers(space)
    assert opening[0].name == "none + lightgbm" and opening[0].classifier_params["reg_lambda"] >= 1
    assert {policy.sampler for policy in opening} == set(space.samplers)
    models = portfolio.models(space)
    assert {policy.classifier for policy in models} == set(space.classifiers)


def test_a_size_that_leaves_a_sampler_nothing_to_do_is_told():
    assert idle_settings(space_of()) == []
    notices = idle_settings(space_of(params="ratio=0.001", sample_size="200000"))
    assert "below the table's own, 0.00172" in str(notices) and "no row is dropped" in str(notices)


def test_neighbour_samplers_are_skipped_where_they_cannot_fit():
    space = space_of(samplers="all")
    space.skip(slow_samplers(space.samplers, Kinds(), CARDS, 5, 15))
    assert {"tomek", "enn", "one_sided", "ncr"} <= set(space.skipped)
    assert "160,275 rows" in space.skipped["enn"] and "smote" in space.samplers
    with pytest.raises(InputError, match="No sampler is fast enough"):
        space_of(samplers="enn").skip(space.skipped)


@pytest.mark.parametrize("path", sorted(PROJECT.glob("experiments/*.yaml")), ids=lambda p: p.name)
def test_the_example_configs_resolve_and_flags_win(path):
    assert space_of(config=path, clusters="7").spaces["cssmc"]["clusters"].high == 7


def test_a_config_keeps_ranges_and_labels_as_written(tmp_path):
    (tmp_path / "c.yaml").write_text("clusters: 5:40\npositive: no\n")
    settings = SearchSettings.resolve(tmp_path / "c.yaml")
    assert (settings.clusters, settings.positive) == ("5:40", "no")
