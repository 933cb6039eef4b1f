"""Tells the tables of a page or a Word file that only lay out a figure, an equation or a portrait."""

import re
from collections.abc import Iterator
from itertools import pairwise

from annotation.formats.base.document import Passage, Skipped, SourceDocument
from modelling.core.tables import Table

FIGURE = re.compile(
    r"(?i)(?:fig(?:ure|ura)?s?|scheme|schema|chart|plate|abb(?:ildung)?|graphical abstract|[图図])"
    r"\.? ?[A-Z]?[\dIVX]+[a-z]?\b"
)
PANEL = re.compile(r"\(?[A-Za-z]\)|[A-Za-z]\.?")
EQUATION_NUMBER = re.compile(r"\((?i:eqn?\.? ?)?[A-Z]?\d{1,3}(?:\.\d{1,2})?[a-z]?\)")
PORTRAIT = re.compile(r"(?i)\b(?:Ph\.? ?D|professor|born in|degree|his research|her research|postdoc\w*)\b")


def drop_furniture(document: SourceDocument, file: str) -> Iterator[Skipped]:
    """Removes them, and leaves their words in the running text."""
    following = {a.item: b.text for a, b in pairwise(document.text) if a.item}
    dropped: dict[str, str] = {}
    for table in document.items:
        if isinstance(table, Table) and (what := _laid_out(table, following.get(table.id, ""))):
            dropped[table.id] = " ".join(_texts(table))
            yield Skipped(file, f"It only lays out {what}.", document.name, table.id)
    leave_out(document, dropped)


def leave_out(document: SourceDocument, dropped: dict[str, str]) -> None:
    """Takes the tables' ids, each with the text that is to stand in its place."""
    document.items = [item for item in document.items if item.id not in dropped]
    passages = (Passage(dropped[p.item]) if p.item in dropped else p for p in document.text)
    document.text = [passage for passage in passages if passage.text or passage.item]


def _texts(table: Table) -> list[str]:
    return [text for row in table.rows for text in row if text]


def _laid_out(table: Table, following: str) -> str:
    if table.label or len(table.rows) > 12:
        return ""
    texts = _texts(table)
    words = [text for text in texts if not PANEL.fullmatch(text)]
    if (
        table.images
        and all(map(FIGURE.match, words))
        and any(map(FIGURE.match, (*words, table.caption, following)))
    ):
        return "a figure"
    if table.caption:
        return ""
    if len(table.images) == 1 and not texts:
        return "a picture"
    pictured = bool(table.images) and len(table.rows) == 1
    if texts and all(_is_equation(row, pictured) for row in table.rows):
        return "an equation"
    if table.images and len(texts) <= 2 * len(table.images):
        prose = [text for text in texts if len(text) > 40]
        if prose and all(len(text) > 150 and PORTRAIT.search(text) for text in prose):
            return "an author's portrait"
    if len(table.rows[0] if table.rows else ()) == 1 and re.fullmatch(
        r"(?i)(?:foot)?notes?", " ".join(texts[:1])
    ):
        return "the page's footnotes"
    return ""


def _is_equation(row: list[str], pictured: bool) -> bool:
    *formula, number = [text for text in row if text] or [""]
    shown = re.search("[=→↔⇌⇋⇄⇆⟶≈∝≤≥]", formula[0]) if len(formula) == 1 else pictured and not formula
    return bool(shown and EQUATION_NUMBER.fullmatch(number))
