"""A table as its corrector sees it. Nothing here depends on answers or gold."""

from datetime import datetime
from hashlib import sha256

from django.db.models import Q
from msgspec import Struct

from annotation.importing.queries.revisions import absorbed
from annotation.labelling.queries.full_text import full_text
from annotation.labelling.queries.items import Shown, shown
from annotation.models.items import Item, ItemContent, decode_content
from annotation.models.projects import Project
from annotation.models.revisions import Revision
from modelling.core.errors import UserError
from modelling.core.tables import Table


class Change(Struct):
    id: int
    kind: str
    note: str
    author: str | None
    created: datetime
    has_before: bool
    restorable: bool  # only corrections have followed, so the table before it can come back


class Following(Struct):
    """The next table in its document."""

    id: int
    label: str
    seen: str


class Correctable(Struct):
    table: Shown
    seen: str
    has_twins: bool
    absorbed: bool  # it was joined to the table before it
    following: Following | None
    history: list[Change]  # the latest first


def seen_of(json: str) -> str:
    return sha256(json.encode()).hexdigest()[:32]


def table_in(json: str) -> Table:
    if not isinstance(table := decode_content(json), Table):
        raise UserError("Only tables can be corrected.")
    return table


def has_twins(item: Item) -> bool:
    return bool(item.twin_of_id) or item.twins.exists()


def history(item: Item) -> list[Change]:
    changes, restorable = [], True
    rows = item.revisions.annotate(has_before=~Q(before="")).order_by("-id")
    for id_, kind, note, author, created, has_before in rows.values_list(
        "id", "kind", "note", "author__username", "created", "has_before"
    ):
        restorable &= kind == Revision.Kind.CORRECTED
        changes.append(Change(id_, kind, note, author, created, has_before, restorable))
    return changes


def following(item: Item) -> Following | None:
    gone = set(absorbed(item.document.items.all()).values_list("id", flat=True)) - {item.id}
    parts = full_text(item.project, item.document_id).parts
    tables = [(part.item, part.text) for part in parts if part.item and part.item not in gone]
    for id_, label in tables[[id_ for id_, _ in tables].index(item.id) + 1 :]:
        return Following(id_, label, seen_of(ItemContent.objects.get(item=id_).json))
    return None


def correctable(project: Project, item_id: int) -> Correctable:
    item = project.items.select_related("content", "document").get(id=item_id)
    table_in(item.content.json)
    return Correctable(
        table=_shown(item, item.content.json),
        seen=seen_of(item.content.json),
        has_twins=has_twins(item),
        absorbed=absorbed(project.items.filter(id=item.id)).exists(),
        following=following(item),
        history=history(item),
    )


def table_before(project: Project, item_id: int, revision_id: int) -> Shown:
    item = project.items.get(id=item_id)
    return _shown(item, item.revisions.exclude(before="").get(id=revision_id).before)


def _shown(item: Item, json: str) -> Shown:
    return shown(item.id, item.document_id, item.document.name, item.document.title, json)
