from django.db import models

from annotation.models.items import Item

FIRST_DAY, CUE_WORDS, NEAR_MATCH = "first-day model", "cue words", "near match"
NO_VOTE = (FIRST_DAY, CUE_WORDS, NEAR_MATCH)  # sources that never stand in for an expert


class Suggestion(models.Model):
    """The model's latest view of an item. Those who make gold that tests the model never see it."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="suggestion")
    labels = models.BigIntegerField()
    confidence = models.FloatField()
    source = models.CharField(max_length=50)  # one of NO_VOTE, or a model's name
    # These two are filled in only as the item nears the head of a queue.
    cells = models.JSONField(default=list)  # the [row, column] pairs that drove it; row -1 is the caption
    neighbours = models.JSONField(default=list)  # ids of the most similar gold items, nearest first
