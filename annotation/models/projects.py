from enum import StrEnum
from functools import lru_cache

import msgspec
from django.conf import settings
from django.db import models

from annotation.models.seen import Edited
from modelling.core.scheme import Scheme


class Role(StrEnum):
    MEMBER = "member"
    ANNOTATOR = "annotator"
    HARMONIZER = "harmonizer"
    MANAGER = "manager"


@lru_cache(maxsize=64)
def _parse_scheme(definition: str) -> Scheme:
    return msgspec.json.decode(definition, type=Scheme)


class Project(Edited, models.Model):
    class Kind(models.TextChoices):
        TABLE = "table"
        PARAGRAPH = "paragraph"

    class Policy(models.TextChoices):
        TWO_GROUPS = "two-groups", "Every group labels everything"
        SECOND_ANNOTATOR = "second-annotator", "The model as second annotator"
        BOUNDED = "bounded", "Bounded acceptance"

    EDITED = ("name", "lease_minutes", "self_harmonization")

    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=16, choices=Kind, default=Kind.TABLE)
    scheme_definition = models.TextField()  # the latest SchemeVersion's, here to save each request a query
    policy = models.CharField(max_length=32, choices=Policy, default=Policy.TWO_GROUPS)
    self_harmonization = models.BooleanField(default=False)
    lease_minutes = models.PositiveIntegerField(default=30)
    demo = models.BooleanField(default=False)
    archived = models.BooleanField(default=False)
    stale = models.BooleanField(default=False)  # something changed that the model has not learned from
    outdated = models.BooleanField(
        default=False
    )  # more than answers did, so the worker may leave nothing out
    fixed_evaluation_set = models.BooleanField(
        default=False
    )  # release 0.1.0 drew it, or an export brought it, and its items stay in it
    created = models.DateTimeField(auto_now_add=True)

    @property
    def scheme(self) -> Scheme:
        return _parse_scheme(self.scheme_definition)


class SchemeVersion(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="scheme_versions")
    number = models.PositiveIntegerField()
    definition = models.TextField()
    note = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_scheme_per_version")]

    @property
    def scheme(self) -> Scheme:
        return _parse_scheme(self.definition)


class Group(Edited, models.Model):
    EDITED = ("name", "assisted")

    project = models.ForeignKey(Project, models.CASCADE, related_name="groups")
    name = models.CharField(max_length=50)
    assisted = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_group_per_name")]


class Member(Edited, models.Model):
    """A person's roles in a project. Whoever is in a group annotates; a manager may also harmonize."""

    EDITED = ("group_id", "harmonizes", "manages", "trainee", "active")

    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="memberships")
    group = models.ForeignKey(Group, models.PROTECT, null=True, related_name="members")
    harmonizes = models.BooleanField(default=False)
    manages = models.BooleanField(default=False)
    trainee = models.BooleanField(default=False)  # gets no real work yet
    active = models.BooleanField(default=True)  # a departed member's work stays
    restored_roles = models.JSONField(null=True)  # those that they had in a restored archive

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]

    @classmethod
    def operator(cls, project: Project) -> "Member":
        """Whoever runs a command on the server: a manager with no account, so `user_id` is None."""
        return cls(project=project, manages=True)

    def has(self, role: Role) -> bool:
        return {
            Role.MEMBER: True,
            Role.ANNOTATOR: self.group_id is not None,
            Role.HARMONIZER: self.harmonizes or self.manages,
            Role.MANAGER: self.manages,
        }[role]


class Event(models.Model):
    """A line of the audit log. It never holds labels, since a manager may be in a group."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="events")
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    text = models.TextField()
    count = models.PositiveIntegerField(default=0)  # that the text gives, for work that is done in steps
    created = models.DateTimeField(auto_now_add=True)
