"""Exercises for trainees. Their answers never count as annotations."""

from django.db import transaction
from django.db.models import QuerySet
from msgspec import Struct

from annotation.common.actions.changes import check_seen, lock_project
from annotation.common.actions.events import log
from annotation.labelling.actions.outcomes import lock_items
from annotation.labelling.queries.visibility import revealed
from annotation.managing.queries.trainees import exercises_for, is_correct, seen_of_training
from annotation.models.items import SCORED_ORIGINS, Item
from annotation.models.projects import Member
from annotation.models.trainees import Attempt, Exercise
from annotation.reports.queries.browsing import seen_of_items
from modelling.core.errors import UserError
from modelling.core.wording import counted

MAX_EXERCISES = 200


class Feedback(Struct):
    correct: bool
    labels: list[str]
    gold: list[str]
    reason: str


@transaction.atomic
def add_exercises(actor: Member, items: QuerySet[Item], explanation: str) -> int:
    """Of these, the ones with gold that people have given. A new explanation replaces the old.

    Returns how many are new, or newly explained.
    """
    ids = list(items.filter(revealed(actor), gold_origin__in=SCORED_ORIGINS).values_list("id", flat=True))
    if not ids:
        raise UserError("Trainees need gold that people gave, and none of these has any.")
    existing = Exercise.objects.filter(item__project=actor.project)
    if len({*ids, *existing.values_list("item", flat=True)}) > MAX_EXERCISES:
        raise UserError(f"Training can have up to {MAX_EXERCISES} exercises. Choose fewer.")
    known = existing.filter(item__in=ids)
    new = set(ids) - set(known.values_list("item", flat=True))
    explained = known.exclude(explanation=explanation).update(explanation=explanation) if explanation else 0
    exercises = (Exercise(item_id=id_, explanation=explanation) for id_ in sorted(new))
    Exercise.objects.bulk_create(exercises, ignore_conflicts=True)
    if new:
        log(actor, f"Gave trainees {counted(len(new), 'new exercise')}.")
    if explained:
        log(actor, f"Changed the explanation of {counted(explained, 'exercise')}.")
    return len(new) + explained


@transaction.atomic
def remove_exercise(actor: Member, item_id: int, seen: str | None = None) -> None:
    lock_items([actor.project.items.get(id=item_id).id])
    exercise = Exercise.objects.get(item=item_id, item__project=actor.project)
    check_seen(seen, seen_of_items(actor, [item_id])[item_id], "Check its gold and explanation.")
    exercise.delete()
    Attempt.objects.filter(item=item_id).delete()
    log(actor, f"Took item {item_id} out of the training.")


def answer_exercise(member: Member, item_id: int, codes: list[str]) -> Feedback:
    """Only the first answer counts, since it reveals the gold."""
    scheme, item = member.project.scheme, exercises_for(member).get(id=item_id)
    first = {"labels": scheme.mask(codes), "gold": item.gold, "scheme_version": scheme.version}
    attempt, _ = Attempt.objects.get_or_create(member=member, item=item, defaults=first)
    decided = item.history.order_by("id").values_list("reason", flat=True).last()
    reason = item.exercise.explanation or decided or ""
    return Feedback(
        is_correct(scheme, attempt), scheme.codes(attempt.labels), scheme.codes(item.gold or 0), reason
    )


@transaction.atomic
def restart_training(actor: Member, member_id: int, seen: str | None = None) -> None:
    member = lock_project(actor.project).members.get(id=member_id)
    now = (
        f"has answered {counted(member.attempts.count(), 'exercise')}" if member.trainee else "is no trainee"
    )
    check_seen(seen, seen_of_training([member])[member.id], f"{member.user} {now} now.")
    member.attempts.all().delete()
    log(actor, f"Restarted the training of {member.user}.")
