"""A table's cells as records need them: merged cells resolved, and footnote marks set apart."""

import re
from collections import defaultdict
from functools import cached_property
from itertools import chain

from modelling.core.tables import Script, Table
from modelling.records.units import tidy
from modelling.records.values import DecimalMark, Value, decimal_mark, is_dash, is_missing, read_value

Position = tuple[int, int]

RAISED_MARK = re.compile(r"\(?(?:[a-z]|\d{1,2}|[*†‡§#]+\d?)\)?(?:, ?\(?(?:[a-z]|\d{1,2})\)?)*")
PRINTED_MARK = re.compile(
    r" ?\(\*+\d?\)|(?<=[\w).\]%])(?<!\b[Lab])(?: ?[*†‡]{1,3}(?:\d\)?)?$|[*†‡]{1,3}(?= \D|\)))|^[*†‡]+ ?(?=\w)"
)
NOTED = re.compile(r"(?:[a-z]{4}|[A-Z]{3}|\d(?<!\b10)|[)®™])$")  # a raised digit after these is no power
LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
SIGN_GRADE = re.compile(r"\(?(?:(?:\+ ?){1,6}|(?:\* ?){1,6}|#{1,5}|\+/[−-]|±|[○◯〇◎⊚⊙△Δ▲×✕●□]{1,2})\)?")
LETTER_GRADE = re.compile(r"[A-H]{1,3}|[JKL]|[a-e]|I{1,3}|IV|V")


class Grid:
    def __init__(self, table: Table, habit: DecimalMark = "point") -> None:
        """`habit` is the document's decimal mark, for a table whose own cells don't show one."""
        self.table = table
        self.width = len(table.rows[0]) if table.rows else 0
        printed = ["".join(row) for row in table.rows]
        self.has_wrapping_signs = any("±" in line or "×" in line for line in printed)
        self.own = [
            list(row) if line.isascii() and "*" not in line else list(map(_unmarked, row))
            for row, line in zip(table.rows, printed, strict=True)
        ]
        self.marks: dict[Position, str] = {}
        self._lift_raised_marks()
        self.origins: dict[Position, Position] = {}  # of every position in a merged cell
        self.texts = [list(row) for row in self.own] if table.spans else self.own
        for span in table.spans:
            for row in range(span.row, span.row + span.rows):
                for column in range(span.column, span.column + span.columns):
                    self.origins[row, column] = (span.row, span.column)
                    self.texts[row][column] = self.own[span.row][span.column]
        self.rows_with_merges = {row for row, _ in self.origins}
        self.rows_under_merges = {row for (row, _), (top, _) in self.origins.items() if top != row}
        self.doubts = {(doubt.row, doubt.column) for doubt in table.doubtful}
        self.mark = decimal_mark(chain.from_iterable(self.own[table.header_rows :])) or habit

    def _lift_raised_marks(self) -> None:
        raised: dict[Position, list[Script]] = defaultdict(list)
        for script in self.table.scripts:
            if script.kind == "sup" and script.place == "cell" and script.start:
                raised[script.row, script.column].append(script)
        for (row, column), scripts in raised.items():
            text = printed = self.table.rows[row][column]
            for script in sorted(scripts, key=lambda script: -script.start):
                mark = text[script.start : script.end]
                substituent = re.search(r"\b(?:R|Ar|[XYZ])$", text[: script.start])
                ends_word = not text[script.end : script.end + 1].isalnum()
                noted = NOTED.search(text, 0, script.start) and mark.translate(LOWERED) in self._note_numbers
                if (RAISED_MARK.fullmatch(mark) or noted) and ends_word and not substituent:
                    text = text[: script.start].rstrip() + text[script.end :]
                    self.marks[row, column] = mark
            if text != printed:
                self.own[row][column] = _unmarked(text)

    @cached_property
    def _note_numbers(self) -> set[str]:
        return {
            match[0] for note in self.table.notes if (match := re.match(r"\d\d?", note.translate(LOWERED)))
        }

    def origin(self, row: int, column: int) -> Position:
        return self.origins.get((row, column), (row, column))

    def value(self, text: str) -> Value:
        return read_value(text, self.mark)

    def is_figure(self, text: str) -> bool:
        value = read_value(text, self.mark)
        return value.number is not None or value.doubtful

    def is_result(self, text: str) -> bool:
        """A number, or what stands for one."""
        return self.is_figure(text) or is_dash(text) or is_missing(text) or bool(SIGN_GRADE.fullmatch(text))


def _unmarked(text: str) -> str:
    text = tidy(text)
    return PRINTED_MARK.sub("", text) if "*" in text or "†" in text or "‡" in text else text


def join_wrapped(first: str, second: str) -> str:
    """Two printed lines of one cell."""
    return first + second if first.endswith(("-", "/")) else f"{first} {second}".strip()


def is_open(text: str) -> bool:
    return text.count("(") > text.count(")") or text.count("[") > text.count("]")
