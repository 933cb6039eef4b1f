from io import BytesIO

from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.permissions import IsMember
from annotation.common.api.schema import FILE
from annotation.common.api.views import ProjectView
from annotation.common.queries.paging import Page
from annotation.formats.exchange.record_files import write_records
from annotation.records.actions.reviewing import review
from annotation.records.api.serializers import (
    DocumentFilterSerializer,
    RecordFileSerializer,
    ReviewedSerializer,
)
from annotation.records.queries.documents import DocumentRecords
from annotation.records.queries.series import DocumentSeries, Series, documents_with_series, series


class RecordsView(ProjectView):
    permission_classes = [IsMember]

    @extend_schema(parameters=[DocumentFilterSerializer], responses={200: Page[DocumentSeries]})
    def get(self, request: Request, slug: str) -> Response:
        """Documents, each with its series of tables and how their records stand."""
        query = DocumentFilterSerializer.read(request.query_params)
        return Response(documents_with_series(self.member, query))


class RecordSeriesView(ProjectView):
    permission_classes = [IsMember]

    @extend_schema(responses={200: Series})
    def get(self, request: Request, slug: str, item_id: int) -> Response:
        """The series that this table is in: the roles and units of its columns, its records and history."""
        return Response(series(self.member, item_id))

    @extend_schema(request=ReviewedSerializer, responses={201: Series})
    def post(self, request: Request, slug: str, item_id: int) -> Response:
        """Correct or confirm the series that this table is in. 409 if it is no longer as `seen`."""
        return Response(review(self.member, item_id, ReviewedSerializer.read(request.data)), status=201)


class DocumentRecordsView(ProjectView):
    permission_classes = [IsMember]

    @extend_schema(parameters=[RecordFileSerializer], responses=FILE)
    def get(self, request: Request, slug: str, document_id: int) -> FileResponse:
        """A document's records as a file, with their corrections and confirmations."""
        format = RecordFileSerializer.read(request.query_params)["format"]
        document, out = self.member.project.documents.get(id=document_id), BytesIO()
        write_records(out, DocumentRecords(self.member, document), format)
        out.seek(0)
        return FileResponse(out, as_attachment=True, filename=f"{document.name}-records.{format}")
