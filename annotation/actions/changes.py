from django.db.models import Model
from msgspec import UNSET, Struct
from msgspec.structs import asdict

from annotation.actions.events import log
from annotation.models.projects import Member


def apply_change(actor: Member, row: Model, change: Struct, what: str) -> set[str]:
    """Save and log those fields of `change` that are set and differ from the row's; returns their names."""
    given = {field: v.strip() if isinstance(v, str) else v for field, v in asdict(change).items()}
    new = {field: value for field, value in given.items() if value not in (UNSET, getattr(row, field))}
    if new:
        told = (f"{f.replace('_', ' ')} from {_word(getattr(row, f))} to {_word(v)}" for f, v in new.items())
        log(actor, f"Changed {what}: {', '.join(told)}.")
        vars(row).update(new)
        row.save(update_fields=new)
    return set(new)


def _word(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else f"“{value}”" if isinstance(value, str) else str(value)
