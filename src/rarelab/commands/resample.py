"""`resample`: write a resampled copy of a table, and log its measures."""

import numpy as np
import pandas as pd

from rarelab.columns.encoding import learn_encodings
from rarelab.columns.rows import Rows
from rarelab.columns.schema import ColumnOptions, Schema
from rarelab.dimensions import Shape
from rarelab.errors import ID_ROLE, InputError, Notice, TooLargeError, first_line
from rarelab.evaluation.candidates import measure_candidates
from rarelab.plan.reducing.resampling import (
    SAMPLERS_IN_PASSES,
    minority_to_keep,
    resample_in_a_pass,
)
from rarelab.plan.table import Table
from rarelab.process import Start
from rarelab.report.screen import Screen
from rarelab.report.settings_notices import idle_settings, unsearched_notices
from rarelab.runtime.columns import magnitudes, sources
from rarelab.samplers.kind import Resample
from rarelab.samplers.population import Population
from rarelab.samplers.subsets import subset_measures
from rarelab.samplers.table import SAMPLERS
from rarelab.scheduling.costs import slow_samplers
from rarelab.scheduling.executors import usable_cores
from rarelab.scheduling.passes import open_passes
from rarelab.scheduling.tasks import TRIAL_ERRORS
from rarelab.search.space import SearchSpace
from rarelab.settings import ResampleSettings
from rarelab.sources.passes import Passes
from rarelab.sources.write import Output
from rarelab.threads import thread_limit
from rarelab.tracking import outputs, results, store
from rarelab.tracking.run import Run, closing
from rarelab.tracking.trials import candidate_steps, subset_metrics
from rarelab.training.folds import VIEW_WIDTH, Kinds
from rarelab.training.policy import Policy
from rarelab.urls import without_password

_LONGEST_SECONDS = 3_600
# From here on a number may be a long id, whose last digits a float would change.
_LONG_NUMBER = 1e15


@store.session()
def run(settings: ResampleSettings, screen: Screen, start: Start) -> None:
    output = outputs.open_output(settings)
    with open_passes(screen) as passes, thread_limit(usable_cores(None)):
        _resample(_load(settings, passes), settings, output, passes, screen)


def _load(settings: ResampleSettings, passes: Passes) -> Table:
    """Read the table, or survey a long one if the sampler can work in passes."""
    if settings.sampler.lower() in SAMPLERS_IN_PASSES:
        return Table.load(settings, passes=passes)
    try:
        return Table.load(settings)
    except TooLargeError as error:
        raise InputError(
            f"{error} Or choose a --sampler that needs no more memory for more rows: "
            f"{', '.join(SAMPLERS_IN_PASSES)}."
        ) from None


def _resample(
    table: Table, settings: ResampleSettings, output: Output, passes: Passes, screen: Screen
) -> None:
    schema, is_long = table.whole_schema(ColumnOptions.of(settings)), bool(table.survey)
    screen.table_read(table.profile(schema))
    space = _space(table, len(sources(schema.columns)), settings)
    notices = idle_settings(space) + unsearched_notices(space, space.samplers[0])
    if table.survey and minority_to_keep(table) < table.counts.min():
        notices.append(_minority_sampled(table))
    screen.alarm(notices)
    policy = space.policy(space.samplers[0], "logistic", {"weighted": True})
    if (
        policy.sampler == "hard_negative"
        and policy.sampler_params["weighted"]
        and not settings.weight_column
    ):
        raise InputError(
            "Hard negatives are a biased sample, and a model needs their weights. Name a "
            "--weight-column for those. For the rows alone, pass --params weighted=false."
        )
    name = f"resample {table.name.short}"
    table, population, resample = _draw(table, schema, policy, settings.seed, passes)

    with closing(Run.start("resample", name, settings.experiment)) as run:
        rows = _resampled_table(table, schema, population, resample, settings, output.is_text)
        output.write([rows], table.uuids)
        counts = np.bincount(resample.training_set(population)[1], minlength=2).tolist()
        candidates = measure_candidates(population, policy, resample, None)
        measures = subset_measures(population, resample)
        measures = subset_metrics(measures, candidates)
        measures |= {"rows": sum(counts), "negatives": counts[0], "positives": counts[1]}
        run.log_settings(settings)
        run.log_rows(settings.data_location, table.digest, "resampling")
        sampler_params = {name: v for name, v in policy.sampler_params.items() if name != "draws"}
        # Under a prefix, as for the settings: `mlflow run` has logged the bare names.
        used = {
            f"used.{name}": v for name, v in {"sampler": policy.sampler, **sampler_params}.items()
        }
        run.log(used, measures, candidate_steps(candidates))
        summary = {
            "output": without_password(settings.output),
            "sampler": policy.sampler,
            "params": sampler_params,
        }
        results.publish(run, summary | measures, settings.summary, schema.notices + notices)
    screen.say(
        "Wrote {rows:,} rows, {positives:,} of them positive, to {output}. The resampled class has "
        "a KL of {kl:.4g} from the original. With 10 bins, its entropy is "
        "{entropy_10_bins:.4g} and the entropy gap {entropy_gap_10_bins:.4g}.".format(
            output=output.location, **measures
        )
    )
    if (own_gap := measures.get("entropy_gap_own_bins")) is not None:
        screen.say(
            f"With the sampler's own bins, to which --epsilon applies, the gap is {own_gap:.4g}."
        )
    if not resample.facts.get("converged", True):
        fix = "No draw can, so raise --epsilon."
        if is_long or resample.facts["reachable"]():  # a pool's limit is not the table's
            fix = "Try --params refine=true, or raise --epsilon."
        screen.warn(f"The closest draw does not meet --epsilon. {fix}")
    results.show_run(run, screen)


