"""Moving a table's cells, so that their merges, scripts, images, doubts and print go with them."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from itertools import product
from typing import TypeVar

from msgspec.structs import replace

from modelling.core.tables import Doubt, Image, Piece, Script, Span, Table

Place = tuple[int, int]
Mark = TypeVar("Mark", Script, Image, Doubt)


def width(table: Table) -> int:
    return len(table.rows[0]) if table.rows else 0


def covered_by(span: Span) -> list[Place]:
    return list(
        product(range(span.row, span.row + span.rows), range(span.column, span.column + span.columns))
    )


def origins_of(table: Table) -> dict[Place, Place]:
    """For each place that a merged cell covers, the one where its text stands."""
    return {place: (span.row, span.column) for span in table.spans for place in covered_by(span)[1:]}


def merging(spans: list[Span]) -> list[Span]:
    return sorted((s for s in spans if s.rows * s.columns > 1), key=lambda span: (span.row, span.column))


def place_of(mark: Script | Image | Doubt) -> Place | None:
    """None for what belongs to the caption or the notes."""
    in_cell = mark.place == "cell" if isinstance(mark, Script) else mark.row >= 0
    return (mark.row, mark.column) if in_cell else None


def _with_marks_moved(table: Table, to: Callable[[Place], Place | None]) -> Table:
    """Scripts, images and doubts follow their cells, and go with those that have no new place."""

    def moved(marks: list[Mark]) -> list[Mark]:
        kept = []
        for mark in marks:
            if (old := place_of(mark)) is None:
                kept.append(mark)
            elif new := to(old):
                kept.append(replace(mark, row=new[0], column=new[1]))
        return kept

    return replace(
        table, scripts=moved(table.scripts), images=moved(table.images), doubtful=moved(table.doubtful)
    )


def gathered(table: Table, targets: dict[Place, Place]) -> Table:
    """Each of these cells is emptied onto the end of its target."""
    table, offsets = deepcopy(table), {}
    for (row, column), (to_row, to_column) in targets.items():
        start, rest = table.rows[to_row][to_column], table.rows[row][column]
        broken_word = len(start) > 1 and start.endswith("-") and rest[:1].isalpha()
        start += " " if start and rest and not broken_word else ""
        offsets[row, column] = len(start)
        table.rows[to_row][to_column], table.rows[row][column] = start + rest, ""
    shifts = [offsets.get(place_of(script) or (-1, -1), 0) for script in table.scripts]
    table.scripts = [
        replace(script, start=script.start + shift, end=script.end + shift)
        for script, shift in zip(table.scripts, shifts, strict=True)
    ]
    return _with_marks_moved(table, lambda place: targets.get(place, place))


def take_rows(table: Table, chosen: Sequence[int | None]) -> Table:
    """These rows, in their order; None is an empty one. What is left of a merged cell has its text."""
    new_row = {old: new for new, old in enumerate(chosen) if old is not None}
    rows = [[""] * width(table) if old is None else list(table.rows[old]) for old in chosen]
    spans, origins = [], {}
    for span in table.spans:
        if left := [new_row[row] for row in range(span.row, span.row + span.rows) if row in new_row]:
            spans.append(replace(span, row=left[0], rows=left[-1] - left[0] + 1))
            rows[left[0]][span.column] = table.rows[span.row][span.column]
            origins[span.row, span.column] = left[0], span.column

    def to(place: Place) -> Place | None:
        return origins.get(place) or ((new_row[place[0]], place[1]) if place[0] in new_row else None)

    return replace(
        _with_marks_moved(table, to),
        rows=rows,
        spans=merging(spans),
        header_rows=max((new + 1 for old, new in new_row.items() if old < table.header_rows), default=0),
        later_headers=[new_row[row] for row in table.later_headers if row in new_row],
        printed=[left_over for piece in table.printed if (left_over := _piece_of(piece, new_row))],
    )


def _piece_of(piece: Piece, new_row: dict[int, int]) -> Piece | None:
    """Its picture stays whole. A row that went counts to the one above, and a new one has no height."""
    if not piece.row_edges:
        return piece
    kept = [n for n in range(len(piece.row_edges) - 1) if piece.first_row + n in new_row]
    if not kept:
        return None
    first, edges = new_row[piece.first_row + kept[0]], list[int]()
    for n in kept:
        edges += [piece.row_edges[n]] * (new_row[piece.first_row + n] - first + 1 - len(edges))
    return replace(piece, first_row=first, row_edges=[*edges, piece.row_edges[kept[-1] + 1]])


def widened(table: Table, columns: int) -> Table:
    return replace(table, rows=[row + [""] * (columns - len(row)) for row in table.rows])


def stacked(top: Table, bottom: Table) -> Table:
    down, columns = len(top.rows), max(width(top), width(bottom))
    bottom = _with_marks_moved(bottom, lambda place: (place[0] + down, place[1]))
    notes = top.notes + [note for note in bottom.notes if note not in top.notes]
    scripts = [
        replace(script, row=notes.index(bottom.notes[script.row])) if script.place == "note" else script
        for script in bottom.scripts
        if script.place != "note" or bottom.notes[script.row] not in top.notes
    ]
    headers = [*range(bottom.header_rows), *bottom.later_headers]
    return replace(
        top,
        rows=widened(top, columns).rows + widened(bottom, columns).rows,
        notes=notes,
        spans=top.spans + [replace(span, row=span.row + down) for span in bottom.spans],
        later_headers=top.later_headers + [row + down for row in headers],
        scripts=top.scripts + scripts,
        images=top.images + bottom.images,
        mentions=list(dict.fromkeys(top.mentions + bottom.mentions)),
        read_by="ocr" if bottom.read_by == "ocr" else top.read_by,
        pages=sorted({*top.pages, *bottom.pages}),
        doubtful=top.doubtful + bottom.doubtful,
        printed=top.printed + [replace(piece, first_row=piece.first_row + down) for piece in bottom.printed],
    )


def transposed(table: Table) -> Table:
    return replace(
        _with_marks_moved(table, lambda place: (place[1], place[0])),
        rows=[list(column) for column in zip(*table.rows, strict=True)],
        spans=merging([Span(span.column, span.row, span.columns, span.rows) for span in table.spans]),
    )


def turned_back(turned: Table, table: Table, edges: Callable[[list[int]], list[int]]) -> Table:
    """With what `table` says of its rows."""
    printed = [replace(piece, column_edges=edges(piece.column_edges)) for piece in table.printed]
    return replace(
        transposed(turned), header_rows=table.header_rows, later_headers=table.later_headers, printed=printed
    )
