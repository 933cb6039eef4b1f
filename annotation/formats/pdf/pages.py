"""One page or picture, from its pixels to its fragments and passages."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from annotation.formats.base.document import Passage
from annotation.formats.pdf.fragments import Fragment, PageReading
from annotation.formats.pdf.grids.finding import Region, find_regions
from annotation.formats.pdf.grids.tables import (
    Found,
    Margins,
    add_margins,
    as_fragment,
    find_margins,
    read_region,
)
from annotation.formats.pdf.grids.unruled import find_labelled, find_unruled
from annotation.formats.pdf.ink import raster
from annotation.formats.pdf.ink.boxes import Box, around, clusters
from annotation.formats.pdf.ink.pdfium import Page
from annotation.formats.pdf.ink.preparing import from_scan, sheets_of
from annotation.formats.pdf.ink.sheet import Phrase, Placing, Sheet
from annotation.formats.pdf.reading_order import hidden_layer, in_order
from annotation.formats.pdf.text import lettering
from annotation.formats.pdf.text.front import read_fields
from annotation.formats.pdf.text.layout import (
    find_gutter,
    in_zones,
    is_label,
    line_of,
    lines_of,
    read_line,
    without_margins,
)
from annotation.formats.pdf.text.paragraphs import passages

NO_TABLES_HERE = re.compile(
    r"SEARCH ?REPORT|RECHERCHENBERICHT|RAPPORT ?DE ?RECHERCHE|国际检索报告"
    r"|国際調査報告|국제조사보고서|ANNEX TO THE|ANHANG ZUM"
    r"|ANNEXE AU|[Pp]atent family members|References Cited|REFERENCES CITED"
    r"|PATENT DOCUMENTS|International [Aa]pplication No"
    r"|EUROPEAN SEARCH|INTERNATIONAL SEARCH|フロントページの続き|CONSIDERED TO BE RELEVANT"
)
MARGIN = 24  # pixels of white put around a picture


def read_page(page: Page, first: bool) -> PageReading:
    sheets = sheets_of(page)
    reading = PageReading(scanned=not sheets[0].glyphs)
    if first:
        written = lines_of(sheets[0].phrases, sheets[0].size) if sheets[0].glyphs else []
        reading.head = read_line(sheets[0], written[0]).text.plain if written else ""
        reading.front = read_fields(sheets[0])
        if not reading.front and page.pictures and reading.head.startswith("JP"):  # printed as a picture
            reading.front = read_fields(from_scan(page.gray, Placing.of(page.gray), 0))
        if reading.front:
            return reading
        reading.title = _largest_text(sheets[0])
    for sheet in sheets:
        phrases = without_margins(sheet)
        regions = find_regions(sheet, phrases) if reading.scanned else []
        unsure = regions and not _is_named(regions)
        if unsure and _lists_documents(sheet, phrases):
            continue
        if unsure and (upright := _upright(sheet, regions)) is not sheet:
            sheet, phrases = upright, without_margins(upright)
        found = find_tables(sheet, phrases)
        reading.parts += in_order(sheet, phrases, found, hidden_layer(page, sheet))
    return reading


def read_foot(page: Page) -> list[Passage]:
    """The last paragraph of a scanned page, for the table at the top of the next."""
    sheet = sheets_of(page)[0]
    phrases = without_margins(sheet)
    zone = in_zones(phrases, find_gutter(sheet, phrases), sheet.size)[-1]
    return passages(sheet, lines_of(zone, sheet.size), True, hidden_layer(page, sheet)) if zone else []


def is_whole_page(gray: np.ndarray) -> bool:
    """An image of a sheet of paper, with its margins, and not of a table cut from one."""
    height, width = gray.shape
    edge = round(0.03 * width)
    return 1.25 < height / width < 1.45 and width > 1000 and (gray[:, [edge, -edge]] < 128).mean() < 0.002


def _upright(sheet: Sheet, regions: Sequence[Box]) -> Sheet:
    """Geometry can't tell print from print upside down, so OCR tries a few phrases both ways."""
    size = sheet.size
    inside = [
        p
        for p in sheet.phrases
        if any(region.holds(p) for region in regions) and 0.8 * size < p.height < 1.7 * size
    ]
    chosen = sorted(inside, key=lambda phrase: abs(phrase.width - 7 * size))[:5]
    if not chosen or not lettering.upside_down(sheet, chosen):
        return sheet
    gray, matrix = raster.turned(sheet.gray, 180)
    return from_scan(gray, sheet.placing.then(matrix, 180), 0)


