"""Run inside an install: answers half of the project `large`, and prints every address that can be read."""

import json
from collections import defaultdict

from django.db import connection, transaction
from django.utils import timezone

from annotation.common.actions.inserting import insert
from annotation.models.items import Gold
from annotation.models.projects import Project
from annotation.models.work import Annotation, Handout
from tests.benchmarks.corpus import classed_tables
from tests.site.routes import project_reads, values_of


@transaction.atomic
def answer_half(project):
    """Both groups give the fold's class, but for one answer in ten. Half of those have been harmonized."""
    scheme, alike = project.scheme, defaultdict(list)
    ids = list(project.items.order_by("id").values_list("id", flat=True))
    for number, item in enumerate(ids[: len(ids) // 2]):
        truth = scheme.mask(classed_tables()[number % len(classed_tables())][1].split("|"))
        other = (
            truth if number % 10 else scheme.mask(["OTHER" if truth != scheme.mask(["OTHER"]) else "PHARM"])
        )
        alike[truth, other, "agreed" if truth == other else "harmonized" if number % 20 else ""].append(item)
    annotators = project.members.filter(user__username__in=["a", "b"]).order_by("group")
    for (*answers, origin), items in alike.items():
        for member, labels in zip(annotators, answers, strict=True):
            assignments = member.group.assignments.filter(item__in=items)
            answer = {"labels": labels, "scheme_version": 1}
            assignments.update(state="answered", annotator=member.user, answered=timezone.now(), **answer)
            insert(
                Annotation,
                ["assignment"],
                list(assignments.values_list("id")),
                author=member.user,
                seconds=9,
                predicted=answers[0],
                shown=member.group.assisted,
                **answer,
            )
            insert(Handout, ["item"], [(item,) for item in items], annotator=member.user, group=member.group)
        outcome = (
            {"status": "gold", "gold": answers[0], "gold_version": 1} if origin else {"status": "disputed"}
        )
        project.items.filter(id__in=items).update(gold_origin=origin, **outcome)
        if origin:
            insert(
                Gold,
                ["item"],
                [(item,) for item in items],
                labels=answers[0],
                origin=origin,
                scheme_version=1,
            )


def main():
    project = Project.objects.get(slug="large")
    answer_half(project)
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")  # as autovacuum would have, over weeks of work
    values = values_of(project)
    urls = [(route, url) for route in project_reads() for url in route.urls(values)]
    print(json.dumps({f"{route} {url.partition('?')[2]}".strip(): url for route, url in urls}))
