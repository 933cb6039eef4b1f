"""What trainees are asked, and how they did."""

from django.db.models import Max, Q, QuerySet
from msgspec import Struct

from annotation.common.errors import ForbiddenError
from annotation.labelling.queries.items import Shown, shown_items
from annotation.labelling.queries.visibility import annotated_by, queued_for, revealed_items
from annotation.models.items import SCORED_ORIGINS, Item, Origin
from annotation.models.projects import Member
from annotation.models.seen import seen_of
from annotation.models.trainees import Attempt, Exercise
from annotation.reports.queries.browsing import seen_of_items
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
    seen: str  # the member's
    training_seen: str  # with their attempts; for a restart


class Chosen(Struct):
    item: int
    document: str
    label: str
    gold: list[str] | None  # None while it is reopened, and so not asked
    explanation: str
    seen: str  # the item's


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
    """By the item's gold as it is now, on the labels that both its makers and the trainee could choose."""
    answer, gold = scheme.current(attempt.labels), scheme.current(attempt.item.gold or 0)
    versions = (attempt.item.gold_version, attempt.scheme_version)
    for_gold, for_answer = (scheme.known(version or scheme.version) for version in versions)
    judged = for_gold & for_answer
    newer = (answer | gold) & ~judged
    for ids in scheme.exclusive:  # whoever lacked the newer label had to choose a rival of it
        rivals = sum(1 << id_ for id_ in ids)
        if rivals & newer:
            judged &= ~rivals
    return answer & judged == gold & judged


def scored_attempts(items: QuerySet[Item]) -> QuerySet[Attempt]:
    """An exercise that has been reopened counts again once it has gold."""
    scored = items.filter(gold_origin__in=SCORED_ORIGINS)
    return Attempt.objects.filter(item__in=scored).select_related("item").order_by("id")


def next_lesson(member: Member) -> Lesson:
    exercises = exercises_for(member)
    left = exercises.exclude(attempts__member=member).order_by("id")
    attempts = scored_attempts(exercises).filter(member=member)
    correct = sum(is_correct(member.project.scheme, attempt) for attempt in attempts)
    return Lesson(next(iter(shown_items(left[:1])), None), left.count(), len(attempts), correct)


def seen_of_training(members: list[Member]) -> dict[int, str]:
    attempts = Attempt.objects.filter(member__in=members).values_list("member")
    last = dict(attempts.annotate(Max("id")))
    return {member.id: seen_of(member.seen, last.get(member.id)) for member in members}


def training_overview(manager: Member) -> Training:
    scheme, visible = manager.project.scheme, revealed_items(manager)
    chosen = visible.filter(id__in=Exercise.objects.values("item")).order_by("id")
    seen = seen_of_items(manager, list(chosen.values_list("id", flat=True)))
    exercises = [
        Chosen(id_, document, label, scheme.codes(gold) if gold else None, explanation, seen.get(id_, ""))
        for id_, document, label, gold, explanation in chosen.values_list(
            "id", "document__name", "label", "gold", "exercise__explanation"
        )
    ]
    trained = manager.project.members.filter(Q(trainee=True) | Q(attempts__isnull=False), active=True)
    people = list(trained.distinct().select_related("user"))
    training = seen_of_training(people)
    scores = {m.id: Score(m.id, m.user.username, m.trainee, 0, 0, [], m.seen, training[m.id]) for m in people}
    for attempt in scored_attempts(chosen).filter(member__in=scores):
        score = scores[attempt.member_id]
        score.answered += 1
        if is_correct(scheme, attempt):
            score.correct += 1
        else:
            score.mistakes.append(
                Mistake(attempt.item_id, scheme.codes(attempt.labels), scheme.codes(attempt.item.gold or 0))
            )
    return Training(exercises, sorted(scores.values(), key=lambda score: (not score.trainee, score.name)))
