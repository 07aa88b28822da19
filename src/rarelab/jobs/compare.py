"""`compare`: the papers' experiment, on the user's own table."""

import uuid

from rarelab.errors import InputError
from rarelab.jobs import preparing, shipping
from rarelab.model.ensemble import Member
from rarelab.model.evaluation import evaluate
from rarelab.model.fit import FoldFit
from rarelab.model.folds import FoldSet
from rarelab.model.policy import Trial, ranked
from rarelab.report import sentences, tables
from rarelab.report.findings import Findings
from rarelab.report.screen import Screen
from rarelab.settings import CompareSettings, ThresholdSettings
from rarelab.tracking import links
from rarelab.tracking.run import Run
from rarelab.tracking.trials import TrialLog
from rarelab.tuning import comparison
from rarelab.tuning.aftermath import Aftermath
from rarelab.tuning.clock import Clock
from rarelab.tuning.space import SearchSpace
from rarelab.tuning.workers import open_workers
from rarelab.tuning.workers.base import Workers

_SCORING_SHARE = 0.8
_EXPLAINING_SHARE = 0.1
_ONE_SAMPLER_SHARE = 0.25
_LARGE_CELLS = 2_000_000
_CANDIDATE_FOLDS = 3


def run(settings: CompareSettings, screen: Screen, clock: Clock) -> None:
    with open_workers(settings.n_jobs, settings.scheduler, timed=True) as workers:
        Comparison(settings, screen, clock, workers).run()


class Comparison:
    def __init__(
        self, settings: CompareSettings, screen: Screen, clock: Clock, workers: Workers
    ) -> None:
        self._screen, self._workers = screen, workers
        self._clock = Clock(_SCORING_SHARE * settings.time_budget, clock.started)
        self._data = data = preparing.read(settings, screen, {})
        repeats = settings.repeats or (2 if data.train.values.size > _LARGE_CELLS else 3)
        self._settings = preparing.settled(settings, data, repeats)
        self._folds = folds = FoldSet.of(data, settings.folds, repeats, 0, settings.seed)
        self._space = SearchSpace.of(
            folds.shape, settings.samplers or ["all"], [settings.classifier], settings
        )
        if len(self._space.classifiers) > 1:
            raise InputError("--classifier takes one name, so that only the sampler varies.")
        self._space.skip_slow_samplers(len(folds.shared), _ONE_SAMPLER_SHARE * settings.time_budget)
        screen.skipped(self._space.skipped)
        self._trials: list[Trial] = []
        self._fits: dict[int, list[FoldFit]] = {}

    def run(self) -> None:
        settings, data = self._settings, self._data
        tags = {f"skipped.{name}": reason for name, reason in self._space.skipped.items()}
        log = TrialLog(
            lambda: Run.start("compare", f"compare {data.source.name}", settings.experiment, tags),
            uuid.uuid4().hex,
            [],
        )
        with log.closing():
            log.later(lambda: log.run.log_settings(settings))
            log.later(lambda: log.run.log_dataset(data))
            self._score(log)
            findings = self._conclude(log)
            self._publish(log.run, findings)

    def _score(self, log: TrialLog) -> None:
        samplers = dict.fromkeys(["none", *self._space.samplers])
        policies = [self._space.policy(name, self._space.classifiers[0]) for name in samplers]
        preparing.hand_over(self._folds, self._workers)
        with self._screen.progress("Comparing") as show:

            def record(trial: Trial, fits: list[FoldFit]) -> None:
                log.check_started()
                log.add(trial)
                self._trials.append(trial)
                self._fits[trial.number] = fits
                wanted = {0, *(t.number for t in ranked(self._trials, self._settings.metric)[:1])}
                self._fits = {n: kept for n, kept in self._fits.items() if n in wanted}
                done = len(self._trials)
                show(done / len(policies), f"{done} of {len(policies)} samplers")

            comparison.score_each(policies, self._folds, self._workers, self._clock, record)
        self._trials.sort(key=lambda trial: trial.number)

    def _conclude(self, log: TrialLog) -> Findings:
        trials, folds, metric = self._trials, self._folds, self._settings.metric
        baseline, order = trials[0], ranked(trials, metric)
        if baseline.outcome.state != "complete":
            raise InputError(
                f"There is nothing to compare with: without resampling, {baseline.outcome.reason}. "
                "Raise --time-budget, or choose another --classifier."
            )
        best, labels = order[0], folds.shared_labels
        members = {
            role: Member.of(
                trial.policy, self._fits[trial.number], labels, self._fits[trial.number]
            )
            for role, trial in (("winner", best), ("baseline", baseline))
        }
        with_candidates = [trial for trial in trials if trial.outcome.candidates]
        resampled = next((trial for trial in order if trial.policy.resamples), None)
        aftermath = Aftermath(
            self._workers,
            folds,
            self._data,
            members["winner"],
            resampled.policy if resampled else None,
            with_candidates,
            max(_EXPLAINING_SHARE * self._settings.time_budget, 2),
            _CANDIDATE_FOLDS,
        )
        mixtures = {role: [(member, 1.0)] for role, member in members.items()}
        models = evaluate(self._data, mixtures, labels, ThresholdSettings.resolve())
        log.flush()
        explained = aftermath.wait()
        for trial in with_candidates:
            log.add_scores(trial, explained.candidates[trial.number][0])
        groups = [group for each in explained.candidates.values() for group in each]
        differences = comparison.differences(trials, baseline, metric, folds.held_out_ratio)
        verdict = comparison.overall_verdict(trials, baseline, metric, folds.held_out_ratio)
        return Findings(
            job="compare",
            data=self._data,
            metric=metric,
            verdict=verdict,
            reasons=sentences.comparison_reasons(verdict, resampled, differences, metric),
            winner=best,
            trials=trials,
            table=tables.comparison(trials, metric, differences, log.run_ids),
            skipped=self._space.skipped,
            models=models,
            candidates={t.name: explained.candidates[t.number][0] for t in with_candidates},
            associations={
                m: comparison.association(groups, m, metric) for m in ("kl", "entropy_gap")
            },
            portrait=explained.portrait,
            importance=explained.importance,
        )

    def _publish(self, run: Run, findings: Findings) -> None:
        summary = shipping.log_winner(run, findings.winner, findings.models)
        run.log(metrics={f"test_{name}": v for name, v in findings.models["winner"].test.items()})
        for row in findings.table.to_dict("records"):
            gaps = {name: row[name] for name in ("difference", "difference_low", "difference_high")}
            run.related(row["run_id"]).log(metrics=gaps, tags={"verdict": row["verdict"]})
        page = links.comparison_page(run.experiment_id, list(findings.table["run_id"]))
        shipping.log_findings(run, findings, {"Compare the samplers": page})
        summary |= {
            "metric": findings.metric,
            "verdict": findings.verdict,
            "samplers": tables.records(findings.table),
            "associations": {
                name: found and vars(found) for name, found in findings.associations.items()
            },
            "skipped": findings.skipped,
            "n_trials": len(findings.trials),
            "data": self._data.profile(),
        }
        shipping.publish(run, summary, self._settings.summary)
        self._screen.findings(findings)
        shipping.show_run(run, self._screen)
