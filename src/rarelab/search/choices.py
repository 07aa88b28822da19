"""The search's decisions. Each is a plain function of trials' scores."""

from itertools import chain
from operator import attrgetter
from statistics import fmean

import numpy as np

from rarelab.evaluation.effects import loses_nothing
from rarelab.evaluation.verdict import Difference
from rarelab.stored.trial import Trial

# Two scores are too close to tell apart if their difference's interval at this level holds zero.
_CLOSE, _SURE = 0.8, 0.99  # the best of many subsets is mostly the luckiest, and must be sure
_PRUNED_SHARE, _LEAST_RIVALS = 0.25, 4
_HOPELESS_SHARE = 0.75
_SMALL_SHARE, _TINY_SHARE, _TOLERATED_LOSS = 0.25, 0.1, 0.01
_HOPELESS_LOSS = 0.025  # a tiny subset that loses more in a quick trial will not be tolerated
_CHEAP_ROWS = 10_000  # a fit on fewer rows saves hardly any more time
_LATEST_TRIALS, _USUAL_GAIN, _AMPLE_ROOM, _CLAIMS = 4, 0.02, 0.05, (0.1, 2.0)
_rows_kept = attrgetter("rows_kept")
_LEAST_IN_POOL, _MOST_IN_POOL, _MOST_SAMPLER_VARIANTS = 6, 24, 4


def trails_the_others(scores: list[float], others: list[list[float]]) -> bool:
    """Tell whether a trial's first folds put it in the worst quarter of the complete trials."""
    if len(others) < _LEAST_RIVALS:
        return False
    rivals = [fmean(folds[: len(scores)]) for folds in others]
    return bool(fmean(scores) < np.quantile(rivals, _PRUNED_SHARE))


def is_hopeless(scores: list[float], leader: list[float]) -> bool:
    """Tell whether a trial's first folds are so far below the leader's that no blend wants it."""
    return fmean(scores) < _HOPELESS_SHARE * fmean(leader[: len(scores)]) > 0


def claim_on_time(scores: list[float]) -> float:
    """Weigh a class's claim on the time, from the scores of its trials in their order.

    It is 1 for a class of which little is known. It rises while the latest trials raise the best
    score, and falls if they do not, or if that score leaves nothing to gain.
    """
    if len(scores) < 2:
        return 1.0
    if max(scores) >= 1:
        return _CLAIMS[0]
    gain = max(scores) - max(scores[:-_LATEST_TRIALS] or scores[:1])
    hope = min((1 - max(scores)) / _AMPLE_ROOM, 1) if len(scores) > _LATEST_TRIALS else 1
    return float(np.clip(hope / 2 + gain / _USUAL_GAIN, *_CLAIMS))


def samplers_for_models(
    best_first: list[Trial], metric: str, held_out_ratio: float, is_large: bool
) -> list[Trial]:
    """Choose the trials of the sampler search on whose rows to search models, the main one first.

    That is all rows, unless resampling scores detectably better. A large table instead takes a
    much smaller subset that loses next to nothing, if there is one.
    """
    top = best_first[0].outcome.per_fold(metric)
    least_score = (1 - _TOLERATED_LOSS) * fmean(top)
    all_rows = [trial for trial in best_first if trial.policy.sampler == "none"]
    main = best_first[0]
    if all_rows and _is_close(all_rows[0].outcome.per_fold(metric), top, held_out_ratio, _SURE):
        main = all_rows[0]
    rows = max(trial.rows_kept for trial in [main, *all_rows])
    small = [trial for trial in best_first if trial.rows_kept <= _SMALL_SHARE * rows and is_large]
    # A subset gains less than all rows do from the final fit's larger table, so it must save much.
    tiny = [trial for trial in small if trial.rows_kept <= _TINY_SHARE * rows]
    close = [t for t in tiny if _is_close(t.outcome.per_fold(metric), top, held_out_ratio)]
    if good := [t for t in close if t.outcome.metrics[metric] >= least_score]:
        cheap = [trial for trial in good if trial.rows_kept <= _CHEAP_ROWS]
        main = max(cheap, key=_rows_kept) if cheap else min(good, key=_rows_kept)
    resampled = small or [trial for trial in best_first if trial.policy.resamples]
    by_sampler: dict[str, Trial] = {}
    for trial in [main, *resampled[:1], *([] if is_large else all_rows)]:
        by_sampler.setdefault(trial.policy.sampler, trial)
    return list(by_sampler.values())


def feature_sets_for_models(
    best_first: list[Trial], metric: str, held_out_ratio: float
) -> list[str]:
    """List the sets of columns that the models take in turn, from trials that differ only in that.

    The best has every second turn, and those that cannot be told from it share the others.
    """
    best, *others = best_first
    top = best.outcome.per_fold(metric)
    close = [t for t in others if _is_close(t.outcome.per_fold(metric), top, held_out_ratio)]
    return [trial.policy.features for rival in close or [best] for trial in (best, rival)]


