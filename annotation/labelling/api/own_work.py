from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.permissions import IsAnnotator
from annotation.common.api.serializers import PagingSerializer
from annotation.common.api.views import ProjectView
from annotation.common.queries.paging import Page
from annotation.labelling.actions.final_answers import make_final
from annotation.labelling.api.serializers import HistoryFilterSerializer
from annotation.labelling.queries.cases import Case
from annotation.labelling.queries.harmonizing import decisions
from annotation.labelling.queries.own_work import OwnAnswer, Progress, history, progress


class HistoryView(ProjectView):
    permission_classes = [IsAnnotator]

    @extend_schema(parameters=[HistoryFilterSerializer], responses={200: Page[OwnAnswer]})
    def get(self, request: Request, slug: str) -> Response:
        """Your own answers, newest first."""
        query = HistoryFilterSerializer.read(request.query_params)
        return Response(history(self.member, query))


class OwnProgressView(ProjectView):
    permission_classes = [IsAnnotator]

    @extend_schema(responses={200: Progress})
    def get(self, request: Request, slug: str) -> Response:
        """How much you and your group have labelled, and whether the model orders the queue."""
        return Response(progress(self.member))


class MadeFinal(Struct):
    count: int


class FinalAnswersView(ProjectView):
    permission_classes = [IsAnnotator]

    @extend_schema(request=None, responses={200: MadeFinal})
    def post(self, request: Request, slug: str) -> Response:
        """For a harmonizer in a group: give up correcting your answers so far, to see their outcomes."""
        return Response(MadeFinal(make_final(self.member)))


class GroupDecisionsView(ProjectView):
    permission_classes = [IsAnnotator]

    @extend_schema(parameters=[PagingSerializer], responses={200: Page[Case]})
    def get(self, request: Request, slug: str) -> Response:
        """What harmonizers decided on your group's disputes and flags, newest first."""
        query = PagingSerializer.read(request.query_params)
        return Response(decisions(self.member, query, own_group=True))
