"""What the gold has cost, what is left to spend, and whether it is worth spending."""

from datetime import datetime
from functools import cache

import msgspec
from django.db.models import Exists, Func, IntegerField, OuterRef, Q, QuerySet, Subquery
from msgspec import Struct

from annotation.common.queries.counting import count_by, items_with_most
from annotation.labelling.queries.hidden_outcomes import hides_gold
from annotation.labelling.queries.terms import FROZEN
from annotation.labelling.queries.visibility import revealed_items
from annotation.learning.queries.candidates import Outlook
from annotation.learning.queries.pool import learning_of
from annotation.models.items import SCORED_ORIGINS, Gold, Item, Origin, Status
from annotation.models.learning import Learning
from annotation.models.projects import Member, Project
from annotation.models.seen import seen_of
from annotation.models.work import Annotation
from modelling.learning import stopping
from modelling.learning.anchoring import Anchoring, Pair, anchoring
from modelling.scoring.quality import Quality

LATEST_PAIRS = 2000


class Choices(Struct):
    policy: Project.Policy
    strategy: Learning.Strategy
    error_limit: float
    confidence: float


def choices_of(project: Project) -> Choices:
    learning = learning_of(project)
    strategy = Learning.Strategy(learning.strategy)
    return Choices(Project.Policy(project.policy), strategy, learning.error_limit, learning.confidence)


def seen_of_policy(project: Project, choices: Choices) -> str:
    """It covers the audit that a change would end."""
    audits = project.acceptances.filter(state__in=FROZEN).values_list("id", flat=True)
    return seen_of(choices.policy, choices.strategy, choices.error_limit, choices.confidence, *audits)


class Spent(Struct):
    gold: dict[str, int]  # by origin, without twins
    decisions: int  # every answer, correction and harmonizer's decision on what is settled
    per_item: float | None

    @property
    def by_groups(self) -> int:
        return self.gold.get(Origin.AGREED, 0) + self.gold.get(Origin.HARMONIZED, 0)


def spent(member: Member) -> Spent:
    origins = {origin: count for (origin,), count in sorted(count_by(_gold(member), "gold_origin").items())}
    made = (Origin.AGREED, Origin.HARMONIZED, Origin.CONFIRMED, Origin.ACCEPTED)
    settled = revealed_items(member).filter(Q(gold_origin__in=made) | Q(status=Status.EXCLUDED))
    answers = Annotation.objects.filter(author__isnull=False, refusal="", assignment__item=OuterRef("id"))
    by_hand = Gold.objects.filter(author__isnull=False, item=OuterRef("id"))
    costs = count_by(settled, _over(answers, "COUNT") + _over(by_hand, "COUNT"))
    decisions = sum(cost * count for (cost,), count in costs.items())
    items = sum(origins.get(origin, 0) for origin in made)
    return Spent(origins, decisions, decisions / items if items else None)


def _over(rows: QuerySet, function: str) -> Subquery:
    """An aggregate of these rows' ids, as a column."""
    return Subquery(rows.values(number=Func("id", function=function, output_field=IntegerField())))


def _gold(member: Member) -> QuerySet[Item]:
    return revealed_items(member).filter(status=Status.GOLD, twin_of=None)


def outlook_for(member: Member) -> Outlook | None:
    """None before the first run, and while the model rests on labels hidden from the member."""
    outlook = msgspec.convert(learning_of(member.project).outlook, Outlook | None)
    hidden = outlook and member.group_id and (outlook.from_single_annotations or hides_gold(member))
    return None if hidden else outlook


class Curve(Struct):
    points: list[stopping.Point]
    evaluated: int
    drawn: datetime | None
    advice: stopping.Advice
    unfamiliar: Quality | None = None  # of the automatic model, on patents of which it saw no table


def learning_curve(member: Member) -> Curve:
    if hides_gold(member):
        text = "The curve stays hidden while some of the gold is hidden from you."
        return Curve([], 0, None, stopping.Advice("unclear", text))
    learning = learning_of(member.project)
    points = msgspec.convert(learning.curve, list[stopping.Point])
    advice = stopping.advice(points, learning.evaluated)
    unfamiliar = msgspec.convert(learning.unfamiliar, Quality | None, str_keys=True)
    return Curve(points, learning.evaluated, learning.reviewed, advice, unfamiliar)


def anchoring_in(member: Member) -> Anchoring:
    """From first, single answers, on the latest items that were labelled both assisted and unassisted."""
    current = cache(member.project.scheme.current)
    counted = Annotation.objects.filter(refusal="", labels__isnull=False, given_with=None)
    shown = counted.filter(shown=True, assignment__item=OuterRef("id"))
    gold = _gold(member).filter(Exists(shown), gold_origin__in=SCORED_ORIGINS)
    latest = items_with_most(gold, _over(shown, "MAX"), LATEST_PAIRS)
    # By item first, or SQLite would read all annotations to get them in order.
    answers = counted.filter(assignment__item__in=latest).order_by("assignment__item", "-id")
    columns = "shown", "assignment__item", "predicted", "assignment__item__gold", "labels", "seconds"
    first = {row[:2]: row[2:] for row in answers.values_list(*columns)}
    pairs = []
    for item in latest:
        if (True, item) in first and (False, item) in first:
            (*masks, seconds), (*_, alone, alone_seconds) = first[True, item], first[False, item]
            suggested, settled, answer, alone = (current(mask or 0) for mask in (*masks, alone))
            pairs.append(Pair(suggested, settled, answer, alone, seconds, alone_seconds))
    return anchoring(pairs)
