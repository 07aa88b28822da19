"""Stage 3: choose the best single trial, the blend, which of them wins, and the verdict's sides.

The top of a long search is partly luck, so the finalists are first scored again on fresh folds.
"""

from dataclasses import dataclass, field
from itertools import islice
from statistics import fmean

from rarelab.errors import InputError
from rarelab.evaluation.verdict import Difference
from rarelab.scheduling.scheduler import Scheduler
from rarelab.search import choices
from rarelab.search.evidence import BlendLead, Evidence
from rarelab.search.final_fit import FinalFit
from rarelab.search.finished import (
    FinishedTrials,
    Members,
    alone,
    single_of,
    without_repeats,
)
from rarelab.search.problem import Problem
from rarelab.search.rescoring import fresh_fold_jobs, rescore
from rarelab.stored.trial import Trial
from rarelab.training.threshold import has_ties_near

_FINALISTS = 4
_LIKELY_MEMBERS = 7


@dataclass(frozen=True)
class Selection:
    """`members` is by role: winner, single, blend, resampled and baseline.

    The winner is the blend or the single trial again, and has the `cv_score`. `difference` is
    between the trials of `pair`, one with resampling and one without. `scores` has the finalists'
    metric on all their folds, and `log_losses` their log loss, by trial number.

    For several classes, the winner is the blend, and `by_class` has each rare one's pair and
    difference. The role `required` has the members without which there would be no model.
    """

    members: dict[str, Members]
    cv_score: float
    pair: tuple[Trial, Trial] | None = None
    difference: Difference | None = None
    baseline_lead: Difference | None = None
    blend_lead: BlendLead | None = None
    scores: dict[int, list[float]] = field(default_factory=dict)
    log_losses: dict[int, float] = field(default_factory=dict)
    by_class: dict[str, "Selection"] = field(default_factory=dict)

    @property
    def single(self) -> Trial:
        return single_of(self.members)


def select(
    problem: Problem, finished: FinishedTrials, scheduler: Scheduler, final_fit: FinalFit
) -> Selection:
    """Score the finalists on fresh folds, and choose the trials for each role."""
    rivals = _rivals_by_role(problem, finished)
    if "single" not in rivals:
        raise InputError(why_no_winner(finished))
    evidence, pool = Evidence(problem, finished), choices.blend_pool(rivals["single"])
    pair = choices.verdict_pair(finished.with_probabilities)
    for role in rivals.keys() & {"single", "resampled"}:
        rivals[role] = _able_to_meet_alert_rate(rivals[role], problem, finished)
    blend = evidence.blend(pool) if problem.settings.blend else []

    reserve_later_stages(problem, finished, scheduler, final_fit)
    scheduler.begin("selection")
    by_log_loss = sorted(pool, key=lambda trial: evidence.log_loss(alone(trial)))
    finalists = without_repeats([rivals["single"][0], *by_log_loss[:2], *rivals["single"]])
    others = [*(pair or []), *rivals.get("resampled", [])[:1]]
    in_blend = [trial for trial, _ in blend]
    jobs = fresh_fold_jobs(problem, scheduler, finalists[:_FINALISTS], others, in_blend)
    rescore(finished, scheduler, jobs)

    scheduler.begin("final fit")
    single = evidence.best_of(rivals["single"])
    final_fit.reserve_test([single])
    members = {
        role: alone(single if single in candidates else evidence.best_of(candidates))
        for role, candidates in rivals.items()
    }
    if blend:
        affordable = final_fit.affordable_members(members | {"blend": blend})
        if len(affordable) < len(blend):
            blend = evidence.blend(without_repeats([single, *affordable]))
        members["blend"] = blend
    lead = evidence.blend_lead(blend, alone(single)) if len(blend) > 1 else None
    winner = blend if lead and lead.blend_wins else alone(single)
    baseline, contenders = members.get("baseline"), evidence.contenders(rivals["single"])
    return Selection(
        members={"winner": winner} | members,
        cv_score=evidence.cv_score(winner),
        pair=pair,
        difference=evidence.difference(alone(pair[0]), alone(pair[1])) if pair else None,
        baseline_lead=evidence.difference(baseline, winner) if baseline else None,
        blend_lead=lead,
        scores={trial.number: evidence.scores(alone(trial)) for trial in contenders},
        log_losses={trial.number: evidence.log_loss(alone(trial)) for trial in contenders},
    )


def select_given(problem: Problem, finished: FinishedTrials, given: Members) -> Selection:
    """Make the given trials the winner. Of a blend, the best member is also the single trial."""
    evidence, members = Evidence(problem, finished), {"winner": given}
    if len(given) > 1:
        members |= {"single": alone(evidence.best_of(finished.complete)), "blend": given}
    if (single := single_of(members)).policy.resamples:
        members["resampled"] = alone(single)
    return Selection(members, evidence.cv_score(given))


def reserve_later_stages(
    problem: Problem, finished: FinishedTrials, scheduler: Scheduler, final_fit: FinalFit
) -> None:
    """Keep time for the selection and the final fit, as they would be if the trials ended now."""
    rivals = _rivals_by_role(problem, finished)
    if not scheduler.budget.is_limited or "single" not in rivals:
        return
    pair = list(choices.verdict_pair(finished.with_probabilities) or [])
    finalists = rivals["single"][:_FINALISTS]
    likely = {role: trials[:1] for role, trials in rivals.items()}
    if problem.settings.blend:
        likely["blend"] = choices.blend_pool(rivals["single"])[:_LIKELY_MEMBERS]
    jobs = fresh_fold_jobs(problem, scheduler, finalists, pair, likely.get("blend", []))
    scheduler.reserve("selection", jobs)
    final_fit.reserve_test(finalists)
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
        "single": allowed,
        "baseline": [trial for trial in trials if trial.policy.sampler == "none"],
        "resampled": [trial for trial in allowed if trial.policy.resamples],
    }
    return {role: candidates for role, candidates in rivals.items() if candidates}


def why_no_winner(finished: FinishedTrials) -> str:
    unfinished = [trial for trial in finished.trials if trial.outcome.state != "complete"]
    causes = sorted({f"{trial.policy.name}: {trial.outcome.reason}" for trial in unfinished})
    listed = "".join(f"\n  {cause}" for cause in causes[:10])
    return (
        f"No trial of the chosen samplers finished, so nothing is registered.{listed}\n"
        "Choose other --samplers or --classifiers, or raise --time-budget."
    )
