"""US grants of 2002 to 2004."""

from collections.abc import Iterator

from annotation.formats.base.document import Skipped, SourceDocument
from annotation.formats.base.text import Element, Markup
from annotation.formats.patents.patent import Dialect, Filing, parties, read_patent, us_name, value

DIALECT = Dialect(
    Markup(
        levels={"SB": "sub", "SP": "sup", "sub": "sub", "sup": "sup"},
        breaks=frozenset({"PARA", "CLMSTEP"}),
        images={"EMI": "FILE", "CUSTOM-CHARACTER": "FILE"},
    ),
    table="TABLE-US",
    heading="H",
    paragraphs=("PARA", "CLM"),
    parts={"SDOAB": "Abstract", "SDODE": "Description", "SDOCL": "Claims"},
)


def read_root(root: Element, name: str) -> Iterator[SourceDocument | Skipped]:
    kind = value(root, "SDOBI/B100/B130")
    foreign = [
        Filing(value(claim, "B330"), value(claim, "B310"), value(claim, "B320"))
        for claim in root.iterfind("SDOBI/B300")
    ]
    parents = [
        Filing("US", value(parent, "DNUM"), value(parent, "DATE"))
        for path in ("B600//PDOC/DOC", "B600/B680US/DOC", "B800/B860/B861/DOC")
        for parent in root.iterfind("SDOBI/" + path)
    ]
    return read_patent(
        root,
        DIALECT,
        name,
        name=us_name(value(root, "SDOBI/B100/B110"), kind),
        kind=kind,
        title=root.find("SDOBI/B500/B540"),
        date=value(root, "SDOBI/B100/B140"),
        language="en",
        ipc=[code.text or "" for code in root.iterfind("SDOBI/B500/B510/*/PDAT")],
        applicants=parties(root, ("SDOBI/B700/B730/B731", "SDOBI/B700/B720/B721"), ("ONM", "FNM", "SNM")),
        application=Filing("US", value(root, "SDOBI/B200/B210"), value(root, "SDOBI/B200/B220")),
        priorities=foreign + parents,
    )
