from django.http import HttpRequest

from annotation.models.projects import Member, Role
from annotation.reports.api.serializers import PatentFilterSerializer
from annotation.reports.queries.documents import PatentFilter, Sort, patents
from frontend.pages.reports.comparisons import has_tables
from frontend.routing import Context, Nav, page

KEPT_BY_A_DOWNLOAD = ("search", "ipc", "since", "until", "batch", "label", "basis", "sort", "order")


@page(
    "documents/",
    Role.MEMBER,
    "reports/patents.html",
    Nav("Data", -10, "Patents", has_tables),
    query=PatentFilterSerializer,
)
def documents(member: Member, query: PatentFilter, request: HttpRequest) -> Context:
    found = patents(member, query)
    sorts: tuple[Sort, ...] = ("name", "title", "applicant", "date", "tables")
    chosen = request.GET.copy()
    for name in chosen.keys() - KEPT_BY_A_DOWNLOAD:
        del chosen[name]
    return {
        "page": found,
        "filtered": any((query.search, query.ipc, query.since, query.until, query.batch, query.label)),
        "hidden": any(patent.hidden for patent in found.results),
        "batches": member.project.batches.order_by("name"),
        "columns": {sort: _column(query, sort) for sort in sorts},
        "chosen": chosen.urlencode(),
    }


def _column(query: PatentFilter, sort: Sort) -> Context:
    """How the list stands by this column, and the order that a click on it asks for."""
    if query.sort != sort:
        return {"sort": sort, "now": None, "next": None}
    now, other = ("descending", "ascending") if query.descending else ("ascending", "descending")
    return {"sort": sort, "now": now, "next": other}
