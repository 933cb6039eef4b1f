"""Every route of the site, and a project in which each has something to show."""

import re
from contextlib import contextmanager
from typing import NamedTuple

from django.db import transaction
from django.urls import get_resolver

from annotation.importing.actions.demo import create_demo
from annotation.models.alignments import Comparison
from annotation.models.projects import Role
from tests.support.team import Team, run_jobs

PROJECT = "projects/<slug:slug>/"
# What a route needs before it shows anything, and the choices that make it show something else.
QUERIES = {
    "agreement/confused/": ["first=PHARM", "first=PHARM&second=OTHER", "first=RX&second=IDE"],
    "agreement/": ["", "scope=all"],
    "export/": ["format=jsonl&answers=true", "format=csv&answers=true", "format=jsonl&label=OTHER"],
    "documents/": ["", "label=OTHER&sort=tables"],
    "documents/download/": ["format=csv"],
    "documents/<int:document_id>/download/": ["format=jsonl"],
    "items/<int:item_id>/download/": ["format=jsonl"],
    "export/scope/": ["", "predicted=RX", "label=OTHER", "only=gold"],
    "items/": ["", "label=OTHER", "status=disputed", "status=gold", "origin=agreed", "search=yield"],
    "items/count/": ["", "label=OTHER", "status=disputed", "status=gold", "origin=agreed", "stuck=harmonize"],
    "harmonize/": ["", "pile=spot-checks", "pile=flags"],
}


class Route(NamedTuple):
    method: str
    pattern: str

    def __str__(self):
        return f"{self.method} /{self.pattern.replace(PROJECT, '~/')}"

    @property
    def parameters(self):
        return [name for name in re.findall(r"<\w+:(\w+)>", self.pattern) if name != "slug"]

    def url(self, values):
        return "/" + re.sub(r"<\w+:(\w+)>", lambda found: str(values[found[1]]), self.pattern)

    def urls(self, values):
        queries = QUERIES.get(self.pattern.partition(PROJECT)[2], [""])
        return [f"{self.url(values)}?{query}".rstrip("?") for query in queries]


def all_routes(resolver=None, prefix=""):
    for entry in (resolver or get_resolver()).url_patterns:
        if hasattr(entry, "url_patterns"):
            yield from all_routes(entry, prefix + str(entry.pattern))
        else:
            api_view = getattr(entry.callback, "cls", None)
            for method in [m for m in api_view().allowed_methods if m != "OPTIONS"] if api_view else ["GET"]:
                yield Route(method, prefix + str(entry.pattern))


def project_reads():
    return [route for route in all_routes() if route.method == "GET" and PROJECT in route.pattern]


def furnished():
    """The demo project, with a team of its own and every job run."""
    team = Team("spare")
    team.project = create_demo(team.manager.user).project
    team.configure(self_harmonization=False)
    team.a, team.b = (team.join(f"in-{group}", Role.ANNOTATOR, group) for group in "AB")
    team.harmonizer, team.manager = (team.join(role, role) for role in (Role.HARMONIZER, Role.MANAGER))
    first, second = team.project.documents.values_list("name", flat=True)[:2]
    team.manager.post("compare/", a=first, b=second)
    team.manager.post("releases/", name="First")
    team.manager.post("exports/", format="csv")
    for _ in range(3):
        run_jobs()
    return team


def values_of(project):
    """For each parameter of a route, something of this project's."""
    item = project.items.filter(status="disputed").first() or project.items.first()

    def first_id(rows):
        return rows.values_list("id", flat=True).first() or 999_999

    return {
        "slug": project.slug,
        "item": item.id,
        "item_id": item.id,
        "document": item.document_id,
        "document_id": item.document_id,
        "import_id": first_id(project.imports),
        "revision_id": 999_999,
        "correction_id": 999_999,
        "batch": item.document.batch_id,
        "group": first_id(project.groups),
        "person": first_id(project.members.filter(manages=False)),
        "job": first_id(project.jobs.filter(kind="export")),
        "comparison": first_id(Comparison.objects.filter(a__project=project)),
        "lot": first_id(project.acceptances),
        "label": 0,
        "index": 0,
        "number": 1,
        "digest": "0" * 32,
        "token": 999_999,
        "secret": "unknown",
    }


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
