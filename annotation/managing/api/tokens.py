from datetime import datetime

from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.views import SignedInView
from annotation.managing.actions.accounts import create_token, revoke_token
from annotation.managing.api.serializers import NewTokenSerializer


class Secret(Struct):
    token: str


class Token(Struct):
    id: int
    name: str
    created: datetime


class TokensView(SignedInView):
    @extend_schema(responses={200: list[Token]})
    def get(self, request: Request) -> Response:
        """Your API tokens, without their secrets."""
        return Response(
            [Token(*row) for row in self.user.tokens.order_by("id").values_list("id", "name", "created")]
        )

    @extend_schema(request=NewTokenSerializer, responses={201: Secret})
    def post(self, request: Request) -> Response:
        """Create an API token. It is shown this once."""
        body = NewTokenSerializer.read(request.data)
        return Response(Secret(create_token(self.user, body["name"])), status=201)


class TokenView(SignedInView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, token: int) -> Response:
        """Revoke one of your tokens."""
        revoke_token(self.user, token)
        return Response(status=204)
