"""What a person can do to a table's cells. Each function returns a new table, and counts from 0."""

from collections.abc import Callable
from copy import deepcopy

from msgspec.structs import replace
from rapidfuzz.distance import Indel, Postfix, Prefix

from annotation.correcting.rearranging import (
    covered_by,
    gathered,
    merging,
    origins_of,
    place_of,
    stacked,
    take_rows,
    transposed,
    turned_back,
    widened,
    width,
)
from annotation.formats.base import limits
from modelling.core.errors import UserError
from modelling.core.tables import Script, Span, Table


def set_cell(table: Table, row: int, column: int, text: str) -> Table:
    """Whoever has typed a cell has checked it, so it is no longer in doubt."""
    _require_cell(table, row, column)
    table, place = deepcopy(table), (row, column)
    table.scripts = _retyped(table.scripts, lambda s: place_of(s) == place, table.rows[row][column], text)
    table.doubtful = [doubt for doubt in table.doubtful if place_of(doubt) != place]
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
    covered = covered_by(span)
    inside = set(covered)
    apart = [other for other in table.spans if inside.isdisjoint(covered_by(other))]
    for other in set(table.spans) - set(apart):
        if (other.row, other.column) != origin and not inside.issuperset(covered_by(other)):
            raise UserError("The cell would cover part of another merged cell.")
    return replace(gathered(table, dict.fromkeys(covered[1:], origin)), spans=merging([*apart, span]))


def add_row(table: Table, after: int) -> Table:
    if not width(table):
        return replace(table, rows=[[""]])
    _require_row(table, after)
    limits.check_grid(len(table.rows) + 1, width(table))
    return take_rows(table, [*range(after + 1), None, *range(after + 1, len(table.rows))])


def drop_row(table: Table, row: int) -> Table:
    _require_row(table, row)
    if len(table.rows) == 1:
        raise UserError("That is its only row. Exclude the table instead.")
    return take_rows(table, [other for other in range(len(table.rows)) if other != row])


def join_row(table: Table, row: int) -> Table:
    """For a row that is only the wrapped end of the one above."""
    _require_row(table, row)
    if not row:
        raise UserError("There is nothing before it to join it to.")
    origins = origins_of(table)
    own = [(row, column) for column in range(width(table)) if (row, column) not in origins]
    above = {place: origins.get((row - 1, place[1]), (row - 1, place[1])) for place in own}
    return drop_row(gathered(table, above), row)


def add_column(table: Table, after: int) -> Table:
    _require_column(table, after)
    limits.check_grid(len(table.rows), width(table) + 1)
    turned = take_rows(transposed(table), [*range(after + 1), None, *range(after + 1, width(table))])
    return turned_back(turned, table, lambda edges: [*edges[: after + 2], *edges[after + 1 :]])


def join_column(table: Table, column: int) -> Table:
    _require_column(table, column)
    turned = join_row(transposed(table), column)
    return turned_back(turned, table, lambda edges: [*edges[:column], *edges[column + 1 :]])


def split(table: Table, row: int, *, repeat_header: bool) -> tuple[Table, Table]:
    """The second table begins with `row`. Both keep the notes, which either may refer to."""
    _require_row(table, row)
    if row <= max(table.header_rows - 1, 0) or (row == table.header_rows and repeat_header):
        raise UserError("A table can be split only below its header and first row.")
    first, second = take_rows(table, range(row)), take_rows(table, range(row, len(table.rows)))
    while second.header_rows in second.later_headers:
        second = set_header_rows(second, second.header_rows + 1)
    if repeat_header and not second.header_rows and (header := _header_over(table, row)):
        second = stacked(replace(take_rows(table, header), printed=[]), _bare(second))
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
    if 0 < count < len(second.rows) and _header_of(second) == _header_of(first):
        second = take_rows(second, range(count, len(second.rows)))
    if second.caption not in ("", first.caption):
        scripts = [replace(script, place="cell") for script in second.scripts if script.place == "caption"]
        title = Table(rows=[[second.caption]], scripts=scripts, spans=merging([Span(0, 0, 1, width(second))]))
        first = stacked(first, widened(title, width(second)))
    return stacked(first, replace(second, scripts=[s for s in second.scripts if s.place != "caption"]))


def _require_row(table: Table, row: int) -> None:
    if row >= len(table.rows):
        raise UserError(f"The table has no row {row + 1}.")


def _require_column(table: Table, column: int) -> None:
    if column >= width(table):
        raise UserError(f"The table has no column {column + 1}.")


def _require_cell(table: Table, row: int, column: int) -> None:
    _require_row(table, row)
    _require_column(table, column)
    if origin := origins_of(table).get((row, column)):
        raise UserError(f"That is part of the merged cell in row {origin[0] + 1}, column {origin[1] + 1}.")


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


def _header_of(table: Table) -> tuple[list[list[str]], list[tuple[int, int, str]]]:
    """With its drawings: the same headings may stand under another scaffold."""
    drawings = [(i.row, i.column, i.digest or i.name) for i in table.images if 0 <= i.row < table.header_rows]
    return table.rows[: table.header_rows], drawings


def _header_over(table: Table, row: int) -> list[int]:
    header = [max((later for later in table.later_headers if later < row), default=-1)]
    while header[0] - 1 in table.later_headers:
        header.insert(0, header[0] - 1)
    return header if header[0] >= 0 else list(range(table.header_rows))


def _bare(table: Table) -> Table:
    """Only its cells."""
    scripts, doubtful = list(filter(place_of, table.scripts)), list(filter(place_of, table.doubtful))
    return replace(table, caption="", notes=[], scripts=scripts, doubtful=doubtful)
