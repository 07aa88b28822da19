"""What is said of a model's threshold, and of a model that has only been given a new one."""

from rarelab.measures.curve import TITLES
from rarelab.runtime.model import Model
from rarelab.scoring.new_rows import NewRows
from rarelab.settings import ThresholdSettings
from rarelab.wording import counted, joined, percent, probability, with_interval


def threshold(model: Model, rule: ThresholdSettings) -> str:
    """Say how rows are flagged, and what to expect of that on new rows."""
    card, how = model.card, f"Rows are flagged from a probability of {probability(model.threshold)}"
    if model.stack:
        return (
            f"Each class has its own threshold, for the {card.rule}. Expect "
            f"{percent(card.expected['alert_rate'])} of the rows to get a rare class, with a mean "
            f"precision of {card.precision:.3f} and a mean recall of {card.recall:.3f}."
        )
    if model.costs:
        how = "There is no single threshold: each row's own costs decide"
    why = card.rule if rule.cost_miss is None else f"least cost. {_costs(rule)}"
    said = f"{how}, for the {why}. Expect {percent(card.expected['alert_rate'])} to be flagged"
    if card.recall is None:
        return f"{said}. The rows had too few labels to tell the precision and the recall."
    return f"{said}, with precision {card.precision:.3f} and recall {card.recall:.3f}."


def _costs(rule: ThresholdSettings) -> str:
    false_alarm, miss = (
        f"{cost:g}" if isinstance(cost, float) else f"the row's {cost!r}"
        for cost in (rule.cost_false_alarm, rule.cost_miss)
    )
    return f"A false alarm costs {false_alarm}, and a miss costs {miss}"


def facts(
    model: Model, before: Model, source: str, new: NewRows, rule: ThresholdSettings
) -> dict[str, str]:
    """Describe a model that has the fits of `source`, and a threshold from the `new` rows."""
    used = (new.whole or new) if rule.alert_rate else new
    rows = counted(used.rows.table_rows, "row")
    rows += f", which cover {used.period}" if used.period else ""
    earlier = "went by each row's costs" if before.costs else f"was {probability(before.threshold)}"
    earlier = f"was for the {before.card.rule}" if before.stack else earlier
    by_title = {
        "Threshold": threshold(model, rule),
        "Rows": f"The threshold was set on {rows}. Before, it {earlier}.",
        "Model": f"It gives the same probabilities as {source}.",
    }
    test, intervals = model.card.test, model.card.test_intervals
    if scores := [
        f"{title} {with_interval(test[name], intervals.get(name))}"
        for name, title in TITLES.items()
        if name in test
    ]:
        by_title["Model"] += f" That had the test scores {joined(scores)}."
    return by_title
