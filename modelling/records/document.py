"""A document's tables as records: one proposal for each run of tables, and the names that join them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from modelling.core.series import find_runs
from modelling.core.tables import Table
from modelling.records.blocks import find_blocks
from modelling.records.grades import Legend, find_legend
from modelling.records.grid import LETTER_GRADE, SIGN_GRADE, Grid, Position
from modelling.records.lines import Line
from modelling.records.names import Directory, Key, is_chemical_name, names_in_text, subject_key
from modelling.records.panels import Panel, find_panels
from modelling.records.proposal import Block, Correction, corrected, retyped
from modelling.records.record import Record
from modelling.records.roles.proposing import propose_roles
from modelling.records.statements import StatedUnits
from modelling.records.surroundings import (
    Passage,
    Surroundings,
    context,
    described,
    find_surroundings,
    legend_sources,
    names_a_test,
)
from modelling.records.table_units import propose_units
from modelling.records.value_columns import ValueColumn, panel_records
from modelling.records.values import DecimalMark, decimal_mark

LONGEST_TEST = 500
UNCORRECTED = Correction()
COMMA_LANGUAGES = ("de", "fr", "es", "it", "pt", "nl", "ru")


class TableReading:
    """One table with its proposal, as corrected."""

    def __init__(self, grid: Grid, first: "TableReading | None", correction: Correction) -> None:
        """`first` is the table that it continues."""
        self.grid, self.correction = grid, correction
        self.stated: StatedUnits = first.stated if first else StatedUnits(grid.table)
        self.proposed: list[Block] = find_blocks(grid)
        for block in self.proposed:
            if first and first.proposed and not block.header and first.grid.width == grid.width:
                block.columns, block.unit = first.proposed[-1].columns, first.proposed[-1].unit
            else:
                propose_roles(grid, block)
                propose_units(grid, block, self.stated)
        self.blocks = [corrected(block, correction) for block in self.proposed]

    def has(self, *roles: str) -> bool:
        return any(column.role in roles for block in self.blocks for column in block.columns)

    @cached_property
    def panels(self) -> list[Panel]:
        return [panel for block in self.blocks for panel in find_panels(self.grid, block)]

    def identity(self, panel: Panel, line: Line) -> tuple[str, str]:
        """The name and the SMILES that a line gives its subject."""
        roles = panel.by_role
        if panel.across or not (roles["name"] or roles["structure"] or self.drawings):
            return "", ""
        names = panel.cells(line, "name")
        found: list[str] = []
        for at in (*roles["structure"], *roles["subject"], *roles["name"]):
            found += self.drawings.get(self.grid.origin(line.row, at), ())
            if line.texts[at] and "smiles" in panel.columns[at].heading.casefold():
                found = [line.texts[at].replace(" ", "")]
                break
        whole = len(found) == 1 and "*" not in found[0]  # a star marks a substituent or a generic formula
        return names[0] if names else "", found[0] if whole else ""

    @cached_property
    def drawings(self) -> dict[Position, list[str]]:
        found = defaultdict(list)
        for image in self.grid.table.images:
            found[image.row, image.column].append("" if image.generic else image.smiles)
        return found


class DocumentReading:
    def __init__(
        self,
        name: str,
        tables: Sequence[Table],
        passages: Sequence[Passage] = (),
        language: str = "",
        corrections: Mapping[int, Correction] | None = None,
    ) -> None:
        """Tables are in printed order. `corrections`, and the methods, go by a table's place in it."""
        self.name, self.tables, self.passages, self.language = name, tables, passages, language
        self.corrections = dict(corrections or {})
        self._readings: dict[int, TableReading] = {}
        self._descriptions: dict[int, list[str]] = {}  # these two by the first place of a run
        self._legend_sources: dict[int, list[str]] = {}

    @cached_property
    def runs(self) -> list[list[int]]:
        return find_runs(self.tables)

    @cached_property
    def run_of(self) -> dict[int, list[int]]:
        return {place: run for run in self.runs for place in run}

    def table(self, place: int) -> TableReading:
        if place not in self._readings:
            first = self.run_of[place][0]
            correction = self.corrections.get(place, UNCORRECTED)
            self._readings[place] = TableReading(
                Grid(retyped(self.tables[place], correction), self._habit),
                self.table(first) if first != place else None,
                correction,
            )
        return self._readings[place]

    def test(self, place: int) -> str:
        test = self.corrections.get(place, UNCORRECTED).test
        return self.proposed_test(place) if test is None else test

    def proposed_test(self, place: int) -> str:
        """The heading of the test, or else the caption."""
        heading = self._around(place).test
        return (
            heading
            if heading and names_a_test(heading)
            else self.tables[self.run_of[place][0]].caption[:LONGEST_TEST]
        )

    def records(self, place: int) -> list[Record]:
        reading = self.table(place)
        records: list[Record] = []
        cited: list[str] = []
        for panel in reading.panels if reading.has("value") else ():
            legends = dict(self._legends(place, panel))
            cited += [legend.text for legend in legends.values()]
            columns = [
                ValueColumn(panel, at, reading.correction, reading.stated, legends.get(at))
                for at in panel.by_role["value"]
            ]
            known: dict[tuple[str, int], tuple[str, str]] = {}
            for line, record in panel_records(panel, columns):
                if (key := (record.subject, 0 if panel.across else line.row)) not in known:
                    known[key] = self._identity(reading, panel, line, record.subject)
                record.name, record.smiles = known[key]
                records.append(record)
        said = self._context(place, [*reading.stated.used, *cited]) if records else ""
        for record in records:
            record.document, record.table, record.context = self.name, self.tables[place].id, said
        return records

    def _context(self, place: int, cited: list[str]) -> str:
        """`cited` are the sentences that gave a unit or a range."""
        run = self.run_of[place]
        if run[0] not in self._descriptions:
            self._descriptions[run[0]] = described([self.tables[part] for part in run])
        section = self.tables[run[0]].section.strip("<>[] ")
        renamed = self.corrections.get(place, UNCORRECTED).test is not None
        section = section if names_a_test(section) and not renamed else ""
        return context([self.test(place), section, *self._descriptions[run[0]], *cited])

    def _identity(self, reading: TableReading, panel: Panel, line: Line, subject: str) -> tuple[str, str]:
        name, smiles = reading.identity(panel, line)
        if (key := subject_key(subject, panel.subject_heading)) is None:
            return name or (subject if len(subject) > 25 and is_chemical_name(subject) else ""), smiles
        names, structures = self._directories
        return name or names.find(key), smiles or structures.find(key)

    @cached_property
    def _directories(self) -> tuple[Directory, Directory]:
        said = list(self._identities_in_tables())
        in_text = names_in_text(passage.text for passage in self.passages if passage.text)
        names = Directory(((key, name) for key, name, _ in said if name), in_text)
        return names, Directory((key, smiles) for key, _, smiles in said if smiles)

    def _identities_in_tables(self) -> Iterator[tuple[Key, str, str]]:
        for reading in map(self.table, range(len(self.tables))):
            telling = reading.has("name", "structure") or any(map(any, reading.drawings.values()))
            for panel in reading.panels if telling else ():
                for line in panel.lines:
                    if key := subject_key(panel.subject(line), panel.subject_heading):
                        yield key, *reading.identity(panel, line)

    @cached_property
    def _habit(self) -> DecimalMark:
        if self.language in COMMA_LANGUAGES:
            return "comma"
        if self.name.startswith("US"):
            return "point"
        cells = (cell for table in self.tables for row in table.rows[:20] for cell in row)
        return decimal_mark(cells) or "point"

    @cached_property
    def _surroundings(self) -> dict[str, Surroundings]:
        return find_surroundings(self.passages)

    def _around(self, place: int) -> Surroundings:
        first = self.tables[self.run_of[place][0]]
        return self._surroundings.get(first.id) or Surroundings(first.section)

    def _legends(self, place: int, panel: Panel) -> Iterator[tuple[int, Legend]]:
        run = self.run_of[place]
        for at in panel.by_role["value"]:
            column = panel.columns[at]
            texts = {line.texts[at] for line in panel.lines} - {""}
            grades = {*filter(SIGN_GRADE.fullmatch, texts), *filter(LETTER_GRADE.fullmatch, texts)}
            scores = texts if not grades and all(len(text) == 1 for text in texts) else set()
            if not grades and not scores:
                continue
            if run[0] not in self._legend_sources:
                self._legend_sources[run[0]] = legend_sources(self.tables, run, self._around(place))
            marks = {text.replace(" ", "") for text in grades | scores}
            legend = find_legend(
                marks, column.heading, [*column.headings[::-1], *self._legend_sources[run[0]]]
            )
            if legend and scores <= legend.ranges.keys():
                yield at, legend
