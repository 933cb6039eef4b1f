"""The fields of a patent's front page, by the numbers in brackets (INID codes) that all offices print."""

import re
import unicodedata
from itertools import pairwise

from annotation.formats.pdf.ink.boxes import Box
from annotation.formats.pdf.ink.sheet import Phrase, Sheet
from annotation.formats.pdf.text import lettering
from annotation.formats.pdf.text.layout import Line, line_of, lines_of, read_line

CODE = re.compile(r"[(\[] ?(\d) ?(\d) ?[)\]]")
UNREAD = "??"  # it has the shape of a code
# How many lines of each field are worth reading.
LINES = {
    "10": 2,
    "11": 3,
    "12": 1,
    "19": 1,
    "21": 2,
    "22": 2,
    "26": 1,
    "30": 8,
    "31": 3,
    "32": 3,
    "33": 3,
    "43": 3,
    "45": 3,
}
LINES |= {"51": 12, "54": 9, "60": 6, "62": 6, "63": 6, "71": 4, "73": 3, "86": 3}


def read_fields(sheet: Sheet) -> list[tuple[str, list[str]]]:
    """Each code with the lines of its field; nothing if this is no front page."""
    codes = {phrase: code for phrase in sheet.phrases if (code := _code(sheet, phrase))}
    if len(set(codes.values()) & set(LINES)) < 3 or not set(codes.values()) & {"43", "45", "51", "54"}:
        return []
    margins = [phrase.left for phrase, code in codes.items() if code != UNREAD]
    # WIPO prints a bar code and the number up the margin, close to the text.
    edge = min(margins) - sheet.size / 2
    kept = ([mark for mark in phrase.marks if sheet.sides[mark, 0] > edge] for phrase in sheet.phrases)
    sheet.phrases = [
        p if len(m) == len(p.marks) else sheet.phrase(m)
        for p, m in zip(sheet.phrases, kept, strict=True)
        if m
    ]
    for phrase in sheet.phrases if not sheet.glyphs else ():  # brackets may touch their digits, or be broken
        if phrase not in codes and any(abs(phrase.left - left) < 0.3 * sheet.size for left in margins):
            begins = read_line(sheet, line_of(phrase), 2).text.plain
            codes |= {phrase: found[1] + found[2]} if (found := CODE.match(_plain(begins))) else {}
    fields = []
    for start, code in sorted(codes.items(), key=lambda found: found[0].top):
        if code in LINES:
            texts = [
                _plain(read_line(sheet, line).text.plain)
                for line in _field(sheet, start, codes)[: LINES[code]]
            ]
            lines = [CODE.sub("", text, count=1).strip() for text in texts[:1]] + texts[1:]
            second = CODE.match(lines[0]) if lines else None  # Japan prints (86)(22)
            fields.append((second[1] + second[2] if second else code, lines))
    return fields


def _field(sheet: Sheet, start: Phrase, codes: dict[Phrase, str]) -> list[Line]:
    """The lines from a code down to the next in its half of the page."""
    size, middle = sheet.size, 0.47 * sheet.width
    others = [p for p, code in codes.items() if code != UNREAD or abs(p.left - start.left) < size / 2]
    below = [
        p.top for p in others if (p.left > middle) == (start.left > middle) and p.y > start.y + 0.8 * size
    ]
    bottom = min(below, default=sheet.height)
    beside = [p.left for p in others if p.left > max(start.left + 10 * size, middle) and p.top < bottom]
    wide = start.left > middle or (
        codes[start] == "54" and not any(abs(p.y - start.y) < 6 * size and p.left > middle for p in others)
    )
    right = sheet.width if wide else min([*beside, 0.53 * sheet.width]) - size
    area = Box(start.left - round(size), round(start.top - 0.7 * size), round(right), bottom)
    inside = (
        p
        for p in sheet.phrases
        if area.left < p.right and area.left - 8 * size < p.left < area.right and area.top < p.y < area.bottom
    )
    lines = lines_of(inside, 1.3 * size)
    return lines[
        : next((n for n, (a, b) in enumerate(pairwise(lines), 1) if b.top - a.bottom > 3.5 * size), None)
    ]


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _code(sheet: Sheet, phrase: Phrase) -> str:
    """OCR is asked only where a phrase begins with two thin, tall marks around a narrow pair."""
    marks = phrase.marks[:4]
    if len(marks) < 3:
        return ""
    if marks[0] >= len(sheet.glyphs):
        boxes = [Box(*sides) for sides in sheet.sides[list(marks)].tolist()]
        thin = [
            box.width < 0.45 * box.height and abs(box.height - boxes[0].height) < 0.15 * box.height
            for box in boxes
        ]
        closing = [
            n
            for n in range(2, len(boxes))
            if thin[n] and 1.2 < (boxes[n].right - boxes[0].left) / boxes[0].height < 2.8
        ]
        if not thin[0] or not closing:
            return ""
        marks = marks[: closing[-1] + 1]
    found = CODE.match(_plain(lettering.read(sheet, sheet.phrase(marks), sheet.size_of([phrase])).text.plain))
    return found[1] + found[2] if found else "" if sheet.glyphs else UNREAD
