"""Counts over a whole project that cost only as much as has changed since they were last asked for.

Triggers note in `item_changes` the item of every row that is written, in the writer's own transaction. A
process remembers under which keys it counted each item's rows, and reads again those of the items noted
since. So a count is that of its query as of now, and no writer has to know of it.
"""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import F, QuerySet
from numpy.typing import NDArray

from annotation.models.items import Item

QUERIES_REMEMBERED = 100
MOST_CHANGES = 30_000  # with more, reading everything is as quick
EVERY_ITEM = 0  # noted for a change that is not one item's

# SQLite numbers the notes in the order of their commits. PostgreSQL's bear their transaction's number.
MOMENT = {
    "sqlite": """SELECT schema_version, (SELECT coalesce(max(stamp), 0) + 1 FROM item_changes), ''
        FROM pragma_schema_version""",
    "postgresql": """SELECT pg_postmaster_start_time() || ' ' || 'item_changes'::regclass::oid,
        pg_snapshot_xmax(now)::text::bigint, array_to_string(ARRAY(SELECT pg_snapshot_xip(now)), ', ')
        FROM pg_current_snapshot() AS now""",
}
CHANGED = """SELECT coalesce(note.item, assignment.item_id), twin.id FROM item_changes AS note
    LEFT JOIN annotation_assignment AS assignment ON assignment.id = note.assignment
    LEFT JOIN annotation_item AS twin ON twin.twin_of_id = coalesce(note.item, assignment.item_id)
    WHERE note.stamp >= %s AND note.stamp < %s OR note.stamp IN ({running}) LIMIT %s"""
LISTED = {
    "sqlite": "json_each(%s) AS listed",
    "postgresql": "unnest(translate(%s, '[]', '{}')::bigint[]) AS listed (value)",
}
JOINED = {"sqlite": "group_concat", "postgresql": "string_agg"}
Keys = tuple[Any, ...]


class Moment(NamedTuple):
    database: object  # differs after a restore or a failover, when stamps mean something else
    end: int  # no note from this stamp on has been committed
    running: str  # nor any with one of these stamps, as an SQL list


class Query(NamedTuple):
    sql: str
    params: tuple[Any, ...]
    keys: tuple[str, ...]  # the names of its columns
    numbers: tuple[str, ...]  # and of the others: a row's item, then its amounts


class Rows(NamedTuple):
    """What a query gave. It is replaced and never altered, since threads share it."""

    places: dict[Keys, int]  # from 0, in the order met
    place: NDArray[np.int32]  # of each row's keys
    numbers: NDArray[np.int64]  # as the query names them, by rows


@dataclass
class Memory:
    last: tuple[Moment, Rows] | None = None


def count_of(rows: QuerySet) -> int:
    """`rows.count()`, on the terms of `totals_by`."""
    return count_by(rows).total()


def count_by(rows: QuerySet, *keys: Any) -> Counter[Keys]:
    """How many rows have each combination of keys, on the terms of `totals_by`."""
    found, (counts,) = totals_by(rows, keys)
    return Counter(dict(zip(found, counts.tolist(), strict=True)))


def totals_by(
    rows: QuerySet, keys: Sequence[Any], amounts: Sequence[Any] = ()
) -> tuple[list[Keys], NDArray[np.int64]]:
    """The combinations of keys that occur; and for each, in a column, its rows and the sum of each amount.

    Keys and amounts are fields or expressions, and amounts are whole numbers, never null. The rows are items
    or have one. A row's part in the result may depend only on that item, its original and their rows, and
    only on columns that are watched: see the migration `item_changes`.
    """
    found = _current(rows, keys, amounts)
    sums = [np.bincount(found.place, weights, len(found.places)) for weights in (None, *found.numbers[1:])]
    totals = np.array(sums, np.int64)
    occurring = totals[0] > 0
    return list(compress(found.places, occurring)), totals[:, occurring]


def items_with_most(rows: QuerySet, amount: Any, count: int) -> list[int]:
    """The items of the `count` rows with the highest amount, on the terms of `totals_by`."""
    items, amounts = _current(rows, [], [amount]).numbers
    return items[np.argsort(-amounts)[:count]].tolist()


def _current(rows: QuerySet, keys: Sequence[Any], amounts: Sequence[Any]) -> Rows:
    by, numbers = _named("key", keys), _named("number", ["id" if rows.model is Item else "item", *amounts])
    try:
        query = Query(*rows.order_by().values(**by, **numbers).query.sql_with_params(), (*by,), (*numbers,))
    except EmptyResultSet:
        return Rows({}, np.zeros(0, np.int32), np.zeros((len(numbers), 0), np.int64))
    # What a transaction sees may yet be rolled back, so none of it is remembered.
    return _read(query) if connection.in_atomic_block else _up_to_date(query)


def _named(prefix: str, values: Sequence[Any]) -> dict[str, Any]:
    return {f"{prefix}{n}": F(value) if isinstance(value, str) else value for n, value in enumerate(values)}


@lru_cache(QUERIES_REMEMBERED)
def _memory_of(query: Query) -> Memory:
    """Who asks, and the project's settings, are part of the query: no member is given another's counts."""
    return Memory()


def _up_to_date(query: Query) -> Rows:
    memory = _memory_of(query)
    last = memory.last
    now = Moment(*_fetch(MOMENT[connection.vendor])[0])  # first, so what is written meanwhile is read again
    if last is None or (changed := _changed_items(last[0], now)) is None:
        rows = _read(query)
    else:
        rows = _read_again(query, last[1], changed) if changed else last[1]
    memory.last = now, rows
    return rows


def _changed_items(then: Moment, now: Moment) -> list[int] | None:
    """With their twins. None if any item may have changed."""
    if then.database != now.database:
        return None
    notes = _fetch(CHANGED.format(running=then.running or "NULL"), (then.end, now.end, MOST_CHANGES))
    items = {item for note in notes for item in note if item is not None}
    return None if len(notes) == MOST_CHANGES or EVERY_ITEM in items else sorted(items)


def _read(query: Query) -> Rows:
    return _rows(query, f"({query.sql}) AS counted", query.params, {})


def _read_again(query: Query, known: Rows, items: list[int]) -> Rows:
    # A CROSS JOIN makes SQLite start from the list.
    source = f"{LISTED[connection.vendor]} CROSS JOIN ({query.sql}) AS counted WHERE number0 = listed.value"
    new = _rows(query, source, (json.dumps(items), *query.params), known.places.copy())
    same = ~np.isin(known.numbers[0], items)
    numbers = np.hstack([known.numbers.compress(same, axis=1), new.numbers])
    return Rows(new.places, np.r_[known.place[same], new.place], numbers)


def _rows(query: Query, source: str, params: Sequence[Any], places: dict[Keys, int]) -> Rows:
    """The database groups the rows and spells out their numbers, which spares Python a pass over them."""
    numbers = " || ' ' || ".join(f"CAST({name} AS text)" for name in query.numbers)
    columns = ", ".join([*query.keys, "count(*)", f"{JOINED[connection.vendor]}({numbers}, ' ')"])
    grouping = f"GROUP BY {', '.join(query.keys)}" if query.keys else ""
    groups = [group for group in _fetch(f"SELECT {columns} FROM {source} {grouping}", params) if group[-2]]
    place = np.array([places.setdefault(group[:-2], len(places)) for group in groups], np.int32)
    found = np.fromstring(" ".join(group[-1] for group in groups), np.int64, sep=" ")
    return Rows(
        places, place.repeat([group[-2] for group in groups]), found.reshape(-1, len(query.numbers)).T
    )


def _fetch(sql: str, params: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return cursor.fetchall()
