from django.conf import settings
from django.db import models

from annotation.models.projects import Member, Project


class Queue(models.TextChoices):
    """Each has its own worker, so that slow work never holds up quicker work."""

    QUICK = "quick"
    FILES = "files"
    TRAINING = "training"


class Job(models.Model):
    """Work for a worker. The row is the truth; Celery only delivers its id."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    ACTIVE = (State.WAITING, State.RUNNING)
    MAX_FAILURES = 3

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=32)
    title = models.TextField()
    queue = models.CharField(max_length=16, choices=Queue)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    arguments = models.JSONField(default=dict)
    state = models.CharField(max_length=16, choices=State, default=State.WAITING, db_index=True)
    progress = models.FloatField(default=0)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    attempts = models.PositiveIntegerField(default=0)
    failures = models.PositiveIntegerField(default=0)  # attempts that a crash ended; a shutdown is none
    runner = models.CharField(max_length=32, blank=True)  # the process that took it last
    created = models.DateTimeField(auto_now_add=True)
    sent = models.DateTimeField(null=True)
    heartbeat = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True)

    def actor(self) -> Member:
        """Its author, with the standing that they have now."""
        return (
            self.project.members.get(user=self.author_id) if self.author_id else Member.operator(self.project)
        )


class WorkerSign(models.Model):
    """When a worker of this queue last showed that it is alive and can reach the broker."""

    queue = models.CharField(max_length=16, choices=Queue, primary_key=True)
    seen = models.DateTimeField()
