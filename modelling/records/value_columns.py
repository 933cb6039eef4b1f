"""Records, which follow from a table and the roles and units of its columns."""

import re
from collections.abc import Iterator
from itertools import takewhile

from msgspec.structs import replace

from modelling.records import vocabulary as words
from modelling.records.grades import Legend
from modelling.records.grid import LETTER_GRADE, SIGN_GRADE, join_wrapped
from modelling.records.lines import Line
from modelling.records.panels import Panel
from modelling.records.proposal import Column, Correction
from modelling.records.record import Record
from modelling.records.roles.across import part_headings
from modelling.records.statements import SHARE, StatedUnits
from modelling.records.table_units import fits
from modelling.records.units import as_unit, heading_unit
from modelling.records.values import UNKNOWN, Value, in_unit, is_dash, is_missing

RESULTS = re.compile(r"(?i)propert|result|evaluat")
SUM = re.compile(r"(?i:total|sum)|[ΣO+]|合計|^[A-Z][a-z]?\d?$")
PLUS_MINUS = re.compile(r"^(?:±|\+/[−-]) ?")


class ValueColumn:
    """Makes the records of one column of values."""

    def __init__(
        self, panel: Panel, at: int, correction: Correction, stated: StatedUnits, legend: Legend | None
    ) -> None:
        self.panel, self.grid, self.at, self.column = panel, panel.grid, at, panel.columns[at]
        self.correction, self.stated, self.legend = correction, stated, legend
        self.sample, self.measure, self.setting = (
            part_headings(self.grid, self.column) if panel.across else ("", self.column.heading, "")
        )
        caption = self.grid.table.caption
        # Over a bare unit, a short caption such as "RSV EC50" is the top of the header.
        bare = not self.measure or as_unit(self.measure)
        self.title = caption if bare and len(caption) < 60 and words.PROPERTY.search(caption) else ""
        self.legend_disagrees = legend is not None and _disagrees(legend, self.column.unit)
        self.unit_column = self._find_unit_column()
        later = takewhile(
            lambda other: panel.columns[other].role != "value", range(at + 1, len(panel.columns))
        )
        self.errors = [other for other in later if other in panel.by_role["error"]][:1]
        self._units: dict[tuple[str, str, str], str] = {}

    def record(self, line: Line, subject: str, label: str, conditions: dict[str, str]) -> Record | None:
        grid, text = self.grid, line.texts[self.at]
        row, column = grid.origins.get(place := (line.row, self.at), place)
        if not text or self.panel.columns[column].role != "value":
            return None
        value = grid.value(text)
        grade = _grade(text, self.column, self.legend) if value.number is None or self.legend else ""
        if grade:
            value = self.legend.ranges.get(grade, UNKNOWN) if self.legend else UNKNOWN
            value = replace(value, doubtful=True) if self.legend_disagrees and value.unit else value
        elif value.number is None and is_dash(text):
            return None
        unit = self._unit(line, label) if value.relation or grade or is_missing(text) else ""
        if value.error is not None and unit and "%" not in unit and text.count("%") == 1:
            value = replace(value, error=None, unit="")  # a relative error
        if self.errors and value.number is not None and not grade:
            value = self._with_error(value, line.texts[self.errors[0]])
        printed = grid.table.rows[row][column]
        for further in line.wrapped.get(self.at, ()):
            printed = join_wrapped(printed, grid.table.rows[further][self.at])
        if self.panel.across:
            subject = self.sample or (line.group if words.SAMPLE_NAME.fullmatch(line.group) else "")
        return Record(
            row=row,
            column=column,
            text=printed,
            subject=self.panel.qualified(subject),
            property=f"{label or self.title} {self.measure}".strip(),
            conditions=conditions | {"heading": self.setting} if self.setting else conditions,
            relation=value.relation,
            value=value.number,
            upper=value.upper,
            error=value.error,
            unit=value.unit or unit or (_opening_unit(subject) if value.relation else ""),
            grade=grade,
            doubtful=value.doubtful or (bool(grid.doubts) and self._is_doubted(line)),
        )

    def _with_error(self, value: Value, text: str) -> Value:
        error = self.grid.value(PLUS_MINUS.sub("", text))
        plain = error.relation == "=" and error.upper is None and error.unit in ("", value.unit)
        return replace(value, error=error.number) if plain else value

    def _is_doubted(self, line: Line) -> bool:
        """A record is no surer than its cell, its keys and its headings."""
        roles = self.panel.by_role
        columns = [self.at, *roles["subject"], *roles["property"], *roles["unit"], *roles["condition"]]
        columns += self.errors
        cells = [(row, column) for column in columns for row in (line.row, *line.wrapped.get(column, ()))]
        cells += [(row, self.at) for row in self.panel.block.header]
        return any(self.grid.origin(*cell) in self.grid.doubts for cell in cells)

    def _find_unit_column(self) -> int | None:
        """The unit just after a value is its own; one further off serves the values that have none."""
        panel, units = self.panel, self.panel.by_role["unit"]
        if self.at + 1 in units:
            return self.at + 1
        if panel.across and len(units) == 1:
            return units[0]
        if self.column.unit and not panel.across:
            return None
        shared = [at for at in units if at - 1 not in panel.by_role["value"] and not panel.is_unit_of_key(at)]
        return max((at for at in shared if at < self.at), default=None)

    def _unit(self, line: Line, label: str) -> str:
        key = (label, line.group, "" if self.unit_column is None else line.texts[self.unit_column])
        if key not in self._units:
            self._units[key] = self._find_unit(line, label, beside=key[2])
        return self._units[key]

    def _find_unit(self, line: Line, label: str, beside: str) -> str:
        """The nearest wins: the row's, the column's, the sub-heading's, the table's."""
        if label in self.correction.row_units:
            return self.correction.row_units[label]
        corrected = self.column.key in self.correction.units
        names = self.panel.cells(line, "property") if label else []
        if (own := _row_unit(beside, names)) and (label or not corrected):
            return own
        if corrected:
            return self.column.unit
        titled = len(line.group) < 60 and not words.SETTING.search(line.group)
        of_group = heading_unit(line.group) if titled else ""
        if not label:
            return (
                self.column.unit
                or (of_group if fits(of_group, self.measure) else "")
                or self.panel.block.unit
            )
        if unit := self.stated.of(label):
            return unit
        unit = of_group or self.column.unit or self.panel.block.unit
        results = RESULTS.search(label) or (RESULTS.search(line.group) and not of_group)
        if line.row > self.panel.last_oxide and SHARE.search(unit) and not (of_group or SUM.search(label)):
            return ""
        return unit if fits(unit, names[-1]) and not results else ""


