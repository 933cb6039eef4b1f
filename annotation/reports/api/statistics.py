from django.http import FileResponse

from annotation.common.api.routing import endpoint
from annotation.common.api.spreadsheets import SheetChoice, spreadsheet
from annotation.common.queries.jobs import JobStatus, job_status
from annotation.models.projects import Member, Role
from annotation.reports.actions.token_counts import start_counting
from annotation.reports.queries.statistics import Statistics, statistics
from annotation.reports.queries.statistics_sheets import statistics_sheets


@endpoint("GET", "statistics/", Role.HARMONIZER)
def corpus_statistics(member: Member) -> Statistics:
    """Label counts and overlaps, and the sizes of tables, cells and captions, with 95% intervals."""
    return statistics(member)


@endpoint("POST", "statistics/tokens/", Role.HARMONIZER, status=202, when_archived=True)
def count_new_tokens(member: Member) -> JobStatus:
    """Count, in the background, the tokens of the tables that the statistics call `uncounted`."""
    return job_status(member, start_counting(member))


@endpoint("GET", "statistics/download/", Role.HARMONIZER)
def download_statistics(member: Member, query: SheetChoice) -> FileResponse:
    """All figures as xlsx. With `csv`: labels, overlaps, rows, columns, cell_tokens or caption_tokens."""
    return spreadsheet(f"{member.project.slug}-statistics", statistics_sheets(statistics(member)), query)
