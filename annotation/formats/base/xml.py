"""XML parsing that fetches nothing and expands no entity of the file's own."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from html.entities import html5
from itertools import count
from typing import IO

import webencodings
from lxml import etree

from annotation.formats.base import limits
from annotation.formats.base.text import Element
from modelling.core.errors import UserError

# ISO 8879's Greek names, which HTML lacks: agr is α and Agr is Α.
GREEK_NAMES = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh"
GREEK = {name: code for code, name in enumerate(GREEK_NAMES.split(), ord("α"))}
ENTITIES = (
    {name[:-1]: text for name, text in html5.items() if name.endswith(";")}
    | {f"{name}gr": chr(code) for name, code in GREEK.items()}
    | {f"{name.upper()}gr": chr(code).upper() for name, code in GREEK.items()}
    | {f"{name.capitalize()}gr": chr(code).upper() for name, code in GREEK.items()}
)
NAMED_ENTITY = re.compile(rb"&(?!#|(?:amp|lt|gt|quot|apos);)([A-Za-z][\w.-]{0,40});")
VERBATIM = re.compile(rb"(<!\[CDATA\[.*?(?:]]>|\Z))", re.DOTALL)
PARSED_ENTITY = re.compile(rb"<!ENTITY\s(?![^<>]*\sNDATA\s)")
DTD_PART = re.compile(rb"<!ENTITY\s+%\s+([\w.-]+)\s+(?:SYSTEM|PUBLIC)\s")
EASTERN = re.compile(rb"""(?i)<\?xml[^>]{0,40}encoding=["'](shift[_-]jis|gb2312|euc-kr)["']""")
OWN_ENTITIES = "It declares entities of its own, which are refused for safety."
BLOCK = 2**17


class Oversize(bytes):
    """The beginning of a document that is too large to hold."""


def split(file: IO[bytes]) -> Iterator[bytes]:
    """The documents of a file that holds several end to end, as weekly bulk files do."""
    parts: list[bytes] = []
    size = 0

    def document() -> bytes:
        if size > limits.DOCUMENT_BYTES:
            return Oversize(parts[0])
        return b"".join(parts).removesuffix(codecs.BOM_UTF8)

    while block := file.read(BLOCK):
        while b"<" in block[-5:] and len(block) < BLOCK + 100 and (more := file.read(5)):
            block += more  # so that a declaration is never cut in two
        start = 0
        for end in declarations(block):
            parts.append(block[start:end])
            size += end - start
            if b"<" in parts[0]:
                yield document()
            parts, size, start = [], 0, end
        parts.append(block[start:])
        if (size := size + len(block) - start) > limits.DOCUMENT_BYTES:
            del parts[1:]
        if b"<" not in parts[0]:
            break
    yield document()


def declarations(block: bytes) -> Iterator[int]:
    """One rare byte is found six times faster than a word, for as long as it is rare."""
    at = 0
    for tries in count():
        if (at := block.find(b"?" if tries < 500 else b"?xml", at + 1)) < 0:
            return
        if block[at - 1 : at + 4] == b"<?xml" and block[at + 4 : at + 5].isspace():
            yield at - 1


def outermost(element: Element, tags: set[str]) -> Iterator[Element]:
    for child in element:
        if child.tag in tags:
            yield child
        else:
            yield from outermost(child, tags)


class NothingOutside(etree.Resolver):
    """Told not to collect ids, libxml2 asks for the DTD, wherever that lies. It is given an empty one."""

    def resolve(self, url: str, public_id: str, context: object) -> object:  # type: ignore[override]
        return self.resolve_string(" ", context, base_url=None)


def parse(data: bytes) -> Element:
    """The root element, without comments, and with standard named entities replaced by their characters."""
    limit = limits.DOCUMENT_BYTES
    limits.check_size(limit + 1 if isinstance(data, Oversize) else len(data), limit)
    if len(data) > limits.XML_TAGS:
        limits.check(data.count(b"<"), limits.XML_TAGS, "tags in a document")
    if recoded := data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", "replace").encode()
    elif eastern := EASTERN.match(data):
        # Files that name Shift_JIS or GB2312 hold Windows' further characters too, as browsers know.
        with suppress(UnicodeError):
            data, recoded = webencodings.decode(data, eastern[1].decode(), "strict")[0].encode(), True
    parser = etree.XMLParser(
        encoding="utf-8" if recoded else None,
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        collect_ids=False,
    )
    parser.resolvers.add(NothingOutside())
    try:
        root = etree.fromstring(spell_out_entities(data), parser)
    except etree.XMLSyntaxError as error:
        raise UserError(explain(error, data)) from error
    dtd = root.getroottree().docinfo.internalDTD
    # An attachment's content is the name of its notation. A part of the DTD, "% name", is never opened.
    declared = dtd.iterentities() if dtd else ()  # type: ignore[union-attr]
    own = [entity.name for entity in declared if not (entity.system_url and entity.content)]
    if own and own != [name.decode() for name in DTD_PART.findall(data, 0, BLOCK)]:
        raise UserError(OWN_ENTITIES)
    return root


def spell_out_entities(data: bytes) -> bytes:
    """Named entities as numbered ones, which need no DTD. A name that no standard defines stays visible."""

    def numbered(entity: re.Match[bytes]) -> bytes:
        text = ENTITIES.get(name := entity[1].decode(), f"&{name};")
        return b"".join(b"&#%d;" % ord(character) for character in text)

    if not NAMED_ENTITY.search(data):
        return data
    parts = VERBATIM.split(data)
    parts[::2] = [NAMED_ENTITY.sub(numbered, part) for part in parts[::2]]
    return b"".join(parts)


def explain(error: etree.XMLSyntaxError, data: bytes) -> str:
    if PARSED_ENTITY.search(data, 0, BLOCK):
        return OWN_ENTITIES
    code = error.code  # type: ignore[attr-defined]
    if code == etree.ErrorTypes.ERR_DOCUMENT_EMPTY:
        return "It is not XML."
    if code == etree.ErrorTypes.ERR_RESOURCE_LIMIT:
        return "Its XML is over the limit of 256 levels of nesting, or of 10 MB in one run of text."
    root = re.search(rb"<([A-Za-z][\w:.-]*)", data)
    if not root or b"</" + root[1] + b">" not in data[-BLOCK:]:
        return "It is cut off before its end."
    return f"Its XML is damaged: {error.msg}."
