"""The list of documents, each with its items counted by label."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache
from itertools import islice
from typing import Any, Literal

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from msgspec import Struct

from annotation.common.errors import ConflictError
from annotation.common.queries.paging import Page, Paging
from annotation.formats.exchange.sheets import Value
from annotation.labelling.queries.visibility import is_revealed
from annotation.models.documents import Document, alphabetical
from annotation.models.items import Item
from annotation.models.projects import Member
from annotation.reports.queries.browsing import in_class
from annotation.reports.queries.labelled import labelled_as, prediction

Basis = Literal["any", "gold", "predicted"]
Sort = Literal["imported", "name", "title", "applicant", "date", "tables"]
Order = Literal["ascending", "descending"]
LARGEST_FIRST = ("imported", "date", "tables")
CHUNK = 2000


class PatentFilter(Paging, kw_only=True):
    search: str = ""  # part of the name, title or applicant
    ipc: str = ""
    since: date | None = None
    until: date | None = None
    batch: int | None = None
    label: str = ""  # only documents in which a table has it
    basis: Basis = "any"  # whether that label may be gold, predicted or either
    sort: Sort = "imported"  # "tables" counts those with `label`, if one is given
    order: Order | None = None

    @property
    def descending(self) -> bool:
        return self.order == "descending" if self.order else self.sort in LARGEST_FIRST


class PatentDownload(PatentFilter, kw_only=True):
    format: Literal["xlsx", "csv"] = "xlsx"


class Patent(Struct):
    id: int
    name: str
    title: str
    date: str
    ipc: list[str]
    applicant: str
    batch: str
    tables: int
    hidden: int  # tables whose labels are hidden from the caller, and so are in neither count
    gold: dict[str, int]  # tables by label
    predicted: dict[str, int]  # the same for tables without gold


def patents(member: Member, wanted: PatentFilter) -> Page[Patent]:
    """A page starts at the sort key of the one before, and only its own tables are counted."""
    documents = _matching(member, wanted)
    if wanted.after:
        last = _keyed(member, wanted).filter(id=wanted.after).values_list("key", flat=True)
        if (key := last.first()) is None:
            raise ConflictError("The page before ended with a patent that is gone. Start from the first.")
        beyond, passed = ("lte", "gte") if wanted.descending else ("gte", "lte")
        documents = documents.filter(**{f"key__{beyond}": key})
        documents = documents.exclude(key=key, **{f"id__{passed}": wanted.after})
    ids = list(documents.values_list("id", flat=True)[: wanted.limit + 1])
    return Page(counted(member, ids[: wanted.limit]), ids[-2] if len(ids) > wanted.limit else None)


def patent_rows(member: Member, wanted: PatentFilter) -> Iterator[list[Value]]:
    """All that match, under a header."""
    codes = [label.code for label in member.project.scheme.active]
    counts = [f"{code} {basis}" for code in codes for basis in ("gold", "predicted")]
    yield ["document", "title", "date", "ipc", "applicant", "batch", "tables", "hidden", *counts]
    ids = iter(_matching(member, wanted).values_list("id", flat=True))
    while chunk := list(islice(ids, CHUNK)):
        for patent in counted(member, chunk):
            yield [
                *(patent.name, patent.title, patent.date, "; ".join(patent.ipc), patent.applicant),
                *(patent.batch, patent.tables, patent.hidden),
                *(by_label.get(code, 0) for code in codes for by_label in (patent.gold, patent.predicted)),
            ]


def counted(member: Member, ids: Sequence[int]) -> list[Patent]:
    """In the order given."""
    scheme = member.project.scheme
    documents = member.project.documents.filter(id__in=ids)
    rows = documents.values_list("id", "name", "title", "date", "ipc", "applicant", "batch__name")
    found = {
        id_: Patent(id_, name, title, day, ipc.split("; ") if ipc else [], applicant, batch, 0, 0, {}, {})
        for id_, name, title, day, ipc, applicant, batch in rows
    }
    items = Item.objects.filter(document__in=found)
    items = items.annotate(shown=is_revealed(member), predicted=prediction(member))
    codes, labels = cache(scheme.codes), Counter[tuple[int, bool, str]]()
    for document, shown, gold, predicted in items.values_list("document", "shown", "gold", "predicted"):
        found[document].tables += 1
        if not shown:
            found[document].hidden += 1
            continue
        for code in codes(gold or predicted or 0):
            labels[document, bool(gold), code] += 1
    for patent in found.values():
        for is_gold, by_label in ((True, patent.gold), (False, patent.predicted)):
            for label in scheme.active:
                if count := labels[patent.id, is_gold, label.code]:
                    by_label[label.code] = count
    return [found[id_] for id_ in ids if id_ in found]


def _matching(member: Member, wanted: PatentFilter) -> QuerySet[Any]:
    documents = _keyed(member, wanted)
    if words := wanted.search.strip():
        documents = documents.filter(
            Q(name__icontains=words) | Q(title__icontains=words) | Q(applicant__icontains=words)
        )
    if ipc := wanted.ipc.strip():
        documents = documents.filter(in_class("ipc", ipc))
    if wanted.since:
        documents = documents.filter(date__gte=wanted.since.isoformat())
    if wanted.until:
        documents = documents.filter(date__lte=wanted.until.isoformat()).exclude(date="")
    if wanted.batch:
        documents = documents.filter(batch=wanted.batch)
    if wanted.label:
        documents = documents.filter(Exists(_tables(member, wanted)))
    return documents.order_by("-key", "-id") if wanted.descending else documents.order_by("key", "id")


def _keyed(member: Member, wanted: PatentFilter) -> QuerySet[Any]:
    """Each key but the count of tables has an index."""
    tables = _tables(member, wanted).values("document").annotate(count=Count("id")).values("count")
    keys: dict[Sort, Any] = {
        "imported": F("id"),
        "name": F("name"),
        "title": alphabetical("title"),
        "applicant": alphabetical("applicant"),
        "date": F("date"),
        "tables": Coalesce(Subquery(tables), 0),
    }
    return Document.objects.filter(project=member.project).annotate(key=keys[wanted.sort])


def _tables(member: Member, wanted: PatentFilter) -> QuerySet[Item]:
    gold = wanted.label if wanted.basis != "predicted" else ""
    predicted = wanted.label if wanted.basis != "gold" else ""
    return Item.objects.filter(labelled_as(member, gold, predicted), document=OuterRef("id"))
