"""Restoring an archive into an empty project.

Rows go first into a hidden project, in short transactions, and are moved over in one. So people in other
projects go on working, and a damaged archive leaves nothing behind.
"""

import posixpath
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from typing import IO, Any
from zipfile import ZipFile

import msgspec
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, transaction
from django.db.models import Model

from annotation.common.actions.events import log
from annotation.common.actions.files import save_stream
from annotation.common.actions.inserting import given_fields, insert_whole
from annotation.common.actions.transactions import in_short_transactions
from annotation.common.errors import ConflictError
from annotation.exporting.queries.archive import (
    PASSING_FOLDERS,
    links,
    name_of,
    project_lookups,
    rows_of,
)
from annotation.exporting.queries.stored_files import folder_of
from annotation.formats.base import limits
from annotation.formats.base.archives import DAMAGE, open_zip
from annotation.formats.base.document import Passage
from annotation.formats.exchange.project_archive import FILES, MANIFEST, VERSION, Manifest, rows_member
from annotation.importing.actions.archives import staging
from annotation.importing.actions.archives.upgrades import stored_name, upgrade_project, upgrade_row
from annotation.managing.actions.accounts import checked_name, find_user, in_user_name
from annotation.models.documents import Import, Restoration
from annotation.models.items import Item
from annotation.models.projects import Event, Member, Project, Role
from modelling.core.content import Content
from modelling.core.errors import UserError
from modelling.core.progress import Progress
from modelling.core.scheme import Scheme
from modelling.core.wording import fault_in
from modelling.records.proposal import Correction as RecordCorrection

Row = dict[str, Any]
FILE_COLUMNS = {"document.pdf"}
ITEM_LISTS = {"suggestion.neighbours", "handout.series"}
ENCODED = {
    "project.scheme_definition": Scheme,
    "schemeversion.definition": Scheme,
    "itemcontent.json": Content,
    "recordreview.correction": RecordCorrection,
    "documenttext.json": list[Passage],
}


def restore(actor: Member, file: IO[bytes], progress: Progress) -> str:
    """Returns a sentence for the report."""
    project = actor.project
    _require_empty(project)
    bundle = open_zip(file)
    with _readable():
        limits.check_size(bundle.getinfo(MANIFEST).file_size)
        manifest = msgspec.json.decode(bundle.read(MANIFEST), type=Manifest)
    known = {stored_name(manifest.version, name_of(model)) for model in project_lookups()}
    if not 1 <= manifest.version <= VERSION or manifest.rows.keys() - known:
        raise UserError("It comes from a later release of ChemTables: upgrade this install first.")
    staging.discard_abandoned(project)
    loader = Loader(project.restorations.create(), bundle, manifest, progress)
    try:
        with _readable():
            loader.load()
            people = ", ".join(sorted(_adopt(actor, loader)))
    except BaseException as error:
        staging.discard(loader.restoration)
        if isinstance(error, UserError):
            _require_empty(project)  # or another restore came first, and cleared this one away
        raise
    for overtaken in project.restorations.all():
        staging.discard(overtaken)
    invitation = (
        f" Its people have no access until they are linked to accounts under Members: {people}."
        if people
        else ""
    )
    return f"Restored {project.items.count():,} {project.kind}s with all their work.{invitation}"


