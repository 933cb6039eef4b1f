"""Optional OpenID Connect. It signs in the existing account that is named by the verified email address."""

import logging
from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from annotation.managing.actions.accounts import find_user

logger = logging.getLogger(__name__)


def _provider() -> Any:
    if not settings.OIDC["issuer"]:
        raise Http404
    from authlib.integrations.django_client import OAuth

    return OAuth().register(
        "company",
        client_id=settings.OIDC["client_id"],
        client_secret=settings.OIDC["client_secret"],
        server_metadata_url=f"{settings.OIDC['issuer']}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid email", "code_challenge_method": "S256", "default_timeout": 10},
    )


def _refuse(request: HttpRequest, message: str) -> HttpResponse:
    return render(request, "problem.html", {"message": message}, status=403)


def start(request: HttpRequest) -> HttpResponse:
    return _provider().authorize_redirect(request, settings.BASE_URL + reverse("company_signed_in"))


def finish(request: HttpRequest) -> HttpResponse:
    provider = _provider()
    try:
        claims = provider.authorize_access_token(request)["userinfo"]
    except Exception as error:  # a refusal, a forged or stale state, or a token that does not verify
        logger.warning("Single sign-on failed: %r", error)
        return _refuse(request, "Your company's sign-in did not succeed. Try again.")
    if claims.get("email_verified") is not True:
        return _refuse(request, "Your company's sign-in did not confirm your email address.")
    user = find_user(claims["email"])
    # Folding makes "ß" and "ss" alike, but at the provider they can be two people's addresses.
    if user is None or not user.is_active or user.username.lower() != claims["email"].lower():
        return _refuse(request, f"There is no account named {claims['email']}. Ask a manager to add you.")
    login(request, user, settings.AUTHENTICATION_BACKENDS[-1])
    return redirect("projects")
