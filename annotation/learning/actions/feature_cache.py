"""Tables' features, worked out once and kept in the database."""

import hashlib
from collections.abc import Iterator

import msgspec
import numpy as np

from annotation.common.actions.transactions import in_short_transactions
from annotation.learning.queries.training import Ids, contents
from annotation.models.learning import CachedFeatures
from annotation.models.projects import Project
from modelling.classifiers.cued import Cued
from modelling.core.progress import Progress, in_chunks
from modelling.features import views
from modelling.features.unspaced import glossary
from modelling.learning.cues import Hits

CHUNK = 500


def _recipe(model: Cued) -> str:
    ingredients = msgspec.json.encode([views.VERSION, glossary(), list(model.settings.cues.values())])
    return hashlib.blake2b(ingredients, digest_size=16).hexdigest()


def uncached(project: Project, model: Cued, ids: Ids) -> Ids:
    cached = CachedFeatures.objects.filter(item__project=project, recipe=_recipe(model))
    return ids[~np.isin(ids, list(cached.values_list("item", flat=True)))]


def cache_features(model: Cued, ids: Ids, progress: Progress) -> None:
    recipe = _recipe(model)

    def described() -> Iterator[CachedFeatures]:
        for chunk in in_chunks(ids.tolist(), CHUNK, progress):
            for item, row, hits in zip(chunk, *model.describe(contents(chunk)), strict=True):
                yield CachedFeatures(item_id=item, recipe=recipe, features=row.tobytes(), hits=hits.tobytes())

    def write(rows: list[CachedFeatures]) -> None:
        CachedFeatures.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=["item"], update_fields=["recipe", "features", "hits"]
        )

    in_short_transactions(described(), write)


def cached_features(ids: Ids) -> tuple[list[views.Features], list[Hits]]:
    """In the order given."""
    rows, hits = {}, {}
    for chunk in in_chunks(ids.tolist(), CHUNK):
        cached = CachedFeatures.objects.filter(item__in=chunk)
        for item, row, found in cached.values_list("item", "features", "hits"):
            rows[item], hits[item] = np.frombuffer(row, np.uint32), np.frombuffer(found, np.uint8)
    return [rows[item] for item in ids.tolist()], [hits[item] for item in ids.tolist()]
