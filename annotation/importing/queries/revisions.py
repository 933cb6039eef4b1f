"""What has happened to tables' cells since they were imported."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef, QuerySet, Subquery

from annotation.formats.base.images import may_hold_cells
from annotation.models.items import Item, Status, decode_content
from annotation.models.projects import Project
from annotation.models.revisions import Revision
from modelling.core.tables import Table

_OWN = Revision.objects.filter(item=OuterRef("id"))


def changed_by_hand(items: QuerySet[Item]) -> QuerySet[Item]:
    return items.filter(Exists(_OWN.exclude(kind__in=Revision.BY_MACHINE)))


def made_by_hand(items: QuerySet[Item]) -> QuerySet[Item]:
    return items.filter(Exists(_OWN.filter(kind=Revision.Kind.MADE)))


def absorbed(items: QuerySet[Item]) -> QuerySet[Item]:
    """Those whose rows went to another table, unless a harmonizer has brought them back."""
    latest = Subquery(_OWN.order_by("-id").values("kind")[:1])
    return items.alias(latest=latest).filter(latest=Revision.Kind.ABSORBED, status=Status.EXCLUDED)


def unread_pictures(project: Project) -> Iterator[int]:
    """The ids of tables that are only pictures, in which no job has looked for cells."""
    tried = Exists(_OWN.exclude(kind=Revision.Kind.REPLACED))
    narrow = project.items.filter(~tried, columns=1).exclude(fingerprint="")
    pictured = narrow.filter(content__json__contains='"digest":"').order_by("id")
    for item, json in pictured.values_list("id", "content__json").iterator():
        if isinstance(table := decode_content(json), Table) and may_hold_cells(table):
            yield item
