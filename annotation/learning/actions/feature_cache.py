"""Tables' features, worked out once and kept in the database."""

import hashlib
from collections.abc import Iterator

import msgspec
import numpy as np

from annotation.common.actions.transactions import in_short_transactions
from annotation.learning.queries.training import contents
from annotation.models.learning import CachedFeatures
from annotation.models.projects import Project
from modelling.classifiers.cued import Cued
from modelling.core.progress import Progress, in_chunks
from modelling.features import views
from modelling.features.cues import Hits
from modelling.learning.training_set import Ids, scrambled

CHUNK = 500


def _recipe(model: Cued) -> str:
    ingredients = msgspec.json.encode([views.VERSION, list(model.settings.cues.values())])
    return hashlib.blake2b(ingredients, digest_size=16).hexdigest()


def postponed(project: Project, ids: Ids) -> Ids:
    """Those left to later runs: a large import is read by doubling, so that its queue has an order soon."""
    if project.kind != Project.Kind.TABLE:
        return ids[:0]
    stored = CachedFeatures.objects.filter(item__project=project, recipe=_recipe(Cued.of(project.scheme)))
    cached = list(stored.values_list("item", flat=True))
    missing = np.setdiff1d(ids, cached)
    return missing[np.argsort(scrambled(missing))][max(len(cached), CHUNK) :]


def described(model: Cued, ids: Ids, progress: Progress) -> tuple[list[views.Features], list[Hits]]:
    """`model.describe` of these tables, in the order given."""
    recipe, rows, hits = _recipe(model), {}, {}
    for chunk in in_chunks(ids.tolist(), CHUNK):
        cached = CachedFeatures.objects.filter(item__in=chunk, recipe=recipe)
        for item, row, found in cached.values_list("item", "features", "hits"):
            rows[item], hits[item] = np.frombuffer(row, np.uint32), np.frombuffer(found, np.uint8)

    def missing() -> Iterator[CachedFeatures]:
        for chunk in in_chunks(sorted(set(ids.tolist()) - rows.keys()), CHUNK, progress):
            for item, row, found in zip(chunk, *model.describe(contents(chunk)), strict=True):
                rows[item], hits[item] = row, found
                yield CachedFeatures(
                    item_id=item, recipe=recipe, features=row.tobytes(), hits=found.tobytes()
                )

    in_short_transactions(missing(), _write)
    return [rows[item] for item in ids.tolist()], [hits[item] for item in ids.tolist()]


def _write(rows: list[CachedFeatures]) -> None:
    CachedFeatures.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["item"], update_fields=["recipe", "features", "hits"]
    )
