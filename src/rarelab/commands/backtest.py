"""`backtest`: replay a log with a frozen and a retrained model, and say if retraining helps."""

from rarelab.backtesting.conclusions import Backtest
from rarelab.backtesting.opening import OpenLog, open_log
from rarelab.backtesting.replay import Replayed, replay
from rarelab.errors import InputError, Notice
from rarelab.process import Start, uninterrupted
from rarelab.report import backtest_answer
from rarelab.report.screen import Screen
from rarelab.results import BacktestResult
from rarelab.scheduling.executors import open_executor
from rarelab.scheduling.executors.base import Executor, WorkerLost
from rarelab.scheduling.passes import ScheduledPasses
from rarelab.search.own_samplers import kinds_for
from rarelab.settings import BacktestSettings
from rarelab.sources import limits
from rarelab.threads import thread_limit
from rarelab.tracking import outputs, results, store
from rarelab.tracking.backtest import log_backtest
from rarelab.tracking.loading import load_model
from rarelab.tracking.run import Run, closing


def run(given: BacktestSettings, screen: Screen, start: Start) -> BacktestResult:
    with (
        open_executor(given.n_jobs, given.scheduler, False, start.is_young) as executor,
        store.session(),
        thread_limit(1),
    ):
        outputs.check_outputs(given)
        loaded = load_model(given.model)
        passes = ScheduledPasses(lambda: executor, screen)
        kinds = kinds_for([policy for policy, _ in loaded.policies], given.samplers)
        opened = open_log(given, loaded.model, loaded.threshold_settings, kinds, passes)
        cells = limits.LONG_ROWS * len(loaded.model.columns)
        executor.load(None, limits.workers_that_fit(cells))
        name = given.data_location.name
        with closing(Run.start("backtest", f"backtest {name}", given.experiment)) as run:
            run.log_settings(given)
            run.log_rows(given.data_location, opened.digest, "backtest")
            replayed = _replay(opened, executor, screen)
            notices = opened.notices + [Notice("suspect_input", f) for f in replayed.faults]
            backtest = Backtest(
                model=loaded.label,
                table=name,
                periods=opened.log.periods,
                results=replayed.periods,
                reference=replayed.reference,
                top_k=opened.retrainer.reader.top_k,
                frozen_rows=loaded.model.card.rows,
                has_classes=bool(loaded.model.stack),
            )
            with uninterrupted():
                summary = log_backtest(run, loaded, backtest, notices, given.summary)
        _show(backtest, notices, screen)
        results.show_run(run, screen, has_report=True)
        return BacktestResult(backtest_answer.answer(backtest), summary, run.address)


def _replay(opened: OpenLog, executor: Executor, screen: Screen) -> Replayed:
    count = opened.log.periods.count
    try:
        with screen.progress("Replaying") as show:
            show(0, f"0 of {count} periods")
            return replay(
                opened, executor, lambda n: show((n + 1) / count, f"{n + 1} of {count} periods")
            )
    except WorkerLost as lost:
        raise InputError(
            f"A period could not be run, because {lost}. Give the workers more memory. Fewer "
            "--n-jobs need less of it."
        ) from None


def _show(backtest: Backtest, notices: list[Notice], screen: Screen) -> None:
    screen.fact("Log", backtest_answer.about(backtest))
    screen.grid("PR-AUC in each period", backtest_answer.overview(backtest))
    for remark in backtest_answer.remarks(backtest):
        screen.say(remark)
    headline, *lead = backtest_answer.answer(backtest)
    screen.answer(headline, lead, {})
    screen.alarm(notices)
