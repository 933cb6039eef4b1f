"""A table as a set of hashed features, in several views. They depend on nothing else, so they can be cached.

Raise `VERSION` with any change to what this module, or one that it imports, makes of a table.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import chain, pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from modelling.core.tables import Table
from modelling.features.anatomy import Anatomy, PlacedText, anatomy, pieces
from modelling.features.concepts import subjects
from modelling.features.lines import OUTSIDE
from modelling.features.values import ZEROS, column_traits, magnitude, number_sizes, shape

VERSION = 5
VIEW_SHIFT = 27
Features = NDArray[np.uint32]  # sorted and distinct; the top five bits number the view
Codes = tuple[int, ...]
TOP_ROWS = 4
NEAR_ROWS = 12
NOWHERE = PlacedText(OUTSIDE, 0, "")


class View(IntEnum):
    """The head is the title with the headers."""

    WORDS = 0
    TOP_WORDS = 1  # of the head and the first rows
    TITLE_WORDS = 2
    HEADER_WORDS = 3  # read down each column, since headers wrap
    STUB_WORDS = 4  # of the first column
    HEAD_LETTERS = 5
    BODY_LETTERS = 6
    HEAD_SUBJECTS = 7
    BODY_SUBJECTS = 8
    CELLS = 9  # whole, with their digits and case
    SHAPES = 10
    NUMBERS = 11
    COLUMNS = 12
    HEADED_COLUMNS = 13  # a header's words with the type of the values under it
    LAYOUT = 14
    VOCABULARY = 15
    CONTEXT = 16  # the section heading, the paragraph before, and the sentences that mention the table


Found = Iterator[tuple[View, Codes, PlacedText]]


def hashed(names: Iterable[str]) -> Codes:
    return tuple(crc32(name.encode(errors="replace")) >> (32 - VIEW_SHIFT) for name in names)


def folded(text: str) -> str:
    return text.lower().translate(ZEROS)


@lru_cache(maxsize=1 << 13)
def words(text: str) -> Codes:
    """Single and in pairs."""
    found = folded(text).split()
    return hashed([*found, *map(" ".join, pairwise(["^", *found, "$"]))])


@lru_cache(maxsize=1 << 13)
def letters(word: str) -> Codes:
    word = f" {word[:30]} "
    return hashed(word[start : start + size] for size in (3, 4, 5) for start in range(len(word) - size + 1))


def distinct(cells: Iterable[PlacedText]) -> dict[str, PlacedText]:
    """The first cell with each folded text."""
    return {folded(cell.text): cell for cell in reversed(list(cells))}


def text_features(parts: Anatomy) -> Found:
    head = [*parts.title, *chain(*parts.headers)]
    body = [*chain(*parts.body), *parts.notes]
    near = [*chain(*parts.body[:NEAR_ROWS])]
    top = [*head, *chain(*parts.body[: max(TOP_ROWS - len(parts.headers), 1)])]
    for view, cells in ((View.WORDS, head + body), (View.TOP_WORDS, top), (View.TITLE_WORDS, parts.title)):
        for text, cell in distinct(cells).items():
            yield view, words(text), cell
    for view, cells in ((View.HEAD_LETTERS, head), (View.BODY_LETTERS, near)):
        for text, cell in distinct(cells).items():
            for word in filter(str.isalpha, set(text.split())):
                yield view, letters(word), cell
    for view, cells in ((View.HEAD_SUBJECTS, head), (View.BODY_SUBJECTS, body)):
        counts: Counter[str] = Counter()
        for text, cell in distinct(cells).items():
            counts.update(found := subjects(text))
            yield (
                view,
                hashed(f"{name} {counts[name]}" for name in found if counts[name] in (1, 2, 4, 8)),
                cell,
            )
    for cell in head + near:
        yield View.CELLS, hashed([cell.text]), cell
        yield View.SHAPES, hashed([shape(cell.text)]), cell
    for cell in near:
        yield View.NUMBERS, hashed(number_sizes(cell.text)), cell
    yield View.VOCABULARY, hashed(parts.vocabulary), NOWHERE


def structure_features(parts: Anatomy, label: str) -> Found:
    columns: dict[int, tuple[list[PlacedText], list[PlacedText]]] = defaultdict(lambda: ([], []))
    for side, rows in enumerate((parts.headers, parts.body)):
        for cell in chain(*rows):
            columns[cell.column][side].append(cell)
    kinds: list[str] = []
    for _, (headers, values) in sorted(columns.items()):
        traits = column_traits([cell.text for cell in values], len(parts.body))
        header = folded(" ".join(cell.text for cell in headers))
        first = (headers or values)[0]
        yield View.COLUMNS, hashed(f"{bool(kinds)} {trait}" for trait in traits), first
        yield View.HEADER_WORDS, words(header), first
        yield View.HEADED_COLUMNS, hashed(f"{word} {traits[0][:8]}" for word in header.split()), first
        if not kinds:
            yield from ((View.STUB_WORDS, words(text), cell) for text, cell in distinct(values).items())
        kinds.append(traits[0])
    numeric = sum(kind.startswith("number") for kind in kinds)
    layout = [
        f"height {magnitude(parts.height)}",
        f"width {len(columns)}",
        f"size {magnitude(parts.height) // 2} {magnitude(len(columns))}",
        f"headers {len(parts.headers)}",
        f"title {magnitude(sum(len(cell.text) for cell in parts.title)) // 2}",
        f"notes {magnitude(sum(len(cell.text) for cell in parts.notes)) // 2}",
        f"numeric {magnitude(numeric)} {magnitude(len(kinds) - numeric)}",
        f"label {re.sub('^Unlabel.*', '', pieces(label)).translate(ZEROS)}",
        *map(" ".join, pairwise(["^", *kinds, "$"])),
    ]
    yield View.LAYOUT, hashed(layout), NOWHERE


def context_features(table: Table) -> Found:
    for text in (table.section[:200], table.before[-500:], *table.mentions[:3]):
        found = folded(pieces(text[:1000]))
        names = [*filter(str.isalpha, found.split()), *(f"about {name}" for name in subjects(found))]
        yield View.CONTEXT, hashed(names), NOWHERE


def located(table: Table) -> Found:
    """The features, each with the cell that it comes from."""
    parts = anatomy(table)
    return chain(text_features(parts), structure_features(parts, table.label), context_features(table))


def featurize(table: Table) -> Features:
    views: dict[View, set[int]] = defaultdict(set)
    for view, codes, _ in located(table):
        views[view].update(codes)
    arrays = [np.fromiter(codes, np.uint32) | np.uint32(view << VIEW_SHIFT) for view, codes in views.items()]
    return np.sort(np.concatenate(arrays))
