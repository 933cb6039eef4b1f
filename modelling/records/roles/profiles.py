"""What a column's heading and a sample of its cells show it to hold."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

from modelling.records import vocabulary as words
from modelling.records.grid import LETTER_GRADE, SIGN_GRADE, Grid
from modelling.records.names import is_chemical_name
from modelling.records.proposal import Block, Column
from modelling.records.units import as_unit, heading_unit
from modelling.records.values import is_dash, is_missing

ROWS_READ = 24
HYDROGEN_OR_HALOGEN = re.compile("[HFI]")
MEAN = re.compile(r"(?i)(?<!of the )mean|average|avg|\w ?(?:±|\+/)")


class Profile:
    def __init__(self, grid: Grid, column: Column, cells: list[str], *, drawn: bool, titles: bool) -> None:
        """With `titles`, the column holds nothing but sub-headings."""
        self.column, self.drawn, self.titles = column, drawn, titles
        self.filled = len(cells)
        self.texts = [text for text in cells if not (is_dash(text) or is_missing(text))]
        self.figures = sum(map(grid.is_figure, self.texts))
        self.numeric = self.filled > 0 and 2 * self.figures >= len(self.texts)
        self.distinct = len(set(self.texts))

    @property
    def heading(self) -> str:
        return self.column.heading

    @property
    def lowest(self) -> str:
        return self.column.headings[-1] if self.column.headings else ""

    def mostly(self, pattern: re.Pattern[str]) -> bool:
        return 2 * len(list(filter(pattern.fullmatch, self.texts))) > len(self.texts)

    @property
    def has_fractions(self) -> bool:
        return self.numeric and any("." in text.rstrip(".") for text in self.texts)

    @property
    def subject_kind(self) -> words.SubjectKind | None:
        """What kind of subject the heading announces, if any."""
        if not self.heading or len(self.lowest) > 50 or (self.numeric and heading_unit(self.heading)):
            return None
        if self.has_fractions and self.column.headings[1:]:
            return None
        return words.subject_kind(self.lowest) or words.subject_kind(self.heading)

    @cached_property
    def holds_results(self) -> bool:
        return self.numeric or self.mostly(SIGN_GRADE)

    @cached_property
    def holds_units(self) -> bool:
        if words.UNIT_HEADING.fullmatch(self.lowest):
            return True
        if self.numeric or all(len(text) == 1 and text.isupper() for text in self.texts):
            return False
        return 2 * sum(bool(as_unit(text)) for text in self.texts) > len(self.texts)

    @cached_property
    def holds_names(self) -> bool:
        return 2 * sum(len(text) > 25 and is_chemical_name(text) for text in self.texts) > len(self.texts)

    @property
    def holds_properties(self) -> bool:
        if self.numeric or self.holds_units:
            return False
        return 3 * sum(len(text) < 60 and names_a_property(text) for text in self.texts) > len(self.texts)

    @property
    def holds_errors(self) -> bool:
        """A heading such as "Mean ± SD" stands over values, not over their errors."""
        if not words.SPREAD.search(self.lowest) or MEAN.search(self.lowest):
            return False
        return not any("±" in text[1:] or "(" in text[1:] for text in self.texts)

    @property
    def may_hold_grades(self) -> bool:
        if len(self.lowest) < 3 or words.IDENTIFIER_HEADING.search(self.lowest):
            return False
        return self.mostly(LETTER_GRADE) and not self.mostly(HYDROGEN_OR_HALOGEN)


def profile_columns(grid: Grid, block: Block) -> list[Profile]:
    body, third = block.body, ROWS_READ // 3
    rows = (
        body if len(body) <= ROWS_READ else [*body[:third], *body[len(body) // 2 :][:third], *body[-third:]]
    )
    drawn = {image.column for image in grid.table.images if block.body[0] <= image.row <= block.body[-1]}
    # A lone cell is a sub-heading or a wrapped line, and says nothing of its column.
    full = [row for row in rows if sum(map(bool, grid.own[row])) > 1] or rows
    profiles = []
    for at, column in enumerate(block.columns):
        sample = [text for row in full if (text := grid.own[row][at])]
        cells = sample or [text for row in block.body if (text := grid.own[row][at])]
        profiles.append(Profile(grid, column, cells, drawn=at in drawn, titles=not sample))
    return profiles


@lru_cache(4096)
def names_a_property(text: str) -> bool:
    return bool(heading_unit(text) or words.PROPERTY.search(text))


def names_a_measure(heading: str) -> bool:
    return names_a_property(heading) or bool(words.AMOUNT.search(heading))


def mostly_count_up(texts: Sequence[str]) -> bool:
    numbers = [int(text) for text in texts if text.isdecimal() and len(text) < 9]
    return 3 * sum(later == first + 1 for first, later in pairwise(numbers)) >= 2 * max(len(numbers) - 1, 1)
