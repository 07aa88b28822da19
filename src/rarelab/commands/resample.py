"""`resample`: write a resampled copy of a table, and log its measures."""

from dataclasses import replace
from typing import Any

import numpy as np

from rarelab.columns.encoding import learn_encodings
from rarelab.columns.rows import Rows
from rarelab.columns.schema import ColumnOptions, Schema
from rarelab.dimensions import Shape
from rarelab.errors import InputError, Notice, TooLargeError, first_line
from rarelab.evaluation.candidates import measure_candidates
from rarelab.plan.class_pairs import class_pairs, smaller_classes
from rarelab.plan.reducing.resampling import (
    SAMPLERS_IN_PASSES,
    minority_to_keep,
    resample_in_a_pass,
)
from rarelab.plan.resampled_rows import Draw, resampled_table
from rarelab.plan.table import Table
from rarelab.process import Start
from rarelab.report.screen import Screen
from rarelab.report.settings_notices import idle_settings, unsearched_notices
from rarelab.report.tables import cells, grid_of
from rarelab.runtime.columns import sources
from rarelab.samplers.population import Population
from rarelab.samplers.subsets import subset_measures
from rarelab.samplers.table import SAMPLERS
from rarelab.scheduling.costs import slow_samplers
from rarelab.scheduling.executors import usable_cores
from rarelab.scheduling.passes import open_passes
from rarelab.scheduling.tasks import TRIAL_ERRORS
from rarelab.search.space import SearchSpace
from rarelab.settings import ResampleSettings
from rarelab.sources.limits import rows_to_keep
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
_SHOWN_MEASURES = ["kl", "entropy_10_bins", "entropy_gap_10_bins"]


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
    schema = table.whole_schema(ColumnOptions.of(settings))
    screen.table_read(table.profile(schema))
    space = _space(table, len(sources(schema.columns)), settings)
    policy, notices = _policy(space, settings), _notices(table, space)
    screen.alarm(notices)
    draws = _draws(table, schema, policy, settings, passes)

    with closing(Run.start("resample", f"resample {table.name.short}", settings.experiment)) as run:
        rows = resampled_table(table, schema, draws, settings.weight_column, output.is_text)
        output.write([rows], table.uuids)
        run.log_settings(settings)
        run.log_rows(settings.data_location, table.digest, "resampling")
        params = {name: value for name, value in policy.sampler_params.items() if name != "draws"}
        # Under a prefix, as for the settings: `mlflow run` has logged the bare names.
        used = {f"used.{name}": v for name, v in {"sampler": policy.sampler, **params}.items()}
        run.log(used, {"rows": len(rows)})
        summary: dict[str, Any] = {"output": without_password(settings.output), "rows": len(rows)}
        summary |= {"sampler": policy.sampler, "params": params}
        log = _log_binary if table.labels.positive else _log_classes
        summary |= log(run, table, policy, draws)
        results.publish(run, summary, settings.summary, schema.notices + notices)
    show = _show_binary if table.labels.positive else _show_classes
    show(summary, output, screen)
    if missed := [
        d.resample for d in draws.values() if not d.resample.facts.get("converged", True)
    ]:
        fix = "No draw can, so raise --epsilon."
        if table.survey or missed[0].facts["reachable"]():  # a pool's limit is not the table's
            fix = "Try --params refine=true, or raise --epsilon."
        screen.warn(f"The closest draw does not meet --epsilon. {fix}")
    results.show_run(run, screen)


def _log_measures(run: Run, policy: Policy, draw: Draw) -> dict[str, float]:
    candidates = measure_candidates(draw.population, policy, draw.resample, None)
    measures = subset_metrics(subset_measures(draw.population, draw.resample), candidates)
    run.log(metrics=measures, steps=candidate_steps(candidates))
    return measures


def _log_binary(run: Run, table: Table, policy: Policy, draws: dict[int, Draw]) -> dict[str, Any]:
    (draw,) = draws.values()
    run.log(metrics=(counts := {"negatives": draw.count(0), "positives": draw.count(1)}))
    return _log_measures(run, policy, draw) | counts


def _log_classes(run: Run, table: Table, policy: Policy, draws: dict[int, Draw]) -> dict[str, Any]:
    """Give each resampled class a run for its measures."""
    classes: dict[str, dict[str, float]] = {}
    for code, (name, count) in enumerate(
        zip(table.labels.names, table.counts.tolist(), strict=True)
    ):
        classes[name] = {"rows_before": count, "rows": count}
        if draw := draws.get(code):
            classes[name]["rows"] = draw.count(1)
            with closing(run.child(f"resample {name}")) as child:
                child.log({"class": name}, classes[name])
                classes[name] |= _log_measures(child, policy, draw)
    return {"classes": classes}


