"""From a region to a fragment: its grid, the label and notes around it, and its picture."""

import logging
import re
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from annotation.formats.base.drafts import is_note
from annotation.formats.base.text import Text, join
from annotation.formats.pdf.fragments import Fragment
from annotation.formats.pdf.grids.cells import CellReader, Grid, is_value
from annotation.formats.pdf.grids.finding import Region, is_heavy
from annotation.formats.pdf.grids.ruled import is_chart, read_ruled
from annotation.formats.pdf.grids.spaced import read_spaced
from annotation.formats.pdf.ink.boxes import Box, around
from annotation.formats.pdf.ink.raster import as_png
from annotation.formats.pdf.ink.sheet import Phrase, Sheet
from annotation.formats.pdf.labels import PARAGRAPH_NUMBER, find_label, without_number
from annotation.formats.pdf.text.layout import Line, is_head, is_label, line_of, lines_of, opening, read_line
from annotation.formats.pdf.wording import UNCLEAR, run_on
from modelling.core.tables import Piece

SHOWN_SIZE = 15  # pixels of a letter's height in the picture that is kept
NOTE = re.compile(r"[※＊]|[注備备]\s*[:：\d考注]|\d\) ?\S|\+{1,4} ?[:=a-z]|[A-E] ?[:=]")
AMOUNT = re.compile(r"[-<>≤≥~]? ?\d[\d.,]*(?!\d*[-,][(\[a-z]).{0,16}")
SEQUENCE = re.compile(
    r"<[1-4]\d\d>|SEQUENCE LISTING|(?:\b[acgtun]{10}\b.*){2}|(?:\b[acgt]{3} ){5}"
    r"|\(\w+\) (?:SEQUENCE|LENGTH|TYPE|INFORMATION)"
    r"|(?:(?:Ala|Arg|Asn|Asp|Cys|Gln|Glu|Gly|His|Ile|Leu|Lys|Met|Phe|Pro|Ser|Thr|Trp|Tyr|Val|Xaa) ){4}"
)


class Margins(Struct):
    """The lines over and under a table that belong to it."""

    above: list[Line]  # its label and caption, which a few print under it
    below: list[Line]


class Found(Box, frozen=True, eq=False):
    fragment: Fragment | None = None


def find_margins(sheet: Sheet, box: Box, free: Sequence[Phrase], others: Sequence[Box]) -> Margins:
    size = sheet.size
    beside = [other for other in others if other.across(box) > 0 and other is not box]
    roof = max((other.bottom for other in beside if other.y < box.top), default=0)
    floor = min((other.top for other in beside if other.y > box.bottom), default=sheet.height)
    near = [p for p in free if roof < p.y < floor and box.top - 16 * size < p.y < box.bottom + 30 * size]
    within = lines_of((p for p in near if p.across(box) > -size), size)
    above = _caption_lines(sheet, box, [line for line in within if line.y < box.top])
    below = _note_lines(sheet, box, [line for line in within if line.y > box.bottom])
    # Where nothing stands beside the table, its label and notes may start at the page's margin.
    if not any(
        other.down(box) > 0 and other.across(box) < 0 and other.width > 8 * size for other in (*near, *others)
    ):
        above = above or _caption_lines(sheet, box, lines_of((p for p in near if p.y < box.top), size))
        below = below or _note_lines(sheet, box, lines_of((p for p in near if p.y > box.bottom), size))
    if not any(is_label(sheet, line) for line in above[:1]):
        foot = around([box, *below])
        under = [line for line in within if line.y > foot.bottom]
        above = _caption_under(sheet, foot, under, floor) + above
    return Margins(above, below)


def _caption_under(sheet: Sheet, box: Box, lines: list[Line], floor: int) -> list[Line]:
    """A label is the next table's, unless it is clearly nearer to this one than to what follows."""
    size = sheet.size
    if not lines or (gap := lines[0].top - box.bottom) > 2.2 * size:
        return []
    label = find_label(opening(sheet, lines[0]))
    if not label or label[2]:
        return []
    taken = lines[:1]
    for line in lines[1:6]:
        if line.top - taken[-1].bottom > 0.9 * size or taken[-1].width < 0.8 * box.width:
            break
        taken.append(line)
    following = min([floor, *(line.top for line in lines[len(taken) :])])
    ends_page = following > 0.9 * sheet.height and taken[-1].bottom > 0.75 * sheet.height
    return taken if following - taken[-1].bottom > 1.3 * gap and not ends_page else []


