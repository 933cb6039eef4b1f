"""What a model may learn from, and what it is scored on."""

from collections.abc import Sequence

import numpy as np
from django.db.models import Exists, OuterRef

from annotation.models.items import SCORED_ORIGINS, TRAINED_ORIGINS, Item, ItemContent, Status, decode_content
from annotation.models.projects import Project
from annotation.models.work import Assignment
from modelling.core.content import Content
from modelling.core.progress import in_chunks
from modelling.learning.training_set import Ids, Labelled, training_sets


def _gold(project: Project, origins: Sequence[str], *, evaluation: bool) -> Labelled:
    items = project.items.filter(
        status=Status.GOLD, gold_origin__in=origins, evaluation=evaluation, twin_of=None
    )
    return Labelled.of(project.scheme, items.order_by("id").values_list("id", "gold", "gold_version"))


def training_gold(project: Project) -> Labelled:
    return _gold(project, TRAINED_ORIGINS, evaluation=False)


def evaluation_gold(project: Project) -> Labelled:
    return _gold(project, SCORED_ORIGINS, evaluation=True)


def single_annotations(project: Project) -> Labelled:
    """The answers that wait for another group. A model trained on them must not score their items."""
    answered = Assignment.objects.filter(state=Assignment.State.ANSWERED)
    singles = answered.filter(
        ~Exists(answered.filter(item=OuterRef("item")).exclude(id=OuterRef("id"))),
        item__in=Item.objects.filter(project=project, status=Status.OPEN, evaluation=False),
        labels__isnull=False,
    )
    return Labelled.of(
        project.scheme, singles.order_by("item").values_list("item", "labels", "scheme_version")
    )


def training_sets_of(project: Project) -> tuple[Labelled, Labelled]:
    return training_sets(training_gold(project), single_annotations(project))


def learnable_ids(project: Project) -> Ids:
    """All that a model may see, with or without labels."""
    items = project.items.filter(twin_of=None, evaluation=False).exclude(
        status__in=[Status.HELD, Status.EXCLUDED]
    )
    return np.array(items.values_list("id", flat=True), np.int64)


def families(ids: Ids) -> list[str]:
    """The patent family of each item. Any other document is a family of its own."""
    found: dict[int, str] = {}
    for chunk in in_chunks(ids.tolist(), 2000):
        found.update(Item.objects.filter(id__in=chunk).values_list("id", "document__family"))
    return [found.get(item, "") for item in ids.tolist()]


def contents(ids: Sequence[int]) -> list[Content]:
    """In the order given."""
    found: dict[int, Content] = {}
    for chunk in in_chunks(ids, 500):
        rows = ItemContent.objects.filter(item__in=chunk).values_list("item", "json")
        found |= {item: decode_content(json) for item, json in rows}
    return [found[item] for item in ids]
