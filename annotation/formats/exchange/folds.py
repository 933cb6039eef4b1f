"""The ChemTables fold files: a JSON list of {"annotations": class, "data": rows of cells of tokens}."""

import codecs
import gzip
import hashlib
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import msgspec

from annotation.formats.base import limits
from annotation.formats.base.document import SourceDocument
from annotation.formats.base.failures import naming
from modelling.core.errors import UserError
from modelling.core.tables import Table
from modelling.core.wording import fault_in

LABEL = re.compile(r"[\[(<]? ?(?:unlabelled )?table [^ ]+(?: [\])>.:](?= |$))?", re.IGNORECASE)


class FoldTable(msgspec.Struct, gc=False):
    annotations: str
    data: list[list[tuple[str, ...]]]


def read_fold(path: Path | str) -> tuple[list[Table], list[str]]:
    """The tables of a fold, and their classes as spelled in the file."""
    with naming(path), Path(path).open("rb") as file:
        entries = list(_entries(_unpacked(file, str(path))))
    return [table for table, _ in entries], [class_name for _, class_name in entries]


def read(file: IO[bytes], name: str) -> Iterator[SourceDocument]:
    """A fold names no patents, so each table is a document, named after the file and its content."""
    data = _unpacked(file, name)
    if data[:10].strip() == b"[]":  # a small project's export has such folds
        yield SourceDocument(name=name, items=[])
        return
    stem = re.sub(r"(?i)\.json(\.gz)?$", "", name)
    prefix = f"{stem}-{hashlib.sha256(data).hexdigest()[:8]}"
    for table, class_name in _entries(data):
        gold = {table.id: class_name.split("|")} if class_name else {}
        yield SourceDocument(name=f"{prefix}-{table.id}", items=[table], gold=gold)


def _unpacked(file: IO[bytes], name: str) -> bytes:
    # Tokens take twenty times their bytes in memory, so less is always unpacked than from an archive.
    room = min(max(file.seek(0, 2) * limits.PACKING_RATIO, 16 * limits.MB), limits.DOCUMENT_BYTES)
    file.seek(0)
    source = gzip.GzipFile(fileobj=file) if name.lower().endswith(".gz") else file
    try:
        data = source.read(room + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise UserError("It is cut off, or not a gzip file.") from error
    limits.check_size(len(data), room, "that a fold of its size may unpack to")
    return data


def _entries(data: bytes) -> Iterator[tuple[Table, str]]:
    # Decoded one by one: the tokens of a whole fold take ten times the memory of its tables.
    decoder, number = msgspec.json.Decoder(FoldTable), 0
    try:
        text = data.removeprefix(codecs.BOM_UTF8)
        for number, raw in enumerate(msgspec.json.decode(text, type=list[msgspec.Raw]), 1):
            if len(raw) > limits.CELLS:
                limits.check(bytes(raw).count(b"],"), limits.CELLS, "cells in a table")
            entry = decoder.decode(raw)
            yield _table(str(number), entry.data), entry.annotations
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        if number == 1 and b'"from_name"' in data:
            raise UserError(
                "It is not a ChemTables fold. A Label Studio export is imported as labels."
            ) from error
        where = f" from table {number} on" if number else ""
        raise UserError(f"It is not a ChemTables fold{where}: {fault_in(error)}.") from error
    if not number:
        raise UserError("It holds no tables.")


def _table(table_id: str, data: list[list[tuple[str, ...]]]) -> Table:
    width = max(map(len, data), default=0)
    limits.check_grid(len(data), width)
    rows = [list(map(" ".join, row)) for row in data]
    for row in rows if min(map(len, data), default=0) < width else ():
        row += [""] * (width - len(row))
    heading = ""
    if width:
        heading, rows[0][0] = rows[0][0].replace("\0", ""), ""
        if not any(rows[0]):
            del rows[0]
    label = match[0] if (match := LABEL.match(heading)) else ""
    return Table(id=table_id, label=label, caption=heading[len(label) :].strip(), rows=rows)