def _caption_lines(sheet: Sheet, box: Box, lines: list[Line]) -> list[Line]:
    size, edge = sheet.size, box.top
    taken: list[Line] = []
    for line in reversed(lines[-6 if sheet.glyphs else -4 :]):
        if edge - line.bottom > (3.2 if taken else 5) * size:
            break
        edge, text = line.top, opening(sheet, line)
        if find_label(text):
            return [line, *taken]
        if PARAGRAPH_NUMBER.fullmatch(text.plain):
            continue  # a picture is a paragraph of its own
        if PARAGRAPH_NUMBER.match(text.plain) and (line.width > 0.7 * sheet.width or taken):
            break
        taken.insert(0, line)
    if not lines or is_head(sheet, last := lines[-1]):
        return []
    centred = (
        abs(last.x - box.x) < 2 * size and last.width < 0.85 * box.width and len(last.runs(3 * size)) == 1
    )
    return [last] if centred and box.top - last.bottom < 2 * size else []


def _note_lines(sheet: Sheet, box: Box, lines: list[Line]) -> list[Line]:
    size, taken = sheet.size, list[Line]()
    for line in lines[:14]:
        gap = line.top - (taken[-1] if taken else box).bottom
        if gap > (1.7 if taken else 2.6) * size:
            break
        text = opening(sheet, line)
        if find_label(text) or PARAGRAPH_NUMBER.match(text.plain):
            break
        small = _is_small(sheet, line) and gap < 1.7 * size
        wraps = bool(taken) and gap < 1.1 * size and taken[-1].right > box.right - 8 * size
        if not (_starts_note(text) or small or wraps):
            break
        taken.append(line)
    return taken


def _is_small(sheet: Sheet, line: Line) -> bool:
    return (
        sheet.size_of(line.phrases) < (0.92 if sheet.glyphs else 0.84) * sheet.size
        and line.width > 8 * sheet.size
    )


def _starts_note(text: Text) -> bool:
    return is_note(text) or bool(NOTE.match(text.plain))


def read_region(
    sheet: Sheet, region: Region, phrases: Sequence[Phrase], margins: Margins, sure: bool
) -> Fragment | None:
    """None if it is no table after all. `sure` says that somebody knows it to be one."""
    inside = [phrase for phrase in phrases if region.holds(phrase)]
    drawings = [
        box for box in sheet.drawings if region.holds(box) and box.width < region.width + 4 * sheet.size
    ]
    reader = CellReader(sheet, sheet.size_of(inside))
    label = next(filter(None, (find_label(opening(sheet, line)) for line in margins.above[:1])), None)
    named = bool(label and label[0])
    if is_chart(region.lattice, inside, drawings, reader.size) if region.lattice else not inside:
        return as_fragment(sheet, region, margins) if named else None
    if not (region.lattice or sure or named):
        if not region.rules and any(box.grown(2 * sheet.size).meets(region) for box in sheet.drawings):
            return None  # the labels of a scheme or a figure
        if _is_sequence(reader, lines_of(inside, reader.size)):
            return None
    try:
        if region.lattice:
            grid = read_ruled(reader, region.lattice, inside, drawings)
        else:
            grid = read_spaced(reader, region, inside, drawings)
    except (IndexError, ValueError):  # one unforeseen layout must not cost a patent its other tables
        logging.getLogger(__name__).exception("A table could not be gridded, and is kept as a picture.")
        return as_fragment(sheet, region, margins)
    if sum(UNCLEAR in cell.text.doubts for cell in grid.cells) >= 0.6 * len(grid.cells):
        return as_fragment(sheet, region, margins) if named else None
    fragment = as_fragment(sheet, region, margins, grid)
    fragment.files |= reader.files
    fragment.by_ocr = reader.by_ocr
    last = region.rules[-1] if len(region.rules) > 1 else None
    fragment.closed = bool(last and last.bottom >= region.bottom and is_heavy(last, sheet))
    fragment.weak = not (
        fragment.label
        or (sure and (region.lattice or region.rules))
        or _stands_alone(grid, region, sheet, sure)
    )
    return fragment


def _is_sequence(reader: CellReader, lines: Sequence[Line]) -> bool:
    """Its lines are read as cells, so that those of a table need no second reading."""
    size = reader.sheet.size
    starts = (
        line_of(*(phrase for phrase in line.phrases if phrase.left < line.left + 26 * size))
        for line in lines[:4]
        if len(line.phrases) > 3 or line.width > 10 * size
    )
    return any(SEQUENCE.search(reader.line(start).text.plain) for start in starts)


