"""`compare`: the papers' experiment, on the user's own table or on several."""

from collections import Counter

from rarelab.dimensions import Shape
from rarelab.errors import InputError, RareLabError, StoreError, described
from rarelab.plan.table import TableName
from rarelab.process import Start
from rarelab.report import answer
from rarelab.report.comparison import shown
from rarelab.report.findings import Findings
from rarelab.report.ranking import TableResult, TablesFindings
from rarelab.report.screen import Screen
from rarelab.results import CompareResult
from rarelab.samplers.own import named_samplers
from rarelab.scheduling.budget import TimeBudget
from rarelab.scheduling.executors import open_executor
from rarelab.scheduling.executors.base import Executor
from rarelab.search.space import SearchSpace
from rarelab.settings import CompareSettings
from rarelab.threads import thread_limit
from rarelab.tracking import comparing, outputs, results, several_tables, store
from rarelab.tracking.run import Run, closing
from rarelab.training.folds import Kinds
from rarelab.wording import counted

_ANY_SHAPE = Shape(minority=10**4, majority=10**9, width=10)
_SHOWN_COLUMNS = ["f1", "roc_auc", "kl", "entropy_gap_10_bins", "train_rows"]


def run(settings: CompareSettings, screen: Screen, start: Start) -> CompareResult:
    with (
        store.session(),
        thread_limit(1),
        open_executor(settings.n_jobs, settings.scheduler, True, start.is_young) as executor,
    ):
        outputs.check_outputs(settings)
        kinds = Kinds(named_samplers(settings.samplers))
        if settings.tables:
            return _compare_tables(settings, kinds, executor, screen)
        budget = TimeBudget(settings.time_budget, started=start.time)
        table = comparing.prepare(settings, kinds, budget, executor, screen)
        run = Run.start("compare", f"compare {table.problem.data.name.short}", settings.experiment)
        findings, summary = comparing.compare_table(table, run, executor, screen)
        _show(findings, screen)
        results.show_run(run, screen, has_report=True)
        return CompareResult(
            [answer.headline(findings), *answer.lead(findings)], summary, run.address
        )


def _show(findings: Findings, screen: Screen) -> None:
    grid = shown(findings.table, findings.metric, _SHOWN_COLUMNS)
    screen.grid(findings.comparison_title, grid, " ".join(findings.reasons[2:]))
    screen.answer(answer.headline(findings), answer.lead(findings), answer.facts(findings))
    screen.alarm(answer.last_warnings(findings))
    for problem in answer.problems(findings):
        screen.warn(problem)


def _compare_tables(
    settings: CompareSettings, kinds: Kinds, executor: Executor, screen: Screen
) -> CompareResult:
    tables = _by_name([settings.of_table(table) for table in settings.tables])
    # A wrong name or range would otherwise fail once for every table.
    space = SearchSpace.of(_ANY_SHAPE, settings.samplers, [settings.classifier], settings, kinds)
    title = space.policy("none", space.classifiers[0]).classifier_title
    parent = Run.start(
        "compare tables", f"compare {counted(len(tables), 'table')}", settings.experiment
    )
    with closing(parent):
        parent.log_settings(settings)
        found, seen = [], dict[str, str]()
        try:
            for number, (name, own) in enumerate(tables.items(), 1):
                screen.say(f"\n{name} ({number} of {len(tables)})", "bold")
                found.append(_one_of_several(name, own, kinds, parent, seen, executor, screen))
        except (KeyboardInterrupt, StoreError):
            screen.warn("The tables that have finished are kept. Run the same command to go on.")
            raise
        findings = TablesFindings(found, settings.metric, title)
        if not findings.finished:
            causes = "".join(f"\n  {result.name}: {result.error}" for result in found)
            raise InputError(f"No table could be compared.{causes}")
        summary, notices = several_tables.publish_ranks(parent, findings, settings.summary)
    screen.grid(
        "Each sampler's rank, and its results against none", findings.shown_ranks(), findings.method
    )
    screen.answer(findings.headline, findings.lead, {})
    screen.alarm(notices)
    results.show_run(parent, screen, has_report=True)
    return CompareResult([findings.headline, *findings.lead], summary, parent.address)


def _by_name(tables: list[CompareSettings]) -> dict[str, CompareSettings]:
    """Name each table after its file, and number those that would have the same name."""
    named, counts = {}, Counter[str]()
    for table in tables:
        counts[short := TableName.of(table.data_location).short] += 1
        named[short if counts[short] == 1 else f"{short} #{counts[short]}"] = table
    return named


def _one_of_several(
    name: str,
    settings: CompareSettings,
    kinds: Kinds,
    parent: Run,
    seen: dict[str, str],
    executor: Executor,
    screen: Screen,
) -> TableResult:
    """Compare one table, unless an unfinished command has. `seen` names each digest's table."""
    data, child = str(settings.data_location), None
    try:
        table = comparing.prepare(
            settings, kinds, TimeBudget(settings.time_budget), executor, screen
        )
        if (first := seen.setdefault(table.problem.data.plan.digest, name)) != name:
            raise InputError(f"It has the same rows as {first}, which the tests would count twice.")
        if summary := several_tables.adopt_earlier(parent, table):
            screen.say("An unfinished command has compared it already, so its result is kept.")
            return TableResult(name, data, summary)
        child = several_tables.start_child(parent, name, table)
        findings, summary = comparing.compare_table(table, child, executor, screen)
    except StoreError:
        raise
    except Exception as error:  # whatever is wrong with one table must not cost the others
        if isinstance(error.__context__, KeyboardInterrupt):
            raise
        cause = str(error) if isinstance(error, RareLabError) else described(error) + "."
        several_tables.log_failure(parent, child, name, cause := screen.applicable(cause))
        screen.warn(f"{name} failed. {cause}")
        return TableResult(name, data, error=cause)
    screen.say(" ".join([answer.headline(findings), *answer.lead(findings)[1:]]))
    for problem in answer.problems(findings):
        screen.warn(problem)
    return TableResult(name, data, summary)
