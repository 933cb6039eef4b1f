"""A phrase's text: the PDF's own, or OCR checked against the ink.

The model is good at shapes and poor at small things. Geometry is the reverse, so the ink decides on spaces,
sub- and superscripts and lone signs, and says when a point, a minus or a digit may be wrong.
"""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import cast

import cv2
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from annotation.formats.base.text import EMPTY, Level, Text, TextBuilder, join
from annotation.formats.pdf.ink import raster
from annotation.formats.pdf.ink.boxes import Box, around
from annotation.formats.pdf.ink.glyphs import NARROW, UNKNOWN, spell
from annotation.formats.pdf.ink.sheet import Phrase, Sheet
from annotation.formats.pdf.text import ocr
from annotation.formats.pdf.text.ocr import Char
from annotation.formats.pdf.text.spelling import respell
from annotation.formats.pdf.wording import DIGIT, GRADE, MICRO, MINUS, POINT, RELATION, SIGN, UNCLEAR, is_wide

NUMERIC = re.compile(r"[-−–+<>≤≥≦≧~=±×x%()/:.,\d\s]*\d[-−–+<>≤≥≦≧~=±×x%()/:.,\d\s*]*")
RELATIONS = "<>≤≥≦≧±~"
SURE = 0.9
LOOK_ALIKES = dict(zip("井一十士土〇€∈ー", "#—+±±○εε—", strict=True))


class Words(Struct, frozen=True):
    text: Text
    sure: float = 1.0  # the mean over its characters
    by_ocr: bool = False

    @property
    def doubt(self) -> str:
        return "".join(self.text.doubts[:1])


class Line(Struct):
    """A phrase's ink: a box for each letter, in its own picture."""

    picture: np.ndarray
    letters: list[Box]
    size: float
    baseline: float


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
        return _recognise(_cut(sheet, phrase, size))
    glyphs, sides = [sheet.glyphs[mark] for mark in own], sheet.sides[own].tolist()
    inked = [Box(*sheet.sides[mark].tolist()) for mark in phrase.marks if mark >= len(sheet.glyphs)]
    # Ink between the characters is a sign set as a picture; under them it is an underline.
    inked = [box for box in inked if not any(left < box.x < right for left, _, right, _ in sides)]
    unknown = [number for number, glyph in enumerate(glyphs) if glyph.char == UNKNOWN]
    if len(unknown) > 2 or any(box.width > 0.3 * size for box in inked):
        words = _recognise(_as_drawn(sheet, phrase, size))
        return replace(words, text=words.text.doubted(SIGN))
    for number in unknown:
        seen = _recognise(_as_drawn(sheet, Box(*sides[number]), size)).text.plain
        glyphs[number] = replace(glyphs[number], char=seen or UNKNOWN)
    return Words(spell(glyphs, sides).doubted(SIGN if unknown else ""))


def read_turned(sheet: Sheet, box: Box, size: float) -> Words:
    """A header that runs up its column."""
    return _recognise(_line_of(np.ascontiguousarray(np.rot90(sheet.gray[box.pixels], -1)), size))


def upside_down(sheet: Sheet, phrases: Sequence[Phrase]) -> bool:
    def sureness(turns: int) -> float:
        lines = [_line_of(np.rot90(sheet.gray[p.grown(1).pixels], turns).copy(), sheet.size) for p in phrases]
        readings = [ocr.recognise(line.picture) for line in lines if line.letters]
        return sum(np.mean([char.sure for char in chars]) for chars in readings if chars) / len(lines)

    upright = sureness(0)
    return upright < 0.97 and sureness(2) > upright + 0.02


def _as_drawn(sheet: Sheet, box: Box, size: float) -> Line:
    return _line_of(sheet.gray[box.grown(0, 0.33 * size).pixels], size)


def _line_of(gray: np.ndarray, size: float) -> Line:
    sides = raster.blots(raster.ink_of(gray)) if gray.size else np.empty((0, 4))
    return _line(gray, [Box(*box) for box in sorted(sides.tolist())], size)


