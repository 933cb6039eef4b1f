"""What the ink says of the model's characters: their letters, levels, case and spaces."""

import unicodedata
from itertools import groupby, pairwise

import cv2
import numpy as np
from msgspec.structs import replace

from annotation.formats.base.text import Level
from annotation.formats.pdf.ink import raster
from annotation.formats.pdf.ink.boxes import Box, around, runs
from annotation.formats.pdf.ink.glyphs import NARROW
from annotation.formats.pdf.text import ocr
from annotation.formats.pdf.text.ocr import SURE, Char
from annotation.formats.pdf.text.strips import Strip, strip_of
from annotation.formats.pdf.wording import is_wide

CAPITALS = set("123456789ABDFGHIKLMNPRTUYbdhkl")

SHORT, DESCENDING = "acemnorsuvwxz", "gjpqyμγβρφχηψ"

LOOK_ALIKES = dict(zip("井一十士土〇€∈ー∆", "#—+±±○εε—Δ", strict=True))


def lone_sign(line: Strip) -> str:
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
    arms = ink[:, ~(cv2.dilate(stems.view(np.uint8)[None], raster.block(5, 1))[0] > 0)]
    rows = np.flatnonzero(arms.any(1))
    if not count or not len(rows) or rows[0] < 0.25 * height or rows[-1] + 1 > 0.75 * height:
        return 0
    return count if 0.75 < inked.sum() / (count * height) < 1.3 and not (stems[0] or stems[-1]) else 0


def plain_chars(chars: list[Char]) -> list[Char]:
    """The model's raised and lowered digits yield to the ink's word on that; so do its wide signs."""
    chars = [
        c for before, c in pairwise([Char("", 0, 0), *chars]) if before.char + c.char not in ("ⅡI", "ⅢI")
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
        elif char.char == "℃" and not wide:
            char.char = "C" if any(other.char == "°" for other in chars) else "°C"
        elif not wide or char.char.isalnum() or char.char in "．％":
            char.char = char.char.translate(NARROW)
    return chars


def paired(line: Strip, chars: list[Char]) -> list[Box | None]:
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


def settle(line: Strip, chars: list[Char], boxes: list[Box | None]) -> None:
    """Corrects the characters in place, by the size and place of their ink."""
    for unread, twin in (*pairwise(line.letters), *pairwise(line.letters[::-1])):
        # The model reads ((( as ((.
        if unread not in boxes and twin in boxes and (bracket := chars[boxes.index(twin)]).char in "()[]":
            alike = abs(unread.height - twin.height) <= 2 and abs(unread.width - twin.width) <= 2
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


def _by_shape(char: Char, box: Box, line: Strip, capital: float) -> None:
    """Settles characters that differ only in size or place, which the model can't judge in a short line."""
    size, ink = line.size, raster.ink_of(line.picture[box.pixels])
    foot = (box.bottom - line.baseline) / size
    if char.char in "uμ" and box.height > 0.8 * size and foot > 0.17:
        char.char = "μ"
    elif char.char == "v" and foot > 0.2 and box.height > 0.8 * size:
        char.char = "y"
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


def parted_from_subscripts(line: Strip, chars: list[Char], boxes: list[Box | None]) -> Strip:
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


def with_subscripts(line: Strip, found: list[Char], chars: list[Char], boxes: list[Box | None]) -> list[Char]:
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
            again = plain_chars(ocr.recognise(strip_of(line.picture[whole.pixels], whole.height).picture))
        else:
            continue
        if len(again) == len(run) and all(
            c.char.isalnum() and c.char.isascii() and c.sure > 0.6 for c in again
        ):
            found = [char for char in found if not any(char is other for other in old)]
            found += [Char(char.char, box.x, char.sure) for char, box in zip(again, run, strict=True)]
            found.sort(key=lambda char: char.x)
    return found


def _is_dotted(line: Strip, box: Box) -> bool:
    """Whether it is an i: a stem, and a dot above."""
    parts = runs(raster.ink_of(line.picture[box.pixels])[:, box.width // 3 :].any(1))
    return len(parts) == 2 and box.width < 0.8 * box.height and parts[0][1] < 0.3 * box.height


def find_levels(
    line: Strip, chars: list[Char], boxes: list[Box | None], spaced: list[bool]
) -> list[Level | None]:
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


def _level(char: str, box: Box | None, line: Strip) -> Level | None:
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


def find_spaces(line: Strip, chars: list[Char], boxes: list[Box | None], spaced: list[bool]) -> list[bool]:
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
