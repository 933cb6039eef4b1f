"""An item as every export sees it, and its row in a sheet of labels."""

import codecs
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from msgspec import UNSET, Struct, UnsetType

from annotation.formats.exchange.sheets import Value, csv_lines
from modelling.core.content import Content
from modelling.core.tables import Table

# Such gold never goes out, or comes back in, as if experts had settled it.
MODEL_ORIGINS = ("accepted", "confirmed")
ONLY_LABELS = "It lists labels, and holds no tables: import it as existing labels."
NAMING = {"table": ["table", "label", "caption"], "paragraph": ["paragraph", "text"]}
OUTCOME = [
    "gold",
    "gold_origin",
    "status",
    "reason",
    "scheme_version",
    "twin_of",
    "evaluation",
    "predicted",
    "confidence",
]
WITH_SERIES = "with series"
COLUMNS = {kind: ["id", "document", *naming, *OUTCOME] for kind, naming in NAMING.items()}


class Answer(Struct, gc=False):
    labels: list[str] | None
    cannot_label: str = ""
    with_series: bool | UnsetType = UNSET  # true, or left out


class ExportedItem(Struct, kw_only=True, gc=False):
    id: int
    document: str
    content: Content
    family: str = ""
    gold: list[str] | None = None
    gold_origin: str | None = None
    status: str = "open"  # "hidden" where blindness keeps the outcome from the reader
    reason: str = ""  # why it was excluded, or whether the model's gold is certified
    scheme_version: int | None = None
    twin_of: int | None = None
    evaluation: bool = False
    predicted: list[str] | None = None
    confidence: float | None = None
    answers: dict[str, Answer] | None = None  # by group, if asked for


def is_header(texts: Sequence[str]) -> bool:
    """Whether a sheet that begins so is one of ours."""
    return any(texts[: len(columns)] == columns for columns in COLUMNS.values())


def answer_columns(groups: Iterable[str], *, series: bool) -> list[str]:
    return [*(f"answer {group}" for group in groups), *[WITH_SERIES] * series]


def header(kind: str, answers: Sequence[str]) -> list[str]:
    return [*COLUMNS[kind], *answers]


def naming(content: Content) -> list[Value]:
    return (
        [content.id, content.label, content.caption]
        if isinstance(content, Table)
        else [content.id, content.text]
    )


def row(entry: ExportedItem, answers: Sequence[str]) -> list[Value]:
    """`answers` are the `answer_columns`."""
    given = _answer_cells(entry.answers) if entry.answers else {}
    return [
        *(entry.id, entry.document, *naming(entry.content)),
        *("|".join(entry.gold or ()), entry.gold_origin, entry.status, entry.reason),
        *(entry.scheme_version, entry.twin_of, entry.evaluation),
        *("|".join(entry.predicted or ()), entry.confidence),
        *(given.get(column, "") for column in answers),
    ]


def _answer_cells(answers: dict[str, Answer]) -> dict[str, str]:
    cells = [
        f"cannot label: {a.cannot_label}" if a.cannot_label else "|".join(a.labels or ())
        for a in answers.values()
    ]
    along = "|".join(group for group, answer in answers.items() if answer.with_series is True)
    return dict(zip(answer_columns(answers, series=True), [*cells, along], strict=True))


def listed(kind: str, exported: Iterable[ExportedItem], answers: Sequence[str]) -> Iterator[bytes]:
    """As CSV. Without the mark at its start, Excel would not take it for UTF-8."""
    yield codecs.BOM_UTF8
    yield from csv_lines(chain([header(kind, answers)], (row(entry, answers) for entry in exported)))


def heading(table: Table) -> str:
    """What stands in the first cell, in both of the paper's layouts."""
    return " ".join(filter(None, (table.label, table.caption)))


@contextmanager
def member(bundle: ZipFile, name: str, compression: int = ZIP_DEFLATED) -> Iterator[IO[bytes]]:
    """A file in a zip, without a date, so that the same content gives the same bytes."""
    info = ZipInfo(name)
    info.compress_type, info.external_attr = compression, 0o644 << 16
    with bundle.open(info, "w", force_zip64=True) as out:
        yield out