def _cut(sheet: Sheet, phrase: Phrase, size: float) -> Line:
    """Only the phrase's own ink: no rule, and nothing of the lines above and below."""
    box = Box(max(phrase.left - 1, 0), max(phrase.top - 1, 0), phrase.right + 1, phrase.bottom + 1)
    gray = sheet.gray[box.pixels]
    marks = [Box(*sides) for sides in (sheet.sides[list(phrase.marks)] - box.sides[:2] * 2).tolist()]
    own = np.zeros_like(gray)
    for mark in marks:
        own[mark.pixels] = sheet.ink[box.pixels][mark.pixels]
    return _line(np.where(cv2.dilate(own, raster.block(3, 3)), gray, 255), marks, size)


def _line(gray: np.ndarray, marks: list[Box], size: float) -> Line:
    if not marks:
        return Line(gray, [], size, 0)
    letters: list[Box] = []
    for mark in marks:  # the parts of an i, a % or a ≤ stand over one another
        if (
            letters
            and mark.across(letters[-1]) > 0.55 * min(mark.width, letters[-1].width)
            and (mark.down(letters[-1]) <= 1 or min(mark.height, letters[-1].height) > 0.3 * size)
        ):
            letters[-1] = around((letters[-1], mark))
        else:
            letters.append(mark)
    whole = around(letters)
    tall = [letter for letter in letters if letter.height > 0.8 * size]
    if tall:
        size = min(max(size, float(np.percentile([letter.height for letter in tall], 25))), 3 * size)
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
    return Line(picture, moved, size, baseline - top)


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


def _recognise(line: Line) -> Words:
    if not line.letters:
        return Words(EMPTY)
    if sign := _lone_sign(line):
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


def _lone_sign(line: Line) -> str:
    """Dashes, circles and rows of plus signs, which the model drops, miscounts or takes for letters."""
    size, whole = line.size, around(line.letters)
    ink = raster.ink_of(line.picture[whole.pixels])
    if whole.height < 0.28 * size and all(box.width > 1.7 * box.height for box in line.letters):
        return "".join(
            "—" if box.width > 1.1 * size else "–" if box.width > 0.62 * size else "-" for box in line.letters
        )
    if 0.4 * size < whole.height < 1.2 * size and (count := _count_crosses(ink)):
        return "+" * count
    if len(line.letters) == 1 and whole.height > 0.9 * size and 0.94 < whole.width / whole.height < 1.1:
        ys, xs = np.nonzero(ink)
        radii = np.hypot(ys / (whole.height - 1) - 0.5, xs / (whole.width - 1) - 0.5)
        if len(radii) and radii.min() > 0.37 and radii.max() < 0.56:
            return "○"
    return ""


def _count_crosses(ink: np.ndarray) -> int:
    """How many plus signs make up all the ink; 0 if there is anything else."""
    height = len(ink)
    inked = ink.any(0)
    stems = ink.sum(0) > 0.7 * height
    count = int((np.diff(stems.astype(int), prepend=0) > 0).sum())
    arms = ink[:, ~(cv2.dilate(stems.view(np.uint8)[None], raster.block(3, 1))[0] > 0)]
    rows = np.flatnonzero(arms.any(1))
    if not count or not len(rows) or rows[0] < 0.28 * height or rows[-1] + 1 > 0.72 * height:
        return 0
    return count if 0.75 < inked.sum() / (count * height) < 1.3 and not (stems[0] or stems[-1]) else 0


def _plain(chars: list[Char]) -> list[Char]:
    """The model's raised and lowered digits yield to the ink's word on that; so do its wide signs."""
    wide = any(is_wide(char.char) and char.char not in LOOK_ALIKES for char in chars)
    for char in chars:
        if not wide or char.char == "€":
            char.char = LOOK_ALIKES.get(char.char, char.char)
        if (
            unicodedata.decomposition(char.char).startswith(("<su", "<compat> 03BC"))
            and char.char not in "™º"
        ):
            char.char = unicodedata.normalize("NFKC", char.char)
        elif not wide or char.char.isalnum() or char.char in "．％":
            char.char = char.char.translate(NARROW)
    return chars


