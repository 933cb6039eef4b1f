"""Queries that nearly every call makes. Django takes longer to build one than the database to answer it."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import ParamSpec, TypeVar, cast

from django.db.models import Model, QuerySet

P = ParamSpec("P")
M = TypeVar("M", bound=Model)


def built_once(build: Callable[P, QuerySet[M]]) -> Callable[P, QuerySet[M]]:
    """For a query that depends on nothing but its arguments. The query is kept, never its rows."""
    kept = cast(Callable[P, QuerySet[M]], lru_cache(maxsize=1024)(build))

    @wraps(build)
    def fresh(*arguments: P.args, **named: P.kwargs) -> QuerySet[M]:
        return kept(*arguments, **named).all()

    return fresh
