"""The files that the storage holds, and those that the database expects it to."""

import re
from collections.abc import Collection, Iterator
from itertools import chain

from django.core.files.storage import default_storage

from annotation.common.errors import LostFileError
from annotation.models.documents import image_path
from annotation.models.items import ItemContent
from annotation.models.projects import Project
from annotation.models.revisions import Revision
from modelling.core.wording import counted

# Of an Image or a Piece. Within a cell's text the quotes would be escaped.
DIGEST = re.compile(r'"digest":"([0-9a-f]+)"')
SHOWN = 3


def folder_of(project: Project) -> str:
    return f"projects/{project.id}/"


def stored_files(folder: str, but: Collection[str] = ()) -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (folder + name for name in sorted(files))
    for name in sorted(set(folders) - set(but)):
        yield from stored_files(f"{folder}{name}/")


def named_files(project: Project) -> set[str]:
    """All but uploads and finished exports, which are only passing through."""
    contents = ItemContent.objects.filter(item__project=project, json__contains='"digest":"')
    earlier = Revision.objects.filter(item__project=project, before__contains='"digest":"')
    texts = chain(
        contents.values_list("json", flat=True).iterator(200),
        earlier.values_list("before", flat=True).iterator(200),
    )
    return {
        *(image_path(project.id, digest) for text in texts for digest in DIGEST.findall(text)),
        *project.documents.exclude(pdf="").values_list("pdf", flat=True),
        *(version.file for version in project.model_versions.filter(imported=False).only("project", "key")),
        *(release.path for release in project.releases.only("project", "key")),
    }


def lost_files(project: Project) -> set[str]:
    """A file is stored before its row and deleted after it, so people's work meanwhile raises no alarm."""
    lost = named_files(project).difference(stored_files(folder_of(project)))
    return lost & named_files(project) if lost else lost


def describe_loss(lost: Collection[str]) -> str:
    some = ", ".join(sorted(lost)[:SHOWN]) + (" and more" if len(lost) > SHOWN else "")
    return f"The storage lacks {counted(len(lost), 'file')} that the database names: {some}."


def require_files(project: Project) -> None:
    if lost := lost_files(project):
        raise LostFileError(f"{describe_loss(lost)} Put them back from a backup.")
