"""Finding a table by its name. The name is only compared with those that the database lists."""

import re

from rarelab.errors import InputError, listing, suggestion
from rarelab.locations import Location
from rarelab.sources.databases.base import Database, Table


def find_table(database: Database, name: str) -> Table | None:
    """Find a table by its own name or as SCHEMA.TABLE, in any letter case if only one fits."""
    places = [(schema, name) for schema in database.default_schemas()]
    if qualified := _qualified(database, name):
        places.append((str(qualified.schema), qualified.name))
    listed = [(schema, wanted, database.table_names(schema)) for schema, wanted in places]
    exact = [Table(wanted, schema) for schema, wanted, names in listed if wanted in names]
    similar = [
        Table(other, schema)
        for schema, wanted, names in listed
        for other in names
        if other.casefold() == wanted.casefold()
    ]
    return exact[0] if exact else similar[0] if len(similar) == 1 else None


def new_table(database: Database, name: str) -> Table:
    return _qualified(database, name) or Table(name)


def _qualified(database: Database, name: str) -> Table | None:
    first, dot, rest = (part.strip('"') for part in name.partition("."))
    schemas = [s for s in database.schemas() if s.casefold() == first.casefold()] if dot else []
    return Table(rest, first if first in schemas else schemas[0]) if schemas else None


def table_to_read(database: Database, location: Location) -> Table:
    """Find the table that a location names, or the only one that its database has."""
    if location.table and (table := find_table(database, location.table)):
        return table
    usual = database.default_schemas()
    tables = {
        name if schema in usual else f"{schema}.{name}": Table(name, schema)
        for schema in (database.schemas() if location.table else usual)
        for name in sorted(database.table_names(schema))
    }
    if not location.table and len(tables) == 1:
        return next(iter(tables.values()))
    place, known = Location(location.address), f"It has {listing(tables) or 'no tables'}."
    if location.table:
        raise InputError(
            f"{place} has no table {location.table!r}.{suggestion(location.table, tables)} {known} "
            f"Give one of those to {location.flags[0]}."
        )
    raise InputError(
        f"{place} is a database. {known} Choose the rows with {' or '.join(location.flags)}."
    )


def holds_rows_of(database: Database, table: Table, sql: str) -> bool:
    """Tell whether some SQL names a table, or names a view or a parent that has its rows."""
    tables = [
        Table(n, schema) for schema in database.schemas() for n in database.table_names(schema)
    ]
    usual, texts = database.default_schemas(), [sql]
    for text in texts:
        named = [other for other in tables if _is_named(other, text, other.schema in usual)]
        if table in named:
            return True
        tables = [other for other in tables if other not in named]
        texts += map(database.definition, named)
    return False


def _is_named(table: Table, sql: str, needs_no_schema: bool) -> bool:
    words = re.sub(r'["`\[\]]', "", sql).casefold()
    names = [str(table), *([table.name] if needs_no_schema else [])]
    plain = (re.escape(re.sub(r'["`\[\]]', "", name).casefold()) for name in names)
    return any(re.search(rf"(?<!\w){name}(?!\w)", words) for name in plain)
