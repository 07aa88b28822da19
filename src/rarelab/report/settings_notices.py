"""Warnings of settings that the user gave, and that will have no effect."""

from rarelab.errors import Notice
from rarelab.samplers.own import is_class_path
from rarelab.search.space import SearchSpace


def unsearched_notices(space: SearchSpace, owner: str) -> list[Notice]:
    """Say which value is used, where a command takes one and the user gave several."""
    return [
        Notice(
            "setting_without_effect",
            f"This command takes one value of {owner}'s {name}, and uses {dimension.default}. "
            "To try several, use `search`.",
        )
        for name, dimension in space.spaces[owner].items()
        if (owner, name) in space.given and not dimension.is_fixed
    ]


def idle_settings(space: SearchSpace) -> list[Notice]:
    """Warn of sizes that the user fixed, where the sampler then has nothing to do."""
    faults = {}
    for name in [name for name in space.samplers if not is_class_path(name)]:
        shape = space.kinds.samplers[name].shape_seen(space.shape)
        values = {k: v.values_to_compare() for k, v in space.spaces[name].items()}
        ratio, size = max(values.get("ratio", [1])), min(values.get("sample_size", [0]))
        if ratio * shape.majority < shape.minority:
            faults["ratio"] = (
                f"A ratio of {ratio:g} is below the table's own, "
                f"{shape.minority / shape.majority:.3g}, so no row is added. Raise it."
            )
        if size > shape.majority:
            faults["sample_size"] = (
                f"A sample_size of {size:,} is above the {shape.majority:,} majority rows "
                "that it draws from, so no row is dropped. Lower it."
            )
    return [Notice("setting_without_effect", message) for message in faults.values()]
