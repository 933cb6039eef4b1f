"""Columns, from the white that runs down between them."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from annotation.formats.pdf.ink.boxes import Box, runs
from annotation.formats.pdf.ink.sheet import Phrase, Sheet
from annotation.formats.pdf.text.layout import Line

WORD_GAP = 0.42  # in letter heights
Stretch = tuple[int, int]


def words_of(sheet: Sheet, line: Line, size: float) -> list[Phrase]:
    gap = (0.25 if sheet.glyphs else WORD_GAP) * size
    words = [word for phrase in line.phrases for word in sheet.parted(phrase, gap)]
    # A dot by itself is a speck, unless it lies where a point does.
    return [w for w in words if max(w.width, w.height) > 0.18 * size or w.y > line.y - 0.1 * size] or words


def find_columns(
    body: Sequence[Sequence[Box]], header: Sequence[Sequence[Box]], size: float
) -> list[Stretch]:
    """Takes lines of words, and returns the left and right of each column's ink."""
    parted = [line for line in body if any(b.left - a.right > 0.9 * size for a, b in pairwise(line))]
    counted = parted if len(parted) > 1 or len(body) > 12 else body or header
    if not counted:
        counted = body
    cover = np.zeros(max(word.right for line in (*body, *header) for word in line) + 1, np.int32)
    for line in counted:
        for word in line:
            cover[max(word.left, 0) : word.right] += 1
    stretches = [part for stretch in runs(cover > 0) for part in _split(cover, stretch, size)]
    columns = stretches[:1]
    for stretch in stretches[1:]:
        if _are_apart(columns[-1], stretch, counted, header, size):
            columns.append(stretch)
        else:
            columns[-1] = columns[-1][0], stretch[1]
    return _joined_by_headings(columns, counted, header, size)


def _split(cover: np.ndarray, stretch: Stretch, size: float) -> list[Stretch]:
    """Parts columns that a few long cells run across."""
    start, end = stretch
    part = cover[start:end]
    lower = np.minimum(np.maximum.accumulate(part), np.maximum.accumulate(part[::-1])[::-1])
    valleys = [(a, b) for a, b in runs(part <= 0.26 * lower) if b - a > 0.8 * size]
    if not valleys:
        return [stretch]
    a, b = max(valleys, key=lambda valley: valley[1] - valley[0])
    c, d = max(runs(part[a:b] == part[a:b].min()), key=lambda floor: floor[1] - floor[0])
    if d - c < 0.8 * size:
        c, d = 0, b - a
    return _split(cover, (start, start + a + c), size) + _split(cover, (start + a + d, end), size)


def _gaps(left: Stretch, right: Stretch, lines: Sequence[Sequence[Box]]) -> list[int]:
    """In each line that has words in both, the white between them."""
    middle = (left[1] + right[0]) / 2
    return [
        b.left - a.right
        for line in lines
        for a, b in pairwise(line)
        if left[0] < a.right and a.x < middle <= b.x and b.left < right[1]
    ]


def _are_apart(
    left: Stretch, right: Stretch, body: Sequence[Sequence[Box]], header: Sequence[Sequence[Box]], size: float
) -> bool:
    """Spaces line up too, as in a column of "20 to 72%", but they are narrow in every line."""
    gaps, over = _gaps(left, right, body), _gaps(left, right, header[-1:])
    if not gaps:
        return right[0] - left[1] > 0.9 * size
    gap = float(np.median(gaps))
    if over and over[0] > 1.2 * size and gap > 0.5 * size:
        return True
    return gap > (0.95 if len(gaps) > 2 else 1.25) * size


def _joined_by_headings(
    columns: list[Stretch], body: Sequence[Sequence[Box]], header: Sequence[Sequence[Box]], size: float
) -> list[Stretch]:
    """A heading with nothing under it is a column; two stretches with one heading between them may be one."""
    headings = _lowest_headings(header, size)
    for start, end in headings:
        if not any(min(end, b) - max(start, a) > -0.3 * size for a, b in columns):
            columns = sorted([*columns, (start, end)])
    headed = {_nearest(heading, columns) for heading in headings}
    well_headed = len(headings) > max(1, len(columns) / 2)
    joined = columns[:1]
    for before, column in pairwise(columns):
        left, white = joined[-1], column[0] - joined[-1][1]
        own = [any(left[0] <= start < left[1] for start, _ in headed), column in headed]
        if gaps := _gaps(left, column, body):  # parts of a cell, such as a value and its error
            under_one = any(start < before[1] + white / 2 < end for start, end in headings)
            same = well_headed and under_one and float(np.median(gaps)) < 1.6 * size
        else:  # values that are set now to the left and now to the right
            same = white < (6 if any(own) else 3) * size or (bool(headings) and not any(own))
        if same and not all(own):
            joined[-1] = left[0], column[1]
        else:
            joined.append(column)
    return joined


def _nearest(heading: Stretch, columns: Sequence[Stretch]) -> Stretch:
    return max(columns, key=lambda column: min(column[1], heading[1]) - max(column[0], heading[0]))


def _lowest_headings(header: Sequence[Sequence[Box]], size: float) -> list[Stretch]:
    found: list[Stretch] = []
    for line in reversed(header):
        phrases: list[Stretch] = []
        for word in line:
            if phrases and word.left - phrases[-1][1] < 0.9 * size:
                phrases[-1] = phrases[-1][0], word.right
            else:
                phrases.append((word.left, word.right))
        if not found or len(phrases) > 1:
            found += [(a, b) for a, b in phrases if not any(min(b, d) > max(a, c) - size for c, d in found)]
    return sorted(found)


def place(words: Sequence[Phrase], columns: Sequence[Stretch], size: float) -> list[tuple[Line, int, int]]:
    """Each cell of a line: its words, its column and how many it spans."""
    gutters = [(a[1], b[0]) for a, b in pairwise(columns)]
    groups = [[words[0]]]
    for before, word in pairwise(words):
        gap = word.left - before.right
        # A narrow gap parts cells only if it holds all the white between two columns.
        between = any(before.right <= start + 1 and end - 1 <= word.left for start, end in gutters)
        if between or gap > 0.85 * size:
            groups.append([word])
        else:
            groups[-1].append(word)
    cells: list[tuple[list[Phrase], int, int]] = []
    for group in groups:
        left, right = group[0].left, group[-1].right
        shares = [min(right, end) - max(left, start) for start, end in columns]
        best = int(np.argmax(shares))
        under = [n for n, (a, b) in enumerate(columns) if shares[n] > min(0.35 * (b - a), 2 * size)]
        first, last = min([best, *under]), max([best, *under])
        if cells and first <= cells[-1][2] < last:
            first = cells[-1][2] + 1
        if cells and first <= cells[-1][2]:
            cells[-1][0].extend(group)
        else:
            cells.append((group, first, last))
    return [
        (
            Line(g[0].left, min(w.top for w in g), g[-1].right, max(w.bottom for w in g), tuple(g)),
            first,
            last - first + 1,
        )
        for g, first, last in cells
    ]
