"""XML parsing that fetches nothing and expands no entity of the file's own."""

import re
from collections.abc import Iterator
from html.entities import html5
from typing import IO

from lxml import etree

from annotation.formats import limits
from annotation.formats.text import Element
from modelling.errors import UserError

# ISO 8879's Greek names, which HTML lacks: agr is α and Agr is Α.
GREEK_NAMES = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh"
GREEK = {name: code for code, name in enumerate(GREEK_NAMES.split(), ord("α"))}
ENTITIES = (
    {name[:-1]: text for name, text in html5.items() if name.endswith(";")}
    | {f"{name}gr": chr(code) for name, code in GREEK.items()}
    | {f"{name.upper()}gr": chr(code).upper() for name, code in GREEK.items()}
)
DECLARATION = re.compile(rb"<\?xml\s")
PARSED_ENTITY = re.compile(rb"<!ENTITY\s(?![^<>]*\sNDATA\s)")
BLOCK = 2**20


def split(file: IO[bytes]) -> Iterator[bytes]:
    """The documents of a file that holds several end to end, as weekly bulk files do."""
    buffer = bytearray()
    while block := file.read(BLOCK):
        searched = max(len(buffer) - 5, 0)
        buffer += block
        if b"<" not in buffer:
            break
        start = 0
        for end in [match.start() for match in DECLARATION.finditer(buffer, searched)]:
            if buffer.find(b"<", start, end) >= 0:
                yield bytes(buffer[start:end]).removesuffix(b"\xef\xbb\xbf")
            start = end
        del buffer[:start]
        limits.check_size(len(buffer))
    yield bytes(buffer)


def parse(data: bytes) -> Element:
    """The root element, without comments, and with standard named entities replaced by their characters."""
    limits.check_size(len(data))
    if len(data) > limits.XML_TAGS:
        limits.check(data.count(b"<"), limits.XML_TAGS, "tags in a document")
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, collect_ids=False)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise UserError(explain(error, data)) from error
    dtd = root.getroottree().docinfo.internalDTD
    # An attachment's content is the name of its notation; a file with no content is an external entity.
    if dtd and any(not (entity.system_url and entity.content) for entity in dtd.iterentities()):  # type: ignore[attr-defined]
        raise UserError("It declares entities of its own, which are refused for safety.")
    if parser.error_log:
        replace_entities(root)
    return root


def explain(error: etree.XMLSyntaxError, data: bytes) -> str:
    if PARSED_ENTITY.search(data, 0, BLOCK):
        return "It declares entities of its own, which are refused for safety."
    if error.code == etree.ErrorTypes.ERR_DOCUMENT_EMPTY:
        return "It is not XML."
    if error.code == etree.ErrorTypes.ERR_RESOURCE_LIMIT:
        return "Its XML is over the limit of 256 levels of nesting, or of 10 MB in one run of text."
    root = re.search(rb"<([A-Za-z][\w:.-]*)", data)
    if not root or b"</" + root[1] not in data[-BLOCK:]:
        return "It is cut off before its end."
    return f"Its XML is damaged: {error.msg}."


def replace_entities(root: Element) -> None:
    """A name that no standard defines stays visible, as &name;."""
    for parent in {entity.getparent() for entity in root.iter(etree.Entity)}:
        assert parent is not None
        runs: list[tuple[Element | None, list[str]]] = [(None, [parent.text or ""])]
        for child in list(parent):
            if isinstance(child, etree._Entity):
                runs[-1][1].extend((ENTITIES.get(child.name, child.text or ""), child.tail or ""))
                parent.remove(child)
            else:
                runs.append((child, [child.tail or ""]))
        for previous, parts in runs:
            if previous is None:
                parent.text = "".join(parts)
            else:
                previous.tail = "".join(parts)
