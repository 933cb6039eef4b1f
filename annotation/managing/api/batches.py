from msgspec import Struct

from annotation.common.api.routing import endpoint
from annotation.managing.actions import batches
from annotation.models.projects import Member, Role
from annotation.reports.queries.dashboard import BatchProgress, batch_progress


class AddedBatch(Struct):
    id: int


@endpoint("GET", "batches/", Role.MANAGER)
def list_batches(member: Member) -> list[BatchProgress]:
    """The batches with their progress, highest priority first."""
    return batch_progress(member)


@endpoint("POST", "batches/", Role.MANAGER, status=201)
def add_batch(member: Member, body: batches.NewBatch) -> AddedBatch:
    """Add an empty batch, to import or move documents into."""
    return AddedBatch(batches.add_batch(member, body).id)


@endpoint("PATCH", "batches/<int:batch>/", Role.MANAGER)
def change_batch(member: Member, batch: int, body: batches.BatchChange) -> None:
    """Change a batch's name, priority, due date, pause or order. The queue follows."""
    batches.change_batch(member, batch, body)


@endpoint("DELETE", "batches/<int:batch>/", Role.MANAGER)
def remove_batch(member: Member, batch: int) -> None:
    """Remove an empty batch."""
    batches.remove_batch(member, batch)
