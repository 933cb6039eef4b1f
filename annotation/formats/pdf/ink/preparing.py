"""Sheets from a page: from its own text, or else from its pixels, cleaned and set upright."""

from collections import Counter

import cv2
import numpy as np

from annotation.formats.pdf.ink import raster
from annotation.formats.pdf.ink.boxes import Box, as_array
from annotation.formats.pdf.ink.glyphs import UNKNOWN, Glyph
from annotation.formats.pdf.ink.pdfium import Page
from annotation.formats.pdf.ink.sheet import Placing, Sheet


def is_scan(page: Page) -> bool:
    """Whether the page's text, if it has any, is not what is printed on it."""
    known = sum(glyph.char != UNKNOWN for glyph in page.glyphs)
    if page.hidden or known <= 0.7 * len(page.glyphs):
        return True
    if known > 200:
        return False
    if page.pictures:  # a scan with a stamp
        return any(box.width * box.height > 0.8 * page.gray.size for box in page.pictures)
    outlined = raster.letters(raster.blots(raster.ink_of(page.art)))
    return len(outlined) > max(2 * known, 100)


def sheets_of(page: Page) -> list[Sheet]:
    """One sheet, but two for a page with upright text and a table turned sideways."""
    placing = Placing.of(page.gray)
    if is_scan(page):
        return [from_scan(page.gray, placing)]
    counts = Counter(glyph.turn for glyph in page.glyphs).most_common()
    turns = sorted(turn for rank, (turn, count) in enumerate(counts) if rank == 0 or count > 150)
    return [
        from_text(page.gray, page.art, placing, page.glyphs, page.sides, page.pictures, turn)
        for turn in turns
    ]


def from_scan(gray: np.ndarray, placing: Placing, turn: int | None = None) -> Sheet:
    """Turns the picture by `turn` degrees, or else until its lines run across, and straightens it."""
    gray = raster.whitened(gray)
    patches = raster.blots(ink := raster.ink_of(gray))
    if (cleaned := raster.without_halftone(gray, patches)) is not None:
        patches = raster.blots(ink := raster.ink_of(gray := cleaned))
    if turn is None:
        turn = 90 * raster.runs_down(patches, raster.letter_size(patches))
    if turn:
        gray, matrix = raster.turned(gray, turn)
        ink, patches, placing = raster.ink_of(gray), raster.moved(patches, matrix), placing.then(matrix, turn)
    size = raster.letter_size(patches)
    scale = 1.0 if 16 <= size <= 60 else min(raster.USUAL_SIZE / size, (25e6 / gray.size) ** 0.5)
    slant = raster.skew(ink)
    if scale == 1 and abs(np.radians(slant)) * gray.shape[1] < 4:
        return Sheet(gray, ink, placing, size, patches=None if turn else patches)
    gray, matrix = raster.turned(gray, -slant, scale)
    if scale > 1:  # a coarse picture's points and thin strokes are only gray
        gray = cv2.LUT(gray, (255 * (np.arange(256) / 255) ** 1.5).astype(np.uint8))
    return Sheet(gray, raster.ink_of(gray), placing.then(matrix, -slant), size * scale)


def from_text(
    gray: np.ndarray,
    art: np.ndarray,
    placing: Placing,
    glyphs: list[Glyph],
    sides: np.ndarray,
    pictures: list[Box],
    turn: int,
) -> Sheet:
    """The sheet on which the text with this turn stands upright."""
    boxes = as_array(pictures)
    if turn:
        (gray, matrix), art = raster.turned(gray, turn), raster.turned(art, turn)[0]
        sides, boxes = raster.moved(sides, matrix), raster.moved(boxes, matrix)
        placing = placing.then(matrix, turn)
        glyphs = [Glyph(glyph.char, glyph.size, glyph.spaced, (glyph.turn - turn) % 360) for glyph in glyphs]
    size = max(Counter(round(0.7 * glyph.size) for glyph in glyphs if not glyph.turn).most_common(1)[0][0], 8)
    # Hairlines may be pale, and the edge of a tinted cell serves as a rule.
    paper = cv2.morphologyEx(art, cv2.MORPH_CLOSE, raster.block(0.4 * size, 0.4 * size))
    ink = (cv2.subtract(paper, art) > 30).view(np.uint8)
    if paper.min() < 245:
        ink |= cv2.morphologyEx(paper, cv2.MORPH_GRADIENT, raster.block(3, 3)) > 8
    # A picture no higher than a line stands for a character, and is read as ink.
    drawings = [Box(*sides) for sides in boxes.tolist() if sides[3] - sides[1] > 2 * size]
    written = [Box(*found) for found in sides[::10].tolist()]
    drawings = [box for box in drawings if sum(map(box.holds, written)) < 5]  # else it is a background
    trimmed = []
    for box in drawings:
        x, y, width, height = cv2.boundingRect(ink[box.pixels])
        left, top = max(box.left, 0) + x, max(box.top, 0) + y
        trimmed += [Box(left, top, left + width, top + height)] if width else []
        ink[box.pixels] = 0
    return Sheet(gray, ink, placing, size, glyphs, sides, trimmed)
