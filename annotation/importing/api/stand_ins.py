from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.views import ProjectView
from annotation.importing.actions.stand_ins import link_account
from annotation.importing.api.serializers import AccountSerializer
from annotation.importing.queries.stand_ins import StandIn, listed_stand_ins
from annotation.managing.api.members import Invited


class StandInsView(ProjectView):
    @extend_schema(responses={200: list[StandIn]})
    def get(self, request: Request, slug: str) -> Response:
        """The people of a restored archive who have yet to be linked to an account."""
        return Response(listed_stand_ins(self.member.project))


class StandInAccountView(ProjectView):
    @extend_schema(request=AccountSerializer, responses={200: Invited})
    def post(self, request: Request, slug: str, person: int) -> Response:
        """Give the work and roles of someone in a restored archive to an account.

        A new account comes with a sign-in link; one that exists outside the project needs `existing`.
        """
        member, link = link_account(self.member, person, AccountSerializer.read(request.data))
        return Response(Invited(member.id, link))
