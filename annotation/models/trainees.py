from django.db import models

from annotation.models.items import Item
from annotation.models.projects import Member


class Exercise(models.Model):
    """A gold item that trainees label."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="exercise")
    explanation = models.TextField(blank=True)


class Attempt(models.Model):
    """A trainee's first answer to an exercise, and the gold that they were then shown."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="attempts", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="attempts")
    labels = models.BigIntegerField()
    gold = models.BigIntegerField()
    scheme_version = models.PositiveIntegerField(null=True)  # release 0.1.0 didn't record it

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "item"], name="one_attempt_per_exercise")]
