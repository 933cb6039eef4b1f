"""Text with its subscripts, superscripts and images, as every reader collects it."""

import re
from collections.abc import Iterable
from typing import Literal

from lxml import etree
from msgspec import Struct, field

Level = Literal["sub", "sup"]
Element = etree._Element

RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
# Brackets and commas stray into superscripts: 10<sup>−5)</sup>.
NUMERIC = re.compile(r"[(\[]?[0-9+\-−–][0-9+\-−–.,;)\] ]*")
# The Symbol font draws these at the codes of other characters, or at those codes plus F000.
SYMBOL = {
    ord(code) + offset: drawn
    for offset in (0, 0xF000)
    for code, drawn in zip(
        "abcdefghijklmnopqrstuwxyzDFGLPQSWXY-£¥®°±²³´·¸¹»¢×¬\xad¯«@0123456789 ()[]<>=+,.%/",
        "αβχδεφγηιϕκλμνοπθρστυωξψζΔΦΓΛΠΘΣΩΞΨ−≤∞→°±″≥×•÷≠≈′·←↑↓↔≅0123456789 ()[]<>=+,.%/",
        strict=True,
    )
}


class Text(Struct, frozen=True, gc=False):
    """False when there is nothing to show."""

    plain: str = ""
    scripts: tuple[tuple[Level, int, int], ...] = ()
    images: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.plain or self.images)

    def after(self, start: int) -> "Text":
        scripts = ((level, max(a - start, 0), b - start) for level, a, b in self.scripts if b > start)
        return Text(self.plain[start:], tuple(scripts), self.images)


EMPTY = Text()


def collapse(text: str) -> str:
    text = text.strip()
    if text.isprintable() and "  " not in text:  # the plain space is the only printable whitespace
        return text
    return " ".join(text.replace("\0", "").split())


def plain(text: str) -> Text:
    return Text(collapse(text))


class TextBuilder:
    """Collects runs of text and collapses their whitespace.

    A numeric superscript on a letter or beside a digit is written in Unicode's raised characters, so that
    the plain text never turns ten to the minus seventeen into "10−17".
    """

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.scripts: list[tuple[Level, int, int]] = []
        self.images: list[str] = []
        self.length = 0
        self.gap = False

    def add(self, text: str | None, level: Level | None = None) -> None:
        if not text:
            return
        words = collapse(text)
        if not words:
            self.gap = True
            return
        if self.length and (self.gap or text[0].isspace()):
            self.parts.append(" ")
            self.length += 1
        start = self.length
        self.parts.append(words)
        self.length += len(words)
        self.gap = text[-1].isspace()
        if level:
            if self.scripts and self.scripts[-1][::2] == (level, start):
                start = self.scripts.pop()[1]
            self.scripts.append((level, start, self.length))

    def build(self) -> Text:
        text = "".join(self.parts)
        pieces: list[str] = []
        done = 0
        for level, start, end in self.scripts:
            if level == "sup" and NUMERIC.fullmatch(text, start, end) and _would_fuse(text, start, end):
                pieces += text[done:start], text[start:end].translate(RAISED)
                done = end
        return Text("".join(pieces) + text[done:], tuple(self.scripts), tuple(self.images))


def _would_fuse(text: str, start: int, end: int) -> bool:
    before = text[max(start - 2, 0) : start]
    return before[-1:].isalnum() or before[:1].isdecimal() or text[end : end + 1].isdecimal()


def join(texts: Iterable[Text], separator: str = " ") -> Text:
    parts: list[str] = []
    scripts: list[tuple[Level, int, int]] = []
    images: list[str] = []
    offset = 0
    for text in texts:
        images += text.images
        if text.plain:
            parts.append(text.plain)
            scripts += [(level, start + offset, end + offset) for level, start, end in text.scripts]
            offset += len(text.plain) + len(separator)
    return Text(separator.join(parts), tuple(scripts), tuple(images))


class Markup(Struct, frozen=True):
    """What a format's tags mean for text. Any other tag gives just its content."""

    levels: dict[str, Level] = field(default_factory=lambda: {"sub": "sub", "sup": "sup"})
    breaks: frozenset[str] = frozenset()  # stand apart from their neighbours by a space
    hidden: frozenset[str] = frozenset()
    images: dict[str, str] = {}  # tag: the attribute that names the file
    indented: bool = False  # a line break before a sub- or superscript is a pretty-printer's, not a space

    def text(self, element: Element | None) -> Text:
        if element is None:
            return EMPTY
        if not len(element):
            return Text(collapse(content)) if (content := element.text) else EMPTY
        builder = TextBuilder()
        self.collect(element, builder, None)
        return builder.build()

    def collect(self, element: Element, builder: TextBuilder, level: Level | None) -> None:
        builder.add(run := element.text, level)
        for child in element:
            tag = child.tag
            if tag in self.images:
                builder.images.append(child.get(self.images[tag]) or "image")
            elif tag in self.breaks:
                builder.gap = True
                if tag not in self.hidden:
                    self.collect(child, builder, level)
                builder.gap = True
            elif isinstance(tag, str) and tag not in self.hidden:
                if self.indented and tag in self.levels and run and run.rstrip(" \t")[-1:] == "\n":
                    builder.gap = False
                self.collect(child, builder, self.levels.get(tag, level))
            builder.add(run := child.tail, level)
