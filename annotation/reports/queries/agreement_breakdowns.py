"""Agreement by annotator, by period and by the scheme's version, over all items."""

from datetime import date, timedelta
from itertools import combinations
from typing import Literal

import numpy as np
from django.contrib.auth.models import User
from django.db.models import IntegerField, TextField, Value
from django.db.models.functions import Cast, Coalesce, Greatest, Replace, Substr
from msgspec import Struct

from annotation.models.projects import Group, Member
from annotation.reports.queries.tallies import answer, or_missing, tally
from modelling.scoring.agreement import MISSING, Comparison, Tally, given

Period = Literal["day", "week", "month"]
MOST_PERIODS = 40


class AnnotatorAgreement(Struct):
    annotator: str | None  # null for answers that no account gave
    group: str
    answers: int
    shared: int  # of those, how many another group has answered too
    between_f1: float | None  # macro, against the other groups' answers
    gold: Comparison


class Slice(Struct):
    """Macro figures on some of the items."""

    items: int
    between_f1: float | None
    alpha: float | None
    gold_f1: dict[str, float | None]  # by group


class Trend(Struct):
    period: Period
    periods: dict[date, Slice]  # by its first day; an item belongs to the period of its last answer (UTC)
    versions: dict[int, Slice]  # an item belongs to the oldest version under which it was answered


def by_annotator(member: Member) -> list[AnnotatorAgreement]:
    groups = list(member.project.groups.all())
    found, authors = tally(member, groups, [or_missing(answer(group, "annotator")) for group in groups])
    names = dict(User.objects.filter(id__in=np.unique(authors).tolist()).values_list("id", "username"))
    people = []
    for index, group in enumerate(groups):
        answered = given(found.answers[index])
        pairs = [(index, other) for other in range(len(groups)) if other != index]
        for author in np.unique(authors[index, answered]).tolist():
            own = found.where(answered & (authors[index] == author))
            shared = int(own.counts @ (given(own.answers).sum(0) > 1))
            gold = own.compare(own.gold, own.answers[index])
            figures = int(own.counts.sum()), shared, own.pooled_f1(pairs), gold
            people.append(AnnotatorAgreement(names.get(author), group.name, *figures))
    return sorted(people, key=lambda person: (person.group, person.annotator or ""))


def trend(member: Member) -> Trend:
    groups = list(member.project.groups.all())
    # Cutting the date out of the text is far quicker than Trunc, which on SQLite calls Python for each row.
    times = [Coalesce(Cast(answer(group, "answered"), TextField()), Value("0")) for group in groups]
    digits = Replace(Substr(Greatest(*times, Value("0"), output_field=TextField()), 1, 10), Value("-"))
    keys = [Cast(digits, IntegerField()), *(or_missing(answer(g, "scheme_version")) for g in groups)]
    found, columns = tally(member, groups, keys)
    rows = found.compared
    found, days, versions = found.where(rows), columns[0, rows], columns[1:, rows]
    oldest = np.where(versions == MISSING, member.project.scheme.version, versions).min(0)
    numbers, places = np.unique(days, return_inverse=True)
    period, starts = _periods([date.fromisoformat(str(number)) for number in numbers])
    first_days = np.array([start.toordinal() for start in starts], dtype=int)[places]
    return Trend(
        period,
        {
            start: _slice(found.where(first_days == start.toordinal()), groups)
            for start in sorted(set(starts))
        },
        {version: _slice(found.where(oldest == version), groups) for version in np.unique(oldest).tolist()},
    )


def _periods(days: list[date]) -> tuple[Period, list[date]]:
    """The finest period of which few enough span these sorted days, and each day's."""
    span = (days[-1] - days[0]).days if days else 0
    if span < MOST_PERIODS:
        return "day", days
    if span < 7 * MOST_PERIODS:
        return "week", [day - timedelta(day.weekday()) for day in days]
    return "month", [day.replace(day=1) for day in days]


def _slice(found: Tally, groups: list[Group]) -> Slice:
    between = found.pooled_f1(list(combinations(range(len(groups)), 2)))
    gold = {group.name: found.gold_f1(index) for index, group in enumerate(groups)}
    return Slice(int(found.counts.sum()), between, found.alpha().macro.value, gold)
