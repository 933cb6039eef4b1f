"""Finding a published article's manuscript, and storing their matches. Aligning loads SciPy."""

from collections.abc import Iterable
from functools import cached_property
from hashlib import sha256
from itertools import pairwise
from typing import cast
from zlib import crc32

import msgspec
from django.db import transaction

from annotation.common.actions.events import log
from annotation.formats.base.document import SourceDocument
from annotation.labelling.actions.outcomes import lock_items
from annotation.manuscripts.actions.matches import follow_threshold, withdraw_gold
from annotation.manuscripts.queries.manuscripts import paragraphs_of
from annotation.manuscripts.queries.matches import thresholds
from annotation.models.alignments import Alignment, ParagraphMatch
from annotation.models.documents import Document
from annotation.models.items import Origin
from annotation.models.projects import Member
from modelling.alignment.matches import Published
from modelling.alignment.paragraphs import align_paragraphs, words
from modelling.core.errors import UserError
from modelling.core.paragraphs import Paragraph

SAMPLE = 8  # one pair of words in so many is enough to find an article's manuscript
AS_COMPLETE = 0.9  # a corrected XML may match a few paragraphs fewer than the one that it replaces


def _sketch(texts: Iterable[str]) -> set[int]:
    hashes = (crc32(f"{a} {b}".encode()) for text in texts for a, b in pairwise(words(text)))
    return {value for value in hashes if value % SAMPLE == 0}


class Aligning:
    """The articles of one import. Each goes to a manuscript that has none, or replaces an earlier one."""

    def __init__(self, actor: Member) -> None:
        self.actor, self.project = actor, actor.project
        self.sketches: dict[int, set[int]] = {}

    @cached_property
    def limits(self) -> dict[str, float]:
        return thresholds(self.project)

    def align(self, article: SourceDocument) -> str:
        """Returns what came of it."""
        paragraphs = cast(list[Paragraph], article.items)
        published = [Published(paragraph.text, article.gold[paragraph.id][0]) for paragraph in paragraphs]
        digest = sha256(msgspec.json.encode(published)).hexdigest()
        documents = self.project.documents
        if not documents.exists():
            raise UserError("It is a published article, and no manuscript of this project awaits one.")
        earlier = documents.filter(alignment__digest=digest).first()
        # Two drafts of one article can each be aligned with it, so those that wait are tried in any case.
        groups = [documents.filter(alignment=None), *([] if earlier else [documents.exclude(alignment=None)])]
        refusals = []
        for candidates in filter(None, groups):
            document = self._likeliest(candidates, published)
            try:
                rows = self._matches(document, published)
            except UserError as refusal:
                refusals.append(refusal)
                continue
            title = next((part.text for part in published if part.role == "title"), document.title)
            return self._store(Alignment(document=document, file=article.name, digest=digest), title, rows)
        if earlier:
            return f"It was already aligned with {earlier.name}."
        raise refusals[0]

    def _likeliest(self, documents: Iterable[Document], published: list[Published]) -> Document:
        wanted = _sketch(paragraph.text for paragraph in published)

        def likeness(document: Document) -> float:
            if document.id not in self.sketches:
                self.sketches[document.id] = _sketch(p.text for p in paragraphs_of(document).values())
            return len(wanted & self.sketches[document.id]) ** 2 / (len(self.sketches[document.id]) + 1)

        return max(documents, key=likeness)

    def _matches(self, document: Document, published: list[Published]) -> list[ParagraphMatch]:
        items = paragraphs_of(document)
        ids, manuscript = list(items), list(items.values())
        return [
            ParagraphMatch(
                item_id=ids[index],
                project=self.project,
                role=match.role_of(index, manuscript),
                similarity=match.similarity,
                published=" ".join(published[j].text for i, j in match.links if i == index),
                parts=len(match.a),
            )
            for match in align_paragraphs([p.text for p in manuscript], published, thresholds=self.limits)
            for index in match.a
        ]

    @transaction.atomic
    def _store(self, alignment: Alignment, title: str, rows: list[ParagraphMatch]) -> str:
        """Matches that someone has reviewed stay as they are."""
        document = alignment.document
        items = {item.id: item for item in lock_items(list(document.items.values_list("id", flat=True)))}
        earlier = Alignment.objects.filter(document=document).first()
        old = ParagraphMatch.objects.filter(item__document=document)
        if earlier and len(rows) < AS_COMPLETE * old.count():
            raise UserError(
                f"It matches {len(rows)} paragraphs of {document.name}, and {earlier.file} matches "
                f"{old.count()}, so that one stays."
            )
        reviewed = set(old.exclude(right=None).values_list("item", flat=True))
        rows = [row for row in rows if row.item_id not in reviewed]
        confident = {row.item_id: row.role for row in rows if row.similarity >= self.limits[row.role]}
        for item_id, role in old.filter(right=None).values_list("item", "role"):
            if confident.get(item_id) != role:
                withdraw_gold(self.project, items[item_id])
        old.filter(right=None).delete()
        for row in ParagraphMatch.objects.bulk_create(rows):
            follow_threshold(self.project, items[row.item_id], row, self.limits[row.role])
        alignment.save()
        Document.objects.filter(id=document.id).update(title=title)
        instead = f" in place of {earlier.file}" if earlier else ""
        log(self.actor, f"Aligned {document.name} with {alignment.file}{instead}.")
        labelled = document.items.filter(gold_origin=Origin.ALIGNED).count()
        return (
            f"Aligned with {document.name}{instead}: {labelled} of {len(items)} paragraphs labelled, "
            f"{len(rows) - len(confident)} to review."
        )
