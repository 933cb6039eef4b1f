"""Word's equations, and the older EQ fields, as MathML."""

import re
from collections.abc import Callable

from lxml import etree

from annotation.formats.base.text import Element, Format
from annotation.formats.office.word import W, is_on

M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
# An OMML structure's MathML tag, and its parts in the order of that tag's arguments.
STRUCTURES = {
    "f": ("mfrac", "num den"),
    "rad": ("mroot", "e deg"),
    "sSub": ("msub", "e sub"),
    "sSup": ("msup", "e sup"),
    "sSubSup": ("msubsup", "e sub sup"),
    "limLow": ("munder", "e lim"),
    "limUpp": ("mover", "e lim"),
}
EQUATIONS = tuple(M + name for name in ("oMath", *STRUCTURES))
ROWS = ("oMath", "e", "num", "den", "deg", "sub", "sup", "lim", "fName", "box")
STRIKES = ("strikeH", "strikeV", "strikeBLTR", "strikeTLBR")
ReadRun = Callable[[Element], tuple[str, Format]]


def node(tag: str, *children: Element | str, **attributes: str) -> Element:
    made = etree.Element(tag, attributes)
    for child in children:
        if isinstance(child, str):
            etree.SubElement(made, "mtext").text = child
        else:
            made.append(child)
    return made


def mathml(source: Element, read_run: ReadRun) -> Element:
    """`read_run` gives a run's characters and its resolved format."""
    name = etree.QName(source).localname
    if name == "r" and source.find(W + "del") is None:
        return _run(*read_run(source))
    if source.tag in (W + "del", W + "moveFrom") or source.find(f"{M}{name}Pr/{M}ctrlPr/{W}del") is not None:
        return node("mrow")

    def setting(key: str, default: str) -> str:
        found = source.find(f"{M}{name}Pr/{M}{key}")
        return default if found is None else found.get(M + "val", "")

    def part(key: str) -> Element:
        found = source.find(M + key)
        return node("mrow") if found is None or is_on(setting(f"{key}Hide", "0")) else mathml(found, read_run)

    parts = [child for child in source.iterchildren("*") if not child.tag.endswith("Pr")]
    if name in STRUCTURES:
        tag, keys = STRUCTURES[name]
        return node(tag, *map(part, keys.split()), linethickness="0" * (setting("type", "") == "noBar"))
    if name == "sPre":
        return node("mmultiscripts", part("e"), node("mprescripts"), part("sub"), part("sup"))
    if name == "acc":
        return node("mover", part("e"), setting("chr", "\u0302"))
    if name in ("bar", "groupChr"):
        mark = "¯" if name == "bar" else setting("chr", "⏟")
        return node("mover" if setting("pos", "bot") == "top" else "munder", part("e"), mark)
    if name == "nary":
        return node("mrow", node("msubsup", setting("chr", "∫"), part("sub"), part("sup")), " ", part("e"))
    if name == "func":
        return node("mrow", part("fName"), " ", part("e"))
    if name == "phant":
        return part("e") if is_on(setting("show", "on")) else node("mrow")
    if name == "borderBox":
        struck = any(is_on(setting(key, "0")) for key in STRIKES)
        return node("menclose", part("e"), notation="horizontalstrike" if struck else "box")
    inner = [mathml(child, read_run) for child in parts]
    if name == "d":
        marks = {"open": setting("begChr", "("), "close": setting("endChr", ")")}
        return node("mfenced", *inner, separators=setting("sepChr", "|"), **marks)
    known = name in (*ROWS, "r") or source.tag.startswith(W)
    return node({"m": "mtable", "eqArr": "mtable", "mr": "mtr"}.get(name, "mrow" if known else name), *inner)


def _run(text: str, look: Format) -> Element:
    shown, doubt = look.shown(text)
    if doubt:
        return node("menclose", shown, notation="horizontalstrike" if look.struck else "unknown")
    return node(f"m{look.level}", node("mrow"), shown) if look.level else node("mrow", shown)


EQ_TOKEN = re.compile(r"\\[(),;\\]|(?:\\[a-z]+ ?(?:-?\d+|\\[^a-z])? *)+\(|.", re.IGNORECASE | re.DOTALL)
DEEPEST = 20


def field_mathml(code: str) -> Element:
    r"""Of an EQ field's instruction, such as `\f(1,2)`. What is not understood becomes an unknown tag."""
    open_: list[tuple[str, list[Element]]] = [("", [node("mrow")])]
    for token in EQ_TOKEN.findall(code.strip()):
        switches, arguments = open_[-1]
        if token.endswith("(") and token != "\\(" and len(open_) < DEEPEST:
            open_.append((token[:-1].lower(), [node("mrow")]))
        elif token == ")" and len(open_) > 1:
            open_.pop()
            open_[-1][1][-1].append(_switch(switches, arguments))
        elif token in ",;" and switches:
            arguments.append(node("mrow"))
        else:
            etree.SubElement(arguments[-1], "mtext").text = token[-1]
    return node("math" if len(open_) == 1 else "unclosed", *(part for _, parts in open_ for part in parts))


def _switch(switches: str, arguments: list[Element]) -> Element:
    names = re.findall(r"\\([a-z]+)", switches)
    if not names or names == ["b"]:
        return node("mfenced", *arguments)
    if names == ["f"]:
        return node("mfrac", *arguments)
    if names == ["r"]:
        return node("mroot", *reversed(arguments)) if len(arguments) == 2 else node("msqrt", *arguments)
    if names == ["x", "to"]:
        return node("menclose", *arguments, notation="top")
    if names in (["s", "up"], ["s", "do"]):
        return node("msup" if names[1] == "up" else "msub", node("mrow"), *arguments)
    return node("switch", *arguments)
