"""Aligning the tables of a project's patents."""

from typing import cast

import msgspec
from django.db import transaction

from annotation.common.actions.jobs import start_job
from annotation.common.actions.projects import mark_stale
from annotation.models.alignments import Comparison, TableMatch
from annotation.models.items import decode_content
from annotation.models.jobs import Job, Queue
from annotation.models.projects import Member, Project
from annotation.reports.queries.comparisons import uncompared_relatives
from modelling.alignment.differences import differences
from modelling.core.errors import UserError
from modelling.core.tables import Table

KEPT_DIFFERENCES = 100


def start_comparison(actor: Member, a: str, b: str) -> Job:
    """Of two documents by name, or of all relatives if neither is given."""
    project = actor.project
    if project.kind != Project.Kind.TABLE:
        raise UserError("This project labels paragraphs; only tables are compared.")
    if a or b:
        pairs, title = [(_find(project, a), _find(project, b))], f"Compare {a} with {b}"
    else:
        pairs, title = uncompared_relatives(project), "Compare the patents of each family"
    if not pairs:
        raise UserError("No family has patents that are still to be compared.")
    if pairs[0][0] == pairs[0][1]:
        raise UserError("Choose two different documents.")
    return start_job(actor, "compare", Queue.FILES, title, {"pairs": pairs})


def _find(project: Project, name: str) -> int:
    for spelling in (name.strip(), "".join(filter(str.isalnum, name))):  # "US 8,062,640 B2"
        if document := project.documents.filter(name__iexact=spelling).first():
            return document.id
    raise UserError(f"This project has no document called {name!r}.")


def compare(project: Project, a: int, b: int) -> Comparison:
    """This loads SciPy, so it runs in a job."""
    from modelling.alignment.tables import align_tables

    sides = [
        list(project.items.filter(document=side).order_by("id").values_list("id", "content__json"))
        for side in (a, b)
    ]
    left, right = ([cast(Table, decode_content(json)) for _, json in side] for side in sides)
    matches = []
    for i, j, similarity in align_tables(left, right):
        cells = differences(left[i], right[j])
        kept = msgspec.json.encode(cells[:KEPT_DIFFERENCES]).decode()
        matches.append(
            TableMatch(
                a_id=sides[0][i][0],
                b_id=sides[1][j][0],
                similarity=similarity,
                differing=len(cells),
                differences=kept,
            )
        )
    with transaction.atomic():
        comparison, _ = Comparison.objects.get_or_create(a_id=a, b_id=b)
        comparison.matches.all().delete()
        for match in matches:
            match.comparison = comparison
        TableMatch.objects.bulk_create(matches)
        mark_stale(project)
    return comparison
