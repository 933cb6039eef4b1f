"""Accounts, API tokens and sign-in links. Only a digest of each secret is stored."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.models.accounts import ApiToken, SignInLink, digest
from modelling.core.errors import UserError

LINK_LIFETIME = timedelta(days=7)
SPENT_LINK = "This link has been used or has expired. Ask for a new one."


def find_or_create_user(name: str) -> tuple[User, bool]:
    """The account of that name, whatever its letter case, and whether it is new."""
    name = User.normalize_username(name.strip())
    if user := User.objects.filter(username__iexact=name).first():
        return user, False
    try:
        User._meta.get_field("username").clean(name, None)
    except ValidationError:
        raise UserError(f"{name!r} can't be a user name: use up to 150 letters, digits and @.+-_.") from None
    return User.objects.create_user(name), True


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