def _disagrees(legend: Legend, unit: str) -> bool:
    """A legend in pM under a heading in μM: one of them is misprinted."""
    units = {value.unit for value in legend.ranges.values()} - {""}
    return bool(unit and units) and all(in_unit(1, other, unit) != 1 for other in units)


def _row_unit(beside: str, names: list[str]) -> str:
    if any(character.isalpha() or character in "%°" for character in beside):
        return as_unit(beside) or beside.strip("()[]")
    if names and words.UNITLESS.search(names[-1]):
        return heading_unit(names[-1])
    return next(filter(None, map(heading_unit, reversed(names))), "")


def _opening_unit(subject: str) -> str:
    """Of a recipe that is printed as "4.0 | parts of a resin"."""
    first, of, _ = subject.partition(" of ")
    return as_unit(first) if of and first[:1].islower() else ""


def _grade(text: str, column: Column, legend: Legend | None) -> str:
    if SIGN_GRADE.fullmatch(text):
        return text.strip("()").replace(" ", "")
    if legend and text in legend.ranges:
        return text
    if column.grades == "signs":
        return text if text in ("−", "–", "-") else ""
    return text if LETTER_GRADE.fullmatch(text) and (column.grades or text in "ABCDE") else ""


def panel_records(panel: Panel, columns: list[ValueColumn]) -> Iterator[tuple[Line, Record]]:
    seen: set[tuple[object, ...]] = set()
    for line in panel.lines if columns else ():
        subject, label, conditions = panel.subject(line), panel.label(line), panel.conditions(line)
        for column in columns:
            if (record := column.record(line, subject, label, conditions)) is None:
                continue
            if (line.row, column.at) in panel.grid.origins:  # a merged value counts once for each subject
                key = (record.row, record.column, record.subject, label, *conditions.values())
                if key in seen:
                    continue
                seen.add(key)
            yield line, record
