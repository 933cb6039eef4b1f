"""What an exported sheet says beneath its table and notes: lines of a name and its text."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from openpyxl.utils import coordinate_to_tuple, get_column_letter

from modelling.core.tables import Doubt, Table

SECTION, BEFORE, MENTION = "Section", "Text before", "Mention"
READ_BY, PAGES, LATER_HEADERS, DOUBTFUL = "Read by", "Pages", "Further header rows", "Doubtful"
FIRST_ROW = 2  # the sheet's number for the table's first row; the caption stands above it


def lines(table: Table) -> list[list[str]]:
    found = [
        (SECTION, table.section),
        (BEFORE, table.before),
        *((MENTION, mention) for mention in table.mentions),
        (READ_BY, "" if table.read_by == "markup" else table.read_by),
        (PAGES, ", ".join(map(str, table.pages))),
        (LATER_HEADERS, ", ".join(str(row + FIRST_ROW) for row in table.later_headers)),
        *(
            (DOUBTFUL, f"{get_column_letter(doubt.column + 1)}{doubt.row + FIRST_ROW}: {doubt.reason}")
            for doubt in table.doubtful
        ),
    ]
    return [[name, text] for name, text in found if text]


def is_line(texts: Sequence[str]) -> bool:
    return len(texts) == 2 and texts[0] in (SECTION, BEFORE, MENTION, READ_BY, PAGES, LATER_HEADERS, DOUBTFUL)


def fields(found: Iterable[Sequence[str]]) -> dict[str, Any]:
    """The table's fields that the lines give."""
    texts: dict[str, list[str]] = {}
    for name, text in found:
        texts.setdefault(name, []).append(text)

    def one(name: str) -> str:
        return " ".join(texts.get(name, ()))

    def numbers(name: str) -> list[int]:
        return [int(number) for number in re.findall(r"\d{1,7}", one(name))]

    return {
        "section": one(SECTION),
        "before": one(BEFORE),
        "mentions": texts.get(MENTION, []),
        "read_by": one(READ_BY) if one(READ_BY) in ("text", "ocr") else "markup",
        "pages": numbers(PAGES),
        "later_headers": [row - FIRST_ROW for row in numbers(LATER_HEADERS)],
        "doubtful": [_doubt(text) for text in texts.get(DOUBTFUL, ())],
    }


def _doubt(text: str) -> Doubt:
    if not (match := re.fullmatch(r"([A-Z]{1,3}[1-9]\d{0,6}): ?(.*)", text)):
        return Doubt(-1, 0, text)
    row, column = coordinate_to_tuple(match[1])
    return Doubt(row - FIRST_ROW, column - 1, match[2])
