import subprocess

import pytest
from support import WITH_BIN

from rarelab.tracking.aliases import CrossValidatedScore, aliases_of, link_followers, place, promote

FIRST = CrossValidatedScore("pr_auc", 0.5, "data", "folds")


def led_by(number, *more, **others):
    """The aliases of a champion that is one policy."""
    return dict.fromkeys(["champion", "single", "blend", *more], number) | others


def add(store, score, blend=True, rule="best F1", sampler="none", **tags):
    tags |= score.tags() | {"threshold_rule": rule, "sampler": sampler}
    number = str(store.create_model_version("m", "unused", tags=tags).version)
    if blend:
        link_followers(store, "m", number, {"blend": number})
    return place(store, "m", number)


@pytest.fixture
def registry(store):
    store.create_registered_model("m")
    add(store, FIRST)
    return store


@pytest.mark.parametrize(
    ("second", "alias"),
    [
        (CrossValidatedScore("pr_auc", 0.6, "data", "folds"), "champion"),
        (CrossValidatedScore("pr_auc", 0.5, "data", "folds"), "challenger"),
        (CrossValidatedScore("pr_auc", 0.4, "data", "folds"), "challenger"),
        (CrossValidatedScore("pr_auc", 0.9, "other", "folds"), "challenger"),
        (CrossValidatedScore("pr_auc", 0.9, "data", "other"), "challenger"),
        (CrossValidatedScore("roc_auc", 0.9, "data", "folds"), "challenger"),
    ],
)
def test_a_search_moves_the_champion_only_for_a_better_score_on_the_same_basis(
    registry, second, alias
):
    placement = add(registry, second)
    assert placement.alias == alias
    if alias == "champion":
        assert aliases_of(registry, "m") == led_by("2")
        assert "models:/m@champion moved from version 1 to version 2" in placement.moves
    else:
        assert aliases_of(registry, "m") == led_by("1", challenger="2")
        assert 'set_registered_model_alias("m", "champion", 2)' in placement.advice


def test_a_win_takes_the_blend_along_drops_an_older_challenger_and_can_be_undone(registry):
    add(registry, CrossValidatedScore("pr_auc", 0.4, "data", "folds"))
    before = aliases_of(registry, "m")
    placement = add(
        registry, CrossValidatedScore("pr_auc", 0.6, "data", "folds"), blend=False, rule="best F2"
    )
    assert aliases_of(registry, "m") == led_by("3")
    assert "rule is now the best F2, and was the best F1" in placement.advice
    undo = placement.advice.partition("To undo this, run: ")[2]
    subprocess.run(["env", f"PATH={WITH_BIN['PATH']}", "bash", "-c", undo], check=True)
    assert aliases_of(registry, "m") == before


def test_a_promotion_records_why(registry):
    add(registry, CrossValidatedScore("pr_auc", 0.4, "other", "folds"))
    promote(registry, "m", "2", "it was better")
    assert aliases_of(registry, "m") == led_by("2")
    assert registry.get_model_version("m", "2").tags["promotion"] == "it was better"


def test_resampled_moves_with_the_champion_and_is_never_left_with_an_old_one(registry):
    add(registry, CrossValidatedScore("pr_auc", 0.6, "data", "folds"), sampler="cssmc")
    assert aliases_of(registry, "m") == led_by("2", "resampled")
    add(registry, CrossValidatedScore("pr_auc", 0.1, "data", "folds"), sampler="smote")
    assert aliases_of(registry, "m")["resampled"] == "2"
    placement = add(registry, CrossValidatedScore("pr_auc", 0.7, "data", "folds"))
    assert aliases_of(registry, "m") == led_by("4")
    assert "resampled was taken off version 2" in placement.moves


def test_promoting_by_hand_takes_the_followers_along(registry):
    placement = add(registry, CrossValidatedScore("pr_auc", 0.4, "other", "folds"), sampler="cssmc")
    assert "resampled" not in aliases_of(registry, "m")
    by_hand = placement.advice.partition("by hand, run: ")[2]
    subprocess.run(["env", f"PATH={WITH_BIN['PATH']}", "bash", "-c", by_hand], check=True)
    assert aliases_of(registry, "m") == led_by("2", "resampled")


@pytest.mark.parametrize(
    ("rule", "tags", "alias"),
    [
        ("best F1", {}, "challenger"),
        ("best F1", {"threshold_rule_given": "True"}, "champion"),
        ("best F2", {"threshold_rule_given": "False"}, "challenger"),
        ("recall, with 0.9 confidence", {"threshold_rule_given": "False"}, "champion"),
        ("recall", {"threshold_rule_met": "False"}, "challenger"),
    ],
)
def test_a_better_model_must_keep_the_champions_rule_unless_given_another(store, rule, tags, alias):
    store.create_registered_model("m")
    add(store, FIRST, rule="recall")
    better = CrossValidatedScore("pr_auc", 0.6, "data", "folds")
    assert add(store, better, rule=rule, **tags).alias == alias


def test_single_follows_a_blend_and_is_never_a_blend_itself(registry):
    def version(**tags):
        return str(registry.create_model_version("m", "unused", tags=tags).version)

    single, blend, bare = version(sampler="none"), version(members="3"), version(members="2")
    link_followers(registry, "m", blend, {"single": single, "blend": blend})
    promote(registry, "m", blend, "it was better")
    assert aliases_of(registry, "m") == {"champion": blend, "blend": blend, "single": single}
    promote(registry, "m", bare, "it was better still")
    assert aliases_of(registry, "m") == {"champion": bare, "blend": bare}