def _space(table: Table, width: int, settings: ResampleSettings) -> SearchSpace:
    minority = minority_to_keep(table) if table.survey else int(table.counts.min())
    shape = Shape(minority, int(table.counts.max()), width)
    space = SearchSpace.of(shape, [settings.sampler], [], settings, Kinds())
    if len(space.samplers) > 1:
        raise InputError("--sampler takes one name.")
    slow = slow_samplers(space.samplers, space.kinds, shape, 1, _LONGEST_SECONDS)
    space.skip(slow, "Choose another --sampler.")
    if settings.weight_column in table.frame.columns:
        raise InputError(f"--weight-column {settings.weight_column!r} exists. Choose a new name.")
    if space.samplers == ["class_weight"] and not settings.weight_column:
        raise InputError("class_weight keeps every row. Name a --weight-column for its weights.")
    return space


def _minority_sampled(table: Table) -> Notice:
    message = (
        f"The rarer class alone has {table.counts.min():,} rows, so about "
        f"{minority_to_keep(table):,} of them are kept, at random. The weights of --weight-column "
        "undo that."
    )
    return Notice("minority_sample", message)


def _draw(
    table: Table, schema: Schema, policy: Policy, seed: int, passes: Passes
) -> tuple[Table, Population, Resample]:
    """Run the sampler. A long table comes back as the pool of rows that it chose from."""
    sampler, params = policy.sampler, policy.sampler_params
    if table.survey:
        return resample_in_a_pass(table, schema, sampler, params, seed, VIEW_WIDTH, passes)
    columns, _ = learn_encodings(Rows(schema.encode(table.frame), table.y), schema.columns, seed)
    population = Population(columns, table.y, seed, VIEW_WIDTH)
    try:
        resample = SAMPLERS[sampler].resample(population, params, np.random.default_rng(seed))
    except TRIAL_ERRORS as error:
        raise InputError(
            f"{sampler} cannot resample this table: {first_line(error).rstrip('.')}. "
            "Choose another --sampler."
        ) from None
    return table, population, resample


def _resampled_table(
    table: Table,
    schema: Schema,
    population: Population,
    resample: Resample,
    settings: ResampleSettings,
    as_text: bool,
) -> pd.DataFrame:
    """Kept rows in their own order, cell for cell, and then any new ones."""
    frame = table.frame
    if not (as_text or table.is_typed):
        frame = _with_types(table, schema)
    rows = resample.rows(population)
    order = np.argsort(rows, kind="stable")
    result = frame.iloc[rows[order]]
    if resample.synthetic is not None:
        nearest = frame.iloc[population.rows(resample.label)[resample.facts["nearest"]]]
        made = _new_rows(nearest, schema, resample.synthetic, table.frame)
        result = pd.concat([result, made], ignore_index=True)
    if settings.weight_column:
        weights = np.ones(len(result))
        if resample.weights is not None:
            weights = np.concatenate([weights[len(resample.kept) :], resample.weights])[order]
        if (others := population.weights(1 - resample.label)) is not None:
            weights[order < len(others)] = others
        result = result.assign(**{settings.weight_column: weights})
    return result


def _with_types(table: Table, schema: Schema) -> pd.DataFrame:
    """Turn a text file's numbers into numbers, for a format that can tell the two apart."""
    frame = table.frame.copy()
    for column in schema.columns:
        if column["kind"] == "number":
            numbers = magnitudes(frame[column["name"]], column)
            if not (np.isfinite(numbers) & (np.abs(numbers) >= _LONG_NUMBER)).any():
                frame[column["name"]] = numbers
    if len(table.labels.classes) == 2:
        frame[table.target] = table.labels.decode(table.y)
    return frame


def _new_rows(
    nearest: pd.DataFrame, schema: Schema, made: np.ndarray, real: pd.DataFrame
) -> pd.DataFrame:
    """Numbers are new and ids are empty. All else is that of the nearest real row."""
    rows = nearest.reset_index(drop=True)
    for place, column in enumerate(sources(schema.columns)):
        if column["kind"] == "number" and nearest[name := column["name"]].dtype.kind != "b":
            numbers = pd.Series(made[:, place])
            if "offset" in column:
                numbers = numbers.astype(float) * column["scale"] + column["offset"]
            if (
                np.all(np.nan_to_num(magnitudes(real[name], column)) % 1 == 0)
                and not (numbers.abs() > 2**62).any()
            ):
                numbers = numbers.round().astype("Int64")
            is_textual = nearest[name].dtype.kind not in "iuf"
            rows[name] = numbers.astype("str") if is_textual else numbers
    for name, role in schema.roles.items():
        if role == ID_ROLE:
            rows[name] = rows[name].convert_dtypes().mask(np.ones(len(rows), dtype=bool))
    return rows
