"""A finished model of several classes: its stack, its decision, and a card for each class."""

from dataclasses import dataclass, replace

import numpy as np

from rarelab.columns.rows import Rows
from rarelab.errors import Notice
from rarelab.evaluation import promises
from rarelab.evaluation.calibrator import Calibrated
from rarelab.evaluation.effective_rows import effective_rows
from rarelab.evaluation.final_model import FinalModel, ModelBuilder
from rarelab.evaluation.intervals import Tested
from rarelab.evaluation.members import MemberFits, on_common_folds
from rarelab.runtime.card import Card
from rarelab.runtime.classes import Decision, Stack
from rarelab.runtime.predictor import any_rare
from rarelab.training.decision import choose_decision, confusion_matrix, mean_point, rule_of_class
from rarelab.training.ensemble import HeldOut
from rarelab.training.stacking import Stacker
from rarelab.training.threshold import OperatingPoint


@dataclass(frozen=True)
class _Joined:
    """A stack and its decision, set on the rows `held_out`, which have these `probabilities`."""

    held_out: HeldOut
    stack: Stack
    probabilities: np.ndarray
    decision: Decision
    points: list[OperatingPoint]


class StackBuilder(ModelBuilder):
    """Held-out scores set the stack and the decision. The test rows have no part in the tested."""

    def build(self, members: list[MemberFits], role: str) -> FinalModel:
        data, names = self._data, self._data.plan.labels.names
        for_test, joined = self._join_both(members)
        stack, decision, points = joined.stack, joined.decision, joined.points
        members = _with_shares(members, np.sum(stack.coefficients, axis=1))

        tested, confusion, notices = None, [], list[Notice]()
        if self._bootstrap:
            scores = [member.tested.probability for member in members if member.tested]
            predicted = for_test.decision.predict(of_test := for_test.stack.probabilities(scores))
            tested = Tested.of(self._bootstrap, of_test, predicted)
            confusion = confusion_matrix(self._bootstrap.rows, predicted, len(names))
            notices = self._notices(self._bootstrap.rows, tested, for_test)

        probabilities, rows = joined.probabilities, joined.held_out.rows
        predicted = decision.predict(probabilities)
        point = mean_point(points)
        final = Calibrated([[1, 0]] * len(members), rows, any_rare(probabilities), point)
        model = self._model(members, role, final, tested)
        of_classes = [
            Card(
                **vars(of_class),
                test_rows=model.card.test_rows,
                test_positives=int(data.counts[1, code]),
                test=known.scores if (known := tested and tested.by_class.get(code)) else {},
                test_intervals=known.intervals if known else {},
                effective_rows=effective_rows(predicted == code, rows),
            )
            for code, of_class in enumerate(points)
        ]
        card = replace(
            model.card,
            threshold=None,
            effective_rows=effective_rows(predicted > 0, rows),
            classes=of_classes,
            confusion=confusion,
        )
        model = replace(model, stack=stack, decision=decision, card=card)
        return self._finished(members, model, final, tested, notices)

    def _join_both(self, members: list[MemberFits]) -> tuple[_Joined, _Joined]:
        """Join the members of the model to be tested, and those of the one to be registered."""
        rescored = [member.rescored for member in members if member.rescored is not None]
        final = None
        if self._threshold_rows and len(rescored) == len(members):
            final = self._join(members, self._threshold_rows.held_out, rescored)
            if not (self._threshold_rows.of_all_rows and self._bootstrap):
                return final, final
        for_test = self._join(members, *on_common_folds(members, self._folds))
        return for_test, final or for_test

    def _join(
        self, members: list[MemberFits], held_out: HeldOut, scores: list[np.ndarray]
    ) -> _Joined:
        codes = [self._folds.of_class(member.policy.of_class).code for member in members]
        stacker, names = Stacker(held_out, scores, codes), self._data.plan.labels.names
        probabilities = stacker.cross_fitted()
        decision, points = choose_decision(held_out, probabilities, self._settings, names)
        return _Joined(held_out, stacker.stack, probabilities, decision, points)

    def _notices(self, test: Rows, tested: Tested, joined: _Joined) -> list[Notice]:
        """Warn if no class is found better than by chance, and if any misses its minimum."""
        names, settings = self._data.plan.labels.names, self._settings
        leads = []
        for code in range(1, len(names)) if self._has_folds_like_test else ():
            held_out = joined.held_out.one_vs_rest(code)
            leads.append(promises.lead_over_chance(held_out, joined.probabilities[:, code]))
        lead = float(np.sum(leads) / np.sqrt(len(leads))) if leads else None  # Stouffer's sum
        notices = promises.signal_notices(test, tested, lead)
        for code, of_class in tested.by_class.items():
            whose = f"For the class {names[code]!r}, the test rows"
            rule = rule_of_class(settings, names, code)
            notices += promises.rule_notices(test.one_vs_rest(code), of_class, rule, whose)
        return notices


def _with_shares(members: list[MemberFits], totals: np.ndarray) -> list[MemberFits]:
    """Give each member its share of all coefficients, which is the weight that users see."""
    shares = (totals + 1e-12) / (totals + 1e-12).sum()
    return [replace(m, weight=float(share)) for m, share in zip(members, shares, strict=True)]
