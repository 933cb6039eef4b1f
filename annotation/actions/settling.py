"""What the groups' answers make of an item."""

from collections.abc import Sequence

from annotation.actions.outcomes import record_outcome
from annotation.models.items import Gold, Item, Origin, Status
from annotation.models.projects import Project
from annotation.models.work import Assignment
from modelling.scheme import Scheme


def settle(project: Project, item: Item, assignments: Sequence[Assignment]) -> None:
    """Bring a locked item in line with all its assignments, unless it has been decided."""
    if item.decided:
        return
    outcome = _outcome(project.scheme, [a for a in assignments if a.state != Assignment.State.DROPPED])
    if (outcome.status, outcome.labels, outcome.origin) != (item.status, item.gold, item.gold_origin):
        record_outcome(project, item, outcome)


def _outcome(scheme: Scheme, asked: Sequence[Assignment]) -> Gold:
    if not asked or any(a.state != Assignment.State.ANSWERED for a in asked):
        return Gold(status=Status.OPEN, scheme_version=scheme.version)
    labels, *others = {scheme.current(a.labels or 0) for a in asked}
    if others or not labels:
        return Gold(status=Status.DISPUTED, scheme_version=scheme.version)
    version = min(a.scheme_version or scheme.version for a in asked)
    return Gold(labels=labels, origin=Origin.AGREED, scheme_version=version)
