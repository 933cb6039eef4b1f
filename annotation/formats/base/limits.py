"""The sizes past which input is refused. docs/formats.md lists them."""

from modelling.core.errors import UserError

MB = 2**20
FILE_BYTES = 32768 * MB  # a file that is streamed: bulk XML or an archive
DOCUMENT_BYTES = 128 * MB  # whatever is held in memory whole: one XML document, a workbook, a PDF
UNPACKED_BYTES = 65536 * MB  # all that one archive holds
PACKING_RATIO = 200  # patents pack to a fifth or a tenth
ALWAYS_UNPACKED = 64 * MB  # whatever the ratio
ARCHIVE_DEPTH = 3
ARCHIVE_FILES = 1_000_000
XML_TAGS = 4_000_000  # opening and closing, in one document
PARAGRAPHS = 200_000  # of one Word file, outside its tables
STYLE_BYTES = 16 * MB  # of one web page
TABLES = 50_000  # of one web page
COLUMNS = 1000
SHEET_COLUMNS = 16_384  # Excel's, which may all be saved though they are empty
CELLS = 2_000_000  # rows times columns of one table
IMAGE_PIXELS = 40_000_000  # A4 at 600 dpi has 35 million
MOLFILE_BYTES = 1 * MB
ATOMS = 2000  # of one MOL file, and as many bonds
PAGES = 5000  # of one PDF
PAGE_PIXELS = 18_000_000  # A3 at 300 dpi; a larger page is drawn coarser
SCAN_PIXELS = 150_000_000  # of one picture in a PDF; A4 at 1200 dpi has 139 million
PAGE_CHARACTERS = 100_000
PAGE_SECONDS = 600


def check(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise UserError(f"It is over the limit of {limit:,} {what}.")


def check_size(size: int, limit: int = DOCUMENT_BYTES, what: str = "for one document") -> None:
    if size > limit:
        raise UserError(f"It is over the limit of {limit // MB:,} MB {what}.")


def check_grid(rows: int, columns: int) -> None:
    check(columns, COLUMNS, "columns in a table")
    check(rows * columns, CELLS, "cells in a table")
