"""Time zones: which one a cell names, and whether a model can place it beside its training times.

A cell's *zone* is "" if it states none, "UTC", "offset" for any other offset from UTC, or a name.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta, timezone, tzinfo
from functools import lru_cache
from typing import TypedDict
from zoneinfo import ZoneInfo

import pandas as pd

from .cells import as_text, is_missing

NO_ZONE, UTC, OFFSET = "", "UTC", "offset"
_HOURS = {
    "HST": -10,
    "AKST": -9,
    "AKDT": -8,
    "PST": -8,
    "PDT": -7,
    "MST": -7,
    "MDT": -6,
    "CST": -6,
    "CDT": -5,
    "EST": -5,
    "EDT": -4,
    "NST": -3.5,
    "NDT": -2.5,
    "BRT": -3,
    "WET": 0,
    "WEST": 1,
    "BST": 1,
    "CET": 1,
    "CEST": 2,
    "WAT": 1,
    "EET": 2,
    "EEST": 3,
    "SAST": 2,
    "EAT": 3,
    "MSK": 3,
    "PKT": 5,
    "IST": 5.5,
    "WIB": 7,
    "HKT": 8,
    "SGT": 8,
    "AWST": 8,
    "JST": 9,
    "KST": 9,
    "ACST": 9.5,
    "ACDT": 10.5,
    "AEST": 10,
    "AEDT": 11,
    "NZST": 12,
    "NZDT": 13,
}
_REGIONS = {
    "ET": "America/New_York",
    "CT": "America/Chicago",
    "MT": "America/Denver",
    "PT": "America/Los_Angeles",
}
# CST is also China's time, CDT Cuba's, and IST both Ireland's and Israel's.
_CENTRAL, _AMBIGUOUS = {"CST", "CDT"}, {"CST", "CDT", "IST"}
_AMERICAN = {"HST", "AKST", "AKDT", "PST", "PDT", "MST", "MDT", "EST", "EDT", *_CENTRAL}

_UP_TO_CLOCK = r"^.*?(\d:\d\d|[ -]\d\d?\.\d\d\.\d\d|\dT\d\d|\d ?[AP]M)[\d:.,]*"
_OFFSET = re.compile(r"(?:^|\s|GMT|UTC|[AaPp][Mm])[+-](\d[\d:]*)")
_NAME = re.compile(
    r"\b([A-Z][A-Za-z]+/[A-Z][\w/+-]+|(?!OCT|SAT|SEPT|AT\b)[A-Z]{1,4}T|UTC|Z|MSK|WIB)\b"
)
_OPEN_END = r"(?:^|[^.\d]|\d\.\d\d\.)(?:9999|0001)(?:\D|$)|infinity|^0000-"


class Zones(TypedDict, total=False):
    """What a column's training times said of their zone."""

    has_offsets: bool  # whether their offset from UTC was known, where that is clear
    zones: list[str]  # if one had a name of uncertain meaning, the only zones that compare
    ignores_zone_names: bool  # whether a time with a name such as EST is read as it is written


def zone_of(cell: str) -> str:
    if not (clock := re.match(_UP_TO_CLOCK, cell)):
        return NO_ZONE
    rest = cell[clock.end() :]
    if offset := _OFFSET.search(rest):
        return OFFSET if offset[1].strip("0:") else UTC
    name = found[1] if (found := _NAME.search(rest)) else NO_ZONE
    return UTC if name in ("Z", "UT", "GMT", "Etc/UTC") else name


def is_name(zone: str) -> bool:
    return zone not in (NO_ZONE, UTC, OFFSET)


def is_abbreviation(zone: str) -> bool:
    return is_name(zone) and "/" not in zone


@lru_cache(maxsize=1_024)
def named_zone(name: str) -> tzinfo | None:
    """Look up an abbreviation, or a name such as Europe/Paris."""
    if name in _HOURS:
        return timezone(timedelta(hours=_HOURS[name]))
    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(_REGIONS.get(name, name))
    return None


def is_uncertain(zone: str) -> bool:
    return is_name(zone) and (zone in _AMBIGUOUS or not named_zone(zone))


def zones_of(column: pd.Series) -> pd.Series:
    """Return the zone of each distinct, filled cell. An open end such as 9999-12-31 needs none."""
    if column.dtype.kind == "M":
        times = column.dropna()
        if times.empty or getattr(times.iloc[0], "tzinfo", None) is None:
            return pd.Series(NO_ZONE, times.index)
        local, utc = (part.dt.tz_localize(None) for part in (times, times.dt.tz_convert("UTC")))
        return (local != utc).map({True: OFFSET, False: UTC})
    text = as_text(column.drop_duplicates())
    text = text[~is_missing(text)]
    text = text[~text.str.contains(_OPEN_END)]
    codes, endings = pd.factorize(text.str.replace(_UP_TO_CLOCK, "0:00", regex=True))
    return pd.Series([*map(zone_of, endings)], dtype="str").take(codes).set_axis(text.index)


def describe_zones(seen: Iterable[str]) -> Zones | None:
    """Say what later times are held to, or return None if these cannot be compared themselves."""
    zones = set(seen)
    if any(map(is_uncertain, zones)):
        if zones <= _AMERICAN:
            return {"zones": sorted(_CENTRAL if zones <= _CENTRAL else {*_AMERICAN, UTC, OFFSET})}
        return {"zones": sorted(zones)} if len(zones) == 1 else None
    if zones <= {NO_ZONE}:
        return {"has_offsets": False}
    return {} if zones == {UTC} or NO_ZONE in zones else {"has_offsets": True}


def zone_fault(zone: str, trained: Zones) -> str | None:
    """Say why a time cannot be set beside the training times, and how to mend that.

    UTC's mark comes and goes as files are converted, so it fits times without a zone too.
    """
    if is_abbreviation(zone) and trained.get("ignores_zone_names"):
        zone = NO_ZONE
    if "zones" in trained:
        names = " or ".join(filter(is_name, trained["zones"]))
        return None if zone in trained["zones"] else f"training had only {names}. Write them so."
    if is_uncertain(zone):
        return f"{zone} has no single meaning. Write its offset from UTC instead, such as -06:00."
    if zone == UTC or trained.get("has_offsets", bool(zone)) == bool(zone):
        return None
    if zone == NO_ZONE:
        return "the training times had an offset from UTC. Add each time's offset, such as -05:00."
    return (
        "the training times had no zone, so it is not known how the two compare. Convert the times "
        "to the zone of the training times, and leave the zone off."
    )
