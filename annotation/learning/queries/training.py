"""What a model may learn from, and what it is scored on."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet
from numpy.typing import NDArray

from annotation.models.items import SCORED_ORIGINS, TRAINED_ORIGINS, Item, ItemContent, Status, decode_content
from annotation.models.projects import Project
from annotation.models.work import Assignment
from modelling.classifiers.base import UNKNOWN, Examples
from modelling.core.content import Content
from modelling.core.progress import in_chunks
from modelling.core.scheme import Scheme

AWAY = 25  # so many single annotations mean that a group is away, and the model need not wait for it
MOST_EXAMPLES = 15_000  # bounds the time and memory of the automatic model
Ids = NDArray[np.int64]


@dataclass(frozen=True)
class Labelled:
    """Items with their stored masks, and a row of targets each whose columns are `scheme.active`."""

    ids: Ids
    masks: NDArray[np.int64]
    targets: NDArray[np.int8]

    def __len__(self) -> int:
        return len(self.ids)

    def __add__(self, other: "Labelled") -> "Labelled":
        return Labelled(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))

    def take(self, rows: NDArray | slice) -> "Labelled":
        return Labelled(self.ids[rows], self.masks[rows], self.targets[rows])

    def digest(self, scheme: Scheme) -> str:
        parts = self.ids.tobytes(), self.targets.tobytes(), str(scheme.version).encode()
        return hashlib.blake2b(b"".join(parts), digest_size=16).hexdigest()

    def examples(self) -> Examples:
        return Examples(contents(self.ids.tolist()), self.targets)


def labelled(scheme: Scheme, answers: QuerySet) -> Labelled:
    """From (item, mask, scheme version) rows. One with none of today's labels teaches nothing."""

    @cache
    def targets(mask: int, version: int) -> list[int]:
        chosen, known = scheme.current(mask), scheme.known(version)
        return [1 if chosen & each.bit else 0 if known & each.bit else UNKNOWN for each in scheme.active]

    rows = [row for row in answers if 1 in targets(*row[1:])]
    return Labelled(
        np.array([row[0] for row in rows], np.int64),
        np.array([row[1] for row in rows], np.int64),
        np.array([targets(*row[1:]) for row in rows], np.int8).reshape(-1, len(scheme.active)),
    )


def _gold(project: Project, origins: Sequence[str], *, evaluation: bool) -> Labelled:
    items = project.items.filter(
        status=Status.GOLD, gold_origin__in=origins, evaluation=evaluation, twin_of=None
    )
    return labelled(project.scheme, items.order_by("id").values_list("id", "gold", "gold_version"))


def training_gold(project: Project) -> Labelled:
    return _gold(project, TRAINED_ORIGINS, evaluation=False)


def evaluation_gold(project: Project) -> Labelled:
    return _gold(project, SCORED_ORIGINS, evaluation=True)


def single_annotations(project: Project) -> Labelled:
    """The answers that wait for a group that is away. A model trained on them must not score their items."""
    answered = Assignment.objects.filter(state=Assignment.State.ANSWERED)
    singles = answered.filter(
        ~Exists(answered.filter(item=OuterRef("item")).exclude(id=OuterRef("id"))),
        item__in=Item.objects.filter(project=project, status=Status.OPEN, evaluation=False),
        labels__isnull=False,
    )
    found = labelled(project.scheme, singles.order_by("item").values_list("item", "labels", "scheme_version"))
    return found if len(found) >= AWAY else found.take(slice(0))


def lesson_of(project: Project) -> tuple[Labelled, Labelled]:
    """The gold that the automatic model learns from, and that followed by any single annotations."""
    gold = training_gold(project)
    gold = gold.take(np.sort(np.argsort(scrambled(gold.ids))[:MOST_EXAMPLES]))
    return gold, gold + single_annotations(project).take(slice(MOST_EXAMPLES - len(gold)))


def scrambled(ids: Ids) -> Ids:
    """Keys for an order that is as good as random, and the same each time."""
    return ids * 2654435761 % 2**32


def contents(ids: Sequence[int]) -> list[Content]:
    """In the order given."""
    found: dict[int, Content] = {}
    for chunk in in_chunks(ids, 500):
        rows = ItemContent.objects.filter(item__in=chunk).values_list("item", "json")
        found |= {item: decode_content(json) for item, json in rows}
    return [found[item] for item in ids]
