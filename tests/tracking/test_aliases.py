import subprocess

import pytest
from support import WITH_BIN

from rarelab.tracking.aliases import Standing, aliases_of, link_blend, place, promote

FIRST = Standing("pr_auc", 0.5, "data", "folds")


def add(store, standing, blend=True, rule="best F1"):
    tags = standing.tags() | {"threshold_rule": rule}
    number = str(store.create_model_version("m", "unused", tags=tags).version)
    if blend:
        link_blend(store, "m", number, number)
    return place(store, "m", number, standing)


@pytest.fixture
def registry(store):
    store.create_registered_model("m")
    add(store, FIRST)
    return store


@pytest.mark.parametrize(
    ("second", "alias"),
    [
        (Standing("pr_auc", 0.6, "data", "folds"), "champion"),
        (Standing("pr_auc", 0.5, "data", "folds"), "challenger"),
        (Standing("pr_auc", 0.4, "data", "folds"), "challenger"),
        (Standing("pr_auc", 0.9, "other", "folds"), "challenger"),
        (Standing("pr_auc", 0.9, "data", "other"), "challenger"),
        (Standing("roc_auc", 0.9, "data", "folds"), "challenger"),
    ],
)
def test_a_search_moves_the_champion_only_for_a_better_score_on_the_same_basis(
    registry, second, alias
):
    placement = add(registry, second)
    assert placement.alias == alias and placement.notices == []
    if alias == "champion":
        assert aliases_of(registry, "m") == {"champion": "2", "blend": "2"}
        assert "models:/m@champion moved from version 1 to version 2" in placement.moves
    else:
        assert aliases_of(registry, "m") == {"champion": "1", "blend": "1", "challenger": "2"}
        assert 'set_registered_model_alias("m", "champion", 2)' in placement.advice


def test_a_win_takes_the_blend_along_drops_an_older_challenger_and_can_be_undone(registry):
    add(registry, Standing("pr_auc", 0.4, "data", "folds"))
    before = aliases_of(registry, "m")
    placement = add(registry, Standing("pr_auc", 0.6, "data", "folds"), blend=False, rule="best F2")
    assert aliases_of(registry, "m") == {"champion": "3", "blend": "3"}
    assert "best F2" in placement.notices[0].message and "best F1" in placement.notices[0].message
    undo = placement.advice.removeprefix("To undo this, run: ")
    subprocess.run(["env", f"PATH={WITH_BIN['PATH']}", "bash", "-c", undo], check=True)
    assert aliases_of(registry, "m") == before


def test_a_promotion_records_why(registry):
    add(registry, Standing("pr_auc", 0.4, "other", "folds"))
    promote(registry, "m", "2", "it was better")
    assert aliases_of(registry, "m") == {"champion": "2", "blend": "2"}
    assert registry.get_model_version("m", "2").tags["promotion"] == "it was better"
