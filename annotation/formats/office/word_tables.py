"""The tables of a Word document. A table inside another is an item too."""

import re
from collections.abc import Iterator, Mapping
from itertools import count, takewhile
from pathlib import PurePath
from typing import IO

from msgspec.structs import replace

from annotation.formats.base import limits
from annotation.formats.base.document import Skipped, SourceDocument
from annotation.formats.base.drafts import Block, Draft, Role, assemble
from annotation.formats.base.furniture import drop_furniture
from annotation.formats.base.grid import Cell, covering
from annotation.formats.base.text import Element, Text, join, plain
from annotation.formats.office import frames
from annotation.formats.office.package import link_id
from annotation.formats.office.table_surroundings import surroundings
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
from annotation.formats.office.word_runs import NOTE_REFERENCES, Runs
from annotation.formats.office.word_styles import whole
from modelling.core.errors import UserError
from modelling.core.wording import counted

OTHER_CAPTION = re.compile(r"(?i:fig|scheme|chart|abb|graph|equation)")
RESAVE = "open the file in Word and save it again"


def read(
    file: IO[bytes], name: str, gold: Mapping[str, str] | None = None
) -> Iterator[SourceDocument | Skipped]:
    """`gold` gives paragraphs their roles, by their text. It counts for more than styles and the model."""
    word = open_word(file.read())
    limits.check(len(word.body), limits.PARAGRAPHS, "paragraphs in a document")
    reader = Reader(word, name, gold or {})
    document = assemble(PurePath(name).stem, list(reader.parts(word.body)))
    furniture = list(drop_furniture(document, name))
    word.package.attach_images(document)
    yield document
    yield from furniture
    yield from reader.remarks


