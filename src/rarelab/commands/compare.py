"""`compare`: the papers' experiment, on the user's own table or on several."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from rarelab.dimensions import Shape
from rarelab.errors import InputError, RareLabError, StoreError, described
from rarelab.plan.table import TableName
from rarelab.process import Start
from rarelab.report import answer
from rarelab.report.class_comparison import ClassesFindings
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
from rarelab.tracking.comparing import PreparedTable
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
        comparer = _Comparer(Kinds(named_samplers(settings.samplers)), executor, screen)
        if settings.tables:
            return comparer.tables(settings)
        table = comparer.prepare(settings, TimeBudget(settings.time_budget, started=start.time))
        run = Run.start("compare", f"compare {table.problem.data.name.short}", settings.experiment)
        if table.problem.parts:
            said, summary = comparer.classes(table, run)
        else:
            findings, summary = comparing.compare_table(table, run, executor, screen)
            said = [answer.headline(findings), *answer.lead(findings)]
            _show(findings, screen)
        results.show_run(run, screen, has_report=True)
        return CompareResult(said, summary, run.address)


def _show(findings: Findings, screen: Screen) -> None:
    grid = shown(findings.table, findings.metric, _SHOWN_COLUMNS)
    screen.grid(findings.comparison_title, grid, " ".join(findings.reasons[2:]))
    screen.answer(answer.headline(findings), answer.lead(findings), answer.facts(findings))
    screen.alarm(answer.last_warnings(findings))
    for problem in answer.problems(findings):
        screen.warn(problem)


@dataclass(frozen=True)
class _Comparer:
    """Compares several tables, or the classes of one, each in a child run."""

    kinds: Kinds
    executor: Executor
    screen: Screen

    def prepare(
        self, settings: CompareSettings, budget: TimeBudget, classes: int = 1
    ) -> PreparedTable:
        return comparing.prepare(settings, self.kinds, budget, self.executor, self.screen, classes)

    def tables(self, settings: CompareSettings) -> CompareResult:
        tables, screen = _by_name([settings.of_table(t) for t in settings.tables]), self.screen
        # A wrong name or range would otherwise fail once for every table.
        title = self._classifier_title(settings)
        name = f"compare {counted(len(tables), 'table')}"
        with closing(parent := Run.start("compare tables", name, settings.experiment)):
            parent.log_settings(settings)
            compared, seen = [], dict[str, str]()
            try:
                for number, (name, of_table) in enumerate(tables.items(), 1):
                    screen.say(f"\n{name} ({number} of {len(tables)})", "bold")
                    budget = TimeBudget(of_table.time_budget)
                    compared.append(self._in_child(name, of_table, budget, parent, seen))
            except (KeyboardInterrupt, StoreError):
                screen.warn(
                    "The tables that have finished are kept. Run the same command to go on."
                )
                raise
            _require_any(compared, "table")
            findings = TablesFindings(compared, settings.metric, title)
            summary, notices = several_tables.publish_ranks(parent, findings, settings.summary)
        heading = "Each sampler's rank, and its results against none"
        screen.grid(heading, findings.shown_ranks(), findings.method)
        screen.answer(findings.headline, findings.lead, {})
        screen.alarm(notices)
        results.show_run(parent, screen, has_report=True)
        return CompareResult([findings.headline, *findings.lead], summary, parent.address)

    def classes(self, table: PreparedTable, run: Run) -> tuple[list[str], dict[str, Any]]:
        """Compare each rare class against the rest. Returns the answer and the summary."""
        settings, data, screen = table.settings, table.problem.data, self.screen
        names, compared = data.plan.labels.names[1:], list[TableResult]()
        with closing(run):
            run.log_settings(settings)
            run.log_dataset(data)
            for place, name in enumerate(names):
                screen.say(f"\nThe class {name} ({place + 1} of {len(names)})", "bold")
                of_class = settings.model_copy(update={"positive": name, "summary": None})
                budget = table.budget.part_of_rest(len(names) - place)
                compared.append(self._in_child(name, of_class, budget, run, {}, len(names)))
            _require_any(compared, "class")
            title = self._classifier_title(settings)
            findings = ClassesFindings(
                compared, settings.metric, title, data.profile(), data.notices
            )
            summary = several_tables.publish_classes(run, findings, settings.summary)
        screen.grid("Each sampler over all rare classes", findings.shown_samplers())
        screen.grid("Each class, and its best sampler", findings.shown_classes(), findings.method)
        screen.answer(findings.headline, [], {})
        screen.alarm([notice for notice in findings.notices if notice.code == "leak"][:1])
        return [findings.headline], summary

    def _classifier_title(self, settings: CompareSettings) -> str:
        names = settings.samplers, [settings.classifier]
        space = SearchSpace.of(_ANY_SHAPE, *names, settings, self.kinds)
        return space.policy("none", space.classifiers[0]).classifier_title

    def _in_child(
        self,
        name: str,
        settings: CompareSettings,
        budget: TimeBudget,
        parent: Run,
        seen: dict[str, str],
        classes: int = 1,
    ) -> TableResult:
        """Compare one table, unless an unfinished command has. `seen` names each digest's table."""
        data, child, screen = str(settings.data_location), None, self.screen
        try:
            table = self.prepare(settings, budget, classes)
            if (first := seen.setdefault(table.problem.data.plan.digest, name)) != name:
                raise InputError(
                    f"It has the same rows as {first}, which the tests would count twice."
                )
            if summary := several_tables.adopt_earlier(parent, table):
                screen.say("An unfinished command has compared it already, so its result is kept.")
                return TableResult(name, data, summary)
            child = several_tables.start_child(parent, name, table)
            if table.problem.parts:
                return TableResult(name, data, self.classes(table, child)[1])
            findings, summary = comparing.compare_table(table, child, self.executor, screen)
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


def _require_any(compared: list[TableResult], what: str) -> None:
    if not any(result.summary for result in compared):
        causes = "".join(f"\n  {result.name}: {result.error}" for result in compared)
        raise InputError(f"No {what} could be compared.{causes}")


def _by_name(tables: list[CompareSettings]) -> dict[str, CompareSettings]:
    """Name each table after its file, and number those that would have the same name."""
    named, counts = {}, Counter[str]()
    for table in tables:
        counts[short := TableName.of(table.data_location).short] += 1
        named[short if counts[short] == 1 else f"{short} #{counts[short]}"] = table
    return named
