"""A document as running text, with its items in their places."""

from typing import Any

import msgspec
from django.db.models import Case, F, FloatField, QuerySet, Value, When
from msgspec import Struct

from annotation.formats.base.document import Passage
from annotation.models.documents import Document, DocumentText
from annotation.models.items import Item
from annotation.models.projects import Project
from annotation.models.revisions import Revision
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


def with_places(items: QuerySet[Item]) -> QuerySet[Any]:
    """Adds `place`, by which a document's items are in printed order.

    That is the id, but a table that was split off or marked comes between the ids of its neighbours.
    """
    revisions = Revision.objects.filter(kind=Revision.Kind.MADE, item__document__in=items.values("document"))
    made = dict(revisions.values_list("item", "item__document"))
    moved = []
    for document in Document.objects.filter(id__in=set(made.values())):
        ids, place = [part.item for part in full_text(document.project, document.id).parts if part.item], 0.0
        for id_ in ids:
            place = place + 1 / len(ids) if id_ in made else id_
            moved += [When(id=id_, then=Value(place))] if id_ in made else []
    return items.annotate(
        place=Case(*moved, default=F("id"), output_field=FloatField()) if moved else F("id")
    )
