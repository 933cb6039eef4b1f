"""Who is calling the API: a token's owner, or the person signed in to the pages."""

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CsrfViewMiddleware

from annotation.common.errors import ForbiddenError, NotSignedInError
from annotation.models.accounts import digest

_csrf = CsrfViewMiddleware(lambda request: HttpResponse())


def caller(request: HttpRequest) -> User:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "token":
        try:
            return User.objects.get(tokens__digest=digest(secret.strip()), is_active=True)
        except User.DoesNotExist:
            raise NotSignedInError("This token is unknown or has been revoked.") from None
    if not request.user.is_authenticated:
        raise NotSignedInError("Sign in, or send the header `Authorization: Token …`.")
    # A tab that one person left open must not send their answers under the next person's name.
    if request.headers.get("X-Page-User", str(request.user.pk)) != str(request.user.pk):
        raise NotSignedInError("Someone else has signed in since this page was opened.")
    # A cookie, unlike a token, also comes with requests that another site makes.
    if _csrf.process_view(request, caller, (), {}):  # type: ignore[arg-type]
        raise ForbiddenError("CSRF check failed. Reload the page.")
    return request.user
