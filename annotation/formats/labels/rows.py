"""What all files of labels come down to: rows that name an item, and the labels that they give it."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import msgspec
from lxml import etree
from msgspec import Struct

from annotation.formats.base.context import LABEL
from modelling.core.scheme import Scheme

# What a column or field may be called, best first.
DOCUMENT = (
    *("document", "documentid", "patent", "patentnumber", "patentno", "patentid"),
    *("publicationnumber", "publication", "doc", "docid"),
)
TABLE = ("table", "tableid", "tablenumber", "tableno", "tablenr", "tablelabel", "tablename", "paragraph")
CONFIDENCE = ("confidence", "probability", "prob", "score")
FROM_MODEL = "The model had a hand in these labels, so they can't be imported as experts' work."
HOLDERS = ("choices", "labels", "label", "value")  # how the keys end under which tools put labels
# Tried in turn, since a label's name may hold any of the later ones.
SEPARATORS = (r"[|;#]", ",", r"[+/&]|\band\b", r"\s+")


class Labelled(Struct, kw_only=True):
    """One row, line or annotation. It names its item by document and table, or else by `content`."""

    row: int
    sheet: str = ""
    document: str = ""
    table: str = ""
    content: str = ""  # see `squeezed`
    authors: list[str] = []  # the names that its one author goes by
    labels: list[str] = []
    cannot_label: str = ""
    confidence: str = ""  # as written, where a model gave the labels
    probabilities: dict[str, str] = {}  # the same, by label
    problem: str = ""


class Labels(Struct):
    rows: list[Labelled]
    notes: list[str] = []  # what else the file holds, and was not taken


class Vocabulary:
    """People write a label's name as well as its code, and part labels in many ways."""

    def __init__(self, scheme: Scheme) -> None:
        self.known = {
            text.casefold(): label.code for label in scheme.active for text in (label.name, label.code)
        }

    def codes(self, value: Any) -> list[str]:
        """Of a cell or a JSON value. A word that is no label is kept as it is, to be refused by name."""
        if isinstance(value, str) and value.startswith(("{", "[")) and "[[[[" not in value:
            with suppress(msgspec.DecodeError, RecursionError):  # pandas writes Python's quotation marks
                value = msgspec.json.decode(value if '"' in value else value.replace("'", '"'))
        if isinstance(value, dict):
            if isinstance(paths := value.get("taxonomy"), list):
                return [code for path in paths for code in self.deepest(path)]
            given = [inner for key, inner in value.items() if key.endswith(HOLDERS)]
            if value and all(type(inner) is bool for inner in value.values()):  # {"RX": true, "PHYS": false}
                given = [key for key, inner in value.items() if inner]
            typed = value.get("text")  # a list in a text area; a region's is the text that it marks
            return self.codes(given or (typed if isinstance(typed, list) else None))
        if isinstance(value, list):
            is_span = len(value) == 3 and [type(part) for part in value] == [int, int, str]  # as doccano's
            return [code for part in value[2 * is_span :] for code in self.codes(part)]
        return [] if value is None else self.split(str(value), SEPARATORS)

    def split(self, text: str, separators: tuple[str, ...]) -> list[str]:
        text = text.strip(" []'\"\t\r\n")
        if text.casefold() in self.known or not separators:
            return [self.known.get(text.casefold(), text)] if text else []
        return [code for part in re.split(separators[0], text) for code in self.split(part, separators[1:])]

    def deepest(self, path: Any) -> list[str]:
        """A path through a taxonomy may begin with a heading, and go on past the label."""
        steps = [self.codes(step) for step in (path if isinstance(path, list) else [path])]
        return next(filter(self.are_labels, reversed(steps)), steps[-1] if steps else [])

    def are_labels(self, codes: list[str]) -> bool:
        return bool(codes) and all(code.casefold() in self.known for code in codes)

    def are_mostly_labels(self, values: Iterable[list[str]]) -> bool:
        verdicts = [any(self.are_labels([code]) for code in codes[:1]) for codes in values if codes]
        return 2 * sum(verdicts) > len(verdicts)


class Wanted(Struct, frozen=True):
    vocabulary: Vocabulary
    group: str = ""  # of our own exports, this group's answers where there are any
    column: str = ""  # the user's choice, where several hold labels
    predictions: bool = False  # a model's labels, which are otherwise passed over


def identified(row: int, fields: dict[str, Any]) -> Labelled:
    """`fields` are by plain name."""
    texts = {name: str(value) for name, value in fields.items() if isinstance(value, str | int | float)}
    found = Labelled(row=row, document=pick(texts, DOCUMENT), table=pick(texts, TABLE))
    found.confidence = pick(texts, CONFIDENCE)
    if isinstance(chances := fields.get("probabilities"), dict):
        found.probabilities = {code: str(chance) for code, chance in chances.items()}
    if not texts.keys() & {*TABLE}:  # or "Table 7" would mean its document's only table
        named = (LABEL.fullmatch(text) for text in texts.values() if len(text) < 40)
        found.table = next((label[0] for label in named if label and label[1]), "")
    if markup := next((text for text in texts.values() if "<table" in text.lower()), ""):
        page = etree.fromstring(markup.encode(errors="replace"), etree.HTMLParser(encoding="utf-8"))
        found.content = squeezed(() if page is None else page.xpath("//td//text()|//th//text()"))  # type: ignore[arg-type]
        found.table = "" if found.table == markup else found.table
    return found


def names_of(author: Any) -> list[str]:
    """Label Studio gives a user as an id, an e-mail address, or both."""
    names = [author.get(key) for key in ("id", "email", "username")] if isinstance(author, dict) else [author]
    return [part.strip().removesuffix(".0") for name in names if name for part in str(name).split(",")]


def squeezed(texts: Iterable[str]) -> str:
    """Text as it stays the same through another tool's spacing and raised digits."""
    return "".join(unicodedata.normalize("NFKC", "".join(texts)).split()).replace("−", "-")


def pick(values: dict[str, str], names: tuple[str, ...]) -> str:
    return next((values[name] for name in names if name in values), "")


def plain_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def quoted(names: Iterable[str]) -> str:
    return ", ".join(f"“{name[:60]}”" for name in list(dict.fromkeys(names))[:10])
