"""`search`, step by step: prepare, try policies, choose, register, explain."""

import math
import os
import secrets
import shlex
import time
from collections import Counter
from typing import Any

import pandas as pd

from rarelab.errors import StoreError
from rarelab.jobs import preparing, shipping
from rarelab.model.evaluation import evaluate
from rarelab.model.folds import FoldSet
from rarelab.model.policy import Trial
from rarelab.report import sentences, tables
from rarelab.report.findings import Findings
from rarelab.report.screen import Screen
from rarelab.settings import SearchSettings
from rarelab.tracking import links
from rarelab.tracking.run import Run
from rarelab.tracking.trials import STUDY_TAG, TrialLog
from rarelab.tuning.aftermath import Aftermath, plan
from rarelab.tuning.clock import Clock
from rarelab.tuning.comparison import association
from rarelab.tuning.finalists import Finalists, Selection
from rarelab.tuning.loop import SearchLoop
from rarelab.tuning.space import SearchSpace
from rarelab.tuning.study import Study, open_study
from rarelab.tuning.workers.base import Workers

_LEAST_REPORT_SECONDS = 2.0
_ONE_TRIAL_SHARE = 0.25
_LONGEST_UNTIMED_TRIAL = 600
_COMPARED_RUNS = 10


class Search:
    def __init__(
        self,
        settings: SearchSettings,
        screen: Screen,
        clock: Clock,
        workers: Workers,
        frames: dict[str, pd.DataFrame],
    ) -> None:
        self._screen, self._clock, self._workers = screen, clock, workers
        # So far there were only imports, which tell how slow the machine is.
        scaled = min(clock.elapsed / 2, 0.1 * clock.budget)
        self._report_seconds = max(scaled, _LEAST_REPORT_SECONDS)
        self._data = data = preparing.read(settings, screen, frames)
        repeats, fresh_repeats = preparing.search_repeats(data)
        repeats = settings.repeats or repeats
        self._folds = FoldSet.of(data, settings.folds, repeats, fresh_repeats, settings.seed)
        self._space = SearchSpace.of(
            self._folds.shape, settings.samplers, settings.classifiers, settings
        )
        self._fingerprint = {
            "the table": data.train.digest,
            "the folds": self._folds.digest(),
            "--metric": settings.metric,
            "--seed": settings.seed,
            **self._space.fingerprint(settings),
        }
        longest = min(_ONE_TRIAL_SHARE * clock.budget, _LONGEST_UNTIMED_TRIAL)
        self._space.skip_slow_samplers(len(self._folds.shared), longest)
        screen.skipped(self._space.skipped)
        name = data.source.name
        self._settings = preparing.settled(
            settings,
            data,
            repeats,
            model_name=settings.model_name or f"rarelab-{name}",
            study_name=settings.study_name
            or f"{name}-{time.strftime('%Y%m%d')}-{secrets.token_hex(3)}",
            storage=settings.storage or os.environ.get("RARELAB_STORAGE") or "sqlite:///optuna.db",
        )

    def run(self) -> tuple[pd.DataFrame, Any, str]:
        settings = self._settings
        assert settings.storage and settings.study_name
        with open_study(
            settings.storage, settings.study_name, self._fingerprint, self._space, settings.metric
        ) as study:
            log = TrialLog(lambda: self._start_run(study), study.id, study.earlier)
            finalists = Finalists(
                self._folds, self._space, settings.metric, settings.blend, len(self._data.test.y)
            )
            try:
                with log.closing():
                    selection = self._search(study, log, finalists)
                    return self._finish(log, finalists, selection)
            except (KeyboardInterrupt, StoreError):
                if study.size:
                    self._screen.warn(
                        f"The {study.size} finished trials are kept. To go on, run the same "
                        f"command with --study-name {shlex.quote(study.name)}."
                    )
                raise

    def _start_run(self, study: Study) -> Run:
        tags = {STUDY_TAG: study.id} | {f"skipped.{k}": v for k, v in self._space.skipped.items()}
        return Run.start(
            "search", f"search {self._data.source.name}", self._settings.experiment, tags
        )

    def _search(self, study: Study, log: TrialLog, finalists: Finalists) -> Selection:
        settings = self._settings
        log.later(lambda: log.run.log_settings(settings))
        log.later(lambda: log.run.log_dataset(self._data))
        for trial in study.earlier:
            finalists.add(trial, [])
        resumed = f", resumed after {study.size} trials" if study.size else ""
        self._screen.fact("Study", f"{study.name}{resumed}")
        preparing.hand_over(self._folds, self._workers)

        def record(trial: Trial) -> None:
            study.add(trial)
            log.add(trial)

        def reserve() -> float:
            """For the work that follows the choice."""
            seconds = self._plan_aftermath(finalists.trials)[1] + self._report_seconds
            return 0 if math.isinf(seconds) else seconds

        with self._screen.progress("Searching") as show:

            def tick() -> None:
                log.check_started()
                count, leader = study.size, finalists.leader
                share = max(
                    self._clock.elapsed / self._clock.budget,
                    count / (settings.n_trials or math.inf),
                )
                show(share, sentences.progress(count, leader, settings.metric, bool(log.outage)))

            loop = SearchLoop(
                self._folds, self._space, settings, finalists, self._workers, self._clock, reserve
            )
            loop.run(record, tick)
            selection = finalists.select(self._workers, self._clock, reserve())
            tick()
        self._search_seconds = self._clock.elapsed
        return selection

    def _finish(
        self, log: TrialLog, finalists: Finalists, selection: Selection
    ) -> tuple[pd.DataFrame, Any, str]:
        trials = finalists.trials
        settings, data, folds, winner = self._settings, self._data, self._folds, selection.winner
        portrayed = winner if winner.policy.resamples else selection.resampled
        with_candidates, seconds = self._plan_aftermath(trials)
        aftermath = Aftermath(
            self._workers,
            folds,
            data,
            selection.mixtures["winner"][0][0],
            portrayed.policy if portrayed else None,
            with_candidates if settings.score_candidates == "best" else [],
            seconds + finalists.test_seconds(self._clock.budget, self._workers.slots),
        )
        models = evaluate(data, selection.mixtures, folds.shared_labels, settings)
        log.flush()
        assert settings.model_name
        run = log.run
        shipment = shipping.ship(
            run, settings.model_name, data, folds, winner, settings.metric, models
        )

        explained = aftermath.wait()
        candidates = {trial.name: trial.outcome.candidates for trial in with_candidates}
        for trial in with_candidates:
            for scored in explained.candidates.get(trial.number, []):
                log.add_scores(trial, scored)
                candidates[trial.name] = scored or candidates[trial.name]
        groups = [*candidates.values()]
        links_found = {m: association(groups, m, settings.metric) for m in ("kl", "entropy_gap")}
        findings = Findings(
            job="search",
            data=data,
            metric=settings.metric,
            verdict=selection.difference.verdict if selection.difference else "not measured",
            reasons=sentences.search_reasons(
                selection.baseline,
                selection.resampled,
                selection.difference,
                trials,
                settings.metric,
            ),
            winner=winner,
            trials=trials,
            table=tables.leaderboard(
                trials, settings.metric, winner, selection.scores, log.run_ids
            ),
            skipped=self._space.skipped,
            models=models,
            candidates=candidates,
            associations=links_found,
            portrait=explained.portrait,
            importance=explained.importance,
        )
        self._publish(log, findings, selection, shipment)
        return findings.table, shipment.version.loaded, run.id

    def _plan_aftermath(self, trials: list[Trial]) -> tuple[list[Trial], float]:
        return plan(trials, self._settings.metric, self._clock.budget)

    def _publish(
        self, log: TrialLog, findings: Findings, selection: Selection, shipment: shipping.Shipment
    ) -> None:
        run, version = log.run, shipment.version
        summary = shipping.log_winner(run, findings.winner, findings.models) | shipment.summary()
        top = list(findings.table["run_id"][:_COMPARED_RUNS])
        pages = {
            "Compare the top trials": links.comparison_page(run.experiment_id, top),
            f"Model version {version.number}": links.version_page(version.name, version.number),
        }
        shipping.log_findings(run, findings, pages)
        states = Counter(trial.outcome.state for trial in findings.trials)
        seconds = {
            "search": self._search_seconds,
            "trials": sum(trial.outcome.seconds for trial in findings.trials),
            "tracking": log.seconds,
            "total": self._clock.elapsed,
        }
        summary |= {
            "n_trials": len(findings.trials) - states["stopped"],
            "trial_states": states,
            "study_name": self._settings.study_name,
            "metric": findings.metric,
            "verdict": findings.verdict,
            "difference": selection.difference and vars(selection.difference),
            "skipped": findings.skipped,
            "data": self._data.profile(),
            "seconds": seconds,
        }
        run.log(
            metrics={"n_trials": summary["n_trials"]}
            | {f"{k}_seconds": v for k, v in seconds.items()}
        )
        shipping.publish(run, summary, self._settings.summary)
        self._screen.findings(findings)
        shipment.show(self._screen)
        shipping.show_run(run, self._screen)