def subsets_to_confirm(
    best_first: list[Trial], metric: str, held_out_ratio: float, rows: int
) -> list[Trial]:
    """Choose the quick trials whose samplers to score in full, the likeliest to be used first.

    All models may use a tenth of the `rows`, and slow ones a quarter. The best of Optuna's many is
    partly the luckiest, so the portfolio's come first. The smallest subset that loses nothing and
    the best of all follow.
    """
    resampled = [trial for trial in best_first if trial.policy.resamples]
    tiny, small = (
        [trial for trial in resampled if trial.rows_kept <= share * rows]
        for share in (_TINY_SHARE, _SMALL_SHARE)
    )
    least = (1 - _HOPELESS_LOSS) * best_first[0].outcome.metrics[metric] if best_first else 0
    tiny = [trial for trial in tiny if trial.outcome.metrics[metric] >= least]
    lossless = [
        trial
        for whole in best_first
        if whole.policy.sampler == "none"
        for trial in sorted(resampled, key=_rows_kept)
        if loses_nothing(trial.subset_scores(metric), whole.subset_scores(metric), held_out_ratio)
    ]
    usual_tiny, usual_small = (
        [t for t in own if t.proposed_by == "portfolio"] for own in (tiny, small)
    )
    overall = [trial for trial in best_first if trial.policy.sampler != "none"]
    picks = [usual_tiny[:1], usual_small[:1], usual_tiny]
    picks += [own[:1] for own in (lossless, tiny, small, resampled, overall)]
    return list(dict.fromkeys(chain(*picks)))


def choose_single(
    scores: list[list[float]], log_losses: list[float], metric: str, held_out_ratio: float
) -> int:
    """Return the place of the best single trial, given each one's scores on the same folds.

    PR-AUC hangs on the few highest-ranked rows, so among the trials that it cannot tell from the
    best, the lowest log loss wins. Any other metric decides alone.
    """
    best = int(np.mean(scores, axis=1).argmax())
    if metric != "pr_auc":
        return best
    close = [
        n
        for n, fold_scores in enumerate(scores)
        if _is_close(fold_scores, scores[best], held_out_ratio)
    ]
    return min(close, key=lambda place: log_losses[place])


def single_is_as_good(
    scores: tuple[list[float], list[float]],
    log_losses: tuple[float, float],
    metric: str,
    held_out_ratio: float,
) -> bool:
    """Tell whether the best single trial is as good as the blend. Each pair has the single's first.

    It must score no lower. It is the luckiest of many, so unless it holds its own on every fold,
    it must also beat the blend as it beat the other trials.
    """
    single, blend = np.array(scores)
    if single.mean() < blend.mean():
        return False
    wins = choose_single([*scores], [*log_losses], metric, held_out_ratio) == 0
    return wins or bool((single >= blend).all())


def verdict_pair(best_first: list[Trial]) -> tuple[Trial, Trial] | None:
    """Find a trial with resampling and one without, whose classifier and its settings are the same.

    The classifier is that of the best trial which has such a counterpart.
    """
    for leader in best_first:
        alike = [t for t in best_first if t.policy.has_classifier_of(leader.policy)]
        resampled = next((trial for trial in alike if trial.policy.resamples), None)
        baseline = next((trial for trial in alike if trial.policy.sampler == "none"), None)
        if resampled and baseline:
            return resampled, baseline
    return None


def blend_pool(best_first: list[Trial]) -> list[Trial]:
    """List the trials that a blend may use, the most varied first.

    Those are each classifier's best, then its other settings, and last a few that differ from a
    better trial only in their sampler. Models on one lucky subset all share its luck, so where
    the portfolio has enough models on the same rows, the blend keeps to those rows and to all rows.
    """
    learnt = [t.policy for t in best_first if (t.stage, t.proposed_by) == ("models", "portfolio")]
    main = max(
        learnt, key=lambda candidate: sum(map(candidate.has_sampler_of, learnt)), default=None
    )
    if main and sum(map(main.has_sampler_of, learnt)) >= _LEAST_IN_POOL:
        best_first = [
            t for t in best_first if main.has_sampler_of(t.policy) or t.policy.sampler == "none"
        ]
    families, settings, samplers = list[Trial](), list[Trial](), list[Trial]()
    for trial in best_first:
        if all(other.policy.classifier != trial.policy.classifier for other in families):
            families.append(trial)
        elif not any(trial.policy.has_classifier_of(other.policy) for other in families + settings):
            settings.append(trial)
        else:
            samplers.append(trial)
    return (families + settings + samplers[:_MOST_SAMPLER_VARIANTS])[:_MOST_IN_POOL]


def _is_close(scores: list[float], best: list[float], ratio: float, level: float = _CLOSE) -> bool:
    return Difference.paired(scores, best, ratio, level).high >= 0
