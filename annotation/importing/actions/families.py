"""Patent families, which intervals and the score on unfamiliar patents keep together."""

from collections import defaultdict

from annotation.formats.patents.corpus import Families, Publication
from annotation.models.documents import Filing
from annotation.models.projects import Project


def publications(project: Project) -> list[Publication]:
    keys = defaultdict(list)
    filings = Filing.objects.filter(document__project=project).exclude(document__items=None)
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
    kept, *others = sorted(families)
    if others:
        project.documents.filter(family__in=others).update(family=kept)
    return kept
