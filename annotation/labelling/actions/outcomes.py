"""The one place where an item's status and gold change. Its twins and its places in the queue follow."""

from collections.abc import Collection

from django.db.models import Q

from annotation.common.actions.projects import mark_stale
from annotation.labelling.actions.assignments import ask, drop
from annotation.models.items import Gold, Item, Origin, Status
from annotation.models.projects import Project
from annotation.models.work import Assignment

SPOT_CHECK_ONE_IN = 20
NEED_NO_GROUP = (Origin.IMPORTED, Origin.ALIGNED, Origin.CONFIRMED, Origin.ACCEPTED)


def lock_item(project: Project, item_id: int) -> Item:
    """Lock an item, or its original if it is a twin. Without this, simultaneous answers miss each other."""
    item = Item.objects.select_for_update(no_key=True).get(project=project, id=item_id)
    return lock_item(project, item.twin_of_id) if item.twin_of_id else item


def lock_items(ids: Collection[int]) -> list[Item]:
    """The originals among these. Always in one order, so that two such calls can't deadlock."""
    return list(Item.objects.select_for_update(no_key=True).filter(id__in=ids, twin_of=None).order_by("id"))


def record_outcome(project: Project, item: Item, outcome: Gold) -> None:
    """Give a locked item this outcome. A mere move between open and disputed is no history."""
    if outcome.labels is not None or item.gold is not None or outcome.author_id or outcome.reason:
        outcome.item = item
        outcome.save()
        mark_stale(project)
    _take_effect(project, [item], outcome)


def record_outcomes(project: Project, items: Collection[Item], outcome: Gold) -> None:
    """The same for many locked items at once."""
    if not items:
        return
    fields = {field.attname: getattr(outcome, field.attname) for field in Gold._meta.concrete_fields}
    Gold.objects.bulk_create(Gold(**fields | {"item_id": item.id}) for item in items)
    mark_stale(project)
    _take_effect(project, items, outcome)


def _take_effect(project: Project, items: Collection[Item], outcome: Gold) -> None:
    ids = [item.id for item in items]
    shown = {
        "status": outcome.status,
        "gold": outcome.labels,
        "gold_origin": outcome.origin,
        "gold_version": outcome.scheme_version if outcome.status == Status.GOLD else None,
    }
    for item in items:
        # Drawn by a hash of the id, so that a correction can't draw again.
        drawn = (item.id * 2654435761 >> 16) % SPOT_CHECK_ONE_IN == 0
        vars(item).update(shown, spot_check=drawn and outcome.origin == Origin.AGREED)
    checked = [item.id for item in items if item.spot_check]
    Item.objects.filter(Q(id__in=ids) | Q(twin_of__in=ids)).update(
        **shown, spot_check=Q(id__in=checked) if checked else False
    )
    if outcome.status == Status.OPEN:
        ask(project, ids)
    elif outcome.status == Status.EXCLUDED or outcome.origin in NEED_NO_GROUP:
        drop(Assignment.objects.filter(item__in=ids))
