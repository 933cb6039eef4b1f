"""Proposes the unit of each column: from its headings, else from the caption, the notes or the text."""

import re
from itertools import pairwise

from modelling.records.grid import Grid
from modelling.records.proposal import Block, Column
from modelling.records.statements import SHARE, StatedUnits
from modelling.records.units import as_unit, heading_unit, tidy
from modelling.records.vocabulary import PROPERTY, SETTING, UNITLESS

NOTE_UNIT = re.compile(r"(?i)\bunits?(?: are| is| in|:) (.{1,40}?)\.?$")
ADDITIVE = re.compile(r"(?i)poly|modif|agent|enhancer|improver|adjust|promoter|regulator|reducer")
AMOUNT_BASIS = re.compile(r"(?i)\w.*%|%.*\w|part|phr")  # under 1, 2, 3 these are the units of samples
CHARACTERIZATION = re.compile(
    r"\b(?:M[Ww]|(?:LC-?)?MS|m/z|M ?\+ ?H|R[tT]|(?i:mass|mol\S* weight|yield|purity))\b"
)
CONCENTRATION = re.compile(r"[pnμum](?:M|(?:g|mol)/m?[lL])")
POTENCY = re.compile(r"\b(?:[IEG][CDI] ?[59]0|K[id]|M[IBF]C)\b")
NO_CONCENTRATION = re.compile(r"[cm]m|s|min|h|days?|°C?")
INTERVAL = re.compile(r"(?i)\(?(?:9[059] ?% ?(?:CI|CL|confidence \w+)|range)\)?")
OXIDE_RATIO = re.compile(r"\w/\w.*O|O\d?\)?/")


def propose_units(grid: Grid, block: Block, stated: StatedUnits) -> None:
    values = [(at, column) for at, column in enumerate(block.columns) if column.role == "value"]
    for column in block.columns:
        column.unit = _own_unit(grid, column) if column.role in ("value", "error", "condition") else ""
    for at, column in values:
        if not column.unit and not UNITLESS.search(column.heading):
            column.unit = _note_unit(grid, block, at) or stated.of(column.heading)
    for (_, before), (_, column) in pairwise(values):
        if not column.unit and column.headings and INTERVAL.fullmatch(column.headings[-1]):
            column.unit = before.unit
    if any(column.unit for _, column in values):
        _fill_in_responses(grid, [column for _, column in values], stated)
        return
    if not values:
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


def _fill_in_responses(grid: Grid, columns: list[Column], stated: StatedUnits) -> None:
    """Columns headed by doses, beside one of IC50, where the text gives the results as percentages."""
    dosed = [c for c in columns if not c.unit and c.headings and grid.value(c.headings[-1]).unit]
    for column in dosed if dosed and stated.of_all([]) == "%" else ():
        column.unit = "%"


def fits(unit: str, heading: str) -> bool:
    """Whether a unit given for a whole table may be that of one property. No density is in wt %."""
    if UNITLESS.search(heading):
        return False
    if CHARACTERIZATION.search(heading) and CONCENTRATION.fullmatch(unit):
        return False
    if POTENCY.search(heading) and NO_CONCENTRATION.fullmatch(unit):
        return False
    if unit == "%" or not SHARE.search(unit) or heading == "Mn":  # manganese
        return True
    return not OXIDE_RATIO.search(heading) and (
        not PROPERTY.search(heading) or bool(ADDITIVE.search(heading))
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
            and not (headings[place - 1].isdecimal() and AMOUNT_BASIS.search(heading))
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
