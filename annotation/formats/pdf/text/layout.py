"""Lines, prose and the order of reading on a sheet."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from annotation.formats.base.text import Text
from annotation.formats.pdf.ink.boxes import B, Box, around, in_lines
from annotation.formats.pdf.ink.sheet import Phrase, Sheet
from annotation.formats.pdf.labels import find_label
from annotation.formats.pdf.text import lettering
from annotation.formats.pdf.wording import prose

PROSE = 21  # letter heights, about 32 letters
HEAD = re.compile(
    r"(?:W[O0]|US|EP|JP|CN|KR|DE|FR|GB|CA|AU|ES) ?[\dO][\d ,/O]{5}|.*PCT ?/"
    r"|[-–(\s]*\d{1,4}[-–)\s]*(?:\d{1,4})?$"
    r"|.*(?i:docket|attorney|sheet \d|page \d)|说\s*明\s*书|权\s*利\s*要"
    r"|.*(?:공개|등록)특허|[A-Z][a-z]{2}\.? \d\d?, ?\d{4}"
)


class Line(Box, frozen=True, eq=False):
    phrases: tuple[Phrase, ...] = ()

    def runs(self, gap: float) -> list[list[Phrase]]:
        found = [[self.phrases[0]]]
        for before, phrase in pairwise(self.phrases):
            if phrase.left - before.right < gap:
                found[-1].append(phrase)
            else:
                found.append([phrase])
        return found


def line_of(*phrases: Phrase) -> Line:
    return Line(*around(phrases).sides, phrases)


def lines_of(phrases: Iterable[Phrase], size: float) -> list[Line]:
    return [line_of(*line) for line in in_lines(phrases, size)]


def is_prose(line: Line, left: float, size: float) -> bool:
    """A long run of words from the left margin, with no short cell far to its right."""
    runs = line.runs(1.8 * size)
    first, last = around(runs[0]), around(runs[-1])
    longest = max(phrase.width for phrase in line.phrases)
    if (
        first.left > left + 4 * size
        or first.width < PROSE * size
        or longest < 0.35 * min(first.width, 40 * size)
    ):
        return False
    return len(runs) == 1 or last.width > 12 * size


def is_row(line: Line, left: float, size: float) -> bool:
    return len(line.phrases) > 1 and not is_prose(line, left, size)


def read_line(sheet: Sheet, line: Line, most: float = 0) -> lettering.Words:
    """With `most`, only so many letter heights of a scan's line are read, which is quicker."""
    phrases = line.phrases
    if most and phrases[0].marks[0] >= len(sheet.glyphs):
        end = line.left + most * sheet.size
        words = [
            word for phrase in phrases if phrase.left < end for word in sheet.parted(phrase, 0.2 * sheet.size)
        ]
        marks = [mark for word in words if word.left < end for mark in word.marks]
        line = line_of(sheet.phrase(mark for mark in marks if sheet.sides[mark, 0] < end + 2 * sheet.size))
    size = sheet.size_of(line.phrases)
    return lettering.together(
        [lettering.read(sheet, sheet.joined(run), size) for run in line.runs(2.5 * size)]
    )


def opening(sheet: Sheet, line: Line) -> Text:
    """Enough of a line to tell what kind it is."""
    return read_line(sheet, line, 16).text


def is_label(sheet: Sheet, line: Line) -> bool:
    return find_label(opening(sheet, line)) is not None


def read_lines(sheet: Sheet, lines: Sequence[Line]) -> Text:
    return prose([read_line(sheet, line).text for line in lines])


def without_margins(sheet: Sheet) -> list[Phrase]:
    """The page's phrases but for its line numbers and its foot."""
    numbers = _line_numbers(sheet)
    phrases = [phrase for phrase in sheet.phrases if phrase not in numbers]
    for above, line in reversed(list(pairwise(lines_of(phrases, sheet.size)))[-2:]):
        if not _is_foot(sheet, line, above):
            break
        phrases = [phrase for phrase in phrases if phrase not in line.phrases]
    return phrases


