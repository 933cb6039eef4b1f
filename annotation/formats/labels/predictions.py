"""Another model's labels: JSON Lines as `classify` prints them, or any list that labels are read from."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import IO, Any, NamedTuple

from annotation.formats.base.failures import naming
from annotation.formats.exchange import jsonl
from annotation.formats.labels.reading import read_labels
from annotation.formats.labels.rows import (
    CONFIDENCE,
    DOCUMENT,
    TABLE,
    Labelled,
    Vocabulary,
    Wanted,
    identified,
    plain_name,
    quoted,
)
from modelling.core.errors import UserError
from modelling.core.scheme import Scheme

# Best first: beside a prediction, labels are the truth.
LABELS = ("predicted", "prediction", "predictions", "predictedlabels", "predictedlabel", "labels", "label")
READ = {*DOCUMENT, *TABLE, *LABELS, *CONFIDENCE, "probabilities"}


class Predicted(NamedTuple):
    row: Labelled
    labels: int
    confidence: float | None


def read_predictions(file: IO[bytes], name: str, scheme: Scheme) -> list[Predicted]:
    vocabulary = Vocabulary(scheme)
    rows: Iterable[Labelled]
    if name.lower().endswith(".jsonl"):
        rows = _lines(file, vocabulary)
    else:
        rows = read_labels(file, name, Wanted(vocabulary, predictions=True)).rows
    with naming(name):
        found = [_predicted(row, scheme, vocabulary) for row in rows]
        if not found:
            raise UserError("It holds no predictions.")
    return found


def place_of(row: Labelled) -> str:
    return f"Sheet {row.sheet}, line {row.row}" if row.sheet else f"Line {row.row}"


def _lines(file: IO[bytes], vocabulary: Vocabulary) -> Iterator[Labelled]:
    """Line by line, since they may hold all the tables' cells."""
    plain = cache(plain_name)
    for number, line in jsonl.numbered(file, dict[str, Any]):
        fields = {plain(key): value for key, value in line.items() if plain(key) in READ}
        if "header_rows" in line:  # as `extract` prints it, where `label` is the table's own
            fields.pop("label", None)
        row = identified(number, fields)
        row.labels = vocabulary.codes(next((fields[name] for name in LABELS if name in fields), None))
        yield row


def _predicted(row: Labelled, scheme: Scheme, vocabulary: Vocabulary) -> Predicted:
    with naming(place_of(row)):
        if row.problem:
            raise UserError(row.problem)
        confidence = _chance(row.confidence) if row.confidence else None
        if not row.probabilities:
            return Predicted(row, scheme.mask(row.labels), confidence)
        given = {
            scheme.label(vocabulary.known.get(name.casefold(), name)).id: _chance(text)
            for name, text in row.probabilities.items()
        }
        chances = [given.get(label.id, 0.0) for label in scheme.active]
        mask = scheme.mask(row.labels) if row.labels or not any(chances) else scheme.decide(chances)[0]
    least_sure = min(
        p if mask & label.bit else 1 - p for label, p in zip(scheme.active, chances, strict=True)
    )
    return Predicted(row, mask, least_sure if confidence is None else confidence)


def _chance(text: str) -> float:
    with suppress(ValueError):
        number = float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
        if 0 <= number <= 1:
            return number
    raise UserError(f"The confidence or probability {quoted([text])} is not a number from 0 to 1.")
