"""The table that every reader returns and every model reads."""

from typing import Literal

from msgspec import Struct


class Span(Struct, frozen=True):
    """A merged cell: its first position, and how many rows and columns it covers."""

    row: int
    column: int
    rows: int = 1
    columns: int = 1


class Script(Struct, frozen=True, omit_defaults=True):
    """Code points `start` to `end` of a cell, the caption or note number `row` are lowered or raised."""

    kind: Literal["sub", "sup"]
    start: int
    end: int
    row: int = 0
    column: int = 0
    place: Literal["cell", "caption", "note"] = "cell"


class Doubt(Struct, frozen=True):
    """A cell that may not say what was printed. Row -1 stands for the caption and the notes."""

    row: int
    column: int
    reason: str


class Image(Struct, frozen=True):
    """A drawing in a cell. `digest` names its stored file, and is empty while the file is missing."""

    row: int
    column: int
    name: str
    digest: str = ""


class Table(Struct, kw_only=True, tag="table", tag_field="kind"):
    """Rows are of equal length; a merged cell's text stands in its first position only."""

    id: str = ""
    label: str = ""
    caption: str = ""
    notes: list[str] = []
    rows: list[list[str]] = []
    spans: list[Span] = []
    header_rows: int = 0
    later_headers: list[int] = []  # rows that head a further block, with columns of its own
    scripts: list[Script] = []
    images: list[Image] = []
    section: str = ""
    before: str = ""
    mentions: list[str] = []
    read_by: Literal["markup", "text", "ocr"] = "markup"  # "text" is a PDF's own
    pages: list[int] = []  # of a PDF, from 1
    doubtful: list[Doubt] = []
