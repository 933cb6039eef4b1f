from msgspec import Struct

from annotation.common.api.routing import endpoint
from annotation.common.queries.jobs import JobStatus, job_status
from annotation.common.queries.paging import Page, Paging
from annotation.models.projects import Member, Role
from annotation.reports.actions.comparisons import start_comparison
from annotation.reports.queries.comparisons import Compared, ComparisonRow, compared, comparison_page


class TwoDocuments(Struct):
    a: str = ""
    b: str = ""


@endpoint("GET", "compare/", Role.HARMONIZER)
def list_comparisons(member: Member, query: Paging) -> Page[ComparisonRow]:
    """The pairs of documents whose tables have been aligned, newest first."""
    return comparison_page(member.project, query)


@endpoint("POST", "compare/", Role.MANAGER, status=202)
def start(member: Member, body: TwoDocuments) -> JobStatus:
    """Align the tables of two documents, given by name; with neither, those of every patent family."""
    return job_status(member, start_comparison(member, body.a, body.b))


@endpoint("GET", "compare/<int:comparison>/", Role.HARMONIZER)
def get_comparison(member: Member, comparison: int) -> Compared:
    """The matched tables with the first 100 cells in which each pair differs, and the tables left over."""
    return compared(member.project, comparison)
