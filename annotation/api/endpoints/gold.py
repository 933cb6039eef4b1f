from msgspec import Struct

from annotation.actions.gold import Decision, decide
from annotation.api.routing import endpoint
from annotation.models.projects import Member, Role


class Decided(Struct):
    id: int
    item: int
    status: str
    labels: list[str]


@endpoint("POST", "gold/", Role.HARMONIZER, status=201)
def decide_item(member: Member, body: Decision) -> Decided:
    """Set an item's gold, exclude it, or return it to the queue. 409 if someone else has just settled it."""
    gold = decide(member, body)
    return Decided(gold.id, body.item, gold.status, member.project.scheme.codes(gold.labels or 0))
