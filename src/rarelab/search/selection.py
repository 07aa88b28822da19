"""Stage 3: choose the winner, the blend, the best resampling policy and the baseline.

The top of a long search is partly luck, so the finalists are first scored again on fresh folds.
"""

from dataclasses import dataclass, field
from itertools import islice
from statistics import fmean

import numpy as np

from rarelab.errors import InputError
from rarelab.evaluation.metrics import fold_scores
from rarelab.evaluation.verdict import Difference
from rarelab.scheduling.scheduler import Scheduler
from rarelab.search import choices
from rarelab.search.final_fit import FinalFit
from rarelab.search.finished import FinishedTrials, Members, ranked, without_repeats
from rarelab.search.problem import Problem
from rarelab.search.rescoring import fresh_fold_jobs, rescore
from rarelab.stored.trial import Trial
from rarelab.training.ensemble import choose_blend, log_loss
from rarelab.training.threshold import has_ties_near

_FINALISTS = 4
_MOST_CONTENDERS = 12
_LIKELY_MEMBERS = 7


@dataclass(frozen=True)
class Selection:
    """`members` is by role: winner, baseline, resampled and blend.

    `difference` is between the trials of `pair`, one with resampling and one without. `scores` has
    the finalists' metric on all their folds, and `log_losses` their log loss, by trial number.
    """

    members: dict[str, Members]
    pair: tuple[Trial, Trial] | None = None
    difference: Difference | None = None
    baseline_lead: Difference | None = None
    scores: dict[int, list[float]] = field(default_factory=dict)
    log_losses: dict[int, float] = field(default_factory=dict)

    @property
    def winner(self) -> Trial:
        return self.members["winner"][0][0]


def select(
    problem: Problem, finished: FinishedTrials, scheduler: Scheduler, final_fit: FinalFit
) -> Selection:
    """Score the finalists on fresh folds, and choose the trials for each role."""
    rivals = _rivals_by_role(problem, finished)
    if "winner" not in rivals:
        raise InputError(_why_no_winner(finished))
    evidence, pool = _Evidence(problem, finished), choices.blend_pool(rivals["winner"])
    pair = choices.verdict_pair(finished.with_probabilities)
    for role in rivals.keys() & {"winner", "resampled"}:
        rivals[role] = _able_to_meet_alert_rate(rivals[role], problem, finished)

    reserve_later_stages(problem, finished, scheduler, final_fit)
    scheduler.begin("selection")
    by_log_loss = sorted(pool, key=evidence.log_loss)
    finalists = without_repeats([rivals["winner"][0], *by_log_loss[:2], *rivals["winner"]])[
        :_FINALISTS
    ]
    others = [*(pair or []), *rivals.get("resampled", [])[:1]]
    rescore(finished, scheduler, fresh_fold_jobs(problem, scheduler, finalists, others))

    scheduler.begin("final fit")
    winner = evidence.best_of(rivals["winner"])
    final_fit.reserve_test([winner])
    chosen = {
        role: winner if winner in candidates else evidence.best_of(candidates)
        for role, candidates in rivals.items()
    }
    members = {role: [(trial, 1.0)] for role, trial in chosen.items()}
    if problem.settings.blend:
        members["blend"] = evidence.blend(pool)
        affordable = final_fit.affordable_members(members)
        if len(affordable) < len(members["blend"]):
            members["blend"] = evidence.blend(without_repeats([winner, *affordable]))
    baseline, contenders = chosen.get("baseline"), evidence.contenders(rivals["winner"])
    return Selection(
        members,
        pair,
        evidence.difference(*pair) if pair else None,
        evidence.difference(baseline, winner) if baseline else None,
        {trial.number: evidence.scores(trial) for trial in contenders},
        {trial.number: evidence.log_loss(trial) for trial in contenders},
    )


def reserve_later_stages(
    problem: Problem, finished: FinishedTrials, scheduler: Scheduler, final_fit: FinalFit
) -> None:
    """Keep time for the selection and the final fit, as they would be if the trials ended now."""
    rivals = _rivals_by_role(problem, finished)
    if not scheduler.budget.is_limited or "winner" not in rivals:
        return
    pair = list(choices.verdict_pair(finished.with_probabilities) or [])
    finalists = rivals["winner"][:_FINALISTS]
    scheduler.reserve("selection", fresh_fold_jobs(problem, scheduler, finalists, pair))
    final_fit.reserve_test(finalists)
    likely = {role: trials[:1] for role, trials in rivals.items()}
    if problem.settings.blend:
        likely["blend"] = choices.blend_pool(rivals["winner"])[:_LIKELY_MEMBERS]
    final_fit.reserve({role: [(t, 1.0) for t in trials] for role, trials in likely.items()})


