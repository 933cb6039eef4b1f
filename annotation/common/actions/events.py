from msgspec import Struct

from annotation.models.projects import Event, Member
from modelling.core.wording import counted

COUNT = "{count}"


def log(actor: Member, text: str) -> Event:
    """Add to the audit log. Call it in the transaction that makes the change."""
    return Event.objects.create(project=actor.project, actor_id=actor.user_id, text=text)


class CountingEntry(Struct):
    """A line of the log for work that is done in steps. It is true wherever the work stops."""

    event: int
    text: str  # COUNT stands for "3 tables"
    noun: str

    @classmethod
    def begin(cls, actor: Member, text: str, noun: str) -> "CountingEntry":
        return cls(log(actor, text.replace(COUNT, counted(0, noun))).id, text, noun)

    def add(self, count: int) -> None:
        """Call it in the step's transaction."""
        event = Event.objects.select_for_update().get(id=self.event)
        event.count += count
        event.text = self.text.replace(COUNT, counted(event.count, self.noun))
        event.save(update_fields=["count", "text"])