def _stands_alone(grid: Grid, region: Region, sheet: Sheet, sure: bool) -> bool:
    """Whether it is a table even without a label: by its rules, three columns, or a column of amounts."""
    cells = [c for c in grid.cells if c.text.images or is_value(c) or any(map(str.isalnum, c.text.plain))]
    cells = [cell for cell in cells if UNCLEAR not in cell.text.doubts]
    if len(cells) < 0.55 * len(grid.cells):
        return False  # the ticks and the legend of a chart
    ticks = sum(
        bool(cell.text.doubts) or not cell.text.plain.strip("1 ") for cell in grid.cells if cell.text.plain
    )
    if not region.lattice and len(region.rules) < 3 and ticks > 0.3 * len(grid.cells):
        return False  # a chart in its frame
    heavy = bool(region.rules) and is_heavy(region.rules[0], sheet)
    rows = Counter(cell.row for cell in cells)
    if sum(count > 1 for count in rows.values()) < 2:
        return heavy and len(region.rules) > 1 and len(rows) > 1
    if region.lattice or len(region.rules) > 1 or heavy or sure:
        return True
    if sum(count > 2 for count in rows.values()) >= max(4, 0.7 * len(rows)):
        return True  # a list has only two columns
    amounts = Counter(
        cell.column for cell in cells if cell.column and (is_value(cell) or AMOUNT.fullmatch(cell.text.plain))
    )
    return max(amounts.values(), default=0) >= max(2, 0.5 * len(rows)) and len(rows) > 2


def as_fragment(sheet: Sheet, box: Box, margins: Margins, grid: Grid | None = None) -> Fragment:
    shown = around([box, *margins.above, *margins.below]).grown(0.6 * sheet.size)
    shown = Box(
        max(shown.left, 0), max(shown.top, 0), min(shown.right, sheet.width), min(shown.bottom, sheet.height)
    )
    scale = min(1, SHOWN_SIZE / sheet.size_of(p for p in sheet.phrases if box.holds(p))) if grid else 1
    digest, picture = as_png(sheet.gray[shown.pixels], scale)
    piece = Piece(
        digest,
        round(shown.width * scale),
        round(shown.height * scale),
        box=sheet.placing.on_page(shown),
        rotation=round((sheet.placing.rotation + 45) % 360 - 45, 1),
        row_edges=[max(round((y - shown.top) * scale), 0) for y in grid.row_edges] if grid else [],
        column_edges=[max(round((x - shown.left) * scale), 0) for x in grid.column_edges] if grid else [],
    )
    fragment = Fragment(cells=[], piece=piece, files={digest: picture}, by_ocr=grid is None)
    if grid:
        fragment.cells, fragment.boxed, fragment.caption = grid.cells, grid.boxed, grid.caption
        fragment.header_end, fragment.later_headers = grid.header_end, grid.later_headers
        _lift_margins(fragment)
    add_margins(fragment, sheet, margins)
    return fragment


def _lift_margins(fragment: Fragment) -> None:
    """A first row of one cell across a ruled table is its caption, and last rows may be its notes."""
    cells, width = fragment.cells, len(fragment.piece.column_edges) - 1
    if not fragment.boxed or width < 2:
        return
    while len(cells) > 2 and cells[0].columns == width and cells[0].text.plain and not cells[0].text.images:
        if fragment.caption and not (fragment.label and not fragment.caption):
            break
        if not (found := find_label(cells[0].text)) and any(
            c.columns == width for c in cells[1:-1] if c.row > cells[1].row
        ):
            break  # one of several subheadings
        cell = cells.pop(0)
        fragment.label, fragment.caption, fragment.continued = found or (fragment.label, cell.text, False)
    while len(cells) > 2 and cells[-1].columns == width and not cells[-1].text.images:
        if not _starts_note(cells[-1].text) and len(cells[-1].text.plain) < 60:
            break
        fragment.notes.insert(0, cells.pop().text)


def add_margins(fragment: Fragment, sheet: Sheet, margins: Margins) -> None:
    above, below = ([read_line(sheet, line) for line in lines] for lines in (margins.above, margins.below))
    titles = [without_number(words.text) for words in above]
    if titles and (found := find_label(titles[0])):
        label, titles[0], continued = found
        fragment.label, fragment.continued = label or fragment.label, continued or fragment.continued
    fragment.caption = join([run_on(titles), fragment.caption])
    notes: list[list[Text]] = []
    for number, words in enumerate(below):
        if number and not _starts_note(words.text) and margins.below[number - 1].width > 25 * sheet.size:
            notes[-1].append(words.text)
        else:
            notes.append([words.text])
    fragment.notes += map(run_on, notes)
