"""The page that `--help` prints, with a command's flags in groups."""

import click

from rarelab.locations import flag

# Each setting is in one group: the common ones, or else that of its purpose.
_GROUPS = {
    "Common": "run_id model data target output positive drop time_budget model_name keep sampler "
    "classifier fail_on promote every study",
    "Columns": "categorical na_values date_format trust increasing decreasing sample_weight "
    "negative_rate weight_column",
    "Splits and scores": "metric split group_column time_column time_gap test_data test_size folds "
    "repeats by top_k seed",
    "Logs of events": "entities windows history cold_start",
    "The search": "samplers classifiers clusters sample_size bins epsilon params n_trials "
    "score_candidates tables hacide",
    "The threshold": "beta min_precision min_recall confidence alert_rate cost_false_alarm "
    "cost_miss threshold threshold_only",
    "The model": "blend refit signature reasons",
    "Databases": "table query history_table history_query test_table test_query output_table "
    "if_exists",
    "Reading a file": "separator encoding decimal thousands skip_rows header sheet",
    "Records and machines": "config summary experiment study_name storage n_jobs scheduler help",
}
FLAG_GROUPS = {title: names.split() for title, names in _GROUPS.items()}


class GroupedCommand(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        records = {param.opts[0]: param.get_help_record(ctx) for param in self.get_params(ctx)}
        for title, names in FLAG_GROUPS.items():
            if rows := [record for name in names if (record := records.get(flag(name)))]:
                with formatter.section(title):
                    formatter.write_dl(rows)
