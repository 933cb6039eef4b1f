from django.db import transaction
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.permissions import IsHarmonizer
from annotation.common.api.serializers import PagingSerializer
from annotation.common.api.views import ProjectView
from annotation.common.queries.paging import Page
from annotation.labelling.actions.harmonizing import Settled, decide, decide_run
from annotation.labelling.actions.undoing import undo
from annotation.labelling.api.serializers import (
    CaseFilterSerializer,
    DecisionSerializer,
    RunSerializer,
    UndoSerializer,
)
from annotation.labelling.queries.cases import Case, seen_now
from annotation.labelling.queries.harmonizing import (
    Overturned,
    decisions,
    overturned,
    page_of_cases,
)
from annotation.models.items import Gold
from annotation.models.projects import Member


class Decided(Struct):
    id: int
    item: int
    status: str
    labels: list[str]
    seen: str  # as the item now is


def decided(member: Member, item_id: int, gold: Gold) -> Decided:
    """Call it while the item is locked."""
    codes = member.project.scheme.codes(gold.labels or 0)
    return Decided(gold.id, item_id, gold.status, codes, seen_now(member.project, gold.item))


class GoldView(ProjectView):
    permission_classes = [IsHarmonizer]

    @extend_schema(request=DecisionSerializer, responses={201: Decided})
    def post(self, request: Request, slug: str) -> Response:
        """Set an item's gold, exclude it, or return it to the queue.

        409 if it is no longer as `seen` or, without that, if someone else has just settled it.
        """
        body = DecisionSerializer.read(request.data)
        with transaction.atomic():
            return Response(decided(self.member, body.item, decide(self.member, body)), status=201)


class UndoView(ProjectView):
    permission_classes = [IsHarmonizer]

    @extend_schema(request=UndoSerializer, responses={201: Decided})
    def post(self, request: Request, slug: str) -> Response:
        """Take back a return or an exclusion: the answers and the gold that it displaced count again."""
        body = UndoSerializer.read(request.data)
        with transaction.atomic():
            gold = undo(self.member, body["item"], body.get("seen"))
            return Response(decided(self.member, body["item"], gold), status=201)


class GoldRunsView(ProjectView):
    permission_classes = [IsHarmonizer]

    @extend_schema(request=RunSerializer, responses={201: Settled})
    def post(self, request: Request, slug: str) -> Response:
        """Give several disputed items the same gold. Any that is undisputed, or not as `seen`, is left."""
        body = RunSerializer.read(request.data)
        return Response(decide_run(self.member, body), status=201)


class DisagreementsView(ProjectView):
    permission_classes = [IsHarmonizer]

    @extend_schema(parameters=[CaseFilterSerializer], responses={200: Page[Case]})
    def get(self, request: Request, slug: str) -> Response:
        """Open disagreements that you may decide. `pair` is one label, or two set against each other."""
        query = CaseFilterSerializer.read(request.query_params)
        return Response(page_of_cases(self.member, "disagreements", query))


class SpotChecksView(ProjectView):
    permission_classes = [IsHarmonizer]

    @extend_schema(parameters=[CaseFilterSerializer], responses={200: Page[Case]})
    def get(self, request: Request, slug: str) -> Response:
        """The random twentieth of agreed gold that has yet to be looked over."""
        query = CaseFilterSerializer.read(request.query_params)
        return Response(page_of_cases(self.member, "spot-checks", query))


class OverturnedView(ProjectView):
    permission_classes = [IsHarmonizer]

    @extend_schema(responses={200: list[Overturned]})
    def get(self, request: Request, slug: str) -> Response:
        """Per label, the share of agreed gold that spot checks overturned."""
        return Response(overturned(self.member))


class FlagsView(ProjectView):
    permission_classes = [IsHarmonizer]

    @extend_schema(parameters=[CaseFilterSerializer], responses={200: Page[Case]})
    def get(self, request: Request, slug: str) -> Response:
        """Agreed gold that an annotator flagged with a comment."""
        query = CaseFilterSerializer.read(request.query_params)
        return Response(page_of_cases(self.member, "flags", query))


class DecisionsView(ProjectView):
    permission_classes = [IsHarmonizer]

    @extend_schema(parameters=[PagingSerializer], responses={200: Page[Case]})
    def get(self, request: Request, slug: str) -> Response:
        """Harmonized, excluded and returned items, the latest decision first."""
        query = PagingSerializer.read(request.query_params)
        return Response(decisions(self.member, query, own_group=False))
