"""Token counts, kept so that the corpus statistics never read a table's cells."""

from django.db import models

from annotation.models.items import Item
from annotation.models.projects import Project


class TokenCount(models.Model):
    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="tokens")
    cells = models.PositiveIntegerField()  # that hold text
    in_cells = models.PositiveIntegerField()
    in_caption = models.PositiveIntegerField()


class TokenTotals(models.Model):
    """Over the tables that have a TokenCount: how many cells and captions there are of each length."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    cells = models.JSONField(default=dict)
    captions = models.JSONField(default=dict)
