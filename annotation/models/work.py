from django.conf import settings
from django.db import models

from annotation.models.items import Gold, Item
from annotation.models.projects import Group


class CannotLabel(models.TextChoices):
    IMAGE_MISSING = "image-missing", "The image is missing"
    GARBLED = "garbled", "The text is garbled"
    NOT_A_TABLE = "not-a-table", "It is not a table"
    NOT_A_PARAGRAPH = "not-a-paragraph", "It is not a paragraph"

    @classmethod
    def offered(cls, kind: str) -> list[tuple[str, str]]:
        of_tables, of_paragraphs = (
            [cls.IMAGE_MISSING, cls.GARBLED, cls.NOT_A_TABLE],
            [cls.GARBLED, cls.NOT_A_PARAGRAPH],
        )
        return [(reason.value, reason.label) for reason in (of_tables if kind == "table" else of_paragraphs)]


class Answer(models.Model):
    labels = models.BigIntegerField(null=True)
    cannot_label = models.CharField(max_length=16, choices=CannotLabel, blank=True)
    scheme_version = models.PositiveIntegerField(null=True)

    class Meta:
        abstract = True


class Assignment(Answer):
    """One group's part in one item: its place in the queue, its lease, then the answer that counts.

    A lease is one annotator's hold on it, until it `expires`.
    """

    class State(models.TextChoices):
        QUEUED = "queued"
        LEASED = "leased"
        ANSWERED = "answered"
        DROPPED = "dropped"  # this group is not asked

    class Lane(models.IntegerChoices):
        """In the order served."""

        AUDIT = 1
        MODEL = 2
        PRINTED = 3
        FROZEN = 4  # the model's label awaits the verdict of an audit

    UNANSWERED = (State.QUEUED, State.LEASED)
    QUEUE_ORDER = ("-priority", "-awaited", "lane", "place", "-ranked", "rank", "item_id")

    item = models.ForeignKey(Item, models.CASCADE, related_name="assignments", db_index=False)
    group = models.ForeignKey(Group, models.CASCADE, related_name="assignments", db_index=False)
    state = models.CharField(max_length=16, choices=State, default=State.QUEUED)
    # The terms, which labelling.queries.terms derives. They are stored so that the queue is one index.
    priority = models.IntegerField(default=0)
    paused = models.BooleanField(default=False)
    awaited = models.BooleanField(default=False)  # another group has answered
    lane = models.SmallIntegerField(choices=Lane, default=Lane.MODEL)
    place = models.BigIntegerField(default=0)  # within any lane but the model's
    unassisted = models.BooleanField(default=False)  # even in an assisted group
    # The order of the model's lane, which learning.actions.queue_order writes.
    ranked = models.BooleanField(default=False)
    rank = models.FloatField(default=0)

    annotator = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    expires = models.DateTimeField(null=True)
    answered = models.DateTimeField(null=True)
    final = models.BooleanField(default=False)  # its annotator may see the outcome, and so can't correct it

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "group"], name="one_assignment_per_group")]
        indexes = [
            models.Index(
                fields=[
                    "group",
                    "state",
                    "-priority",
                    "-awaited",
                    "lane",
                    "place",
                    "-ranked",
                    "rank",
                    "item",
                ],
                name="queue",
            ),
            models.Index(
                fields=["group", "state", "answered"],
                condition=models.Q(answered__isnull=False),
                name="answers_by_time",
            ),
        ]


class Handout(models.Model):
    """That a person was handed an item, and what the model then thought of it. It outlives the lease."""

    class Bar(models.TextChoices):
        WITHDRAWN = "withdrawn", "Your answer to this item was withdrawn, so it is for a colleague."
        SAW_ANSWERS = (
            "saw-answers",
            "You have seen the groups' answers to this item, so it is for a colleague.",
        )

    item = models.ForeignKey(Item, models.CASCADE, related_name="handouts", db_index=False)
    annotator = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", db_index=False)
    group = models.ForeignKey(Group, models.CASCADE, related_name="+", db_index=False)
    predicted = models.BigIntegerField(null=True)
    shown = models.BooleanField(default=False)  # whether they saw `predicted`
    skipped = models.BooleanField(default=False)  # by their own choice, which they may take back
    barred = models.CharField(max_length=16, choices=Bar, blank=True)  # until a new round
    comment = models.TextField(blank=True)  # given with a skip
    series = models.JSONField(default=list)  # the ids that they were offered to answer with it
    series_offered = models.DateTimeField(null=True)

    class Meta:
        # So a person who changes groups never labels an item twice.
        constraints = [models.UniqueConstraint(fields=["item", "annotator"], name="one_handout_per_person")]


class Annotation(Answer):
    """A revision of an assignment. Rows are only ever added."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="annotations", db_index=False)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    key = models.UUIDField(null=True)
    comment = models.TextField(blank=True)
    seconds = models.FloatField(null=True)
    predicted = models.BigIntegerField(null=True)
    shown = models.BooleanField(default=False)
    # On each answer that was given for several tables of a series at once: the one that was handed out.
    given_with = models.ForeignKey(Item, models.SET_NULL, null=True, related_name="+", db_index=False)
    refusal = models.TextField(blank=True)  # why it was kept without counting
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key", "author"], name="one_annotation_per_key")]
        indexes = [
            models.Index(fields=["assignment", "author"], name="annotations_by_assignment"),
            models.Index(
                fields=["given_with"],
                condition=models.Q(given_with__isnull=False),
                name="annotations_of_series",
            ),
        ]


class VoidedAnswer(models.Model):
    """An answer that counted until a harmonizer returned its item, and will again if that is undone."""

    decision = models.ForeignKey(Gold, models.CASCADE, related_name="voided")
    annotation = models.ForeignKey(Annotation, models.CASCADE, related_name="+")
