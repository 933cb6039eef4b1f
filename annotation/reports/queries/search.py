"""Search for any part of an item's text. The index is filled by a job, so that it costs an import nothing."""

import unicodedata

from django.db import connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from annotation.models.items import Item
from annotation.models.projects import Project


def fold(text: str) -> str:
    """Letter case, spacing and the kind of dash don't count: "IC50" finds "ic 50"."""
    text = unicodedata.normalize("NFKC", text).casefold().replace(" ", "")
    return text.replace("−", "-").replace("–", "-").replace("‐", "-")


def containing(items: QuerySet[Item], words: str) -> QuerySet[Item]:
    needle = fold(words)
    if connection.vendor == "sqlite" and len(needle) >= 3:  # PostgreSQL finds its index by itself
        trigrams = " ".join(
            '"{}"'.format(needle[i : i + 3].replace('"', '""')) for i in range(len(needle) - 2)
        )
        items = items.filter(id__in=RawSQL("SELECT rowid FROM search_trigrams(%s)", [trigrams]))
    return items.filter(search_text__text__contains=needle)


def unindexed(project: Project) -> QuerySet[Item]:
    return project.items.filter(search_text=None)
