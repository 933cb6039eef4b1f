from django.conf import settings
from django.db import models

from annotation.models.documents import Document
from annotation.models.items import Item
from annotation.models.projects import Project


class Alignment(models.Model):
    """That a manuscript was aligned with its published XML."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="alignment")
    file = models.TextField()
    digest = models.CharField(max_length=64)


class ParagraphMatch(models.Model):
    """A paragraph and the published text that gives it its role."""

    item = models.OneToOneField(Item, models.CASCADE, related_name="match")
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    role = models.CharField(max_length=16)
    similarity = models.FloatField()
    published = models.TextField()
    parts = models.PositiveIntegerField(default=1)  # of the manuscript, that share this published text
    right = models.BooleanField(null=True)  # a reviewer's verdict, which beats the threshold
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["project", "role", "similarity"], name="matches_by_similarity")]


class Threshold(models.Model):
    """Replaces the default similarity from which a role's matches are confident."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="thresholds", db_index=False)
    role = models.CharField(max_length=16)
    value = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "role"], name="one_threshold_per_role")]


class Comparison(models.Model):
    """That the tables of two documents were aligned."""

    a = models.ForeignKey(Document, models.CASCADE, related_name="+", db_index=False)
    b = models.ForeignKey(Document, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["a", "b"], name="one_comparison_per_pair")]


class TableMatch(models.Model):
    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="matches")
    a = models.ForeignKey(Item, models.CASCADE, related_name="+")
    b = models.ForeignKey(Item, models.CASCADE, related_name="+")
    similarity = models.FloatField()
    differing = models.PositiveIntegerField()  # cells
    differences = models.TextField()  # JSON: the first of them, as alignment.differences.Difference
