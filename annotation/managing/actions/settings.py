from django.db import transaction
from msgspec import UNSET, Struct, UnsetType

from annotation.common.actions.changes import apply_change, check_row, lock_project
from annotation.labelling.actions.final_answers import keep_seen_final
from annotation.models.projects import Member


class SettingsChange(Struct):
    """A field that is left out stays as it is."""

    name: str | UnsetType = UNSET
    lease_minutes: int | UnsetType = UNSET
    self_harmonization: bool | UnsetType = UNSET


@transaction.atomic
def change_settings(actor: Member, change: SettingsChange, seen: str | None = None) -> None:
    project = lock_project(actor.project)
    check_row(project, seen)
    if change.self_harmonization is False and project.self_harmonization:
        for member in project.members.all():
            keep_seen_final(member)
    apply_change(actor, project, change, "the project")
