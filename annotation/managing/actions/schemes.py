"""Every change to a scheme makes a new version."""

from collections.abc import Callable

import msgspec
from django.db import transaction
from django.db.models import Q
from msgspec.structs import replace

from annotation.common.actions.changes import lock_project
from annotation.common.actions.events import log
from annotation.common.actions.projects import mark_stale
from annotation.common.actions.scheme_lock import lock_scheme
from annotation.managing.actions.reworking import Resettle, Rework, rework
from annotation.models.items import Origin, Status, has_any
from annotation.models.projects import Member, Project
from annotation.models.suggestions import Suggestion
from annotation.models.work import Assignment
from modelling.core import scheme_edits
from modelling.core.scheme import Label, Scheme


def revise_scheme(actor: Member, edit: Callable[[Scheme], Scheme]) -> Scheme:
    with transaction.atomic():
        lock_scheme(actor.project)
        project = lock_project(actor.project)
        old = project.scheme
        new = edit(old)
        if new == old:
            return old
        scheme_edits.check(new)
        retired = {label.id for label in old.labels if label.retired}
        restored = [label for label in new.active if label.id in retired]
        # What was answered while a label was retired says nothing about it.
        missed = [label for label in restored if _answered_without(project, label)]
        version = old.version + 1
        labels = tuple(replace(label, since=version) if label in missed else label for label in new.labels)
        new = replace(new, labels=labels, version=version)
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


def _answered_without(project: Project, label: Label) -> bool:
    versions = project.scheme_versions.order_by("-number")
    offered = next(v.number for v in versions if any(other.id == label.id for other in v.scheme.active))
    return (
        Assignment.objects.filter(group__project=project, scheme_version__gt=offered).exists()
        or project.items.filter(gold_version__gt=offered).exists()
    )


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
