from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

from annotation.models.projects import Project
from annotation.models.seen import Edited


class Batch(Edited, models.Model):
    class Order(models.TextChoices):
        MODEL = "model", "The model's order"
        PRINTED = "printed", "Patent by patent, as printed"

    EDITED = ("name", "priority", "due", "paused", "order")

    project = models.ForeignKey(Project, models.CASCADE, related_name="batches")
    name = models.CharField(max_length=200)
    priority = models.IntegerField(default=0)  # higher comes first
    due = models.DateField(null=True)
    paused = models.BooleanField(default=False)
    order = models.CharField(max_length=16, choices=Order, default=Order.MODEL)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_batch_per_name")]


class Import(models.Model):
    """One upload or run of the command."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="imports")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    title = models.TextField()
    created = models.DateTimeField(default=timezone.now)
    written = models.DateTimeField(null=True)  # when it last stored something
    report = models.JSONField(null=True)  # a formats.base.report.Report, once it has ended
    undone = models.CharField(max_length=16, blank=True)  # "removed" or "excluded"


class Restoration(models.Model):
    """An archive that is being restored into a project. What it has stored so far bears its id."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="restorations")
    seen = models.DateTimeField(null=True, default=timezone.now)  # null once it has been given up
    files = models.JSONField(default=list)  # names in the default storage

    @classmethod
    def abandoned(cls) -> models.QuerySet["Restoration"]:
        silent_since = timezone.now() - timedelta(seconds=4 * settings.JOB_SILENCE_SECONDS)
        return cls.objects.exclude(seen__gte=silent_since)


def alphabetical(field: str) -> models.Func:
    """A sort key that is short enough for PostgreSQL to index. With parameters, SQLite wouldn't match it."""
    return models.Func(
        field, template="LOWER(SUBSTR(%(expressions)s, 1, 100))", output_field=models.TextField()
    )


class Document(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="documents", db_index=False)
    batch = models.ForeignKey(Batch, models.PROTECT, related_name="documents")
    name = models.TextField()
    kind = models.TextField(blank=True)
    title = models.TextField(blank=True)
    date = models.TextField(blank=True)
    language = models.TextField(blank=True)
    ipc = models.TextField(blank=True)  # "C07D 271/113; A61K 31/4245"
    applicant = models.TextField(blank=True)  # several are parted by "; "
    application = models.TextField(blank=True)
    priorities = models.JSONField(default=list)
    family = models.TextField()
    digest = models.CharField(max_length=32, blank=True)  # of its items' text: tells files of one name apart
    pdf = models.TextField(blank=True)  # a name in the default storage

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_document_per_name")]
        indexes = [
            models.Index(fields=["project", "id"], name="documents_as_imported"),
            models.Index(fields=["project", "date", "id"], name="documents_by_date"),
            models.Index("project", alphabetical("title"), "id", name="documents_by_title"),
            models.Index("project", alphabetical("applicant"), "id", name="documents_by_applicant"),
        ]


class Filing(models.Model):
    """The key of a patent's application or of one of its priorities. Patents that share one are a family."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="filings")
    key = models.TextField(db_index=True)


class DocumentText(models.Model):
    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="text")
    json = models.TextField()  # a list of formats.document.Passage


class Correction(models.Model):
    """Another version of a patent, which waits for a manager to take or drop it."""

    document = models.OneToOneField(Document, models.CASCADE, related_name="correction")
    imported_by = models.ForeignKey(Import, models.SET_NULL, null=True, related_name="corrections")
    differences = models.JSONField()  # sentences
    json = models.TextField()  # an importing.actions.preparing.NewDocument


def image_path(project_id: int, digest: str) -> str:
    """Where a table's image lies in the default storage."""
    return f"projects/{project_id}/images/{digest}"
