"""Every change to a scheme makes a new version."""

from collections.abc import Callable
from itertools import takewhile

import msgspec
from django.db import transaction
from django.db.models import Q
from msgspec.structs import replace

from annotation.common.actions.changes import lock_project, stale
from annotation.common.actions.events import log
from annotation.common.actions.projects import mark_stale
from annotation.common.actions.scheme_lock import lock_scheme
from annotation.managing.actions.reworking import Resettle, Rework, rework
from annotation.models.items import Origin, Status, has_any
from annotation.models.projects import Member, Project
from annotation.models.suggestions import Suggestion
from annotation.models.work import Assignment
from modelling.core import scheme_edits
from modelling.core.scheme import Scheme


def revise_scheme(actor: Member, edit: Callable[[Scheme], Scheme], seen: str | None = None) -> Scheme:
    """`seen` is the number of the version that the author saw."""
    with transaction.atomic():
        lock_scheme(actor.project)
        project = lock_project(actor.project)
        old = project.scheme
        if seen not in (None, str(old.version)):
            raise stale(_changes_since(project, seen))
        new = edit(old)
        if new == old:
            return old
        scheme_edits.check(new)
        retired = {label.id for label in old.labels if label.retired}
        restored = [label for label in new.active if label.id in retired]
        if restored:
            new = scheme_edits.with_gaps(new, [v.scheme for v in project.scheme_versions.order_by("number")])
        version = old.version + 1
        new = replace(new, version=version)
        project.scheme_definition = definition = msgspec.json.encode(new).decode()
        project.save(update_fields=["scheme_definition"])
        note = scheme_edits.describe(old, new)
        project.scheme_versions.create(number=version, definition=definition, note=note)
        log(actor, f"Scheme version {version}: {note}")
        mark_stale(project)
        if _rules(old) != _rules(new):
            _resettle(actor, project, sum(new.stored_as(label) for label in restored))
    return new


def _rules(scheme: Scheme) -> object:
    return [
        (label.id, label.merged_into) for label in scheme.labels if label not in scheme.active
    ], scheme.exclusive


def _changes_since(project: Project, seen: str | None) -> str:
    latest = project.scheme_versions.order_by("-number").defer("definition")[:5]
    since = takewhile(lambda version: str(version.number) != seen, latest)
    return " ".join(f"Version {version.number}: {version.note}" for version in reversed(list(since)))


def _resettle(actor: Member, project: Project, restored_bits: int) -> None:
    """Disagreements may have vanished or come back, and gold may no longer be a valid answer."""
    scheme = project.scheme
    suggestions = Suggestion.objects.filter(item__project=project)
    proposed = suggestions.values_list("labels", flat=True).distinct()
    suggestions.filter(labels__in=[mask for mask in proposed if not scheme.allows(mask)]).delete()

    masks = project.items.values_list("gold", flat=True).distinct()
    touched = Q(status=Status.DISPUTED) | Q(gold__in=[m for m in masks if m and not scheme.allows(m)])
    if restored_bits:
        chose = Assignment.objects.filter(has_any("labels", restored_bits), group__project=project)
        touched |= Q(gold_origin=Origin.AGREED, id__in=chose.values("item"))
    items = project.items.filter(touched, twin_of=None).values_list("id", flat=True)
    work = Rework(Resettle(), sorted(items), required=True)
    rework(actor, work, f"Apply version {scheme.version} of the scheme")
