"""The database counts patterns of answers, so that no figure needs a pass over the items in Python."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from django.db.models import Case, F, FilteredRelation, Q, QuerySet, When
from django.db.models.functions import Coalesce
from numpy.typing import NDArray

from annotation.common.queries.counting import totals_by
from annotation.labelling.queries.visibility import revealed_items
from annotation.models.items import SCORED_ORIGINS, Item, Origin, Status
from annotation.models.projects import Group, Member
from annotation.models.work import Assignment
from modelling.scoring.agreement import MISSING, Tally, marks_of

# The bootstrap draws whole documents, dealt at random into this many lots so that its cost stays flat. The
# hash cubes the id: a linear one would deal a sorted file out evenly, and the intervals would be too narrow.
CLUSTERS = 300
_PRIME, _ID = 2**31 - 1, F("document_id")
CLUSTER = _ID * 1_103_515_245 % _PRIME * _ID % _PRIME * _ID % _PRIME % CLUSTERS


def counted(items: QuerySet[Item], keys: Sequence[Any], amounts: Sequence[Any] = ()) -> NDArray[np.int64]:
    """GROUP BY whole numbers, sorted by the first. A row for each key, the number of items, then each sum."""
    found, totals = totals_by(items, keys, amounts)
    values = np.fromiter(chain.from_iterable(found), np.int64).reshape(-1, len(keys)).T
    return np.vstack([values, totals])[:, np.argsort(values[0])]


def flag(condition: Q) -> Case:
    return Case(When(condition, then=1), default=0)


def or_missing(column: str) -> Coalesce:
    return Coalesce(column, MISSING)


def comparable_items(member: Member) -> QuerySet[Item]:
    """The originals that are revealed to this member, less the excluded and those the model settled."""
    items = revealed_items(member).filter(twin_of=None, gold_origin__in=["", *SCORED_ORIGINS])
    return items.exclude(status=Status.EXCLUDED)


def answer(group: Group, field: str) -> str:
    """Names a column of a group's answer, for the keys of `tally`."""
    return f"answer{group.id}__{field}"


def tally(member: Member, groups: Sequence[Group], keys: Sequence[Any]) -> tuple[Tally, NDArray[np.int64]]:
    """Gold and each group's answers, split and sorted by `keys`, and the value of each key in each row."""
    answered = Q(assignments__state=Assignment.State.ANSWERED)
    joins = {
        f"answer{group.id}": FilteredRelation("assignments", condition=answered & Q(assignments__group=group))
        for group in groups
    }
    sides = [("gold", "gold_version"), *((answer(g, "labels"), answer(g, "scheme_version")) for g in groups)]
    patterns = [flag(Q(gold_origin=Origin.AGREED)), *map(or_missing, chain.from_iterable(sides))]
    columns = counted(comparable_items(member).alias(**joins), [*keys, *patterns])
    agreed, masks, versions = columns[len(keys)], columns[len(keys) + 1 : -1 : 2], columns[len(keys) + 2 :: 2]
    # Gold that is just one group's answer can't judge that answer.
    masks[0, (len(groups) < 2) | (agreed == 1) & ((masks[1:] != MISSING).sum(0) < 2)] = MISSING
    scheme = member.project.scheme
    marks = np.stack([marks_of(scheme, *side) for side in zip(masks, versions, strict=True)])
    return Tally([label.code for label in scheme.active], marks[0], marks[1:], columns[-1]), columns[
        : len(keys)
    ]
