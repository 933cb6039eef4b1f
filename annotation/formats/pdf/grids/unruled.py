"""Where a table without rules may be: in columns of text, or among drawings under a label."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from annotation.formats.pdf.grids.finding import Region
from annotation.formats.pdf.ink.boxes import Box, around
from annotation.formats.pdf.ink.sheet import Sheet
from annotation.formats.pdf.labels import find_label
from annotation.formats.pdf.text.layout import (
    Line,
    is_head,
    is_label,
    is_prose,
    opening,
    read_line,
)

LABEL_START = re.compile(r"[\[【<(表표第]|T[Aa]")


def find_unruled(sheet: Sheet, lines: Sequence[Line]) -> Iterator[Region]:
    """Runs of lines whose gaps stand under one another, in one column of a page."""
    size = sheet.size
    left = min((line.left for line in lines), default=0)
    stretches: list[list[int]] = []
    going = False
    for number, line in enumerate(lines):
        going = going and line.top - lines[number - 1].bottom < 3.5 * size and number - stretches[-1][-1] < 8
        runs = [around(run) for run in line.runs((1.2 if going else 1.7) * size)]
        prose = is_prose(line, left, size)
        if len(runs) > 1 and not prose and min(run.width for run in runs[not going :]) < 14 * size:
            stretches += [] if going else [[]]
            stretches[-1].append(number)
            going = True
        elif prose:
            going = False
        elif going and line.top - lines[number - 1].bottom > 1.3 * size:
            going = not ((sheet.glyphs or _may_be_label(sheet, line)) and is_label(sheet, line))
    for stretch in stretches:
        while stretch and is_head(sheet, lines[stretch[0]]):
            del stretch[0]
        gaps = [[(a.right, b.left) for a, b in pairwise(lines[number].phrases)] for number in stretch]
        aligned = sum(
            any(min(b, d) - max(a, c) > size for a, b in upper for c, d in lower)
            for upper, lower in pairwise(gaps)
        )
        if aligned >= max(2, 0.7 * (len(stretch) - 1)):
            yield Region(*around(_with_wrapped_ends(sheet, lines, stretch[0], stretch[-1])).grown(1).sides)


def _with_wrapped_ends(sheet: Sheet, lines: Sequence[Line], first: int, last: int) -> Sequence[Line]:
    """With the lone lines of a header above and of a last cell below."""
    size, body = sheet.size, around(lines[first : last + 1])

    def belongs(line: Line, neighbour: Line) -> bool:
        close = -line.down(neighbour) < 1.6 * size
        starts = [run[0].left for run in line.runs(1.7 * size)[1:]]
        if any(abs(start - phrase.left) < 0.3 * size for start in starts for phrase in neighbour.phrases):
            return close  # a row of long cells
        return close and line.left > body.left + 4 * size and line.right < body.right + 4 * size

    start = first
    while (
        start > max(first - 3, 0)
        and belongs(lines[start - 1], lines[start])
        and not is_label(sheet, lines[start - 1])
    ):
        if abs(lines[start - 1].x - body.x) < 2 * size and lines[start - 1].width > 12 * size:
            break  # a caption
        start -= 1
    while (
        last + 1 < len(lines)
        and belongs(lines[last + 1], lines[last])
        and not is_label(sheet, lines[last + 1])
    ):
        last += 1
    return lines[start : last + 1]


def find_labelled(sheet: Sheet, boxes: Sequence[Box]) -> Iterator[Region]:
    """Drawings under a label, with no rules, down to the next prose. Takes one column of the page."""
    size = sheet.size
    boxes = sorted(boxes, key=lambda box: box.top)
    left = min((box.left for box in boxes), default=0)
    for number, line in enumerate(boxes):
        drawn = any(
            not isinstance(box, Line) and box.top < line.bottom + 8 * size
            for box in boxes[number + 1 : number + 4]
        )
        if not (drawn and isinstance(line, Line) and 2 * size < line.width < 40 * size):
            continue
        if not _may_be_label(sheet, line):
            continue
        if not (label := find_label(opening(sheet, line))) or not label[0]:
            continue  # a reaction scheme is "-continued" too
        taken: list[Box] = []
        for box in boxes[number + 1 :]:
            lone = (
                isinstance(box, Line)
                and taken
                and box.top > around(taken).bottom + size
                and len(box.phrases) < 3
            )
            if isinstance(box, Line) and (is_prose(box, left, size) or (lone and box.width > 4 * size)):
                break
            taken.append(box)
        drawings = [box for box in taken if not isinstance(box, Line)]
        # On a page with its own text, a picture with none beside it is read as a picture.
        beside = [box for box in taken if isinstance(box, Line) and any(d.down(box) > 0 for d in drawings)]
        if drawings and (len(beside) > 1 or not sheet.glyphs):
            yield Region(*around(taken).grown(1).sides)


def _may_be_label(sheet: Sheet, line: Line) -> bool:
    """By its first letters, which OCR reads at a third of the cost."""
    return bool(LABEL_START.match(read_line(sheet, line, 1.5).text.plain))
