"""The one place where an item's status and gold change. Its twins and its places in the queue follow."""

from collections.abc import Collection, Mapping

from django.db.models import Q, QuerySet

from annotation.common.actions.inserting import insert
from annotation.common.actions.projects import mark_stale
from annotation.common.actions.scheme_lock import hold_scheme
from annotation.common.queries.prepared import prepared
from annotation.labelling.actions.assignments import keep_compared_final, update_queue
from annotation.models.items import Gold, Item, Origin, Status
from annotation.models.projects import Project

SPOT_CHECK_ONE_IN = 20
NO_LONGER_VALID = "The scheme changed, and this gold is no longer a valid answer."
MIRRORED = ("evaluation", "status", "gold", "gold_origin", "gold_version")  # by a twin


@prepared
def _locked(project_id: int, item_id: int) -> QuerySet[Item]:
    return Item.objects.select_for_update(no_key=True).filter(project=project_id, twin_of=None, id=item_id)


def lock_item(project: Project, item_id: int) -> Item:
    """Lock an item, or its original if it is a twin. Without this, simultaneous answers miss each other."""
    hold_scheme(project)
    # Never the twin itself: whoever holds its original is waiting to change it.
    originals = _locked(project.id, item_id)
    originals = originals or _locked(project.id, project.items.get(id=item_id).twin_of_id or item_id)
    if not originals:
        raise Item.DoesNotExist
    return originals[0]


def lock_items(ids: Collection[int]) -> list[Item]:
    """The originals among these. Always in one order, so that two such calls can't deadlock."""
    return list(Item.objects.select_for_update(no_key=True).filter(id__in=ids, twin_of=None).order_by("id"))


def record_outcome(project: Project, item: Item, outcome: Gold) -> None:
    """Give a locked item this outcome. A mere move between open and disputed is no history."""
    by_hand = outcome.author_id or outcome.reason or outcome.undoes_id
    if outcome.labels is not None or item.gold is not None or by_hand:
        outcome.item = item
        outcome.save()
    mark_stale(project, only_answers=True)
    _take_effect(project, [item], outcome)


def record_outcomes(project: Project, items: Collection[Item], outcome: Gold) -> None:
    """The same for many locked items at once."""
    if not items:
        return
    _add_history([item.id for item in items], outcome)
    mark_stale(project, only_answers=True)
    _take_effect(project, items, outcome)
    _check_against_scheme(project, [item.id for item in items], outcome)


def record_first_outcomes(project: Project, ids: Collection[int], outcome: Gold) -> None:
    """For items that an import has just stored and won't queue: nobody else knows them yet."""
    if outcome.status != Status.HELD:
        _add_history(ids, outcome)
    Item.objects.filter(id__in=ids).update(**_columns(outcome))
    _check_against_scheme(project, ids, outcome)


def make_twins(project: Project, twins: Mapping[Item, Collection[int]]) -> None:
    """From now on the items with these ids mirror their locked original, and are queued only through it."""
    mirror(twins)
    update_queue(project, [original.id for original in twins])


def mirror(twins: Mapping[Item, Collection[int]]) -> None:
    """`make_twins` for an import, which updates each original's queue once."""
    for original, ids in twins.items():
        mirrored = {name: getattr(original, name) for name in MIRRORED}
        Item.objects.filter(id__in=ids).update(twin_of=original, **mirrored)


def set_evaluation(project: Project, items: Collection[Item], *, evaluation: bool) -> None:
    """Put locked originals, with their twins, into the evaluation set, or take them out."""
    ids = [item.id for item in items]
    Item.objects.filter(Q(id__in=ids) | Q(twin_of__in=ids)).update(evaluation=evaluation)
    update_queue(project, ids)
    mark_stale(project)


def _check_against_scheme(project: Project, ids: Collection[int], outcome: Gold) -> None:
    """Labels that a long job prepared may have been retired since."""
    if outcome.labels is None:
        return
    hold_scheme(project)
    if not project.scheme.allows(outcome.labels):
        invalid = Gold(status=Status.DISPUTED, reason=NO_LONGER_VALID, scheme_version=project.scheme.version)
        record_outcomes(project, lock_items(ids), invalid)


def _add_history(ids: Collection[int], outcome: Gold) -> None:
    same = {field.attname: getattr(outcome, field.attname) for field in Gold._meta.concrete_fields}
    insert(Gold, ["item"], [(id_,) for id_ in ids], **same)


def _columns(outcome: Gold) -> dict[str, object]:
    return {
        "status": outcome.status,
        "gold": outcome.labels,
        "gold_origin": outcome.origin,
        "gold_version": outcome.scheme_version if outcome.status == Status.GOLD else None,
    }


def _take_effect(project: Project, items: Collection[Item], outcome: Gold) -> None:
    ids, columns = [item.id for item in items], _columns(outcome)
    were_decided = [item for item in items if item.decided]
    for item in items:
        for name, value in columns.items():
            setattr(item, name, value)
        # Drawn by a hash of the id, so that a correction can't draw again.
        drawn = (item.id * 2654435761 >> 16) % SPOT_CHECK_ONE_IN == 0
        item.spot_check = drawn and outcome.origin == Origin.AGREED
    checked = [item.id for item in items if item.spot_check]
    Item.objects.filter(Q(id__in=ids) | Q(twin_of__in=ids)).update(
        **columns, spot_check=Q(id__in=checked) if checked else False
    )
    if undecided := [item.id for item in were_decided if not item.decided]:
        keep_compared_final(undecided)
    all_answered = outcome.origin == Origin.AGREED or (
        outcome.status == Status.DISPUTED and not outcome.reason
    )
    if not all_answered:  # or else nobody was waiting for it
        update_queue(project, ids)
