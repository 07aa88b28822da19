"""From many trials to a champion, a baseline and a blend.

The top of a long search is partly luck, so the finalists are scored again on fresh folds.
"""

import math
from dataclasses import dataclass
from statistics import fmean

from rarelab.errors import InputError
from rarelab.model.ensemble import Member, Mixture, choose_blend
from rarelab.model.fit import FoldFit
from rarelab.model.folds import FoldSet
from rarelab.model.policy import Trial, ranked
from rarelab.model.verdict import Difference
from rarelab.tuning.clock import Clock
from rarelab.tuning.scoring import Scored, Task, score_policy
from rarelab.tuning.space import SearchSpace
from rarelab.tuning.workers.base import Workers, results_within

_RESCORING_SHARE = 0.2
_BLEND_SCORING_SHARE = 0.05
_FINALISTS = 5
_POOL = 10


@dataclass(frozen=True)
class Selection:
    """`scores` holds the finalists' metric on all their folds, by trial number."""

    winner: Trial
    baseline: Trial | None
    resampled: Trial | None
    difference: Difference | None
    scores: dict[int, list[float]]
    mixtures: dict[str, Mixture]


class Finalists:
    """Keeps the fold models of the few trials that may still matter."""

    def __init__(
        self, folds: FoldSet, space: SearchSpace, metric: str, blend: bool, test_rows: int
    ) -> None:
        self.trials: list[Trial] = []
        self._folds, self._space, self._metric, self._blend = folds, space, metric, blend
        self._test_share = test_rows / len(folds.splits[0].held_out)
        self._fits: dict[int, list[FoldFit]] = {}
        self._extra: dict[int, Scored] = {}

    def add(self, trial: Trial, fits: list[FoldFit]) -> None:
        self.trials.append(trial)
        if fits:
            self._fits[trial.number] = fits
            wanted = {trial.number for trial in self._pool()}
            self._fits = {number: kept for number, kept in self._fits.items() if number in wanted}

    @property
    def leader(self) -> Trial | None:
        return next(iter(self._eligible()), None)

    def seconds_needed(self, budget: float, slots: int, unfinished: float = 0) -> float:
        """What choosing, and scoring the test rows, will take.

        Essential trials still running have taken `unfinished` seconds, which may already rule
        out fresh folds.
        """
        refits = [trial for trial in self._essential() if trial.number not in self._fits]
        work = sum(trial.outcome.seconds for trial in refits)
        work += sum(map(self._extra_seconds, self._to_fit_again(budget, slots, unfinished)))
        return 1.1 * work / slots + self.test_seconds(budget, slots)

    def test_seconds(self, budget: float, slots: int) -> float:
        return sum(map(self._test_seconds, self._scored_on_test(budget, slots))) / slots

    def select(self, workers: Workers, clock: Clock, reserve: float) -> Selection:
        """Leaves `reserve` seconds of the clock for the caller."""
        if self.leader is None:
            raise InputError(self._why_no_winner())
        self._refit_missing(workers, clock.left - reserve)
        finalists = self._to_fit_again(clock.budget, workers.slots)
        self._fit_again(finalists, workers, clock.left - reserve)
        scores = {t.number: t.outcome.per_fold(self._metric) for t in self._complete()}
        contenders = [trial for trial in self._complete() if trial.number in self._fits]
        rescored = [trial for trial in contenders if trial.number in self._extra]
        if self._folds.fresh and all(trial in rescored for trial in self._essential()):
            contenders = rescored
            for trial in rescored:
                scores[trial.number] += self._extra[trial.number].outcome.per_fold(self._metric)
        contenders.sort(key=lambda trial: -fmean(scores[trial.number]))
        winner = next((trial for trial in contenders if self._space.allows(trial.policy)), None)
        if winner is None:
            raise InputError("The best trial could not be fitted again. Raise --time-budget.")
        baseline = next((trial for trial in contenders if trial.policy.sampler == "none"), None)
        resampled = next((trial for trial in contenders if trial.policy.resamples), None)
        return Selection(
            winner,
            baseline,
            resampled or self._best_pruned_resampled(),
            self._difference(resampled, baseline, scores),
            {trial.number: scores[trial.number] for trial in contenders},
            self._mixtures(winner, baseline, clock.budget, workers.slots),
        )

    def _complete(self) -> list[Trial]:
        return [t for t in ranked(self.trials, self._metric) if t.outcome.state == "complete"]

    def _eligible(self) -> list[Trial]:
        """A baseline outside the user's space is for comparison only."""
        return [trial for trial in self._complete() if self._space.allows(trial.policy)]

    def _essential(self) -> list[Trial]:
        baselines = [trial for trial in self._complete() if trial.policy.sampler == "none"]
        resampled = [trial for trial in self._complete() if trial.policy.resamples]
        return _distinct(self._eligible()[:1] + baselines[:1] + resampled[:1])

    def _pool(self) -> list[Trial]:
        """In order of worth: the essential trials, each classifier's best, then the next best."""
        eligible = self._eligible()
        family_bests = {trial.policy.classifier: trial for trial in reversed(eligible)}
        varied = [trial for trial in eligible if family_bests[trial.policy.classifier] is trial]
        return _distinct(self._essential() + varied + eligible)[:_POOL]

    def _to_fit_again(self, budget: float, slots: int, unfinished: float = 0) -> list[Trial]:
        if self._folds.in_time_order:
            return self._essential()
        essential_seconds = unfinished + sum(trial.outcome.seconds for trial in self._essential())
        if essential_seconds * self._extra_share / slots > _RESCORING_SHARE * budget / 2:
            return []
        affordable, seconds = [], 0.0
        for trial in self._pool()[:_FINALISTS] if self._folds.fresh else []:
            seconds += self._extra_seconds(trial) / slots
            if seconds <= _RESCORING_SHARE * budget:
                affordable.append(trial)
        return affordable

    @property
    def _extra_folds(self) -> range:
        """In time order no fold has seen the newest rows, so finalists are fitted on all."""
        return self._folds.whole if self._folds.in_time_order else self._folds.fresh

    @property
    def _extra_share(self) -> float:
        count = 2 if self._folds.in_time_order else len(self._folds.fresh)
        return count / len(self._folds.shared)

    def _extra_seconds(self, trial: Trial) -> float:
        return trial.outcome.seconds * self._extra_share

    def _test_seconds(self, trial: Trial) -> float:
        return self._test_share * sum(fit.scoring_seconds for fit in self._final_fits(trial))

    def _scored_on_test(self, budget: float, slots: int) -> list[Trial]:
        """The essential trials, and as many more for the blend as are quick to predict with."""
        trials, seconds = self._essential(), 0.0
        for trial in self._pool()[len(trials) :] if self._blend else []:
            cost = self._test_seconds(trial) / slots
            if trial.number in self._fits and seconds + cost <= _BLEND_SCORING_SHARE * budget:
                trials, seconds = [*trials, trial], seconds + cost
        return trials

    def _refit_missing(self, workers: Workers, seconds: float) -> None:
        """A resumed study has its trials' scores, but not their models."""
        wanted = self._pool() if self._blend and math.isinf(seconds) else self._essential()
        missing = [trial for trial in wanted if trial.number not in self._fits]
        each = max(seconds, 2) / math.ceil(max(len(missing), 1) / workers.slots)
        tasks = [
            Task(trial.policy, self._folds.shared, each, must_finish=True) for trial in missing
        ]
        futures = [workers.submit(score_policy, task) for task in tasks]
        for trial, scored in zip(missing, results_within(workers, futures, math.inf), strict=True):
            if scored and scored.fits:
                self._fits[trial.number] = scored.fits

    def _fit_again(self, trials: list[Trial], workers: Workers, seconds: float) -> None:
        """The number of rounds is now fixed, so that these validation rows choose nothing."""
        needed = self._folds.in_time_order
        seconds = max(seconds, 2) if needed else seconds
        futures = [
            workers.submit(
                score_policy,
                Task(trial.policy, self._extra_folds, seconds, needed, rounds=trial.outcome.rounds),
            )
            for trial in trials
        ]
        results = results_within(workers, futures, math.inf if needed else seconds + 1)
        for trial, scored in zip(trials, results, strict=True):
            if scored and scored.fits:
                self._extra[trial.number] = scored

    def _final_fits(self, trial: Trial) -> list[FoldFit]:
        extra = self._extra[trial.number].fits if trial.number in self._extra else []
        if self._folds.in_time_order and extra:
            return extra
        return self._fits.get(trial.number, []) + extra

    def _mixtures(
        self, winner: Trial, baseline: Trial | None, budget: float, slots: int
    ) -> dict[str, Mixture]:
        labels = self._folds.shared_labels
        others = [t for t in self._scored_on_test(budget, slots) if self._space.allows(t.policy)]
        pool = _distinct([winner, *(trial for trial in others if trial.number in self._fits)])
        members = {
            t.number: Member.of(t.policy, self._fits[t.number], labels, self._final_fits(t))
            for t in _distinct([*pool, baseline or winner])
        }
        mixtures = {"winner": [(members[winner.number], 1.0)]}
        if baseline:
            mixtures["baseline"] = [(members[baseline.number], 1.0)]
        if self._blend:
            candidates = [members[trial.number] for trial in pool]
            mixtures["blend"] = choose_blend(candidates, labels, self._metric)
        return mixtures

    def _best_pruned_resampled(self) -> Trial | None:
        return next((t for t in ranked(self.trials, self._metric) if t.policy.resamples), None)

    def _difference(
        self, resampled: Trial | None, baseline: Trial | None, scores: dict[int, list[float]]
    ) -> Difference | None:
        if not (baseline and resampled):
            return None
        own, reference = scores[resampled.number], scores[baseline.number]
        return Difference.paired(own, reference, self._folds.held_out_ratio)

    def _why_no_winner(self) -> str:
        causes = {
            f"{trial.policy.name}: {trial.outcome.reason}"
            for trial in self.trials
            if trial.outcome.state != "complete"
        }
        listed = "".join(f"\n  {cause}" for cause in sorted(causes)[:10])
        return (
            f"No trial of the chosen samplers finished, so nothing is registered.{listed}\n"
            "Choose other --samplers or --classifiers, or raise --time-budget."
        )


def _distinct(trials: list[Trial]) -> list[Trial]:
    return list({trial.number: trial for trial in trials}.values())
