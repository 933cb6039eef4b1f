from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.views import SEEN, ProjectView
from annotation.managing.actions import batches
from annotation.managing.api.serializers import BatchChangeSerializer, NewBatchSerializer
from annotation.reports.queries.dashboard import BatchProgress, batch_progress


class AddedBatch(Struct):
    id: int


class BatchesView(ProjectView):
    @extend_schema(responses={200: list[BatchProgress]})
    def get(self, request: Request, slug: str) -> Response:
        """The batches with their progress, highest priority first."""
        return Response(batch_progress(self.member))

    @extend_schema(request=NewBatchSerializer, responses={201: AddedBatch})
    def post(self, request: Request, slug: str) -> Response:
        """Add an empty batch, to import or move documents into."""
        body = NewBatchSerializer.read(request.data)
        return Response(AddedBatch(batches.add_batch(self.member, body).id), status=201)


class BatchView(ProjectView):
    @extend_schema(parameters=[SEEN], request=BatchChangeSerializer, responses={204: None})
    def patch(self, request: Request, slug: str, batch: int) -> Response:
        """Change a batch's name, priority, due date, pause or order. The queue follows."""
        body = BatchChangeSerializer.read(request.data)
        batches.change_batch(self.member, batch, body, self.seen)
        return Response(status=204)

    @extend_schema(parameters=[SEEN], responses={204: None})
    def delete(self, request: Request, slug: str, batch: int) -> Response:
        """Remove an empty batch."""
        batches.remove_batch(self.member, batch, self.seen)
        return Response(status=204)
