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
# Entra ID never sends the first. Its optional claim says that the address's domain is verified as the user's.
VERIFIED = {"email_verified", "xms_edov"}
PROVIDER_DOWN = "Your company's sign-in can't be reached just now. Try again later, or use a password."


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


def _refuse(request: HttpRequest, message: str, status: int = 403) -> HttpResponse:
    return render(request, "problem.html", {"message": message}, status=status)


def start(request: HttpRequest) -> HttpResponse:
    provider = _provider()
    try:
        return provider.authorize_redirect(request, settings.BASE_URL + reverse("company_signed_in"))
    except (OSError, RuntimeError) as error:  # no answer, or one that describes no provider
        logger.error("The provider of single sign-on can't be used: %r", error)
        return _refuse(request, PROVIDER_DOWN, 503)


def finish(request: HttpRequest) -> HttpResponse:
    provider = _provider()
    try:
        email = _verified_email(provider, provider.authorize_access_token(request))
    except OSError as error:  # all of requests' errors are
        logger.error("The provider of single sign-on can't be used: %r", error)
        return _refuse(request, PROVIDER_DOWN, 503)
    except Exception as error:  # a refusal, a forged or stale state, or a token that does not verify
        logger.warning("Single sign-on failed: %r", error)
        return _refuse(request, "Your company's sign-in did not succeed. Try again.")
    if not email:
        logger.warning("Single sign-on gave no address with email_verified or, from Entra ID, xms_edov")
        return _refuse(request, "Your company's sign-in did not confirm your email address.")
    user = find_user(email)
    # Folding makes "ß" and "ss" alike, but at the provider they can be two people's addresses.
    if user is None or not user.is_active or user.username.lower() != email.lower():
        return _refuse(request, f"There is no account named {email}. Ask a manager to add you.")
    login(request, user, settings.AUTHENTICATION_BACKENDS[-1])
    return redirect("projects")


def _verified_email(provider: Any, token: dict[str, Any]) -> str | None:
    """An address counts only with the mark that came beside it: the other source may hold another."""
    claims = token["userinfo"]  # the ID token's
    if not claims.keys() & VERIFIED and provider.load_server_metadata().get("userinfo_endpoint"):
        subject, claims = claims["sub"], provider.userinfo(token=token)  # Okta says it only there
        if claims["sub"] != subject:
            raise ValueError("the userinfo is someone else's")
    marks = [claims[name] for name in VERIFIED if name in claims]
    return claims.get("email") if marks and all(mark in (True, "true") for mark in marks) else None
