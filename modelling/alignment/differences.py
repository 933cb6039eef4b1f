"""What differs between two aligned texts or tables."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from msgspec import Struct
from rapidfuzz.distance import Levenshtein

from modelling.tables import Table

Marked = list[tuple[str, bool]]  # pieces of a text, and whether each differs


class Cell(Struct, frozen=True):
    row: int
    column: int
    text: str
    stub: str = ""  # the first cell of its row


class Difference(Struct, frozen=True):
    """A cell that changed, or that only one of the tables has."""

    a: Cell | None
    b: Cell | None


def marked_words(a: str, b: str) -> tuple[Marked, Marked]:
    left, right = (re.findall(r"\w+\s*|\W\s*", text) for text in (a, b))
    steps = Levenshtein.opcodes([word.strip() for word in left], [word.strip() for word in right])
    return (
        [("".join(left[s.src_start : s.src_end]), s.tag != "equal") for s in steps if s.tag != "insert"],
        [("".join(right[s.dest_start : s.dest_end]), s.tag != "equal") for s in steps if s.tag != "delete"],
    )


def differing_cells(a: Table, b: Table) -> list[Difference]:
    """Spacing, and text that merely wraps onto another row or cell, are no difference."""
    found: list[Difference] = []
    same_columns = [len(row) for row in a.rows[:1]] == [len(row) for row in b.rows[:1]]
    keys = (
        [squeezed("\0".join(row if same_columns else filter(None, row))) for row in t.rows] for t in (a, b)
    )
    for rows in _changed(*keys):
        left, right = (
            [
                Cell(r, c, text, table.rows[r][0] if c else "")
                for r in span
                for c, text in enumerate(table.rows[r])
                if text
            ]
            for table, span in zip((a, b), rows, strict=True)
        )
        if same_columns:
            for column in {cell.column for cell in left + right}:
                found += _compare(
                    *([cell for cell in side if cell.column == column] for side in (left, right))
                )
        else:
            found += _compare(left, right)
    return sorted(found, key=lambda pair: [(cell.row, cell.column) for cell in (pair.a, pair.b) if cell])


def _compare(left: list[Cell], right: list[Cell]) -> Iterator[Difference]:
    for ours, theirs in _changed(
        [squeezed(cell.text) for cell in left], [squeezed(cell.text) for cell in right]
    ):
        old, new = left[ours.start : ours.stop], right[theirs.start : theirs.stop]
        # Digits that move between cells change the values: 1 and 25 are not 12 and 5.
        rewrapped = squeezed("".join(c.text for c in old)) == squeezed("".join(c.text for c in new))
        if not rewrapped or not any(map(str.isalpha, "".join(cell.text for cell in old))):
            yield from (Difference(*cells) for cells in zip_longest(old, new))


def _changed(a: Sequence[str], b: Sequence[str]) -> Iterator[tuple[range, range]]:
    """The stretches between equal ones."""
    i = j = 0
    for block in Levenshtein.opcodes(a, b).as_matching_blocks():
        if (i, j) != (block.a, block.b):
            yield range(i, block.a), range(j, block.b)
        i, j = block.a + block.size, block.b + block.size


def squeezed(text: str) -> str:
    return "".join(text.split())
