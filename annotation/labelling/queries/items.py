"""An item's content, which every member may see."""

from typing import NotRequired, TypedDict, cast

import msgspec
from django.db.models import QuerySet

from annotation.models.items import Item
from annotation.models.projects import Project

SHOWN_COLUMNS = ("id", "document_id", "document__name", "document__title", "content__json")
_split_fields = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


class Shown(TypedDict):
    """An item, with all the fields of its table (caption, spans, notes, ...) or paragraph."""

    id: int
    source_id: str
    kind: str
    document: str
    document_id: int
    title: str
    rows: NotRequired[list[list[str]]]


class _Opening(msgspec.Struct):
    caption: str = ""
    text: str = ""
    rows: list[msgspec.Raw] = []


def summary(json: str, length: int) -> str:
    """How an item's content starts, for a list: its caption or text, or else its first cells."""
    start = msgspec.json.decode(json, type=_Opening)
    cells = (cell for row in start.rows[:3] for cell in msgspec.json.decode(row) if cell)
    return (start.caption or start.text or " · ".join(cells))[:length]


def shown(item_id: int, document_id: int, document: str, title: str, json: str) -> Shown:
    """From SHOWN_COLUMNS. The content's values stay encoded, so a long table costs no more than a copy."""
    content = _split_fields(json)
    place = {"id": item_id, "source_id": content["id"], "document_id": document_id}
    return cast(Shown, content | place | {"document": document, "title": title})


def shown_items(items: QuerySet[Item]) -> list[Shown]:
    return [shown(*row) for row in items.values_list(*SHOWN_COLUMNS)]


def shown_item(project: Project, item_id: int) -> Shown:
    return shown(*project.items.values_list(*SHOWN_COLUMNS).get(id=item_id))
