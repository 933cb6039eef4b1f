from msgspec import Struct

from annotation.common.api.routing import endpoint
from annotation.common.queries.paging import Page, Paging
from annotation.labelling.actions.harmonizing import Decision, Run, Settled, decide, decide_run
from annotation.labelling.queries.cases import Case
from annotation.labelling.queries.harmonizing import (
    CaseFilter,
    Overturned,
    decisions,
    overturned,
    page_of_cases,
)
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


@endpoint("POST", "gold/runs/", Role.HARMONIZER, status=201)
def decide_together(member: Member, body: Run) -> Settled:
    """Give several disputed items the same gold. Those that are no longer in dispute are left alone."""
    return decide_run(member, body)


@endpoint("GET", "disagreements/", Role.HARMONIZER)
def disagreements(member: Member, query: CaseFilter) -> Page[Case]:
    """Open disagreements that you may decide. `pair` is one label, or two set against each other."""
    return page_of_cases(member, "disagreements", query)


@endpoint("GET", "spot-checks/", Role.HARMONIZER)
def spot_checks(member: Member, query: CaseFilter) -> Page[Case]:
    """The random twentieth of agreed gold that has yet to be looked over."""
    return page_of_cases(member, "spot-checks", query)


@endpoint("GET", "spot-checks/overturned/", Role.HARMONIZER)
def share_overturned(member: Member) -> list[Overturned]:
    """Per label, the share of agreed gold that spot checks overturned."""
    return overturned(member)


@endpoint("GET", "flags/", Role.HARMONIZER)
def flags(member: Member, query: CaseFilter) -> Page[Case]:
    """Agreed gold that an annotator flagged with a comment."""
    return page_of_cases(member, "flags", query)


@endpoint("GET", "decisions/", Role.HARMONIZER)
def past_decisions(member: Member, query: Paging) -> Page[Case]:
    """Harmonized and excluded items, the latest decision first."""
    return decisions(member, query, own_group=False)
