"""What differs between two aligned texts or tables."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Literal

from msgspec import Struct
from rapidfuzz.distance import Levenshtein

from modelling.core.tables import Table

MOST_REWRAPPED = 5000  # characters in a stretch of changed cells
Marked = list[tuple[str, bool]]  # pieces of a text, and whether each differs


class ComparedCell(Struct, frozen=True):
    row: int
    column: int
    text: str
    stub: str = ""  # the first cell of its row
    place: Literal["cell", "caption", "note"] = "cell"  # a note's number is its `row`

    @property
    def where(self) -> str:
        cell = f"row {self.row + 1}, column {self.column + 1}"
        return {"cell": cell, "caption": "caption", "note": f"note {self.row + 1}"}[self.place]


class Difference(Struct, frozen=True):
    """A cell, caption or note that changed, or that only one of the tables has."""

    a: ComparedCell | None
    b: ComparedCell | None


def marked_words(a: str, b: str) -> tuple[Marked, Marked]:
    left, right = (re.findall(r"\w+\s*|\W\s*", text) for text in (a, b))
    steps = Levenshtein.opcodes([word.strip() for word in left], [word.strip() for word in right])
    return (
        [("".join(left[s.src_start : s.src_end]), s.tag != "equal") for s in steps if s.tag != "insert"],
        [("".join(right[s.dest_start : s.dest_end]), s.tag != "equal") for s in steps if s.tag != "delete"],
    )


def differences(a: Table, b: Table) -> list[Difference]:
    """Caption and notes come first: a change there, such as of a temperature, bears on every cell."""
    return differing_margins(a, b) + differing_cells(a, b)


def differing_margins(a: Table, b: Table) -> list[Difference]:
    """Of the caption and the notes."""
    captions = ([ComparedCell(0, 0, t.caption, place="caption")] if t.caption else [] for t in (a, b))
    notes = (
        [ComparedCell(n, 0, text, place="note") for n, text in enumerate(t.notes) if text] for t in (a, b)
    )
    return [*_compare(*captions), *_compare(*notes)]


def picture_caveat(a: Table, b: Table) -> str:
    """Why the same text doesn't make these the same table; empty if it does."""
    if not all(image.digest for image in a.images + b.images):
        return "Images are missing, and could not be compared"
    if [image.digest for image in a.images] != [image.digest for image in b.images]:
        return "The images are not the same files: compare them by eye"
    return ""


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
                ComparedCell(r, c, text, table.rows[r][0] if c else "")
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


def _compare(left: list[ComparedCell], right: list[ComparedCell]) -> Iterator[Difference]:
    for ours, theirs in _changed(
        [squeezed(cell.text) for cell in left], [squeezed(cell.text) for cell in right]
    ):
        old, new = left[ours.start : ours.stop], right[theirs.start : theirs.stop]
        # Words wrap, but digits that move between cells change the values: 1 and 25 are not 12 and 5.
        text = "".join(cell.text for cell in old + new)
        if (
            old
            and new
            and len(old) != len(new)
            and len(text) < MOST_REWRAPPED
            and any(map(str.isalpha, text))
        ):
            yield from _edited(old, new)
        else:
            yield from (Difference(*cells) for cells in zip_longest(old, new))


def _edited(old: list[ComparedCell], new: list[ComparedCell]) -> Iterator[Difference]:
    """The cells in which characters changed, wherever the text breaks."""
    texts = ["".join(squeezed(cell.text) for cell in side) for side in (old, new)]
    left, right = ([cell for cell in side for _ in squeezed(cell.text)] for side in (old, new))
    edits = Levenshtein.editops(texts[0], texts[1])
    pairs = ((left[min(e.src_pos, len(left) - 1)], right[min(e.dest_pos, len(right) - 1)]) for e in edits)
    return (Difference(*cells) for cells in dict.fromkeys(pairs))


def _changed(a: Sequence[str], b: Sequence[str]) -> Iterator[tuple[range, range]]:
    """The stretches between equal ones."""
    i = j = 0
    for block in Levenshtein.opcodes(a, b).as_matching_blocks():
        if (i, j) != (block.a, block.b):
            yield range(i, block.a), range(j, block.b)
        i, j = block.a + block.size, block.b + block.size


def squeezed(text: str) -> str:
    return "".join(text.split())
