"""Against a provider on loopback, which answers as Okta's and Entra ID's documentation says they do."""

from urllib.parse import urlsplit

import pytest
import requests
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.test import Client
from oidc_provider_mock import run_server_in_thread

from tests.support.install import free_port

KNOWN, OTHER = "chemist@example.org", "other@example.org"


@pytest.fixture(autouse=True)
def account(db, monkeypatch):
    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
    User.objects.create_user(KNOWN)


def use_provider(settings, port):
    issuer = f"http://127.0.0.1:{port}"
    settings.OIDC = {"issuer": issuer, "client_id": "chemtables", "client_secret": "secret"}
    return issuer


def consent(client, issuer, claims):
    """The address that the provider sends the browser back to."""
    requests.put(f"{issuer}/users/42", json=claims)
    answer = requests.post(client.get("/sign-in/company/").url, {"sub": "42"}, allow_redirects=False)
    back = urlsplit(answer.headers["Location"])
    return f"{back.path}?{back.query}"


def answer_userinfo_with(provider, claims):
    views = provider.app.view_functions
    [name] = [name for name in views if name.endswith("userinfo")]
    views[name] = lambda: {"sub": "42"} | claims


@pytest.mark.parametrize(
    ("id_token", "userinfo", "let_in"),
    [
        ({"email": KNOWN.title(), "email_verified": True}, {}, True),
        ({"email": KNOWN, "email_verified": False}, {"email": KNOWN, "email_verified": True}, False),
        ({"email": OTHER, "email_verified": True}, {}, False),
        # Okta
        ({"email": KNOWN}, {"email": KNOWN, "email_verified": True}, True),
        ({"email": KNOWN}, {"email": KNOWN, "email_verified": False}, False),
        ({"email": KNOWN}, {"email": OTHER, "email_verified": True}, False),
        ({"email": KNOWN}, {"email": KNOWN, "email_verified": True, "sub": "43"}, False),
        # Entra ID
        ({"email": KNOWN, "xms_edov": True}, {"email": KNOWN}, True),
        ({"email": KNOWN, "xms_edov": False}, {"email": KNOWN}, False),
        ({"email": KNOWN, "xms_edov": "false"}, {"email": KNOWN}, False),
        ({"email": KNOWN}, {"email": KNOWN}, False),
        ({"preferred_username": KNOWN, "xms_edov": True}, {"email": KNOWN}, False),
    ],
)
def test_only_known_and_verified_addresses_get_in(client, settings, id_token, userinfo, let_in):
    with run_server_in_thread() as provider:
        answer_userinfo_with(provider, userinfo)
        back = consent(client, use_provider(settings, provider.server_port), id_token)
        assert Client().get(back).status_code == 403  # it is not this browser's sign-in
        assert client.get(back).status_code == (302 if let_in else 403)
    assert get_user(client).is_authenticated == let_in


def test_a_provider_that_is_down_is_named_as_the_cause(client, settings):
    with run_server_in_thread() as provider:
        issuer = use_provider(settings, provider.server_port)
        back = consent(client, issuer, {"email": KNOWN, "email_verified": True})
    use_provider(settings, free_port())
    for path in (back, "/sign-in/company/"):
        answer = client.get(path)
        assert answer.status_code == 503
        assert "be reached just now" in answer.text
