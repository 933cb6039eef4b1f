from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from axes.models import AccessAttempt
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.db.models import F
from django.test import Client
from django.utils import timezone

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


def through_proxy(forwarded_for):
    return Client(headers={"X-Forwarded-For": forwarded_for})


def test_behind_a_proxy_only_the_guessers_address_is_locked(user):
    for number in range(10):
        sign_in(through_proxy(f"10.9.9.{number}, 192.0.2.1"), user.username, "guess")
    assert sign_in(through_proxy("192.0.2.1"), user.username, OLD) == 429
    assert sign_in(through_proxy("192.0.2.2"), user.username, OLD) == 302


def test_without_a_proxy_nobody_can_name_their_own_address(user):
    for number in range(11):
        client = Client(headers={"X-Forwarded-For": f"10.9.9.{number}"}, REMOTE_ADDR="192.0.2.1")
        status = sign_in(client, user.username, "guess")
    assert status == 429


def test_many_addresses_do_not_give_endless_guesses(user):
    statuses = [sign_in(through_proxy(f"192.0.2.{n}"), user.username, "guess") for n in range(100)]
    assert set(statuses[:99]) == {200}
    assert sign_in(through_proxy("192.0.2.200"), user.username, OLD) == 429


def test_trying_while_locked_out_does_not_lengthen_the_wait(user, client):
    def wait(minutes):
        AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=minutes))

    for _ in range(10):
        sign_in(client, user.username, "guess")
    wait(14)
    assert sign_in(client, user.username, "guess") == sign_in(client, user.username, OLD) == 429
    wait(2)
    assert sign_in(client, user.username, OLD) == 302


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
