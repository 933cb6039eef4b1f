"""What a cell's neighbours say about its OCR."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from annotation.formats.base.text import Text
from annotation.formats.pdf.fragments import ReadCell
from annotation.formats.pdf.wording import DIGIT, POINT

NUMBER = re.compile(r"[-−<>≤≥]? ?(\d+)(?:([.,])(\d+))?")
SEPARATED = re.compile(r"(?<![^ <>≤≥(])\d+([.,])(\d+)(?![-\d.,])")
STROKES, RINGS = ("1", "I", "l", "|", "i"), ("0", "O", "o")


def check_columns(cells: Sequence[ReadCell]) -> None:
    columns: dict[int, list[ReadCell]] = defaultdict(list)
    rows: dict[int, list[ReadCell]] = defaultdict(list)
    for cell in cells:
        if cell.text.plain:
            columns[cell.column].append(cell)
            rows[cell.row].append(cell)
    for line in (*rows.values(), *columns.values()):
        _settle_ratings(line)
    for column in columns.values():
        _settle_lone_strokes(column)
    _doubt_separators(cells)
    odd = [
        {id(cell) for line in lines.values() for cell in _without_point(line)} for lines in (columns, rows)
    ]
    usual = [
        {id(cell) for line in lines.values() for cell in _whole_numbers(line)} for lines in (columns, rows)
    ]
    suspect = (odd[0] - usual[1]) | (odd[1] - usual[0])
    for cell in cells:
        if id(cell) in suspect:
            cell.text = cell.text.doubted(POINT)


def _doubt_separators(cells: Sequence[ReadCell]) -> None:
    """The one 6,4 in a table of 5.9 and 7.2, or the one 100.000 among 100,000s."""
    found = [
        (cell, match[1], len(match[2]) == 3 and match[0][0] != "0")
        for cell in cells
        for match in SEPARATED.finditer(cell.text.plain)
    ]
    counts = Counter((sign, thousands) for _, sign, thousands in found)
    for cell, sign, thousands in found:
        if 0 < counts[sign, thousands] <= counts[",."[sign == ","], thousands]:
            cell.text = cell.text.doubted(POINT)


def _settle_ratings(line: Sequence[ReadCell]) -> None:
    """An O in a row or column of ○, △ and × is one of them."""
    texts = [cell.text.plain for cell in line[1:]]
    rated = sum(text in ("○", "◯", "△", "◎", "×", "O", "x", "X") for text in texts)
    if rated > max(1, 0.7 * len(texts)) and not any(text.isalpha() and text not in "OxX" for text in texts):
        for cell in line[1:]:
            cell.text = Text("○") if cell.text.plain in RINGS else cell.text


def _settle_lone_strokes(column: Sequence[ReadCell]) -> None:
    """Alone in a cell, 1 and I look alike, as 0 and O do. The other cells say which it is."""
    others = [cell.text.plain for cell in column if cell.text.plain not in (*STROKES, *RINGS)]
    numbers = sum(bool(NUMBER.fullmatch(text)) for text in others)
    letters = sum(text.isupper() and len(text) <= 4 and text.isalpha() for text in others)
    roman = sum(text.startswith("I-") for text in others)
    for cell in column:
        text = cell.text.plain
        if roman > len(others) / 2 and re.match(r"[1l]-\d", text):
            cell.text = replace(cell.text, plain="I" + text[1:])
        elif text in tuple("csvwxz") and letters > len(others) / 2:
            cell.text = Text(text.upper())
        elif text in STROKES and letters > max(2 * numbers, 1) and cell is not column[0]:
            cell.text = Text("I")
        elif text in (*STROKES[1:], *RINGS[1:]) and numbers > max(2 * letters, 1):
            cell.text = Text("1" if text in STROKES else "0").doubted(DIGIT)
        elif (
            numbers > 0.7 * len(column)
            and not cell.text.doubts
            and re.fullmatch(r"(?=.*\d)(?=.*[OolISB:·' ])[\d.OolISB:·' ]{2,7}", text)
        ):
            cell.text = cell.text.doubted(DIGIT)


def _whole_numbers(line: Sequence[ReadCell]) -> list[ReadCell]:
    found = [(cell, match) for cell in line if (match := NUMBER.fullmatch(cell.text.plain))]
    whole = [cell for cell, match in found if not match[2]]
    return whole if len(whole) > max(1, 0.6 * len(found)) else []


def _without_point(line: Sequence[ReadCell]) -> list[ReadCell]:
    """The 125 among 11.9, 12.4 and 13.0: a scan can lose a point altogether."""
    found = [(cell, match) for cell in line if (match := NUMBER.fullmatch(cell.text.plain))]
    pointed = [match for _, match in found if match[2]]
    if len(pointed) < max(2, 0.6 * len(found)):
        return []
    lengths = Counter(len(match[1] + match[3]) for match in pointed)
    return [
        cell
        for cell, match in found
        if not match[2] and len(match[1]) > 1 and len(match[1]) in lengths and match[1] != "100"
    ]
