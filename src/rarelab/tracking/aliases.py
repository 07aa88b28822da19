"""The rules by which `champion`, its followers and `challenger` move. Every move is told."""

import re
import shlex
from dataclasses import dataclass, field

from mlflow import MlflowClient
from mlflow.entities.model_registry import ModelVersion

from rarelab.errors import FLAWS
from rarelab.measures.curve import TITLES
from rarelab.runtime.card import Card
from rarelab.stored import migrate
from rarelab.tracking.lock import registry_lock
from rarelab.tracking.store import guarded
from rarelab.training.policy import KEEP_ALL_ROWS

RULE_TAG = "threshold_rule"
RULE_GIVEN_TAG = "threshold_rule_given"
RULE_MET_TAG = "threshold_rule_met"
FLAW_TAG = "flaw"
# The aliases that move with the champion. A version's tag names the version for each.
FOLLOWER_TAGS = {alias: f"{alias}_version" for alias in ("single", "blend", "resampled")}
PROMOTION_TAG = "promotion"


@dataclass(frozen=True)
class CrossValidatedScore:
    """Only scores with the same `basis` compare."""

    metric: str
    score: float
    data_digest: str
    folds_digest: str

    @property
    def basis(self) -> str:
        return f"{self.metric} on data {self.data_digest}, folds {self.folds_digest}"

    def tags(self) -> dict[str, str]:
        return {"cv_score": repr(self.score), "cv_basis": self.basis}


@dataclass
class Placement:
    """The alias that a version got, what moved, and how to undo that or to promote it."""

    alias: str
    moves: list[str] = field(default_factory=list)
    advice: str = ""


def rule_tags(card: Card, is_given: bool) -> dict[str, str]:
    """Return the tags of a version's threshold rule."""
    return {
        RULE_TAG: str(card.rule),
        RULE_GIVEN_TAG: str(is_given),
        RULE_MET_TAG: str(not card.shortfall),
    }


def place(client: MlflowClient, name: str, number: str, held_back: str = "") -> Placement:
    """Make a new version the champion or the challenger. Test scores play no part.

    `held_back` is a reason why its score may not unseat a sound champion.
    """
    with guarded(), registry_lock(client, name):
        before, new = aliases_of(client, name), read_version(client, name, number)
        after = before | {"challenger": number}
        if flaw := flaw_of(new):
            placement = _move(client, name, before, after, "challenger")
            placement.advice = f"Version {number} cannot be the champion, because it {FLAWS[flaw]}."
            return placement
        if "champion" not in before:
            return _crown(client, new, before)
        champion = read_version(client, name, before["champion"])
        if not (reason := _why_it_stays(champion, new, held_back)):
            return _crown(client, new, before)
        if champion.tags.get("cv_basis", "") == new.tags.get("cv_basis"):
            # Only where the champion has none.
            after = _followers(new) | _followers(champion) | after
        placement = _move(client, name, before, after, "challenger")
    uri, by_hand = f"models:/{name}/{number}", _command(name, _as_champion(new, after), after)
    placement.advice = (
        f"Version {champion.version} stays the champion, because {reason}.\n"
        f"To promote version {number} if it is better on new rows, run: rarelab evaluate "
        f"--model {shlex.quote(uri)} --data NEW_ROWS --promote true\n"
        f"To promote it by hand, run: {by_hand}"
    )
    return placement


def read_version(client: MlflowClient, name: str, number: str) -> ModelVersion:
    """Read a version, with every tag that the rules go by."""
    version = client.get_model_version(name, number)
    version.tags.update(migrate.version_tags(version.tags, version.description or ""))
    return version


def flaw_of(version: ModelVersion) -> str | None:
    return version.tags.get(FLAW_TAG)


def promote(client: MlflowClient, name: str, number: str, why: str) -> Placement:
    """Make a version the champion. The caller holds the registry's lock."""
    client.set_model_version_tag(name, number, PROMOTION_TAG, why)
    return _crown(client, read_version(client, name, number), aliases_of(client, name))


def link_followers(client: MlflowClient, name: str, number: str, followers: dict[str, str]) -> None:
    """Record which version takes each following alias, whenever this one becomes the champion."""
    with guarded():
        for alias, follower in followers.items():
            client.set_model_version_tag(name, number, FOLLOWER_TAGS[alias], follower)


def aliases_of(client: MlflowClient, name: str) -> dict[str, str]:
    with guarded():
        return {alias: str(n) for alias, n in client.get_registered_model(name).aliases.items()}


