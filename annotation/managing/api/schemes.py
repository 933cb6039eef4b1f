import codecs
from datetime import datetime

import msgspec
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse
from django.utils.http import content_disposition_header
from msgspec import Struct
from msgspec.structs import replace

from annotation.common.api import decoding
from annotation.common.api.routing import endpoint
from annotation.common.values import Id
from annotation.managing.actions.schemes import revise_scheme
from annotation.models.projects import Member, Role
from modelling.core import scheme_edits as edits
from modelling.core.errors import UserError
from modelling.core.scheme import Scheme

MAX_FILE_BYTES = 2_000_000


class Guideline(Struct):
    guideline: edits.Prose


class Merge(Struct):
    into: edits.Short  # a code


class ExclusiveSet(Struct):
    labels: edits.Codes  # by priority


class Adoption(Struct):
    retire: bool = False  # the labels that the file lacks


class WhichVersion(Struct):
    version: Id | None = None


class Version(Struct):
    number: int
    created: datetime
    note: str


@endpoint("GET", "scheme/", Role.MEMBER)
def get_scheme(member: Member) -> Scheme:
    """The current scheme, with its retired and merged labels."""
    return member.project.scheme


@endpoint("PATCH", "scheme/", Role.MANAGER)
def set_guideline(member: Member, body: Guideline) -> Scheme:
    """Change the general guideline. This and every other change makes a new version."""
    return revise_scheme(member, lambda scheme: replace(scheme, guideline=body.guideline.strip()))


@endpoint("POST", "scheme/labels/", Role.MANAGER, status=201)
def add_label(member: Member, body: edits.LabelText) -> Scheme:
    """Add a label. On items answered earlier it is unknown, not absent."""
    return revise_scheme(member, lambda scheme: edits.add_label(scheme, body))


@endpoint("PATCH", "scheme/labels/<int:label>/", Role.MANAGER)
def change_label(member: Member, label: int, body: edits.LabelChange) -> Scheme:
    """Rename, describe, move, retire or restore a label. No answer is rewritten."""
    return revise_scheme(member, lambda scheme: edits.change_label(scheme, label, body))


@endpoint("POST", "scheme/labels/<int:label>/merge/", Role.MANAGER)
def merge_label(member: Member, label: int, body: Merge) -> Scheme:
    """Let a label count as another, for good. Answers that then agree become gold."""
    return revise_scheme(member, lambda scheme: edits.merge(scheme, label, body.into))


@endpoint("PUT", "scheme/exclusive/<int:index>/", Role.MANAGER)
def set_exclusive(member: Member, index: int, body: ExclusiveSet) -> Scheme:
    """Replace the exclusive set at this index, counted from 0, or add one after the last."""
    return revise_scheme(member, lambda scheme: edits.set_exclusive(scheme, index, body.labels))


@endpoint("DELETE", "scheme/exclusive/<int:index>/", Role.MANAGER)
def remove_exclusive(member: Member, index: int) -> Scheme:
    """Let these labels be chosen together."""
    return revise_scheme(member, lambda scheme: edits.set_exclusive(scheme, index, None))


@endpoint("GET", "scheme/versions/", Role.MEMBER)
def list_versions(member: Member) -> list[Version]:
    """What changed in each version, newest first."""
    versions = member.project.scheme_versions.order_by("-number")
    return [Version(*row) for row in versions.values_list("number", "created", "note")]


@endpoint("GET", "scheme/file/", Role.MEMBER)
def export_scheme(member: Member, query: WhichVersion) -> HttpResponse:
    """The scheme, or an earlier version, as a JSON file that any project can import."""
    project = member.project
    scheme = project.scheme_versions.get(number=query.version).scheme if query.version else project.scheme
    name = content_disposition_header(True, f"{project.slug}-scheme-{scheme.version}.json")
    json = msgspec.json.format(msgspec.json.encode(edits.to_file(scheme)))
    return HttpResponse(json, content_type="application/json", headers={"Content-Disposition": name})


@endpoint("POST", "scheme/file/", Role.MANAGER)
def import_scheme(member: Member, files: list[UploadedFile], body: Adoption) -> Scheme:
    """Take on the labels and rules of a scheme file. Labels are matched by code, and keep their answers."""
    if len(files) != 1:
        raise UserError("Choose one scheme file.")
    try:
        if (files[0].size or 0) > MAX_FILE_BYTES:
            raise UserError("It is larger than 2 MB.")
        file = decoding.from_json(files[0].read().removeprefix(codecs.BOM_UTF8), edits.SchemeFile)
    except UserError as error:
        raise UserError(f"{files[0].name} is not a scheme file in UTF-8 JSON. {error}") from error
    try:
        return revise_scheme(member, lambda scheme: edits.adopt(scheme, file, body.retire))
    except UserError as error:
        raise UserError(f"{files[0].name} was not imported. {error}") from error
