"""The tables and the running text of a page, in the order in which they are read."""

from collections.abc import Iterator, Sequence

import numpy as np

from annotation.formats.base.document import Passage
from annotation.formats.pdf.fragments import Fragment
from annotation.formats.pdf.grids.tables import (
    Found,
)
from annotation.formats.pdf.ink import raster
from annotation.formats.pdf.ink.boxes import Box
from annotation.formats.pdf.ink.pdfium import Page
from annotation.formats.pdf.ink.sheet import Phrase, Sheet
from annotation.formats.pdf.text.layout import (
    Line,
    find_gutter,
    in_zones,
    is_head,
    lines_of,
)
from annotation.formats.pdf.text.paragraphs import Layer, passages


def in_order(
    sheet: Sheet, phrases: Sequence[Phrase], found: list[Found], layer: Layer | None
) -> Iterator[Passage | Fragment]:
    if not (found or sheet.glyphs or layer):
        yield from [Passage()] if phrases else []
        return
    size = sheet.size
    free = [phrase for phrase in phrases if not any(table.holds(phrase) for table in found)]
    roof = min((table.top for table in found), default=sheet.height)
    for line in lines_of((phrase for phrase in free if phrase.y < min(roof, 0.13 * sheet.height)), size)[:3]:
        if line.bottom < 0.1 * sheet.height if layer and not found else is_head(sheet, line):
            free = [phrase for phrase in free if phrase not in line.phrases]
    gutter = find_gutter(sheet, [*free, *found])
    free = [
        p for p in free if gutter is None or p.width > 2.5 * size or abs(p.x - gutter) > 2 * size
    ]  # line numbers
    boxes: list[Box] = []
    for zone in in_zones([*free, *found], gutter, size):
        lines = lines_of((box for box in zone if isinstance(box, Phrase)), size)
        tables = [box for box in zone if isinstance(box, Found)]
        lines = [
            line
            for line in lines
            if line.width > 2.5 * size or not any(table.down(line) > 0 for table in tables)
        ]
        boxes += sorted([*lines, *tables], key=lambda box: box.top)
    # A stretch of lines ends at a table, and where the reading moves up to the next column.
    stretches: list[list[Box]] = []
    for box in boxes:
        last = stretches[-1][-1] if stretches else None
        if isinstance(box, Line) and isinstance(last, Line) and box.y > last.y:
            stretches[-1].append(box)
        else:
            stretches.append([box])
    for number, stretch in enumerate(stretches):
        if isinstance(table := stretch[0], Found) and table.fragment:
            table.fragment.opens = number == 0 or stretches[number - 1][-1].across(table) < 0
            yield table.fragment
        else:
            before_table = any(
                isinstance(following[0], Found) for following in stretches[number + 1 : number + 2]
            )
            yield from passages(sheet, [box for box in stretch if isinstance(box, Line)], before_table, layer)


def hidden_layer(page: Page, sheet: Sheet) -> Layer | None:
    if sheet.glyphs or not page.hidden or len(page.glyphs) < 50:
        return None
    sides = raster.moved(page.sides, sheet.placing.matrix)
    xs, ys = sides[:, ::2].mean(1), sides[:, 1::2].mean(1)

    def says(line: Line) -> str:
        marks = np.flatnonzero((line.left < xs) & (xs < line.right) & (line.top < ys) & (ys < line.bottom))
        return "".join(
            " " * page.glyphs[mark].spaced + page.glyphs[mark].char for mark in marks.tolist()
        ).strip()

    return says
