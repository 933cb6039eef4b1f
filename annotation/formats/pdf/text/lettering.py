"""A phrase's text: the PDF's own, or OCR checked against the ink.

The model is good at shapes and poor at small things. Geometry is the reverse, so the ink decides on spaces,
sub- and superscripts and lone signs, and says when a point, a minus or a digit may be wrong.
"""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import cast

import cv2
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from annotation.formats.base.text import EMPTY, Level, Text, TextBuilder, join
from annotation.formats.pdf.ink import raster
from annotation.formats.pdf.ink.boxes import Box, around, runs
from annotation.formats.pdf.ink.glyphs import NARROW, UNKNOWN, spell
from annotation.formats.pdf.ink.sheet import Phrase, Sheet
from annotation.formats.pdf.text import ocr
from annotation.formats.pdf.text.ocr import Char
from annotation.formats.pdf.text.spelling import respell
from annotation.formats.pdf.wording import DIGIT, GRADE, MICRO, MINUS, POINT, RELATION, SIGN, UNCLEAR, is_wide

NUMERIC = re.compile(r"[-−–+<>≤≥≦≧~=±×x%()/:.,\d\s]*\d[-−–+<>≤≥≦≧~=±×x%()/:.,\d\s*]*")
RELATIONS = "<>≤≥≦≧±~"
SURE = 0.9
CAPITALS = set("123456789ABDFGHIKLMNPRTUYbdhkl")
SHORT, DESCENDING = "acemnorsuvwxz", "gjpqyμγβρφχηψ"
LOOK_ALIKES = dict(zip("井一十士土〇€∈ー∆", "#—+±±○εε—Δ", strict=True))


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
    letters = _letters(marks, size)
    if not letters:
        return Line(gray, [], size, 0)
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
    return Line(picture, moved, size, baseline - top)


