"""The paper's two ways of writing a table as running text. `rows` starts with the heading."""

from collections.abc import Iterator


def linearized(rows: list[list[str]]) -> Iterator[str]:
    """A sentence per row, with nothing between its cells."""
    for row in rows:
        if any(row):
            yield " ".join(filter(None, row)) + " ."


def naturalized(rows: list[list[str]]) -> Iterator[str]:
    """The first row under the heading names the columns, and the first column names the rows."""
    if len(rows) < 3:  # headers with nothing under them would be lost
        yield from linearized(rows)
        return
    yield from linearized(rows[:1])
    for number, (name, *cells) in enumerate(rows[2:], 1):
        facts = [
            f"its {header or 'value'} is {cell}"
            for header, cell in zip(rows[1][1:], cells, strict=False)
            if cell
        ]
        yield " and ".join([f"The name of row {number} is {name or 'blank'}", *facts]) + " ."


FLATTENINGS = {"linearization": linearized, "naturalization": naturalized}
