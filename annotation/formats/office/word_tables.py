"""The tables of a Word document. A table inside another is an item too."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from itertools import takewhile
from pathlib import PurePath
from typing import IO

from annotation.formats.base import limits
from annotation.formats.base.document import Skipped, SourceDocument
from annotation.formats.base.drafts import Block, Draft, Role, assemble
from annotation.formats.base.grid import Cell
from annotation.formats.base.text import Element, Level, Text, TextBuilder, join
from annotation.formats.office import frames
from annotation.formats.office.package import link_id
from annotation.formats.office.table_surroundings import surroundings
from annotation.formats.office.word import W, WordFile, blocks, is_on, open_word, runs, value, visible
from annotation.formats.office.word_styles import Numbering, Styles, whole

MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
LEVELS: dict[str | None, Level] = {
    "subscript": "sub",
    "superscript": "sup",
    MATH + "sub": "sub",
    MATH + "sup": "sup",
}
PICTURES = (
    "{http://schemas.openxmlformats.org/drawingml/2006/main}blip",
    "{urn:schemas-microsoft-com:vml}imagedata",
)
OTHER_CAPTION = re.compile(r"(?i:fig|scheme|chart|abb|graph|equation)")


def read(
    file: IO[bytes], name: str, gold: Mapping[str, str] | None = None
) -> Iterator[SourceDocument | Skipped]:
    """`gold` gives paragraphs their roles, by their text. It counts for more than styles and the model."""
    word = open_word(file.read())
    limits.check(len(word.body), limits.PARAGRAPHS, "paragraphs in a document")
    reader = Reader(word, gold or {})
    document = assemble(PurePath(name).stem, list(reader.parts(word.body)))
    word.package.attach_images(document)
    yield document
    yield from (Skipped(name, frames.LEFT_OUT, table=table) for table in reader.frames)


class Reader:
    """Goes through the document once and in order, as automatic numbering requires."""

    def __init__(self, word: WordFile, gold: Mapping[str, str]) -> None:
        self.styles, self.numbering = Styles(word), Numbering(word)
        self.links = word.package.links(word.package.main)
        self.footnotes = {
            note.get(W + "id"): note for note in ([] if word.footnotes is None else word.footnotes)
        }
        self.known, self.predicted = surroundings(word, gold)
        self.body = word.body
        self.frames: list[str] = []
        self.count = 0

    def parts(self, container: Element, *, in_cell: bool = False) -> Iterator[Block | Draft]:
        for block in blocks(container):
            if block.tag == W + "tbl":
                is_frame = not in_cell and frames.is_layout(block, self.body)
                yield from self.framed(block) if is_frame else self.table(block)
                continue
            text = self.text(block)
            if text.plain or (in_cell and text):
                yield Block(text, "" if in_cell else self.role(block, text))
            for box in visible(block, W + "txbxContent"):
                yield from self.parts(box, in_cell=in_cell)

    def framed(self, frame: Element) -> Iterator[Block | Draft]:
        """What a frame holds is read as if it stood outside."""
        self.count += 1
        self.frames.append(f"table-{self.count}")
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

    def text(self, paragraph: Element) -> Text:
        builder = TextBuilder()
        if number := self.numbering.next(self.styles.paragraph(paragraph)).strip("•"):
            builder.add(number + " ")
        style = self.styles.id(paragraph)
        for run, characters in runs(paragraph):
            parent = run.getparent()
            look = self.styles.run(style, run)
            level = look.get("vertAlign") or (None if parent is None else parent.tag)
            if whole(look.get("position")) > 3 and re.fullmatch(r"[-−–]?\d{1,3}", characters):
                level = "superscript"  # raised by hand, or by a converter from PDF
            if parent is not None and parent.tag == MATH + "den" and run is parent.find(MATH + "r"):
                builder.add("/")
            builder.add(characters, LEVELS.get(level))
        for picture in visible(paragraph, *PICTURES, W + "txbxContent"):
            if link := self.links.get(link_id(picture, "embed") or link_id(picture, "id")):
                builder.images.append(posixpath.basename(link.part))
        return builder.build()

    def table(self, table: Element) -> list[Draft]:
        self.count += 1
        drafts = [draft := Draft(id=f"table-{self.count}", cells=[])]
        rows = [row for row in visible(table, W + "tr") if value(row, "trPr/del") is None]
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
                    top.rows, top.text = top.rows + 1, join((top.text, cell.text))
                    current[column] = top
                elif left and left.row == number and value(source, "tcPr/hMerge") in ("", "continue"):
                    left.columns, left.text = left.columns + width, join((left.text, cell.text))
                else:
                    draft.cells.append(cell)
                    current[column] = cell
                column += width
            above = current
        repeated = sum(takewhile(bool, (is_on(value(row, "trPr/tblHeader")) for row in rows)))
        draft.header_end = repeated if 0 < repeated < len(rows) else None
        for reference in visible(table, W + "footnoteReference"):
            if (note := self.footnotes.pop(reference.get(W + "id"), None)) is not None:
                draft.notes.append(join(map(self.text, visible(note, W + "p"))))
        return drafts


def _texts(parts: list[Block | Draft]) -> Iterator[Text]:
    """A cell's text, with that of the tables in it, each once however deep it lies."""
    for part in parts:
        if isinstance(part, Block):
            yield part.text
        elif not part.nested:
            part.nested = True
            yield from (cell.text for cell in part.cells)
