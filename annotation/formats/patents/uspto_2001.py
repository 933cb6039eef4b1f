"""US applications of 2001 to 2004."""

from collections.abc import Iterator

from annotation.formats.base.document import Skipped, SourceDocument
from annotation.formats.base.text import Element, Markup
from annotation.formats.patents.patent import Dialect, Filing, parties, read_patent, us_name, value

DIALECT = Dialect(
    Markup(
        levels={"subscript": "sub", "superscript": "sup", "sub": "sub", "sup": "sup"},
        breaks=frozenset({"claim-text", "paragraph"}),
        hidden=frozenset({"number"}),
        images={"image": "file", "custom-character": "file"},
        indented=True,
    ),
    table="table-cwu",
    heading="heading",
    paragraphs=("paragraph", "claim"),
    parts={"subdoc-abstract": "Abstract", "subdoc-description": "Description", "subdoc-claims": "Claims"},
)
FRONT = "subdoc-bibliographic-information/"


def read_root(root: Element, name: str) -> Iterator[SourceDocument | Skipped]:
    kind = value(root, FRONT + "document-id/kind-code")
    foreign = [
        Filing(value(claim, "country-code"), value(claim, ".//doc-number"), value(claim, "filing-date"))
        for claim in root.iterfind(FRONT + "foreign-priority-data")
    ]
    parents = [
        Filing("US", value(parent, "doc-number"), value(parent, "document-date"))
        for path in ("parent", "non-provisional-of-provisional")
        for parent in root.iterfind(f"{FRONT}continuity-data//{path}/document-id")
    ]
    filed = FRONT + "domestic-filing-data/"
    return read_patent(
        root,
        DIALECT,
        name,
        name=us_name(value(root, FRONT + "document-id/doc-number"), kind),
        kind=kind,
        title=root.find(FRONT + "technical-information/title-of-invention"),
        date=value(root, FRONT + "document-id/document-date"),
        language="en",
        ipc=[
            code.text or ""
            for code in root.iterfind(FRONT + "technical-information/classification-ipc/*/ipc")
        ],
        applicants=parties(
            root,
            (FRONT + "assignee", FRONT + "inventors/*"),
            ("organization-name", "given-name", "family-name"),
        ),
        application=Filing(
            "US", value(root, filed + "application-number"), value(root, filed + "filing-date")
        ),
        priorities=foreign + parents,
    )
