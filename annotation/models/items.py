import msgspec
from django.conf import settings
from django.db import models
from django.db.models.lookups import GreaterThan

from annotation.models.documents import Document, Import
from annotation.models.projects import Project
from modelling.core.content import Content


class Status(models.TextChoices):
    HELD = "held", "Waiting for its image"
    OPEN = "open", "Awaiting labels"
    DISPUTED = "disputed", "Awaiting a decision"
    GOLD = "gold", "Gold"
    EXCLUDED = "excluded", "Excluded"


class Origin(models.TextChoices):
    AGREED = "agreed"
    HARMONIZED = "harmonized"
    IMPORTED = "imported"
    ALIGNED = "aligned"
    CONFIRMED = "confirmed"
    ACCEPTED = "accepted"


MODEL_ORIGINS = (Origin.CONFIRMED, Origin.ACCEPTED)  # it had a hand in these, so nothing is scored on them
SCORED_ORIGINS = (Origin.AGREED, Origin.HARMONIZED, Origin.IMPORTED, Origin.ALIGNED)
TRAINED_ORIGINS = (*SCORED_ORIGINS, Origin.CONFIRMED)
DECIDED_ORIGINS = (Origin.HARMONIZED, Origin.IMPORTED, Origin.ALIGNED)  # no answer changes these
IS_DECIDED = models.Q(status=Status.EXCLUDED) | models.Q(gold_origin__in=DECIDED_ORIGINS)  # see Item.decided


def has_any(mask_field: str, bits: int) -> GreaterThan:
    """As a filter: whether a stored mask holds one of these bits."""
    return GreaterThan(models.F(mask_field).bitand(bits), 0)


class Item(models.Model):
    """The small, often filtered part of an item. Its outcome repeats that of its latest Gold row.

    A twin is identical to an earlier item. It has no assignments, and mirrors that item's outcome.
    """

    project = models.ForeignKey(Project, models.CASCADE, related_name="items")
    document = models.ForeignKey(Document, models.CASCADE, related_name="items")
    imported_by = models.ForeignKey(Import, models.SET_NULL, null=True, related_name="items")
    source_id = models.TextField()
    label = models.TextField(blank=True)  # as printed: "TABLE 2"
    rows = models.PositiveIntegerField(default=0)
    columns = models.PositiveIntegerField(default=0)
    fingerprint = models.CharField(max_length=32, blank=True)
    twin_of = models.ForeignKey("self", models.CASCADE, null=True, related_name="twins")
    series = models.PositiveIntegerField(null=True)  # its number within the document; null if it is in none
    evaluation = models.BooleanField(default=False)
    corrected = models.BooleanField(default=False)  # so an answer counts only from whoever holds its lease

    status = models.CharField(max_length=16, choices=Status, default=Status.OPEN)
    gold = models.BigIntegerField(null=True)
    gold_origin = models.CharField(max_length=16, choices=Origin, blank=True)
    gold_version = models.PositiveIntegerField(null=True)
    spot_check = models.BooleanField(default=False)  # agreed gold that a harmonizer has yet to look over

    class Meta:
        indexes = [
            models.Index(fields=["project", "status", "id"], name="items_by_status"),
            models.Index(fields=["project"], condition=models.Q(evaluation=True), name="evaluation_set"),
            models.Index(fields=["project", "fingerprint", "twin_of"], name="originals_by_fingerprint"),
            # Or SQLite, asked for a document's items within a project, reads the whole project's.
            models.Index(fields=["document", "project"], name="items_of_document"),
            models.Index(
                fields=["document", "series"],
                condition=models.Q(series__isnull=False),
                name="series_of_document",
            ),
        ]

    @property
    def decided(self) -> bool:
        """Whether answers can no longer change the outcome."""
        return self.status == Status.EXCLUDED or self.gold_origin in DECIDED_ORIGINS


class ItemContent(models.Model):
    """Kept apart from Item, so that counting and filtering never read a table's cells."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="content")
    json = models.TextField()


decode_content = msgspec.json.Decoder(Content).decode


class Gold(models.Model):
    """An item's history: a row for each decision, and for each time that gold came or went."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="history")
    status = models.CharField(max_length=16, choices=Status, default=Status.GOLD)
    labels = models.BigIntegerField(null=True)
    origin = models.CharField(max_length=16, choices=Origin, blank=True)
    scheme_version = models.PositiveIntegerField()
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    reason = models.TextField(blank=True)
    self_harmonized = models.BooleanField(default=False)
    spot_check = models.BooleanField(default=False)  # this decision was a spot check's
    returned = models.BooleanField(default=False)  # to the groups, by a harmonizer
    # The return or exclusion that was taken back. The rest of this row repeats what stood before it.
    undoes = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
