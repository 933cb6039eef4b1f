"""A table's parts (title, headers, body, notes), told from its text alone.

Readers differ in what they set apart as caption, header or note, and in how they space text. So the parts are
found afresh, and text is cut at every change between letters, digits and punctuation.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from modelling.core.tables import Table
from modelling.features.lines import OUTSIDE, lines
from modelling.features.unspaced import spaced

BODY_ROWS = 40
SKIMMED_ROWS = 400
HEADER_ROWS = 6
LONE_ROWS = 12  # of the title, and of the notes
COLUMNS = 32
CELL_PIECES = 150
PIECE = re.compile(r"[^\W\d_]+|\d+|\S")
WORD = re.compile(r"[^\W\d_]{2,}")
LOOKALIKES = str.maketrans("‐‑–—−‘’′˜∼", "-----'''~~", "™®")
TABLE_NUMBER = re.compile(
    r"^(?:[\[(<] )?(?:[Uu]nlabell?ed )?(?i:table|tabelle|tableau)"
    r"(?: (?:\d+|[IVX]+|[A-Za-z]|-|\.|continued)(?= |$))*"
    r"(?: [\])>:](?= |$))?"
)


class PlacedText(NamedTuple):
    row: int
    column: int
    text: str  # pieces with one space between them


Row = list[PlacedText]


@dataclass(frozen=True)
class Anatomy:
    title: Row
    headers: list[Row]
    body: list[Row]  # its first rows
    notes: Row
    height: int  # of the whole body
    vocabulary: set[str]  # in lower case, from far more rows


def plain(text: str) -> str:
    return text if text.isascii() else spaced(unicodedata.normalize("NFKC", text.translate(LOOKALIKES)))


@lru_cache(maxsize=1 << 14)
def pieces(text: str) -> str:
    return " ".join(PIECE.findall(plain(text))[:CELL_PIECES])


def cells(number: int, row: list[str]) -> Row:
    found = (
        PlacedText(number, column, pieces(text[:2000])) for column, text in enumerate(row[:COLUMNS]) if text
    )
    return [cell for cell in found if cell.text]


def joined(wrapped: Row) -> Row:
    """One cell, since some readers keep a long title or note on several lines."""
    text = " ".join(" ".join(cell.text for cell in wrapped).split()[:CELL_PIECES])
    return [wrapped[0]._replace(text=text)] if wrapped else []


def is_data(row: Row) -> bool:
    return 2 * sum(cell.text.lstrip("<>~-+( ")[:1].isdigit() for cell in row) >= len(row)


def anatomy(table: Table) -> Anatomy:
    everything = list(lines(table))
    everything[0] = OUTSIDE, [table.caption]
    wide = [place for place, (_, row) in enumerate(everything) if len(row) - row.count("") > 1]
    start, end = (wide[0], wide[-1] + 1) if wide else (2, len(everything))
    start = min(start, LONE_ROWS)
    title = [
        cell._replace(text=text)
        for line in everything[:start]
        for cell in cells(*line)
        if (text := TABLE_NUMBER.sub("", cell.text).strip())
    ]
    rows = [row for line in everything[start:end][: HEADER_ROWS + BODY_ROWS] if (row := cells(*line))]
    depth = next((place for place, row in enumerate(rows[: HEADER_ROWS + 1]) if is_data(row)), 1)
    notes = [cell for line in everything[end:][:LONE_ROWS] for cell in cells(*line)]
    skimmed = {plain(text[:2000]) for _, row in everything[:SKIMMED_ROWS] for text in row[:COLUMNS]}
    vocabulary = set(WORD.findall(" ".join(skimmed).lower())) - {"table", "unlabelled", "continued"}
    height = max(end - start - depth, 0)
    return Anatomy(joined(title), rows[:depth], rows[depth:][:BODY_ROWS], joined(notes), height, vocabulary)
