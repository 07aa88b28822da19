"""Training a model's policies again for one period. It is `retrain` without the test."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from statistics import median_high
from typing import cast

import numpy as np

from rarelab.backtesting.known_rows import TrainingSet
from rarelab.cache import Cache
from rarelab.columns.hashes import mixed
from rarelab.columns.kinds import Kind
from rarelab.columns.names import find_column
from rarelab.columns.rows import Rows
from rarelab.columns.schema import kind_of, learn_schema
from rarelab.errors import InputError
from rarelab.evaluation.calibrator import ENOUGH_TO_CALIBRATE
from rarelab.plan.deciding import without_personal_values
from rarelab.plan.folds import MANY_POSITIVES, Folds
from rarelab.plan.row_reader import RowReader
from rarelab.plan.splitting.splitter import MIN_TRAINING_POSITIVES, Split
from rarelab.runtime.columns import Column
from rarelab.runtime.fits import Fit
from rarelab.runtime.model import Member, Model
from rarelab.runtime.predictor import Predictor, blended
from rarelab.runtime.recipe import Recipe
from rarelab.scheduling.tasks import Failure, fit_on_rows, task
from rarelab.settings import ThresholdSettings
from rarelab.training.decision import choose_decision
from rarelab.training.ensemble import HeldOut
from rarelab.training.fit import fit_fold
from rarelab.training.folds import FoldSet, Kinds
from rarelab.training.policy import Policy
from rarelab.training.score_scale import MOST_SCORED_ROWS, ScoreScale
from rarelab.training.stacking import Stacker
from rarelab.training.threshold import choose_threshold

_CACHED_COPIES = 6
_TOO_FEW = "too few positives were known"


@dataclass(frozen=True)
class Retrainer:
    """What every period's training shares. Of the `model`, only the fits are not needed."""

    model: Model
    reader: RowReader
    kinds: Kinds
    rule: ThresholdSettings
    seed: int

    @property
    def classes(self) -> list[str]:
        """The names of the model's classes, if it has several."""
        return [str(label) for label in self.model.labels] if self.model.stack else []


def retrain(_: object, retrainer: Retrainer, known: TrainingSet | None) -> Model | Failure:
    """Fit the policies on the known rows, with the calibration and threshold of the newest."""
    if not known:
        return Failure("no label was known yet")
    if known.counts.min() < MIN_TRAINING_POSITIVES:
        return Failure(_TOO_FEW)
    columns, rows = _encoded(retrainer, known)
    try:
        splits = _splits(retrainer, known, rows)
    except InputError:
        return Failure(_TOO_FEW)
    cache = Cache(_CACHED_COPIES * rows.values.nbytes)
    folds = FoldSet(rows, columns, splits, len(splits), retrainer.seed, retrainer.kinds, cache)
    folds = replace(folds, classes=retrainer.classes)
    if isinstance(
        fitted := task(_stacked if folds.classes else _fitted)(retrainer, folds), Failure
    ):
        return Failure(f"its fit failed ({fitted.reason})")
    return fitted


def _encoded(retrainer: Retrainer, known: TrainingSet) -> tuple[list[Column], Rows]:
    """Learn the model's columns again, with the levels and words of these rows."""
    frame, model, roles = known.frame, retrainer.model, retrainer.reader.roles
    kinds: dict[str, Kind] = dict.fromkeys(frame.columns, "not in the model")
    ordinary, every_row = [], np.arange(len(frame))
    for column in model.columns:
        name = find_column(column["name"], list(frame.columns), "The model's input")
        direction = {"direction": column["direction"]} if "direction" in column else {}
        kinds[name] = cast(Kind, kind_of(column) | direction)
        ordinary += [name] if column["kind"] == "category" else []
    schema = learn_schema(frame, every_row, kinds, {}, roles.na_values)
    if recipe := Recipe.of_model(model):
        schema = schema.with_history(recipe.names, recipe.entities)
    reader = replace(retrainer.reader, schema=schema, costs=model.costs, top_k=None)
    rows = reader.batch(frame, known.y).with_inclusion(known.inclusion)
    rows = replace(rows, times=roles.times(frame))
    schema, rows = without_personal_values(schema, rows, frame, every_row, roles, ordinary)
    return schema.columns, rows


