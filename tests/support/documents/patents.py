"""Invented patents, written as the offices write theirs."""

import io
import zipfile

from PIL import Image

from annotation.formats.base.archives import InputFile
from annotation.formats.base.document import SourceDocument
from annotation.formats.sources import Sources

RULE = "rule"


def tgroup(widths, *body, head=(), unit="pt"):
    """`widths` as "o14 50 50", where o marks the offset. A row is "a|b", "=text" across all, RULE, or XML."""
    widths = widths.split()
    offset = widths[0].startswith("o")
    names = ["offset"] * offset + [str(n) for n in range(1, len(widths) - offset + 1)]
    margin = "<entry/>" * offset
    across = f'namest="{names[0]}" nameend="{names[-1]}"'

    def row(text):
        if text == RULE:
            return f'<row>{margin}<entry {across} rowsep="1"/></row>'
        if text.startswith("="):
            return f"<row>{margin}<entry {across}>{text[1:]}</entry></row>"
        if text.startswith("<entry"):
            return f"<row>{text}</row>"
        return f"<row>{margin}{''.join(f'<entry>{cell}</entry>' for cell in text.split('|'))}</row>"

    specs = zip(names, widths, strict=True)
    columns = "".join(
        f'<colspec colname="{name}" colwidth="{width.lstrip("o")}{unit}"/>' for name, width in specs
    )
    thead = f"<thead>{''.join(map(row, head))}</thead>" if head else ""
    return f'<tgroup cols="{len(widths)}">{columns}{thead}<tbody>{"".join(map(row, body))}</tbody></tgroup>'


def tables(*groups, id="TABLE-US-00001", title=""):
    title = title and f"<title>{title}</title>"
    return f'<p><tables id="{id}"><table>{title}{"".join(groups)}</table></tables></p>'


def simple(value="12", id="TABLE-US-00001", label="TABLE 1"):
    return tables(
        tgroup("100 117", f"A-1|{value}", "A-2|7", RULE, head=[f"={label}", RULE, "Ex.|Yield", RULE]), id=id
    )


def drawing(name):
    return f'<chemistry><img file="{name}"/></chemistry>'


def us_patent(
    description, number="09900001", date="20200107", ipc="C07D", application=None, front="", claims=""
):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE us-patent-grant SYSTEM "us-patent-grant-v45.dtd" [ ]>
<us-patent-grant lang="EN" file="US{number}-{date}.XML">
<us-bibliographic-data-grant>
<publication-reference><document-id><country>US</country><doc-number>{number}</doc-number><kind>B2</kind>
<date>{date}</date></document-id></publication-reference>
<application-reference><document-id><country>US</country>
<doc-number>{application or "15" + number[2:]}</doc-number>
<date>20180301</date></document-id></application-reference>
<classifications-ipcr><classification-ipcr><section>{ipc[0]}</section><class>{ipc[1:3]}</class>
<subclass>{ipc[3]}</subclass><main-group>213</main-group><subgroup>04</subgroup></classification-ipcr>
</classifications-ipcr><invention-title>Invented C<sub>5</sub> pyridines</invention-title>{front}
</us-bibliographic-data-grant>
<description>{description}</description><claims>{claims}</claims>
</us-patent-grant>
""".encode()


def ep_patent(description, number="9900001", front="", claims=""):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE ep-patent-document PUBLIC "-//EPO//EP PATENT DOCUMENT 1.5//EN" "ep-patent-document-v1-5.dtd">
<ep-patent-document lang="en" doc-number="{number}" kind="B1" date-publ="20210303"><SDOBI>{front}</SDOBI>
<description lang="en">{description}</description>{claims}</ep-patent-document>""".encode()


def picture(shade=0, format="TIFF"):
    file = io.BytesIO()
    Image.new("L", (8, 6), shade).save(file, format)
    return file.getvalue()


def zipped(files):
    """Without the time of day, so that seeded damage is the same in every run."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def entries(files):
    return [
        InputFile(name, len(data), lambda data=data: io.BytesIO(data), named=True)
        for name, data in files.items()
    ]


def read(files):
    """The documents and the skipped of {name: bytes}."""
    results = list(Sources(entries(files)).read())
    documents = [result for result in results if isinstance(result, SourceDocument)]
    return documents, [result for result in results if not isinstance(result, SourceDocument)]


def read_one(data):
    (document,), skipped = read({"patent.xml": data})
    assert not skipped
    return document
