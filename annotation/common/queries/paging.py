"""Pages by key, not by offset or count, so the last page of a large project costs what the first does."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from django.db.models import QuerySet
from msgspec import Struct

T = TypeVar("T")


class Paging(Struct, kw_only=True):
    after: int | None = None  # the `next` of the page before
    limit: int = 50


class Page(Struct, Generic[T]):
    results: list[T]
    next: int | None


def page_of(
    rows: QuerySet[Any, Any],
    paging: Paging,
    present: Callable[[Sequence[Any]], list[T]],
    *,
    newest_first: bool = False,
) -> Page[T]:
    """`rows` yields objects with an `id`; `present` turns one page of them into results."""
    if paging.after:
        rows = rows.filter(id__lt=paging.after) if newest_first else rows.filter(id__gt=paging.after)
    found = list(rows.order_by("-id" if newest_first else "id")[: paging.limit + 1])
    return Page(present(found[: paging.limit]), found[-2].id if len(found) > paging.limit else None)
