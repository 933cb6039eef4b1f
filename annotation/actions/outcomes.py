"""The one place where an item's status and gold change."""

from django.db.models import Q

from annotation.actions.projects import mark_stale
from annotation.models.items import Gold, Item, Origin, Status
from annotation.models.projects import Project

SPOT_CHECK_ONE_IN = 20


def lock_item(project: Project, item_id: int) -> Item:
    """Lock an item, or its original if it is a twin. Without this, simultaneous answers miss each other."""
    item = Item.objects.select_for_update(no_key=True).get(project=project, id=item_id)
    return lock_item(project, item.twin_of_id) if item.twin_of_id else item


def record_outcome(project: Project, item: Item, outcome: Gold) -> None:
    """Give a locked item and its twins this outcome. A mere move between open and disputed is no history."""
    if outcome.labels is not None or item.gold is not None or outcome.author_id or outcome.reason:
        outcome.item = item
        outcome.save()
        mark_stale(project)
    item.status, item.gold, item.gold_origin = outcome.status, outcome.labels, outcome.origin
    item.gold_version = outcome.scheme_version if outcome.status == Status.GOLD else None
    # Drawn by a hash of the id, so that a correction can't draw again.
    drawn = (item.id * 2654435761 >> 16) % SPOT_CHECK_ONE_IN == 0
    item.spot_check = drawn and outcome.origin == Origin.AGREED
    Item.objects.filter(Q(id=item.id) | Q(twin_of=item.id)).update(
        status=item.status,
        gold=item.gold,
        gold_origin=item.gold_origin,
        gold_version=item.gold_version,
        spot_check=Q(id=item.id) if item.spot_check else False,
    )
