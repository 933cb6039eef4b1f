"""Whether an item is queued, and on what terms. They follow from the facts, and only here."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Q
from msgspec import Struct

from annotation.models.documents import Batch
from annotation.models.items import MODEL_ORIGINS, Item, Status
from annotation.models.learning import Acceptance
from annotation.models.work import Assignment

Lane = Assignment.Lane
FROZEN = (Acceptance.State.FREEZING, Acceptance.State.AUDITING)


class Candidacy(Struct, gc=False):
    """An item's part in an acceptance that has neither failed nor been revoked."""

    position: int
    drawn: bool  # for the audit
    frozen: bool  # the audit has no verdict yet


class Facts(Struct, kw_only=True, gc=False):
    item: int
    status: str = Status.OPEN
    gold_origin: str = ""
    evaluation: bool
    priority: int
    paused: bool
    order: str
    candidacy: Candidacy | None = None
    answered: bool = False  # by any group


class Terms(NamedTuple):
    """Columns of an unanswered assignment."""

    priority: int
    paused: bool
    awaited: bool
    lane: int
    place: int
    unassisted: bool


def terms_of(facts: Facts) -> Terms | None:
    """None if no group is asked for the item."""
    candidacy = facts.candidacy
    audited = candidacy is not None and candidacy.drawn
    if facts.status != Status.OPEN and not (audited and facts.gold_origin in MODEL_ORIGINS):
        return None
    if candidacy and candidacy.drawn:
        lane, place = Lane.AUDIT, candidacy.position
    elif candidacy and candidacy.frozen:  # so whoever runs out of work only gets ahead with the audit
        lane, place = Lane.FROZEN, candidacy.position
    elif facts.order == Batch.Order.PRINTED:
        lane, place = Lane.PRINTED, facts.item  # ids follow the printed order
    else:
        lane, place = Lane.MODEL, 0
    awaited = facts.answered and yields_to_answers(lane)
    unassisted = facts.evaluation or candidacy is not None
    return Terms(facts.priority, facts.paused, awaited, int(lane), place, unassisted)


def yields_to_answers(lane: int) -> bool:
    """Whether an item moves up once another group has answered it."""
    return lane != Lane.PRINTED


def facts_of(item_ids: Collection[int], answered: Collection[int]) -> list[Facts]:
    """Of the originals among these, in one query. `answered` are those that a group has answered."""
    rows = Item.objects.filter(Q(id__in=item_ids) | Q(twin_of__in=item_ids)).values_list(
        *("id", "twin_of", "status", "gold_origin", "evaluation"),
        *("document__batch__priority", "document__batch__paused", "document__batch__order"),
        *("candidacies__position", "candidacies__acceptance__drawn", "candidacies__acceptance__state"),
    )
    originals: dict[int, Facts] = {}
    twins = []
    for id_, twin_of, status, origin, evaluation, priority, paused, order, position, drawn, state in rows:
        if twin_of:
            twins.append((twin_of, priority, paused))
            continue
        facts = Facts(
            item=id_,
            status=status,
            gold_origin=origin,
            evaluation=evaluation,
            priority=priority,
            paused=paused,
            order=order,
            answered=id_ in answered,
        )
        facts = originals.setdefault(id_, facts)
        if state in (*FROZEN, Acceptance.State.CERTIFIED):
            facts.candidacy = Candidacy(position, position < drawn, state in FROZEN)
    # An item is labelled for its twins too, so the most urgent of all their batches counts.
    for twin_of, priority, paused in twins:
        original = originals.get(twin_of)
        if original and (paused, -priority) < (original.paused, -original.priority):
            original.priority, original.paused = priority, paused
    return list(originals.values())
