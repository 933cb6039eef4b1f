"""What an import kept, and what it left out and why."""

from msgspec import Struct

from modelling.core.wording import counted

MOST_NAMES = 1000


class Remark(Struct):
    """A reason, how many files, documents or tables it applies to, and the first of their names."""

    reason: str
    failed: bool = False
    count: int = 0
    names: list[str] = []


class Report(Struct):
    documents: int = 0
    items: int = 0
    gold: int = 0  # of the items, those that came with labels
    twins: int = 0
    held: int = 0
    images: int = 0  # earlier tables that now have an image that they lacked
    released: int = 0
    restored: str = ""  # what came of a project's archive
    remarks: list[Remark] = []

    @property
    def failed(self) -> bool:
        return any(remark.failed for remark in self.remarks)

    def remark(self, reason: str, name: str, failed: bool = False) -> None:
        found = next((remark for remark in reversed(self.remarks[-50:]) if remark.reason == reason), None)
        if found is None:
            self.remarks.append(found := Remark(reason))
        found.failed |= failed
        found.count += 1
        if found.count <= MOST_NAMES:
            found.names.append(name)

    def summary(self, kind: str = "table") -> str:
        parts = {
            "with gold": self.gold,
            "identical to another": self.twins,
            "waiting for an image": self.held,
        }
        details = ", ".join(f"{number:,} {what}" for what, number in parts.items() if number)
        text = f"Added {counted(self.items, kind)} from {counted(self.documents, 'new document')}"
        text = f"{text}{details and f' ({details})'}." if self.items else f"Added no {kind}s."
        if self.images:
            text += f" {counted(self.images, 'earlier table')} got images; {self.released:,} no longer held."
        return f"{self.restored} {text}".strip() if self.items else self.restored or text
