import hashlib

from django.conf import settings
from django.db import models


class ApiToken(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=100)
    created = models.DateTimeField(auto_now_add=True)


class SignInLink(models.Model):
    """Deleted when used. Without a user, it creates the install's first manager."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
