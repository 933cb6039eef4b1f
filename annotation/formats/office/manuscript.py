"""A Word manuscript as paragraphs with their effective formatting."""

import re
from collections.abc import Iterable, Iterator
from hashlib import sha256
from pathlib import Path
from typing import IO, Any

from annotation.formats.base import limits
from annotation.formats.base.document import Passage, SourceDocument
from annotation.formats.base.failures import naming
from annotation.formats.base.text import Element
from annotation.formats.office.word import (
    W,
    WordFile,
    blocks,
    is_on,
    open_word,
    runs_on,
    typed,
    value,
    visible,
)
from annotation.formats.office.word_numbering import Numbering
from annotation.formats.office.word_runs import DRAWINGS, Run, Runs, written
from annotation.formats.office.word_styles import Settings, whole
from modelling.core.errors import UserError
from modelling.core.paragraphs import Look, Paragraph
from modelling.core.tables import Script
from modelling.roles.landmarks import CAPTION, named_part, situate

MOST_PARAGRAPHS = 20_000
ALIGNMENTS: dict[str, Any] = {"center": "center", "right": "right", "end": "right", "both": "both"}
PARTINGS = ("", "gap", "page", "figure", "table")  # of two in a row, the later in this list is kept
EMAIL = re.compile(r"\w@[\w-]+\.[a-z]")


class Manuscript:
    """Collects the paragraphs of one file or several."""

    def __init__(self) -> None:
        self.paragraphs: list[Paragraph] = []
        self.elements: list[Element] = []  # the w:p of each
        self.parting: Any = ""

    def add(self, word: WordFile) -> "Manuscript":
        self.runs, self.numbering = Runs(word, marks=False), Numbering(word)
        self.styles = self.runs.styles
        self._container(word.body, "text")
        for kind, notes in (("endnote", word.endnotes), ("footnote", word.footnotes)):
            self._part("page")
            if notes is None:
                continue
            cited = {mark.get(W + "id") for mark in visible(word.body, f"{W}{kind}Reference")}
            for note in notes:
                if note.get(W + "id") in cited:
                    self._container(note, "note")
        return self

    def finish(self) -> list[Paragraph]:
        return situate(self.paragraphs)

    def _container(self, container: Element, place: Any, captions_only: bool = False) -> None:
        joined: list[Element] = []
        for block in blocks(container):
            if block.tag == W + "tbl":
                self._table(block)
                continue
            joined.append(block)
            if not runs_on(block):
                self._paragraph(joined, place, captions_only)
                joined = []

    def _table(self, table: Element) -> None:
        """A table of one column is a frame around text or a figure. Of any other, only captions are read."""
        rows = [row for row in visible(table, W + "tr") if value(row, "trPr/del") is None]
        cells = [cell for row in rows for cell in visible(row, W + "tc")]
        if len(cells) <= 12 and len(self.paragraphs) < 20 and any(map(is_front_matter, cells)):
            for cell in cells:
                self._container(cell, "text")
            return
        is_frame = len(cells) == len(rows)
        for cell in cells:
            self._container(cell, "cell", captions_only=not is_frame)
        if not is_frame:
            self._part("table")

    def _paragraph(self, elements: list[Element], place: Any, captions_only: bool) -> None:
        if captions_only and not CAPTION.search(" ".join(map(typed, elements))):
            return  # as most cells do, before the work of resolving their formats
        last = elements[-1]
        runs = self.runs.of(elements)
        # A paragraph has no doubts to show, so struck text stays in it, apart from its neighbours.
        runs = [
            Run(f" {r.text} ", settings=r.settings) if r.look.struck or r.look.blends else r for r in runs
        ]
        words, scripts = _text(runs)
        if captions_only and not (CAPTION.match(words) and len(words.split()) > 3):
            return
        own = self.styles.paragraph(last)
        number = self.numbering.next(own)
        drawings = [drawing for element in elements for drawing in visible(element, *DRAWINGS)]
        boxes = [box for drawing in drawings for box in visible(drawing, W + "txbxContent")]
        if is_on(own.get("pageBreakBefore")) or last.find(f"{W}r/{W}br[@{W}type='page']") is not None:
            self._part("page")
        if drawings:
            self._part("figure")
        if words:
            formatted = [
                (text, run.settings) for run in runs if (text := run.text or "".join(written([run]).parts))
            ]
            look = _look(formatted, own, self.styles.name(last), number)
            self.paragraphs.append(
                Paragraph(text=words, scripts=scripts, look=look, place=place, above=self.parting)
            )
            self.elements.append(last)
            self.parting = ""
            limits.check(len(self.paragraphs), MOST_PARAGRAPHS, "paragraphs in a manuscript")
        else:
            self._part("gap")
        for box in boxes:
            self._container(box, "box")

    def _part(self, parting: str) -> None:
        self.parting = max(self.parting, parting, key=PARTINGS.index)
        if self.paragraphs:
            self.paragraphs[-1].below = self.parting


