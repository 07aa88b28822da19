"""The `rarelab` command: parses, calls a command, and turns errors into an exit status."""

import io
import os
import signal
import sys
from importlib import import_module
from itertools import starmap
from types import FrameType
from typing import Any, NoReturn, get_origin

import click

from rarelab import __version__, settings
from rarelab.commands import COMMANDS, lacking_flags
from rarelab.config import refuse_logged_passwords
from rarelab.errors import AlarmError, RareLabError, is_out_of_memory
from rarelab.help import GroupedCommand
from rarelab.locations import flag
from rarelab.process import STOP_SIGNALS, Start, collect_garbage_less_often, creating_store
from rarelab.report.screen import Screen, harmless
from rarelab.scratch import remove_abandoned_folders
from rarelab.summaries import remove_earlier_summary


def _option(name: str, field: Any) -> click.Option:
    """Values stay text: the settings check them, the same for a flag as for a config."""
    shown = None if field.is_required() or field.default in ([], {}) else field.default
    note = (
        " Required." if field.is_required() else f" Default: {shown}" if shown is not None else ""
    )
    bare: dict[str, Any] = (
        {"is_flag": False, "flag_value": "true"} if field.annotation is bool else {}
    )
    return click.Option(
        [flag(name)],
        multiple=True,
        metavar="|".join(c for c in getattr(field.annotation, "__args__", ()) if isinstance(c, str))
        or "VALUE",
        help=field.description + note,
        **bare,
    )


def _given(
    kind: type[settings.Settings], flags: dict[str, tuple[str, ...]], screen: Screen
) -> dict[str, Any]:
    """Gather the values of each flag. A list takes them all, and any other setting the last."""
    given: dict[str, Any] = {}
    for name, texts in flags.items():
        if not (values := [text for text in texts if text]):  # `mlflow run` passes empty ones
            continue
        field = kind.model_fields.get(name)
        takes_several = field and get_origin(field.annotation) in (list, dict)
        given[name] = values if takes_several else values[-1]
        if not takes_several and len(set(values)) > 1:
            screen.warn(
                f"{flag(name)} was given {len(values)} times, and only its last value is used."
            )
    return given


def _command(name: str) -> click.Command:
    kind, about = COMMANDS[name]

    def call(**values: Any) -> None:
        start, screen = Start.now(), Screen(lacking_flags(name))
        if isinstance(sys.stdout, io.TextIOWrapper):  # a label may not fit the locale's encoding
            sys.stdout.reconfigure(errors="backslashreplace")
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # see threads.py
        collect_garbage_less_often()
        remove_abandoned_folders()
        stopping = (context := click.get_current_context()).with_resource(_Stopping())
        given = _given(kind, values, screen)
        try:
            remove_earlier_summary(given)
            if run_id := os.environ.get("MLFLOW_RUN_ID"):
                refuse_logged_passwords(given, run_id)
            resolved = kind.resolve(**given)
            if name == "search" and start.is_young:
                context.with_resource(creating_store())
            import_module(f"rarelab.commands.{name}").run(resolved, screen, start)
        except (Exception, KeyboardInterrupt) as error:
            if stopping.number:  # a library may have wrapped the interrupt in an error of its own
                _stop("Stopped.", 128 + stopping.number)
            if is_out_of_memory(error):
                advice = "Use fewer rows or columns. Fewer --n-jobs need less memory too."
                _stop(screen.applicable(f"Error: Out of memory. {advice}"), 2)
            if isinstance(error, AlarmError):
                _stop(f"{error} The exit status is 3.", 3)
            if isinstance(error, RareLabError):
                _stop(screen.applicable(f"Error: {error}"), 2)
            raise

    config = click.Option(
        ["--config"], multiple=True, metavar="FILE", help="A YAML file of any of these settings."
    )
    options: list[click.Parameter] = [*starmap(_option, kind.model_fields.items()), config]
    return GroupedCommand(name, callback=call, params=options, help=about)


class _Stopping:
    """Only the first signal counts: `mlflow run` sends a second while the runs are being closed."""

    def __enter__(self) -> "_Stopping":
        self.number = 0
        self._before = {n: signal.signal(n, self._handle) for n in STOP_SIGNALS}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._before.items():
            signal.signal(number, signal.SIG_IGN if self.number else handler)

    def _handle(self, number: int, frame: FrameType | None) -> None:
        if not self.number:
            self.number = number
            raise KeyboardInterrupt


def _stop(message: str, status: int) -> NoReturn:
    click.echo(harmless(message), err=True)
    sys.exit(status)


main = click.version_option(__version__)(
    click.Group(
        "rarelab",
        [_command(name) for name in COMMANDS],
        help="Find the sampler and classifier to ship for a table with a rare label.",
        # `mlflow run` passes -P time_budget=60 on as --time_budget 60.
        context_settings={"token_normalize_func": lambda token: token.replace("_", "-")},
    )
)
