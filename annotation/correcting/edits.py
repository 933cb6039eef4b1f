"""What a person can do to a table's cells. Each function returns a new table, and counts from 0."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from itertools import product
from typing import TypeVar

from msgspec.structs import replace
from rapidfuzz.distance import Indel, Postfix, Prefix

from annotation.formats.base import limits
from modelling.core.errors import UserError
from modelling.core.tables import Doubt, Image, Piece, Script, Span, Table

Place = tuple[int, int]
Mark = TypeVar("Mark", Script, Image, Doubt)


def width(table: Table) -> int:
    return len(table.rows[0]) if table.rows else 0


def set_cell(table: Table, row: int, column: int, text: str) -> Table:
    """Whoever has typed a cell has checked it, so it is no longer in doubt."""
    _require_cell(table, row, column)
    table, place = deepcopy(table), (row, column)
    table.scripts = _retyped(table.scripts, lambda s: _place(s) == place, table.rows[row][column], text)
    table.doubtful = [doubt for doubt in table.doubtful if _place(doubt) != place]
    table.rows[row][column] = text
    return table


def set_heading(table: Table, label: str, caption: str) -> Table:
    scripts = _retyped(table.scripts, lambda script: script.place == "caption", table.caption, caption)
    doubtful = [doubt for doubt in table.doubtful if doubt.row >= 0 or table.notes]  # it may be of a note
    return replace(table, label=label, caption=caption, scripts=scripts, doubtful=doubtful)


def set_notes(table: Table, notes: list[str]) -> Table:
    """Each is taken for the old note that it is most like, whose scripts it keeps."""
    scripts = [script for script in table.scripts if script.place != "note"]
    for row, note in enumerate(notes if table.notes else ()):
        old = max(
            range(len(table.notes)), key=lambda number: Indel.normalized_similarity(table.notes[number], note)
        )
        own = [replace(s, row=row) for s in table.scripts if (s.place, s.row) == ("note", old)]
        scripts += _retyped(own, lambda script: True, table.notes[old], note)
    doubtful = [doubt for doubt in table.doubtful if doubt.row >= 0]
    return replace(table, notes=notes, scripts=scripts, doubtful=doubtful)


def set_header_rows(table: Table, count: int) -> Table:
    if count > len(table.rows):
        raise UserError(f"The table has no row {count}.")
    return replace(table, header_rows=count, later_headers=[r for r in table.later_headers if r >= count])


def set_span(table: Table, span: Span) -> Table:
    """The text of the cells that it comes to cover is added to its own."""
    origin = span.row, span.column
    _require_cell(table, *origin)
    if span.row + span.rows > len(table.rows) or span.column + span.columns > width(table):
        raise UserError("The cell would reach past the table's edge.")
    covered = _covered(span)
    inside = set(covered)
    apart = [other for other in table.spans if inside.isdisjoint(_covered(other))]
    for other in set(table.spans) - set(apart):
        if (other.row, other.column) != origin and not inside.issuperset(_covered(other)):
            raise UserError("The cell would cover part of another merged cell.")
    return replace(_gathered(table, dict.fromkeys(covered[1:], origin)), spans=_merging([*apart, span]))


def add_row(table: Table, after: int) -> Table:
    if not width(table):
        return replace(table, rows=[[""]])
    _require_row(table, after)
    limits.check_grid(len(table.rows) + 1, width(table))
    return _take(table, [*range(after + 1), None, *range(after + 1, len(table.rows))])


def drop_row(table: Table, row: int) -> Table:
    _require_row(table, row)
    if len(table.rows) == 1:
        raise UserError("That is its only row. Exclude the table instead.")
    return _take(table, [other for other in range(len(table.rows)) if other != row])


def join_row(table: Table, row: int) -> Table:
    """For a row that is only the wrapped end of the one above."""
    _require_row(table, row)
    if not row:
        raise UserError("There is nothing before it to join it to.")
    origins = _origins(table)
    own = [(row, column) for column in range(width(table)) if (row, column) not in origins]
    above = {place: origins.get((row - 1, place[1]), (row - 1, place[1])) for place in own}
    return drop_row(_gathered(table, above), row)


def add_column(table: Table, after: int) -> Table:
    _require_column(table, after)
    limits.check_grid(len(table.rows), width(table) + 1)
    turned = _take(_transposed(table), [*range(after + 1), None, *range(after + 1, width(table))])
    return _turned_back(turned, table, lambda edges: [*edges[: after + 2], *edges[after + 1 :]])


def join_column(table: Table, column: int) -> Table:
    _require_column(table, column)
    turned = join_row(_transposed(table), column)
    return _turned_back(turned, table, lambda edges: [*edges[:column], *edges[column + 1 :]])


def split(table: Table, row: int, *, repeat_header: bool) -> tuple[Table, Table]:
    """The second table begins with `row`. Both keep the notes, which either may refer to."""
    _require_row(table, row)
    if row <= max(table.header_rows - 1, 0) or (row == table.header_rows and repeat_header):
        raise UserError("A table can be split only below its header and first row.")
    first, second = _take(table, range(row)), _take(table, range(row, len(table.rows)))
    while second.header_rows in second.later_headers:
        second = set_header_rows(second, second.header_rows + 1)
    if repeat_header and not second.header_rows and (header := _header_over(table, row)):
        second = _stacked(replace(_take(table, header), printed=[]), _bare(second))
        second = set_header_rows(second, len(header))
    for part in (first, second):
        part.pages = sorted({piece.page for piece in part.printed} - {0}) or part.pages
    return first, second


def join(first: Table, second: Table) -> Table:
    """A header that only repeats is dropped. Any other, and another caption, stay as rows."""
    if not (width(first) and width(second)):
        raise UserError("One of the two has no cells.")
    limits.check_grid(len(first.rows) + len(second.rows) + 1, max(width(first), width(second)))
    count = second.header_rows
    if 0 < count < len(second.rows) and second.rows[:count] == first.rows[: first.header_rows]:
        second = _take(second, range(count, len(second.rows)))
    if second.caption not in ("", first.caption):
        scripts = [replace(script, place="cell") for script in second.scripts if script.place == "caption"]
        title = Table(
            rows=[[second.caption]], scripts=scripts, spans=_merging([Span(0, 0, 1, width(second))])
        )
        first = _stacked(first, _widened(title, width(second)))
    return _stacked(first, replace(second, scripts=[s for s in second.scripts if s.place != "caption"]))


def _require_row(table: Table, row: int) -> None:
    if row >= len(table.rows):
        raise UserError(f"The table has no row {row + 1}.")


def _require_column(table: Table, column: int) -> None:
    if column >= width(table):
        raise UserError(f"The table has no column {column + 1}.")


def _require_cell(table: Table, row: int, column: int) -> None:
    _require_row(table, row)
    _require_column(table, column)
    if origin := _origins(table).get((row, column)):
        raise UserError(f"That is part of the merged cell in row {origin[0] + 1}, column {origin[1] + 1}.")


def _covered(span: Span) -> list[Place]:
    return list(
        product(range(span.row, span.row + span.rows), range(span.column, span.column + span.columns))
    )


def _origins(table: Table) -> dict[Place, Place]:
    """For each place that a merged cell covers, the one where its text stands."""
    return {place: (span.row, span.column) for span in table.spans for place in _covered(span)[1:]}


def _merging(spans: list[Span]) -> list[Span]:
    return sorted((s for s in spans if s.rows * s.columns > 1), key=lambda span: (span.row, span.column))


def _place(mark: Script | Image | Doubt) -> Place | None:
    """None for what belongs to the caption or the notes."""
    in_cell = mark.place == "cell" if isinstance(mark, Script) else mark.row >= 0
    return (mark.row, mark.column) if in_cell else None


def _with_marks_moved(table: Table, to: Callable[[Place], Place | None]) -> Table:
    """Scripts, images and doubts follow their cells, and go with those that have no new place."""

    def moved(marks: list[Mark]) -> list[Mark]:
        kept = []
        for mark in marks:
            if (old := _place(mark)) is None:
                kept.append(mark)
            elif new := to(old):
                kept.append(replace(mark, row=new[0], column=new[1]))
        return kept

    return replace(
        table, scripts=moved(table.scripts), images=moved(table.images), doubtful=moved(table.doubtful)
    )


def _retyped(scripts: list[Script], is_own: Callable[[Script], bool], old: str, new: str) -> list[Script]:
    """Scripts stay on what was not retyped, and on what was retyped within them."""
    start = Prefix.similarity(old, new)
    end = len(old) - Postfix.similarity(old[start:], new[start:])
    shift, kept = len(new) - len(old), []
    for script in scripts:
        if not is_own(script) or script.end <= start:
            kept.append(script)
        elif script.start >= end:
            kept.append(replace(script, start=script.start + shift, end=script.end + shift))
        elif script.start <= start and end <= script.end and script.end + shift > script.start:
            kept.append(replace(script, end=script.end + shift))
    return kept


def _gathered(table: Table, targets: dict[Place, Place]) -> Table:
    """Each of these cells is emptied onto the end of its target."""
    table, offsets = deepcopy(table), {}
    for (row, column), (to_row, to_column) in targets.items():
        start, rest = table.rows[to_row][to_column], table.rows[row][column]
        broken_word = len(start) > 1 and start.endswith("-") and rest[:1].isalpha()
        start += " " if start and rest and not broken_word else ""
        offsets[row, column] = len(start)
        table.rows[to_row][to_column], table.rows[row][column] = start + rest, ""
    shifts = [offsets.get(_place(script) or (-1, -1), 0) for script in table.scripts]
    table.scripts = [
        replace(script, start=script.start + shift, end=script.end + shift)
        for script, shift in zip(table.scripts, shifts, strict=True)
    ]
    return _with_marks_moved(table, lambda place: targets.get(place, place))


def _take(table: Table, chosen: Sequence[int | None]) -> Table:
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
        spans=_merging(spans),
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


def _header_over(table: Table, row: int) -> list[int]:
    header = [max((later for later in table.later_headers if later < row), default=-1)]
    while header[0] - 1 in table.later_headers:
        header.insert(0, header[0] - 1)
    return header if header[0] >= 0 else list(range(table.header_rows))


def _bare(table: Table) -> Table:
    """Only its cells."""
    scripts, doubtful = list(filter(_place, table.scripts)), list(filter(_place, table.doubtful))
    return replace(table, caption="", notes=[], scripts=scripts, doubtful=doubtful)


def _widened(table: Table, columns: int) -> Table:
    return replace(table, rows=[row + [""] * (columns - len(row)) for row in table.rows])


def _stacked(top: Table, bottom: Table) -> Table:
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
        rows=_widened(top, columns).rows + _widened(bottom, columns).rows,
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


def _transposed(table: Table) -> Table:
    return replace(
        _with_marks_moved(table, lambda place: (place[1], place[0])),
        rows=[list(column) for column in zip(*table.rows, strict=True)],
        spans=_merging([Span(span.column, span.row, span.columns, span.rows) for span in table.spans]),
    )


def _turned_back(turned: Table, table: Table, edges: Callable[[list[int]], list[int]]) -> Table:
    """With what `table` says of its rows."""
    printed = [replace(piece, column_edges=edges(piece.column_edges)) for piece in table.printed]
    return replace(
        _transposed(turned), header_rows=table.header_rows, later_headers=table.later_headers, printed=printed
    )
