from typing import Annotated

from msgspec import Meta, Struct

from annotation.common.api.routing import endpoint
from annotation.learning.actions import acceptance, label_errors, policy
from annotation.learning.queries import effort
from annotation.learning.queries.acceptance import BatchReport, Outlook, batch_reports
from annotation.learning.queries.label_errors import LikelyErrors, likely_errors
from annotation.models.projects import Member, Role
from modelling.learning.anchoring import Anchoring


class Effort(Struct):
    choices: effort.Choices
    spent: effort.Spent
    outlook: Outlook | None


class HowMany(Struct):
    limit: Annotated[int, Meta(ge=1, le=500)] = 20


@endpoint("GET", "effort/", Role.MANAGER)
def show_effort(member: Member) -> Effort:
    """The policy, the expert decisions spent so far, and those that each policy would still need."""
    return Effort(effort.choices_of(member.project), effort.spent(member), effort.outlook_for(member))


@endpoint("PATCH", "effort/", Role.MANAGER)
def change_policy(member: Member, body: policy.Changes) -> effort.Choices:
    """Choose the policy, its error limit and the queue's order. New terms end an audit that is under way."""
    return policy.change_policy(member, body)


@endpoint("GET", "effort/curve/", Role.MANAGER)
def learning_curve(member: Member) -> effort.Curve:
    """The model's micro-F1 on the evaluation set as the gold grew, and whether more labels will help."""
    return effort.learning_curve(member)


@endpoint("GET", "effort/anchoring/", Role.MANAGER)
def anchoring(member: Member) -> Anchoring:
    """How much more often annotators give a wrong answer when it is suggested, and the time saved."""
    return effort.anchoring_in(member)


@endpoint("GET", "effort/audits/", Role.MANAGER)
def list_audits(member: Member) -> list[BatchReport]:
    """Frozen batches of the model's labels, newest first, with what their audits found."""
    return batch_reports(member)


@endpoint("POST", "effort/audits/", Role.MANAGER)
def ask_for_audit(member: Member) -> None:
    """Have the worker freeze the labels that the model is sure of, and queue a random draw of them."""
    policy.ask_for_audit(member)


@endpoint("POST", "effort/audits/<int:batch>/revoke/", Role.MANAGER)
def revoke_batch(member: Member, batch: int) -> None:
    """Stop a batch's audit, or withdraw all its accepted gold. Its items return to the queue."""
    acceptance.revoke(member, batch)


@endpoint("GET", "label-errors/", Role.HARMONIZER)
def list_likely_errors(member: Member, query: HowMany) -> LikelyErrors:
    """Gold that is likely to be wrong, the likeliest first. Change it with `POST gold/`."""
    return likely_errors(member, query.limit)


@endpoint("POST", "label-errors/<int:item>/keep/", Role.HARMONIZER)
def keep_gold(member: Member, item: int) -> None:
    """Say that an item's gold is right, so that it leaves the list."""
    label_errors.keep_gold(member, item)