def _letters(marks: list[Box], size: float) -> list[Box]:
    """Joins the parts of an i, a % or a ≤, and of a letter that the scan has broken."""
    letters: list[Box] = []
    for mark in marks:
        letters.append(mark)
        while len(letters) > 1 and _one_letter(letters[-2], letters[-1], size):
            letters[-2:] = [around(letters[-2:])]
    for end in (0, -1):  # a speck
        while letters and max(letters[end].width, letters[end].height) < 0.115 * size:
            del letters[end]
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
    chars = [
        c
        for before, c in pairwise([Char("", 0, 0), *chars])
        if not (c.char == "I" and before.char in ("Ⅱ", "Ⅲ"))
    ]
    wide = any(is_wide(char.char) and char.char not in LOOK_ALIKES for char in chars)
    for char in chars:
        if not wide or char.char in "€∆":
            char.char = LOOK_ALIKES.get(char.char, char.char)
        if (
            unicodedata.decomposition(char.char).startswith(("<su", "<compat> 03BC", "<compat> 0049"))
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
    if box is None or is_wide(char) or box.height > (0.85 if char in SHORT else 0.97) * line.size:
        return None
    foot, head = (line.baseline - box.bottom) / line.size, (line.baseline - box.top) / line.size
    if char.isalnum() and foot > 0.28 and head > 0.9:
        return "sup"
    if (char in "-−–" and foot > 0.66) or (char in "+()" and foot > 0.25 and head > 1.0):
        return "sup"
    if (char.isalnum() or char == "/") and foot < -0.1 and head < (0.45 if char in DESCENDING else 0.78):
        return "sub"
    return None


def _by_shape(char: Char, box: Box, line: Line, capital: float) -> None:
    """Settles characters that differ only in size or place, which the model can't judge in a short line."""
    size, ink = line.size, raster.ink_of(line.picture[box.pixels])
    foot = (box.bottom - line.baseline) / size
    if char.char in "uμ" and box.height > 0.8 * size and foot > 0.17:
        char.char = "μ"
    elif char.char == "0" and len(line.letters) == 1 and 0.9 < box.width / box.height < 1.15:
        char.char, char.sure = "○", SURE
    elif char.char in "cosvwxzCOSVWXZE" and abs(foot) < 0.1 and capital:
        if box.height < 0.8 * capital:
            char.char = {"E": "ε"}.get(char.char, char.char.lower())
        elif box.height > 0.9 * capital and box.width < 1.5 * capital and char.sure < 0.99:
            char.char = char.char.upper()
    elif char.char in ".," and box.height < 0.55 * size:
        if foot > 0.1 and box.height > 1.3 * box.width and box.height > 0.22 * size:
            char.char, char.rival = ",", "."
        elif abs(foot) < 0.08 and box.height <= 1.25 * box.width:
            char.char, char.rival = ".", ","
    elif char.char == "8" and box.width > 1.3 * box.height and len(line.letters) == 1:
        char.char = "∞"
    elif (
        char.char == "1"
        and (char.rival == "/" or char.sure < 0.99)
        and box.width > 0.25 * box.height
        and ink.any()
    ):
        ys, xs = np.nonzero(ink)
        char.char = "/" if np.ptp(xs) and np.ptp(ys) and np.corrcoef(xs, ys)[0, 1] < -0.9 else "1"
    elif (
        is_wide(char.char)
        and box.height < 0.65 * size
        and 0.7 < box.width / box.height < 1.3
        and len(line.letters) < 5
    ):
        char.char, char.sure = "*", SURE


def _parted_from_subscripts(line: Line, chars: list[Char], boxes: list[Box | None]) -> Line:
    """A capital that reaches below the line has a subscript hanging on to it."""
    letters = list(line.letters)
    for char, box in zip(chars, boxes, strict=True):
        if (
            box
            and char.char in "ABCDEFGHKLMRSTVXk"
            and box.bottom > line.baseline + 0.17 * line.size
            and box.height > 1.1 * line.size
        ):
            ink = raster.ink_of(line.picture[box.pixels])
            cut = int(ink[round(line.baseline + 0.1 * line.size) - box.top :].any(0).argmax())
            if cut > 0.5 * line.size and ink[:, cut + 2 :].any():
                top = box.top + max(int(ink[:, cut + 2 :].any(1).argmax()), round(0.3 * line.size))
                at = letters.index(box)
                letters[at : at + 1] = (
                    Box(box.left, box.top, box.left + cut, round(line.baseline)),
                    Box(box.left + cut + 1, top, box.right, box.bottom),
                )
    return line if len(letters) == len(line.letters) else replace(line, letters=letters)


def _with_subscripts(line: Line, found: list[Char], chars: list[Char], boxes: list[Box | None]) -> list[Char]:
    """The model often drops a small subscript, as in Kᵢ, or takes it for a comma. Enlarged, it reads it."""
    size = line.size

    def lowered(box: Box) -> bool:
        foot, head = (box.bottom - line.baseline) / size, (line.baseline - box.top) / size
        return foot > 0.1 and head > 0.2 and foot + head > 0.42 and (head < 0.55 or foot + head < 0.85)

    for run in (list(group) for low, group in groupby(line.letters[1:], lowered) if low):
        whole = around(run)
        near = whole.grown(0.3 * size)
        old = [
            c
            for c, box in zip(chars, boxes, strict=True)
            if box in run or (not box and near.left < c.x < near.right)
        ]
        said = "".join(char.char for char in old)
        if len(run) == 1 and said in ("", ",", "1", "l") and _is_dotted(line, whole):
            again = [Char("i", 0, 1)]
        elif len(said) < len(run) and (not said or (said.isascii() and said.isalnum())):
            again = _plain(ocr.recognise(_line_of(line.picture[whole.pixels], whole.height).picture))
        else:
            continue
        if len(again) == len(run) and all(
            c.char.isalnum() and c.char.isascii() and c.sure > 0.6 for c in again
        ):
            found = [char for char in found if not any(char is other for other in old)]
            found += [Char(char.char, box.x, char.sure) for char, box in zip(again, run, strict=True)]
            found.sort(key=lambda char: char.x)
    return found


def _is_dotted(line: Line, box: Box) -> bool:
    """Whether it is an i: a stem, and a dot above."""
    parts = runs(raster.ink_of(line.picture[box.pixels])[:, box.width // 3 :].any(1))
    return len(parts) == 2 and box.width < 0.8 * box.height and parts[0][1] < 0.3 * box.height


def _levels(line: Line, chars: list[Char], boxes: list[Box | None], spaced: list[bool]) -> list[Level | None]:
    # Small letters often touch, and then share a box.
    shared = [
        box or next((b for b in line.letters if b.left - 3 < char.x < b.right + 3), None)
        for char, box in zip(chars, boxes, strict=True)
    ]
    levels = [_level(char.char, box, line) for char, box in zip(chars, shared, strict=True)]
    for number in range(1, len(chars) - 1):
        if (
            chars[number].char in ".,-/="
            and levels[number - 1] == levels[number + 1]
            and not spaced[number + 1]
        ):
            levels[number] = levels[number - 1]
    for first, second in (*pairwise(range(len(chars))), *pairwise(reversed(range(len(chars))))):
        a, b = shared[first], shared[second]
        if (
            a
            and b
            and levels[first]
            and (chars[first].char + chars[second].char).isdigit()
            and abs(a.y - b.y) < 0.1 * line.size
        ):
            levels[second] = levels[first]
    if all(levels):
        return [None] * len(chars)
    for number, char in enumerate(chars):
        beside = [chars[n].char for n in (number - 1, number + 1) if 0 <= n < len(chars) and levels[n]]
        if levels[number] and char.char in "oO" and not any(map(str.isalpha, beside)):
            char.char, char.sure = "0", max(char.sure, SURE)
    return levels


def _spaces(line: Line, chars: list[Char], boxes: list[Box | None], spaced: list[bool]) -> list[bool]:
    """The model's spaces, but for those that the ink plainly gainsays."""
    following = dict(pairwise(line.letters))
    spaced = list(spaced)
    for number, (before, box) in enumerate(pairwise(boxes), 1):
        pair = chars[number - 1].char + chars[number].char
        if before and box and following.get(before) is box and not any(map(is_wide, pair)):
            gap = (box.left - before.right) / line.size
            narrow = sum(char in "1.,:;iIl()[]" for char in pair)  # these stand in much white
            spaced[number] = gap > (0.2 + 0.08 * narrow if spaced[number] else 0.5 + 0.22 * narrow)
    return spaced


def _checked(line: Line, found: list[Char]) -> Words:
    found = _plain(found)
    chars = [char for char in found if char.char.strip()]
    if not chars:
        return Words(Text(UNKNOWN).doubted(UNCLEAR), 0, True)
    boxes = _paired(line, chars)
    if (parted := _parted_from_subscripts(line, chars, boxes)) is not line:
        line, boxes = parted, _paired(parted, chars)
    if (mended := _with_subscripts(line, found, chars, boxes)) is not found:
        found, chars = mended, [char for char in mended if char.char.strip()]
        boxes = _paired(line, chars)
    for letter, twin in (*pairwise(line.letters), *pairwise(line.letters[::-1])):
        # The model reads ((( as ((.
        if letter not in boxes and twin in boxes and (bracket := chars[boxes.index(twin)]).char in "()[]":
            alike = abs(letter.height - twin.height) <= 2 and abs(letter.width - twin.width) <= 2
            bracket.char *= 1 + alike
    # Chinese characters and brackets are higher than capitals, so only certain letters serve as the measure.
    heights = [
        b.height
        for c, b in zip(chars, boxes, strict=True)
        if b
        and c.char in CAPITALS
        and b.height > 0.6 * line.size
        and abs(b.bottom - line.baseline) < 0.1 * line.size
    ]
    capital = float(np.median(heights)) if heights else line.size if len(chars) <= 2 else 0
    for char, box in zip(chars, boxes, strict=True):
        if box:
            _by_shape(char, box, line, capital)
    spaced = _spaces(
        line, chars, boxes, [not a.char.strip() for a, b in pairwise([chars[0], *found]) if b.char.strip()]
    )
    levels = _levels(line, chars, boxes, spaced)
    builder = TextBuilder()
    for letter, level, space in zip(
        respell([char.char for char in chars], levels, spaced), levels, spaced, strict=True
    ):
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
    numeric = bool(NUMERIC.fullmatch(text))
    reasons = [
        *(_unread(line, chars, letter, numeric) for letter in line.letters if letter not in boxes),
        *(_unsure(chars, number, text, numeric) for number in range(len(chars))),
        *(
            _misfit(line, char, box)
            for char, box in zip(chars, boxes, strict=True)
            if numeric and None not in boxes
        ),
        _too_far_apart(line, chars, boxes),
        GRADE if "++" in text else "",
        UNCLEAR
        if min(c.sure for c in chars) < 0.35 or sum(c.sure for c in chars) < 0.75 * len(chars)
        else "",
    ]
    return next(filter(None, reasons), "")


def _unread(line: Line, chars: list[Char], letter: Box, numeric: bool) -> str:
    """Ink for which the model gave no character."""
    size = line.size
    others = [other for other in line.letters if other is not letter and other.height > 0.5 * size]
    if any(
        around((letter, other)).width < 0.76 * size and letter.across(other) > -0.08 * size
        for other in others
    ):
        return ""  # a piece of a broken letter
    before = "".join([char.char for char in chars if char.x < letter.x][-1:])
    after = "".join([char.char for char in chars if char.x > letter.x][:1])
    if after.isdigit() and letter.height < 0.35 * size:
        if abs(letter.bottom - line.baseline) < 0.15 * size and letter.width < 0.35 * size:
            return POINT if before.isdigit() or not before else ""
        return MINUS if letter.width > max(1.7 * letter.height, 0.25 * size) else ""
    counted = len(others) + 1 > sum(char.char not in ".,-−–" for char in chars) + sum(
        c.char == "%" for c in chars
    )
    return DIGIT if numeric and letter.height > 0.7 * size and counted else ""


def _unsure(chars: list[Char], number: int, text: str, numeric: bool) -> str:
    """A character that matters, and of which the model was not sure."""
    char = chars[number]
    if char.sure >= SURE:
        return ""
    if char.char in ".,":
        inside = 0 < number < len(chars) - 1 and (chars[number - 1].char + chars[number + 1].char).isdigit()
        return POINT if inside and char.rival not in ".,，．" else ""
    if char.char in "-−–":
        return MINUS if numeric and char.rival not in "-−–—" and char.sure < 0.7 else ""
    if char.char in RELATIONS:
        return RELATION if char.rival not in "＜＞～⩽⩾≦≧" else ""
    if char.char in "μmun" and char.rival in "μmun":
        return (
            MICRO
            if re.search(r"[μmun](?:[MmgLls]|mol)\b", text) and {char.char, char.rival} != {"μ", "u"}
            else ""
        )
    if char.char.isdigit() and not _same_shape(char):
        return DIGIT if (numeric and (char.rival.isdigit() or char.sure < 0.7)) or char.sure < 0.6 else ""
    return ""


def _too_far_apart(line: Line, chars: list[Char], boxes: list[Box | None]) -> str:
    """Room between two digits for a point that the scan has lost, or before an exponent for its minus."""
    for number, (before, box) in enumerate(pairwise(boxes)):
        pair = chars[number].char + chars[number + 1].char
        if not (before and box and pair.isdigit()):
            continue
        gap = (box.left - before.right) / line.size
        if box.bottom < before.bottom - 0.3 * line.size:
            if gap > 0.33:
                return MINUS
        elif (
            0.42 + 0.15 * pair.count("1") < gap < 1
            and len(chars) < 9
            and all(c.char.isdigit() for c in chars[: number + 1])
        ):
            return POINT
    return ""


def _misfit(line: Line, char: Char, box: Box | None) -> str:
    """A digit as wide as two, or a point as high as a digit."""
    if box and char.char.isdigit() and box.width > 1.25 * line.size:
        return DIGIT
    return POINT if box and char.char in ".," and box.height > 0.7 * line.size else ""