def find_tables(sheet: Sheet, phrases: Sequence[Phrase], sure: bool = False) -> list[Found]:
    regions, on_page = find_regions(sheet, phrases), not sheet.placing.inset
    free = [phrase for phrase in phrases if not any(region.holds(phrase) for region in regions)]
    gutter = find_gutter(sheet, [*free, *regions]) if on_page else None
    drawings = [box for box in sheet.drawings if not any(region.holds(box) for region in regions)]
    for zone in in_zones([*free, *regions, *drawings], gutter, sheet.size):
        lines = lines_of((box for box in zone if isinstance(box, Phrase)), sheet.size)
        for region in (
            *find_labelled(sheet, [*lines, *set(zone) & set(drawings)]),
            *find_unruled(sheet, lines),
        ):
            regions += [] if any(region.meets(other) for other in regions) else [region]
    pictures = _pictures(sheet, regions)
    if not (sure or _is_named(regions)) and (regions or pictures) and _lists_documents(sheet, phrases):
        return []
    found: list[Found] = []
    for box in sorted([*regions, *pictures], key=lambda box: box.top):
        others = [*found, *regions, *pictures]
        free = [phrase for phrase in free if not any(other.holds(phrase) for other in (box, *found))]
        margins = find_margins(sheet, box, free, others)
        if isinstance(box, Region) and not _lies_sideways(sheet, box):
            fragments = list(filter(None, [read_region(sheet, box, phrases, margins, sure)]))
        else:
            fragments = _read_inset(sheet, box, margins)
        roof = min(
            (phrase.top for phrase in phrases if phrase.y > 0.125 * sheet.height and phrase.across(box) > 0),
            default=0,
        )
        if not box.top < roof + 3 * sheet.size:  # so it can't go on from another
            fragments = [
                fragment
                for fragment in fragments
                if not fragment.weak
                or fragment.boxed
                or fragment.continued
                or box.bottom > 0.8 * sheet.height
            ]
        whole = around([box, *margins.above, *margins.below])
        found += [Found(*whole.sides, fragment) for fragment in fragments]
    return found


def _pictures(sheet: Sheet, regions: Sequence[Region]) -> list[Box]:
    """Those of a page with its own text that are large enough to hold a table."""
    size = sheet.size
    outside = [
        box for box in sheet.drawings if sheet.glyphs and not any(region.holds(box) for region in regions)
    ]
    whole = map(around, clusters(outside, 0, 0.3 * size))
    return [
        box
        for box in whole
        if max(box.width, box.height) > 14 * size and min(box.width, box.height) > 3 * size
    ]


def _lies_sideways(sheet: Sheet, region: Region) -> bool:
    marks = [mark for phrase in sheet.phrases if region.holds(phrase) for mark in phrase.marks]
    if sheet.glyphs or not region.lattice or sheet.placing.inset:
        return False
    return raster.runs_down(sheet.sides[marks], sheet.size)


def _read_inset(sheet: Sheet, box: Box, margins: Margins) -> list[Fragment]:
    """A picture on a page has its own size of letters, turn and slant."""
    named = any(is_label(sheet, line) for line in margins.above[:1])
    box = box.grown(3)
    gray = sheet.gray[box.pixels]
    fragments = read_picture(gray, sheet.placing.from_corner(max(box.left, 0), max(box.top, 0)), named)
    if not fragments:
        return [as_fragment(sheet, box, margins)] if named else []
    own = fragments[0].label
    add_margins(fragments[0], sheet, Margins(margins.above if named else [], []))
    add_margins(fragments[-1], sheet, Margins([], margins.below))
    fragments[0].label = fragments[0].label or own
    return fragments


def read_picture(gray: np.ndarray, placing: Placing, sure: bool) -> list[Fragment]:
    """The tables in a picture. With `sure`, it is known to be one, whatever it looks like."""
    padded = np.pad(gray, MARGIN, constant_values=255)
    sheet = from_scan(padded, placing.from_corner(-MARGIN, -MARGIN))
    regions = find_regions(sheet, sheet.phrases)
    if regions or sure:
        sheet = _upright(sheet, regions or [Box(0, 0, sheet.width, sheet.height)])
    return read_whole(sheet, sheet.phrases, sure)


def read_whole(sheet: Sheet, phrases: Sequence[Phrase], sure: bool) -> list[Fragment]:
    found = [table.fragment for table in find_tables(sheet, phrases, sure) if table.fragment]
    found = [fragment for fragment in found if not fragment.weak or (fragment.boxed and not sure)]
    if found or not sure or not phrases:
        return found
    lines = lines_of(phrases, sheet.size)
    above = lines[:1] if len(lines) > 1 and is_label(sheet, lines[0]) else []
    region = Region(*around([*lines[len(above) :], *sheet.drawings]).grown(1).sides)
    fragment = read_region(sheet, region, phrases, Margins(above, []), sure)
    if not fragment or sum(count > 1 for count in Counter(cell.row for cell in fragment.cells).values()) < 2:
        return []
    return [fragment]


def _is_named(regions: Sequence[Region]) -> bool:
    """Then the page is upright and no search report, and OCR needn't be asked."""
    return any(region.named for region in regions)


def _lists_documents(sheet: Sheet, phrases: Sequence[Phrase]) -> bool:
    """A search report, or the references on a front page's second sheet."""
    top = lines_of((phrase for phrase in phrases if phrase.y < 0.17 * sheet.height), sheet.size)[:5]
    runs = [sheet.joined(run) for line in top for run in line.runs(2.5 * sheet.size)]
    titles = [run for run in runs if 6 * sheet.size < run.width < 45 * sheet.size][:5]
    return any(NO_TABLES_HERE.search(read_line(sheet, line_of(run), 24).text.plain) for run in titles)


def _largest_text(sheet: Sheet) -> str:
    """An article's title."""
    written = [p for p in sheet.phrases if p.marks[0] < len(sheet.glyphs) and p.y < sheet.height / 2]
    lines = [line for line in lines_of(written, sheet.size) if sum(len(p.marks) for p in line.phrases) > 12]
    sizes = {line: round(sheet.glyphs[line.phrases[0].marks[0]].size) for line in lines}
    largest = max(sizes.values(), default=0)
    title = next((list(run) for big, run in groupby(lines, lambda line: sizes[line] == largest) if big), [])
    return (
        " ".join(read_line(sheet, line).text.plain for line in title)
        if 0.7 * largest > 1.15 * sheet.size
        else ""
    )
