"""Columns that belong together: all of a block's, or one of the sets that it prints side by side."""

from collections import defaultdict
from functools import cached_property
from itertools import pairwise

from modelling.records.grid import Grid, Position
from modelling.records.lines import Line, read_lines
from modelling.records.proposal import Block, Role
from modelling.records.units import heading_unit
from modelling.records.values import is_dash
from modelling.records.vocabulary import BARE_CODE, BARE_SAMPLE_WORD, COMPARISON, FORMULA, SETTING


class Panel:
    def __init__(self, grid: Grid, block: Block, places: range) -> None:
        self.grid, self.block, self.columns = grid, block, block.columns
        self.by_role: dict[Role, list[int]] = defaultdict(list)
        for at in places:
            self.by_role[self.columns[at].role].append(at)
        values = [at for at in places if self.columns[at].role in ("value", "error")]
        keys = [at for at in places if self.columns[at].role not in ("value", "error", "ignored")]
        wanted = values or self.by_role["name"] or self.by_role["structure"]
        self.lines = read_lines(grid, block.body, keys, values) if wanted else []
        # Whether the headings of the values name the subjects.
        self.across = bool(self.by_role["property"]) and not self.by_role["subject"]
        self._naming = self.by_role["subject"] or self.by_role["property"]
        comparing = COMPARISON.fullmatch(self.subject_heading) and BARE_SAMPLE_WORD.fullmatch(
            self.subject_heading
        )
        self._comparison = self.subject_heading if comparing else ""
        self._subject_units = [
            at for at in self.by_role["unit"] if at - 1 in self.by_role["subject"] and self.is_unit_of_key(at)
        ]
        self._varied = [at for at in self._naming if self._is_setting(at)]

    @property
    def subject_heading(self) -> str:
        return self.columns[self._naming[0]].heading if self._naming else ""

    @cached_property
    def last_oxide(self) -> int:
        """Below the oxides of a glass come its properties, whatever they are called."""
        rows = [line.row for line in self.lines if any(map(FORMULA.fullmatch, self.cells(line, "property")))]
        return rows[-1] if len(rows) > 2 and 3 * len(rows) > len(self.lines) else len(self.grid.own)

    def cells(self, line: Line, role: Role) -> list[str]:
        return list(dict.fromkeys(line.texts[at] for at in self.by_role[role] if line.texts[at]))

    def subject(self, line: Line) -> str:
        cells = self.cells(line, "subject" if self.by_role["subject"] else "name")
        units = [line.texts[at] for at in self._subject_units]
        return " ".join(filter(None, cells + units)).removesuffix(":")

    def qualified(self, subject: str) -> str:
        """The 1 under "Comparative Example" must not pass for the 1 under "Example"."""
        return (
            f"{self._comparison} {subject}" if self._comparison and BARE_CODE.fullmatch(subject) else subject
        )

    def subject_cell(self, line: Line, at: int) -> Position | None:
        """Where the subject of a value is printed, unless that is in an earlier line or table."""
        if self.across:
            cells = [(row, at) for row in reversed(self.block.header)]
        else:
            cells = [(line.row, column) for column in self.by_role["subject"]]
        return next((self.grid.origin(*cell) for cell in cells if self.grid.texts[cell[0]][cell[1]]), None)

    def label(self, line: Line) -> str:
        """The property that a line names. A time or a dose is a condition instead."""
        settings = [line.texts[at] for at in self._settings(line)]
        return " ".join(t for t in self.cells(line, "property") if t not in settings).removesuffix(":")

    def conditions(self, line: Line) -> dict[str, str]:
        found = {"group": line.group} if line.group else {}
        for at in (*self._settings(line), *self.by_role["condition"]):
            text, heading = line.texts[at], self.columns[at].heading
            if not text or is_dash(text):
                continue
            if at + 1 in self.by_role["unit"] and self.is_unit_of_key(at + 1):
                text = f"{text} {line.texts[at + 1]}".strip()
            found[heading if heading and heading not in found else f"{heading} column {at + 1}".strip()] = (
                text
            )
        return found

    def is_unit_of_key(self, at: int) -> bool:
        """Whether a column holds the unit of the dose or time before it."""
        before = self.columns[at - 1]
        return at > 0 and before.role in ("subject", "condition") and bool(SETTING.search(before.heading))

    def _settings(self, line: Line) -> list[int]:
        return [at for at in self._varied if self.grid.is_figure(line.texts[at])]

    def _is_setting(self, at: int) -> bool:
        heading = self.columns[at].heading
        return bool(heading_unit(heading) or SETTING.search(heading))


def find_panels(grid: Grid, block: Block) -> list[Panel]:
    roles = [column.role for column in block.columns]
    lead: Role = "subject" if "subject" in roles else "property"
    leads = [at for at, role in enumerate(roles) if role == lead]
    starts = [0]
    for previous, at in pairwise(leads):
        if {"value", "name", "structure"} & set(roles[previous:at]):
            offset = leads[0] if at - leads[0] > previous and roles[at - leads[0]] == roles[0] else 0
            starts.append(at - offset)
    return [Panel(grid, block, range(start, end)) for start, end in pairwise([*starts, len(roles)])]
