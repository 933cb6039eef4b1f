"""Filling the search index."""

from collections.abc import Iterator
from itertools import chain

import msgspec
from msgspec import Struct

from annotation.common.actions.jobs import start_once
from annotation.common.actions.transactions import in_short_transactions
from annotation.models.items import ItemContent
from annotation.models.jobs import Queue
from annotation.models.projects import Member, Project
from annotation.models.search import SearchText
from annotation.reports.queries.search import fold, unindexed
from modelling.core.progress import Progress, in_chunks

READ_AT_ONCE = 200


class _Searched(Struct):
    """The fields of a table or a paragraph that are searched."""

    label: str = ""
    caption: str = ""
    notes: list[str] = []
    rows: list[list[str]] = []
    text: str = ""


def start_indexing(project: Project) -> None:
    if unindexed(project).exists():
        start_once(Member.operator(project), "index", Queue.FILES, "Index for search")


def index_items(project: Project, progress: Progress) -> None:
    ids = list(unindexed(project).order_by("id").values_list("id", flat=True))

    def texts() -> Iterator[SearchText]:
        for chunk in in_chunks(ids, READ_AT_ONCE, progress):
            contents = ItemContent.objects.filter(item__in=chunk).order_by("item")
            for item, json in contents.values_list("item", "json"):
                content = msgspec.json.decode(json, type=_Searched)
                parts = chain([content.label, content.caption, content.text], content.notes, *content.rows)
                yield SearchText(item_id=item, text=fold("\n".join(dict.fromkeys(parts))).replace("\0", ""))

    in_short_transactions(texts(), lambda rows: SearchText.objects.bulk_create(rows, ignore_conflicts=True))
