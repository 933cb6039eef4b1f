from datetime import datetime

from django.contrib.auth.models import User
from msgspec import Struct

from annotation.common.api.routing import endpoint
from annotation.common.values import Name
from annotation.managing.actions.accounts import create_token, revoke_token


class NewToken(Struct):
    name: Name


class Secret(Struct):
    token: str


class Token(Struct):
    id: int
    name: str
    created: datetime


@endpoint("GET", "tokens/", None)
def list_tokens(user: User) -> list[Token]:
    """Your API tokens, without their secrets."""
    return [Token(*row) for row in user.tokens.order_by("id").values_list("id", "name", "created")]


@endpoint("POST", "tokens/", None, status=201)
def new_token(user: User, body: NewToken) -> Secret:
    """Create an API token. It is shown this once."""
    return Secret(create_token(user, body.name))


@endpoint("DELETE", "tokens/<int:token>/", None)
def revoke(user: User, token: int) -> None:
    """Revoke one of your tokens."""
    revoke_token(user, token)
