"""Images that arrive after their tables."""

import re
from collections import defaultdict

import msgspec
from msgspec.structs import replace

from annotation.formats.attachments import COMMON_NAME, image_key, names_document
from annotation.formats.base.report import Report
from annotation.labelling.actions.assignments import update_queue
from annotation.labelling.actions.outcomes import (
    lock_item,
    lock_items,
    make_twins,
    record_outcome,
    set_evaluation,
)
from annotation.labelling.actions.twins import fingerprint, lock_originals, text_digest
from annotation.models.items import Gold, Item, ItemContent, Status, decode_content
from annotation.models.projects import Project
from annotation.models.work import Assignment
from modelling.core.tables import Table


class MissingImages:
    """The images that a project's tables lack."""

    def __init__(self, project: Project) -> None:
        # By an image's key, then by document: the items that want it, and their name for it.
        self.wanted: dict[str, dict[str, list[tuple[int, str]]]] = defaultdict(lambda: defaultdict(list))
        contents = ItemContent.objects.filter(item__project=project, item__fingerprint="")
        for item, document, json in contents.values_list("item", "item__document__name", "json").iterator():
            if isinstance(table := decode_content(json), Table):
                for image in table.images:
                    if not image.digest:
                        self.wanted[image_key(image.name)][document].append((item, image.name))

    def wanting(self, path: str, came_alone: bool) -> list[tuple[int, str]]:
        """An image that came with no document needs no number in its path, if just one document wants it."""
        key = image_key(path)
        wanted = self.wanted.get(key, {})
        named = [document for document in wanted if names_document(path, document)]
        foreign = COMMON_NAME.fullmatch(key) and re.search(r"EP\s?\d{6}", path, re.IGNORECASE)
        if not named and came_alone and len(wanted) == 1 and not foreign:
            named = list(wanted)
        return [place for document in named for place in wanted[document]]


def add_images(project: Project, item_id: int, digests: dict[str, str], report: Report) -> None:
    """Fills in an item's missing images by name, and releases it if it was held. Call it in a transaction."""
    item = lock_item(project, item_id)
    table = decode_content(item.content.json)
    if not isinstance(table, Table):
        return
    images = [replace(image, digest=image.digest or digests.get(image.name, "")) for image in table.images]
    if images == table.images:
        return
    table.images = images
    ItemContent.objects.filter(item=item).update(json=msgspec.json.encode(table).decode())
    mark, held = fingerprint(table, text_digest(table)), item.status == Status.HELD
    original = lock_originals(project, [mark]).get(mark) if mark else None
    Item.objects.filter(id=item.id).update(fingerprint=mark)
    untouched = held or (
        item.status == Status.OPEN and not item.handouts.exists() and not item.candidacies.exists()
    )
    if original and untouched and not item.assignments.filter(state=Assignment.State.ANSWERED).exists():
        item.assignments.filter(annotations=None).delete()
        make_twins(project, {original: [item.id]})
        update_queue(project, [item.id])
    else:
        if held:
            record_outcome(project, item, Gold(status=Status.OPEN))
        if original and original.evaluation != item.evaluation:
            # Work on both is kept, so they stay apart; neither may then test a model that learned the other.
            alike = project.items.filter(fingerprint=mark).values_list("id", flat=True)
            set_evaluation(project, lock_items(list(alike)), evaluation=False)
    report.images += 1
    report.released += held
