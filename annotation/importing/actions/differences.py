"""How a document that is imported again differs from the one in the project."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice, zip_longest

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from annotation.formats.attachments import image_key
from annotation.formats.base.document import Passage
from annotation.importing.actions.preparing import NewDocument, NewItem
from annotation.importing.queries.revisions import changed_by_hand, made_by_hand
from annotation.labelling.actions.twins import text_digest
from annotation.models.documents import Document, DocumentText
from annotation.models.items import ItemContent, decode_content
from modelling.core.content import Content
from modelling.core.tables import Image, Table

CELLS_NAMED = 3
SHOWN_CHARACTERS = 60


class Pair(Struct, dict=True):
    """A stored item, and what the file now has in its place."""

    id: int
    old: Content
    given: NewItem
    by_hand: bool = False  # people have corrected it, and the file is still the one that it was read from

    @cached_property
    def new(self) -> Content:
        """Images that came earlier are kept, since a file may come again without them."""
        new = decode_content(self.given.json)
        if isinstance(new, Table) and isinstance(self.old, Table):
            if self.by_hand:
                return replace(self.old, images=completed(self.old.images, new.images))
            if self.was_read_from(new):
                return self.old
            new.images = completed(new.images, self.old.images)
        return new

    def was_read_from(self, new: Table) -> bool:
        """Whether the stored cells come from the very pictures that the file has, or lacks this time."""
        assert isinstance(self.old, Table)
        pieces = [[piece.digest for piece in table.printed] for table in (self.old, new)]
        if not pieces[0] or self.old.pages:
            return False
        return pieces[0] == pieces[1] or (is_pictured(new) and not any(image.digest for image in new.images))

    @property
    def is_picture(self) -> bool:
        """Whether both came as nothing but pictures, so that only those can differ."""
        return all(
            isinstance(table, Table) and (is_pictured(table) or (table.printed and not table.pages))
            for table in (self.old, self.new)
        )

    @cached_property
    def reworded(self) -> bool:
        return text_digest(self.old) != text_digest(self.new)

    @cached_property
    def redrawn(self) -> bool:
        return redraws(self.old, self.new)

    def changes(self) -> str:
        old, new = self.old, self.new
        if not (isinstance(old, Table) and isinstance(new, Table)):
            return "its text differs" * self.reworded
        found = list(table_changes(old, new)) if self.reworded else []
        found += ["an image differs"] * self.redrawn
        found += [f"its label {became(old.label, new.label)}"] * (old.label != new.label)
        return "; ".join(found)


class Differences(Struct):
    pairs: list[Pair]
    added: list[NewItem]
    gone: dict[int, Content]  # by the item's id
    details: list[str]

    def described(self) -> list[str]:
        return [
            *(f"{title(pair.old)}: {changes}." for pair in self.pairs if (changes := pair.changes())),
            *(f"{item.label or item.source_id} is new." for item in self.added),
            *(f"{title(content)} is gone." for content in self.gone.values()),
            *self.details,
        ]


def compare(stored: Document, document: NewDocument) -> Differences:
    contents = ItemContent.objects.filter(item__document=stored).order_by("item")
    gone = {item: decode_content(json) for item, json in contents.values_list("item", "json")}
    texts = {item: text_digest(content) for item, content in gone.items()}
    pairs, added = [], document.items
    same_cells = stored.digest == document.digest
    by_hand = set(changed_by_hand(stored.items.all()).values_list("id", flat=True) if same_cells else ())

    def pair_by(old_key: Callable[[int], object], new_key: Callable[[NewItem], object]) -> list[NewItem]:
        waiting: dict[object, deque[int]] = defaultdict(deque)
        for item in gone:
            waiting[old_key(item)].append(item)
        unpaired = []
        for given in added:
            if (key := new_key(given)) and waiting[key]:
                item = waiting[key].popleft()
                pairs.append(Pair(item, gone.pop(item), given, item in by_hand))
            else:
                unpaired.append(given)
        return unpaired

    added = pair_by(lambda item: (gone[item].id, texts[item]), lambda given: (given.source_id, given.text))
    # A table that was put in shifts the ids of all later ones, so an id alone comes last.
    if not (same_cells and document.sampled):
        added = pair_by(texts.get, lambda given: given.text)
    if not same_cells:
        added = pair_by(lambda item: getattr(gone[item], "label", ""), lambda given: given.label)
    added = pair_by(lambda item: gone[item].id, lambda given: given.source_id)
    if same_cells:  # what the file lacks was not in this sample, or went with an earlier version
        gone = {}
    return Differences(sorted(pairs, key=lambda pair: pair.id), added, gone, detail_changes(stored, document))


def detail_changes(stored: Document, document: NewDocument) -> list[str]:
    """What one of the two lacks is no difference."""
    found = [
        f"Its {name.replace('ipc', 'IPC')} {became(getattr(stored, name), value)}."
        for name, value in document.front_page.items()
        if value and getattr(stored, name) not in ("", value)
    ]
    if stored.priorities and document.priorities not in ([], stored.priorities):
        found.append("Its priorities differ.")
    if document.text != "[]" and text_differs(stored, document.text):
        found.append("Its running text differs.")
    return found


def text_differs(stored: Document, given: str) -> bool:
    other = DocumentText.objects.filter(document=stored).exclude(json__in=("[]", given)).first()
    if other and made_by_hand(stored.items.all()).exists():  # those tables got places in it
        texts = (msgspec.json.decode(json, type=list[Passage]) for json in (other.json, given))
        old, new = ([passage for passage in text if not passage.item] for text in texts)
        return bool(old) and old != new
    return bool(other)


def table_changes(old: Table, new: Table) -> Iterator[str]:
    sizes = [f"{len(table.rows)} × {len(table.rows[0]) if table.rows else 0}" for table in (old, new)]
    if sizes[0] != sizes[1]:
        yield f"{sizes[0]} cells became {sizes[1]}"
    else:
        cells = (
            f"row {row}, column {column} {became(before, after)}"
            for row, lines in enumerate(zip_longest(old.rows, new.rows), 1)
            for column, (before, after) in enumerate(zip_longest(*lines), 1)
            if before != after
        )
        yield from islice(cells, CELLS_NAMED)
        if more := sum(1 for _ in cells):
            yield f"{more:,} more of its cells differ"
        if old.spans != new.spans:
            yield "other cells are merged"
    if old.caption != new.caption:
        yield f"its caption {became(old.caption, new.caption)}"
    if old.notes != new.notes:
        yield "its notes differ"


def became(before: str, after: str) -> str:
    """Long texts are shown from where they part."""
    same = next((n for n, (a, b) in enumerate(zip(before, after, strict=False)) if a != b), len(before))
    start = max(same - SHOWN_CHARACTERS // 2, 0) if len(max(before, after, key=len)) > SHOWN_CHARACTERS else 0
    before, after = ("…" * bool(start) + text[start : start + SHOWN_CHARACTERS] for text in (before, after))
    return f"“{before}” became “{after}”"


def completed(images: list[Image], others: list[Image]) -> list[Image]:
    """With the files and structures that they lack, from the others of their names."""
    known = {image_key(image.name): image for image in others}

    def complete(image: Image) -> Image:
        other = known.get(image_key(image.name), image)
        if image.digest and other.digest not in ("", image.digest):
            return image  # that structure is of another drawing
        drawn = image if image.smiles or image.generic else other
        return replace(image, digest=image.digest or other.digest, smiles=drawn.smiles, generic=drawn.generic)

    return [complete(image) for image in images]


def is_pictured(table: Table) -> bool:
    return bool(table.images) and not any(map(any, table.rows))


def redraws(old: Content, new: Content) -> bool:
    """Whether an image is another, as opposed to there at last."""
    before, after = drawings(old), drawings(new)
    if [drawing[:2] for drawing in before] != [drawing[:2] for drawing in after]:
        return True
    return any(a[2] not in ("", b[2]) for a, b in zip(before, after, strict=True))


def drawings(content: Content) -> list[tuple[int, int, str]]:
    return [(image.row, image.column, image.digest) for image in getattr(content, "images", ())]


def title(content: Content) -> str:
    return getattr(content, "label", "") or content.id
