"""Importing manuscripts with their published XML. This loads SciPy, so it runs in a job or command."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import pairwise
from typing import cast

import msgspec
from django.db import transaction

from annotation.common.actions.events import log
from annotation.common.actions.files import save_file
from annotation.formats.base.document import Skipped, SourceDocument
from annotation.manuscripts.actions.matches import apply_match
from annotation.manuscripts.queries.manuscripts import (
    paragraphs_of,
    word_folder,
)
from annotation.manuscripts.queries.matches import thresholds
from annotation.models.alignments import Alignment, ParagraphMatch
from annotation.models.documents import Document
from annotation.models.projects import Member, Project
from modelling.alignment.matches import Published
from modelling.core.errors import UserError
from modelling.core.paragraphs import Paragraph

BY_SUFFIX = {".docx": "office.manuscript", ".xml": "articles.published", ".nxml": "articles.published"}
SAMPLE = 8  # one pair of words in so many is enough to find an article's manuscript
Result = SourceDocument | Skipped


class ManuscriptImport:
    """An XML file finds its manuscript by its text, so it may have any name and come at any later time."""

    def __init__(self, project: Project, *, joined: bool = False) -> None:
        self.project, self.joined = project, joined
        self.articles: list[SourceDocument] = []

    def sift(self, results: Iterable[Result]) -> Iterator[Result]:
        """Passes on what is to be stored, and keeps the published articles for `align`."""
        parts, failed = [], False
        for result in results:
            if isinstance(result, SourceDocument) and result.kind == "published":
                self.articles.append(result)
            elif isinstance(result, SourceDocument) and self.joined:
                parts.append(result)
            elif isinstance(result, SourceDocument):
                yield keep_word_files(self.project, result)
            else:
                failed |= result.failed and result.file.lower().endswith(".docx")
                yield result
        if parts and failed:
            yield Skipped(parts[0].file, "Another part of this manuscript could not be read.", failed=True)
        elif parts:
            yield keep_word_files(self.project, _join(parts))

    def align(self, actor: Member) -> Iterator[Skipped]:
        """Call when the manuscripts are stored. Says of each article what came of it."""
        if not self.articles:
            return
        waiting = actor.project.documents.filter(alignment__isnull=True)
        sketches = {document: _sketch(paragraphs_of(document).values()) for document in waiting}
        for article in self.articles:
            try:
                yield Skipped(article.file, _align(actor, article, sketches))
            except UserError as error:
                yield Skipped(article.file, str(error), failed=True)


def _join(parts: list[SourceDocument]) -> SourceDocument:
    from annotation.formats.office.manuscript import as_document
    from modelling.roles.landmarks import situate

    paragraphs = situate([cast(Paragraph, item) for part in parts for item in part.items])
    whole = as_document(parts[0].name.rpartition("-")[0], paragraphs)
    whole.file, whole.files = parts[0].file, {name: data for p in parts for name, data in p.files.items()}
    return whole


def _sketch(paragraphs: Iterable[Paragraph]) -> set[int]:
    from modelling.alignment.paragraphs import words

    texts = (words(paragraph.text) for paragraph in paragraphs)
    hashes = (hash(pair) for text in texts for pair in pairwise(text))
    return {value for value in hashes if value % SAMPLE == 0}


def _align(actor: Member, article: SourceDocument, sketches: dict[Document, set[int]]) -> str:
    from modelling.alignment.paragraphs import align_paragraphs

    paragraphs = cast(list[Paragraph], article.items)
    published = [Published(paragraph.text, article.gold[paragraph.id][0]) for paragraph in paragraphs]
    digest = sha256(msgspec.json.encode(published)).hexdigest()
    # Two drafts of one article can each be aligned with it, so this is only the explanation for a miss.
    earlier = Alignment.objects.filter(document__project=actor.project, digest=digest).first()
    sketch = _sketch(paragraphs)
    try:
        if not sketches:
            raise UserError("It is a published article, and no manuscript of this project awaits one.")
        document = max(sketches, key=lambda d: len(sketch & sketches[d]) ** 2 / (len(sketches[d]) + 1))
        items, limits = paragraphs_of(document), thresholds(actor.project)
        matches = align_paragraphs([p.text for p in items.values()], published, thresholds=limits)
    except UserError:
        if earlier:
            return f"It was already aligned with {earlier.document.name}."
        raise
    ids, rows = list(items), []
    for match in matches:
        for index in match.a:
            text = " ".join(published[j].text for i, j in match.links if i == index)
            found = {"role": match.role, "similarity": match.similarity, "parts": len(match.a)}
            rows.append(ParagraphMatch(item_id=ids[index], project=actor.project, published=text, **found))
    del sketches[document]
    with transaction.atomic():
        _, new = Alignment.objects.get_or_create(
            document=document, defaults={"file": article.name, "digest": digest}
        )
        if not new:
            return f"Another import has just aligned {document.name}."
        confident = [
            row for row in ParagraphMatch.objects.bulk_create(rows) if row.similarity >= limits[row.role]
        ]
        labelled = sum(apply_match(actor.project, row, holds=True) for row in confident)
        if title := next((part.text for part in published if part.role == "title"), ""):
            Document.objects.filter(id=document.id).update(title=title)
        log(actor, f"Aligned {document.name} with {article.name}.")
    doubtful = len(rows) - len(confident)
    return (
        f"Aligned with {document.name}: {labelled} of {len(ids)} paragraphs labelled, {doubtful} to review."
    )


def keep_word_files(project: Project, manuscript: SourceDocument) -> SourceDocument:
    for number, data in enumerate(manuscript.files.values(), 1):
        save_file(f"{word_folder(project, manuscript.name)}/{number}", data)
    return manuscript
