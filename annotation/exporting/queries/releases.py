import gzip
import zlib
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import msgspec
from django.core.files.storage import default_storage
from msgspec import Struct

from annotation.common.errors import LostFileError
from annotation.exporting.queries.exports import Scope, is_blind, require_full_view
from annotation.formats.exchange.exported_items import ExportedItem
from annotation.learning.queries.acceptance import withdrawn_since
from annotation.models.projects import Member
from annotation.models.releases import Release
from modelling.core.errors import UserError
from modelling.core.scheme import Scheme


class Summary(Struct, kw_only=True):
    version: int = 1  # of this and of the release's file
    scheme: Scheme
    groups: list[str]
    series: bool = False  # whether any answer was given with its series
    scope: Scope
    in_folds: int
    agreement: dict[str, Any]  # as `GET agreement/` answered


class Described(Struct):
    name: str
    created: datetime
    author: str | None
    summary: Summary | None  # null for a member of a group from which anything is hidden
    certificate_withdrawn: bool  # of some of its gold, whatever its files say


def summary(release: Release) -> Summary:
    return msgspec.convert(release.summary, Summary)


def releases(member: Member) -> list[Described]:
    blind, withdrawn = is_blind(member), withdrawn_since(member.project)
    return [
        Described(
            r.name,
            r.created,
            r.author.username if r.author else None,
            None if blind else summary(r),
            withdrawn(r.created),
        )
        for r in member.project.releases.select_related("author").order_by("-id")
    ]


def find_release(member: Member, name: str) -> Release:
    require_full_view(member, "A release")
    if release := member.project.releases.filter(name=name).first():
        return release
    others = ", ".join(member.project.releases.order_by("id").values_list("name", flat=True)) or "none yet"
    raise UserError(f"There is no release {name!r}. Releases: {others}.")


def frozen_items(release: Release, *, answers: bool) -> Iterator[ExportedItem]:
    lost = LostFileError(
        f"The file of the release {release.name!r} is lost or damaged. Put {release.path} back from a backup."
    )
    count = 0
    try:
        with default_storage.open(release.path) as file, gzip.GzipFile(fileobj=file, mode="rb") as lines:
            for entry in map(msgspec.json.Decoder(ExportedItem).decode, lines):
                entry.answers = entry.answers if answers else None
                count += 1
                yield entry
    except (FileNotFoundError, EOFError, gzip.BadGzipFile, zlib.error, msgspec.DecodeError) as error:
        raise lost from error
    if count < summary(release).scope.items:  # gzip takes an empty file for a whole one
        raise lost
