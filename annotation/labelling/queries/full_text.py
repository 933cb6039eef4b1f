"""A document as running text, with its items in their places."""

import msgspec
from msgspec import Struct

from annotation.formats.base.document import Passage
from annotation.models.documents import DocumentText
from annotation.models.projects import Project
from modelling.core.paragraphs import Paragraph


class Part(Struct, omit_defaults=True):
    text: str = ""  # of a table, its label
    heading: bool = False
    item: int | None = None


class FullText(Struct):
    id: int
    name: str
    title: str
    date: str
    ipc: str
    has_pdf: bool
    parts: list[Part]


def full_text(project: Project, document_id: int) -> FullText:
    document = project.documents.get(id=document_id)
    stored = DocumentText.objects.filter(document=document).values_list("json", flat=True).first()
    paragraphs = project.kind == Project.Kind.PARAGRAPH
    rows = document.items.order_by("id").values_list(
        "source_id", "id", "content__json" if paragraphs else "label"
    )
    unplaced = {
        source_id: Part(
            msgspec.json.decode(text, type=Paragraph).text if paragraphs else text or source_id, item=id_
        )
        for source_id, id_, text in rows
    }
    parts = [
        unplaced.pop(passage.item) if passage.item else Part(passage.text, passage.heading)
        for passage in msgspec.json.decode(stored or "[]", type=list[Passage])
        if not passage.item or passage.item in unplaced
    ]
    parts += unplaced.values()
    return FullText(
        document.id, document.name, document.title, document.date, document.ipc, bool(document.pdf), parts
    )
