"""All that a search or a comparison has found, for the screen, the description and the report."""

from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import pandas as pd

from rarelab.columns.rows import Rows
from rarelab.errors import Notice, flaw_among
from rarelab.evaluation import effects
from rarelab.evaluation.associations import Groups, associations, gain_of_lowest, rivals
from rarelab.evaluation.candidates import MEASURES
from rarelab.evaluation.dependence import Dependence
from rarelab.evaluation.diagnostics import ResamplingPlotData
from rarelab.evaluation.effects import SettingEffect, SmallestSubset
from rarelab.evaluation.final_model import FinalModel
from rarelab.evaluation.monitoring import Evaluation
from rarelab.evaluation.segments import of_test_rows
from rarelab.evaluation.verdict import Association, Difference
from rarelab.report import class_verdicts, comparison, sentences, tables
from rarelab.report.class_verdicts import ClassVerdict
from rarelab.report.settings_notices import idle_settings, unsearched_notices
from rarelab.runtime.columns import sources
from rarelab.search.evidence import BlendLead
from rarelab.search.explanation import MOST_SHOWN_CANDIDATE_SETS, best_with_candidates
from rarelab.search.leaderboard import leaderboard
from rarelab.search.problem import Problem
from rarelab.search.run import Result
from rarelab.settings import SearchSettings
from rarelab.stored.trial import Trial


