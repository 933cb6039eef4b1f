"""European applications and grants, as the EPO's publication server gives them."""

from collections.abc import Iterator

from msgspec.structs import replace

from annotation.formats.base.document import Skipped, SourceDocument
from annotation.formats.base.text import Element
from annotation.formats.patents import uspto
from annotation.formats.patents.patent import Filing, flat, parties, read_patent, value

# Both offices follow WIPO's ST.36, but a row of an EP table is a whole record.
DIALECT = replace(uspto.DIALECT, printed_lines=False)


def read_root(root: Element, name: str) -> Iterator[SourceDocument | Skipped]:
    kind, language, number = root.get("kind", ""), root.get("lang", ""), root.get("doc-number")
    titles = {flat(code): code.getnext() for code in root.iterfind("SDOBI/B500/B540/B541")}
    # One B300 may list several priorities, each a run of number, date and country.
    claims = [
        Filing(flat(country), flat(number), flat(date))
        for claim in root.iterfind("SDOBI/B300")
        for number, date, country in zip(*map(claim.findall, ("B310", "B320", "B330")), strict=False)
    ]
    related = [
        Filing(country, value(filing, "dnum/anum"), value(filing, "date"))
        for country, path in (("WO", "B800/B860/B861"), ("EP", "B600//pdoc"), ("EP", "B600//cdoc"))
        for filing in root.iterfind("SDOBI/" + path)
    ]
    paths = ("B510EP/classification-ipcr/text", "B510/B511", "B510/B512", "B510/B513")
    return read_patent(
        root,
        DIALECT,
        name,
        name=f"EP{number}{kind}" if number else "",
        kind=kind,
        title=titles.get(language, next(iter(titles.values()), None)),
        date=root.get("date-publ", ""),
        language=language,
        ipc=[flat(code) for path in paths for code in root.iterfind("SDOBI/B500/" + path)],
        applicants=parties(root, ("SDOBI/B700/B730/B731", "SDOBI/B700/B710/B711"), ("snm",)),
        application=Filing("EP", value(root, "SDOBI/B200/B210"), value(root, "SDOBI/B200/B220")),
        priorities=claims + related,
    )
