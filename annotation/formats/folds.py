"""The ChemTables authors' fold files: a JSON list of {"annotations": class, "data": rows of cells of tokens}."""

import gzip
import hashlib
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

import msgspec

from annotation.formats.document import SourceDocument
from modelling.errors import UserError
from modelling.tables import Table

LABEL = re.compile(r"[\[(<]? ?(?:unlabelled )?table [^ ]+(?: [\])>.:](?= |$))?", re.IGNORECASE)


class Entry(msgspec.Struct, gc=False):
    annotations: str
    data: list[list[list[str]]]


def read_fold(path: Path | str) -> tuple[list[Table], list[str]]:
    """The tables of a fold, and their classes as spelled in the file."""
    path = Path(path)
    tables, classes = [], []
    for table, class_name in _entries(_unpacked(path), path.name):
        tables.append(table)
        classes.append(class_name)
    return tables, classes


def read(path: Path) -> Iterator[SourceDocument]:
    """A fold names no patents, so each table is a document, named after the file and its content."""
    data = _unpacked(path)
    stem = re.sub(r"(\.json)?(\.gz)?$", "", path.name, count=1, flags=re.IGNORECASE)
    prefix = f"{stem}-{hashlib.sha256(data).hexdigest()[:8]}"
    for table, class_name in _entries(data, path.name):
        gold = {table.id: class_name.split("|")} if class_name else {}
        yield SourceDocument(name=f"{prefix}-{table.id}", items=[table], gold=gold)


def _unpacked(path: Path) -> bytes:
    data = path.read_bytes()
    try:
        return gzip.decompress(data) if path.suffix.lower() == ".gz" else data
    except (OSError, EOFError, zlib.error) as error:
        raise UserError(f"{path.name} is cut off or is not a gzip file: {error}.") from error


def _entries(data: bytes, name: str) -> Iterator[tuple[Table, str]]:
    # Decoded one by one: the tokens of a whole fold take ten times the memory of its tables.
    decoder, number = msgspec.json.Decoder(Entry), 0
    try:
        for number, raw in enumerate(msgspec.json.decode(data, type=list[msgspec.Raw]), 1):
            entry = decoder.decode(raw)
            yield _table(str(number), entry.data), entry.annotations
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        where = f" in table {number}" if number else ""
        raise UserError(f"{name} is not a ChemTables fold{where}: {error}.") from error
    if not number:
        raise UserError(f"{name} holds no tables.")


def _table(table_id: str, data: list[list[list[str]]]) -> Table:
    width = max(map(len, data), default=0)
    rows = [[*map(" ".join, row), *[""] * (width - len(row))] for row in data]
    heading = ""
    if width:
        heading, rows[0][0] = rows[0][0], ""
        if not any(rows[0]):
            del rows[0]
    label = match[0] if (match := LABEL.match(heading)) else ""
    return Table(id=table_id, label=label, caption=heading[len(label) :].strip(), rows=rows)
