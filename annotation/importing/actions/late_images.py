"""Images that arrive after their tables."""

import re
from collections import Counter, defaultdict
from functools import cache
from typing import Any

from django.db.models import QuerySet
from msgspec.structs import replace

from annotation.formats.attachments import COMMON_NAME, PATENT_NAME, image_key, names_document
from annotation.formats.base.report import Report
from annotation.importing.actions import revising
from annotation.importing.actions.differences import redraws
from annotation.importing.queries.work import worked_on
from annotation.labelling.actions.outcomes import lock_item, record_outcome
from annotation.labelling.actions.series import renumber_series
from annotation.labelling.actions.twins import fingerprint, lock_identical, text_digest
from annotation.models.items import Gold, ItemContent, Status, decode_content
from annotation.models.projects import Member, Project
from modelling.core.tables import Table

GOT_IMAGES = "It got images."
OTHER_IMAGE = "It has another image of that name, on which work was done. Import with “replace” to change it."
Places = dict[str, dict[str, list[tuple[int, str]]]]  # by an image's key, then by document: item and name


class ImagePlaces:
    """Where in a project's tables a loose image belongs."""

    def __init__(self, project: Project) -> None:
        self.contents = ItemContent.objects.filter(item__project=project)
        self.missing = places_in(self.contents.filter(item__fingerprint=""), only_missing=True)
        self.project = project
        self.of_document = cache(lambda name: places_in(self.contents.filter(item__document__name=name)))
        self.patents = cache(self.list_patents)

    def list_patents(self) -> tuple[dict[str, list[str]], Counter[str]]:
        """Their names by number, and how many each office has."""
        by_number, offices = defaultdict(list), Counter[str]()
        for name in self.project.documents.values_list("name", flat=True):
            if patent := PATENT_NAME.fullmatch(name):
                by_number[patent[2]].append(name)
                offices[patent[1]] += 1
        return by_number, offices

    def of(self, path: str, came_alone: bool) -> list[tuple[int, str]]:
        """`came_alone` says that no document came with it, whose image it might be."""
        key = image_key(path)
        wanted = self.missing.get(key, {})
        named = [document for document in wanted if names_document(path, document)]
        if came_alone:  # in a patent's own folder, it also beats an image that the table has
            numbered = (
                name for n in re.findall(r"[1-9]\d{3,}", path) for name in self.patents()[0].get(n, ())
            )
            owners = {name for name in numbered if names_document(path, name)} | set(named)
            wanted = {name: self.of_document(name).get(key, {}).get(name, []) for name in owners} or wanted
            named = list(owners) or [document for document in wanted if self.is_only_owner(document, path)]
        return wanted[named[0]] if len(named) == 1 else []

    def could_be_wanted(self, path: str) -> bool:
        return image_key(path) in self.missing or bool(
            COMMON_NAME.fullmatch(image_key(path)) and self.patents()[0]
        )

    def is_only_owner(self, document: str, path: str) -> bool:
        """Of an image whose path names no patent of the project."""
        if len(self.missing[image_key(path)]) > 1:
            return False
        patent = PATENT_NAME.fullmatch(document)
        if not (patent and COMMON_NAME.fullmatch(image_key(path))):
            return True
        names_another = re.search(r"(?i)(?<![a-z])[a-z]{2}[ _-]?\d{6}|(?:^|/)\d{7}(?:[AB]\d)?/", path)
        return self.patents()[1][patent[1]] == 1 and not names_another


def places_in(contents: QuerySet[ItemContent], *, only_missing: bool = False) -> Places:
    places: Places = defaultdict(lambda: defaultdict(list))
    for item, document, json in contents.values_list("item", "item__document__name", "json").iterator():
        for image in getattr(decode_content(json), "images", ()):
            if not (only_missing and image.digest):
                places[image_key(image.name)][document].append((item, image.name))
    return places


def add_images(
    actor: Member, item_id: int, fields: dict[str, dict[str, Any]], report: Report, *, replacing: bool
) -> bool:
    """`take_images` for loose ones: `fields` has, by an image's name, its digest or its structure."""
    lock_item(actor.project, item_id)
    old = decode_content(ItemContent.objects.get(item=item_id).json)
    assert isinstance(old, Table)
    table = replace(old, images=[replace(i, **fields.get(i.name, {})) for i in old.images])
    return table == old or take_images(
        actor, item_id, table, report, swapped=redraws(old, table), replacing=replacing
    )


def take_images(
    actor: Member, item_id: int, table: Table, report: Report, *, swapped: bool, replacing: bool = False
) -> bool:
    """Stores a table that has got images, and releases it if it was held. Call it in a transaction.

    Declines if they are `swapped` for others that work rests on, unless `replacing`.
    """
    project = actor.project
    original = lock_item(project, item_id)
    if swapped and not replacing and worked_on(project.items.filter(id=original.id)).exists():
        return False
    item = project.items.select_related("document").get(id=item_id)
    to_be_seen = any(map(any, table.rows)) or any(image.digest for image in table.images)
    held = item.status == Status.HELD and to_be_seen
    if swapped:
        report.reopened += revising.correct(actor, item.id, table, "an image differs")
    else:
        earlier = lock_identical(project, fingerprint(table, text_digest(table)))
        revising.rewrite(project, item.id, table)
        if held:
            record_outcome(project, item, Gold(status=Status.OPEN))
        if earlier and not item.twin_of_id:
            revising.meet_twin(project, item, earlier)
    if table.printed:  # its cells were read from the image
        renumber_series([item.document_id])
    report.images += 1
    report.released += held
    report.remark(GOT_IMAGES, f"{item.document.name}, {item.label or item.source_id}", "table")
    return True
