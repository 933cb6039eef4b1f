"""Formatted text, as every reader collects it: with its scripts, its images and what is doubtful in it.

A reader resolves its format's styles to a `Format` for each run, and a `TextBuilder` does the rest.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable
from operator import itemgetter

from lxml import etree
from msgspec import Struct, field
from msgspec.structs import replace

from annotation.formats.base import fonts, formulas
from annotation.formats.base.formulas import MATH_TAGS, STRUCK
from annotation.formats.base.formulas import Element as Element
from annotation.formats.base.formulas import Level as Level

RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
LOWERED = str.maketrans("0123456789+-−–", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋")
# Brackets and commas stray into superscripts: 10<sup>−5)</sup>.
NUMERIC = re.compile(r"[(\[]?[0-9+\-−–][0-9+\-−–.,;)\] ]*")
# A soft hyphen before a number may be a minus sign that a converter mistook. It stays, and makes a doubt.
INVISIBLE = re.compile(
    "[\u034f\u061c\u200b\u200e\u200f\u202a-\u202d\u2060-\u2069\ufeff]|\xad(?!\\d)|(?<=[^\\W\\d]|-)\xad"
    "|(?<![^\0-\u058f])[\u200c\u200d]"  # Arabic, Indic scripts and emoji need their joiners
)
# No text means these control codes: they are Windows-1252 under the name of ISO-8859-1, as browsers know.
WINDOWS = {code: bytes([code]).decode("cp1252", "ignore") or code for code in range(0x80, 0xA0)}
REVERSED = "Its characters may be shown in reverse order."
BLENDS = "Text in the colour of its background was left out."
UNDERLINED_SIGN = "An underlined +, < or > was read as ±, ≤ or ≥."
DOUBT = "chemtables-doubt"  # the tag by which a reader's first pass leaves a doubt in the markup


class Text(Struct, frozen=True, gc=False):
    """False when there is nothing to show, and no doubt of that."""

    plain: str = ""
    scripts: tuple[tuple[Level, int, int], ...] = ()
    images: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()  # why it may not say what its author's program shows

    def __bool__(self) -> bool:
        return bool(self.plain or self.images or self.doubts)

    def after(self, start: int) -> "Text":
        scripts = ((level, max(a - start, 0), b - start) for level, a, b in self.scripts if b > start)
        return Text(self.plain[start:], tuple(scripts), self.images, self.doubts)

    def doubted(self, reason: str) -> "Text":
        return replace(self, doubts=(*self.doubts, reason)) if reason and reason not in self.doubts else self


EMPTY = Text()


class Format(Struct, frozen=True, gc=False):
    """As much of a run's formatting as bears on what it says."""

    level: Level | None = None
    font: str = ""  # only a font of symbols: see fonts.symbol_font
    hidden: bool = False
    struck: bool = False
    overlined: bool = False
    underlined: bool = False
    blends: bool = False  # it has the colour of its background

    def shown(self, text: str) -> tuple[str, str]:
        """What a run in this format gives to its cell, and any doubt about that."""
        if self.hidden:
            return "", ""
        if self.struck and text.strip():
            return " " * (text != text.strip()), STRUCK
        if self.blends and text.strip():
            return " ", BLENDS
        text, doubt = fonts.drawn(text, self.font) if self.font else (text, "")
        if self.underlined and (sign := text.strip()) in formulas.UNDERLINED:
            return text.replace(sign, formulas.UNDERLINED[sign]), UNDERLINED_SIGN
        return formulas.overlined(text) if self.overlined else text, doubt


PLAIN = Format()


def collapse(text: str) -> str:
    text = text.strip()
    if text.isprintable() and "  " not in text:  # the plain space is the only printable whitespace
        return text
    text = " ".join(text.replace("\0", "").split())
    if text.isascii() or text.isprintable():
        return text
    return " ".join(INVISIBLE.sub("", text).translate(WINDOWS).split())


def plain(text: str) -> Text:
    return Text(collapse(text))


class TextBuilder:
    """Collects runs of text and collapses their whitespace.

    A numeric superscript on a letter, and any script's digits beside a digit, are written in Unicode's raised
    or lowered characters, so that the plain text never turns ten to the minus seventeen into "10−17".
    """

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.scripts: list[tuple[Level, int, int]] = []
        self.images: list[str] = []
        self.doubts: list[str] = []
        self.length = 0
        self.gap = False
        self.parted = 0  # the end of a number that further digits must not join

    def add(self, text: str | None, level: Level | None = None) -> None:
        if not text:
            return
        words = text if text.isalnum() else collapse(text)
        if not words:
            self.gap = self.gap or any(map(str.isspace, text))
            return
        if self.length and (
            self.gap or text[0].isspace() or (self.parted == self.length and words[0].isdecimal())
        ):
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

    def write(self, text: str, look: Format) -> None:
        text, doubt = look.shown(text)
        self.add(text, look.level)
        if doubt:
            self.doubts.append(doubt)

    def picture(self, name: str) -> None:
        """It may stand for a sign between two numbers, which must not become one."""
        self.images.append(name)
        if self.ends_in_number(None):
            self.parted = self.length

    def formula(self, math: Element, level: Level | None = None) -> None:
        runs, doubts = formulas.linear(math)
        self.doubts += doubts
        if self.ends_in_number(level) and any(run.text == "/" for run in runs):
            self.gap = True  # the whole part of 1½ is often typed, and only the fraction set as a formula
        for text, own in runs:
            exponent = own == "sup" and NUMERIC.fullmatch(text)
            self.add(text.translate(RAISED) if exponent else text, own or level)
        if self.ends_in_number(level) and any(run.text in "/√∛∜" for run in runs):
            self.parted = self.length

    def ends_in_number(self, level: Level | None) -> bool:
        last = self.scripts[-1][0] if self.scripts and self.scripts[-1][2] == self.length else None
        return last == level and not self.gap and bool(self.parts) and self.parts[-1][-1].isdigit()

    def build(self) -> Text:
        text = "".join(self.parts)
        pieces: list[str] = []
        done = 0
        for level, start, end in self.scripts:
            if _would_fuse(text, level, start, end, self.scripts):
                pieces += text[done:start], text[start:end].translate(RAISED if level == "sup" else LOWERED)
                done = end
        return Text(
            "".join(pieces) + text[done:], tuple(self.scripts), tuple(self.images), tuple(self.doubts)
        )


