"""Long work that shares SQLite's one write lock with people who are labelling."""

import time
from collections.abc import Callable, Iterable
from itertools import islice
from typing import TypeVar

from django.db import transaction

T = TypeVar("T")
TURN_SECONDS = 0.05
MAX_CHUNK = 2000


def in_short_transactions(values: Iterable[T], write: Callable[[list[T]], object], first: int = 50) -> None:
    """Call `write` on chunks of `values`, each in a transaction sized to last about TURN_SECONDS."""
    remaining, size = iter(values), first
    while chunk := list(islice(remaining, size)):
        with transaction.atomic():
            start = time.perf_counter()
            write(chunk)
        took = time.perf_counter() - start
        size = max(1, min(2 * size, MAX_CHUNK, int(size * TURN_SECONDS / took)))
        time.sleep(took / 10)  # SQLite has no queue for its lock: those who wait only poll
