"""What trainees are asked, and how they did."""

from django.db.models import Q, QuerySet
from msgspec import Struct

from annotation.common.errors import ForbiddenError
from annotation.labelling.queries.items import Shown, shown_items
from annotation.labelling.queries.visibility import annotated_by, queued_for, revealed_items
from annotation.models.items import SCORED_ORIGINS, Item, Origin
from annotation.models.projects import Member
from annotation.models.trainees import Attempt, Exercise
from modelling.core.scheme import Scheme


class Lesson(Struct):
    item: Shown | None  # None when all are answered
    left: int
    answered: int
    correct: int


class Mistake(Struct):
    item: int
    labels: list[str]
    gold: list[str]


class Score(Struct):
    member: int
    name: str
    trainee: bool
    answered: int
    correct: int
    mistakes: list[Mistake]


class Chosen(Struct):
    item: int
    document: str
    label: str
    gold: list[str] | None  # None while it is reopened, and so not asked
    explanation: str


class Training(Struct):
    exercises: list[Chosen]
    scores: list[Score]


def exercises_for(member: Member) -> QuerySet[Item]:
    """Never one that their group has yet to label, nor one where they could still correct an answer."""
    if not member.trainee:
        raise ForbiddenError("Only trainees get exercises.")
    items = member.project.items.filter(
        id__in=Exercise.objects.values("item"), gold_origin__in=SCORED_ORIGINS
    )
    return items.exclude(queued_for(member)).exclude(Q(gold_origin=Origin.AGREED) & annotated_by(member))


def is_correct(scheme: Scheme, attempt: Attempt) -> bool:
    return scheme.current(attempt.labels) == scheme.current(attempt.gold)


def next_lesson(member: Member) -> Lesson:
    left = exercises_for(member).exclude(attempts__member=member).order_by("id")
    attempts = member.attempts.all()
    correct = sum(is_correct(member.project.scheme, attempt) for attempt in attempts)
    return Lesson(next(iter(shown_items(left[:1])), None), left.count(), len(attempts), correct)


def training_overview(manager: Member) -> Training:
    scheme, visible = manager.project.scheme, revealed_items(manager)
    chosen = visible.filter(id__in=Exercise.objects.values("item")).order_by("id")
    exercises = [
        Chosen(id_, document, label, scheme.codes(gold) if gold else None, explanation)
        for id_, document, label, gold, explanation in chosen.values_list(
            "id", "document__name", "label", "gold", "exercise__explanation"
        )
    ]
    people = manager.project.members.filter(
        Q(trainee=True) | Q(attempts__isnull=False), active=True
    ).distinct()
    scores = {m.id: Score(m.id, m.user.username, m.trainee, 0, 0, []) for m in people.select_related("user")}
    for attempt in Attempt.objects.filter(member__in=scores, item__in=chosen).order_by("id"):
        score = scores[attempt.member_id]
        score.answered += 1
        if is_correct(scheme, attempt):
            score.correct += 1
        else:
            score.mistakes.append(
                Mistake(attempt.item_id, scheme.codes(attempt.labels), scheme.codes(attempt.gold))
            )
    return Training(exercises, sorted(scores.values(), key=lambda score: (not score.trainee, score.name)))
