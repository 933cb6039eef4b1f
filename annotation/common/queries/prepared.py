"""Queries that annotators wait for. Django takes longer to write one than the database to answer it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, wraps
from itertools import chain, count, islice
from typing import Any, TypeVar

from django.db import connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

Row = TypeVar("Row")
Lengths = tuple[int | None, ...]  # of each argument that is a list


def prepared(build: Callable[..., QuerySet[Any, Row]]) -> Callable[..., list[Row]]:
    """Runs the query that `build` gives, of whole models or a plain `values_list`. Only its SQL is kept.

    Positional arguments are numbers, strings or lists of them. `build` gets a stand-in for each, which it can
    only filter by. It gets keyword arguments as they are, and is called again for each new value.
    """

    @lru_cache(maxsize=256)
    def statement(lengths: Lengths, **fixed: Any) -> _Statement:
        return _Statement(build(*_stand_ins(lengths), **fixed))

    @wraps(build)
    def run(*arguments: Any, **fixed: Any) -> list[Row]:
        lengths = tuple(len(given) if isinstance(given, list) else None for given in arguments)
        values = chain.from_iterable(given if isinstance(given, list) else [given] for given in arguments)
        return statement(lengths, **fixed).run(list(values))

    return run


@dataclass(frozen=True)
class _Place:
    """Of a value among all that the arguments hold."""

    index: int


def _stand_ins(lengths: Lengths) -> list[Any]:
    places = map(_Place, count())
    taken = [list(islice(places, 1 if length is None else length)) for length in lengths]
    return [RawSQL(", ".join(["%s"] * len(own)), own) if own else [] for own in taken]


class _Statement:
    def __init__(self, rows: QuerySet[Any, Any]) -> None:
        self.compiler: Any = rows.query.get_compiler(rows.db)
        self.sql, self.params = self.compiler.as_sql()
        self.converters = self.compiler.get_converters([column for column, *_ in self.compiler.select])
        self.plain = bool(rows.query.values_select)

    def run(self, values: list[Any]) -> list[Any]:
        with connection.cursor() as cursor:
            cursor.execute(self.sql, [values[p.index] if isinstance(p, _Place) else p for p in self.params])
            rows = self.compiler.apply_converters(cursor.fetchall(), self.converters)
        return [tuple(row) if self.plain else self._instance(self.compiler.klass_info, row) for row in rows]

    def _instance(self, layout: dict[str, Any], row: list[Any]) -> Any:
        """With those that its foreign keys lead to, if the query selects them too."""
        model, columns = layout["model"], layout["select_fields"]
        names = [self.compiler.select[column][0].target.attname for column in columns]
        found = model.from_db(self.compiler.using, names, [row[column] for column in columns])
        for related in layout.get("related_klass_infos", ()):
            related["local_setter"](found, self._instance(related, row))
        return None if found.pk is None else found
