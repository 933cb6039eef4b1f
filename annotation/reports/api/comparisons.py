from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.permissions import IsHarmonizer, OnlyManagersWrite
from annotation.common.api.serializers import PagingSerializer
from annotation.common.api.views import ProjectView
from annotation.common.queries.jobs import JobStatus, job_status
from annotation.common.queries.paging import Page
from annotation.reports.actions.comparisons import start_comparison
from annotation.reports.api.serializers import TwoDocumentsSerializer
from annotation.reports.queries.comparisons import Compared, ComparisonRow, compared, comparison_page


class ComparisonsView(ProjectView):
    permission_classes = [OnlyManagersWrite, IsHarmonizer]

    @extend_schema(parameters=[PagingSerializer], responses={200: Page[ComparisonRow]})
    def get(self, request: Request, slug: str) -> Response:
        """The pairs of documents whose tables have been aligned, newest first."""
        query = PagingSerializer.read(request.query_params)
        return Response(comparison_page(self.member.project, query))

    @extend_schema(request=TwoDocumentsSerializer, responses={202: JobStatus})
    def post(self, request: Request, slug: str) -> Response:
        """Align the tables of two documents, given by name; with neither, those of every patent family."""
        body = TwoDocumentsSerializer.read(request.data)
        return Response(
            job_status(self.member, start_comparison(self.member, body["a"], body["b"])), status=202
        )


class ComparisonView(ProjectView):
    permission_classes = [IsHarmonizer]

    @extend_schema(responses={200: Compared})
    def get(self, request: Request, slug: str, comparison: int) -> Response:
        """The matched tables, with the first 100 cells in which each pair differs, and those left over."""
        return Response(compared(self.member.project, comparison))
