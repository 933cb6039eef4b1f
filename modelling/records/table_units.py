"""Proposes the unit of each column: from its headings, else from the caption, the notes or the text."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from modelling.records.grid import Grid
from modelling.records.proposal import Block, Column
from modelling.records.surroundings import citing_sentences, sentences
from modelling.records.units import BRACKETS, as_unit, heading_unit, stated_units, tidy
from modelling.records.vocabulary import PROPERTY, SETTING, UNITLESS

MEASURE = re.compile(r"(?i)p?[IEGCLD][CDI]-?[59]0s?|K[id]|MICs?")
SHARE = re.compile(r"(?i)%|percent|part|phr|pbw|^m?g(?:rams?)?$")
NOTE_UNIT = re.compile(r"(?i)\bunits?(?: are| is| in|:) (.{1,40}?)\.?$")


class Statement(NamedTuple):
    quantity: str
    unit: str
    general: bool  # it may speak of all the table's values
    sentence: str


class StatedUnits:
    """What the words around a table say of its units. They are read only if a heading leaves one open."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.used: dict[str, None] = {}  # the sentences that gave a unit

    @cached_property
    def sources(self) -> list[list[Statement]]:
        """The nearest to the table first."""
        table = self.grid.table
        caption = tidy(table.caption)
        own = list(_statements([caption, *table.notes]))
        for unit in _caption_units(caption):
            own.append(Statement("", unit, True, ""))
        return [own, list(_statements([table.before[-3000:], *citing_sentences(table)]))]

    def of(self, heading: str) -> str:
        """The unit given to a quantity that the heading names."""
        terms = set(re.findall(r"[^\s(),\[\]]{2,}", heading))
        terms |= {term.casefold() for term in terms if len(term) > 2}
        for statements in self.sources:
            named = [
                s
                for s in statements
                if _is_quantity(s.quantity) and terms & {s.quantity, s.quantity.casefold()}
            ]
            if named:
                return self._agreed(named)
        return ""

    def of_all(self, headings: Sequence[str]) -> str:
        """The one unit given to the table's values, or to a measure that no heading repeats."""
        text = " ".join(headings).casefold()
        measures_named = any(map(PROPERTY.search, headings))
        for nearest, statements in zip((True, False), self.sources, strict=True):
            general = [
                statement
                for statement in statements
                if (statement.general or MEASURE.fullmatch(statement.quantity))
                and not (_is_quantity(statement.quantity) and statement.quantity.casefold() in text)
                and (nearest or not (measures_named and _is_quantity(statement.quantity)))
            ]
            if general:
                return self._agreed(general)
        return ""

    def _agreed(self, statements: Sequence[Statement]) -> str:
        if len({statement.unit for statement in statements}) > 1:
            return ""
        self.used[statements[0].sentence] = None
        return statements[0].unit


def _is_quantity(word: str) -> bool:
    return bool(PROPERTY.search(word))


def _statements(texts: Sequence[str]) -> Iterator[Statement]:
    for text in map(tidy, texts):
        for quantity, unit, general in stated_units(text):
            sentence = next((s for s in sentences(text) if unit in s and quantity in s), "")
            yield Statement(quantity, unit, general, sentence)


def _caption_units(caption: str) -> Iterator[str]:
    for bracket in BRACKETS.finditer(caption):
        parts = [bracket[1], *re.split(r"[,;:] ?", bracket[1])]
        unit = next(filter(None, map(as_unit, parts)), "")
        if unit and (len(unit) > 1 or unit in "%g°") and not SETTING.search(caption[: bracket.start()][-16:]):
            yield unit
    if (unit := heading_unit(BRACKETS.sub("", caption))) and (
        SHARE.search(unit) or caption.endswith(f"in {unit}")
    ):
        yield unit


def propose_units(grid: Grid, block: Block, stated: StatedUnits) -> None:
    values = [(at, column) for at, column in enumerate(block.columns) if column.role == "value"]
    for column in block.columns:
        column.unit = _own_unit(grid, column) if column.role in ("value", "error", "condition") else ""
    for at, column in values:
        if not column.unit and not UNITLESS.search(column.heading):
            column.unit = _note_unit(grid, block, at) or stated.of(column.heading)
    if not values or any(column.unit for _, column in values):
        return
    # "Ingredient (wt %)" gives the unit of the amounts, but "Time (h)" that of the numbers beside it.
    corners = [
        c.heading
        for c in block.columns
        if c.role in ("subject", "property") and not SETTING.search(c.heading)
    ]
    corner = next((unit for unit in map(heading_unit, corners) if len(unit) > 1 or unit in ("%", "g")), "")
    numbered = sum(grid.is_figure(grid.own[row][0]) for row in block.body[:4]) > 1
    block.unit = (corner if not numbered else "") or stated.of_all([column.heading for _, column in values])
    if not any(column.role == "property" for column in block.columns):
        for _, column in values:
            column.unit = block.unit if fits(block.unit, column.heading) else ""
        block.unit = ""


def fits(unit: str, heading: str) -> bool:
    """Whether a unit given for a whole table may be that of one property. No density is in wt %."""
    if UNITLESS.search(heading):
        return False
    return unit == "%" or not (
        SHARE.search(unit) and (PROPERTY.search(heading) or re.search(r"\w/\w.*O|O\d?/", heading))
    )


def _own_unit(grid: Grid, column: Column) -> str:
    headings = column.headings
    for place in reversed(range(len(headings))):
        heading = headings[place]
        below = headings[place + 1] if place + 1 < len(headings) else ""
        if below and UNITLESS.search(below):
            return ""
        if below and grid.is_figure(below) and not grid.value(below).unit and SETTING.search(heading):
            # "Concentration (μM)" over 1 and 10 gives their unit, not that of the values.
            if "%" in heading and heading_unit(heading) == "%" and not SETTING.match(heading):
                return "%"
            continue
        if (
            place
            and re.search(r"(?:^|at |@ ?)\d[\d.]*$", headings[place - 1])
            and as_unit(heading) == heading
        ):
            continue  # "at 10", "μM" on two lines
        if unit := heading_unit(heading):
            return (
                heading_unit(" ".join(headings[place - 1 : place + 1])) or unit
                if place and heading == unit == "%"
                else unit
            )
    return ""


def _note_unit(grid: Grid, block: Block, at: int) -> str:
    """From the note that a heading's mark points to: "*units are mol/m · s · Pa"."""
    for row in block.header:
        printed = grid.table.rows[row][at]
        mark = grid.marks.get((row, at)) or printed[len(printed.rstrip("*†‡")) :]
        for note in grid.table.notes if mark else ():
            if note.startswith(mark) and note[len(mark) :][:1] != "*":
                said = tidy(note[len(mark) :].strip(" .)"))
                if unit := as_unit(match[1] if (match := NOTE_UNIT.search(said)) else said):
                    return unit
    return ""
