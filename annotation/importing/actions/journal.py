"""An import's own record. Kept with each lot, so even a killed import is logged and learned from."""

import msgspec
from django.db import transaction
from django.utils import timezone

from annotation.common.actions.projects import mark_stale
from annotation.formats.base.report import Report
from annotation.models.documents import Import
from annotation.models.projects import Event, Member

UNFINISHED = " The import had not ended by then."


def begin(actor: Member, names: list[str]) -> Import:
    title = f"Import {names[0] if names else 'nothing'}" + (
        f" and {len(names) - 1:,} more" if names[1:] else ""
    )
    return Import.objects.create(project=actor.project, author_id=actor.user_id, title=title)


class Journal:
    def __init__(self, actor: Member, record: Import, batch_name: str, report: Report) -> None:
        self.actor, self.record, self.batch_name, self.report = actor, record, batch_name, report
        self.event = Event(project=actor.project, actor_id=actor.user_id)

    def note(self, ending: str = UNFINISHED) -> None:
        """Call it in the transaction that wrote what the report tells."""
        project = self.actor.project
        Import.objects.filter(id=self.record.id).update(written=timezone.now())
        if self.report.changed:
            summary = self.report.summary(project.kind)
            self.event.text = f"Imported files into the batch “{self.batch_name}”. {summary}{ending}"
            self.event.save()
            mark_stale(project)

    @transaction.atomic
    def close(self) -> None:
        self.note(ending="")
        Import.objects.filter(id=self.record.id).update(report=msgspec.to_builtins(self.report))
