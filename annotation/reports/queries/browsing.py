"""Finding items. A filter on an outcome matches only items whose outcome the member may see."""

from collections.abc import Sequence
from typing import Any, Literal

from django.db.models import Q, QuerySet
from msgspec import Struct

from annotation.common.errors import ForbiddenError
from annotation.common.queries.paging import Page, Paging, page_of
from annotation.labelling.queries.items import summary
from annotation.labelling.queries.visibility import is_revealed, revealed
from annotation.models.items import Item, Origin, Status, has_any
from annotation.models.projects import Member
from annotation.reports.queries.search import containing, unindexed
from annotation.reports.queries.team import nobody_can_label, nobody_may_harmonize

CAPTION_LENGTH = 300
SEARCH_COUNTED = 1000  # each hit of a search has to be read, so counting stops here
Stuck = Literal["harmonize", "label"]


class ItemFilter(Paging, kw_only=True):
    search: str = ""  # part of a cell, caption, note or paragraph, in any letter case
    label: str = ""  # the code of a gold label
    status: Status | None = None
    origin: Origin | None = None
    document: str = ""  # part of its name
    ipc: str = ""  # the start of a class, such as C07D
    batch: int | None = None
    stuck: Stuck | None = None  # for managers: what nobody may or can do


class Listed(Struct):
    id: int
    document: str
    source_id: str
    label: str  # as printed
    caption: str  # its start, or else that of the cells or the paragraph
    size: tuple[int, int]  # rows and columns
    batch: str
    twin_of: int | None
    status: str | None  # None, like the gold, while it is hidden from the caller
    gold: list[str] | None
    gold_origin: str | None


class Matches(Struct):
    count: int
    more: bool  # counting stopped there
    unsearched: int  # newly imported items that the search does not cover yet


def matching_items(member: Member, wanted: ItemFilter) -> QuerySet[Item]:
    project = member.project
    items = Item.objects.filter(project=project)
    if words := wanted.search.strip():
        items = containing(items, words)
    if wanted.label:
        bits = project.scheme.stored_as(project.scheme.label(wanted.label))
        items = items.filter(has_any("gold", bits))
    if wanted.status:
        items = items.filter(status=wanted.status)
    if wanted.origin:
        items = items.filter(gold_origin=wanted.origin)
    if wanted.label or wanted.status or wanted.origin:
        items = items.filter(revealed(member))
    if name := wanted.document.strip():
        items = items.filter(document__name__icontains=name)
    if ipc := wanted.ipc.strip():
        items = items.filter(Q(document__ipc__istartswith=ipc) | Q(document__ipc__icontains=f"; {ipc}"))
    if wanted.batch:
        items = items.filter(document__batch=wanted.batch)
    if wanted.stuck and not member.manages:
        raise ForbiddenError("Only the project's managers can list what is stuck.")
    if wanted.stuck == "harmonize":
        items = items.filter(id__in=nobody_may_harmonize(member).values("id"))
    if wanted.stuck == "label":
        items = items.filter(id__in=nobody_can_label(project).values("item"))
    return items


def count_matches(member: Member, wanted: ItemFilter) -> Matches:
    items = matching_items(member, wanted)
    if not wanted.search:
        return Matches(items.count(), False, 0)
    count = items.values("id")[: SEARCH_COUNTED + 1].count()
    return Matches(min(count, SEARCH_COUNTED), count > SEARCH_COUNTED, unindexed(member.project).count())


def browse(member: Member, wanted: ItemFilter) -> Page[Listed]:
    def present(found: Sequence[Any]) -> list[Listed]:
        items = Item.objects.filter(id__in=[row.id for row in found]).select_related(
            "document__batch", "content"
        )
        items = items.annotate(shown=is_revealed(member)).order_by("id")
        return [_listed(member, item, item.shown) for item in items]

    return page_of(matching_items(member, wanted).values_list("id", named=True), wanted, present)


def _listed(member: Member, item: Item, shown: bool) -> Listed:
    gold = item.gold if shown else None
    return Listed(
        id=item.id,
        document=item.document.name,
        source_id=item.source_id,
        label=item.label,
        caption=summary(item.content.json, CAPTION_LENGTH),
        size=(item.rows, item.columns),
        batch=item.document.batch.name,
        twin_of=item.twin_of_id,
        status=item.status if shown else None,
        gold=None if gold is None else member.project.scheme.codes(gold),
        gold_origin=None if gold is None else item.gold_origin,
    )
