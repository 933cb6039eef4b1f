"""All that belongs to a project, found by following the models' foreign keys."""

import shutil
from functools import cache
from graphlib import TopologicalSorter
from typing import IO, Any
from zipfile import ZIP_STORED, ZipFile

import msgspec
from django.apps import apps
from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.db.models import ForeignKey, Model, QuerySet

from annotation.exporting.queries.stored_files import folder_of, require_files, stored_files
from annotation.formats.exchange.exported_items import member
from annotation.formats.exchange.project_archive import FILES, MANIFEST, VERSION, Manifest, rows_member
from annotation.models.projects import Project
from modelling.core.progress import Progress

# Secrets, work in progress, and what is worked out again by itself.
LEFT_OUT = {
    "apitoken",
    "signinlink",
    "workersign",
    "job",
    "searchtext",
    "cachedfeatures",
    "correction",
    "restoration",
    "installation",
}
PASSING_FOLDERS = ("exports", "uploads", "pages")


def name_of(model: type[Model]) -> str:
    return str(model._meta.model_name)


def links(model: type[Model]) -> list[ForeignKey]:
    return [field for field in model._meta.concrete_fields if isinstance(field, ForeignKey)]


@cache
def project_lookups() -> dict[type[Model], str]:
    """Each archived model with its way to the project, after those that it refers to."""
    candidates = apps.get_app_config("annotation").get_models(include_auto_created=True)
    waiting = [model for model in candidates if name_of(model) not in LEFT_OUT]
    lookups: dict[Any, str] = {Project: "id"}
    while reached := {
        model: f"{link.name}__{lookups[link.related_model]}"
        for model in waiting
        for link in reversed(links(model))
        if model not in lookups and link.related_model in lookups and not link.null
    }:
        lookups |= reached
    needs = {
        model: [link.related_model for link in links(model) if link.related_model in lookups.keys() - {model}]
        for model in lookups
    }
    return {model: lookups[model] for model in TopologicalSorter(needs | {Project: []}).static_order()}


def rows_of(project: Project, model: type[Model]) -> QuerySet:
    return model._base_manager.filter(**{project_lookups()[model]: project.id})


def write_archive(project: Project, out: IO[bytes], progress: Progress) -> None:
    require_files(project)
    counts = {name_of(model): rows_of(project, model).count() for model in project_lookups()}
    manifest = Manifest(VERSION, folder_of(project), rows=counts)
    encode, people, done, total = msgspec.json.Encoder().encode, set[int](), 0, sum(counts.values())
    with ZipFile(out, "w") as bundle:
        for model in project_lookups():
            user_columns = [link.attname for link in links(model) if link.related_model is User]
            with member(bundle, rows_member(name_of(model))) as file:
                for row in rows_of(project, model).order_by("pk").values().iterator(chunk_size=200):
                    people.update(row[column] for column in user_columns if row[column])
                    file.write(encode(row) + b"\n")
                    progress(done := done + 1, total)
        for name in stored_files(manifest.folder, PASSING_FOLDERS):
            inside = FILES + name.removeprefix(manifest.folder)
            with default_storage.open(name) as source, member(bundle, inside, ZIP_STORED) as file:
                shutil.copyfileobj(source, file)
        manifest.people = dict(User.objects.filter(id__in=people).values_list("id", "username"))
        with member(bundle, MANIFEST) as file:
            file.write(encode(manifest))
