"""Puts a table together from its fragments."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from msgspec.structs import replace
from rapidfuzz import fuzz

from annotation.formats.base.drafts import Draft
from annotation.formats.base.grid import Cell, renumber
from annotation.formats.base.text import Text
from annotation.formats.pdf import checks
from annotation.formats.pdf.fragments import Fragment, ReadCell, Reading
from annotation.formats.pdf.labels import same_label
from annotation.formats.pdf.wording import is_value, run_on
from modelling.core.tables import Image, Piece, Table

Row = list[ReadCell]


def continues(table: Sequence[Fragment], fragment: Fragment, adjacent: bool) -> bool:
    """`adjacent` says that no text stands between them."""
    first, last = table[0], table[-1]
    if not (last.cells and fragment.cells):
        return fragment.continued and adjacent
    if fragment.label and first.label and not same_label(first.label, fragment.label):
        return False
    near = 0 <= fragment.piece.page - last.piece.page <= 1
    if fragment.continued:
        return near
    if not (adjacent and near and fragment.opens) or (last.closed and not fragment.weak):
        return False
    if fragment.label and not first.label:
        return False
    if fragment.caption and fuzz.ratio(fragment.caption.plain, first.caption.plain) < 85:
        return False
    if _repeated_rows(_rows(first), fragment):
        return True
    return (
        _same_columns(last.piece, fragment.piece, last.boxed)
        and last.boxed == fragment.boxed
        and not _has_own_header(last, fragment)
    )


def _rows(fragment: Fragment) -> list[Row]:
    return [list(row) for _, row in groupby(fragment.cells, lambda cell: cell.row)]


def _shares(piece: Piece) -> list[float]:
    start, end = piece.column_edges[0], piece.column_edges[-1]
    return [(edge - start) / max(end - start, 1) for edge in piece.column_edges]


def _same_columns(first: Piece, second: Piece, boxed: bool) -> bool:
    edges, others = sorted((_shares(first), _shares(second)), key=len)
    if len(edges) == len(others):
        return all(abs(a - b) < 0.15 for a, b in zip(edges, others, strict=True))
    # Merged or empty cells may hide an edge on one of the pages.
    return len(edges) > 2 and all(min(abs(a - b) for b in others) < (0.012 if boxed else 0.05) for a in edges)


def _has_own_header(last: Fragment, fragment: Fragment) -> bool:
    """Words over columns of values."""
    rows = _rows(fragment)
    if fragment.header_end:
        return True
    valued = {cell.column for cell in _rows(last)[-1] if is_value(cell.text)}
    valued &= {cell.column for cell in rows[-1] if is_value(cell.text)}
    over = [cell for cell in rows[0] if cell.column in valued]
    return (
        bool(over)
        and all(len(cell.text.plain) > 3 and cell.text.plain[0].isalpha() for cell in over)
        and not any(cell.text.images for cell in rows[0])
    )


def _repeated_rows(header: Sequence[Row], fragment: Fragment) -> int:
    """How many of the fragment's first rows are the table's first rows again."""
    count = 0
    for row, again in zip(header[:8], _rows(fragment), strict=False):
        if any(cell.text.images for cell in row) and count:
            break
        texts = ["".join(cell.text.plain for cell in cells).replace(" ", "") for cells in (row, again)]
        digits = ["".join(filter(str.isdigit, text)) for text in texts]
        worded = not any(is_value(cell.text) for cell in row) and (
            not fragment.header_end or count < fragment.header_end
        )
        if texts[0] != texts[1] and not (
            worded
            and fuzz.ratio(*texts) > 88
            and fuzz.ratio(*digits) > 75
            and count < (fragment.header_end or 1)
        ):
            break
        if (
            count
            and not worded
            and count >= (fragment.header_end or 0)
            and not any(c.rows > 1 or c.columns > 1 for c in header[count - 1])
        ):
            break
        count += 1
    return count


def _onto(cells: Sequence[ReadCell], piece: Piece, widest: Piece) -> Piece:
    """Moves the cells into the columns of the table's widest piece, and returns their piece with those."""
    own, shared = _shares(piece), _shares(widest)
    if len(own) == len(shared):
        return piece
    places = [0]
    for number, edge in enumerate(own[1:-1], 1):
        free = range(places[-1] + 1, len(shared) - len(own) + number + 1)
        places.append(min(free, key=lambda n: abs(shared[n] - edge)))
    places.append(len(shared) - 1)
    for cell in cells:
        cell.column, cell.columns = (
            places[cell.column],
            places[cell.column + cell.columns] - places[cell.column],
        )
    start, end = piece.column_edges[0], piece.column_edges[-1]
    return replace(piece, column_edges=[round(start + share * (end - start)) for share in shared])


def _is_rest_of(above: Row, row: Row) -> bool:
    """Whether a page's first row is the rest of the last row of the page before."""
    upper = {cell.column: cell for cell in above}
    if row[0].column == 0 or 0 not in upper or any(cell.rows > 1 for cell in (*row, *above)):
        return False
    return not any(
        cell.column in upper
        and (is_value(upper[cell.column].text) or (cell.text.images and upper[cell.column].text.images))
        for cell in row
    )


