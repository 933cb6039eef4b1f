"""What a reader returns."""

from msgspec import Struct

from modelling.core.content import Content
from modelling.core.tables import Table


class Passage(Struct, frozen=True, omit_defaults=True):
    """A piece of a document's running text: a paragraph, a heading, or the place of item `item`."""

    text: str = ""
    heading: bool = False
    item: str = ""


class SourceDocument(Struct, kw_only=True):
    name: str  # a patent's number with office and kind (US8062640B2), otherwise taken from the file's name
    items: list[Content]
    file: str = ""  # the path that it was read from
    gold: dict[str, list[str]] = {}  # label codes that came with the file, by item id
    evaluation: dict[str, bool] = {}  # by item id, where our own export says who is in the evaluation set
    kind: str = ""
    title: str = ""
    date: str = ""  # ISO 8601
    language: str = ""
    ipc: list[str] = []  # as "C07D 271/113"
    applicant: str = ""  # or the assignee, where one is named; several are parted by "; "
    application: str = ""
    priorities: list[str] = []
    filings: list[str] = []  # keys of the application and its priorities: sharing one makes a family
    text: list[Passage] = []
    files: dict[str, bytes] = {}  # images by digest
    pdf: bytes | None = None
    pictured: list[Table] = []  # the items whose cells were read from pictures, as they came

    def restore_place(self, item: str, family: str, evaluation: bool | None) -> None:
        """From our own export. A family of patents is named by one of its filings."""
        if family not in ("", self.name):
            self.filings = [family]
        if evaluation is not None:
            self.evaluation[item] = evaluation


class Skipped(Struct, frozen=True):
    """Something that was left out. `failed` tells bad input from what was never meant to be read."""

    file: str
    reason: str
    document: str = ""
    table: str = ""
    failed: bool = False

    @property
    def place(self) -> str:
        return ", ".join(filter(None, (self.file, self.document, self.table)))

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}"