def is_front_matter(cell: Element) -> bool:
    """Journals' templates lay out the authors, or the abstract beside its keywords, as a table."""
    texts = map(typed, visible(cell, W + "p"))
    return any(EMAIL.search(text) or named_part(text)[0] in ("abstract", "keywords") for text in texts)


def _text(runs: list[Run]) -> tuple[str, list[Script]]:
    """Citation and affiliation marks stay as typed. Exponents are raised, or they would change a number."""
    builder = written(runs)
    characters, raised = list("".join(builder.parts)), builder.build().plain
    for _, start, end in builder.scripts:
        if raised[start - 1 : start].isdecimal():
            characters[start:end] = raised[start:end]
    return "".join(characters), [Script(level, start, end) for level, start, end in builder.scripts]


def _look(formatted: list[tuple[str, Settings]], own: Settings, style: str, number: str) -> Look:
    # Word cuts runs anywhere, so each word counts once, for the run that holds its first character.
    counted, inside_word = [], False
    for text, settings in formatted:
        counted.append((len(text.split()) - (inside_word and not text[0].isspace()), settings))
        inside_word = not text[-1].isspace()
    words = sum(count for count, _ in counted)

    def share(*names: str) -> float:
        return round(
            sum(n for n, settings in counted if any(is_on(settings.get(k)) for k in names)) / words, 2
        )

    first = next(settings for count, settings in counted if count)
    levels = {settings.get("vertAlign") for text, settings in formatted if text.strip()}
    built_in = re.fullmatch(r"heading (\d)", style, re.IGNORECASE)
    return Look(
        style=style,
        size=round(sum(n * (abs(whole(settings.get("sz"))) or 20) for n, settings in counted) / words / 2, 1),
        bold=share("b"),
        italic=share("i"),
        underline=share("u"),
        capitals=1.0 if "".join(text for text, _ in formatted).isupper() else share("caps", "smallCaps"),
        opens_stressed=is_on(first.get("b")) or is_on(first.get("i")),
        sub="subscript" in levels,
        sup="superscript" in levels,
        align=ALIGNMENTS.get(own.get("jc", ""), "left"),
        indent=whole(own.get("indent")) / 20,
        outline=int(built_in[1]) if built_in else (whole(own.get("outlineLvl"), 9) + 1) % 10,
        number=number,
    )


def read_files(paths: Iterable[Path]) -> list[Paragraph]:
    """One manuscript from its files in order: title page, text, legends."""
    manuscript = Manuscript()
    for path in paths:
        with naming(path):
            limits.check_size(path.stat().st_size)
            manuscript.add(open_word(path.read_bytes()))
            if not manuscript.paragraphs:
                raise UserError("It holds no paragraphs.")
    return manuscript.finish()


def read(file: IO[bytes], name: str) -> Iterator[SourceDocument]:
    data = file.read()
    word = open_word(data)
    document = as_document(Path(name).stem, Manuscript().add(word).finish())
    if not document.items:
        raise UserError("It holds no paragraphs.")
    if next(visible(word.body, W + "tbl"), None) is not None:
        document.files = {document.name: data}  # so that its tables can be imported later
    yield document


def as_document(stem: str, paragraphs: list[Paragraph]) -> SourceDocument:
    """Half of all manuscripts are called "manuscript", so the name ends in a digest of the text."""
    digest = sha256("\n".join(paragraph.text for paragraph in paragraphs).encode()).hexdigest()[:6]
    text = [Passage(item=paragraph.id) for paragraph in paragraphs]
    return SourceDocument(name=f"{stem}-{digest}", items=list(paragraphs), kind="manuscript", text=text)
