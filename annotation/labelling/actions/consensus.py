"""What the groups' answers make of an item, under the project's policy."""

from collections.abc import Sequence

from annotation.labelling.actions.assignments import ask
from annotation.labelling.actions.outcomes import record_outcome
from annotation.models.items import Gold, Item, Origin, Status
from annotation.models.projects import Project
from annotation.models.suggestions import NO_VOTE, Suggestion
from annotation.models.work import Assignment
from modelling.core.scheme import Scheme
from modelling.learning.confirming import confirms

State = Assignment.State


def settle(project: Project, item: Item, assignments: Sequence[Assignment]) -> None:
    """Bring a locked item in line with all its assignments, unless it has been decided."""
    if item.decided:
        return
    scheme = project.scheme
    by_model = item.gold_origin in (Origin.CONFIRMED, Origin.ACCEPTED)
    if by_model:
        answers = {scheme.current(a.labels or 0) for a in assignments if a.state == State.ANSWERED}
        basis = {scheme.current(item.gold or 0)} if item.gold_origin == Origin.CONFIRMED else set()
        if answers == basis and scheme.allows(item.gold or 0):
            return
    if by_model or any(a.state == State.DROPPED for a in assignments):  # what spared a group is gone
        ask(project, [item.id])
        assignments = list(item.assignments.all())

    outcome = _outcome(scheme, assignments)
    if outcome.status == Status.OPEN:
        if item.gold_origin == Origin.ACCEPTED and scheme.allows(item.gold or 0):
            return  # it stands until its audit is complete
        outcome = _confirm(project, item, assignments) or outcome
    relabelled = outcome.labels is not None and outcome.scheme_version != item.gold_version
    if relabelled or (outcome.status, outcome.labels, outcome.origin) != (
        item.status,
        item.gold,
        item.gold_origin,
    ):
        record_outcome(project, item, outcome)


def _outcome(scheme: Scheme, asked: Sequence[Assignment]) -> Gold:
    if not asked or any(a.state != State.ANSWERED for a in asked):
        return Gold(status=Status.OPEN, scheme_version=scheme.version)
    labels, *others = {scheme.current(a.labels or 0) for a in asked}
    if others or not scheme.allows(labels):
        return Gold(status=Status.DISPUTED, scheme_version=scheme.version)
    version = min(a.scheme_version or scheme.version for a in asked)
    return Gold(labels=labels, origin=Origin.AGREED, scheme_version=version)


def _confirm(project: Project, item: Item, assignments: Sequence[Assignment]) -> Gold | None:
    """Let the model second the only answer, if nobody else has begun and the item never had an outcome."""
    begun = [a for a in assignments if a.state != State.QUEUED]
    if project.policy != Project.Policy.SECOND_ANNOTATOR or item.evaluation or len(begun) != 1:
        return None
    first, scheme = begun[0], project.scheme
    labels = scheme.current(first.labels or 0)
    vote = Suggestion.objects.filter(item=item).exclude(source__in=NO_VOTE).first()
    if not (
        vote and scheme.allows(labels) and confirms(labels, scheme.current(vote.labels), vote.confidence)
    ):
        return None
    if first.annotations.filter(shown=True).exists() or item.history.exists():
        return None
    return Gold(labels=labels, origin=Origin.CONFIRMED, scheme_version=first.scheme_version or scheme.version)