def _paired(line: Line, chars: list[Char]) -> list[Box | None]:
    """Each character's letter, where that is certain."""
    letters = line.letters
    reach = 0.6 * line.size
    if len(letters) == len(chars) and all(
        box.left - reach < char.x < box.right + reach for box, char in zip(letters, chars, strict=True)
    ):
        return list(letters)
    # Otherwise letters touch or are broken: align the two in order, by the least distance.
    costs = np.abs(np.array([char.x for char in chars])[:, None] - [box.x for box in letters]) / line.size
    small = np.array([char.char in ".,-−–·'" for char in chars])[:, None]
    costs += 0.6 * (small != np.array([box.height < 0.5 * line.size for box in letters]))
    skip, totals = 0.45, np.zeros((len(chars) + 1, len(letters) + 1))
    ramp = skip * np.arange(len(letters) + 1)
    totals[0] = ramp
    for row, cost in enumerate(costs, 1):
        totals[row] = totals[row - 1] + skip
        totals[row, 1:] = np.minimum(totals[row, 1:], totals[row - 1, :-1] + cost)
        totals[row] = np.minimum.accumulate(totals[row] - ramp) + ramp
    pairs: list[Box | None] = [None] * len(chars)
    row, column = len(chars), len(letters)
    while row and column:
        if np.isclose(totals[row, column], totals[row - 1, column - 1] + costs[row - 1, column - 1]):
            row, column = row - 1, column - 1
            pairs[row] = letters[column]
        elif np.isclose(totals[row, column], totals[row - 1, column] + skip):
            row -= 1
        else:
            column -= 1
    return pairs


def _level(char: str, box: Box | None, line: Line) -> Level | None:
    if box is None or is_wide(char) or box.height > 0.97 * line.size:
        return None
    foot, head = (line.baseline - box.bottom) / line.size, (line.baseline - box.top) / line.size
    if char.isalnum() and foot > 0.28 and head > 0.9:
        return "sup"
    if (char in "-−–" and foot > 0.66) or (char in "+()" and foot > 0.25 and head > 1.0):
        return "sup"
    if char in "acemnorsuvwxz" and box.height > 0.85 * line.size:
        return None  # the box is a neighbour's, with a descender
    if char.isalnum() and foot < -0.1 and head < (0.45 if char in "gjpqyμγβρφχηψ" else 0.76):
        return "sub"
    return None


def _checked(line: Line, found: list[Char]) -> Words:
    found = _plain(found)
    chars = [char for char in found if char.char.strip()]
    if not chars:
        return Words(Text(UNKNOWN).doubted(UNCLEAR), 0, True)
    spaced = [not a.char.strip() for a, b in pairwise([chars[0], *found]) if b.char.strip()]
    boxes = _paired(line, chars)
    for char, box in zip(chars, boxes, strict=True):
        if box and char.char in "uμ" and box.height > 0.55 * line.size and not _level("u", box, line):
            char.char = "μ" if box.bottom > line.baseline + 0.17 * line.size else char.char
        if box and char.char == "8" and box.width > 1.3 * box.height and len(chars) == 1:
            char.char = "∞"
    levels = [_level(char.char, box, line) for char, box in zip(chars, boxes, strict=True)]
    for char, box, level in zip(chars, boxes, levels, strict=True):
        if level and box and char.char in "oO" and box.height > 1.25 * box.width:
            char.char, char.sure = "0", max(char.sure, SURE)
    for number in range(1, len(chars) - 1):
        if (
            chars[number].char in ".,-"
            and levels[number - 1] == levels[number + 1]
            and not spaced[number + 1]
        ):
            levels[number] = levels[number - 1]
    if all(levels):
        levels = [None] * len(chars)
    following = dict(pairwise(line.letters))
    for number, (before, box) in enumerate(pairwise(boxes), 1):
        pair = chars[number - 1].char + chars[number].char
        if before and box and following.get(before) is box and not any(map(is_wide, pair)):
            gap = (box.left - before.right) / line.size
            narrow = sum(char in "1.,:;iIl()[]" for char in pair)  # these stand in much white
            spaced[number] = gap > (0.2 + 0.08 * narrow if spaced[number] else 0.5 + 0.22 * narrow)
    letters = respell([char.char for char in chars], levels, spaced)
    builder = TextBuilder()
    for letter, level, space in zip(letters, levels, spaced, strict=True):
        builder.gap = space
        builder.add(letter, level)
    text = builder.build()
    sure = sum(char.sure for char in chars) / len(chars)
    return Words(text.doubted(_doubt(line, chars, boxes, text.plain)), sure, True)


