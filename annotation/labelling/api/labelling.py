from drf_spectacular.utils import extend_schema
from msgspec import UNSET, Struct, UnsetType
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.permissions import IsAnnotator
from annotation.common.api.views import ProjectView
from annotation.labelling.actions import leases
from annotation.labelling.actions.annotations import submit
from annotation.labelling.api.serializers import (
    MOST_HELD,
    SkipSerializer,
    SubmissionSerializer,
    WantedSerializer,
)
from annotation.labelling.queries.queue import Held, Offer, Remaining, held_by, remaining
from annotation.labelling.queries.series import Head, given_with, heads


class Offers(Struct):
    items: list[Offer]
    scheme_version: int
    remaining: Remaining | None  # given when there are fewer items than were asked for


class Receipt(Struct):
    id: int
    item: int
    also: list[int] | UnsetType = UNSET  # if any were asked for: those that have this answer too


class Series(Struct):
    tables: list[Head]


class NextView(ProjectView):
    permission_classes = [IsAnnotator]

    @extend_schema(request=WantedSerializer, responses={200: Offers})
    def post(self, request: Request, slug: str) -> Response:
        """Lease up to 500 items, your own unanswered ones first. `holding` lists those you have in hand."""
        body = WantedSerializer.read(request.data)
        count = min(body["count"], MOST_HELD)
        items = leases.lease_next(self.member, count, body["holding"])
        rest = remaining(self.member) if len(items) < count else None
        return Response(Offers(items, self.member.project.scheme.version, rest))


class LeasesView(ProjectView):
    permission_classes = [IsAnnotator]

    @extend_schema(responses={200: Held})
    def get(self, request: Request, slug: str) -> Response:
        """Your group, and the items that are still leased to you. It renews nothing."""
        return Response(held_by(self.member))


class AnnotationsView(ProjectView):
    permission_classes = [IsAnnotator]

    @extend_schema(request=SubmissionSerializer, responses={201: Receipt, 200: Receipt})
    def post(self, request: Request, slug: str) -> Response:
        """Answer an item or correct your answer. The same `key` again gives 200 and stores nothing."""
        body = SubmissionSerializer.read(request.data)
        annotation, created = submit(self.member, body)
        if annotation.refusal:
            detail = f"{annotation.refusal} Your answer is kept, but does not count."
            return Response({"detail": detail, "kept": True}, status=409)
        receipt = Receipt(annotation.id, body.item)
        if body.also:
            receipt.also = given_with(annotation)
        return Response(receipt, status=201 if created else 200)


class SeriesView(ProjectView):
    permission_classes = [IsAnnotator]

    @extend_schema(responses={200: Series})
    def get(self, request: Request, slug: str, item_id: int) -> Response:
        """How each table starts that you were offered with this one, or have answered with it."""
        return Response(Series(heads(self.member, item_id)))


class SkipsView(ProjectView):
    permission_classes = [IsAnnotator]

    @extend_schema(request=SkipSerializer, responses={204: None})
    def post(self, request: Request, slug: str) -> Response:
        """Pass a leased item to a colleague."""
        body = SkipSerializer.read(request.data)
        leases.skip(self.member, body["item"], body["comment"])
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        """Be offered the items that you skipped again."""
        leases.take_back_skipped(self.member)
        return Response(status=204)
