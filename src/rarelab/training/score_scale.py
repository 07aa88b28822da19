"""Carrying a threshold over from the models that set it to the one that is registered.

Two fits of one policy rank rows alike, but can spread their scores quite differently. The same
threshold may then flag several times as many rows. What carries over is the share of flagged rows.
"""

from dataclasses import dataclass, replace

import numpy as np

from rarelab.columns.rows import Rows
from rarelab.runtime.scorers import logit, sigmoid
from rarelab.training.threshold import OperatingPoint, cuts_for_shares, has_ties_near, point_at

MOST_SCORED_ROWS = 40_000  # on which a scale is measured
_SHARES = np.geomspace(1e-5, 1, 40)


@dataclass(frozen=True)
class ScoreScale:
    """Probabilities of some `rows` that the registered model has learnt from.

    Those, in `registered`, are not what it gives new rows. The difference is measured on its
    siblings: fits that each lack half of these rows, and so score every row as `seen` and `unseen`.
    """

    rows: Rows
    registered: np.ndarray
    seen: np.ndarray
    unseen: np.ndarray

    def carry_over(
        self, held_out: Rows, probability: np.ndarray, point: OperatingPoint
    ) -> tuple[np.ndarray, OperatingPoint]:
        """Put other models' held-out probabilities, and their point, on the registered scale."""
        shares = np.append(point.alert_rate, _SHARES)
        registered, seen, unseen = (
            logit(cuts_for_shares(self.rows, scores, shares))
            for scores in (self.registered, self.seen, self.unseen)
        )
        is_coarse = has_ties_near(self.rows, self.unseen, point.alert_rate)
        # A few small trees have learnt no row by heart, and any correction could jump a whole tie.
        after = sigmoid(registered if is_coarse else registered + unseen - seen)
        before = np.append(point.threshold, cuts_for_shares(held_out, probability, _SHARES))
        # The estimates are noisy. They must keep the rows' order, and their side of the threshold.
        is_usable = (before - before[0]) * (after - after[0]) > 0
        old, new = (np.sort([0, cuts[0], 1, *cuts[is_usable]]) for cuts in (before, after))
        if is_coarse:  # the share may be out of reach, so the card gets the one that is reached
            share = float(np.average(self.registered >= after[0], weights=self.rows.weights))
            (cut,) = cuts_for_shares(held_out, probability, np.array([share]))
            at_share = point_at(held_out, probability, float(cut), point.rule)
            point = replace(at_share, alert_rate=share, shortfall=point.shortfall)
        return np.interp(probability, old, new), replace(point, threshold=float(after[0]))
