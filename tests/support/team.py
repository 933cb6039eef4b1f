"""A project with its people, for tests to act as."""

import uuid

from django.test import Client

from annotation.common.actions.projects import create_project
from annotation.formats.base.document import SourceDocument
from annotation.importing.actions.imports import store_documents
from annotation.managing.actions.accounts import find_or_create_user
from annotation.managing.actions.members import add_member
from annotation.models.jobs import Queue
from annotation.models.projects import Member, Role
from annotation.worker.dispatching import dispatch
from annotation.worker.running import run_job
from modelling.core.tables import Table


class Person:
    """`get`, `post` and the like call the project's API; `page` opens one of its pages."""

    def __init__(self, member):
        self.user, self.project = member.user, member.project
        self.client = Client()
        self.client.force_login(self.user, "django.contrib.auth.backends.ModelBackend")
        self.root = f"/projects/{self.project.slug}/"

    @property
    def member(self):
        return Member.objects.get(user=self.user, project=self.project)

    def page(self, path="", **query):
        return self.client.get(self.root + path, query)

    def get(self, path, **query):
        return self.client.get(f"/api{self.root}{path}", query)

    def send(self, method, path, **body):
        return getattr(self.client, method)(f"/api{self.root}{path}", body, content_type="application/json")

    def post(self, path, **body):
        return self.send("post", path, **body)

    def next(self, count=1):
        return [item["id"] for item in self.post("next/", count=count).json()["items"]]

    def label(self, item, *labels, **more):
        return self.post("annotations/", **{"item": item, "labels": labels, "key": str(uuid.uuid4())} | more)


class Team:
    """Annotators `a` and `b` in groups A and B, a `harmonizer` and a `manager`."""

    def __init__(self, slug="patents", **options):
        self.project = create_project(slug.title(), slug=slug, **options)
        first, *others = self.project.groups.all()
        self.a = self.join(f"{slug}-a", Role.ANNOTATOR, first.name)
        self.b = self.join(f"{slug}-b", Role.ANNOTATOR, others[0].name) if others else None
        self.harmonizer = self.join(f"{slug}-harmonizer", Role.HARMONIZER)
        self.manager = self.join(f"{slug}-manager", Role.MANAGER)

    def join(self, name, role=Role.ANNOTATOR, group=""):
        return Person(add_member(Member.operator(self.project), find_or_create_user(name)[0], role, group))

    def add(self, contents, gold=()):
        """A document for each table or paragraph, or that many made-up tables. Returns the new items' ids."""
        first = self.project.items.count()
        if isinstance(contents, int):
            contents = [table(first + n) for n in range(contents)]
        documents = [SourceDocument(name=f"DOC{first + n}", items=[c]) for n, c in enumerate(contents)]
        for document, codes in zip(documents, gold, strict=False):
            document.gold = {document.items[0].id: list(codes)}
        store_documents(self.project, documents)
        return list(self.project.items.order_by("id").values_list("id", flat=True)[first:])

    def configure(self, **fields):
        vars(self.project).update(fields)
        self.project.save(update_fields=fields)


def table(number):
    rows = [["Example", "Yield (%)"], [str(number), "71"]]
    return Table(id="T1", label="TABLE 1", rows=rows, header_rows=1)


def run_jobs():
    """Do what the workers would."""
    dispatch(Queue.values, lambda job_id, queue: run_job(job_id))