def _line_numbers(sheet: Sheet) -> set[Phrase]:
    size = sheet.size
    wide: list[Box] = [*(lattice.box for lattice in sheet.lattices), *sheet.rules, *sheet.drawings]
    wide += (phrase for phrase in sheet.phrases if phrase.width > 3 * size)
    body = [box for box in wide if 0.1 * sheet.height < box.y < 0.9 * sheet.height]
    left = min([0.16 * sheet.width, *(box.left for box in body)])
    right = max([0.86 * sheet.width, *(box.right for box in body)])
    outside = [p for p in sheet.phrases if p.width <= 3 * size and (p.right < left or p.left > right)]
    if 45 < sheet.placing.rotation % 180 < 135:  # the head and the foot of a turned page run down its sides
        return set(outside)
    # Line numbers come every fifth line; a first column of numbers comes in every line.
    return {
        p
        for p in outside
        if not any(0.6 * size < abs(p.y - q.y) < 5 * size and p.across(q) > 0 for q in outside)
    }


def _is_foot(sheet: Sheet, line: Line, above: Line) -> bool:
    """A page's number, a stamp such as SUBSTITUTE SHEET, or a journal's running foot."""
    size = sheet.size
    floor = max(
        (box.bottom for box in (*(found.box for found in sheet.lattices), *sheet.drawings)), default=0
    )
    if line.top <= max(0.86 * sheet.height, floor):
        return False
    apart = line.top - max(above.bottom, floor) > 1.2 * size
    if apart and line.top > 0.94 * sheet.height:
        return True
    lone = len(line.runs(3 * size)) == 1 and line.left > 0.25 * sheet.width
    return lone and line.width < (35 if apart else 4) * size


def is_head(sheet: Sheet, line: Line) -> bool:
    """The patent's number, a page's or column's number, or a journal's running head."""
    if line.top > 0.125 * sheet.height or sheet.placing.inset:
        return False
    return line.bottom < 0.062 * sheet.height or bool(HEAD.match(opening(sheet, line).plain))


def find_gutter(sheet: Sheet, boxes: Sequence[Box]) -> int | None:
    """Where a page of two columns is parted."""
    size, middle = sheet.size, sheet.width // 2
    wide = [box for box in boxes if box.width > 0.24 * sheet.width]
    places = np.arange(round(0.43 * sheet.width), round(0.57 * sheet.width), 4)
    right = [box for box in wide if box.left > places[0]]
    if sum(box.height for box in right) < 4 * size:
        return None
    crossings = sum(((box.left < places) & (places < box.right)) * box.height for box in wide)
    start = float(np.median([box.left for box in right]))
    gutter = int(
        places[np.argmin(crossings + np.abs(places - min(start - size, middle + 4 * size)) / sheet.width)]
    )
    beside = [box for box in right if box.left > gutter and box.left < gutter + 8 * size]
    return gutter if sum(box.height for box in beside) >= 4 * size else None


def in_zones(boxes: Sequence[B], gutter: int | None, size: float) -> list[list[B]]:
    """In reading order: between the things that span the page, the left column and then the right."""
    if gutter is None:
        return [list(boxes)]
    spanning = sorted(
        (b for b in boxes if b.left < gutter - 3 * size and b.right > gutter + 3 * size), key=lambda b: b.y
    )
    middles = [box.y for box in spanning]
    zones: dict[tuple[int, int], list[B]] = {}
    for box in boxes:
        place = int(np.searchsorted(middles, box.y))
        beside = [
            n
            for n in (place - 1, place)
            if 0 <= n < len(spanning) and spanning[n].top <= box.y <= spanning[n].bottom
        ]
        zones.setdefault((beside[0], 2) if beside else (place, int(box.x > gutter)), []).append(box)
    ordered: list[list[B]] = []
    last = 0
    for (_, side), zone in sorted(zones.items(), key=lambda pair: pair[0]):
        if side == last == 2:
            ordered[-1] += zone
        else:
            ordered.append(zone)
        last = side
    return ordered
