"""Aligned tables of two patents. They show content alone, which every member may see."""

from collections.abc import Sequence
from typing import cast

import msgspec
from django.db.models import Count, Q, QuerySet
from msgspec import Struct

from annotation.common.queries.paging import Page, Paging, page_of
from annotation.models.alignments import Comparison, TableMatch
from annotation.models.documents import Document
from annotation.models.items import decode_content
from annotation.models.projects import Project
from modelling.alignment.differences import Difference, differing_margins, picture_caveat
from modelling.core.tables import Table


class ComparisonRow(Struct):
    id: int
    a: str
    b: str
    matched: int
    differing: int  # tables


class NamedTable(Struct):
    id: int
    source_id: str
    label: str


class TablePair(Struct):
    a: NamedTable
    b: NamedTable
    similarity: float
    twins: bool  # they share their gold
    differing: int  # cells, captions and notes
    differences: list[Difference]
    caveat: str  # why their images may differ; empty if they don't


class Compared(Struct):
    id: int
    a: str
    b: str
    pairs: list[TablePair]
    only_a: list[NamedTable]
    only_b: list[NamedTable]


def _comparisons(project: Project) -> QuerySet[Comparison]:
    return Comparison.objects.filter(a__project=project).select_related("a", "b")


def comparison_page(project: Project, paging: Paging, document: int | None = None) -> Page[ComparisonRow]:
    def present(found: Sequence[Comparison]) -> list[ComparisonRow]:
        matches = TableMatch.objects.filter(comparison__in=found).values_list("comparison")
        counted = matches.annotate(Count("id"), changed=Count("id", filter=Q(differing__gt=0)))
        counts = {comparison: numbers for comparison, *numbers in counted}
        return [ComparisonRow(c.id, c.a.name, c.b.name, *counts.get(c.id, (0, 0))) for c in found]

    involving = Q(a=document) | Q(b=document) if document else Q()
    return page_of(_comparisons(project).filter(involving), paging, present, newest_first=True)


def compared(project: Project, comparison_id: int) -> Compared:
    comparison = _comparisons(project).get(id=comparison_id)
    items = list(project.items.filter(document__in=[comparison.a, comparison.b]).order_by("id"))
    original = {item.id: item.twin_of_id or item.id for item in items}
    a, b = (
        {
            item.id: NamedTable(item.id, item.source_id, item.label)
            for item in items
            if item.document_id == side
        }
        for side in (comparison.a_id, comparison.b_id)
    )
    pairs = [
        _pair(match, a.pop(match.a_id), b.pop(match.b_id), twins=original[match.a_id] == original[match.b_id])
        for match in comparison.matches.select_related("a__content", "b__content")
        .order_by("a_id")
        .iterator(20)
    ]
    return Compared(comparison.id, comparison.a.name, comparison.b.name, pairs, [*a.values()], [*b.values()])


def _pair(match: TableMatch, a: NamedTable, b: NamedTable, *, twins: bool) -> TablePair:
    """Images may have come since the comparison, and one stored by release 0.1.0 looked only at cells."""
    tables = [cast(Table, decode_content(item.content.json)) for item in (match.a, match.b)]
    found = msgspec.json.decode(match.differences, type=list[Difference]) or differing_margins(*tables)
    return TablePair(
        a, b, match.similarity, twins, match.differing or len(found), found, picture_caveat(*tables)
    )


def relatives(document: Document) -> list[str]:
    """The names of the other documents of its family."""
    family = Document.objects.filter(project=document.project_id, family=document.family)
    return list(family.exclude(id=document.id).order_by("name").values_list("name", flat=True)[:100])


def uncompared_relatives(project: Project) -> list[tuple[int, int]]:
    """The first document of each family, with each other one that it has not been aligned with."""
    done = {frozenset(pair) for pair in _comparisons(project).values_list("a", "b")}
    first: dict[str, int] = {}
    documents = project.documents.order_by("id").values_list("id", "family")
    pairs = ((first.setdefault(family, document), document) for document, family in documents)
    return [pair for pair in pairs if pair[0] != pair[1] and frozenset(pair) not in done]
