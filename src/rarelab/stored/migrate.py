"""Upgrading what earlier releases stored. No other file knows that there were older formats.

Each function takes the stored JSON of one format to that of the next, and says what differed.
"""

from collections.abc import Callable
from typing import Any

from rarelab.settings import FORMAT_VERSION

Json = dict[str, Any]
Steps = list[tuple[int, Callable[[Json], Json]]]  # each with the last format that needs it


def _upgraded(stored: Json, steps: Steps) -> Json:
    for version, step in steps:
        if stored["format_version"] <= version:
            stored = step(stored)
    return stored | {"format_version": FORMAT_VERSION}


def trial(stored: Json, study_header: Json) -> Json:
    """Upgrade a trial of the study that has this header."""

    def with_plan_id(trial: Json) -> Json:
        """Up to format 8, only the study named the rows and folds, by a digest of each."""
        return {"plan_id": f"{study_header['the table']}-{study_header['the folds']}"} | trial

    steps: Steps = [(1, _trial_of_format_1), (8, _with_bins_named), (8, with_plan_id)]
    return _upgraded(stored, steps)


def _trial_of_format_1(trial: Json) -> Json:
    """Format 1 had `offsets` to estimate the folds that a trial never ran, and no `first_fold`."""
    outcome = {name: value for name, value in trial["outcome"].items() if name != "offsets"}
    for first in outcome["folds"][:1]:
        outcome.setdefault("first_fold", {name: first[name] for name in ("pr_auc", "roc_auc")})
    return trial | {"outcome": outcome}


def _with_bins_named(trial: Json) -> Json:
    """Up to format 8, an entropy's name did not say its bins.

    An entropy sampler's candidates had its own bins, and all else had ten.
    """

    def renamed(values: Json, bins: str) -> Json:
        bare = ("entropy", "entropy_gap")
        return {f"{name}_{bins}_bins" if name in bare else name: v for name, v in values.items()}

    outcome, bins = trial["outcome"], "own" if "bins" in trial["policy"]["sampler_params"] else "10"
    candidates = [c | {"values": renamed(c["values"], bins)} for c in outcome["candidates"]]
    changes = {"subset": renamed(outcome["subset"], "10"), "candidates": candidates}
    return trial | {"outcome": outcome | changes}
