"""A phrase's text: the PDF's own, or OCR checked against the ink.

The model is good at shapes and poor at small things. Geometry is the reverse, so the ink decides on spaces,
sub- and superscripts and lone signs, and says when a point, a minus or a digit may be wrong.
"""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean
from typing import cast

import cv2
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from annotation.formats.base.text import EMPTY, Text, TextBuilder, join
from annotation.formats.pdf.ink.boxes import Box
from annotation.formats.pdf.ink.glyphs import UNKNOWN, spell
from annotation.formats.pdf.ink.sheet import Phrase, Sheet
from annotation.formats.pdf.text import ocr
from annotation.formats.pdf.text.doubts import find_doubt
from annotation.formats.pdf.text.ocr import Char
from annotation.formats.pdf.text.shapes import (
    find_levels,
    find_spaces,
    lone_sign,
    paired,
    parted_from_subscripts,
    plain_chars,
    settle,
    with_subscripts,
)
from annotation.formats.pdf.text.spelling import respell
from annotation.formats.pdf.text.strips import Strip, as_drawn, cut_out, strip_of
from annotation.formats.pdf.wording import GRADE, MINUS, POINT, SIGN, UNCLEAR


class Words(Struct, frozen=True):
    text: Text
    sure: float = 1.0  # the mean over its characters
    by_ocr: bool = False

    @property
    def doubt(self) -> str:
        return "".join(self.text.doubts[:1])


def read(sheet: Sheet, phrase: Phrase, size: float) -> Words:
    if phrase.marks not in sheet.readings:
        sheet.readings[phrase.marks] = _read(sheet, phrase, size)
    return cast(Words, sheet.readings[phrase.marks])


def together(parts: Sequence[Words]) -> Words:
    return Words(
        join([part.text for part in parts]),
        min((part.sure for part in parts), default=1.0),
        any(part.by_ocr for part in parts),
    )


def _read(sheet: Sheet, phrase: Phrase, size: float) -> Words:
    own = [mark for mark in phrase.marks if mark < len(sheet.glyphs)]
    if not own:
        return _recognise(cut_out(sheet, phrase, size))
    glyphs, sides = [sheet.glyphs[mark] for mark in own], sheet.sides[own].tolist()
    inked = [Box(*sheet.sides[mark].tolist()) for mark in phrase.marks if mark >= len(sheet.glyphs)]
    # Ink between the characters is a sign set as a picture; under them it is an underline.
    inked = [box for box in inked if not any(left < box.x < right for left, _, right, _ in sides)]
    unknown = [number for number, glyph in enumerate(glyphs) if glyph.char == UNKNOWN]
    if len(unknown) > 2 or any(box.width > 0.3 * size for box in inked):
        words = _recognise(as_drawn(sheet, phrase, size))
        return replace(words, text=words.text.doubted(SIGN))
    for number in unknown:
        seen = _recognise(as_drawn(sheet, Box(*sides[number]), size)).text.plain
        glyphs[number] = replace(glyphs[number], char=seen or UNKNOWN)
    return Words(spell(glyphs, sides).doubted(SIGN if unknown else ""))


def read_turned(sheet: Sheet, box: Box, size: float) -> Words:
    """A header that runs up its column."""
    return _recognise(strip_of(np.ascontiguousarray(np.rot90(sheet.gray[box.pixels], -1)), size))


def upside_down(sheet: Sheet, phrases: Sequence[Phrase]) -> bool:
    def sureness(phrase: Phrase, turns: int) -> float:
        line = strip_of(np.rot90(sheet.gray[phrase.grown(1).pixels], turns).copy(), sheet.size)
        chars = ocr.recognise(line.picture) if line.letters else []
        return fmean(char.sure for char in chars) if chars else 0

    first = [sureness(phrase, 0) for phrase in phrases[:2]]
    if fmean(first) > 0.98:
        return False
    upright = fmean(first + [sureness(phrase, 0) for phrase in phrases[2:]])
    return upright < 0.97 and fmean(sureness(phrase, 2) for phrase in phrases) > upright + 0.02


def _recognise(line: Strip) -> Words:
    if not line.letters:
        return Words(EMPTY)
    if sign := lone_sign(line):
        return Words(Text(sign), by_ocr=True)
    words = _checked(line, ocr.recognise(line.picture))
    if not words.doubt or len(line.letters) > 25:
        return words
    # Two further looks, at wider letters and at bolder ones, settle most doubts.
    bolder = cv2.erode(line.picture, np.ones((2, 2), np.uint8))
    looks = [
        words,
        _checked(line, ocr.recognise(line.picture, 1.4)),
        _checked(line, ocr.recognise(bolder, 1.15)),
    ]
    best = max(
        looks, key=lambda look: (not look.doubt, sum(look.text == other.text for other in looks), look.sure)
    )
    agreed = all(look.text.plain == best.text.plain or look.doubt in (POINT, MINUS, GRADE) for look in looks)
    return best if agreed else replace(best, text=best.text.doubted(best.doubt or words.doubt))


def _checked(line: Strip, found: list[Char]) -> Words:
    found = plain_chars(found)
    chars = [char for char in found if char.char.strip()]
    if not chars:
        return Words(Text(UNKNOWN).doubted(UNCLEAR), 0, True)
    boxes = paired(line, chars)
    if (parted := parted_from_subscripts(line, chars, boxes)) is not line:
        line, boxes = parted, paired(parted, chars)
    if (mended := with_subscripts(line, found, chars, boxes)) is not found:
        found, chars = mended, [char for char in mended if char.char.strip()]
        boxes = paired(line, chars)
    settle(line, chars, boxes)
    spaced = find_spaces(
        line, chars, boxes, [not a.char.strip() for a, b in pairwise([chars[0], *found]) if b.char.strip()]
    )
    levels = find_levels(line, chars, boxes, spaced)
    builder = TextBuilder()
    for letter, level, space in zip(
        respell([char.char for char in chars], levels, spaced), levels, spaced, strict=True
    ):
        builder.gap = space
        builder.add(letter, level)
    text = builder.build()
    sure = sum(char.sure for char in chars) / len(chars)
    return Words(text.doubted(find_doubt(line, chars, boxes, text.plain)), sure, True)
