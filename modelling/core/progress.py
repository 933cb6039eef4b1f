"""Telling how far long work has come."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

T = TypeVar("T")
Sliced = TypeVar("Sliced", bound=Any)  # a list or an array
Progress = Callable[[int, int], None]  # done, total; may raise to cancel


def no_progress(done: int, total: int) -> None:
    pass


def reporting(values: Iterable[T], total: int, progress: Progress) -> Iterator[T]:
    for done, value in enumerate(values):
        progress(done, total)
        yield value


def in_chunks(values: Sliced, size: int, progress: Progress = no_progress) -> Iterator[Sliced]:
    for start in range(0, len(values), size):
        progress(start, len(values))
        yield values[start : start + size]
