from typing import Annotated

from msgspec import Meta, Struct

from annotation.common.api.routing import Reply, endpoint
from annotation.common.errors import ConflictError
from annotation.common.values import Id
from annotation.labelling.actions import leases
from annotation.labelling.actions.annotations import Submission, submit
from annotation.labelling.queries.queue import Offer, Remaining, remaining
from annotation.models.projects import Member, Role

MOST_HELD = 500


class Wanted(Struct):
    count: Annotated[int, Meta(ge=1)] = 1  # more than MOST_HELD counts as that many
    holding: Annotated[list[Id], Meta(max_length=MOST_HELD)] = []


class Handout(Struct):
    items: list[Offer]
    scheme_version: int
    remaining: Remaining | None  # given when there are fewer items than were asked for


class Receipt(Struct):
    id: int
    item: int


class OneItem(Struct):
    item: Id


@endpoint("POST", "next/", Role.ANNOTATOR)
def next_items(member: Member, body: Wanted) -> Handout:
    """Handout up to 500 items, your own unanswered ones first. `holding` lists those you have in hand."""
    count = min(body.count, MOST_HELD)
    items = leases.lease_next(member, count, body.holding)
    rest = remaining(member) if len(items) < count else None
    return Handout(items, member.project.scheme.version, rest)


@endpoint("POST", "annotations/", Role.ANNOTATOR, status=201)
def annotate(member: Member, body: Submission) -> Receipt | Reply:
    """Answer an item or correct your answer. The same `key` again gives 200 and stores nothing."""
    annotation, created = submit(member, body)
    if annotation.refusal:
        raise ConflictError(f"{annotation.refusal} Your answer is kept, but does not count.")
    receipt = Receipt(annotation.id, body.item)
    return receipt if created else Reply(receipt, 200)


@endpoint("POST", "skips/", Role.ANNOTATOR)
def skip(member: Member, body: OneItem) -> None:
    """Pass a leased item to a colleague."""
    leases.skip(member, body.item)


@endpoint("DELETE", "skips/", Role.ANNOTATOR)
def take_back_skipped(member: Member) -> None:
    """Be offered the items that you skipped again."""
    leases.take_back_skipped(member)
