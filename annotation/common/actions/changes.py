from typing import Any

from django.db.models import Model, QuerySet
from msgspec import UNSET, Struct
from msgspec.structs import asdict

from annotation.common.actions.events import log
from annotation.common.errors import ConflictError
from annotation.models.documents import Batch
from annotation.models.projects import Group, Member, Project


def lock_project(project: Project) -> Project:
    """The project as it now is. Lock it before any item."""
    return Project.objects.select_for_update(no_key=True).get(id=project.id)


def claim_name(actor: Member, others: QuerySet[Any], name: str) -> str:
    """The name without outer spaces, unless one of `others` has it. It stays free for this transaction."""
    lock_project(actor.project)
    name = name.strip()
    if name.casefold() in (other.casefold() for other in others.values_list("name", flat=True)):
        raise ConflictError(f"There already is a {others.model._meta.verbose_name} named “{name}”.")
    return name


def check_seen(seen: str | None, current: str, now: str) -> None:
    """Refuse a write to what is no longer as its author saw it. Hold its lock. Programs may omit `seen`."""
    if seen is not None and seen != current:
        raise stale(now)


def stale(now: str) -> ConflictError:
    return ConflictError(f"Nothing was saved: this has changed since you opened it. {now}")


def check_row(row: Batch | Group | Project, seen: str | None) -> None:
    values = (f"{_name(field)} {_word(getattr(row, field))}" for field in row.EDITED)
    check_seen(seen, row.seen, f"Now: {', '.join(values)}.")


def apply_change(actor: Member, row: Model, change: Struct, what: str) -> None:
    """Save and log those fields of `change` that are set and differ from the row's."""
    given = {field: v.strip() if isinstance(v, str) else v for field, v in asdict(change).items()}
    new = {field: value for field, value in given.items() if value not in (UNSET, getattr(row, field))}
    if new:
        told = (f"{_name(f)} from {_word(getattr(row, f))} to {_word(v)}" for f, v in new.items())
        log(actor, f"Changed {what}: {', '.join(told)}.")
        for field, value in new.items():
            setattr(row, field, value)
        row.save(update_fields=new)


def _name(field: str) -> str:
    return field.replace("_", " ")


def _word(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else f"“{value}”" if isinstance(value, str) else str(value)
