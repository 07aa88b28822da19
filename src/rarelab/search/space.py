"""The policies that a search may try: the tables' ranges, narrowed by the user."""

from dataclasses import dataclass, field
from typing import Any

from rarelab.dimensions import Choice, Dimension, Interval, Params, Shape, Space
from rarelab.errors import InputError, Notice, suggestion
from rarelab.settings import SpaceSettings, flag
from rarelab.training.folds import Kinds
from rarelab.training.policy import Policy

_SHORTCUTS = ("clusters", "sample_size", "bins", "epsilon")


@dataclass
class SearchSpace:
    """`spaces` covers every sampler and classifier, whether or not it is searched."""

    shape: Shape
    samplers: list[str]
    classifiers: list[str]
    spaces: dict[str, Space]
    kinds: Kinds
    skipped: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        shape: Shape,
        samplers: list[str],
        classifiers: list[str],
        settings: SpaceSettings,
        kinds: Kinds,
    ) -> "SearchSpace":
        owners: dict[str, Any] = {**kinds.samplers, **kinds.classifiers}
        space = cls(
            shape,
            _chosen(samplers, kinds.samplers, "sampler"),
            _chosen(classifiers, kinds.classifiers, "classifier"),
            {name: kind.space(shape) for name, kind in owners.items()},
            kinds,
        )
        for name in _SHORTCUTS:
            if (text := getattr(settings, name)) is not None:
                space._narrow(name, text, flag(name))
        for name, text in settings.params.items():
            space._narrow(name, text, f"--params {name}")
        return space

    def _narrow(self, name: str, text: str, option: str) -> None:
        """`name` is OWNER.SETTING, or SETTING alone for everything that has it."""
        known = [(owner, setting) for owner, space in self.spaces.items() for setting in space]
        matches = [pair for pair in known if name in (pair[1], ".".join(pair))]
        if not matches:
            close = suggestion(name, map(".".join, known))
            raise InputError(f"{option}: no sampler or classifier has such a setting.{close}")
        # A name that several share need only suit those that are searched.
        searched = [pair for pair in matches if pair[0] in (*self.samplers, *self.classifiers)]
        for owner, setting in searched or matches:
            try:
                self.spaces[owner][setting] = self.spaces[owner][setting].narrowed(text)
            except ValueError as error:
                raise InputError(f"{option} cannot be {text!r}: {error}.") from None

    def fingerprint(self, settings: SpaceSettings) -> dict[str, Any]:
        """What the user chose, by the names of its options."""
        narrowed = {flag(name): getattr(settings, name) for name in (*_SHORTCUTS, "params")}
        return {
            "--samplers": sorted(self.samplers),
            "--classifiers": sorted(self.classifiers),
            **narrowed,
        }

    def skip_slow_samplers(
        self, folds: int, seconds: float, advice: str = "Raise --time-budget, or add samplers."
    ) -> None:
        for name in list(self.samplers):
            if (needed := folds * self.kinds.samplers[name].seconds(self.shape)) > max(seconds, 2):
                self.samplers.remove(name)
                self.skipped[name] = (
                    f"its neighbour search over {self.shape.rows:,} rows needs about "
                    f"{needed:,.0f} s, and one trial has {seconds:,.0f} s"
                )
        if not self.samplers:
            reasons = "; ".join(f"{name}: {reason}" for name, reason in self.skipped.items())
            raise InputError(f"No sampler fits ({reasons}). {advice}")

    def policy(
        self,
        sampler: str,
        classifier: str,
        sampler_settings: Params | None = None,
        classifier_settings: Params | None = None,
    ) -> Policy:
        """The defaults, except for the given settings, as far as the space allows them."""

        def params(owner: str, settings: Params) -> Params:
            return {
                name: dimension.nearest(settings.get(name, dimension.default))
                for name, dimension in self.spaces[owner].items()
            }

        return Policy(
            sampler,
            classifier,
            params(sampler, sampler_settings or {}),
            params(classifier, classifier_settings or {}),
        )

    def allows(self, policy: Policy) -> bool:
        return policy.sampler in self.samplers and policy.classifier in self.classifiers

    def dimensions(self, policy: Policy) -> dict[str, Dimension]:
        owners = (policy.sampler, policy.classifier)
        return {
            "sampler": Choice(tuple(self.samplers)),
            "classifier": Choice(tuple(self.classifiers)),
            **{f"{owner}.{k}": v for owner in owners for k, v in self.spaces[owner].items()},
        }

    def idle_settings(self) -> list[Notice]:
        """Sizes that the user fixed where the sampler then has nothing to do."""
        shape, faults = self.shape, {}
        for name in self.samplers:
            ratio, size = (self.spaces[name].get(setting) for setting in ("ratio", "sample_size"))
            if isinstance(ratio, Interval) and ratio.high * shape.majority < shape.minority:
                faults["ratio"] = (
                    f"A ratio of {ratio.high:g} is below the table's own, "
                    f"{shape.minority / shape.majority:.3g}, so no row is added. Raise it."
                )
            if isinstance(size, Interval) and size.low > shape.majority:
                faults["sample_size"] = (
                    f"A sample_size of {size.low:,} is above the {shape.majority:,} majority rows "
                    "that it draws from, so no row is dropped. Lower it."
                )
        return [Notice("setting_without_effect", message) for message in faults.values()]


def _chosen(names: list[str], table: dict[str, Any], kind: str) -> list[str]:
    if names == ["all"]:
        return list(table)
    names = [name if name in table else name.lower() for name in names]
    for name in names:
        if name not in table:
            raise InputError(
                f"There is no {kind} {name!r}.{suggestion(name, table)} "
                f"Choose from {', '.join(table)}."
            )
    return list(dict.fromkeys(names)) or [n for n, row in table.items() if row.by_default]
