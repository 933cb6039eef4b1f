import uuid

from django.conf import settings
from django.db import models

from annotation.models.items import Item
from annotation.models.projects import Project


class ModelVersion(models.Model):
    """A trained model. The one in use is the last promoted or, with none, the latest automatic one."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="model_versions")
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=50)  # in the registry of classifiers, unless imported
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    automatic = models.BooleanField()
    imported = models.BooleanField(default=False)  # it has predictions in place of a file
    settings = models.JSONField(default=dict)
    label_ids = models.JSONField()  # the scheme's, one per column
    trained_on = models.PositiveIntegerField()
    training_digest = models.CharField(max_length=32)
    key = models.UUIDField(default=uuid.uuid4)
    size = models.PositiveBigIntegerField(default=0)
    quality = models.JSONField(null=True)  # a `modelling.scoring.quality.Quality`
    evaluation_digest = models.CharField(max_length=32, blank=True)
    promoted = models.DateTimeField(null=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_model_per_number")]

    @property
    def file(self) -> str:
        return f"projects/{self.project_id}/models/{self.key}.npz"

    @property
    def source(self) -> str:
        """What its suggestions are signed with."""
        return f"{self.name}, version {self.number}"


class ImportedPrediction(models.Model):
    """What a model that ran elsewhere said of an item."""

    version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="predictions", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="+")
    labels = models.BigIntegerField()
    confidence = models.FloatField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "item"], name="one_prediction_per_item")]
