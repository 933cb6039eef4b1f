"""Any other office's XML: where each keeps its bibliography, once `st36.rename` has respelled the tags."""

import re
from collections.abc import Iterator

from msgspec import Struct

from annotation.formats.base.document import Skipped, SourceDocument
from annotation.formats.base.text import Element
from annotation.formats.patents import st36
from annotation.formats.patents.patent import Filing, flat, parties, patent_name, read_patent, value


class Schema(Struct, frozen=True):
    """Paths from the root. A filing is an element, with its country, number and date somewhere inside."""

    number: str
    date: str
    kind: str
    country: str
    application: str
    priorities: tuple[str, ...]


PUBLISHED, IDENTIFIED = ".//publication-reference/document-id/", ".//patent-publication-identification/"
ST36 = Schema(  # WO, CN old and new, JP, KR, and the MAREC and IFI collections
    number=PUBLISHED + "doc-number",
    date=PUBLISHED + "date",
    kind=PUBLISHED + "kind",
    country=PUBLISHED + "*[1]",
    application=".//application-reference",
    priorities=(
        ".//priority-claim",
        ".//priority-details/priority",
        ".//pct-or-regional-filing-data",
        ".//pct-or-regional-application-data",
        ".//parent-doc",
        ".//provisional-application",
    ),
)
ST96 = Schema(
    number=IDENTIFIED + "publication-number",
    date=IDENTIFIED + "publication-date",
    kind=IDENTIFIED + "patent-document-kind-code",
    country=IDENTIFIED + "ip-office-code",
    application=".//application-identification",
    priorities=(
        ".//priority-claim",
        ".//international-filing-data",
        ".//parent-document//application-identification",
    ),
)
KIPO = Schema(  # Korea's gazettes before ST.96
    number=".//open-number",
    date=".//open-date",
    kind=".//kind",
    country=".//open-number/../country",
    application=".//application-information",
    priorities=(),
)
COUNTRY = ("country", "wipost3-code", "ip-office-code")
NUMBER = ("doc-number", "application-number-text", "application-number")
DATE = ("date", "filing-date", "application-date")
APPLICANTS = (".//assignee", ".//applicant", ".//applicant-information")
NAME_PARTS = ("orgname", "org-name", "entity-name", "first-name", "last-name")
IPC_ELEMENTS = ("classification-ipcr", "ipcr-classification", "classification-ipc", "ipc-information")
IPC_PARTS = ("section", "class", "main-class", "subclass", "main-group", "subgroup")


def read_root(root: Element, name: str) -> Iterator[SourceDocument | Skipped]:
    office = re.match(r"(?i)(cn|ep|jp|kr|us|wo)[-_]", root.tag.rpartition("}")[2])
    st36.rename(root)
    schema = next((schema for schema in (ST96, KIPO) if value(root, schema.number)), ST36)
    countries = (value(root, schema.country), root.get("country", ""), "KR" if schema is KIPO else "")
    country = first_match(r"^[A-Z]{2}$", *countries, office[1].upper() if office else "")
    kinds = (root.get("kind-of-st16", ""), value(root, schema.kind), root.get("kind", ""))
    kind = first_match(r"(?<![A-Za-z])[A-Z]\d?(?![A-Za-z])", *kinds, "A" if schema is KIPO else "")
    dates = (
        value(root, schema.date),
        *(root.get(key, "") for key in ("date-publ", "date-publication", "date")),
    )
    language = root.get("lang") or root.get("language-code") or ""
    root.set("lang", language)
    titles = list(root.iter("invention-title"))
    titles.sort(key=lambda title: title.get("lang", language).lower() != language.lower())
    details = {
        "name": patent_name(country, value(root, schema.number) or root.get("doc-number", ""), kind),
        "title": next(iter(titles), None),
        "ipc": [code for element in root.iter(*IPC_ELEMENTS) for code in ipc_codes(element)],
        "applicants": parties(root, APPLICANTS, NAME_PARTS) or parties(root, APPLICANTS, ("name",)),
        "application": filing(root.find(schema.application), country),
        "priorities": [filing(claim, country) for path in schema.priorities for claim in root.iterfind(path)],
    }
    dialect = st36.restructure(root, country)
    date = first_match(r"\d{8}", *map(digits, dates))
    return read_patent(root, dialect, name, kind=kind, date=date, language=language, **details)  # type: ignore[arg-type]


def first_match(pattern: str, *texts: str) -> str:
    return next((match[0] for text in texts if (match := re.search(pattern, text))), "")


def digits(text: str) -> str:
    return re.sub(r"\D", "", text)


def filing(element: Element | None, office: str) -> Filing:
    if element is None:
        return Filing("", "")
    country, number, date = (
        next(filter(None, (value(element, f".//{tag}") for tag in tags)), "")
        for tags in (COUNTRY, NUMBER, DATE)
    )
    if re.fullmatch(r"[A-Z]{2}\d{4}/\d{6}", number):  # WIPO leaves out the PCT
        number = f"PCT/{number}"
    return Filing(country or office, number, digits(date))


def ipc_codes(element: Element) -> list[str]:
    if element.find("subgroup") is not None:
        section, *classes, subclass, group, subgroup = (value(element, part) for part in IPC_PARTS)
        return [f"{section}{''.join(classes)}{subclass} {group}/{subgroup}"]
    return [leaf.get("value") or flat(leaf) for leaf in element.iter("*") if not len(leaf)]
