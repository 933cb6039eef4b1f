"""What the groups' answers make of an item, under the project's policy."""

from collections.abc import Sequence

from annotation.common.actions.projects import mark_stale
from annotation.labelling.actions.assignments import follow_answers
from annotation.labelling.actions.outcomes import record_outcome
from annotation.models.items import MODEL_ORIGINS, Gold, Item, Origin, Status
from annotation.models.projects import Project
from annotation.models.suggestions import NO_VOTE, Suggestion
from annotation.models.work import Assignment
from modelling.core.scheme import Scheme
from modelling.learning.rules import SURE, confirms

State = Assignment.State


def settle(project: Project, item: Item, assignments: Sequence[Assignment]) -> None:
    """Bring a locked item, and its places in the queue, in line with all its assignments."""
    outcome = _due(project, item, assignments)
    if outcome and _differs(outcome, item):
        record_outcome(project, item, outcome)
    else:
        follow_answers(project, item.id, assignments)
        mark_stale(project, only_answers=True)  # as a change does, or the worker's activity would tell of one


def _due(project: Project, item: Item, assignments: Sequence[Assignment]) -> Gold | None:
    """None where answers leave the item as it is."""
    if item.decided:
        return None
    scheme, groups = project.scheme, len(assignments)
    if item.gold_origin in MODEL_ORIGINS:
        answers = {scheme.current(a.labels or 0) for a in assignments if a.state == State.ANSWERED}
        basis = {scheme.current(item.gold or 0)} if item.gold_origin == Origin.CONFIRMED else set()
        groups = project.groups.count()  # the model may have spared one that was added since
        spared = sum(a.state == State.ANSWERED for a in assignments) < groups
        if spared and answers == basis and scheme.allows(item.gold or 0):
            return None

    outcome = outcome_of(scheme, assignments, groups)
    if outcome.status != Status.OPEN:
        return outcome
    if item.gold_origin == Origin.ACCEPTED and scheme.allows(item.gold or 0):
        return None  # it stands until its audit is complete
    return _confirm(project, item, assignments) or outcome


def _differs(outcome: Gold, item: Item) -> bool:
    if outcome.labels is not None and outcome.scheme_version != item.gold_version:
        return True
    return (outcome.status, outcome.labels, outcome.origin) != (item.status, item.gold, item.gold_origin)


def outcome_of(scheme: Scheme, assignments: Sequence[Assignment], groups: int) -> Gold:
    """What the answers alone make of an item for which this many groups are asked."""
    answers = [a for a in assignments if a.state == State.ANSWERED]
    if not answers or len(answers) < groups:
        return Gold(status=Status.OPEN, scheme_version=scheme.version)
    labels, *others = {scheme.current(a.labels or 0) for a in answers}
    if others or not scheme.allows(labels):
        return Gold(status=Status.DISPUTED, scheme_version=scheme.version)
    version = min(a.scheme_version or scheme.version for a in answers)
    return Gold(labels=labels, origin=Origin.AGREED, scheme_version=version)


def _confirm(project: Project, item: Item, assignments: Sequence[Assignment]) -> Gold | None:
    """Let the model second the only answer, unless another has begun, or the item is an audit or had gold."""
    begun = [a for a in assignments if a.state in (State.LEASED, State.ANSWERED)]
    if project.policy not in SURE or item.evaluation or len(begun) != 1 or begun[0].unassisted:
        return None
    first, scheme = begun[0], project.scheme
    labels = scheme.current(first.labels or 0)
    vote = Suggestion.objects.filter(item=item).exclude(source__in=NO_VOTE).first()
    if not (
        vote
        and scheme.allows(labels)
        and confirms(project.policy, labels, scheme.current(vote.labels), vote.confidence)
    ):
        return None
    # Never a correction: one could try labels until the other group's queue shrinks.
    if (
        list(first.annotations.filter(refusal="").values_list("shown", flat=True)) != [False]
        or item.history.exists()
    ):
        return None
    return Gold(labels=labels, origin=Origin.CONFIRMED, scheme_version=first.scheme_version or scheme.version)
