from django.http import HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.permissions import IsHarmonizer, IsMember, OnlyManagersWrite
from annotation.common.api.schema import FILE
from annotation.common.api.serializers import PagingSerializer
from annotation.common.api.views import SEEN, ProjectView
from annotation.common.queries.paging import Page
from annotation.formats.articles.outline import outline
from annotation.manuscripts.actions.matches import review_match, set_threshold
from annotation.manuscripts.api.serializers import (
    MatchFilterSerializer,
    NewThresholdSerializer,
    VerdictSerializer,
)
from annotation.manuscripts.queries.manuscripts import (
    ManuscriptRow,
    RoledManuscript,
    manuscript_page,
    roled_manuscript,
)
from annotation.manuscripts.queries.matches import (
    RoleMatches,
    ShownMatch,
    match_page,
    role_matches,
)
from modelling.roles.labels import roles_by_code


class ManuscriptsView(ProjectView):
    permission_classes = [IsMember]

    @extend_schema(parameters=[PagingSerializer], responses={200: Page[ManuscriptRow]})
    def get(self, request: Request, slug: str) -> Response:
        """The manuscripts of a paragraph project, newest first."""
        query = PagingSerializer.read(request.query_params)
        return Response(manuscript_page(self.member, query))


class ManuscriptView(ProjectView):
    permission_classes = [IsMember]

    @extend_schema(responses={200: RoledManuscript})
    def get(self, request: Request, slug: str, document: int) -> Response:
        """A manuscript's paragraphs, each with its gold or suggested role where you may see that."""
        return Response(roled_manuscript(self.member, document))


class ManuscriptOutlineView(ProjectView):
    permission_classes = [IsMember]

    @extend_schema(responses=FILE)
    def get(self, request: Request, slug: str, document: int) -> HttpResponse:
        """The same as a JATS outline with nested sections."""
        found = roled_manuscript(self.member, document)
        role_of = roles_by_code(self.member.project.scheme)
        roles = [role_of.get(p.role, p.role or "unlabelled") for p in found.paragraphs]
        xml = outline([p.paragraph for p in found.paragraphs], roles)
        disposition = content_disposition_header(as_attachment=True, filename=f"{found.name}.xml")
        return HttpResponse(xml, "application/xml", headers={"Content-Disposition": disposition})


class AlignmentsView(ProjectView):
    permission_classes = [IsHarmonizer]

    @extend_schema(parameters=[MatchFilterSerializer], responses={200: Page[ShownMatch]})
    def get(self, request: Request, slug: str) -> Response:
        """Paragraphs beside their published text, least similar first.

        A text is a list of [piece, differs].
        """
        query = MatchFilterSerializer.read(request.query_params)
        return Response(match_page(self.member, query))

    @extend_schema(request=VerdictSerializer, responses={204: None})
    def post(self, request: Request, slug: str) -> Response:
        """Say whether a match is right.

        If so its role becomes gold; if not, the groups label the paragraph.
        """
        body = VerdictSerializer.read(request.data)
        review_match(self.member, body["item"], right=body["right"])
        return Response(status=204)


class ThresholdsView(ProjectView):
    permission_classes = [OnlyManagersWrite, IsHarmonizer]

    @extend_schema(responses={200: list[RoleMatches]})
    def get(self, request: Request, slug: str) -> Response:
        """Each role's threshold, the one that fits the reviews, and its matches by similarity."""
        return Response(role_matches(self.member))

    @extend_schema(parameters=[SEEN], request=NewThresholdSerializer, responses={204: None})
    def post(self, request: Request, slug: str) -> Response:
        """Set a role's threshold. Unreviewed matches gain or lose their gold accordingly.

        `X-Seen` is the threshold to be replaced.
        """
        body = NewThresholdSerializer.read(request.data)
        set_threshold(self.member, body["role"], body["value"], self.seen)
        return Response(status=204)
