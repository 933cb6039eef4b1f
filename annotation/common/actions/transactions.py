"""Long work that shares SQLite's one write lock with people who are labelling."""

import time
from collections.abc import Callable, Iterable
from itertools import count, islice
from typing import TypeVar

from django.db import transaction

T = TypeVar("T")
TURN_SECONDS = 0.05
MAX_CHUNK = 2000
MEASURE_EVERY = 16


def in_short_transactions(values: Iterable[T], write: Callable[[list[T]], object], first: int = 50) -> None:
    """Call `write` on chunks of `values`, each in a transaction sized to last about TURN_SECONDS.

    On a busy machine even a single value may take that long. Smaller chunks then spare nobody any waiting, so
    a turn may last twice as long as that of a single value, which is measured now and then.
    """
    remaining, size, least = iter(values), first, 0.0
    for turn in count(1):
        measuring = turn % MEASURE_EVERY == 0
        chunk = list(islice(remaining, 1 if measuring else size))
        if not chunk:
            return
        with transaction.atomic():
            start = time.perf_counter()
            write(chunk)
        took = time.perf_counter() - start
        least = took if len(chunk) == 1 else min(least, took)
        if not measuring:
            size = max(1, min(2 * size, MAX_CHUNK, int(size * max(TURN_SECONDS, 2 * least) / took)))
        time.sleep(took / 10)  # SQLite has no queue for its lock: those who wait only poll
