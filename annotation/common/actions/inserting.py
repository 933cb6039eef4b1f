"""Inserting many rows as they are given.

`bulk_create` spends most of its time on a model instance for each, and sets every creation time to now.
"""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Field, Model

VALUES_AT_ONCE = 999  # the fewest that a SQLite allows in one statement
Row = Sequence[Any]


def insert(
    model: type[Model],
    names: Sequence[str],
    rows: Sequence[tuple[Any, ...]],
    *,
    keys: bool = False,
    **same: Any,
) -> list[int]:
    """`rows` hold numbers and strings for the fields `names`. The rest are `same`, or their defaults.

    Returns the rows' `keys`, if asked to.
    """
    if not rows:
        return []
    others, template = {field.name: field for field in given_fields(model)}, model(**same)
    named = [others.pop(name) for name in names]
    values = [field.get_db_prep_save(field.pre_save(template, True), connection) for field in others.values()]
    # Binding these costs several times as much as binding a number, so the statement spells them out.
    places = ["%s"] * len(named) + [
        "NULL" if value is None else str(value) if isinstance(value, bool) else "%s" for value in values
    ]
    rest = tuple(value for value, place in zip(values, places[len(named) :], strict=True) if place == "%s")
    whole = (row + rest for row in rows)
    return _execute(model, [*named, *others.values()], places, whole, DEFAULT_DB_ALIAS, keys=keys)


def insert_whole(
    model: type[Model], fields: Sequence[Field], rows: Iterable[Row], using: str = DEFAULT_DB_ALIAS
) -> list[int]:
    """`rows` hold a Python value for each field. Returns the rows' keys, if the database chose them."""
    database = connections[using]
    prepared = (
        [field.get_db_prep_save(value, database) for field, value in zip(fields, row, strict=True)]
        for row in rows
    )
    return _execute(model, fields, ["%s"] * len(fields), prepared, using, keys=model._meta.pk not in fields)


def given_fields(model: type[Model]) -> list[Field]:
    """All but a key that the database chooses."""
    return [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]


def _execute(
    model: type[Model],
    fields: Sequence[Field],
    places: list[str],
    rows: Iterable[Row],
    using: str,
    *,
    keys: bool = False,
) -> list[int]:
    quote, waiting, made = connections[using].ops.quote_name, iter(rows), list[int]()
    columns = ", ".join(quote(str(field.column)) for field in fields)
    row_places = f"({', '.join(places)})"
    returning = f" RETURNING {quote(str(model._meta.pk.column))}" if keys else ""
    # Else SQLite writes a journal for each statement, to undo half of one. The transaction does that.
    verb = "INSERT OR FAIL" if connections[using].vendor == "sqlite" else "INSERT"
    with connections[using].cursor() as cursor:
        while chunk := list(islice(waiting, min(VALUES_AT_ONCE // len(fields), 100))):
            values = ", ".join([row_places] * len(chunk))
            sql = f"{verb} INTO {quote(model._meta.db_table)} ({columns}) VALUES {values}{returning}"
            cursor.execute(sql, list(chain.from_iterable(chunk)))
            if keys:  # they rise with the rows, but may come back in any order
                made += sorted(key for (key,) in cursor.fetchall())
    return made
