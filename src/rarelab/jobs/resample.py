"""`resample`: write a resampled copy of a table, and log its measures."""

import numpy as np
import pandas as pd
from joblib import cpu_count

from rarelab.data.read import is_typed
from rarelab.data.schema import Schema
from rarelab.data.table import Table, encode_checked
from rarelab.data.write import check_output, is_text, write_table
from rarelab.errors import InputError, first_line
from rarelab.files import check_writable
from rarelab.jobs import shipping
from rarelab.model.dimensions import Shape
from rarelab.model.encoding import code_counts, rate_many_levels
from rarelab.model.folds import VIEW_WIDTH
from rarelab.model.policy import Policy
from rarelab.model.resampling import SAMPLERS, subset_measures
from rarelab.model.resampling.base import Resample
from rarelab.report.screen import Screen
from rarelab.runtime.cells import to_numbers, without
from rarelab.runtime.features import sources
from rarelab.samplers.population import Population
from rarelab.settings import ResampleSettings
from rarelab.threads import thread_limit
from rarelab.tracking.run import Run, closing
from rarelab.tracking.trials import candidate_steps
from rarelab.tuning.clock import Clock
from rarelab.tuning.scoring import TRIAL_ERRORS, candidates_of
from rarelab.tuning.space import SearchSpace

_LONGEST_SECONDS = 3_600


def run(settings: ResampleSettings, screen: Screen, clock: Clock) -> None:
    check_output(settings.output, settings.data)
    if settings.summary:
        check_writable(settings.summary)
    table = Table.load(settings)
    schema = table.schema(settings, np.arange(len(table.y)))
    screen.table_read(table.profile(schema))
    values = encode_checked(table.frame, schema)
    columns, _ = rate_many_levels(values, table.y, code_counts(schema.columns), settings.seed)
    population = Population(columns, table.y, settings.seed, VIEW_WIDTH)
    policy = _policy(table, values.shape[1], settings)
    started = Run.start("resample", f"resample {table.source.name}", settings.experiment)
    with closing(started) as run, thread_limit(cpu_count()):
        resample = _draw(population, policy, settings.seed)
        write_table(
            settings.output, [_resampled_table(table, schema, population, resample, settings)]
        )
        counts = np.bincount(resample.training_set(population)[1], minlength=2).tolist()
        measures = subset_measures(population, resample)
        measures |= {"rows": sum(counts), "negatives": counts[0], "positives": counts[1]}
        run.log_settings(settings)
        own = {name: v for name, v in policy.sampler_params.items() if name != "draws"}
        # Under a prefix, as for the settings: `mlflow run` has logged the bare names.
        used = {f"used.{name}": v for name, v in {"sampler": policy.sampler, **own}.items()}
        run.log(used, measures, candidate_steps(candidates_of(resample)))
        summary = {"output": str(settings.output), "sampler": policy.sampler, "params": own}
        shipping.publish(run, summary | measures, settings.summary)
    screen.say(
        "Wrote {rows:,} rows ({positives:,} positive) to {output}: KL {kl:.4g}, entropy "
        "{entropy:.4g}, entropy gap {entropy_gap:.4g}.".format(output=settings.output, **measures)
    )
    if not resample.facts.get("converged", True):
        hope = "Try --params refine=true, or" if resample.facts["reachable"] else "None can:"
        screen.warn(f"The closest draw does not meet --epsilon. {hope} raise --epsilon.")
    if policy.sampler == "hard_negative" and not settings.weight_column:
        screen.warn("Hard negatives are a biased sample. Add --weight-column, and train with it.")
    shipping.show_run(run, screen)


def _policy(table: Table, width: int, settings: ResampleSettings) -> Policy:
    counts = np.bincount(table.y)
    shape = Shape(int(counts.min()), int(counts.max()), width)
    space = SearchSpace.of(shape, [settings.sampler], [], settings)
    if len(space.samplers) > 1:
        raise InputError("--sampler takes one name.")
    space.skip_slow_samplers(1, _LONGEST_SECONDS, "Choose another --sampler.")
    if settings.weight_column in table.frame.columns:
        raise InputError(f"--weight-column {settings.weight_column!r} exists. Choose a new name.")
    if space.samplers == ["class_weight"] and not settings.weight_column:
        raise InputError("class_weight keeps every row. Name a --weight-column for its weights.")
    return space.policy(space.samplers[0], "logistic", {"weighted": True})


def _draw(population: Population, policy: Policy, seed: int) -> Resample:
    try:
        kind, rng = SAMPLERS[policy.sampler], np.random.default_rng(seed)
        return kind.resample(population, policy.sampler_params, rng)
    except TRIAL_ERRORS as error:
        raise InputError(
            f"{policy.sampler} cannot resample this table: {first_line(error).rstrip('.')}. "
            "Choose another --sampler."
        ) from None


def _resampled_table(
    table: Table,
    schema: Schema,
    population: Population,
    resample: Resample,
    settings: ResampleSettings,
) -> pd.DataFrame:
    """Kept rows in their own order, cell for cell, and then any new ones."""
    frame = table.frame
    if not (is_text(settings.output) or is_typed(settings.data or "")):
        frame = _with_types(table, schema)
    rows = resample.rows(population)
    order = np.argsort(rows, kind="stable")
    result = frame.iloc[rows[order]]
    if resample.synthetic is not None:
        nearest = frame.iloc[population.rows(resample.label)[resample.facts["nearest"]]]
        made = _new_rows(nearest, schema, resample.synthetic, population.columns.values)
        result = pd.concat([result, made], ignore_index=True)
    if settings.weight_column:
        weights = np.ones(len(result))
        if resample.weights is not None:
            weights = np.concatenate([weights[len(resample.kept) :], resample.weights])[order]
        result = result.assign(**{settings.weight_column: weights})
    return result


def _with_types(table: Table, schema: Schema) -> pd.DataFrame:
    """A text file's numbers become numbers, for a format that can tell the two apart."""
    frame = table.frame.copy()
    for column in schema.columns:
        if column["kind"] == "number":
            numbers = to_numbers(without(frame[column["name"]], column["gap_values"]))
            frame[column["name"]] = numbers
    if len(table.labels.classes) == 2:
        frame[table.target] = np.array([table.labels.negative, table.labels.positive])[table.y]
    return frame


def _new_rows(
    nearest: pd.DataFrame, schema: Schema, made: np.ndarray, real: np.ndarray
) -> pd.DataFrame:
    """Numbers are new and ids are empty. All else is that of the nearest real row."""
    rows = nearest.reset_index(drop=True)
    for place, column in enumerate(sources(schema.columns)):
        if column["kind"] == "number" and nearest[name := column["name"]].dtype.kind != "b":
            numbers = pd.Series(made[:, place])
            if np.all(np.nan_to_num(real[:, place]) % 1 == 0):
                numbers = numbers.round().astype("Int64")
            is_textual = nearest[name].dtype.kind not in "iuf"
            rows[name] = numbers.astype("str") if is_textual else numbers
    for name, role in schema.roles.items():
        if role == "left out: id-like":
            rows[name] = rows[name].convert_dtypes().mask(np.ones(len(rows), dtype=bool))
    return rows
