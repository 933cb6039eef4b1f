"""Accounts, API tokens and sign-in links. Only a digest of each secret is stored."""

import secrets
import unicodedata
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.models.accounts import ApiToken, SignInLink, digest
from modelling.core.errors import UserError

LINK_LIFETIME = timedelta(days=7)
SPENT_LINK = "This link has been used or has expired. Ask for a new one."


def _folded(name: str) -> str:
    return _tidy(name).casefold()


def _tidy(name: str) -> str:
    """Phones and word processors curl an apostrophe."""
    return User.normalize_username(name.strip()).replace("’", "'")


def in_user_name(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN" or character in "@.+-_'"


def checked_name(name: str) -> str:
    name = _tidy(name)
    if not 0 < len(name) <= 150 or not all(map(in_user_name, name)):
        raise UserError(f"{name!r} can't be a user name: use up to 150 letters, digits and @.+-_'.")
    return name


def find_user(name: str) -> User | None:
    """The account of that name, whatever its letter case. SQLite would ignore only the case of A to Z."""
    if user := User.objects.filter(username=_tidy(name)).first():
        return user
    wanted, names = _folded(name), User.objects.order_by("id").values_list("id", "username")
    return next((User.objects.get(id=key) for key, other in names if _folded(other) == wanted), None)


def find_or_create_user(name: str) -> tuple[User, bool]:
    """The account of that name, and whether it is new."""
    if user := find_user(name):
        return user, False
    return User.objects.create_user(checked_name(name)), True


def create_token(user: User, name: str) -> str:
    secret = secrets.token_hex(20)
    ApiToken.objects.create(user=user, digest=digest(secret), name=name)
    return secret


def revoke_token(user: User, token_id: int) -> None:
    ApiToken.objects.get(user=user, id=token_id).delete()


def create_link(user: User | None) -> str:
    """A single-use address that signs `user` in or, given None, creates the first manager."""
    secret = secrets.token_urlsafe(32)
    SignInLink.objects.create(user=user, digest=digest(secret), expires=timezone.now() + LINK_LIFETIME)
    return f"{settings.BASE_URL}/{'link' if user else 'setup'}/{secret}/"


def live_links(secret: str) -> QuerySet[SignInLink]:
    return SignInLink.objects.filter(digest=digest(secret), expires__gt=timezone.now())


def owner_of_link(secret: str) -> User | None:
    link = live_links(secret).filter(user__is_active=True).first()
    return link.user if link else None


@transaction.atomic
def redeem_link(secret: str) -> User:
    """Spend the link, and with it any others of the same person."""
    link = live_links(secret).filter(user__is_active=True).select_for_update().first()
    if link is None or link.user is None:
        raise UserError(SPENT_LINK)
    SignInLink.objects.filter(user=link.user).delete()
    return link.user


@transaction.atomic
def create_first_manager(secret: str, name: str, password: str) -> User:
    """The install's administrator: may create projects, join any, and issue sign-in links."""
    if not live_links(secret).filter(user=None).select_for_update().first():
        raise UserError(SPENT_LINK)
    SignInLink.objects.filter(user=None).delete()
    return User.objects.create_superuser(name, password=password)
