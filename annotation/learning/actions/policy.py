"""A manager's choice of how to spend the experts."""

from django.db import transaction
from msgspec import Struct

from annotation.common.actions.changes import check_seen, lock_project
from annotation.common.actions.events import log
from annotation.common.actions.projects import mark_stale
from annotation.common.errors import ConflictError
from annotation.learning.actions.acceptance import end_outdated_audit
from annotation.learning.queries.effort import Choices, choices_of, outlook_for, seen_of_policy
from annotation.models.learning import Acceptance, Learning
from annotation.models.projects import Member, Project
from modelling.core.errors import UserError

Policy = Project.Policy
UNDER_WAY = (Acceptance.State.FREEZING, Acceptance.State.AUDITING)


class Changes(Struct):
    policy: Policy | None = None
    strategy: Learning.Strategy | None = None
    error_limit: float | None = None
    confidence: float | None = None


def change_policy(actor: Member, changes: Changes, seen: str | None = None) -> Choices:
    """An audit that is under way ends with the terms on which it began. Gold that stands is not touched."""
    project = actor.project
    with transaction.atomic():
        before = choices_of(lock_project(project))
        check_seen(seen, seen_of_policy(project, before), _now(project, before))
        after = Choices(
            *(getattr(changes, name) or getattr(before, name) for name in Choices.__struct_fields__)
        )
        if after == before:
            return after
        if changes.policy == Policy.SECOND_ANNOTATOR and project.groups.count() < 2:
            raise UserError("With a single group there is no second annotator for the model to replace.")
        project.policy = after.policy
        project.save(update_fields=["policy"])
        settings = {
            "strategy": after.strategy,
            "error_limit": after.error_limit,
            "confidence": after.confidence,
        }
        Learning.objects.update_or_create(project=project, defaults=settings | {"audit_wanted": False})
        log(actor, f"Set the policy to {_terms(after)}, and the queue's order to {after.strategy}.")
        mark_stale(project)
    end_outdated_audit(actor)
    return after


def _terms(choices: Choices) -> str:
    limit = f", {100 * choices.error_limit:g}% at {100 * choices.confidence:g}% confidence"
    return f"{choices.policy}{limit if choices.policy == Policy.BOUNDED else ''}"


def _now(project: Project, choices: Choices) -> str:
    audit = " An audit is under way." if project.acceptances.filter(state__in=UNDER_WAY).exists() else ""
    return f"The policy is now {_terms(choices)}, and the queue's order {choices.strategy}.{audit}"


@transaction.atomic
def ask_for_audit(actor: Member) -> None:
    """Have the worker freeze what the model is sure of now, even if that is far from everything."""
    project = actor.project
    if project.policy != Policy.BOUNDED:
        raise UserError("Audits belong to bounded acceptance: choose that policy first.")
    if project.acceptances.filter(state__in=UNDER_WAY).exists():
        raise ConflictError("An audit is already under way.")
    if (outlook := outlook_for(actor)) and not outlook.auditable:
        raise UserError(
            f"The model is sure enough of {outlook.sure:,} items: too few to be worth the {outlook.audits:,} "
            "audits that this limit needs. Label more first."
        )
    Learning.objects.update_or_create(project=project, defaults={"audit_wanted": True})
    log(actor, "Asked for an audit of the model's labels.")
    mark_stale(project)
