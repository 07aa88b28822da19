"""`reproduce`: rerun the two published studies, as MLflow runs."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import cpu_count

from rarelab.columns.schema import ColumnOptions
from rarelab.errors import InputError
from rarelab.evaluation.reproduction import Protocol, Sample, card_samples, run_arms
from rarelab.plan.table import Table
from rarelab.process import Start
from rarelab.report import tables
from rarelab.report.screen import Screen
from rarelab.settings import ReproduceSettings, TableSettings
from rarelab.sources import builtin
from rarelab.threads import thread_limit
from rarelab.tracking import outputs, results, store
from rarelab.tracking.run import Run, closing

_CARD_DATA_HELP = (
    "The card data is creditcard.csv of Kaggle's mlg-ulb/creditcardfraud, or OpenML's 1597. "
    "Give its path to --data, or pass --study entropy."
)


@store.session()
def run(settings: ReproduceSettings, screen: Screen, start: Start) -> None:
    outputs.check_outputs(settings)
    names = ["cssmc", "entropy"] if settings.study == "all" else [settings.study]
    protocols = {name: Protocol.read(name, settings.repeats) for name in names}
    samples = {
        name: (_card if name == "cssmc" else _hacide)(settings, protocol)
        for name, protocol in protocols.items()
    }
    opened = Run.start("reproduce", f"reproduce {settings.study}", settings.experiment)
    with closing(opened) as run, thread_limit(cpu_count()):
        run.log_settings(settings)
        summary = {}
        for name, protocol in protocols.items():
            table = _rerun(run, name, protocol, samples[name], screen)
            summary[name] = tables.records(table)
        results.publish(run, summary, settings.summary)
    results.show_run(run, screen)


def _rerun(
    run: Run, name: str, protocol: Protocol, samples: Iterator[Sample], screen: Screen
) -> pd.DataFrame:
    rows = []
    with screen.progress(protocol.title) as show:
        for repeat, sample in enumerate(samples):
            for row in run_arms(protocol, sample, repeat):
                rows.append(row)
                show(repeat / protocol.repeats, f"{repeat + 1} of {protocol.repeats}: {row['arm']}")
    results = pd.DataFrame(rows)
    table = tables.reproduction(results, protocol.published)
    for row in table.to_dict("records"):
        of_arm = results[
            (results["arm"] == row["arm"]) & (results["classifier"] == row["classifier"])
        ]
        steps = {f"repeat/{k}": dict(enumerate(of_arm[k])) for k in of_arm.select_dtypes("number")}
        with closing(run.child(f"{name}: {row['arm']} + {row['classifier']}")) as child:
            params = {"study": name, "sampler": row.pop("arm"), "classifier": row.pop("classifier")}
            child.log(params, {str(key): value for key, value in row.items()}, steps)
    run.log_table(f"{name}.csv", results)
    screen.grid(protocol.title, tables.with_spread(table, protocol.shown))
    if slow := [arm.name for arm in protocol.arms if arm.slow and protocol.repeats > 1]:
        screen.say(f"These are too slow to repeat, and ran on one split only: {', '.join(slow)}.")
    return table


def _card(settings: ReproduceSettings, protocol: Protocol) -> Iterator[Sample]:
    options = TableSettings.resolve(data=settings.data or "openml:1597", target="Class")
    try:
        table = Table.load(options)
    except InputError as error:
        raise InputError(f"{error} {_CARD_DATA_HELP}") from None
    return card_samples(_numbers(table, options), table.y, protocol.repeats)


def _hacide(settings: ReproduceSettings, protocol: Protocol) -> Iterator[Sample]:
    def read(path: Path) -> tuple:
        options = TableSettings.resolve(data=str(path), target="cls", positive="1")
        table = Table.load(options)
        return _numbers(table, options), table.y

    def generate(rows: int, seed: int) -> tuple:
        frame = builtin.hacide(rows, seed)
        return frame[["x1", "x2"]].to_numpy(), frame["cls"].to_numpy()

    seeds = range(protocol.repeats)
    if folder := settings.hacide:
        sample = Sample(*read(folder / "hacide_train.csv"), *read(folder / "hacide_test.csv"))
        return (sample for _ in seeds)
    return (Sample(*generate(1_000, 2 * seed), *generate(250, 2 * seed + 1)) for seed in seeds)


def _numbers(table: Table, options: TableSettings) -> np.ndarray:
    table = replace(table, frame=table.frame.drop(columns="Time", errors="ignore"))
    return table.whole_schema(ColumnOptions.of(options)).encode(table.frame)
