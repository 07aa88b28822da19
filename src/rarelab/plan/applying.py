"""Reading a table by its stored plan. Nothing is chosen here."""

from dataclasses import replace

from rarelab.columns.labels import LabelCounts
from rarelab.columns.names import find_columns
from rarelab.columns.schema import with_numbers
from rarelab.errors import Notice, OtherTableError, listing
from rarelab.history.reading import with_history
from rarelab.plan.digests import CellDigests
from rarelab.plan.entities import with_history_of_test
from rarelab.plan.labelled import Unlabelled
from rarelab.plan.plan import Plan
from rarelab.plan.planned import Planned, splitter_of, with_ties
from rarelab.plan.reducing.reduction import keep_again
from rarelab.plan.row_reader import RowReader, describe_costs
from rarelab.plan.table import OpenTable, Table
from rarelab.settings import SplitSettings
from rarelab.sources.passes import Passes
from rarelab.sources.source import Source


def apply_plan(
    plan: Plan, opened: OpenTable, settings: SplitSettings, history: Source | None, passes: Passes
) -> Planned:
    """Read the rows that a plan keeps, or raise `OtherTableError` if it is for another table."""
    source, own_test, roles, notices = opened.source, opened.own_test, plan.roles, list[Notice]()
    _check_columns(plan, source.columns, find_columns(settings.drop, source.columns, "--drop"))
    if plan.has_own_test != bool(own_test):
        raise OtherTableError(f"it had {'a' if plan.has_own_test else 'no'} test file of its own")
    newest: list[Source] = []
    if plan.unlabelled:
        source, *newest = plan.unlabelled.divide(source)
        _check_unlabelled(plan, plan.unlabelled, *newest)
    if plan.recipe:
        histories = [history] if history else []
        extended = with_history(
            source, plan.recipe, histories, True, passes.progress, for_training=True
        )
        own_test, notices = with_history_of_test(
            own_test, plan.recipe, [source, *newest, *histories], passes.progress
        )
        source, notices = extended.source, extended.notices + notices

    reader, reduction = RowReader(plan.target, plan.labels, roles), None
    if plan.kept:
        reduction = keep_again(plan.kept, source, reader, plan.kinds, plan.seed, passes)
        frame, y, cells = reduction.kept.frame, reduction.kept.y, reduction.cells
    else:
        frame = source.whole()
        y = reader.labels_of(frame)
        cells = CellDigests.of(
            with_numbers(frame, plan.kinds, roles.na_values), y, plan.target, plan.kinds, roles
        )
    _check_cells(plan, cells)

    inclusion = reduction.kept.inclusion if reduction else None
    costs = describe_costs(
        frame[inclusion.is_uniform()] if inclusion else frame, plan.kinds, *settings.costs
    )
    reader = replace(reader, schema=plan.schema, costs=costs, top_k=settings.top_k)
    table = Table(opened.name, frame, plan.target, plan.labels, y, own_test)
    splitter = splitter_of(table, roles, settings.test_size).with_copies(plan.copies)
    rows = with_ties(reader.table(frame, y).with_inclusion(inclusion), splitter)
    return Planned(plan, table, reader, rows, splitter, reduction, notices)


def _check_columns(plan: Plan, columns: list[str], dropped: list[str]) -> None:
    computed = plan.recipe.names if plan.recipe else []
    then = [name for name, kind in plan.kinds.items() if kind != "dropped" and name not in computed]
    if absent := [name for name in then if name not in columns]:
        raise OtherTableError(f"it lacks {listing(absent)}")
    if features := [name for name in dropped if isinstance(plan.kinds.get(name), dict)]:
        raise OtherTableError(f"--drop leaves out {listing(features)}")
    if new := [name for name in columns if name not in then and name not in dropped]:
        raise OtherTableError(f"it also has {listing(new)}")


def _check_unlabelled(plan: Plan, then: Unlabelled, newest: Source) -> None:
    now = LabelCounts(plan.target)
    for batch in newest.batches():
        now.merge(LabelCounts.of(batch[plan.target]))
    if (now.rows, blank := now.blank(plan.labels.classes)) != (then.rows, then.blank):
        raise OtherTableError(
            f"{then.blank:,} of its newest {then.rows:,} rows had no label, and now {blank:,} of "
            f"{now.rows:,} have none"
        )


def _check_cells(plan: Plan, now: CellDigests) -> None:
    then = plan.cells
    if now.rows != then.rows:
        raise OtherTableError(f"it had {then.rows:,} rows, and now has {now.rows:,}")
    changed = [name for name, digest in then.columns.items() if now.columns[name] != digest]
    # Any change of the log's own cells changes its history columns too.
    if own_columns := [name for name in changed if plan.schema.roles[name] != "history"]:
        raise OtherTableError(f"cells differ in {listing(own_columns)}")
    if changed:
        raise OtherTableError("its --history gives other history columns")
