from django.conf import settings
from django.db import models

from annotation.models.projects import Project


class Release(models.Model):
    """A project's items as they once stood. They lie in a file, so nothing done later can reach them."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="releases")
    name = models.CharField(max_length=200)
    key = models.UUIDField()
    summary = models.JSONField()  # a queries.releases.Summary
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_release_per_name")]

    @property
    def path(self) -> str:
        return f"projects/{self.project_id}/releases/{self.key}.jsonl.gz"
