from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.permissions import IsHarmonizer
from annotation.common.api.schema import FILE
from annotation.common.api.spreadsheets import SheetChoiceSerializer, spreadsheet
from annotation.common.api.views import ProjectView
from annotation.common.queries.jobs import JobStatus, job_status
from annotation.reports.actions.token_counts import start_counting
from annotation.reports.queries.statistics import Statistics, statistics
from annotation.reports.queries.statistics_sheets import statistics_sheets


class StatisticsView(ProjectView):
    permission_classes = [IsHarmonizer]

    @extend_schema(responses={200: Statistics})
    def get(self, request: Request, slug: str) -> Response:
        """Label counts and overlaps, and the sizes of tables, cells and captions, with 95% intervals."""
        return Response(statistics(self.member))


class CountTokensView(ProjectView):
    permission_classes = [IsHarmonizer]
    writable_when_archived = True

    @extend_schema(request=None, responses={202: JobStatus})
    def post(self, request: Request, slug: str) -> Response:
        """Count, in the background, the tokens of the tables that the statistics call `uncounted`."""
        return Response(job_status(self.member, start_counting(self.member)), status=202)


class StatisticsDownloadView(ProjectView):
    permission_classes = [IsHarmonizer]

    @extend_schema(parameters=[SheetChoiceSerializer], responses=FILE)
    def get(self, request: Request, slug: str) -> FileResponse:
        """All figures as xlsx. With `csv`: labels, overlaps, rows, columns, cell_tokens or caption_tokens."""
        query = SheetChoiceSerializer.read(request.query_params)
        return spreadsheet(
            f"{self.member.project.slug}-statistics", statistics_sheets(statistics(self.member)), query["csv"]
        )
