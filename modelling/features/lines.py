"""A table as the models read it, whichever reader it came from.

Fold files keep the label, caption and notes in the grid, among empty rows. Patent readers set them apart.
"""

from collections.abc import Iterator
from itertools import islice

from modelling.core.tables import Table

OUTSIDE = -1  # the row number of a caption or a note
Line = tuple[int, list[str]]


def lines(table: Table) -> Iterator[Line]:
    """The heading, the rows that hold text, and the notes, each with its row number."""
    padding = [""] * (len(table.rows[0]) - 1) if table.rows else []
    heading = f"{table.label} {table.caption}".strip()
    yield OUTSIDE, [heading, *padding]
    for number, row in enumerate(table.rows):
        if any(row) and "".join(row) != heading:
            yield number, row
    for note in table.notes:
        yield OUTSIDE, [note, *padding]


def first_rows(table: Table, count: int) -> list[list[str]]:
    """The paper's view: the heading is the first cell of the first row."""
    return [row for _, row in islice(lines(table), count)]
