"""Finds which columns of a list hold the labels. What looks like labels in any other is never passed over."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from annotation.formats.base.context import LABEL
from annotation.formats.exchange.exported_items import MODEL_ORIGINS
from annotation.formats.labels.rows import (
    CONFIDENCE,
    DOCUMENT,
    FROM_MODEL,
    TABLE,
    Labelled,
    Wanted,
    identified,
    names_of,
    plain_name,
    quoted,
)
from modelling.core.errors import UserError

NAMED = ("labels?", "gold", "class(?:es)?", "categor(?:y|ies)", "annotations?")
FURTHER = "(?:first|second|third|primary|secondary|main|other|additional|extra|further)?"
AUTHOR = ("annotator", "completedby", "annotatorid", "annotatedby", "labeller", "labeler", "user", "author")
MODELS_OWN = re.compile("predict|suggest|model")
PREDICTED = re.compile(f"{MODELS_OWN.pattern}|^y?preds?(?:labels?|class)?$")
BOOKKEEPING = re.compile(rf"|id|index|unnamed\d+|annotationid|leadtime|year|agreement|{'|'.join(CONFIDENCE)}")
TICKED, UNTICKED = {"x", "1", "1.0", "y", "yes", "true", "✓", "✔"}, {"", "0", "0.0", "n", "no", "false", "-"}
FILLED_FIELD = re.compile(r"""["']: ?[\[{]*["'\d]""")  # in JSON, a key that has a value
CANNOT_LABEL = "cannot label: "


class Row(NamedTuple):
    number: int
    values: dict[int, Any]  # by column
    doubts: dict[int, str] = {}


class Columns:
    """A header and the rows beneath it."""

    def __init__(self, header: dict[int, str], rows: list[Row], wanted: Wanted) -> None:
        self.header, self.rows, self.wanted, self.vocabulary = header, rows, wanted, wanted.vocabulary
        self.names = {column: plain_name(text) for column, text in header.items()}
        for name, count in Counter(self.names.values()).items():
            if count > 1 and name in (*DOCUMENT, *TABLE):
                raise UserError(
                    f"It has {count} columns called “{name}”: put lists below one another, not side by side."
                )
        self.is_ours = {"gold", "goldorigin"} <= set(self.names.values())
        used = sorted({column for row in rows for column in row.values} | header.keys())
        self.free = [c for c in used if self.names.get(c) not in (*DOCUMENT, *TABLE, *AUTHOR, "html")]
        self.ticks = [c for c in self.free if self.is_tick_column(c)]
        self.chosen = self.with_overflow(self.choose())

    def codes(self, column: int) -> Iterator[list[str]]:
        return (self.vocabulary.codes(row.values.get(column)) for row in self.rows[:1000])

    def is_tick_column(self, column: int) -> bool:
        if self.wanted.column or not self.vocabulary.are_labels(
            self.vocabulary.codes(self.header.get(column))
        ):
            return False
        return not self.vocabulary.are_mostly_labels(self.codes(column))

    def choose(self) -> list[int]:
        if self.wanted.column:
            return self.called(re.escape(plain_name(self.wanted.column)))
        if predicted := self.predicted():
            return predicted
        if self.is_ours:
            return self.ours()
        holding = [c for c in self.free if self.vocabulary.are_mostly_labels(self.codes(c))]
        holding = [c for c in holding if c in self.names and not MODELS_OWN.search(self.names[c])]
        named = [found for name in NAMED if (found := self.called(rf"{FURTHER}{name}\d*"))]
        for columns in named:
            if set(columns) & set(holding):
                return [column for column in columns if not self.holds_table_labels(column)]
        if len(holding) > 1:
            rivals = quoted(self.header[column] for column in holding)
            raise UserError(f"The columns {rivals} all hold labels: name the one to take.")
        return holding or ([] if self.ticks else next(iter(named), []))

    def predicted(self) -> list[int]:
        """Beside these, a column of labels holds the truth, and would give the model a perfect score."""
        named = (c for c in self.free if self.wanted.predictions and PREDICTED.search(self.names.get(c, "")))
        found = [c for c in named if self.vocabulary.are_mostly_labels(self.codes(c))]
        if len(found) > 1:
            rivals = quoted(self.header[column] for column in found)
            raise UserError(f"The columns {rivals} all hold predictions: keep one.")
        return found

    def called(self, pattern: str) -> list[int]:
        return [column for column, name in self.names.items() if re.fullmatch(pattern, name)]

    def ours(self) -> list[int]:
        answers = self.called("answer.+")
        if not (self.wanted.group and answers):
            return self.called("gold")
        if own := self.called(re.escape(plain_name(f"answer {self.wanted.group}"))):
            return own
        raise UserError(
            f"It has no answers of group {self.wanted.group}, only {quoted(self.header[c] for c in answers)}."
        )

    def with_overflow(self, chosen: list[int]) -> list[int]:
        """Cells without a heading go on the column before them: SPECT,PHYS is often typed unquoted."""
        taken, owner = [], None
        for column in sorted({*self.free, *self.header}):
            owner = column if column in self.header else owner
            taken += [column] if owner in chosen else []
        return taken

    def holds_table_labels(self, column: int) -> bool:
        texts = [str(value) for row in self.rows if (value := row.values.get(column))]
        return 2 * sum(len(text) < 40 and bool(LABEL.match(text)) for text in texts) > len(texts)

    def find_table_column(self) -> None:
        """Without one, a row means its document's only table: so no column may be one in disguise."""
        if set(self.names.values()) & set(TABLE):
            return
        others = [column for column in self.free if column not in (*self.chosen, *self.ticks)]
        for column in list(filter(self.holds_table_labels, others))[:1]:
            self.names[column] = TABLE[0]

    def numbering(self) -> list[int]:
        """Columns that may number the tables, in a list that has no column known to."""
        if set(self.names.values()) & set(TABLE):
            return []
        others = (c for c in self.free if c not in (*self.chosen, *self.ticks))
        return [c for c in others if not BOOKKEEPING.fullmatch(self.names.get(c, ""))]

    def notes(self) -> list[str]:
        """Beside columns of ticks, one whose heading is no label may be a misspelt one."""
        others = (c for c in self.free if c in self.header and c not in (*self.chosen, *self.ticks))
        marks = {
            c: {str(row.values.get(c) or "").casefold() for row in self.rows} for c in others if self.ticks
        }
        ticked = [self.header[c] for c, seen in marks.items() if seen & TICKED and seen <= TICKED | UNTICKED]
        return [f"Not taken for labels: the columns {quoted(ticked)}."] if ticked else []

    def read(self, sheet: str = "") -> Iterator[Labelled]:
        self.find_table_column()
        numbering = self.numbering()
        watched = [
            column
            for column in ([] if self.is_ours or self.wanted.column or self.predicted() else self.free)
            if column not in self.chosen and not MODELS_OWN.search(self.names.get(column, ""))
        ]
        for row in self.rows:
            fields = {name: row.values.get(column) for column, name in reversed(self.names.items())}
            found = identified(row.number, fields)
            found.sheet = sheet
            found.authors = names_of(next((fields[name] for name in AUTHOR if name in fields), None))
            if fields.get("answer") not in ("reject", "ignore"):  # as Prodigy marks what was turned down
                self.fill(found, row)
                found.problem = found.problem or self.stray_labels(found, row, watched)
            if found.labels and not self.wanted.predictions and self.is_from_model(fields):
                found.problem = FROM_MODEL
            elif (found.labels or found.probabilities) and not found.problem:
                found.problem = self.unknown_table(found, row, numbering)
            yield found

    def fill(self, found: Labelled, row: Row) -> None:
        for column in self.chosen:
            if isinstance(value := row.values.get(column), str) and value.startswith(CANNOT_LABEL):
                found.cannot_label = value.removeprefix(CANNOT_LABEL)
            elif codes := self.vocabulary.codes(value):
                found.labels += codes
            elif FILLED_FIELD.search(str(value)):
                found.problem = f"{quoted([str(value)])} is an answer, but gives no label."
        for column in self.ticks:
            mark = str(row.values.get(column) or "").casefold()
            if self.wanted.predictions and re.search(r"\d", mark):
                found.probabilities |= dict.fromkeys(self.vocabulary.codes(self.header[column]), mark)
            elif mark in TICKED:
                found.labels += self.vocabulary.codes(self.header[column])
            elif mark not in UNTICKED:
                found.problem = f"{quoted([mark])} under {self.header[column]} is neither a yes nor a no."
        for column, doubt in row.doubts.items():
            if column in (*self.chosen, *self.ticks) or column not in self.free:
                found.problem = doubt

    def is_from_model(self, fields: dict[str, Any]) -> bool:
        takes_gold = any(self.names.get(column) == "gold" for column in self.chosen)
        return (takes_gold and fields.get("goldorigin") in MODEL_ORIGINS) or fields.get(
            "source"
        ) == "predicted"

    def stray_labels(self, found: Labelled, row: Row, watched: list[int]) -> str:
        for column in watched:
            value = row.values.get(column)
            codes = [] if isinstance(value, str) and len(value) > 300 else self.vocabulary.codes(value)
            if self.vocabulary.are_labels(codes) and set(codes) - set(found.labels):
                where = quoted([self.header.get(column, f"number {column + 1}")])
                return f"The column {where} holds labels too. Name the column to take, or call both “label”."
        return ""

    def unknown_table(self, found: Labelled, row: Row, numbering: list[int]) -> str:
        for column in () if found.content or found.table else numbering:
            text = str(row.values.get(column) or "")
            if re.fullmatch(r"\D{0,9}\d{1,5}\W?\w?|[IVX]+", text) or LABEL.match(text):
                name = quoted([self.header.get(column, f"number {column + 1}")])
                return f"If the column {name} names the table, call it “table”; if not, remove it."
        return ""
