"""Invented manuscripts with known roles. The built-in model learns from these alone."""

from collections.abc import Callable

from modelling.core.paragraphs import Paragraph
from modelling.research.invented_manuscripts.front_matter import front
from modelling.research.invented_manuscripts.sections import declarations, main_text, references, supplement
from modelling.research.invented_manuscripts.summaries import (
    abstract,
    contents,
    glossary,
    highlights,
    keywords,
    margin,
)
from modelling.research.invented_manuscripts.writer import Writer
from modelling.roles.landmarks import CAPTION, PART, situate

Part = Callable[[Writer], None]
SUMMARIES: dict[Part, float] = {
    abstract: 0.85,
    margin: 0.05,
    keywords: 0.65,
    highlights: 0.2,
    contents: 0.06,
    glossary: 0.04,
}
ENDINGS: dict[Part, float] = {declarations: 0.8, references: 0.9, supplement: 0.45}
LATIN = "abcdefghijklmnopqrstuvwxyz"
ALPHABETS = ("obcdufghajklmieqptlnivwxyz", "абцдефгхіжклмнопщрстувшчиз")


def generate(seed: int) -> tuple[list[Paragraph], list[str]]:
    """A manuscript and the role of each paragraph."""
    w = Writer(seed)
    if w.chance(0.9):
        front(w)
    for write in some_parts(w, SUMMARIES) if w.chance(0.9 if w.paragraphs else 0.5) else ():
        write(w)
    if len(w.title.split()) > 4 and w.chance(0.1):
        w.part(w.pick("page", ""))
        w.add("title", w.title, w.pick(w.looks["title"], w.headings[0]))
    for write in (main_text, *some_parts(w, ENDINGS)):
        write(w)
    for _ in w.some(1, 4) if w.chance(0.15) else ():
        w.add("other", "{footnote}", place="note", size=w.plain.size - 2, style="footnote text")
    if w.chance(0.12):
        translate(w)
    return situate(w.paragraphs), w.roles


def some_parts(w: Writer, chances: dict[Part, float]) -> list[Part]:
    parts = [part for part, chance in chances.items() if w.chance(chance)]
    if w.chance(0.3):
        w.random.shuffle(parts)
    if abstract in parts and w.chance(0.06):  # again, as in a second language
        parts += [abstract, keywords]
    return parts


def translate(w: Writer) -> None:
    """Another language, of which the model knows no word except, mostly, the names of parts and captions."""
    alphabet = w.pick(*ALPHABETS)
    letters = str.maketrans(LATIN + LATIN.upper(), alphabet + alphabet.upper())
    for paragraph, role in zip(w.paragraphs, w.roles, strict=True):
        if role != "reference" or w.chance(0.3):
            known = CAPTION.match(paragraph.text) or PART.match(paragraph.text)
            kept = known.end() if known and w.chance(0.75) else 0
            paragraph.text = paragraph.text[:kept] + paragraph.text[kept:].translate(letters)
