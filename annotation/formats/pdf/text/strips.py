"""One line of print, cut out for the model, with a box for each letter."""

import cv2
import numpy as np
from msgspec import Struct

from annotation.formats.pdf.ink import raster
from annotation.formats.pdf.ink.boxes import Box, around
from annotation.formats.pdf.ink.sheet import Phrase, Sheet


class Strip(Struct):
    """A phrase's ink: a box for each letter, in its own picture."""

    picture: np.ndarray
    letters: list[Box]
    size: float
    baseline: float


def as_drawn(sheet: Sheet, box: Box, size: float) -> Strip:
    return strip_of(sheet.gray[box.grown(0, 0.33 * size).pixels], size)


def strip_of(gray: np.ndarray, size: float) -> Strip:
    sides = raster.blots(raster.ink_of(gray)) if gray.size else np.empty((0, 4))
    return _strip(gray, [Box(*box) for box in sorted(sides.tolist())], size)


def cut_out(sheet: Sheet, phrase: Phrase, size: float) -> Strip:
    """Only the phrase's own ink: no rule, and nothing of the lines above and below."""
    box = Box(max(phrase.left - 1, 0), max(phrase.top - 1, 0), phrase.right + 1, phrase.bottom + 1)
    gray = sheet.gray[box.pixels]
    marks = [Box(*sides) for sides in (sheet.sides[list(phrase.marks)] - box.sides[:2] * 2).tolist()]
    own = np.zeros_like(gray)
    for mark in marks:
        own[mark.pixels] = sheet.ink[box.pixels][mark.pixels]
    return _strip(np.where(cv2.dilate(own, raster.block(3, 3)), gray, 255), marks, size)


def _strip(gray: np.ndarray, marks: list[Box], size: float) -> Strip:
    letters = _letters(marks, size)
    if not letters:
        return Strip(gray, [], size, 0)
    whole = around(letters)
    if tall := [letter.height for letter in letters if letter.height > 0.8 * size]:
        size = min(max(size, float(np.percentile(tall, 25))), 3 * size)
        baseline = _baseline(letters, size)
    elif small := [letter.bottom for letter in letters if letter.height > 0.55 * size]:
        baseline = small[0]
    else:
        baseline = whole.y + 0.4 * size
    top = round(min(baseline - 1.3 * size, whole.top - 0.1 * size))
    bottom = round(max(baseline + 0.35 * size, whole.bottom + 0.1 * size))
    margin = round(0.35 * size)
    picture = np.full((bottom - top, whole.width + 2 * margin), 255, np.uint8)
    picture[whole.top - top : whole.bottom - top, margin:-margin] = gray[whole.pixels]
    dx = margin - whole.left
    moved = [Box(box.left + dx, box.top - top, box.right + dx, box.bottom - top) for box in letters]
    return Strip(picture, moved, size, baseline - top)


def _letters(marks: list[Box], size: float) -> list[Box]:
    """Joins the parts of an i, a % or a ≤, and of a letter that the scan has broken."""
    solid = [mark for mark in marks if max(mark.width, mark.height) >= 0.115 * size]
    whole = around(solid) if solid else None
    letters: list[Box] = []
    for mark in (mark for mark in marks if whole and whole.holds(mark)):  # the others are specks
        letters.append(mark)
        while len(letters) > 1 and _one_letter(letters[-2], letters[-1], size):
            letters[-2:] = [around(letters[-2:])]
    return letters


def _one_letter(first: Box, second: Box, size: float) -> bool:
    both, shared = around((first, second)), first.across(second)
    low, high = sorted((first.height, second.height))
    if shared > 0.55 * min(first.width, second.width):
        kerned = low < 0.4 * size and both.bottom - second.y < 0.25 * size and both.width > first.width + 1
        return not kerned or first.down(second) <= 1  # a point under the arm of a 7 or a V stays apart
    halves = low > 0.7 * size and max(first.width, second.width) < 0.36 * size
    reach = 0.13 * size if halves else 0 if low < 0.4 * size and second.height == low else 0.05 * size
    return -shared <= reach and both.width < 0.76 * size and both.height < min(1.12 * size, high + 0.6 * size)


def _baseline(letters: list[Box], size: float) -> float:
    """Brackets, descenders and subscripts reach lower, so it is the highest on which large letters stand."""
    unbracketed = [
        box
        for box in letters
        if box.height > 0.55 * size and not (box.height > 1.15 * size and box.width < 0.5 * size)
    ]
    if not unbracketed:
        return max(box.bottom for box in letters) - 0.25 * size
    tallest = min(max(box.height for box in unbracketed), 1.05 * size)
    tall = [box for box in unbracketed if box.height > 0.87 * tallest]
    # Beside a lone descender, as in μm, the small letters share its top.
    small = [
        b
        for b in unbracketed
        if abs(b.top - tall[0].top) < 0.1 * size and b.bottom > tall[0].bottom - 0.4 * size
    ]
    feet = np.sort([box.bottom for box in (*tall, *small)])
    votes = (np.abs(feet[:, None] - feet) <= 0.08 * size).sum(1)
    highest = feet[np.argmax(votes >= 0.2 * len(feet))]
    return float(np.median(feet[np.abs(feet - highest) <= 0.12 * size]))
