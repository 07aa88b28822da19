"""One file a command: read, call, log, print."""

from rarelab import settings
from rarelab.locations import flag

COMMANDS: dict[str, tuple[type[settings.Settings], str]] = {
    "search": (settings.SearchSettings, "Search samplers and classifiers, and register the best."),
    "compare": (settings.CompareSettings, "Compare every sampler with no resampling."),
    "resample": (settings.ResampleSettings, "Write a resampled table, and log its KL and entropy."),
    "register": (settings.RegisterSettings, "Train any trial's model again, and register it."),
    "predict": (settings.PredictSettings, "Score a table with a registered model."),
    "evaluate": (settings.EvaluateSettings, "Check that registered models are sound on new rows."),
    "retrain": (settings.RetrainSettings, "Train a registered model again on new rows."),
    "backtest": (settings.BacktestSettings, "Replay a log, and say whether retraining helps."),
    "reproduce": (settings.ReproduceSettings, "Rerun the two published studies."),
}


def lacking_flags(name: str) -> set[str]:
    """Return the flags that other commands have, and this one does not."""
    fields = {field for kind, _ in COMMANDS.values() for field in kind.model_fields}
    return {flag(field) for field in fields - set(COMMANDS[name][0].model_fields)}
