"""Who is calling the API: a token's owner, or the person signed in to the pages."""

from django.contrib.auth.models import User
from django.db.models import QuerySet
from rest_framework.authentication import SessionAuthentication, TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.request import Request

from annotation.common.queries.prepared import prepared
from annotation.models.accounts import digest


@prepared
def _owners(token_digest: str) -> QuerySet[User]:
    return User.objects.filter(tokens__digest=token_digest, is_active=True)


class HashedTokenAuthentication(TokenAuthentication):
    """Only a token's digest is stored."""

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if owners := _owners(digest(key)):
            return owners[0], None
        raise AuthenticationFailed("This token is unknown or has been revoked.")


class PageAuthentication(SessionAuthentication):
    def authenticate(self, request: Request) -> tuple[User, None] | None:
        found = super().authenticate(request)
        # A tab that one person left open must not send their answers under the next person's name.
        if found and request.headers.get("X-Page-User") not in (None, str(found[0].pk)):
            raise AuthenticationFailed("Someone else has signed in since this page was opened.")
        return found

    def enforce_csrf(self, request: Request) -> None:
        try:
            super().enforce_csrf(request)
        except PermissionDenied:
            raise PermissionDenied("CSRF check failed. Reload the page.") from None