def _would_fuse(text: str, level: Level, start: int, end: int, scripts: list[tuple[Level, int, int]]) -> bool:
    before, after = text[start - 2 if start > 1 else 0 : start], text[end : end + 1]
    if level == "sup" and NUMERIC.fullmatch(text, start, end):
        return before[-1:].isalnum() or before[:1].isdecimal() or after.isdecimal()
    if before[-1:].isdecimal() and ord(text[start]) in RAISED and not _is_raised(start - 1, scripts):
        return True
    return after.isdecimal() and text[end - 1].isdecimal() and not _is_raised(end, scripts)


def _is_raised(place: int, scripts: list[tuple[Level, int, int]]) -> bool:
    """Then it parts itself from a subscript beside it: SO4²⁻."""
    level, start, end = scripts[max(bisect_right(scripts, place, key=itemgetter(1)) - 1, 0)]
    return level == "sup" and start <= place < end


def join(texts: Iterable[Text], separator: str = " ") -> Text:
    parts: list[str] = []
    scripts: list[tuple[Level, int, int]] = []
    images: list[str] = []
    doubts: list[str] = []
    offset = 0
    for text in texts:
        images += text.images
        doubts += text.doubts
        if text.plain:
            parts.append(text.plain)
            scripts += [(level, start + offset, end + offset) for level, start, end in text.scripts]
            offset += len(text.plain) + len(separator)
    return Text(separator.join(parts), tuple(scripts), tuple(images), tuple(doubts))


def words_in(element: Element) -> str:
    """Its characters, whatever their markup."""
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False).strip()


def doubt_in(element: Element, reason: str) -> None:
    element.append(element.makeelement(DOUBT, {"reason": reason}))


def empty(element: Element, tag: str) -> None:
    """Leaves a bare element of another tag in its place."""
    element.clear(keep_tail=True)  # type: ignore[call-arg]
    element.tag = tag


def restyle(element: Element, look: Format) -> None:
    """Rewrites the element's own text, though not its children's, as `look` shows it."""
    doubts = []
    for node, side in [(element, "text"), *((child, "tail") for child in element)]:
        if text := getattr(node, side):
            text, doubt = look.shown(text)
            setattr(node, side, text)
            doubts.append(doubt)
    for doubt in filter(None, dict.fromkeys(doubts)):
        doubt_in(element, doubt)


class Markup(Struct, frozen=True):
    """What a format's tags mean for text."""

    levels: dict[str, Level] = field(default_factory=lambda: {"sub": "sub", "sup": "sup"})
    breaks: frozenset[str] = frozenset()  # stand apart from their neighbours by a space
    hidden: frozenset[str] = frozenset()
    images: dict[str, str] = {}  # tag: the attribute that names the file
    indented: bool = False  # a line break before a sub- or superscript is a pretty-printer's, not a space
    # The tags that give just their content. Any other makes a doubt; with None, none does.
    inline: frozenset[str] | None = None

    def text(self, element: Element | None) -> Text:
        if element is None:
            return EMPTY
        if not len(element):
            return Text(collapse(content)) if (content := element.text) else EMPTY
        builder = TextBuilder()
        self.collect(element, builder, None)
        return builder.build()

    def collect(self, element: Element, builder: TextBuilder, level: Level | None) -> None:
        if run := element.text:
            builder.add(run, level)
        for child in element:
            own = self.levels.get(child.tag)
            if own and builder.gap and self.indented and run and run.rstrip(" \t")[-1:] == "\n":
                builder.gap = False
            if own and not level and not len(child):  # most markup is a bare script
                builder.add(child.text, own)
            else:
                self.element(child, builder, level)
            if run := child.tail:
                builder.add(run, level)

    def element(self, element: Element, builder: TextBuilder, level: Level | None) -> None:
        tag = element.tag
        if tag in self.levels:
            if level == self.levels[tag] and builder.ends_in_number(level):
                builder.add("^" if level == "sup" else "_", level)  # a script's own script
            self.collect(element, builder, self.levels[tag])
        elif tag in self.images:
            builder.picture(element.get(self.images[tag]) or "image")
            if element.get("img-content") == "character" or tag.lower() == "custom-character":
                builder.doubts.append("One of its characters is given only as a picture.")
        elif tag in self.breaks:
            builder.gap = True
            if tag not in self.hidden:
                self.collect(element, builder, level)
            builder.gap = True
        elif tag in MATH_TAGS:
            builder.formula(element, level)
        elif tag == DOUBT:
            builder.doubts.append(element.get("reason", ""))
        elif isinstance(tag, str) and tag not in self.hidden:
            if self.inline is not None and tag not in self.inline:
                builder.doubts.append(f"Its markup <{tag.rpartition('}')[2][:40]}> is not understood.")
            self.collect(element, builder, level)
