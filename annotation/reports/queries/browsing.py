"""Finding items. A filter on an outcome matches only items whose outcome the member may see."""

from collections.abc import Collection
from typing import Any, Literal

from django.db.models import Count, F, Q, QuerySet, Sum
from msgspec import Struct

from annotation.common.errors import ForbiddenError
from annotation.common.queries.paging import Page, Paging, page_of
from annotation.labelling.queries.items import summary
from annotation.labelling.queries.visibility import is_revealed, revealed
from annotation.models.items import Item, Origin, Status
from annotation.models.projects import Member
from annotation.models.seen import seen_of
from annotation.reports.queries.labelled import labelled_as, prediction
from annotation.reports.queries.search import containing, unindexed
from annotation.reports.queries.team import nobody_can_label, nobody_may_harmonize

CAPTION_LENGTH = 300
SEARCH_COUNTED = 1000  # each hit of a search has to be read, so counting stops here
STATE = ("id", "document__batch", "shown", "status", "gold", "gold_origin", "explanation", "fingerprint")
DESCRIPTION = (
    *("document__name", "document__batch__name", "content__json"),
    *("source_id", "label", "rows", "columns", "twin_of", "predicted"),
)
Stuck = Literal["harmonize", "label"]


class ItemFilter(Paging, kw_only=True):
    search: str = ""  # part of a cell, caption, note or paragraph, in any letter case
    label: str = ""  # the code of a gold label
    predicted: str = ""  # the code of a predicted label; with `label`, either will do
    status: Status | None = None
    origin: Origin | None = None
    document: str = ""  # part of its name
    document_id: int | None = None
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
    predicted: list[str] | None  # only without gold
    seen: str


class Matches(Struct):
    count: int
    more: bool  # counting stopped there
    unsearched: int  # newly imported items that the search does not cover yet
    seen: str


def matching_items(member: Member, wanted: ItemFilter) -> QuerySet[Item]:
    project = member.project
    items = Item.objects.filter(project=project)
    if words := wanted.search.strip():
        items = containing(items, words)
    items = items.filter(labelled_as(member, wanted.label, wanted.predicted))
    if wanted.status:
        items = items.filter(status=wanted.status)
    if wanted.origin:
        items = items.filter(gold_origin=wanted.origin)
    if wanted.status or wanted.origin:
        items = items.filter(revealed(member))
    if name := wanted.document.strip():
        items = items.filter(document__name__icontains=name)
    if wanted.document_id:
        items = items.filter(document=wanted.document_id)
    if ipc := wanted.ipc.strip():
        items = items.filter(in_class("document__ipc", ipc))
    if wanted.batch:
        items = items.filter(document__batch=wanted.batch)
    if wanted.stuck and not member.manages:
        raise ForbiddenError("Only the project's managers can list what is stuck.")
    if wanted.stuck == "harmonize":
        items = items.filter(id__in=nobody_may_harmonize(member).values("id"))
    if wanted.stuck == "label":
        items = items.filter(id__in=nobody_can_label(project).values("item"))
    return items


def in_class(field: str, start: str) -> Q:
    return Q(**{f"{field}__istartswith": start}) | Q(**{f"{field}__icontains": f"; {start}"})


def count_matches(member: Member, wanted: ItemFilter) -> Matches:
    """Its `seen` changes with the set that matches, and not with each answer to one of them."""
    items = matching_items(member, wanted)
    if not wanted.search:
        found = items.aggregate(count=Count("id"), ids=Sum("id"))
        return Matches(found["count"], False, 0, seen_of(found["count"], found["ids"]))
    ids = list(items.values_list("id", flat=True)[: SEARCH_COUNTED + 1])
    more = len(ids) > SEARCH_COUNTED
    seen = seen_of("more") if more else seen_of(len(ids), sum(ids))
    return Matches(min(len(ids), SEARCH_COUNTED), more, unindexed(member.project).count(), seen)


def browse(member: Member, wanted: ItemFilter) -> Page[Listed]:
    rows = matching_items(member, wanted).values_list("id", named=True)
    return page_of(rows, wanted, lambda found: listed(member, [row.id for row in found]))


def listed(member: Member, ids: Collection[int]) -> list[Listed]:
    items = _items(member, id__in=ids).annotate(predicted=prediction(member))
    return [_listed(member, item) for item in items.values_list(*STATE, *DESCRIPTION, named=True)]


def seen_of_items(member: Member, ids: Collection[int]) -> dict[int, str]:
    return {item.id: _seen(item) for item in _items(member, id__in=ids).values_list(*STATE, named=True)}


def seen_of_document(member: Member, document_id: int) -> str:
    return seen_of(*map(_seen, _items(member, document=document_id).values_list(*STATE, named=True)))


def _items(member: Member, **which: Any) -> QuerySet[Any]:
    items = Item.objects.filter(project=member.project, **which).order_by("id")
    return items.annotate(shown=is_revealed(member), explanation=F("exercise__explanation"))


def _seen(item: Any) -> str:
    """Of all that a bulk action may overwrite."""
    state = (item.status, item.gold, item.gold_origin, item.explanation, item.fingerprint)
    return seen_of(item.id, item.document__batch, *(state if item.shown else ()))


def _listed(member: Member, item: Any) -> Listed:
    gold = item.gold if item.shown else None
    return Listed(
        id=item.id,
        document=item.document__name,
        source_id=item.source_id,
        label=item.label,
        caption=summary(item.content__json, CAPTION_LENGTH),
        size=(item.rows, item.columns),
        batch=item.document__batch__name,
        twin_of=item.twin_of,
        status=item.status if item.shown else None,
        gold=None if gold is None else member.project.scheme.codes(gold),
        gold_origin=None if gold is None else item.gold_origin,
        predicted=member.project.scheme.codes(item.predicted or 0) or None,
        seen=_seen(item),
    )
