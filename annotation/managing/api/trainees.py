from msgspec import Struct

from annotation.common.api.routing import endpoint
from annotation.common.values import Id
from annotation.managing.actions import trainees
from annotation.managing.queries.trainees import Lesson, Training, next_lesson, training_overview
from annotation.models.projects import Member, Role


class Try(Struct):
    item: Id
    labels: list[str]


@endpoint("GET", "training/", Role.MANAGER)
def get_training(member: Member) -> Training:
    """The exercises, and each trainee's score. Add exercises with the bulk action `train`."""
    return training_overview(member)


@endpoint("DELETE", "training/exercises/<int:item>/", Role.MANAGER)
def remove_exercise(member: Member, item: int) -> None:
    """Take an item out of the training and its scores."""
    trainees.remove_exercise(member, item)


@endpoint("GET", "training/next/", Role.ANNOTATOR)
def next_exercise(member: Member) -> Lesson:
    """As a trainee, your next exercise and your score so far."""
    return next_lesson(member)


@endpoint("POST", "training/answers/", Role.ANNOTATOR, status=201)
def answer_exercise(member: Member, body: Try) -> trainees.Feedback:
    """Answer an exercise, and learn its gold and the reason. Only the first answer counts."""
    return trainees.answer_exercise(member, body.item, body.labels)


@endpoint("DELETE", "members/<int:person>/training/", Role.MANAGER)
def restart_training(member: Member, person: int) -> None:
    """Forget a member's answers to the exercises."""
    trainees.restart_training(member, person)
