from django.conf import settings
from django.db import models
from django.utils import timezone

from annotation.models.items import Item


class Revision(models.Model):
    """The history of a table's cells: a row for each change, with the table as it was before."""

    class Kind(models.TextChoices):
        REPLACED = "replaced"  # by another version of its file
        READ = "read"  # from its picture, or found to have no grid
        CORRECTED = "corrected"
        SPLIT = "split"
        JOINED = "joined"  # it got another table's rows
        ABSORBED = "absorbed"  # its rows went to another table
        MADE = "made"  # split off, or marked on a page

    BY_MACHINE = (Kind.REPLACED, Kind.READ)

    item = models.ForeignKey(Item, models.CASCADE, related_name="revisions")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    kind = models.CharField(max_length=16, choices=Kind)
    note = models.TextField()  # what changed, in words
    before = models.TextField(blank=True)  # as in ItemContent; empty if the cells stayed, or were not there
    created = models.DateTimeField(default=timezone.now)
