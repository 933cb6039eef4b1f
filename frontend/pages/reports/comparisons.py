from annotation.common.api.serializers import PagingSerializer
from annotation.common.queries.jobs import recent_jobs
from annotation.common.queries.paging import Paging
from annotation.models.projects import Member, Project, Role
from annotation.reports.queries.comparisons import compared, comparison_page
from frontend.routing import Context, Nav, page
from modelling.alignment.differences import Difference, marked_words


def has_tables(member: Member) -> bool:
    return member.project.kind == Project.Kind.TABLE


@page(
    "compare/",
    Role.HARMONIZER,
    "reports/comparisons.html",
    Nav("Data", 25, "Compare patents", has_tables, inside="documents"),
    query=PagingSerializer,
)
def comparisons(member: Member, query: Paging) -> Context:
    return {
        "page": comparison_page(member.project, query),
        "jobs": recent_jobs(member, "compare", 1) if member.manages else [],
        "names": member.project.documents.order_by("-id").values_list("name", flat=True)[:500],
    }


@page("compare/<int:comparison>/", Role.HARMONIZER, "reports/comparison.html")
def comparison(member: Member, comparison: int) -> Context:
    found = compared(member.project, comparison)
    return {
        "found": found,
        "changed": [(pair, list(map(_marked, pair.differences))) for pair in found.pairs if pair.differing],
        "same": [pair for pair in found.pairs if not pair.differing and not pair.caveat],
        "unsure": [pair for pair in found.pairs if not pair.differing and pair.caveat],
    }


def _marked(change: Difference) -> Context:
    a, b = marked_words(*(cell.text if cell else "" for cell in (change.a, change.b)))
    return {"sides": [(change.a, a), (change.b, b)]}
