"""The fitted policies of which a finished model is the average."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rarelab.config import FORMAT_VERSION
from rarelab.plan.dataset import Dataset
from rarelab.runtime.classes import Stack
from rarelab.runtime.model import Member, Model
from rarelab.training.ensemble import HeldOut
from rarelab.training.fit import FoldFit
from rarelab.training.folds import FoldSet
from rarelab.training.policy import Policy


@dataclass(frozen=True)
class MemberFits:
    """One policy of a model: its fit to be stored, and its fit that scored the test rows.

    `searched` has its probabilities on each of the search's folds, and `rescored` those on the
    threshold folds. `siblings` has those of the rows that show how it spreads its scores.
    """

    policy: Policy
    weight: float
    fit: FoldFit
    tested: FoldFit | None = None
    searched: Sequence[np.ndarray] = ()
    rescored: np.ndarray | None = None
    cut_short: bool = False
    siblings: tuple[np.ndarray, np.ndarray] | None = None


def bare_model(data: Dataset, members: list[MemberFits], calibrations: list[list[float]]) -> Model:
    """Return as much of a model as is needed to give probabilities, and to explain them."""
    return Model(
        format_version=FORMAT_VERSION,
        columns=data.schema.columns,
        labels=data.plan.labels.values,
        history=data.plan.recipe.as_json() if data.plan.recipe else None,
        members=[
            Member(
                policy=member.policy.describe(),
                weight=member.weight,
                calibration=calibration,
                fits=member.fit.fits,
                fitted_samplers=[member.fit.sampler],
            )
            for member, calibration in zip(members, calibrations, strict=True)
        ],
    )


def uncalibrated_model(data: Dataset, members: list[MemberFits]) -> Model:
    """Join members by their weights alone, which is enough to rank rows and columns."""
    model, labels = bare_model(data, members, [[1, 0]] * len(members)), data.plan.labels
    if labels.positive:
        return model
    coefficients = [
        [m.weight * (m.policy.is_multiclass or m.policy.of_class == name) for name in labels.names]
        for m in members
    ]
    coefficients = (coefficients / np.sum(coefficients, axis=0).max()).tolist()
    return replace(model, stack=Stack(coefficients, [0.0] * len(labels), margin=1e-6))


def on_common_folds(members: list[MemberFits], folds: FoldSet) -> tuple[HeldOut, list[np.ndarray]]:
    """Return the held-out rows of the folds that all members ran, and each one's probabilities."""
    count = min(len(member.searched) for member in members)
    return folds.end_to_end(count), [np.concatenate(member.searched[:count]) for member in members]