class Loader:
    def __init__(
        self, restoration: Restoration, bundle: ZipFile, manifest: Manifest, progress: Progress
    ) -> None:
        self.restoration, self.bundle, self.manifest, self.progress = restoration, bundle, manifest, progress
        self.ids: defaultdict[Any, dict[int, int]] = defaultdict(dict)
        self.later: list[tuple[type[Model], Any, Any, int]] = []  # links to rows that were not there yet
        self.settings: Row = {}

    def load(self) -> None:
        in_short_transactions(self.manifest.people, self._add_accounts)
        for model in project_lookups():
            in_short_transactions(self._rows(model), partial(self._insert, model))
            if len(self.ids[model]) != self.manifest.rows.get(self._stored_name(model), 0):
                raise ValueError(f"rows of {name_of(model)} are missing")
        if len(self.ids[Project]) != 1:
            raise ValueError("it holds no project")
        in_short_transactions(self.later, self._link)
        upgrade_project(self.manifest.version, staging.staged_project(self.restoration).get())
        self._store_files()

    def _add_accounts(self, people: list[int]) -> None:
        staging.hold(self.restoration)
        for old in people:
            name = f"{staging.account_prefix(self.restoration)}{old}"
            self.ids[User][old] = User.objects.create_user(name, is_active=False).id

    def _store_files(self) -> None:
        files = {
            self._path(info.filename.removeprefix(FILES)): info
            for info in self.bundle.infolist()
            if info.filename.startswith(FILES) and not info.is_dir()
        }
        self.restoration.files = list(files)
        Restoration.objects.filter(id=self.restoration.id).update(files=self.restoration.files)
        held = time.monotonic()
        for name, info in files.items():
            with self.bundle.open(info) as source:
                save_stream(name, source, info.file_size)
            if time.monotonic() - held > 1:  # a commit for each file would take longer than the file
                staging.hold(self.restoration)
                held = time.monotonic()

    def _stored_name(self, model: type[Model]) -> str:
        return stored_name(self.manifest.version, name_of(model))

    def _rows(self, model: type[Model]) -> Iterator[Row]:
        if self._stored_name(model) in self.manifest.rows:
            with self.bundle.open(rows_member(self._stored_name(model))) as file:
                lines = iter(partial(file.readline, limits.DOCUMENT_BYTES), b"")
                yield from map(msgspec.json.Decoder(Row).decode, lines)

    def _insert(self, model: type[Model], rows: list[Row]) -> None:
        staging.hold(self.restoration)
        pk, fields = model._meta.pk, given_fields(model)
        olds = [row[pk.attname] for row in rows]
        deferred = [self._translate(model, row) for row in rows]
        objects = [model(**row) for row in rows]  # with the defaults of fields that an older release lacked
        chosen = insert_whole(model, fields, ([getattr(each, f.attname) for f in fields] for each in objects))
        for old, new, pending in zip(olds, chosen or [each.pk for each in objects], deferred, strict=True):
            self.ids[model][old] = new
            self.later += [(model, new, link, target) for link, target in pending]
        self.progress(sum(map(len, self.ids.values())), sum(self.manifest.rows.values()))

    def _translate(self, model: type[Model], row: Row) -> list[tuple[Any, int]]:
        """Turns a row's values into this install's. Returns the links that have to wait."""
        pending = []
        prefix = name_of(model)
        upgrade_row(self.manifest.version, prefix, row)
        for field in model._meta.concrete_fields:
            key, column = field.attname, f"{prefix}.{field.attname}"
            if row.get(key) is None:
                continue
            if not field.is_relation:
                row[key] = field.to_python(row[key])
            elif field.null and row[key] not in self.ids[field.related_model]:
                pending.append((field, row.pop(key)))
            else:
                row[key] = self.ids[field.related_model][row[key]]
            if column in ENCODED:
                msgspec.json.decode(row[key], type=ENCODED[column])
                row[key] = msgspec.json.format(row[key], indent=-1)  # exports copy it into one line
            elif column in FILE_COLUMNS and row[key]:
                row[key] = self._path(row[key].removeprefix(self.manifest.folder))
            elif column in ITEM_LISTS:
                row[key] = [self.ids[Item][item] for item in row[key] if item in self.ids[Item]]
        row.pop("id", None)
        if model is Project:
            self.settings = {key: value for key, value in row.items() if key not in ("slug", "archived")}
            row |= {"slug": staging.staging_slug(self.restoration), "archived": True}
        elif model is Member:
            row |= {"restored_roles": _roles(row), "active": False, "manages": False, "harmonizes": False}
        return pending

    def _link(self, pending: list[tuple[type[Model], Any, Any, int]]) -> None:
        staging.hold(self.restoration)
        for model, pk, link, target in pending:
            model._base_manager.filter(pk=pk).update(**{link.attname: self.ids[link.related_model][target]})

    def _path(self, name: str) -> str:
        """Where a file of the archive goes: never outside this project's folder."""
        name = posixpath.normpath(name.replace("\\", "/"))
        if name.partition("/")[0] in ("", ".", "..", *PASSING_FOLDERS):
            raise ValueError(f"{name!r} is no place for a file")
        return folder_of(self.restoration.project) + name


