"""Word files written as markup, and LibreOffice to convert files with."""

import io
import os
import shutil
import subprocess
from zipfile import ZipFile

import pytest

SCHEMAS = "http://schemas.openxmlformats.org"
LINKS = f"{SCHEMAS}/officeDocument/2006/relationships"
NAMESPACES = (
    f'xmlns:w="{SCHEMAS}/wordprocessingml/2006/main" xmlns:m="{SCHEMAS}/officeDocument/2006/math" '
    f'xmlns:r="{LINKS}" xmlns:a="{SCHEMAS}/drawingml/2006/main"'
)
WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def word_table(rows, properties=""):
    """Each cell is the markup of a paragraph's content, or of whole paragraphs."""
    lines = (
        "".join(
            f"<w:tc>{c if c.startswith(('<w:p>', '<w:tcPr>', '<w:alt')) else f'<w:p>{c}</w:p>'}</w:tc>"
            for c in row
        )
        for row in rows
    )
    grid = '<w:gridCol w:w="3000"/>' * len(rows[0])
    body = "".join(f"<w:tr>{line}</w:tr>" for line in lines)
    return f"<w:tbl><w:tblPr>{properties}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{body}</w:tbl><w:p/>"


def word_file(body, files=None, **parts):
    """`parts` are such as styles="<w:style …/>". `files` are linked by their names."""

    def links(found):
        each = (f'<Relationship Id="{key}" Type="{LINKS}/{kind}" Target="{to}"/>' for key, kind, to in found)
        return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{"".join(each)}</Relationships>'

    kinds = {"document": "document.main"} | {name: name for name in parts}
    types = (
        f'<Override PartName="/word/{n}.xml" ContentType="{WORD_TYPE}.{k}+xml"/>' for n, k in kinds.items()
    )
    inner = [(name, name, f"{name}.xml") for name in parts] + [(name, "image", name) for name in files or ()]
    members = {
        "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f"{''.join(types)}</Types>",
        "_rels/.rels": links([("main", "officeDocument", "word/document.xml")]),
        "word/_rels/document.xml.rels": links(inner),
        "word/document.xml": f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>",
        **{f"word/{name}.xml": f"<w:{name} {NAMESPACES}>{text}</w:{name}>" for name, text in parts.items()},
        **{f"word/{name}": data for name, data in (files or {}).items()},
    }
    return zipped(members)


def zipped(members):
    out = io.BytesIO()
    with ZipFile(out, "w") as package:
        for name, data in members.items():
            package.writestr(name, data)
    return out.getvalue()


def edited(data, *changes):
    """An Office file with each (old, new) replaced in all its parts."""
    source = ZipFile(io.BytesIO(data))
    members = {name: source.read(name) for name in source.namelist()}
    for old, new in changes:
        assert any(old.encode() in part for part in members.values()), old
        members = {name: part.replace(old.encode(), new.encode()) for name, part in members.items()}
    return zipped(members)


def convert(files, kind, folder):
    """Has LibreOffice save the files in `folder`, in one start: that is what takes time."""
    if not (program := shutil.which("soffice")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install LibreOffice Writer and Calc.")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [program, profile, "--headless", "--convert-to", kind, "--outdir", folder, *files]
    subprocess.run(
        command, check=True, capture_output=True, timeout=300, env=os.environ | {"LC_ALL": "C.UTF-8"}
    )