def _splits(retrainer: Retrainer, known: TrainingSet, rows: Rows) -> list[Split]:
    """Draw folds that go forward in time. With many positives, two are enough."""
    roles = retrainer.reader.roles
    splitter = replace(roles.splitter(known.frame, known.y), names=retrainer.classes)
    if roles.entities:
        splitter = replace(splitter, entities=roles.entity_numbers(known.frame, roles.split_entity))
    if rows.shape().minority >= MANY_POSITIVES:
        with suppress(InputError):
            return Folds.draw(rows, splitter, 2, 1, retrainer.seed).shared
    return Folds.draw(rows, splitter, None, 1, retrainer.seed).shared


def _newest_folds(folds: FoldSet) -> range:
    """Return the last folds, as many as have enough positives to set a threshold."""
    positives = np.cumsum([rows.y.sum() for rows in reversed(folds.held_out)])
    return folds.shared[-1 - int(np.searchsorted(positives, ENOUGH_TO_CALIBRATE)) :]


def _fitted(retrainer: Retrainer, folds: FoldSet) -> Model:
    newest, members, calibrated, rounds = _newest_folds(folds), [], [], []
    held_out = HeldOut.of(folds.rows, [folds.splits[index].held_out for index in newest])
    for member in retrainer.model.members:
        by_fold, count, fits = _refitted(folds, member)
        rounds.append(count)
        calibration, probability = held_out.calibrated(np.hstack(by_fold[newest.start :]))
        members.append(Member(member.policy, member.weight, calibration, fits, []))
        calibrated.append(member.weight * probability)
    probability = np.sum(calibrated, axis=0)
    point = choose_threshold(held_out, probability, retrainer.rule)
    model = replace(retrainer.model, columns=folds.columns, members=members)
    # With many positives, two fits spread their scores alike, and siblings would double the time.
    if point.alert_rate and not model.costs and folds.rows.shape().minority < MANY_POSITIVES:
        scale = _scale(model, folds, rounds, np.unique(held_out.place))
        point = scale.carry_over(held_out.rows, probability, point)[1]
    return replace(model, threshold=point.threshold)


def _stacked(retrainer: Retrainer, folds: FoldSet) -> Model:
    """Fit a model of several classes, whose stack and decision come from all folds."""
    members, scores, held_out = [], [], folds.end_to_end(folds.n_shared)
    for member in retrainer.model.members:
        by_fold, _, fits = _refitted(folds, member)
        members.append(replace(member, fits=fits))
        scores.append(np.concatenate(by_fold))
    codes = [folds.of_class(member.policy["class"]).code for member in members]
    stacker = Stacker(held_out, scores, codes)
    decision, _ = choose_decision(
        held_out, stacker.cross_fitted(), retrainer.rule, retrainer.classes
    )
    model = replace(retrainer.model, columns=folds.columns, members=members)
    return replace(model, stack=stacker.stack, decision=decision)


def _refitted(folds: FoldSet, member: Member) -> tuple[list[np.ndarray], int, list[Fit]]:
    """Return a member's probabilities on each fold, its rounds, and its fits on all rows."""
    policy = Policy.from_description(member.policy)
    fits = [fit_fold(folds.of_class(policy.of_class).fold(index), policy) for index in folds.shared]
    # A fold across a change of the rule stops at once, so of two folds the longer counts.
    rounds = median_high(fit.rounds or 1 for fit in fits)
    final = fit_on_rows(folds, policy, rounds, folds.rows, None, "final", math.inf)
    return [fit.probability for fit in fits], rounds, final.fits


def _scale(model: Model, folds: FoldSet, rounds: list[int], held_out: np.ndarray) -> ScoreScale:
    """Measure how the model will spread new rows' scores, with two siblings of each member."""
    rows, policies = folds.rows, [Policy.from_description(m.policy) for m in model.members]
    half = (mixed(np.arange(len(rows)), folds.seed, "siblings") % np.uint64(2)).astype(int)
    scored, places = rows.thinned(held_out, MOST_SCORED_ROWS, folds.seed)
    by_side = []
    for side in (0, 1):
        train = rows.take(np.delete(np.arange(len(rows)), held_out[half[held_out] == side]))
        scores = [
            fit_on_rows(
                folds, policy, count, train, scored, ("sibling", side), math.inf
            ).probability
            for policy, count in zip(policies, rounds, strict=True)
        ]
        by_side.append(blended(model.members, np.array(scores)))
    seen, unseen = (np.choose(sides, by_side) for sides in (1 - half[places], half[places]))
    return ScoreScale(scored, Predictor(model, threads=1).probability(scored.values), seen, unseen)
