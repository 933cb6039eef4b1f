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
    smiles: str = ""  # from the MOL file that came with it
    generic: bool = False  # it is not one compound: `smiles` has a * for each unknown, or is empty


class Piece(Struct, frozen=True):
    """What was printed of a table on one page or in one column, and its upright picture."""

    digest: str  # names the picture's file, as a drawing's does
    width: int
    height: int
    page: int = 0  # from 1; 0 where the table came as a picture
    box: tuple[float, float, float, float] = (0, 0, 1, 1)  # left, top, right, bottom, as shares of the page
    rotation: float = 0  # degrees clockwise by which it was turned to stand upright
    first_row: int = 0
    row_edges: list[int] = []  # in the picture's pixels: the top of `first_row`, then each row's bottom
    column_edges: list[int] = []

    def place(self, row: int, column: int | None = None) -> tuple[int, int, int, int] | None:
        """The left, top, right and bottom of a row or cell in the picture; None if it is in another piece."""
        if not 0 <= (row := row - self.first_row) < len(self.row_edges) - 1:
            return None
        left, right = 0, self.width
        if column is not None and column < len(self.column_edges) - 1:
            left, right = self.column_edges[column : column + 2]
        return left, self.row_edges[row], right, self.row_edges[row + 1]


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
    printed: list[Piece] = []  # in reading order; empty where the cells came as markup
