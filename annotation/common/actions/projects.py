from itertools import count

import msgspec
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.utils.text import slugify

from annotation.common.actions.events import log
from annotation.common.errors import ConflictError
from annotation.models.projects import Group, Member, Project, SchemeVersion
from modelling.core.errors import UserError
from modelling.core.scheme import Kind, Scheme, default_scheme


@transaction.atomic
def create_project(
    name: str,
    *,
    slug: str = "",
    manager: User | None = None,
    kind: Kind = "table",
    groups: tuple[str, ...] = ("A", "B"),
    scheme: Scheme | None = None,
) -> Project:
    """Only the last group is assisted: groups that see the same suggestion are not independent."""
    slug = slug or _address_for(name)
    if slug != slugify(slug) or len(slug) > 50:
        raise UserError(f"{slug!r} can't be a project's address: use up to 50 of a-z, 0-9 and -.")
    if not groups or len({group.casefold() for group in groups}) < len(groups):
        raise UserError("A project needs at least one group, and each group a name of its own.")
    scheme = scheme or default_scheme(kind)
    definition = msgspec.json.encode(scheme).decode()
    project, created = Project.objects.get_or_create(
        slug=slug, defaults={"name": name, "kind": kind, "scheme_definition": definition}
    )
    if not created:
        named = f" named “{name}”" if project.name.casefold() == name.casefold() else ""
        raise ConflictError(f"There already is a project{named} at the address {slug!r}.")
    SchemeVersion.objects.create(project=project, number=scheme.version, definition=definition)
    Group.objects.bulk_create(Group(project=project, name=g, assisted=g == groups[-1]) for g in groups)
    founder = Member(project=project, user_id=manager.pk if manager else None, manages=True)
    if manager:
        founder.save()
    log(founder, "Created the project.")
    return project


def _address_for(name: str) -> str:
    """Addresses keep only Latin letters and digits, so different names can give the same one."""
    stem = slugify(name)[:50].strip("-_") or "project"
    for number in count(1):
        slug = stem if number == 1 else f"{stem[:44]}-{number}"
        holder = Project.objects.filter(slug=slug).first()
        if holder is None or holder.name.casefold() == name.casefold():
            break
    return slug


def mark_stale(project: Project, *, only_answers: bool = False) -> None:
    """Have the worker learn and rank again. For answers and gold, it may wait until there are more."""
    flags = {"stale": True} if only_answers else {"stale": True, "outdated": True}
    fresh = Project.objects.filter(id=project.id).exclude(**flags)
    if connection.features.has_select_for_update and connection.in_atomic_block:
        # Whoever holds the project's row may be waiting for our item, so we wait for it only afterwards.
        # That also tells a worker which has begun to learn before our change could be seen.
        transaction.on_commit(lambda: mark_stale(project, only_answers=only_answers), robust=True)
        fresh = fresh.filter(id__in=fresh.select_for_update(no_key=True, skip_locked=True))
    fresh.update(**flags)


@transaction.atomic
def set_archived(actor: Member, archived: bool) -> None:
    if Project.objects.filter(id=actor.project_id, archived=not archived).update(archived=archived):
        log(actor, "Archived the project." if archived else "Restored the project.")
