"""Importing manuscripts with their published XML."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import cast

from annotation.common.actions.files import save_file
from annotation.formats.base.document import Skipped, SourceDocument
from annotation.formats.office.manuscript import as_document
from annotation.manuscripts.queries.manuscripts import (
    paragraphs_of,
    word_folder,
)
from annotation.models.projects import Member, Project
from modelling.core.errors import UserError
from modelling.core.paragraphs import Paragraph
from modelling.roles.landmarks import situate

BY_SUFFIX = {".docx": "office.manuscript", ".xml": "articles.published", ".nxml": "articles.published"}
Result = SourceDocument | Skipped


class ManuscriptImport:
    """An XML file finds its manuscript by its text, so it may have any name and come at any later time."""

    def __init__(self, project: Project, *, joined: bool = False) -> None:
        self.project, self.joined = project, joined
        self.articles: list[SourceDocument] = []
        self.names: dict[bytes, str] = {}  # by the digest of their text, as some are not stored yet

    def sift(self, results: Iterable[Result]) -> Iterator[Result]:
        """Passes on what is to be stored, and keeps the published articles for `align`."""
        parts, failed = [], False
        for result in results:
            if isinstance(result, SourceDocument) and result.kind == "published":
                self.articles.append(result)
            elif isinstance(result, SourceDocument) and self.joined:
                parts.append(result)
            elif isinstance(result, SourceDocument):
                yield self._unless_known(result)
            else:
                failed |= result.failed and result.file.lower().endswith(".docx")
                yield result
        if parts and failed:
            yield Skipped(parts[0].file, "Another part of this manuscript could not be read.", failed=True)
        elif parts:
            yield self._unless_known(_join(parts))

    def _unless_known(self, manuscript: SourceDocument) -> Result:
        """The same text under another name would be labelled twice. Names end in a digest of the text."""
        texts = [cast(Paragraph, item).text for item in manuscript.items]
        stored = self.project.documents.filter(name__endswith=manuscript.name[manuscript.name.rindex("-") :])
        alike = (d.name for d in stored if [p.text for p in paragraphs_of(d).values()] == texts)
        name = self.names.setdefault(sha256("\n".join(texts).encode()).digest(), next(alike, manuscript.name))
        if name != manuscript.name and not stored.filter(name=manuscript.name).exists():
            return Skipped(
                manuscript.file, f"It has the same text as {name}, which the project already holds."
            )
        return keep_word_files(self.project, manuscript)

    def align(self, actor: Member) -> Iterator[Skipped]:
        """Call when the manuscripts are stored. Says of each article what came of it."""
        if not self.articles:
            return
        from annotation.manuscripts.actions.aligning import Aligning

        aligning = Aligning(actor)
        for article in self.articles:
            try:
                yield Skipped(article.file, aligning.align(article))
            except UserError as error:
                yield Skipped(article.file, str(error), failed=True)


def _join(parts: list[SourceDocument]) -> SourceDocument:
    paragraphs = situate([cast(Paragraph, item) for part in parts for item in part.items])
    whole = as_document(parts[0].name.rpartition("-")[0], paragraphs)
    whole.file, whole.files = parts[0].file, {name: data for p in parts for name, data in p.files.items()}
    return whole


def keep_word_files(project: Project, manuscript: SourceDocument) -> SourceDocument:
    for number, data in enumerate(manuscript.files.values(), 1):
        save_file(f"{word_folder(project, manuscript.name)}/{number}", data)
    return manuscript
