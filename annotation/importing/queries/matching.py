"""Finding the item that a row of someone's labels means."""

import re
from collections import defaultdict
from functools import cached_property
from hashlib import sha256
from unicodedata import normalize

from annotation.formats.base.context import WORD
from annotation.formats.exchange.exported_items import heading
from annotation.formats.labels.rows import Labelled, quoted, squeezed
from annotation.models.items import ItemContent, decode_content
from annotation.models.projects import Project
from modelling.core.errors import UserError
from modelling.core.tables import Table

Index = defaultdict[tuple[str, str], set[int]]
PATENT = re.compile(r"([a-z]{2})?((?:re|pp|[dht])?)0*(\d{4,})([a-z]\d?)?")


class Finder:
    """Returns originals: a twin's labels are its original's."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.exact: Index = defaultdict(set)
        self.loose: Index = defaultdict(set)
        rows = project.items.values_list("id", "twin_of", "document__name", "source_id", "label")
        for item, original, document, source_id, label in rows.iterator():
            self.exact[document, source_id].add(original or item)
            for table in {"", _table_key(source_id), _table_key(label)}:
                self.loose[document, table].add(original or item)
        self.documents: defaultdict[str, set[str]] = defaultdict(set)
        for document in (document for document, table in self.loose if not table):
            for key in _spellings(document):
                self.documents[key].add(document)

    def document(self, name: str) -> str:
        if not name:
            raise UserError("It names no document.")
        found = {name} if (name, "") in self.loose else self.documents.get(_document_key(name))
        if not found:
            raise UserError(f"The project has no document {name!r}.")
        if len(found) > 1:
            raise UserError(f"{name!r} fits {quoted(sorted(found))}. Give the whole name.")
        return next(iter(found))

    def find(self, row: Labelled) -> int:
        if row.content and not (row.document and row.table):
            found = self.by_content.get(_digest(row.content))
            missing = "No table of the project has these cells."
        else:
            document, key = self.document(row.document), _table_key(row.table)
            found = (
                self.exact.get((document, row.table))
                or self.loose.get((document, key))
                or self.loose.get((document, re.sub(r"(?<=\d)[.,]0+$", "", key)))  # as pandas saves 1
            )
            missing = f"{row.document} has no {self.project.kind} {row.table!r}."
        if not found:
            raise UserError(missing)
        if len(found) > 1:
            raise UserError(f"It fits {len(found)} {self.project.kind}s. Name one by its document and id.")
        return next(iter(found))

    @cached_property
    def by_content(self) -> dict[bytes, set[int]]:
        index = defaultdict(set)
        contents = ItemContent.objects.filter(item__project=self.project)
        for item, original, json in contents.values_list("item", "item__twin_of", "json").iterator(
            chunk_size=200
        ):
            if isinstance(table := decode_content(json), Table):
                cells = squeezed(map("".join, table.rows))
                # Other tools often keep the caption and the notes in cells.
                for before in ("", squeezed(heading(table))):
                    for after in {"", squeezed(table.notes)}:
                        index[_digest(before + cells + after)].add(original or item)
        return index


def _digest(text: str) -> bytes:
    return sha256(text.encode()).digest()


def _document_key(name: str) -> str:
    """US 8,062,640 B2 is US8062640B2, and so are US08062640B2 and its file's name."""
    name = normalize("NFKC", name).casefold()
    key = re.sub(r"(?:-\d{8}(?=\.xml))?\.(?:xml|xlsx|docx|html|csv|pdf|0)$|[\s,/-]", "", name)
    patent = PATENT.fullmatch(re.sub(r"[._]", "", key))
    return "".join(patent.groups("")) if patent else key


def _spellings(document: str) -> set[str]:
    """A patent is also cited without its kind or its office, and Espacenet drops a US application's zero."""
    key = _document_key(document)
    if not (patent := PATENT.fullmatch(key)):
        return {key}
    office, series, number, kind = patent.groups("")
    numbers = {number, re.sub(r"^(20\d\d)0(?=\d{6}$)", r"\1", number) if office == "us" else number}
    return {f"{o}{series}{n}{k}" for o in (office, "") for n in numbers for k in (kind, "")}


def _table_key(name: str) -> str:
    """[Table 2], TABLE2, Tabelle 02 and 2 are the same. Only no name at all gives an empty key."""
    name = normalize("NFKC", name)
    number = (
        re.sub(rf"^\W*(?:{WORD}|(?i:tab|tbl\.?) ?(?=\d))|[\s\[\]()<>【】:]|\.\s*$", "", name)
        .casefold()
        .replace("–", "-")
    )
    return re.sub(r"^0+(?=\d)|(?<=\d)-(?=[a-z]$)", "", number) or name.strip()