@dataclass(frozen=True)
class Findings:
    """`models` is by role, and so is `uris` once they have been registered under `alias`.

    `reasons` are the sentences behind the verdict. `groups` holds each set of candidates of one
    fold, with its sampler. `test` has the test rows' labels and weights, and `sources` names
    each encoded column. Of several classes, each rare one has its verdict in `classes`.
    """

    job: Literal["search", "compare"]
    profile: dict[str, Any]
    labels: list[Any]
    sources: list[str]
    test: Rows
    settings: SearchSettings
    verdict: str
    reasons: list[str]
    effects: list[SettingEffect]
    smallest_subset: SmallestSubset | None
    single: Trial
    blend_lead: BlendLead | None
    trials: list[Trial]
    table: pd.DataFrame
    candidates: pd.DataFrame
    groups: Groups
    skipped: dict[str, str]
    notices: list[Notice]
    models: dict[str, FinalModel]
    resampling: ResamplingPlotData | None
    importance: dict[str, float]
    dependence: list[Dependence]
    uris: dict[str, str] = field(default_factory=dict)
    alias: str = ""
    by_segment: Evaluation | None = None
    classes: dict[str, ClassVerdict] = field(default_factory=dict)

    @classmethod
    def of_search(cls, problem: Problem, result: Result, run_ids: dict[int, str]) -> "Findings":
        selection, space, trials = result.selection, problem.space, result.finished.trials
        table = leaderboard(result.finished, selection)
        findings = cls._of("search", problem, result, table, run_ids)
        ran = {trial.policy.sampler for trial in trials if trial.outcome.state != "stopped"}
        limit = "--n-trials" if problem.repeatable else "the time budget"
        unreached = {n: f"{limit} ran out first" for n in space.samplers if n not in ran}
        notices, lead = findings.notices, selection.baseline_lead
        if "none" not in space.samplers and lead and lead.mean > 0:
            baseline = selection.members["baseline"][0][0].policy
            message = sentences.baseline_ahead(baseline, lead, findings.metric)
            notices = [Notice("baseline_ahead", message), *notices]
        by_segment = None
        if by := problem.settings.by:
            by_segment = of_test_rows(findings.models["winner"], findings.test, by, findings.metric)
        skipped = space.skipped | unreached
        findings = replace(findings, by_segment=by_segment, skipped=skipped, notices=notices)
        if not selection.by_class:
            verdict = selection.difference.verdict if selection.difference else "not measured"
            reasons = sentences.search_verdict(selection, result.finished)
            return replace(findings, verdict=verdict, reasons=reasons)
        counts = Counter(trial.policy.of_class for trial in trials)
        classes = {
            name: ClassVerdict(counts[name], chosen.pair and chosen.pair[0], chosen.difference)
            for name, chosen in selection.by_class.items()
        }
        overall = class_verdicts.overall({name: c.verdict for name, c in classes.items()})
        reasons = class_verdicts.reasons(classes)
        return replace(findings, verdict=overall, reasons=reasons, classes=classes)

    @classmethod
    def of_comparison(
        cls, problem: Problem, result: Result, run_ids: dict[int, str], classes: int = 1
    ) -> "Findings":
        trials, metric = result.finished.trials, problem.metric.name
        policy = result.selection.single.policy
        compared = comparison.compared(trials, metric, problem.folds.held_out_ratio, classes)
        table = comparison.table_of(trials, metric, compared)
        findings = cls._of("compare", problem, result, table, run_ids, compared.level)
        return replace(
            findings,
            verdict=compared.verdict,
            reasons=comparison.reasons(table, compared, metric, policy),
            notices=findings.notices + unsearched_notices(problem.space, policy.classifier),
        )

    @classmethod
    def _of(
        cls,
        job: Literal["search", "compare"],
        problem: Problem,
        result: Result,
        table: pd.DataFrame,
        run_ids: dict[int, str],
        level: float = 0.95,
    ) -> "Findings":
        data, space, trials = problem.data, problem.space, result.trials_with_candidate_scores
        assert result.test
        metric = problem.metric.name
        subsets = [trial.subset_scores(metric) for trial in result.finished.complete_in("samplers")]
        subsets = [] if problem.parts else subsets  # those of different classes do not compare
        all_rows = next((subset for subset in subsets if subset.sampler == "none"), None)
        ratio = problem.folds.held_out_ratio
        smallest = effects.smallest_subset(subsets, all_rows, ratio, level) if all_rows else None
        if smallest and smallest.share < 1:  # of the whole table, and not of its kept rows
            smallest = replace(
                smallest, share=smallest.share * len(data.train) / data.counts[0].sum()
            )
        fixed = {(owner, name) for owner, name in space.given if space.spaces[owner][name].is_fixed}
        groups = [(trial.policy.sampler, trial.outcome.candidates) for trial in trials]
        sampler_of = {trial.number: trial.policy.sampler for trial in trials}
        for (number, fold), candidates in result.diagnostics.candidates.items():
            if fold > 0:
                groups.append((sampler_of[number], candidates))
        return cls(
            job=job,
            profile=data.profile(),
            labels=data.plan.labels.values,
            sources=[column["name"] for column in sources(data.schema.columns)],
            test=result.test.without_values(),
            settings=problem.settings,
            verdict="not measured",
            reasons=[],
            effects=[] if problem.parts else _effects(trials, metric, fixed),
            smallest_subset=smallest,
            single=result.selection.single,
            blend_lead=result.selection.blend_lead,
            trials=trials,
            table=table.assign(run_id=table["trial"].map(run_ids)),
            candidates=tables.candidates(trials, run_ids),
            groups=[group for group in groups if group[1]],
            skipped=space.skipped,
            notices=notices_of(problem, result),
            models=result.models,
            resampling=result.diagnostics.resampling,
            importance=result.diagnostics.importance.get("winner", {}),
            dependence=result.diagnostics.dependence,
        )

    @property
    def metric(self) -> str:
        return self.settings.metric

    @property
    def segments(self) -> pd.DataFrame | None:
        return self.by_segment.segments if self.by_segment else None

    @property
    def is_reduced(self) -> bool:
        return self.single.policy.on_reduced_table

    @property
    def comparison_title(self) -> str:
        return f"Each sampler against {'the reduced table' if self.is_reduced else 'no resampling'}"

    @property
    def flaw(self) -> str | None:
        return flaw_among(self.notices)

    @property
    def has_signal(self) -> bool:
        return all(notice.code != "no_signal" for notice in self.notices)

    @property
    def sampler_trials(self) -> list[Trial]:
        """The complete trials that have the same classifier, and differ only in their sampler."""
        return _sampler_trials(self.trials)

    @property
    def sampler_table(self) -> pd.DataFrame:
        """The table's rows of the `sampler_trials`."""
        return self.table[self.table["trial"].isin([trial.number for trial in self.sampler_trials])]

    @property
    def varied_effects(self) -> list[SettingEffect]:
        """A comparison speaks only of the settings of which it was given several values."""
        return [effect for effect in self.effects if self.job == "search" or effect.trials > 1]

    @property
    def best_with_candidates(self) -> list[Trial]:
        best = best_with_candidates(self.trials, self.metric)[:MOST_SHOWN_CANDIDATE_SETS]
        return sorted(best, key=lambda trial: trial.policy.sampler)

    @cached_property
    def associations(self) -> dict[str, dict[str, Association]]:
        """By measure and then by score, among the candidates of the samplers that go by it."""
        return associations(self.groups)

    @cached_property
    def gains(self) -> dict[str, Difference | None]:
        """By measure, what the candidate with the lowest of it gains in the metric."""
        return {name: gain_of_lowest(rivals(self.groups, name, self.metric)) for name in MEASURES}

    def summary(self) -> dict[str, Any]:
        """Return the part of `summary.json` that a search and a comparison share."""
        of_metric = {
            measure: by_score.get(self.metric) for measure, by_score in self.associations.items()
        }
        return {
            "metric": self.metric,
            "verdict": self.verdict,
            "setting_effects": [asdict(effect) for effect in self.effects],
            "smallest_subset": self.smallest_subset and asdict(self.smallest_subset),
            "associations": {
                measure: association and asdict(association)
                for measure, association in of_metric.items()
            },
            "blend_lead": self.blend_lead and asdict(self.blend_lead),
            "gains": {measure: gain and asdict(gain) for measure, gain in self.gains.items()},
            "skipped": self.skipped,
            "split": self.profile["split"],
            "data": self.profile,
        }


def notices_of(problem: Problem, result: Result) -> list[Notice]:
    data = problem.data
    return [*result.notices, *data.notices, *data.budget_notices, *idle_settings(problem.space)]


def _effects(trials: list[Trial], metric: str, fixed: set[tuple[str, str]]) -> list[SettingEffect]:
    return effects.setting_effects(
        [t.subset_scores(metric) for t in _sampler_trials(trials)], fixed
    )


def _sampler_trials(trials: list[Trial]) -> list[Trial]:
    """Return the sampler search's quick trials or its others, whichever are more."""
    complete = [t for t in trials if (t.stage, t.outcome.state) == ("samplers", "complete")]
    kinds = ([t for t in complete if t.policy.is_quick == quick] for quick in (False, True))
    return max(kinds, key=len)