class Stack:
    """Fragments set under one another, in the columns of the widest."""

    def __init__(self, fragments: Sequence[Fragment]) -> None:
        self.widest = max(
            (fragment.piece for fragment in fragments), key=lambda piece: len(piece.column_edges)
        )
        self.cells: list[ReadCell] = []
        self.pieces: list[Piece] = []
        self.later_headers: list[int] = []
        self.header: list[Row] = []  # the rows that the next fragment may repeat
        self.last: Fragment | None = None
        self.height = 0
        for fragment in fragments:
            if fragment.cells:
                self._add_grid(fragment)
            else:
                self._add_picture(fragment.piece)
        self.cells.sort(key=lambda cell: (cell.row, cell.column))

    def _add_picture(self, piece: Piece) -> None:
        width = max(len(self.widest.column_edges) - 1, 1)
        self.cells.append(ReadCell(Text(images=(piece.digest,)), self.height, columns=width))
        self.pieces.append(replace(piece, first_row=self.height, row_edges=[0, piece.height]))
        self.height += 1

    def _add_grid(self, fragment: Fragment) -> None:
        rows, repeated = _rows(fragment), _repeated_rows(self.header, fragment)
        new_block = not repeated and self.last is not None and _has_own_header(self.last, fragment)
        piece = fragment.piece if new_block else _onto(fragment.cells, fragment.piece, self.widest)
        starts = [row for row in fragment.later_headers if row - 1 not in fragment.later_headers]
        if starts or new_block or not self.last:
            self.header = [row for row in rows if row[0].row >= max(starts, default=0)]
        self.last = fragment
        if not (rows := rows[repeated:]):
            self.pieces.append(replace(piece, first_row=self.height, row_edges=[]))
            return
        skipped, start = rows[0][0].row, self.height
        if fragment.boxed and not new_block and self._finish_last_row(rows[0]):
            rows, start = rows[1:], start - 1
        moved = [replace(cell, row=cell.row - skipped + start) for row in rows for cell in row]
        self.cells += moved
        self.height = max([self.height, *(cell.row + cell.rows for cell in moved)])
        self.later_headers += range(start, start + (fragment.header_end or 1)) if new_block else ()
        self.later_headers += [row - skipped + start for row in fragment.later_headers]
        self.pieces.append(replace(piece, first_row=start, row_edges=piece.row_edges[skipped:]))

    def _finish_last_row(self, row: Row) -> bool:
        above = {cell.column: cell for cell in self.cells if cell.row + cell.rows == self.height}
        if not _is_rest_of(list(above.values()), row):
            return False
        for cell in row:
            if upper := above.get(cell.column):
                upper.text = run_on([upper.text, cell.text])
            else:
                self.cells.append(replace(cell, row=self.height - 1))
        return True


def assemble(fragments: Sequence[Fragment], id: str) -> Reading:
    first, stack = fragments[0], Stack(fragments)
    by_ocr = any(fragment.by_ocr for fragment in fragments)
    if by_ocr:
        checks.check_columns(stack.cells)
    table = Draft(
        id=id,
        cells=list[Cell](stack.cells),
        label=next((fragment.label for fragment in fragments if fragment.label), ""),
        caption=first.caption,
        notes=list({note.plain: note for fragment in fragments for note in fragment.notes}.values()),
        header_end=first.header_end if first.cells else 0,
    ).build()
    table.read_by = "ocr" if by_ocr else "text"
    table.pages = sorted({piece.page for piece in stack.pieces} - {0})
    _locate(table, stack.cells, stack.pieces, stack.later_headers)
    if first.header_end is None:  # a guess, and a row with a drawing is no header
        table.header_rows = min([table.header_rows, *(image.row for image in table.images)])
    table.images = [
        Image(image.row, image.column, f"{image.name[:16]}.png", image.name) for image in table.images
    ]
    named = {image.digest for image in table.images} | {piece.digest for piece in stack.pieces}
    return Reading(
        table,
        {
            digest: data
            for fragment in fragments
            for digest, data in fragment.files.items()
            if digest in named
        },
    )


def _locate(table: Table, cells: Sequence[ReadCell], pieces: Sequence[Piece], later: Sequence[int]) -> None:
    """Edges and later headers, by the rows and columns that are left once the empty ones have gone."""
    cells = [cell for cell in cells if cell.text]
    row_at = renumber({(cell.row, cell.rows) for cell in cells})
    column_at = renumber({(cell.column, cell.columns) for cell in cells})
    table.later_headers = sorted({row_at[row] for row in later if row < len(row_at) - 1})

    def kept(edges: list[int], places: list[int]) -> list[int]:
        starts = [n for n, (a, b) in enumerate(pairwise(places[: len(edges)])) if b > a]
        return [edges[n] for n in starts] + [edges[starts[-1] + 1]] if starts else []

    table.printed = [
        replace(
            piece,
            first_row=row_at[min(piece.first_row, len(row_at) - 1)],
            row_edges=kept(piece.row_edges, row_at[piece.first_row :]),
            column_edges=kept(piece.column_edges, column_at),
        )
        for piece in pieces
    ]
