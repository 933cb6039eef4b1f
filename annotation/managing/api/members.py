from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.views import SEEN, ProjectView
from annotation.managing.actions import members
from annotation.managing.actions.bulk import withdraw
from annotation.managing.actions.reworking import Changed
from annotation.managing.api.serializers import (
    InvitationSerializer,
    MemberChangeSerializer,
    PeriodSerializer,
    SeenAtSerializer,
)
from annotation.reports.queries.team import Colleague, colleagues


class Invited(Struct):
    id: int
    link: str | None


class Released(Struct):
    count: int


class MembersView(ProjectView):
    @extend_schema(responses={200: list[Colleague]})
    def get(self, request: Request, slug: str) -> Response:
        """Everyone who is or was in the project."""
        return Response(colleagues(self.member))

    @extend_schema(request=InvitationSerializer, responses={201: Invited})
    def post(self, request: Request, slug: str) -> Response:
        """Add a person.

        A new account comes with a single-use sign-in link; one that exists needs `existing`.
        """
        body = InvitationSerializer.read(request.data)
        added, link = members.invite(self.member, body)
        return Response(Invited(added.id, link), status=201)


class MemberView(ProjectView):
    writable_when_archived = True

    @extend_schema(parameters=[SEEN], request=MemberChangeSerializer, responses={204: None})
    def patch(self, request: Request, slug: str, person: int) -> Response:
        """Change a member's group or roles, or mark them as departed. Their work stays."""
        body = MemberChangeSerializer.read(request.data)
        members.change_member(self.member, person, body, self.seen)
        return Response(status=204)


class MemberLinkView(ProjectView):
    writable_when_archived = True

    @extend_schema(request=None, responses={201: Invited})
    def post(self, request: Request, slug: str, person: int) -> Response:
        """A new sign-in link. Only the install's administrator gets one for an account in use."""
        return Response(Invited(person, members.issue_link(self.member, person)), status=201)


class MemberLeasesView(ProjectView):
    @extend_schema(responses={200: Released})
    def delete(self, request: Request, slug: str, person: int) -> Response:
        """Return the items that a member holds to the queue."""
        return Response(Released(members.release_leases(self.member, person)))


class MemberWithdrawalView(ProjectView):
    @extend_schema(parameters=[SEEN], request=PeriodSerializer, responses={200: Changed})
    def post(self, request: Request, slug: str, person: int) -> Response:
        """Void a member's answers and decisions of these days.

        The items are requeued, their gold reopened. `X-Seen` is the time at which you looked.
        """
        body = PeriodSerializer.read(request.data)
        seen = SeenAtSerializer.read({"seen": self.seen})["seen"] if self.seen else None
        return Response(withdraw(self.member, person, body, seen))
