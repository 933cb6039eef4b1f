"""What helps to judge an item: its document, its neighbours there, and gold like it."""

from collections.abc import Sequence

from django.db.models import OuterRef, QuerySet, Subquery
from msgspec import Struct

from annotation.labelling.queries.audits import judged_blind
from annotation.labelling.queries.full_text import with_places
from annotation.labelling.queries.harmonizing import answered_like
from annotation.labelling.queries.items import summary
from annotation.labelling.queries.visibility import revealed_items
from annotation.models.documents import Document
from annotation.models.items import SCORED_ORIGINS, Gold, Item, Origin, Status, has_any
from annotation.models.projects import Member, Role
from annotation.models.suggestions import Suggestion
from annotation.models.work import Handout

NEARBY = 2  # on each side
PRECEDENTS = 3


class Pointer(Struct):
    """Enough of an item to choose it from a list."""

    id: int
    document: str
    label: str
    summary: str


class Precedent(Pointer):
    gold: list[str]
    origin: str
    reason: str


class Surroundings(Struct):
    date: str
    ipc: str
    has_pdf: bool
    earlier: list[Pointer]
    later: list[Pointer]
    similar: list[Precedent]  # the model's choice, so only for those who may see its view of this item
    same_dispute: list[Precedent]  # for harmonizers


def _pointers(items: QuerySet[Item]) -> list[Pointer]:
    rows = items.values_list("id", "document__name", "label", "source_id", "content__json")
    return [
        Pointer(id_, name, label or source_id, summary(json, 160))
        for id_, name, label, source_id, json in rows
    ]


def precedents(member: Member, item_ids: Sequence[int]) -> list[Precedent]:
    """Those of these items whose gold the member may see, in the order given."""
    if not item_ids:  # as for most items that are labelled
        return []
    reasons = Gold.objects.filter(item=OuterRef("id")).order_by("-id").values("reason")
    items = revealed_items(member).filter(id__in=item_ids, status=Status.GOLD)
    rows = items.values_list("id", "gold", "gold_origin", Subquery(reasons[:1]))
    outcomes = {
        id_: (member.project.scheme.codes(gold), origin, why or "") for id_, gold, origin, why in rows
    }
    found = {
        p.id: Precedent(p.id, p.document, p.label, p.summary, *outcomes[p.id])
        for p in _pointers(Item.objects.filter(id__in=outcomes))
    }
    return [found[id_] for id_ in item_ids if id_ in found]


def surroundings(member: Member, item_id: int) -> Surroundings:
    item = member.project.items.select_related("document").get(id=item_id)
    document: Document = item.document
    harmonizing = member.has(Role.HARMONIZER) and revealed_items(member).filter(id=item.id).exists()
    assisted = harmonizing or Handout.objects.filter(item=item, annotator=member.user_id, shown=True).exists()
    views = Suggestion.objects.filter(item=item).values_list("neighbours", flat=True)
    blind = Item.objects.filter(judged_blind(), id=item.id)
    nearest = (views.first() or []) if assisted and not blind.exists() else []
    decided: list[int] = []
    if harmonizing and item.status == Status.DISPUTED:
        alike = revealed_items(member).filter(answered_like(item), gold_origin=Origin.HARMONIZED)
        decided = list(alike.order_by("-id").values_list("id", flat=True)[:PRECEDENTS])
    tables = with_places(document.items.all())
    place = Subquery(tables.filter(id=item.id).values("place"))
    return Surroundings(
        date=document.date,
        ipc=document.ipc,
        has_pdf=bool(document.pdf),
        earlier=_pointers(tables.filter(place__lt=place).order_by("-place")[:NEARBY])[::-1],
        later=_pointers(tables.filter(place__gt=place).order_by("place")[:NEARBY]),
        similar=precedents(member, [id_ for id_ in nearest if id_ != item.id])[:PRECEDENTS],
        same_dispute=precedents(member, decided),
    )


def examples(member: Member) -> dict[str, list[Precedent]]:
    """Experts' gold for each label, from different documents; items with that label alone come first."""
    scheme = member.project.scheme
    gold = revealed_items(member).filter(
        status=Status.GOLD, gold_origin__in=SCORED_ORIGINS, twin_of=None, evaluation=False
    )
    chosen = {}
    for label in scheme.active:
        labelled = gold.filter(has_any("gold", scheme.stored_as(label)))
        recent = labelled.order_by("-id").values_list("gold", "document", "id")[:30]
        by_document: dict[int, int] = {}
        for _, document, id_ in sorted(recent, key=lambda row: row[0] != label.bit):
            by_document.setdefault(document, id_)
        chosen[label.code] = list(by_document.values())[:PRECEDENTS]
    found = {p.id: p for p in precedents(member, [id_ for ids in chosen.values() for id_ in ids])}
    return {code: [found[id_] for id_ in ids if id_ in found] for code, ids in chosen.items()}
