"""Another model's labels: JSON Lines as `classify` prints them, or any list that labels are read from."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Annotated, NamedTuple

from msgspec import Meta, Struct

from annotation.formats.exchange import jsonl
from annotation.formats.labels.reading import read_labels
from annotation.formats.labels.rows import FROM_MODEL, Labelled, Vocabulary, Wanted, quoted
from modelling.core.errors import UserError
from modelling.core.scheme import Scheme

Probability = Annotated[float, Meta(ge=0, le=1)]


class Line(Struct):
    document: str
    table: str | int = ""
    paragraph: str | int = ""
    labels: list[str] | str | None = None
    confidence: Probability | None = None
    probabilities: dict[str, Probability] | None = None


class Predicted(NamedTuple):
    row: Labelled
    labels: int
    confidence: float | None


def read_predictions(file: IO[bytes], name: str, scheme: Scheme) -> list[Predicted]:
    vocabulary = Vocabulary(scheme)
    is_lines = name.lower().endswith(".jsonl")
    rows = [] if is_lines else read_labels(file, name, Wanted(vocabulary)).rows
    with blaming(name):
        found = list(_lines(file, scheme, vocabulary) if is_lines else _rows(rows, scheme))
        if not found:
            raise UserError("It holds no predictions.")
    return found


@contextmanager
def blaming(place: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"{place}: {error}") from error


def place_of(row: Labelled) -> str:
    return f"Sheet {row.sheet}, line {row.row}" if row.sheet else f"Line {row.row}"


def _lines(file: IO[bytes], scheme: Scheme, vocabulary: Vocabulary) -> Iterator[Predicted]:
    for number, line in jsonl.numbered(file, Line):
        row = Labelled(row=number, document=line.document, table=str(line.table or line.paragraph))
        with blaming(place_of(row)):
            yield Predicted(row, *_answer(line, scheme, vocabulary))


def _answer(line: Line, scheme: Scheme, vocabulary: Vocabulary) -> tuple[int, float | None]:
    codes = vocabulary.codes(line.labels)
    if not line.probabilities:
        return scheme.mask(codes), line.confidence
    given = {scheme.label(code).id: chance for code, chance in line.probabilities.items()}
    chances = [given.get(label.id, 0.0) for label in scheme.active]
    mask = scheme.mask(codes) if codes else scheme.decide(chances)[0]
    least_sure = min(
        p if mask & label.bit else 1 - p for label, p in zip(scheme.active, chances, strict=True)
    )
    return mask, least_sure if line.confidence is None else line.confidence


def _rows(rows: list[Labelled], scheme: Scheme) -> Iterator[Predicted]:
    for row in rows:
        with blaming(place_of(row)):
            if row.problem not in ("", FROM_MODEL):
                raise UserError(row.problem)
            yield Predicted(row, scheme.mask(row.labels), _confidence(row.confidence))


def _confidence(text: str) -> float | None:
    if not text:
        return None
    with suppress(ValueError):
        number = float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
        if 0 <= number <= 1:
            return number
    raise UserError(f"The confidence {quoted([text])} is not a number from 0 to 1.")
