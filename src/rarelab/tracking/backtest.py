"""Logging a backtest to its run."""

from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from rarelab.backtesting.conclusions import Backtest
from rarelab.errors import Notice
from rarelab.report import markdown, page
from rarelab.tracking import results
from rarelab.tracking.loading import LoadedModel
from rarelab.tracking.run import Run


def log_backtest(
    run: Run, loaded: LoadedModel, backtest: Backtest, notices: list[Notice], summary: Path | None
) -> dict[str, Any]:
    """Log each period as a step, the report and the summary. Returns the summary."""
    table = pd.json_normalize(records := backtest.records(), sep="_").dropna(axis=1, how="all")
    steps = table.set_index("period").select_dtypes("number")
    overall = {"gain": backtest.gain, "decay": backtest.decay}
    run.log(
        params={"model1": loaded.version_uri},
        metrics={
            name.replace("difference", kind): value
            for kind, difference in overall.items()
            if difference
            for name, value in difference.as_metrics().items()
        },
        steps={str(name): values.to_dict() for name, values in steps.items()},
        tags={"verdict": backtest.verdict},
    )
    run.log_table("periods.csv", table)
    render = partial(page.render_backtest, backtest, notices)
    describe = partial(markdown.backtest_description, backtest, notices, run.report_page)
    results.log_report(run, render, describe, notices)
    answers: dict[str, object] = {
        "model_uri": loaded.version_uri,
        "verdict": backtest.verdict,
        "reference": backtest.reference,
    }
    answers |= {
        name: difference
        and {"mean": difference.mean, "low": difference.low, "high": difference.high}
        for name, difference in overall.items()
    }
    return results.publish(run, answers | {"periods": records}, summary, notices)
