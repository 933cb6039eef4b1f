"""Patent families, which decide the evaluation set: siblings must never stand on both sides of it."""

import hashlib
from collections import defaultdict

from annotation.formats.patents.corpus import Families, Publication
from annotation.labelling.actions.outcomes import lock_items, set_evaluation
from annotation.models.documents import Filing
from annotation.models.items import Item
from annotation.models.projects import Project


def in_evaluation_set(family: str) -> bool:
    return int.from_bytes(hashlib.sha256(family.encode()).digest()[:8]) % 10 == 0


def publications(project: Project) -> list[Publication]:
    keys = defaultdict(list)
    filings = Filing.objects.filter(document__project=project)
    for date, name, key in filings.values_list("document__date", "document__name", "key"):
        keys[date, name].append(key)
    return [Publication(date, name, filed) for (date, name), filed in keys.items()]


def find_families(project: Project, filings: dict[str, list[str]]) -> dict[str, str]:
    """The family of each new patent, by name. A patent may show that known families are one."""
    known = Filing.objects.filter(key__in={key for keys in filings.values() for key in keys})
    # The project is compared here, lest the database walk all its documents instead of the few keys.
    rows = known.values_list("key", "document__family", "document__project")
    links = {(key, family) for key, family, owner in rows if owner == project.id}
    families = Families([*filings.values(), *links])
    met = defaultdict(set)
    for key, family in links:
        met[families.root(key)].add(family)
    names = {root: merge(project, found) for root, found in met.items()}
    return {name: names.get(root := families.root(keys[0]), root) for name, keys in filings.items()}


def merge(project: Project, families: set[str]) -> str:
    """Training wins over evaluation, since what a model has learned from can never test it."""
    kept, *others = sorted(families, key=lambda family: (in_evaluation_set(family), family))
    if others:
        documents = project.documents.filter(family__in=others)
        if not in_evaluation_set(kept):
            leaving = Item.objects.filter(document__in=documents, evaluation=True)
            set_evaluation(project, lock_items(list(leaving.values_list("id", flat=True))), evaluation=False)
        documents.update(family=kept)
    return kept
