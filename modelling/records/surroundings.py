"""What the text around a table says of it: the test, the sentences that describe it, and its units."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from msgspec import Struct

from modelling.core.tables import Table
from modelling.records.names import MAKING, is_chemical_name
from modelling.records.units import tidy


class Passage(Protocol):
    """A paragraph, a heading, or the place of the table `item`."""

    @property
    def text(self) -> str: ...
    @property
    def heading(self) -> bool: ...
    @property
    def item(self) -> str: ...


class Surroundings(Struct):
    test: str = ""
    earlier: list[str] = []  # the paragraphs since the last heading or table, the nearest last
    later: list[str] = []  # those just after it


TEST_HEADING = re.compile(
    r"(?i)[\W_]*(?:[^\W\d]+ ){0,2}(?:example|experiment|assay|test|study|beispiel|exemple|试验例|試験例"
    r"|实施例|実施例)"
    r"\.? ?(?:no\. ?)?(?:[A-Z]{0,2}-?\d+\w?|[A-Z]|[IVX]+)(?![^\W\d])(?P<title>.*)"
)
STEP = re.compile(
    r"\W?(?:\d{1,2}|[A-Za-z]|[ivx]+)[.)]|(?i:results?|methods?|materials?|procedure|protocol|data)\b"
)
SENTENCE_BREAK = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:No|Ex|vs|al)\.)(?<!FIG\.)(?<!Fig\.) (?=[A-Z“])|(?<=。)"
)
GENERIC_HEADING = re.compile(
    r"(?i)\W*(?:(?:the|detailed|preferred|best|specific|exemplary|of|for|and|brief|present|description"
    r"|embodiments?|examples?|invention|summary|claims|modes?|carrying|out|disclosure|background)\b\W*)+"
)
LONGEST_TITLE = 200
LONGEST_SOURCE = 30_000
LONGEST_PART = 2000
PARAGRAPHS_KEPT = 8
DESCRIPTION_LENGTH = 600


def find_surroundings(passages: Sequence[Passage]) -> dict[str, Surroundings]:
    """By table id."""
    found: dict[str, Surroundings] = {}
    test, numbered, untitled = "", False, False
    paragraphs: list[str] = []
    waiting: list[Surroundings] = []
    for passage in passages:
        text = passage.text
        if passage.item:
            if waiting and waiting[-1].later:
                waiting = []
            found[passage.item] = Surroundings(test, paragraphs[-PARAGRAPHS_KEPT:])
            waiting.append(found[passage.item])
            untitled = False
            continue
        short = len(text) < LONGEST_TITLE
        opening = (
            TEST_HEADING.fullmatch(text) if short and (passage.heading or not text.endswith(".")) else None
        )
        if opening and (passage.heading or not opening["title"][:2].strip().islower()):
            test, numbered, untitled = text.strip("<>[] "), True, not any(map(str.isalpha, opening["title"]))
        elif untitled and short and (passage.heading or not text.endswith((".", ":"))):
            test, untitled = f"{test}: {text}", False
        elif not passage.heading:
            if waiting and waiting[0].later == [] and paragraphs:
                paragraphs = []
            paragraphs.append(text)
            for table in waiting if waiting and len(waiting[0].later) < PARAGRAPHS_KEPT else ():
                table.later.append(text)
            untitled = False
            continue
        elif not (numbered and STEP.match(text) and not is_chemical_name(test.partition(": ")[2])):
            test, numbered = text, False
        paragraphs, waiting = [], []
    return found


def names_a_test(heading: str) -> bool:
    """Not "Detailed description", nor the last compound that was made before the table."""
    title = MAKING.sub("", heading.partition(": ")[2] or heading)
    return not GENERIC_HEADING.fullmatch(heading) and not is_chemical_name(title)


def sentences(text: str) -> list[str]:
    return [sentence for sentence in SENTENCE_BREAK.split(text) if sentence]


def description(table: Table) -> list[str]:
    """The end of the paragraph before the table, and what other paragraphs say of it by name."""
    chosen: list[str] = []
    for sentence in reversed(sentences(table.before[-2 * DESCRIPTION_LENGTH :])):
        if chosen and sum(map(len, chosen)) + len(sentence) > DESCRIPTION_LENGTH:
            break
        chosen.insert(0, sentence)
    if table.before not in table.mentions:
        chosen += list(citing_sentences(table))[:2]
    return chosen


def citing_sentences(table: Table) -> Iterator[str]:
    if not (number := re.search(r"\d+\w*|\b[A-Z]\b|\b[IVX]+\b", table.label)):
        return
    cited = re.compile(rf"(?i:tab\w*)\.? {re.escape(number[0])}(?!\w)")
    for paragraph in table.mentions[:5]:
        yield from (
            sentence
            for sentence in sentences(paragraph)
            if len(sentence) < DESCRIPTION_LENGTH and cited.search(sentence)
        )


def described(run: Sequence[Table]) -> list[str]:
    """The caption, the notes and the sentences that describe the test."""
    notes = " | ".join(dict.fromkeys(note for table in run for note in table.notes))
    return [_cut(run[0].caption), _cut(notes), _cut(" ".join(description(run[0])))]


def _cut(text: str) -> str:
    """Every record repeats its context."""
    return text if len(text) <= LONGEST_PART else f"{text[:LONGEST_PART]}…"


def context(parts: Iterable[str]) -> str:
    kept: list[str] = []
    for part in parts:
        if part and not any(part in earlier for earlier in kept):
            kept.append(part)
    return " | ".join(kept)


def legend_sources(tables: Sequence[Table], run: Sequence[int], around: Surroundings) -> list[str]:
    """Where the legend of a run's grades may stand, the likeliest first."""
    first, last = tables[run[0]], tables[run[-1]]
    notes = [note for place in run for note in tables[place].notes]
    header = [cell for row in first.rows[: first.header_rows] for cell in row]
    last_rows = ["".join(row) for row in last.rows[-8:] if sum(map(bool, row)) == 1]
    neighbours = [*tables[max(run[0] - 1, 0) : run[0]], *tables[run[-1] + 1 : run[-1] + 2]]
    texts = [
        "; ".join([first.caption, *dict.fromkeys(notes), *header, *last_rows]),
        "; ".join(around.earlier or [first.before]),
        *first.mentions[:5],
        "; ".join(around.later),
        *(
            "; ".join(" = ".join(filter(None, row)) for row in other.rows)
            for other in neighbours
            if 0 < len(other.rows) < 10 and len(other.rows[0]) <= 2
        ),
    ]
    return [tidy(text[:LONGEST_SOURCE]) for text in texts]
