from datetime import timedelta
from urllib.parse import urlsplit

import pytest
import requests
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone
from oidc_provider_mock import run_server_in_thread

from annotation.managing.actions.accounts import create_link, create_token, find_or_create_user
from annotation.models.accounts import ApiToken, SignInLink

OLD, NEW = "a long benzene ring", "two short pyridines"


@pytest.fixture
def user(db):
    return User.objects.create_user("chemist@example.org", password=OLD)


def sign_in(client, name, password):
    return client.post("/sign-in/", {"username": name, "password": password}).status_code


def test_a_link_signs_in_once_and_resets_the_password(user, client):
    link = urlsplit(create_link(user)).path
    scanner = Client()
    assert scanner.head(link).status_code == 200
    assert f"Sign in as {user.username}" in scanner.get(link).text
    assert not get_user(scanner).is_authenticated
    assert client.post(link).url == "/password/"
    client.post("/password/", {"new_password1": NEW, "new_password2": NEW})
    assert Client().get(link).status_code == Client().post(link).status_code == 410
    assert sign_in(Client(), user.username, NEW) == 302


def test_links_expire_and_serve_only_their_purpose(user, client):
    personal, first = (urlsplit(create_link(who)).path for who in (user, None))
    assert client.get(personal.replace("/link/", "/setup/")).status_code == 410
    assert client.get(first.replace("/setup/", "/link/")).status_code == 410
    SignInLink.objects.update(expires=timezone.now() - timedelta(seconds=1))
    assert client.get(personal).status_code == client.get(first).status_code == 410


def test_changing_a_password_needs_the_old_one(user, client):
    sign_in(client, user.username, OLD)
    new = {"new_password1": NEW, "new_password2": NEW}
    assert client.post("/password/", {"old_password": "guess", **new}).status_code == 200
    assert client.post("/password/", {"old_password": OLD, **new}).status_code == 302


def test_guessing_locks_out_that_name_alone(user, client):
    User.objects.create_user("colleague", password=OLD)
    for name in [user.username.upper(), user.username.title()] * 5:
        sign_in(client, name, "guess")
    assert sign_in(client, user.username, OLD) == 429
    assert sign_in(client, "colleague", OLD) == 302


@pytest.mark.parametrize(
    ("name", "typed"),
    [("Ana", "ana"), ("Åsa", "åSA "), ("o'brien@x.org", "O’Brien@x.org"), ("प्रिया", "प्रिया")],
)
def test_a_name_is_one_account_however_it_is_typed(db, client, name, typed):
    user, _ = find_or_create_user(name)
    user.set_password(OLD)
    user.save()
    assert find_or_create_user(typed) == (user, False)
    assert sign_in(client, typed, "guess") == 200
    assert sign_in(client, typed, OLD) == 302


def test_the_first_manager_is_named_by_the_same_rules(user, client):
    def set_up(name, password=OLD):
        return client.post(link, {"username": name, "password1": password, "password2": password})

    link = urlsplit(create_link(None)).path
    assert "be a user name" in set_up("two words").text
    assert "already is an account" in set_up(user.username.upper()).text
    assert "too short" in set_up("lead", "x").text
    assert set_up("o'brien@x.org").status_code == 302
    assert get_user(client).is_superuser


def test_tokens_are_stored_hashed_and_can_be_revoked(user, client):
    secret = create_token(user, "script")
    headers = {"Authorization": f"Token {secret}"}
    assert secret not in str(list(ApiToken.objects.values()))
    [token] = client.get("/api/tokens/", headers=headers).json()
    assert client.delete(f"/api/tokens/{token['id']}/", headers=headers).status_code == 204
    assert client.get("/api/tokens/", headers=headers).status_code == 401


def test_a_cookie_alone_cannot_write_through_the_api(user):
    client = Client(enforce_csrf_checks=True)
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    client.get("/")

    def create(**headers):
        return client.post("/api/tokens/", {"name": "x"}, content_type="application/json", headers=headers)

    assert create().status_code == 403
    assert create(x_csrftoken=client.cookies["chemtables-csrf"].value).status_code == 201


@pytest.mark.parametrize(
    ("email", "verified", "let_in"),
    [
        ("Chemist@example.org", True, True),
        ("chemist@example.org", False, False),
        ("new@example.org", True, False),
    ],
)
def test_single_sign_on_lets_in_known_verified_addresses(
    user, client, settings, monkeypatch, email, verified, let_in
):
    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
    with run_server_in_thread() as provider:
        issuer = f"http://127.0.0.1:{provider.server_port}"
        settings.OIDC = {"issuer": issuer, "client_id": "chemtables", "client_secret": "secret"}
        requests.put(f"{issuer}/users/42", json={"email": email, "email_verified": verified})
        consent = requests.post(client.get("/sign-in/company/").url, {"sub": "42"}, allow_redirects=False)
        back = urlsplit(consent.headers["Location"])
        assert Client().get(back.path, query_params={"code": "x", "state": "forged"}).status_code == 403
        client.get(f"{back.path}?{back.query}")
    assert get_user(client).is_authenticated == let_in
