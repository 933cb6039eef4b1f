"""Finding the item that a row of someone's labels means."""

import re
from collections import defaultdict
from functools import cached_property
from hashlib import sha256

from annotation.formats.exchange.exported_items import heading
from annotation.formats.labels import Labelled, squeezed
from annotation.models.items import ItemContent, decode_content
from annotation.models.projects import Project
from modelling.core.errors import UserError
from modelling.core.tables import Table

Index = defaultdict[tuple[str, str], set[int]]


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
                self.loose[_document_key(document), table].add(original or item)

    def find(self, row: Labelled) -> int:
        document = _document_key(row.document)
        if row.content and not (row.document and row.table):
            found = self.by_content.get(_digest(row.content))
            missing = "No table of the project has these cells."
        elif not row.document:
            raise UserError("It names no document.")
        elif (document, "") not in self.loose:
            raise UserError(f"The project has no document {row.document!r}.")
        else:
            found = self.exact.get((row.document, row.table)) or self.loose.get(
                (document, _table_key(row.table))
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
    """US 8,062,640 B2 is US8062640B2, and so is its file's name."""
    return re.sub(r"\.(?:xml|xlsx|docx|html|csv|pdf)$|[\s,/-]", "", name.casefold())


def _table_key(name: str) -> str:
    """[Table 2], TABLE 2 and 2 are the same."""
    return re.sub(r"^\W*table\b|[\s\[\]()<>:]|\.\s*$", "", name.casefold())
