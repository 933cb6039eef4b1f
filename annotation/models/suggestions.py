from django.db import models

from annotation.models.items import Item


class Suggestion(models.Model):
    """The model's latest view of an item, replaced on each run."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="suggestion")
    labels = models.BigIntegerField()
    confidence = models.FloatField()
    source = models.CharField(max_length=50)  # "cue words", a model's name, "near match"
    cells = models.JSONField(default=list)  # the [row, column] pairs that drove it
    neighbours = models.JSONField(default=list)  # ids of the most similar gold items, nearest first
