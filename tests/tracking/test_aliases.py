import pytest

from rarelab.tracking.registry import Standing, Version, place, standing_tags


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
def test_the_champion_moves_only_for_a_better_score_on_the_same_basis(store, second, alias):
    store.create_registered_model("m")
    for standing in (Standing("pr_auc", 0.5, "data", "folds"), second):
        made = store.create_model_version("m", "unused", tags=standing_tags(standing))
        version = Version("m", str(made.version), None)
        placement = place(store, version, standing, blend=version)
    aliases = {name: int(n) for name, n in store.get_registered_model("m").aliases.items()}
    if alias == "champion":
        assert aliases == {"champion": 2, "blend": 2} and not placement.advice
    else:
        assert aliases == {"champion": 1, "blend": 1, "challenger": 2}
        assert 'set_registered_model_alias("m", "champion", 2)' in placement.advice
