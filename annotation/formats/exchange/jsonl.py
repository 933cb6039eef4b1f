"""JSON Lines, as `extract` and `export` write them."""

import codecs
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, product
from typing import IO, Any, TypeVar

import msgspec
from msgspec.structs import asdict, replace

from annotation.formats.base import limits
from annotation.formats.base.document import SourceDocument
from annotation.formats.exchange.exported_items import MODEL_ORIGINS, ExportedItem
from annotation.formats.exchange.lines import table_line
from modelling.core.errors import UserError
from modelling.core.tables import Table
from modelling.core.wording import fault_in

T = TypeVar("T")


class TableLine(Table, kw_only=True, tag=False):
    document: str
    table: str
    id: object = None  # type: ignore[assignment]
    gold: list[str] | None = None
    gold_origin: str | None = None
    family: str = ""
    evaluation: bool | None = None

    def __post_init__(self) -> None:
        _check(self)


def encoded(exported: Iterable[ExportedItem]) -> Iterator[bytes]:
    encode = msgspec.json.Encoder().encode
    return (encode(_line(entry)) + b"\n" for entry in exported)


def _line(entry: ExportedItem) -> dict[str, Any]:
    fields = asdict(entry)
    content = fields.pop("content")
    if entry.answers is None:
        del fields["answers"]
    if isinstance(content, Table):
        return {"id": entry.id} | table_line(entry.document, content) | fields
    own = {"paragraph": content.id, "text": content.text, "scripts": content.scripts, "look": content.look}
    return {"id": entry.id, "document": entry.document} | own | fields


def read(file: IO[bytes], name: str) -> Iterator[SourceDocument]:
    """The lines of a document stand together. Drawings are not in the file, so they come back as missing."""
    document, ids = SourceDocument(name="", items=[]), set[str]()
    for _, line in numbered(file, TableLine):
        if line.document != document.name or line.table in ids:  # two files may have had the same name
            yield from [document] if ids else ()
            document, ids = SourceDocument(name=line.document, items=[]), set()
        ids.add(line.table)
        document.items.append(_table(line))
        document.restore_place(line.table, line.family, line.evaluation)
        if line.gold and line.gold_origin not in MODEL_ORIGINS:
            document.gold[line.table] = line.gold
    yield document


def numbered(file: IO[bytes], expected: type[T]) -> Iterator[tuple[int, T]]:
    decoder = msgspec.json.Decoder(expected)
    for number, text in enumerate(file, 1):
        if text.strip():
            try:
                line = decoder.decode(text.removeprefix(codecs.BOM_UTF8))
            except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
                raise UserError(
                    f"Line {number} is not as ChemTables writes it: {fault_in(error)}."
                ) from error
            yield number, line


def _check(line: TableLine) -> None:
    height, width = len(line.rows), max(map(len, line.rows), default=0)
    limits.check_grid(height, width)
    boxes = [(span.row, span.column, span.rows, span.columns) for span in line.spans]
    limits.check(sum(rows * columns for _, _, rows, columns in boxes), limits.CELLS, "cells in a table")
    spans = len(boxes)
    boxes += [(row, 0, 1, 1) for row in line.later_headers]
    boxes += [(image.row, image.column, 1, 1) for image in line.images]
    boxes += [(doubt.row, doubt.column, 1, 1) for doubt in line.doubtful if doubt.row != -1]
    boxes += [(script.row, script.column, 1, 1) for script in line.scripts if script.place == "cell"]
    if any(len(row) < width for row in line.rows) or not 0 <= line.header_rows <= height:
        raise ValueError("its rows differ in length, or are fewer than its header rows")
    if not all(
        0 <= r < r + rows <= height and 0 <= c < c + columns <= width for r, c, rows, columns in boxes
    ):
        raise ValueError("a span, script, image or doubt lies outside its rows")
    covered = [product(range(r, r + rows), range(c, c + columns)) for r, c, rows, columns in boxes[:spans]]
    if max(Counter(chain(*covered)).values(), default=0) > 1:
        raise ValueError("its spans overlap")
    if not line.document or "\0" in line.document + line.table + line.label:
        raise ValueError("its document has no name, or a name holds the character NUL")


def _table(line: TableLine) -> Table:
    fields = {name: getattr(line, name) for name in Table.__struct_fields__}
    return replace(Table(**fields), id=line.table, images=[replace(i, digest="") for i in line.images])
