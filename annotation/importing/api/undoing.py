from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.serializers import PagingSerializer
from annotation.common.api.views import SEEN, ProjectView
from annotation.common.queries.paging import Page
from annotation.importing.actions import undoing
from annotation.importing.api.serializers import ExclusionSerializer
from annotation.importing.queries.imports import (
    DocumentStatus,
    WaitingCorrection,
    corrections_of,
    document_status,
)
from annotation.managing.actions.reworking import Changed


class ImportView(ProjectView):
    @extend_schema(parameters=[SEEN], responses={200: Changed})
    def delete(self, request: Request, slug: str, import_id: int) -> Response:
        """Remove all that an import added. If anybody has worked on any of it, the answer is 409."""
        return Response(undoing.remove(self.member, self.member.project.imports.get(id=import_id), self.seen))


class ExcludeImportView(ProjectView):
    @extend_schema(parameters=[SEEN], request=ExclusionSerializer, responses={200: Changed})
    def post(self, request: Request, slug: str, import_id: int) -> Response:
        """Exclude all that an import added, and keep the work on it."""
        record = self.member.project.imports.get(id=import_id)
        body = ExclusionSerializer.read(request.data)
        return Response(undoing.exclude(self.member, record, seen=self.seen, **body))


class ReplaceAllView(ProjectView):
    @extend_schema(request=None, responses={200: Changed})
    def post(self, request: Request, slug: str, import_id: int) -> Response:
        """Replace each document of which this import brought another version."""
        return Response(undoing.replace_all(self.member, self.member.project.imports.get(id=import_id)))


class DocumentView(ProjectView):
    @extend_schema(responses={200: DocumentStatus})
    def get(self, request: Request, slug: str, document_id: int) -> Response:
        """What removing or excluding a document would apply to."""
        return Response(document_status(self.member, self.member.project.documents.get(id=document_id)))

    @extend_schema(parameters=[SEEN], responses={200: Changed})
    def delete(self, request: Request, slug: str, document_id: int) -> Response:
        """Remove a document. If anybody has worked on it, the answer is 409."""
        document = self.member.project.documents.get(id=document_id)
        return Response(undoing.remove(self.member, document, self.seen))


class ExcludeDocumentView(ProjectView):
    @extend_schema(parameters=[SEEN], request=ExclusionSerializer, responses={200: Changed})
    def post(self, request: Request, slug: str, document_id: int) -> Response:
        """Exclude a document's items, but not identical ones in other documents, and keep the work on it."""
        document = self.member.project.documents.get(id=document_id)
        body = ExclusionSerializer.read(request.data)
        return Response(undoing.exclude(self.member, document, seen=self.seen, **body))


class CorrectionsView(ProjectView):
    @extend_schema(parameters=[PagingSerializer], responses={200: Page[WaitingCorrection]})
    def get(self, request: Request, slug: str) -> Response:
        """Patents that were imported again in another version, and what differs."""
        return Response(corrections_of(self.member, PagingSerializer.read(request.query_params)))


class CorrectionView(ProjectView):
    @extend_schema(request=None, responses={200: Changed})
    def post(self, request: Request, slug: str, document_id: int, correction_id: int) -> Response:
        """Replace the document with this version. `count` tables are reopened, with their history kept."""
        return Response(undoing.replace(self.member, document_id, correction_id))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, document_id: int, correction_id: int) -> Response:
        """Keep the document as it is, and drop this version."""
        undoing.dismiss(self.member, document_id, correction_id)
        return Response(status=204)