@transaction.atomic
def _adopt(actor: Member, loader: Loader) -> list[str]:
    """The project takes the staged rows in place of its own, but for its members and its logs.

    Returns the names of the new accounts.
    """
    project = Project.objects.select_for_update().get(id=actor.project.id)
    _require_empty(project)
    staging.hold(loader.restoration)
    staged = staging.staged_project(loader.restoration).get()
    groups = {group.name: group for group in staged.groups.all()}
    for member in project.members.select_related("group").exclude(group=None):
        member.group = groups.get(member.group.name) if member.group else None
        member.trainee &= member.group is not None
        member.save(update_fields=["group", "trainee"])
    for model in reversed(project_lookups()):
        if model not in (Project, Member, Event, Import):
            rows_of(project, model).delete()
    for model in project_lookups():
        for link in links(model):
            if link.related_model is Project:
                model._base_manager.filter(**{link.name: staged}).update(**{link.name: project})
    staged.delete()
    Restoration.objects.filter(id=loader.restoration.id).delete()
    Project.objects.filter(id=project.id).update(**loader.settings | {"stale": True, "outdated": True})
    actor.project.refresh_from_db()
    log(actor, "Restored the project from an archive.")
    return [_name_account(loader.ids[User][old], name) for old, name in loader.manifest.people.items()]


def _require_empty(project: Project) -> None:
    if project.documents.exists():
        raise ConflictError("It is a project's archive, which is restored only into a new, empty project.")


def _roles(member: Row) -> list[str]:
    """For the account that a manager will link them to. One who was still waiting for that keeps theirs."""
    if not member["active"]:
        return member.get("restored_roles") or []
    held = {Role.MEMBER: True, Role.HARMONIZER: member["harmonizes"], Role.MANAGER: member["manages"]}
    return [role for role, has in held.items() if has]


def _name_account(user_id: int, name: str) -> str:
    """Whoever has that name here may be someone else, so they get neither the work nor the access."""
    name = "".join(
        c if in_user_name(c) else "-" for c in name
    )  # the demo's annotators have names that no person can
    name = re.sub("-{2,}", "-", name).strip("-")
    offered = (checked_name(name if number == 1 else f"{name[:140]}+{number}") for number in count(1))
    free = next(each for each in offered if not find_user(each))
    User.objects.filter(id=user_id).update(username=free, is_active=True)
    return free


@contextmanager
def _readable() -> Iterator[None]:
    wrong = (
        ValueError,
        TypeError,
        KeyError,
        OverflowError,
        RecursionError,
        ValidationError,
        msgspec.DecodeError,
    )
    try:
        yield
    except (*DAMAGE, *wrong, IntegrityError, DataError) as error:
        raise UserError(f"The archive is damaged, and nothing was restored: {_cause(error)}.") from error


def _cause(error: Exception) -> str:
    if isinstance(error, msgspec.DecodeError):
        return f"in one of its parts, {fault_in(error)}"
    if isinstance(error, ValidationError):
        return error.messages[0].rstrip(".")
    if isinstance(error, IntegrityError):
        return "its rows don't fit together"
    if isinstance(error, TypeError | KeyError | OverflowError | RecursionError | DataError):
        return "a part or field of it is missing, unknown or of the wrong kind"
    return " ".join(str(error).split()).rstrip(".")