def _why_it_stays(champion: ModelVersion, new: ModelVersion, held_back: str) -> str:
    if flaw_of(champion):
        return ""
    if held_back:
        return held_back
    if broken := broken_rule(champion, new):
        return f"this one {broken}"
    if champion.tags.get("cv_basis") != (basis := new.tags["cv_basis"]):
        return "it was scored on other data or folds, by another metric, or under other constraints"
    if (own_score := float(champion.tags["cv_score"])) >= (score := float(new.tags["cv_score"])):
        return (
            f"its cross-validated {TITLES[basis.split()[0]]} is {own_score:.4f}, against "
            f"{score:.4f} for this one"
        )
    return ""


def _followers(version: ModelVersion) -> dict[str, str]:
    """Name the versions that go with this one.

    A version of one policy is its own `single`, and if it resamples, its own `resampled`.
    """
    tags = version.tags
    by_alias = {alias: tags[tag] for alias, tag in FOLLOWER_TAGS.items() if tag in tags}
    if "sampler" in tags:
        by_alias["single"] = str(version.version)
    if tags.get("sampler", "none") not in KEEP_ALL_ROWS:
        by_alias["resampled"] = str(version.version)
    return by_alias


def _as_champion(new: ModelVersion, before: dict[str, str]) -> dict[str, str]:
    """Return the aliases as they are to be once `new` is the champion.

    No follower stays behind with an old champion, and a challenger that is not newer has lost.
    """
    number = str(new.version)
    after = {alias: version for alias, version in before.items() if alias not in FOLLOWER_TAGS}
    after["champion"] = number
    if "blend" in before:
        after["blend"] = number
    if int(before.get("challenger", 0)) <= int(number):
        after.pop("challenger", None)
    return after | _followers(new)


def _crown(client: MlflowClient, new: ModelVersion, before: dict[str, str]) -> Placement:
    after = _as_champion(new, before)
    placement = _move(client, new.name, before, after, "champion")
    if "champion" in before:
        former = read_version(client, new.name, before["champion"])
        said = []
        if flaw := flaw_of(former):
            said.append(f"Version {former.version} is replaced, because it {FLAWS[flaw]}.")
        if changes_rule(former, new):
            said.append(
                f"The threshold rule is now the {rule_of(new)}, and was the {rule_of(former)}."
            )
        said.append(f"To undo this, run: {_command(new.name, before, after)}")
        placement.advice = "\n".join(said)
    return placement


def _move(
    client: MlflowClient, name: str, before: dict[str, str], after: dict[str, str], alias: str
) -> Placement:
    moves = []
    for moved in [moved for moved in after | before if before.get(moved) != after.get(moved)]:
        if moved not in after:
            client.delete_registered_model_alias(name, moved)
            moves.append(f"{moved} was taken off version {before[moved]}")
            continue
        client.set_registered_model_alias(name, moved, after[moved])
        origin = f"moved from version {before[moved]} to" if moved in before else "is now"
        moves.append(f"models:/{name}@{moved} {origin} version {after[moved]}")
    return Placement(alias, moves)


def _command(name: str, wanted: dict[str, str], now: dict[str, str]) -> str:
    """Write a shell command that takes the aliases from `now` to `wanted`."""
    calls = [
        f"c.set_registered_model_alias({name!a}, {alias!a}, {number})"
        for alias, number in wanted.items()
        if now.get(alias) != number
    ]
    calls += [f"c.delete_registered_model_alias({name!a}, {a!a})" for a in now if a not in wanted]
    code = "; ".join(["import mlflow", "c = mlflow.MlflowClient()", *calls]).replace("'", '"')
    return f"python -c {shlex.quote(code)}"


def rule_of(version: ModelVersion) -> str | None:
    return version.tags.get(RULE_TAG)


def broken_rule(champion: ModelVersion, new: ModelVersion) -> str:
    """Say how a version would break the champion's threshold rule, unless the user asked for it."""
    if changes_rule(champion, new):
        is_given = new.tags.get(RULE_GIVEN_TAG) == "True"
        return "" if is_given else f"does not keep the champion's rule, the {rule_of(champion)}"
    if new.tags.get(RULE_MET_TAG) == "False" != champion.tags.get(RULE_MET_TAG):
        return "cannot be promised to meet the champion's threshold rule"
    return ""


def changes_rule(champion: ModelVersion, new: ModelVersion) -> bool:
    """Tell whether the rules differ in more than their confidence."""
    rules = [re.sub(r", with \S+ confidence$", "", rule_of(v) or "") for v in (champion, new)]
    return bool(rules[0]) and rules[0] != rules[1]
