"""The running text of a page. Of a scan, OCR reads only what stands before a table."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from annotation.formats.base.document import Passage
from annotation.formats.base.text import Text
from annotation.formats.patents.wrapping import unwrap
from annotation.formats.pdf.ink.sheet import Sheet
from annotation.formats.pdf.labels import PARAGRAPH_NUMBER
from annotation.formats.pdf.text.layout import Line, read_line, read_lines
from annotation.formats.pdf.wording import is_wide

MOST_LINES_BEFORE = 5
SECTION = re.compile(
    r"(?i:(?:comparative |biological |test |reference )?(?:example|beispiel|exemple|assay))"
    r"|.{0,3}[实実][施验験]例|.{0,3}[测试試比][试验験较較]例"
)
Layer = Callable[[Line], str]  # what a scan's hidden text says in a line


def in_paragraphs(lines: Sequence[Line], size: float) -> list[list[Line]]:
    """Takes lines that follow one another in one column."""
    pitches = np.diff([line.y for line in lines])
    pitch = float(np.percentile(pitches, 30)) if len(pitches) > 2 else 2 * size
    right, left = max(line.right for line in lines), float(np.percentile([line.left for line in lines], 20))
    paragraphs = [[lines[0]]]
    for line in lines[1:]:
        last = paragraphs[-1][-1]
        numbered = (
            len(line.phrases) > 1
            and 3 * size < line.phrases[0].width < 6 * size
            and line.phrases[1].left - line.phrases[0].right > 1.2 * size
        )
        indented = line.left > max(last.left, left) + 1.2 * size
        if (
            line.y - last.y > 1.3 * pitch
            or last.right < right - 0.22 * (right - left)
            or numbered
            or indented
        ):
            paragraphs.append([])
        paragraphs[-1].append(line)
    return paragraphs


def passages(sheet: Sheet, lines: Sequence[Line], before_table: bool, layer: Layer | None) -> list[Passage]:
    """A passage without text stands for what was not read."""
    paragraphs = in_paragraphs(lines, sheet.size)
    if sheet.glyphs:
        paragraphs = [part for paragraph in paragraphs for part in _by_number(sheet, paragraph)]
        texts = [read_lines(sheet, paragraph).plain for paragraph in paragraphs]
    else:
        texts = [
            unwrap([Text(layer(line)) for line in paragraph], "").plain if layer else ""
            for paragraph in paragraphs
        ]
        if before_table:
            _recognise_last(sheet, paragraphs, texts)
    found = [_passage(text, len(paragraph)) for text, paragraph in zip(texts, paragraphs, strict=True)]
    # A paragraph's number may stand alone over a table, and is no text between its parts.
    return [passage for passage, text in zip(found, texts, strict=True) if passage.text or not text]


def _by_number(sheet: Sheet, lines: list[Line]) -> list[list[Line]]:
    starts = [
        n for n, line in enumerate(lines) if n and PARAGRAPH_NUMBER.match(read_line(sheet, line).text.plain)
    ]
    return [lines[start:end] for start, end in pairwise([0, *starts, len(lines)])]


def _recognise_last(sheet: Sheet, paragraphs: list[list[Line]], texts: list[str]) -> None:
    for number in reversed(range(len(paragraphs))):
        texts[number] = read_lines(sheet, paragraphs[number][-MOST_LINES_BEFORE:]).plain
        if not PARAGRAPH_NUMBER.fullmatch(texts[number]):
            break
    short = [n for n in reversed(range(number)) if len(paragraphs[n]) == 1 and not texts[n]]
    for heading in short[:3]:
        if SECTION.match(read_line(sheet, paragraphs[heading][0], 12).text.plain):
            texts[heading] = read_lines(sheet, paragraphs[heading]).plain
            break


def _passage(text: str, lines: int) -> Passage:
    numbered = PARAGRAPH_NUMBER.match(text)
    text = text[numbered.end() :] if numbered else text
    titled = (
        lines == 1
        and len(text) < 70
        and (text.isupper() or text.istitle())
        and bool(re.search("[A-Za-z]{4}", text))
        and not any(map(is_wide, text))
    )
    heading = (
        lines < 3
        and not text.endswith((".", ":", "。", "：", ",", ";"))
        and (titled or bool(SECTION.match(text)))
    )
    return Passage(text, heading)
