"""What the processes that read pages hand back."""

from msgspec import Struct

from annotation.formats.base.document import Passage
from annotation.formats.base.grid import Cell
from annotation.formats.base.text import EMPTY, Text
from modelling.core.tables import Piece, Table


class ReadCell(Cell):
    top: int = 0  # of its ink
    bottom: int = 0


class Fragment(Struct, kw_only=True):
    """A table, or as much of one as stands on one page or in one column. Without cells it is a picture."""

    cells: list[ReadCell]
    piece: Piece  # its edges are those of these cells' rows and columns
    files: dict[str, bytes]
    header_end: int | None = None  # where a rule says so
    later_headers: list[int] = []
    label: str = ""
    caption: Text = EMPTY
    notes: list[Text] = []
    by_ocr: bool = False
    boxed: bool = False  # rules part its rows, so a row may break at the foot of the page
    continued: bool = False  # it says so
    closed: bool = False  # a heavy rule ends it, which US patents print only under the last row
    weak: bool = False  # too little to be a table, unless it goes on from another or another from it
    opens: bool = False  # it stands at the top of a page or a column


class PageReading(Struct, kw_only=True):
    parts: list[Passage | Fragment] = []  # in reading order; of a scan, only the text that tables need
    front: list[tuple[str, list[str]]] = []  # of a patent's front page, the lines of each INID code
    head: str = ""  # the first line of the first page
    title: str = ""  # of an article
    scanned: bool = False


class Reading(Struct):
    """A table and the pictures that it names, by digest."""

    table: Table
    files: dict[str, bytes]
