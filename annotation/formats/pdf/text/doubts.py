"""Why a recognised line may not say what was printed."""

import re
import unicodedata
from itertools import pairwise

from annotation.formats.pdf.ink.boxes import Box, around
from annotation.formats.pdf.text.ocr import SURE, Char
from annotation.formats.pdf.text.strips import Strip
from annotation.formats.pdf.wording import DIGIT, GRADE, MICRO, MINUS, POINT, RELATION, UNCLEAR

NUMERIC = re.compile(r"[-−–+<>≤≥≦≧~=±×x%()/:.,\d\s]*\d[-−–+<>≤≥≦≧~=±×x%()/:.,\d\s*]*")

RELATIONS = "<>≤≥≦≧±~"


def find_doubt(line: Strip, chars: list[Char], boxes: list[Box | None], text: str) -> str:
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


def _unread(line: Strip, chars: list[Char], letter: Box, numeric: bool) -> str:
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


def _same_shape(char: Char) -> bool:
    """The model hesitated only between a digit and its lowered form, or a formula's 0 and O."""
    return unicodedata.normalize("NFKC", char.rival) == char.char or {char.char, char.rival.upper()} == {
        "0",
        "O",
    }


def _too_far_apart(line: Strip, chars: list[Char], boxes: list[Box | None]) -> str:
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


def _misfit(line: Strip, char: Char, box: Box | None) -> str:
    """A digit as wide as two, or a point as high as a digit."""
    if box and char.char.isdigit() and box.width > 1.25 * line.size:
        return DIGIT
    return POINT if box and char.char in ".," and box.height > 0.7 * line.size else ""
