from django.db import models

from annotation.models.items import Item
from annotation.models.projects import Project


class Learning(models.Model):
    """How a project spends its experts, and how far its model has come."""

    class Strategy(models.TextChoices):
        COVERAGE = "coverage", "Cover what is unexplored and uncertain"
        MARGIN = "margin", "Closest call first"
        ENTROPY = "entropy", "Highest entropy first"
        RANDOM = "random", "At random"

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    strategy = models.CharField(max_length=16, choices=Strategy, default=Strategy.COVERAGE)
    error_limit = models.FloatField(default=0.03)
    confidence = models.FloatField(default=0.95)
    audit_wanted = models.BooleanField(default=False)  # a manager doesn't want to wait for a ready lot

    outlook = models.JSONField(null=True)  # a queries.candidates.Outlook
    trained_on = models.PositiveIntegerField(default=0)
    reviewed_on = models.PositiveIntegerField(default=0)
    reviewed = models.DateTimeField(null=True)
    curve = models.JSONField(default=list)  # of stopping.Point
    evaluated = models.PositiveIntegerField(default=0)  # how many items the curve was scored on
    unfamiliar = models.JSONField(null=True)  # a `Quality`, on families that the model saw nothing of

    # See learning.actions.pacing.
    last_annotation = models.BigIntegerField(default=0)
    last_outcome = models.BigIntegerField(default=0)
    answers_since_fit = models.PositiveIntegerField(default=0)
    answers_since_full_run = models.PositiveIntegerField(default=0)
    catch_up = models.DateTimeField(null=True)  # when to learn from them all the same

    @property
    def reviewed_by_first_release(self) -> bool:
        """Every later review notes `unfamiliar`."""
        return self.reviewed is not None and self.unfamiliar is None


class CachedFeatures(models.Model):
    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="+")
    recipe = models.CharField(max_length=32)  # a digest of the features' version and the cue words
    hits = models.BinaryField()
    features = models.BinaryField()


class Suspect(models.Model):
    """Gold that may be wrong. It counts only while the item still has this gold."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="suspect")
    gold = models.BigIntegerField()
    predicted = models.BigIntegerField()
    score = models.FloatField()
    rival = models.ForeignKey(
        Item, models.SET_NULL, null=True, related_name="+"
    )  # near-identical, other gold
    kept = models.BooleanField(default=False)  # a harmonizer has looked, and the gold is right


class Acceptance(models.Model):
    """A frozen lot of the model's labels, and its audit."""

    class State(models.TextChoices):
        FREEZING = "freezing"
        AUDITING = "auditing"
        CERTIFIED = "certified"
        FAILED = "failed"
        REVOKED = "revoked"

    ENDED = (State.FAILED, State.REVOKED)

    project = models.ForeignKey(Project, models.CASCADE, related_name="acceptances")
    state = models.CharField(max_length=16, choices=State, default=State.FREEZING)
    applied = models.BooleanField(default=False)  # the items are as the state says
    error_limit = models.FloatField()
    confidence = models.FloatField()
    plan = models.JSONField()  # see learning.bounds
    scheme_version = models.PositiveIntegerField()
    size = models.PositiveIntegerField()
    drawn = models.PositiveIntegerField(default=0)  # the candidates before this position are audits
    certified_after = models.PositiveIntegerField(null=True)  # audits
    created = models.DateTimeField(auto_now_add=True)
    certified = models.DateTimeField(null=True)
    ended = models.DateTimeField(null=True)


class Candidate(models.Model):
    acceptance = models.ForeignKey(Acceptance, models.CASCADE, related_name="candidates", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="candidacies")
    position = models.PositiveIntegerField()  # in a random order, fixed before any audit
    labels = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["acceptance", "position"], name="one_per_position")]
