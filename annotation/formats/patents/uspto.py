"""US grants and applications since 2005 (DTD version 4)."""

from collections.abc import Iterator

from annotation.formats.base.document import Skipped, SourceDocument
from annotation.formats.base.text import Element, Markup
from annotation.formats.patents.patent import Dialect, Filing, parties, read_patent, us_name

DIALECT = Dialect(
    Markup(
        levels={"sub": "sub", "sup": "sup", "sub2": "sub", "sup2": "sup"},
        breaks=frozenset({"br", "p", "li", "dt", "dd", "claim-text", "entry", "mtd"}),
        images={"img": "file"},
        indented=True,
    ),
    table="tables",
    heading="heading",
    paragraphs=("p", "claim"),
    parts={"abstract": "Abstract", "description": "Description", "claims": "Claims"},
)
# Until 2012 only inventors could apply in the US, so the assignee is the name that people look for.
APPLICANTS = ("assignees/assignee", "us-parties/us-applicants/us-applicant", "parties/applicants/applicant")
PRIORITIES = (
    "priority-claims/priority-claim",
    "pct-or-regional-filing-data/document-id",
    "us-related-documents/us-provisional-application/document-id",
    "us-related-documents//parent-doc/document-id",
)


def fields(element: Element | None, *tags: str) -> list[str]:
    found = {} if element is None else {child.tag: child.text for child in element}
    return [(found.get(tag) or "").strip() for tag in tags]


def filing(element: Element | None) -> Filing:
    return Filing(*fields(element, "country", "doc-number", "date"))


def read_root(root: Element, name: str) -> Iterator[SourceDocument | Skipped]:
    front = next(root.iterchildren("us-bibliographic-data-grant", "us-bibliographic-data-application"), None)
    if front is None:
        front = root
    number, kind, date = fields(front.find("publication-reference/document-id"), "doc-number", "kind", "date")
    ipc = [
        "{}{}{} {}/{}".format(*fields(code, "section", "class", "subclass", "main-group", "subgroup"))
        for code in front.iterfind("classifications-ipcr/classification-ipcr")
    ]
    return read_patent(
        root,
        DIALECT,
        name,
        name=us_name(number, kind),
        kind=kind,
        title=front.find("invention-title"),
        date=date,
        language=root.get("lang", "en"),
        ipc=ipc + [code.text or "" for code in front.iterfind("classification-ipc/*")],
        applicants=parties(front, APPLICANTS, ("orgname", "first-name", "last-name")),
        application=filing(front.find("application-reference/document-id")),
        priorities=[filing(element) for path in PRIORITIES for element in front.iterfind(path)],
    )
