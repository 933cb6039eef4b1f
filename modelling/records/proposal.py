"""What each column of a table is taken to hold, and how an excerptor's correction overrides that."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from modelling.core.tables import Table

# With a column of properties and none of subjects, the headings of the values name the subjects.
Role = Literal["subject", "property", "condition", "value", "error", "unit", "name", "structure", "ignored"]


class Column(Struct, kw_only=True):
    key: str  # the same for the columns that repeat it: side by side, or in the other tables of its run
    headings: tuple[str, ...]  # from the top down
    role: Role = "ignored"
    unit: str = ""
    grades: Literal["", "letters", "signs"] = ""  # so that A is no word, and − no dash

    @property
    def heading(self) -> str:
        return " ".join(self.headings)


class Block(Struct, kw_only=True):
    """Rows under one header."""

    header: list[int]  # empty where it has none, or takes that of the table that it continues
    body: list[int]
    columns: list[Column]
    unit: str = ""  # of the values whose cell, row and column give none


class CellText(Struct, frozen=True):
    """What a cell really says. It holds only while the cell is as it `was`."""

    table: str
    row: int
    column: int
    was: str
    text: str


class Correction(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """For all the tables of a run. An empty unit says that there is none."""

    test: str | None = None
    roles: dict[str, Role] = {}  # by a column's key
    units: dict[str, str] = {}
    row_units: dict[str, str] = {}  # by the property that the row names
    cells: list[CellText] = []


def retyped(table: Table, correction: Correction) -> Table:
    texts = {
        (cell.row, cell.column): cell.text
        for cell in correction.cells
        if cell.table == table.id and cell.row < len(table.rows)
        if table.rows[cell.row][cell.column : cell.column + 1] == [cell.was]
    }
    if not texts:
        return table
    rows = [list(row) for row in table.rows]
    for (row, column), text in texts.items():
        rows[row][column] = text
    kept = {(row, column) for row, column in texts if rows[row][column] == table.rows[row][column]}
    return replace(
        table,
        rows=rows,
        scripts=[
            s for s in table.scripts if s.place != "cell" or (s.row, s.column) not in texts.keys() - kept
        ],
        doubtful=[doubt for doubt in table.doubtful if (doubt.row, doubt.column) not in texts],
    )


def corrected(block: Block, correction: Correction) -> Block:
    columns = [
        replace(
            column,
            role=correction.roles.get(column.key, column.role),
            unit=correction.units.get(column.key, column.unit),
        )
        for column in block.columns
    ]
    return replace(block, columns=columns)