def _show_binary(summary: dict[str, Any], output: Output, screen: Screen) -> None:
    screen.say(
        "Wrote {rows:,} rows, {positives:,} of them positive, to {output}. The resampled class has "
        "a KL of {kl:.4g} from the original. With 10 bins, its entropy is {entropy_10_bins:.4g} "
        "and the entropy gap {entropy_gap_10_bins:.4g}.".format_map(
            summary | {"output": output.location}
        )
    )
    if (own_gap := summary.get("entropy_gap_own_bins")) is not None:
        screen.say(
            f"With the sampler's own bins, to which --epsilon applies, the gap is {own_gap:.4g}."
        )


def _show_classes(summary: dict[str, Any], output: Output, screen: Screen) -> None:
    rows = [
        {
            "class": name,
            "rows before": f"{figures['rows_before']:,}",
            "rows": f"{figures['rows']:,}",
        }
        | cells(dict.fromkeys(_SHOWN_MEASURES) | figures, _SHOWN_MEASURES)
        for name, figures in summary["classes"].items()
    ]
    screen.grid("Each class", grid_of(rows), "A class without measures is written as it was.")
    screen.say(f"Wrote {summary['rows']:,} rows to {output.location}.")


def _space(table: Table, width: int, settings: ResampleSettings) -> SearchSpace:
    counts = table.counts
    minority = int(counts[smaller_classes(counts, int(counts.argmax()))].sum())
    if table.survey:
        minority = min(minority, rows_to_keep(table.frame.shape[1]))
    shape = Shape(minority, int(counts.max()), width)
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


def _policy(space: SearchSpace, settings: ResampleSettings) -> Policy:
    policy = space.policy(space.samplers[0], "logistic", {"weighted": True})
    is_biased = policy.sampler == "hard_negative" and policy.sampler_params["weighted"]
    if is_biased and not settings.weight_column:
        raise InputError(
            "Hard negatives are a biased sample, and a model needs their weights. Name a "
            "--weight-column for those. For the rows alone, pass --params weighted=false."
        )
    return policy


def _notices(table: Table, space: SearchSpace) -> list[Notice]:
    rarest = int(table.counts.min())
    # A ratio has an effect as long as it adds rows to the rarest class.
    of_rarest = replace(
        space, shape=replace(space.shape, minority=min(rarest, space.shape.minority))
    )
    notices = idle_settings(of_rarest) + unsearched_notices(space, space.samplers[0])
    if table.survey and table.labels.positive and minority_to_keep(table) < rarest:
        message = (
            f"The rarer class alone has {rarest:,} rows, so about {minority_to_keep(table):,} of "
            "them are kept, at random. The weights of --weight-column undo that."
        )
        notices.append(Notice("minority_sample", message))
    return notices


def _draws(
    table: Table, schema: Schema, policy: Policy, settings: ResampleSettings, passes: Passes
) -> dict[int, Draw]:
    """Run the sampler, and return its work by the class that it has changed."""
    if table.labels.positive:
        draw = _draw(table, schema, policy, settings.seed, passes)
        return {draw.resample.label: draw}
    draws = {}
    for pair in class_pairs(table.counts, policy.sampler_params):
        of_class = replace(policy, of_class=table.labels.names[pair.code])
        binary = pair.table(table, settings, passes)
        draws[pair.code] = _draw(binary, schema, of_class, settings.seed, passes)
    return draws


def _draw(table: Table, schema: Schema, policy: Policy, seed: int, passes: Passes) -> Draw:
    """Run the sampler on a binary table. Of a long one, it sees a pool of rows."""
    sampler, params = policy.sampler, policy.sampler_params
    if table.survey:
        return Draw(*resample_in_a_pass(table, schema, sampler, params, seed, VIEW_WIDTH, passes))
    columns, _ = learn_encodings(Rows(schema.encode(table.frame), table.y), schema.columns, seed)
    population = Population(columns, table.y, seed, VIEW_WIDTH)
    try:
        resample = SAMPLERS[sampler].resample(population, params, np.random.default_rng(seed))
    except TRIAL_ERRORS as error:
        what = f"the class {policy.of_class!r}" if policy.of_class else "this table"
        raise InputError(
            f"{sampler} cannot resample {what}: {first_line(error).rstrip('.')}. "
            "Choose another --sampler."
        ) from None
    return Draw(table.frame, population, resample)
