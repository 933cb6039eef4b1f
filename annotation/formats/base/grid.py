"""From cells with spans to a rectangular table."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain

from msgspec import Struct

from annotation.formats.base import limits
from annotation.formats.base.text import EMPTY, Text, join
from modelling.core.tables import Doubt, Image, Script, Span, Table

# Controls, a soft hyphen, a reversal of direction, a font's private signs, and the mark of a lost character.
UNREADABLE = re.compile("[\x01-\x1f\x7f-\x9f\xad\u202e\ue000-\uf8ff\ufffc\ufffd]|&[A-Za-z]{2,}\\d*;")
UNKNOWN_CHARACTER = "It holds a character whose meaning is not known."


class Cell(Struct, gc=False):
    text: Text
    row: int = 0
    column: int = 0
    rows: int = 1
    columns: int = 1


def flow(rows: Iterable[Iterable[Cell]]) -> list[Cell]:
    """Gives each cell the first position not covered from above, at or after its own `column`."""
    cells: list[Cell] = []
    taken: dict[int, int] = {}  # by column, the last row that a cell from above covers
    number = width = 0
    for number, row in enumerate(rows):
        column = 0
        for cell in row:
            if cell.column > column:
                column = cell.column
            while taken and taken.get(column, -1) >= number:
                column += 1
            cell.row, cell.column = number, column
            if cell.rows != 1 or cell.columns != 1:
                limits.check_grid(1, column + cell.columns)
                # As in a browser, a span that runs into a cell from above still takes all its room.
                room = range(column, column + max(cell.columns, 1))
                blocked = (place for place in (room if taken else ()) if taken.get(place, -1) >= number)
                cell.rows, cell.columns = max(cell.rows, 1), next(blocked, room.stop) - column
                for place in room if cell.rows > 1 else ():
                    taken[place] = max(taken.get(place, -1), number + cell.rows - 1)
                column = room.stop
            else:
                column += 1
            cells.append(cell)
        if column > width or number % 64 == 0:
            limits.check_grid(number + 1, width := max(width, column))
    for cell in cells if taken else ():
        cell.rows = min(cell.rows, number + 1 - cell.row)
    return cells


def covering(text: Text, beneath: Sequence[Text]) -> Text:
    """A merged cell's text. Word and Excel don't show what the positions that it covers hold."""
    text = join([text, *(Text(images=each.images) for each in beneath)])
    if any(each.plain not in ("", text.plain) for each in beneath):
        return text.doubted("The merged cell covers another value, which was left out.")
    return text


def renumber(extents: set[tuple[int, int]]) -> list[int]:
    """Maps each edge to its place once the rows or columns that no (start, length) needs are gone."""
    needed = [False] * max((start + length for start, length in extents), default=0)
    for start, length in sorted(extents, key=lambda extent: extent[::-1]):
        if not any(needed[start : start + length]):
            needed[start] = True
    return list(accumulate(needed, initial=0))


def build_table(
    cells: Iterable[Cell],
    *,
    id: str,
    label: str = "",
    caption: Text = EMPTY,
    notes: Sequence[Text] = (),
    header_rows: int = 0,
) -> Table:
    """Takes cells that have their positions and don't overlap. Empty rows and columns are left out."""
    cells = [cell for cell in cells if cell.text.plain or cell.text.images or cell.text.doubts]
    down = {(cell.row, cell.rows) for cell in cells}
    across = {(cell.column, cell.columns) for cell in cells}
    limits.check(max(map(sum, across), default=0), limits.CELLS, "cells in a table")
    limits.check(max(map(sum, down), default=0), limits.CELLS, "cells in a table")
    row_at, column_at = renumber(down), renumber(across)
    limits.check_grid(row_at[-1], column_at[-1])
    margins = [caption, *notes]
    notes = [note for note in notes if note.plain]
    table = Table(
        id=id,
        label=label,
        caption=caption.plain,
        notes=[note.plain for note in notes],
        rows=[[""] * column_at[-1] for _ in range(row_at[-1])],
        header_rows=row_at[min(header_rows, len(row_at) - 1)],
        scripts=[Script(*script, place="caption") for script in caption.scripts],
    )
    for cell in cells:
        row, column, text = row_at[cell.row], column_at[cell.column], cell.text
        table.rows[row][column] = text.plain
        if cell.rows > 1 or cell.columns > 1:
            height, width = row_at[cell.row + cell.rows] - row, column_at[cell.column + cell.columns] - column
            if height > 1 or width > 1:
                table.spans.append(Span(row, column, height, width))
        for script in text.scripts:
            table.scripts.append(Script(*script, row, column))
        for name in text.images:
            table.images.append(Image(row, column, name))
    for number, note in enumerate(notes):
        table.scripts += [Script(*script, row=number, place="note") for script in note.scripts]
    # One look at all the text spares most tables a look at each cell.
    whole = "".join(chain((text.plain for text in margins), *table.rows))
    suspect = "&" in whole or not whole.isprintable() or "\ufffc" in whole or "\ufffd" in whole
    table.doubtful = _doubts(-1, 0, margins, suspect) + [
        doubt
        for cell in cells
        if cell.text.doubts or (suspect and UNREADABLE.search(cell.text.plain))
        for doubt in _doubts(row_at[cell.row], column_at[cell.column], [cell.text], suspect)
    ]
    return table


def _doubts(row: int, column: int, texts: Iterable[Text], suspect: bool) -> list[Doubt]:
    reasons: list[str] = []
    for text in texts:
        reasons += text.doubts or ([UNKNOWN_CHARACTER] if suspect and UNREADABLE.search(text.plain) else [])
    return [Doubt(row, column, reason) for reason in dict.fromkeys(reasons)]
