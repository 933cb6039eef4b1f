from functools import partial

from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.permissions import IsMember
from annotation.common.api.schema import FILE
from annotation.common.api.spreadsheets import spreadsheet
from annotation.common.api.views import ProjectView
from annotation.common.queries.paging import Page
from annotation.labelling.queries.full_text import full_text
from annotation.models.projects import Project
from annotation.reports.api.serializers import PatentDownloadSerializer, PatentFilterSerializer
from annotation.reports.queries.document_tables import Series, tables_by_series
from annotation.reports.queries.documents import Patent, patent_rows, patents
from modelling.core.errors import UserError


class DocumentsView(ProjectView):
    permission_classes = [IsMember]

    @extend_schema(parameters=[PatentFilterSerializer], responses={200: Page[Patent]})
    def get(self, request: Request, slug: str) -> Response:
        """A page of documents, each with its tables counted by label, gold and predicted apart."""
        return Response(patents(self.member, PatentFilterSerializer.read(request.query_params)))


class DocumentListDownloadView(ProjectView):
    permission_classes = [IsMember]

    @extend_schema(parameters=[PatentDownloadSerializer], responses=FILE)
    def get(self, request: Request, slug: str) -> FileResponse:
        """A row for each document that matches, whatever the page."""
        query = PatentDownloadSerializer.read(request.query_params)
        sheets = {"list": partial(patent_rows, self.member, query)}
        return spreadsheet(f"{slug}-patents", sheets, "list" if query.format == "csv" else "")


class DocumentSeriesView(ProjectView):
    permission_classes = [IsMember]

    @extend_schema(responses={200: list[Series]})
    def get(self, request: Request, slug: str, document_id: int) -> Response:
        """A document's tables with their captions and labels, series by series."""
        if self.member.project.kind != Project.Kind.TABLE:
            raise UserError("Series are of tables, and this project has paragraphs.")
        return Response(tables_by_series(self.member, full_text(self.member.project, document_id)))
