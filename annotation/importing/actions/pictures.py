"""Asking for the cells of stored tables that are only pictures."""

from annotation.common.actions.jobs import start_once
from annotation.models.jobs import Job, Queue
from annotation.models.projects import Member


def start_reading(actor: Member) -> Job:
    return start_once(actor, "read_pictures", Queue.FILES, "Read tables that are only pictures")
