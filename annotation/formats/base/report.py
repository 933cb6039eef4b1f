"""What an import kept, and what it left out and why."""

from typing import Literal

from msgspec import Struct

from modelling.core.wording import counted

MOST_NAMES = 1000
Unit = Literal["file", "document", "table"]


class Remark(Struct):
    """A reason, how many files, documents or tables it applies to, and the first of their names."""

    reason: str
    failed: bool = False
    count: int = 0
    names: list[str] = []
    unit: Unit = "file"


class Report(Struct, dict=True):
    """Each document that was read is either new, or counted by exactly one remark of the unit "document"."""

    id: int | None = None  # of the import, by which it can be removed
    read: int = 0  # documents
    documents: int = 0  # of those, the new ones
    items: int = 0
    gold: int = 0  # of the items, those that came with labels
    twins: int = 0
    held: int = 0
    images: int = 0  # earlier tables that now have an image that they lacked
    released: int = 0
    extended: int = 0  # known documents that got more of their items
    differing: int = 0  # known documents whose other version waits for a manager's word
    replaced: int = 0
    reopened: int = 0  # items whose cells changed after work on them began
    without_tables: list[str] = []  # of the new documents, PDFs that are kept so that one can be marked
    restored: str = ""  # what came of a project's archive
    remarks: list[Remark] = []

    def __post_init__(self) -> None:
        self.by_reason = {(remark.reason, remark.unit): remark for remark in self.remarks}

    @property
    def failed(self) -> bool:
        return any(remark.failed for remark in self.remarks)

    @property
    def changed(self) -> bool:
        return bool(self.items or self.images or self.replaced or self.without_tables)

    def remark(self, reason: str, name: str, unit: Unit = "file", *, failed: bool = False) -> None:
        if (found := self.by_reason.get((reason, unit))) is None:
            found = self.by_reason[reason, unit] = Remark(reason, unit=unit)
            self.remarks.append(found)
        found.failed |= failed
        found.count += 1
        self.read += unit == "document"
        if found.count <= MOST_NAMES:
            found.names.append(name)

    def summary(self, kind: str = "table") -> str:
        sentences = [self.restored] if self.restored else []
        if self.items or not (self.restored or self.replaced):
            sentences.append(self.added(kind))
        if self.replaced:
            sentences.append(
                f"Replaced {counted(self.replaced, 'document')}, and reopened {counted(self.reopened, kind)}."
            )
        if self.without_tables:
            sentences.append(f"Kept {counted(len(self.without_tables), 'PDF')} in which no table was found.")
        if self.images:
            sentences.append(
                f"{counted(self.images, 'earlier table')} got images; {self.released:,} no longer held."
            )
        if self.read > self.documents:
            sentences.append(self.fates())
        return " ".join(sentences)

    def added(self, kind: str) -> str:
        if not self.items:
            return f"Added no {kind}s."
        sources = {"new document": self.documents - len(self.without_tables), "known document": self.extended}
        origin = " and ".join(counted(number, what) for what, number in sources.items() if number)
        details = listed(
            {"with gold": self.gold, "identical to another": self.twins, "waiting for an image": self.held}
        )
        return (
            f"Added {counted(self.items, kind)}{origin and f' from {origin}'}{details and f' ({details})'}."
        )

    def fates(self) -> str:
        parts = {
            "new": self.documents,
            "extended": self.extended,
            "replaced": self.replaced,
            "different from the project's": self.differing,
        }
        parts["known or left out"] = self.read - sum(parts.values())
        return f"Read {counted(self.read, 'document')}: {listed(parts)}."


def listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{number:,} {what}" for what, number in counts.items() if number)