class Reader:
    """Goes through the document once and in order, as automatic numbering requires."""

    def __init__(
        self, word: WordFile, name: str, gold: Mapping[str, str], outer: "Reader | None" = None
    ) -> None:
        self.word, self.name, self.outer = word, name, outer
        self.numbers: Iterator[int] = outer.numbers if outer else count(1)
        self.remarks: list[Skipped] = outer.remarks if outer else []
        self.runs, self.numbering = Runs(word), Numbering(word)
        self.styles = self.runs.styles
        self.notes = {
            (note.tag + "Reference", note.get(W + "id")): note
            for notes in (word.footnotes, word.endnotes)
            for note in ([] if notes is None else notes)
        }
        self.known, self.predicted = surroundings(word, gold)

    def parts(self, container: Element, *, in_cell: bool = False) -> Iterator[Block | Draft]:
        joined: list[Element] = []
        for block in blocks(container):
            if block.tag == W + "tbl":
                is_frame = not in_cell and frames.is_layout(block, self.word.body)
                yield from self.framed(block) if is_frame else self.table(block)
                continue
            if block.tag == W + "altChunk":
                yield from self.embedded(block, in_cell)
                continue
            joined.append(block)
            if runs_on(block):
                continue
            text = self.text(joined)
            if text.plain or (in_cell and text):
                yield Block(text, "" if in_cell else self.role(block, text))
            for box in (box for paragraph in joined for box in visible(paragraph, W + "txbxContent")):
                yield from self.parts(box, in_cell=in_cell)
            joined = []

    def embedded(self, chunk: Element, in_cell: bool) -> list[Block | Draft]:
        """A page or document that a program put in whole, for Word to convert on opening the file."""
        link = self.runs.links.pop(link_id(chunk, "id"), None)
        try:
            return self.converted(link.part if link else "")
        except UserError:
            part = f" {link.part}" if link else ""
            reason = f"The embedded part{part} can't be read: {RESAVE}."
            self.remarks.append(Skipped(self.name, reason, failed=True))
            return [Block(Text(doubts=("It holds an embedded part, which was not read.",)))] * in_cell

    def converted(self, part: str) -> list[Block | Draft]:
        data, suffix = self.word.package.read(part), PurePath(part).suffix.lower()
        if data.startswith(b"PK") and not self.outer:
            inner = Reader(open_word(data), self.name, {}, self)
            parts = list(inner.parts(inner.word.body))
            for cell in (cell for part in parts if isinstance(part, Draft) for cell in part.cells):
                # Its pictures bear the same names as the outer file's.
                cell.text = replace(cell.text, images=tuple(f"embedded {name}" for name in cell.text.images))
            return parts
        if suffix == ".txt":
            return [
                Block(plain(line))
                for line in data.decode("utf-8-sig", "replace").splitlines()
                if line.strip()
            ]
        if suffix not in (".html", ".htm", ".xhtml", ".dat", ".mht", ".mhtml"):
            raise UserError(RESAVE)
        from annotation.formats.articles.html import Page
        from annotation.formats.articles.web_page import parse_archive, parse_page

        parts = Page(parse_archive(data) if suffix.startswith(".mht") else parse_page(data)).parts()
        for draft in (part for part in parts if isinstance(part, Draft)):
            draft.id = f"table-{next(self.numbers)}"
        return parts

    def framed(self, frame: Element) -> Iterator[Block | Draft]:
        """What a frame holds is read as if it stood outside."""
        self.remarks.append(Skipped(self.name, frames.LEFT_OUT, table=f"table-{next(self.numbers)}"))
        for cell in visible(frame, W + "tc"):
            yield from self.parts(cell)

    def role(self, paragraph: Element, text: Text) -> Role:
        if paragraph in self.known:
            return self.known[paragraph]
        style = self.styles.name(paragraph).lower()
        if "table" in style and re.search("foot|note|legend", style):
            return "note"
        if re.search("caption|table.?title", style):
            return "aside" if OTHER_CAPTION.match(text.plain) else "caption"
        outline = whole(self.styles.paragraph(paragraph).get("outlineLvl"), 9)
        if outline < 9 or style.startswith("heading"):
            return "heading"
        return self.predicted.get(paragraph, "")

    def text(self, paragraphs: list[Element]) -> Text:
        own = self.styles.paragraph(paragraphs[-1])
        number, text = self.numbering.next(own), self.runs.text(paragraphs)
        if number == "•" and not text and paragraphs[-1].xpath("count(../*) < 3"):
            return self.numbering.bullet(own)  # alone in its cell, it is a tick
        return join((plain(number.strip("•")), text)) if number else text

    def table(self, table: Element) -> list[Draft]:
        drafts = [draft := Draft(id=f"table-{next(self.numbers)}", cells=[])]
        present = [row for row in visible(table, W + "tr") if value(row, "trPr/del") is None]
        rows = [row for row in present if not is_on(value(row, "trPr/hidden"))]
        hidden = len(present) - len(rows)
        above: dict[int, Cell] = {}
        for number, row in enumerate(rows):
            column = max(whole(value(row, "trPr/gridBefore")), 0)
            current: dict[int, Cell] = {}
            for source in visible(row, W + "tc"):
                width = max(whole(value(source, "tcPr/gridSpan")), 1)
                limits.check_grid(number + 1, column + width)
                parts = list(self.parts(source, in_cell=True))
                drafts += [part for part in parts if isinstance(part, Draft)]
                cell = Cell(join(_texts(parts)), number, column, columns=width)
                top, left = above.get(column), next(reversed(current.values()), None)
                if top and top.columns == width and value(source, "tcPr/vMerge") in ("", "continue"):
                    top.rows, top.text = top.rows + 1, covering(top.text, [cell.text])
                    current[column] = top
                elif left and left.row == number and value(source, "tcPr/hMerge") in ("", "continue"):
                    left.columns, left.text = left.columns + width, covering(left.text, [cell.text])
                else:
                    draft.cells.append(cell)
                    current[column] = cell
                column += width
            above = current
            hidden += not any(cell.text for cell in current.values()) and bool(typed(row))
        if hidden:
            reason = f"It was read without {counted(hidden, 'hidden row')}."
            self.remarks.append(Skipped(self.name, reason, PurePath(self.name).stem, draft.id))
        repeated = sum(takewhile(bool, (is_on(value(row, "trPr/tblHeader")) for row in rows)))
        draft.header_end = repeated if 0 < repeated < len(rows) else None
        for reference in visible(table, *NOTE_REFERENCES):
            if (note := self.notes.pop((reference.tag, reference.get(W + "id")), None)) is not None:
                draft.notes.append(join(self.text([paragraph]) for paragraph in visible(note, W + "p")))
        return drafts


def _texts(parts: list[Block | Draft]) -> Iterator[Text]:
    """A cell's text, with that of the tables in it, each once however deep it lies."""
    for part in parts:
        if isinstance(part, Block):
            yield part.text
        elif not part.nested:
            part.nested = True
            yield from (cell.text for cell in part.cells)