def _able_to_meet_alert_rate(
    trials: list[Trial], problem: Problem, finished: FinishedTrials
) -> list[Trial]:
    """Leave out the trials whose scores are so often tied that no threshold gives the share."""
    if not (share := problem.settings.alert_rate):
        return trials

    def is_able(trial: Trial) -> bool:
        folds = zip(problem.folds.held_out, finished.held_out[trial.number], strict=False)
        return fmean(has_ties_near(rows, scores, share) for rows, scores in folds) < 0.5

    return [*islice(filter(is_able, trials), 2 * _FINALISTS)] or trials


def _rivals_by_role(problem: Problem, finished: FinishedTrials) -> dict[str, list[Trial]]:
    """List who may take each role, best first. A baseline outside the user's space cannot win."""
    trials = finished.with_probabilities
    allowed = [trial for trial in trials if problem.space.allows(trial.policy)]
    rivals = {
        "winner": allowed,
        "baseline": [trial for trial in trials if trial.policy.sampler == "none"],
        "resampled": [trial for trial in allowed if trial.policy.resamples],
    }
    return {role: candidates for role, candidates in rivals.items() if candidates}


class _Evidence:
    """What the held-out probabilities say of each trial, on all the folds that it has."""

    def __init__(self, problem: Problem, finished: FinishedTrials) -> None:
        self._folds, self._metric, self._held_out = problem.folds, problem.metric, finished.held_out
        self._calibrations: dict[tuple[int, int], np.ndarray] = {}

    def scores(self, trial: Trial) -> list[float]:
        probabilities, name = self._held_out[trial.number], self._metric.name
        fresh = slice(self._folds.n_shared, len(probabilities))
        repeats = [split.repeat for split in self._folds.splits[fresh]]
        fresh_scores = fold_scores(
            self._folds.held_out[fresh], probabilities[fresh], repeats, self._metric
        )
        shared = trial.outcome.per_fold(name)
        # Where the user's scorer gives no number, the trial's worst fold stands in.
        return shared + [f[name] if np.isfinite(f[name]) else min(shared) for f in fresh_scores]

    def log_loss(self, trial: Trial) -> float:
        count = len(self._held_out[trial.number])
        return log_loss(self._folds.end_to_end(count).rows, self._calibrated(trial, count))

    def difference(self, trial: Trial, other: Trial) -> Difference:
        ours, theirs = self.scores(trial), self.scores(other)
        return Difference.paired(ours[: len(theirs)], theirs, self._folds.held_out_ratio)

    def contenders(self, best_first: list[Trial]) -> list[Trial]:
        """Keep the trials that have the most folds: the finalists, if any had fresh ones."""
        most = max(len(self._held_out[trial.number]) for trial in best_first)
        return [t for t in best_first if len(self._held_out[t.number]) == most][:_MOST_CONTENDERS]

    def best_of(self, best_first: list[Trial]) -> Trial:
        trials = self.contenders(best_first)
        scores, losses = [self.scores(t) for t in trials], [self.log_loss(t) for t in trials]
        ratio = self._folds.held_out_ratio
        return trials[choices.choose_winner(scores, losses, self._metric.name, ratio)]

    def blend(self, pool: list[Trial]) -> Members:
        """Weigh the trials on the shared folds. Returns those with a weight, the heaviest first."""
        count, pool = self._folds.n_shared, ranked(pool, self._metric.name)
        probabilities = np.array([self._calibrated(trial, count) for trial in pool])
        metric = "pr_auc" if self._metric.scorer else self._metric.name  # it may take no weights
        weights = choose_blend(self._folds.end_to_end(count), probabilities, metric)
        heaviest_first = np.argsort(-weights, kind="stable")
        return [(pool[place], float(weights[place])) for place in heaviest_first if weights[place]]

    def _calibrated(self, trial: Trial, count: int) -> np.ndarray:
        if (key := (trial.number, count)) not in self._calibrations:
            scores = np.hstack(self._held_out[trial.number][:count])
            self._calibrations[key] = self._folds.end_to_end(count).calibrated(scores)[1]
        return self._calibrations[key]


def _why_no_winner(finished: FinishedTrials) -> str:
    unfinished = [trial for trial in finished.trials if trial.outcome.state != "complete"]
    causes = sorted({f"{trial.policy.name}: {trial.outcome.reason}" for trial in unfinished})
    listed = "".join(f"\n  {cause}" for cause in causes[:10])
    return (
        f"No trial of the chosen samplers finished, so nothing is registered.{listed}\n"
        "Choose other --samplers or --classifiers, or raise --time-budget."
    )
