"""A PDF's own characters, and the text that they spell."""

import unicodedata
from collections.abc import Sequence

from msgspec import Struct

from annotation.formats.base.text import Level, Text, TextBuilder

UNKNOWN = "\ufffd"
# Japanese patents set Latin letters and digits as wide as their own characters.
NARROW = {
    code: unicodedata.normalize("NFKC", chr(code))
    for code in (*range(0xFF01, 0xFF5E), *range(0xFB00, 0xFB07))
}


class Glyph(Struct, frozen=True, gc=False):
    char: str  # UNKNOWN where the font doesn't say
    size: float  # of its font, in pixels
    spaced: bool  # a space was typed before it
    turn: int = 0  # degrees clockwise that would set it upright


def spell(glyphs: Sequence[Glyph], sides: Sequence[Sequence[int]]) -> Text:
    """Takes one line, from left to right. A box's bottom is its baseline."""
    size = max(glyph.size for glyph in glyphs)
    baselines = sorted(box[3] for glyph, box in zip(glyphs, sides, strict=True) if glyph.size > 0.9 * size)
    baseline = baselines[len(baselines) // 2]
    builder, right = TextBuilder(), sides[0][0]
    for glyph, (left, _, end, bottom) in zip(glyphs, sides, strict=True):
        level: Level | None = None
        if bottom < baseline - 0.17 * size:
            level = "sup"
        elif bottom > baseline + 0.06 * size and glyph.size < 0.9 * size:
            level = "sub"
        elif glyph.size < 0.62 * size and glyph.char.isdigit():
            level = "sub"  # Japanese patents make it small but don't lower it
        gap = left - right
        builder.gap |= gap > 0.16 * size or (glyph.spaced and (gap > 0.03 * size or glyph.char.isalpha()))
        builder.add(glyph.char.translate(NARROW), level)
        right = max(right, end)
    return builder.build()
