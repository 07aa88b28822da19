"""When to give up on a trial."""

import numpy as np
import optuna
from optuna.trial import FrozenTrial, TrialState

PATIENCE = "patience"
_LEAST_MARGIN = 0.002


class FoldPruner(optuna.pruners.BasePruner):
    """Prunes a trial that trails the leader on the same folds, by more than chance explains.

    Step k holds the mean over folds 0 to k. A trial's attribute `patience` scales the margin: at
    0 it may not trail at all. Optuna's `WilcoxonPruner` cannot prune before the fourth fold.
    """

    def __init__(self, least_folds: int) -> None:
        self._least_folds = least_folds

    def prune(self, study: optuna.Study, trial: FrozenTrial) -> bool:
        lead, patience = self.lead(study, trial), trial.user_attrs.get(PATIENCE, 1)
        if lead is None or (patience and len(trial.intermediate_values) < self._least_folds):
            return False
        return lead[0] < -patience * lead[1]

    def lead(self, study: optuna.Study, trial: FrozenTrial) -> tuple[float, float] | None:
        """The trial's lead so far, and how much of it may be chance."""
        complete = study.get_trials(deepcopy=False, states=[TrialState.COMPLETE])
        # A baseline outside the user's space has no sampler among its params, and cannot lead.
        rivals = [each for each in complete if "sampler" in each.params]
        if not rivals or trial.last_step is None:
            return None
        means = max(rivals, key=lambda each: each.value or 0).intermediate_values
        totals = [(step + 1) * means[step] for step in sorted(means)]
        margin = max(0.4 * np.diff(totals, prepend=0).std(), _LEAST_MARGIN)
        step = trial.last_step
        return trial.intermediate_values[step] - means[step], margin / (step + 1) ** 0.5
