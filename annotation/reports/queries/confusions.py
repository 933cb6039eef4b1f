"""The items behind a cell of the matrix of confused labels."""

from collections.abc import Sequence

from django.db.models import Exists, F, OuterRef, Q
from django.db.models.lookups import Exact
from msgspec import Struct

from annotation.common.queries.paging import Page, Paging, page_of
from annotation.models.items import Item, has_any
from annotation.models.projects import Member
from annotation.models.work import Assignment
from annotation.reports.queries.tallies import comparable_items
from modelling.core.scheme import Label

ANSWERED = Assignment.State.ANSWERED


class ConfusionQuery(Paging, kw_only=True):
    first: str
    second: str = ""  # empty where the other group chose nothing in place of `first`
    evaluation: bool = False  # only the evaluation set


class ConfusedItem(Struct):
    id: int
    document: str
    label: str
    answers: dict[str, list[str]]  # by group
    gold: list[str] | None


def confused_items(member: Member, query: ConfusionQuery) -> Page[ConfusedItem]:
    scheme = member.project.scheme

    def only(label: Label, chooser: str, other: str) -> Q:
        bits = scheme.stored_as(label)
        versions = [number for number in range(1, scheme.version + 1) if scheme.known(number) & label.bit]
        offered = Q(**{f"{other}scheme_version__in": versions})
        return offered & has_any(f"{chooser}labels", bits) & Exact(F(f"{other}labels").bitand(bits), 0)

    def present(items: Sequence[Item]) -> list[ConfusedItem]:
        answers: dict[int, dict[str, list[str]]] = {item.id: {} for item in items}
        given = Assignment.objects.filter(item__in=answers, state=ANSWERED, labels__isnull=False)
        for item_id, group, labels in given.order_by("group").values_list("item", "group__name", "labels"):
            answers[item_id][group] = scheme.codes(labels or 0)
        return [
            ConfusedItem(
                item.id,
                item.document.name,
                item.label or item.source_id,
                answers[item.id],
                None if item.gold is None else scheme.codes(item.gold),
            )
            for item in items
        ]

    if query.second:
        instead = [only(scheme.label(query.second), "other_", "")]
    else:
        instead = [~only(label, "other_", "") for label in scheme.active]
    other = {
        f"other_{name}": F(f"item__assignments__{name}") for name in ("labels", "scheme_version", "state")
    }
    pairs = Assignment.objects.filter(item=OuterRef("id"), state=ANSWERED).alias(**other)
    parted = pairs.filter(only(scheme.label(query.first), "", "other_"), *instead, Q(other_state=ANSWERED))
    items = comparable_items(member).filter(Exists(parted)).select_related("document")
    return page_of(items.filter(evaluation=True) if query.evaluation else items, query, present)