def _same_shape(char: Char) -> bool:
    """The model hesitated only between a digit and its lowered form, or a formula's 0 and O."""
    return unicodedata.normalize("NFKC", char.rival) == char.char or {char.char, char.rival.upper()} == {
        "0",
        "O",
    }


def _doubt(line: Line, chars: list[Char], boxes: list[Box | None], text: str) -> str:
    size = line.size
    unread = [letter for letter in line.letters if letter not in boxes]
    between = {number for number in range(1, len(chars) - 1) if chars[number + 1].char.isdigit()}
    for letter in unread:
        before = [char.char for char in chars if char.x < letter.x][-1:]
        after = [char.char for char in chars if char.x > letter.x][:1]
        if "".join(after).isdigit() and letter.height < 0.35 * size:
            if abs(letter.bottom - line.baseline) < 0.15 * size and letter.width < 0.35 * size:
                if all(map(str.isdigit, before)):
                    return POINT
            elif letter.width > 1.7 * letter.height and letter.width > 0.25 * size:
                return MINUS
    numeric = bool(NUMERIC.fullmatch(text))
    for number, (char, box) in enumerate(zip(chars, boxes, strict=True)):
        unsure = char.sure < SURE
        if char.char in ".," and number in between and chars[number - 1].char.isdigit():
            if (unsure and char.rival not in ".,") or char.sure < 0.6:
                return POINT
            if (
                box
                and box.height < 0.6 * size
                and (char.char == ",") != (box.bottom > line.baseline + 0.12 * size)
            ):
                return POINT
        elif char.char in "-−–" and numeric and unsure and char.rival not in "-−–—":
            return MINUS
        elif char.char in RELATIONS and unsure and char.rival not in "＜＞～":
            return RELATION
        elif (
            char.char in "μmun"
            and unsure
            and char.rival in "μmun"
            and re.search(r"[μmun](?:[MmgLls]|mol)\b", text)
        ):
            return MICRO
        elif (
            char.char.isdigit()
            and char.sure < (SURE if numeric else 0.6)
            and (numeric or not _same_shape(char))
        ):
            return DIGIT
    if "++" in text and not numeric:
        return GRADE
    if numeric and any(letter.height > 0.5 * size for letter in unread) and "%" not in text:
        return DIGIT
    if (
        numeric
        and any(
            box and char.char.isdigit() and box.width > 1.25 * size
            for char, box in zip(chars, boxes, strict=True)
        )
        and None not in boxes
    ):
        return DIGIT
    if (
        re.search(r"(?<![\d.,])0\d\d*(?![\d.,])", text)
        and numeric
        and ":" not in text
        and any(b.left - a.right > 0.35 * size for a, b in pairwise(line.letters[:2]))
    ):
        return POINT
    worst = min(char.sure for char in chars)
    mean = sum(char.sure for char in chars) / len(chars)
    return UNCLEAR if worst < 0.4 or mean < 0.8 else ""
