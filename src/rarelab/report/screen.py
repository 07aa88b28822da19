"""What the commands print. Users' text is never read as Rich markup."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from rarelab.advice import without_flags
from rarelab.errors import ID_ROLE, KEEP_AN_ID, Notice, listing
from rarelab.wording import percent

_LISTED_NUMBERS, _LISTED_COLUMNS, _LISTED_LEFT_OUT = 5, 10, 40
_UNWRAPPED_WIDTH = 160
# All but the line feed, and those that reverse the direction of writing.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Screen:
    """`lacking_flags` are those of other commands, which this one must not advise."""

    def __init__(self, lacking_flags: Collection[str] = ()) -> None:
        self._lacking_flags = lacking_flags
        self._console = Console(markup=False, highlight=False, emoji=False)
        if not (self._console.is_terminal or self._console.is_jupyter):
            self._console.width = _UNWRAPPED_WIDTH

    def say(self, text: str, style: str = "") -> None:
        self._console.print(Text(harmless(text), style), soft_wrap=True)

    def fact(self, title: str, text: str) -> None:
        self._console.print(Text.assemble((f"{title}: ", "bold"), harmless(text)), soft_wrap=True)

    def applicable(self, message: str) -> str:
        """Return a message without the fixes that this command has no flag for."""
        return without_flags(message, self._lacking_flags)

    def warn(self, text: str) -> None:
        self.say(f"Note: {self.applicable(text)}", "yellow")

    def alarm(self, notices: list[Notice]) -> None:
        for notice in notices:
            self.say(f"Warning ({notice.code}): {self.applicable(notice.message)}", "bold red")

    def table_read(self, profile: dict[str, Any]) -> None:
        self.fact("Table", about_table(profile))
        for role, names in columns_by_role(profile).items():
            if role == "number" and len(names) > _LISTED_NUMBERS:
                self.say(f"  number: {len(names):,} columns")
            elif role != "target":
                most = _LISTED_LEFT_OUT if role.startswith("left out") else _LISTED_COLUMNS
                advice = f". {KEEP_AN_ID}" if role == ID_ROLE else ""
                self.say(self.applicable(f"  {role}: {listing(names, most)}{advice}"))
        if said := profile.get("split_reason"):
            self.fact("Split", self.applicable(f"{said} For a random split, pass --split random."))
        for warning in profile["warnings"]:
            self.warn(warning)

    def skipped(self, reasons: dict[str, str]) -> None:
        for name, reason in reasons.items():
            self.warn(f"{name} is skipped, because {reason}.")

    @contextmanager
    def progress(self, title: str) -> Iterator[Callable[[float, str], None]]:
        """Show a progress bar. Yields a function that takes the share done, and a note."""
        note = TextColumn("{task.fields[note]}", markup=False)
        columns = TextColumn(title), BarColumn(20), TimeElapsedColumn(), note
        with Progress(*columns, console=self._console, refresh_per_second=4) as bar:
            task = bar.add_task(title, total=1, note="")
            yield lambda share, text: bar.update(task, completed=min(share, 0.999), note=text)
            bar.update(task, completed=1)

    @contextmanager
    def row_progress(self, title: str, rows: int) -> Iterator[Callable[[int], None]]:
        """Show a pass over about so many rows. Yields a function that takes the number done."""
        count = TextColumn("{task.completed:,.0f} of {task.total:,.0f} rows")
        left = TimeRemainingColumn(elapsed_when_finished=True), TextColumn("{task.fields[note]}")
        columns = TextColumn(title), BarColumn(20), count, *left
        with Progress(*columns, console=self._console, refresh_per_second=4) as bar:
            task = bar.add_task(title, total=rows, note="left")
            yield lambda done: bar.update(task, completed=done, total=max(rows, done + 1))
            done = bar.tasks[0].completed
            bar.update(task, completed=done, total=done, note="")

    def grid(self, title: str, rows: list[list[str]], note: str = "") -> None:
        rows = [[harmless(cell).replace("\n", "\\n") for cell in row] for row in rows]
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
        for place, heading in enumerate(rows[0]):
            is_text = any(row[place][:1].isalpha() for row in rows[1:])
            table.add_column(heading, justify="left" if is_text else "right", overflow="fold")
        for row in rows[1:]:
            table.add_row(*row)
        self.say(f"\n{title}", "bold")
        self._console.print(table)
        if note:
            self.say(note)

    def answer(self, headline: str, lead: list[str], facts: dict[str, str]) -> None:
        text = Text.assemble("\n", (harmless(headline), "bold"), " ", harmless("\n".join(lead)))
        self._console.print(text, soft_wrap=True)
        for title, fact in facts.items():
            self.fact(title, fact)


def harmless(text: str) -> str:
    """Spell out the control characters, with which a cell could rewrite what the terminal shows."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def about_table(profile: dict[str, Any]) -> str:
    origin = " (generated, not real data)" if profile["generated"] else ""
    rate = profile["positives"] / profile["rows"]
    shown = f"{rate:.2%}" if rate >= 0.001 else percent(rate)
    which, tested = f"have {profile['target']} = {profile['positive']}", "positive"
    if by_class := profile.get("class_rows"):
        (commonest, _), *rare = by_class.items()
        rarest, rows = min(rare, key=lambda pair: pair[1])
        which, tested = f"are in the {len(rare)} classes of {profile['target']} other than", "rare"
        which += f" {commonest!r}. The rarest, {rarest!r}, has {rows:,}"
    text = (
        f"{profile['name']}{origin} has {profile['rows']:,} rows, of which "
        f"{profile['positives']:,} ({shown}) {which}."
    )
    if "test_rows" in profile:
        text += (
            f" The test uses {profile['test_rows']:,} rows, {profile['test_positives']:,} of them "
            f"{tested}."
        )
    return text


def columns_by_role(profile: dict[str, Any]) -> dict[str, list[str]]:
    roles: dict[str, list[str]] = {}
    for name, role in profile["roles"].items():
        roles.setdefault(role, []).append(name)
    return dict(sorted(roles.items(), key=lambda item: item[0].startswith("left out")))
