from django.conf import settings
from django.db import models
from django.utils import timezone

from annotation.models.items import Item


class RecordReview(models.Model):
    """A table's history as a source of records: a row each time that its series is corrected or confirmed.

    Records are not stored. They follow from the table and the latest correction.
    """

    item = models.ForeignKey(Item, models.CASCADE, related_name="record_reviews")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    correction = models.TextField()  # a modelling.records.proposal.Correction
    confirmed = models.CharField(max_length=32, blank=True)  # the digest of the records that were confirmed
    note = models.TextField()  # what changed, in words
    created = models.DateTimeField(default=timezone.now)
