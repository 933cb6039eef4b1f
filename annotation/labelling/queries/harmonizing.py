"""What awaits a harmonizer, and what harmonizers have decided."""

from collections.abc import Sequence
from typing import Literal

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import IsNull
from msgspec import Struct

from annotation.common.queries.paging import Page, Paging, page_of
from annotation.labelling.queries.audits import NO_VERDICT, in_lot
from annotation.labelling.queries.cases import Case, cases, cases_of, latest_annotations, own_return
from annotation.labelling.queries.visibility import decidable_items, revealed_items
from annotation.models.items import IS_DECIDED, Gold, Item, Origin, Status
from annotation.models.projects import Member
from annotation.models.work import Assignment, Handout
from modelling.core.scheme import Scheme

Pile = Literal["disagreements", "spot-checks", "flags"]
IS_DECISION = Q(origin=Origin.HARMONIZED) | Q(status=Status.EXCLUDED)  # of a Gold row
_ANSWERS = Assignment.objects.filter(item=OuterRef("id"), state=Assignment.State.ANSWERED)
Flag = Literal["comment", "cannot-label"]


class CaseFilter(Paging):
    pair: list[str] = []  # a label in dispute, or two set against each other
    document: str = ""  # part of its name
    flag: Flag | None = None
    like: int | None = None  # an item on which the groups gave the same answers


class Overturned(Struct):
    label: str
    checked: int  # agreed gold with this label that was looked over
    overturned: int  # of those, how many lost it
    share: float | None
    added: int  # how many others gained it


def pile(member: Member, name: Pile) -> QuerySet[Item]:
    """Flags are comments on agreed gold, which no harmonizer would otherwise read."""
    items = decidable_items(member)
    if name == "disagreements":
        return items.filter(status=Status.DISPUTED)
    if name == "spot-checks":
        return items.filter(spot_check=True)
    confirmed = Q(gold_origin=Origin.CONFIRMED) & ~in_lot(
        NO_VERDICT
    )  # or the model's labels would be in view
    return items.filter(_commented(), Q(gold_origin=Origin.AGREED) | confirmed)


def filtered(member: Member, name: Pile, wanted: CaseFilter) -> QuerySet[Item]:
    items = pile(member, name)
    if wanted.pair:
        items = items.filter(_in_dispute(member.project.scheme, wanted.pair))
    if wanted.document:
        items = items.filter(document__name__icontains=wanted.document.strip())
    if wanted.flag:
        items = items.filter(
            _commented() if wanted.flag == "comment" else Exists(_ANSWERS.exclude(cannot_label=""))
        )
    if wanted.like:
        items = items.filter(answered_like(revealed_items(member).get(id=wanted.like)))
    return items


def page_of_cases(member: Member, name: Pile, wanted: CaseFilter) -> Page[Case]:
    return page_of(filtered(member, name, wanted).only("id"), wanted, lambda items: cases_of(member, items))


def _commented() -> Q:
    answered = latest_annotations().exclude(comment="").values("assignment__item")
    return Q(id__in=answered) | Q(id__in=Handout.objects.exclude(comment="").values("item"))


def _in_dispute(scheme: Scheme, codes: list[str]) -> Q:
    """One group chose the first label and not the second, and another the reverse."""
    first, *rest = dict.fromkeys(scheme.stored_as(scheme.label(code)) for code in codes)
    answers = _ANSWERS.alias(first=F("labels").bitand(first), second=F("labels").bitand(sum(rest)))
    reverse = answers.filter(first=0, second__gt=0) if rest else answers.filter(first=0)
    # Not EXISTS: PostgreSQL takes bit tests to match almost nothing, and then plans a very slow join.
    sides = (answers.filter(first__gt=0, second=0), reverse)
    return Q(*(IsNull(Subquery(side.values("id")[:1]), False) for side in sides))


def answered_like(item: Item) -> Q:
    """Other items that got this one's answers, whichever group gave which."""
    given = item.assignments.filter(state=Assignment.State.ANSWERED).values_list("labels", "cannot_label")
    each = [Q(labels=labels, cannot_label=cannot_label) for labels, cannot_label in set(given)]
    further = _ANSWERS.exclude(Q(*each, _connector=Q.OR))
    return Q(*(Exists(_ANSWERS.filter(answer)) for answer in each), ~Exists(further)) & ~Q(id=item.id)


def _latest_outcomes() -> QuerySet[Gold]:
    return Gold.objects.filter(~Exists(Gold.objects.filter(item=OuterRef("item"), id__gt=OuterRef("id"))))


def standing_decisions() -> QuerySet[Gold]:
    """Those that nothing has replaced."""
    return _latest_outcomes().filter(IS_DECISION)


def decisions(member: Member, paging: Paging, *, own_group: bool) -> Page[Case]:
    """Harmonized, excluded and returned items, latest first; or just one's group's disputes and flags."""
    returned = Q(returned=True, item__status=Status.OPEN)
    own_returns = returned & Q(author=member.user_id, item__project=member.project)
    rows = _latest_outcomes().filter(IS_DECISION | returned)
    rows = rows.filter(Exists(revealed_items(member).filter(id=OuterRef("item"))) | own_returns)
    if own_group:
        answers = Assignment.objects.filter(item=OuterRef("item"), state=Assignment.State.ANSWERED)
        differed = Exists(answers.exclude(labels=OuterRef("labels"))) | Q(status=Status.EXCLUDED)
        own = answers.filter(group=member.group_id)
        flagged = Exists(
            own.filter(Exists(latest_annotations().filter(assignment=OuterRef("id")).exclude(comment="")))
        )
        remarks = Handout.objects.filter(item=OuterRef("item"), group=member.group_id).exclude(comment="")
        rows = rows.filter(IS_DECISION, Exists(own), differed | flagged | Exists(remarks))
    return page_of(rows, paging, lambda found: _decided_cases(member, found), newest_first=True)


def _decided_cases(member: Member, rows: Sequence[Gold]) -> list[Case]:
    revealed = {case.id: case for case in cases(member, [row.item_id for row in rows])}
    # One that is not the member's own return has been hidden since the rows were read.
    kept = (
        row for row in rows if row.item_id in revealed or (row.returned and row.author_id == member.user_id)
    )
    return [revealed.get(row.item_id) or own_return(member, row) for row in kept]


def overturned(member: Member) -> list[Overturned]:
    """Per label, what spot checks made of agreed gold."""
    scheme = member.project.scheme
    earlier = Gold.objects.filter(item=OuterRef("item"), id__lt=OuterRef("id")).order_by("-id")
    checks = Gold.objects.filter(spot_check=True).exclude(status=Status.OPEN)
    decided = revealed_items(member).filter(IS_DECIDED, id=OuterRef("item"))
    last_checks = checks.filter(
        Exists(decided), ~Exists(checks.filter(item=OuterRef("item"), id__gt=OuterRef("id")))
    )
    # Set against the gold as it now is, since a check may have been revised.
    pairs = last_checks.annotate(before=Subquery(earlier.values("labels")[:1])).values_list(
        "before", "item__gold"
    )
    changes = [
        (scheme.current(before or 0), scheme.current(after or 0), count)
        for before, after, count in pairs.annotate(Count("id"))
    ]
    result = []
    for label in scheme.active:
        checked = sum(count for before, _, count in changes if before & label.bit)
        lost = sum(count for before, after, count in changes if before & ~after & label.bit)
        added = sum(count for before, after, count in changes if after & ~before & label.bit)
        result.append(Overturned(label.code, checked, lost, lost / checked if checked else None, added))
    return result
