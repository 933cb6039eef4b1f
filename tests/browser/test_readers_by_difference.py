"""Tables with mixed formatting, as we read them and as Chromium and LibreOffice show them.

LibreOffice converts one file of many tables, and so works out their styles and number formats.
"""

import os
import random
from pathlib import Path
from unicodedata import normalize

import openpyxl
import pytest
from lxml import etree
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from tests.support.documents.office import convert, run, word_file, word_table
from tests.support.reading import tables

SEED = int(os.environ.get("DIFFERENCE_SEED", "1"))
SHOWN_CELLS = (Path(__file__).parent / "shown_cells.js").read_text()
GREEK = dict(zip("abdmD", "αβδμΔ", strict=True))
WORDS = ["5", "10", "45", "m", "a", "D", "1.5", "d7"]


def drawn(cell):
    """Its characters with their levels, and whether any are struck."""
    characters = [c for c in cell["characters"] if not c["struck"]]
    found = []
    for character in characters:
        rise = cell["characters"][0]["baseline"] - character["baseline"]
        text = (
            GREEK.get(character["text"], character["text"])
            if character["font"] == "symbol"
            else character["text"]
        )
        found.append((text, "sup" if rise > 2 else "sub" if rise < -2 else None))
    return found, len(characters) < len(cell["characters"])


def shown(page, path):
    page.goto(path.as_uri())
    grids = []
    for cells in page.evaluate(SHOWN_CELLS):
        cells = [cell for cell in cells if cell["characters"]]
        tops, lefts = (sorted({cell[edge] for cell in cells}) for edge in ("top", "left"))
        grids.append({(tops.index(cell["top"]), lefts.index(cell["left"])): drawn(cell) for cell in cells})
    return grids


def read(path):
    grids = []
    for table in tables(path.name, path.read_bytes()):
        levels = {(s.row, s.column, at): s.kind for s in table.scripts for at in range(s.start, s.end)}
        doubted = {(doubt.row, doubt.column) for doubt in table.doubtful}
        grid = {}
        for row, texts in enumerate(table.rows):
            for column, text in enumerate(texts):
                assert not fused(text, [levels.get((row, column, at)) for at in range(len(text))]), text
                found = [
                    (flat(c), levels.get((row, column, at))) for at, c in enumerate(text) if c not in " ^_"
                ]
                if found or (row, column) in doubted:
                    grid[row, column] = found, (row, column) in doubted
        grids.append(grid)
    return grids


def flat(character):
    return character if character in "μ…" else normalize("NFKC", character).replace("−", "-")


def fused(text, levels):
    """Whether digits on different levels stand side by side as one number."""
    return any(
        text[at : at + 2].isascii() and text[at : at + 2].isdecimal() and levels[at] != levels[at + 1]
        for at in range(len(text) - 1)
    )


def compare(ours, theirs):
    assert len(ours) == len(theirs) > 0
    differences = [
        f"table {number}, {place}: {spelt(our_grid.get(place))} for {spelt(their_grid.get(place))}"
        for number, (our_grid, their_grid) in enumerate(zip(ours, theirs, strict=True), 1)
        for place in sorted({*our_grid, *their_grid})
        if our_grid.get(place) != their_grid.get(place)
    ]
    assert not differences, "\n".join(differences[:20])


def spelt(cell):
    characters, struck = cell or ([], False)
    return (
        "".join({"sup": "^", "sub": "_", None: ""}[level] + text for text, level in characters)
        + " (struck)" * struck
    )


@pytest.fixture(scope="module")
def page(browser):
    return browser.new_page(viewport={"width": 1280, "height": 800})


CSS = {
    "level": [
        "vertical-align:super",
        "VERTICAL-ALIGN: sub",
        "vertical-align:.4em",
        "vertical-align:-25%",
        "position:relative;top:-.5em",
        "position:relative;bottom:-4pt",
        "vertical-align:baseline",
    ],
    "other": [
        "display:none",
        "display:inline",
        "visibility:hidden",
        "visibility:visible",
        "opacity:0",
        "color:transparent",
        "color:#333",
        "font-size:0",
        "position:absolute;left:-9999px",
        "text-decoration:line-through",
        "text-decoration:none",
        "font-family:Symbol",
        "font:1em 'Symbol',serif",
        "font-family:serif",
        "font-family:var(--greek)",
    ],
}
SELECTORS = [".{}", "span.{}", "td .{}", "tbody > tr:nth-child(odd) .{}", "[class~={}]", "p .{0}, td > .{0}"]
GROUPS = ["{}", "{}", "@media screen{{{}}}", "@media print{{{}}}", "@media (max-width:600px){{{}}}"]


def web_page(chance):
    rules = [":root{--greek:Symbol} table{font:16px/1.5 serif} td{white-space:nowrap} .gone{display:none}"]
    for kind, number in ((kind, number) for kind in CSS for number in range(12)):
        for _ in range(1 if kind == "level" else 2):
            declaration = chance.choice(CSS[kind]) + chance.choice(["", "", "", " !important"]) * (
                kind == "other"
            )
            rule = f"{chance.choice(SELECTORS).format(f'{kind}{number}')}{{{declaration}}}"
            rules.append(chance.choice(GROUPS).format(rule))

    def piece(depth, level_free):
        word = chance.choice(WORDS) + chance.choice(["", "", " ", "&#8203;"])
        if depth > 1 or chance.random() < 0.3:
            return word
        kind = chance.choice(["level", "other", "other"]) if level_free else "other"
        tags = ["sup", "sub"] if kind == "level" else ["b", "s", "del", "font face=Symbol", "span hidden"]
        tag = chance.choice(
            [
                chance.choice(tags),
                f'span style="{chance.choice(CSS[kind])}"',
                *[f"span class={kind}{chance.randrange(12)}"] * 2,
            ]
        )
        return f"<{tag}>{word}{piece(depth + 1, level_free and kind != 'level')}</{tag.split()[0]}>"

    def cell():
        spans = chance.choice(["", "", "", "", "", " colspan=2", " rowspan=2", " class=gone", " hidden"])
        return f"<td{spans}>N{piece(0, True)}{piece(0, True)}" + chance.choice(["</td>", ""])

    def section(tag):
        rows = (
            f"<tr{' class=gone' * (chance.random() < 0.1)}><td>N<td>N{cell()}{cell()}{cell()}"
            for _ in range(3)
        )
        return f"<{tag}>{''.join(rows)}</{tag}>"

    bodies = (
        "".join(map(section, chance.choice([["tbody"], ["tbody", "thead"], ["tfoot", "tbody"]])))
        for _ in range(40)
    )
    ruler = f"<tbody><tr>{'<td>N' * 12}</tbody>"  # or a column that only spans reach would be left out
    tables_ = "".join(
        f"<table><caption>Table {n}</caption>{body}{ruler}</table>" for n, body in enumerate(bodies, 1)
    )
    return f"<!DOCTYPE html><meta charset=utf-8><style>{' '.join(rules)}</style>{tables_}"


def test_pages_read_as_chromium_shows_them(page, tmp_path):
    (path := tmp_path / "page.html").write_text(web_page(random.Random(SEED)))
    compare(read(path), shown(page, path))


WORD_FORMATS = [
    '<w:vertAlign w:val="superscript"/>',
    '<w:vertAlign w:val="subscript"/>',
    '<w:vanish w:val="false"/>',
    '<w:vertAlign w:val="baseline"/>',
    '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>',
    '<w:rFonts w:ascii="Arial" w:hAnsi="Arial"/>',
    "<w:strike/>",
    '<w:strike w:val="0"/>',
    "<w:vanish/>",
    "<w:b/>",
]


def word_document(chance):
    styles = '<w:style w:type="paragraph" w:styleId="Plain" w:default="1"><w:name w:val="Normal"/></w:style>'
    styles += '<w:style w:type="paragraph" w:styleId="Greek"><w:name w:val="Greek"/>'
    styles += f"<w:rPr>{WORD_FORMATS[4]}</w:rPr></w:style>"
    for number in range(12):
        parent = (
            f'<w:basedOn w:val="s{chance.randrange(number)}"/>' if number and chance.random() < 0.5 else ""
        )
        styles += f'<w:style w:type="character" w:styleId="s{number}"><w:name w:val="s{number}"/>{parent}'
        styles += f"<w:rPr>{chance.choice(WORD_FORMATS)}</w:rPr></w:style>"

    def piece():
        style = f'<w:rStyle w:val="s{chance.randrange(12)}"/>' * (chance.random() < 0.5)
        # LibreOffice's page can't undo a style's level or hiding, though the standard lets a run do so.
        own = chance.choice(WORD_FORMATS[4:] if style else WORD_FORMATS) * (chance.random() < 0.5)
        text = run(chance.choice(WORDS), style + own)
        return chance.choice(
            ["{}", "{}", "<w:smartTag>{}</w:smartTag>", '<w:hyperlink w:anchor="a">{}</w:hyperlink>']
        ).format(text)

    def cell():
        return (
            '<w:pPr><w:pStyle w:val="Greek"/></w:pPr>' * (chance.random() < 0.2)
            + run("7")
            + piece()
            + piece()
            + piece()
        )

    return word_file(
        "".join(word_table([[cell() for _ in range(3)] for _ in range(4)]) for _ in range(20)), styles=styles
    )


def test_word_files_read_as_libreoffice_shows_them(page, tmp_path):
    (path := tmp_path / "word.docx").write_bytes(word_document(random.Random(SEED)))
    convert([path], "html", tmp_path)
    compare(read(path), shown(page, path.with_suffix(".html")))


# With values that none of them rounds, since we never round.
NUMBER_FORMATS = {
    (0, 5, 10, 250, -3, 50000, 1234567): [
        "General",
        "0.00",
        "#,##0",
        "000",
        '">"0',
        'General" nM"',
        '0.0;-0.0;"n.d."',
        "0;(0)",
        '[<1]"<1";[>100]">100";0.0',
        "0-00-0",
        r"0.0\ \m\g",
        "+0;-0;0",
        '#,##0.0_);(#,##0.0);"-"',
        "0.000000E+00",
        "[Blue]0.0",
        "[$€-407] 0.00",
        "0.0#####,",
    ],
    (0, 5, 50): ['[>=10]">10";0', '[=0]"none";General'],  # LibreOffice would drop a minus sign here
    (0.5, 1.25, -2.75, 0.125): ["0.0%", "# ?/?", "?/8", "0.000", "#.000", "0.0##", "0.00E+00", '0.000" μM"'],
    (0.5, 0.0625, 1.75): ["h:mm", "[h]:mm:ss", "h:mm AM/PM", "mm:ss.0"],
    (45000, 18323): ["d-mmm", "mmm-yy", "m/d"],
    ("abc", "5"): ['@" nM"', '0;0;0;"<"@', "0.0"],
}


def workbook(chance):
    def font():
        level, name = (
            chance.choice([None, None, "superscript", "subscript"]),
            chance.choice(["Arial", "Arial", "Symbol"]),
        )
        return name, {"vertAlign": level, "strike": chance.random() < 0.15}

    book = openpyxl.Workbook()
    numbers = [
        (value, code) for values, codes in NUMBER_FORMATS.items() for value in values for code in codes
    ]
    for row, (value, code) in enumerate(numbers, 1):
        book.active.append([f"N{row}", value])
        book.active.cell(row, 2).number_format = code
    for _ in range(15):
        sheet = book.create_sheet()
        for row, column in ((row, column) for row in range(1, 6) for column in range(1, 5)):
            name, look = font()
            look = look if chance.random() < 0.2 else {}
            runs = [
                TextBlock(InlineFont(rFont=n, sz=11, **own), chance.choice(WORDS))
                for n, own in (font(), font())
            ]
            sheet.cell(
                row, column, "7md" if chance.random() < 0.3 else CellRichText("7m", *runs)
            ).font = Font(name, 11, **look)
        sheet.row_dimensions[chance.randint(1, 9)].hidden = True
        sheet.column_dimensions[chance.choice("ABCDEFG")].hidden = True
    return book


def shown_in_calc(path):
    """From a flat OpenDocument spreadsheet, which holds each cell's text as it is shown."""
    root = etree.parse(path).getroot()
    for element in root.iter("*"):
        element.tag = etree.QName(element).localname
        element.attrib.update({etree.QName(name).localname: value for name, value in element.items()})
    styles = {e.getparent().get("name"): dict(e.items()) for e in root.iterfind(".//style/text-properties")}

    def repeated(table, path, kind):
        return [
            e for e in table.iterfind(path) for _ in range(min(int(e.get(f"number-{kind}-repeated", 1)), 9))
        ]

    def cell_shown(cell, column):
        characters, struck = [], False
        for text in cell.xpath("p//text()"):
            span = text.getparent() if text.is_text else cell
            look = styles.get(cell.get("style-name", column.get("default-cell-style-name")), {})
            look = look | styles.get(span.get("style-name"), {})
            level = {"3": "sup", "-": "sub"}.get(look.get("text-position", "0%")[0])  # 33% or -8%
            if look.get("text-line-through-type", "none") != "none":
                struck = True
            else:
                greek = GREEK if look.get("font-name", "").startswith("Symbol") else {}
                characters += [(greek.get(c, c), level) for c in text if c.strip()]
        return characters, struck

    for table in root.iter("table"):
        columns = repeated(table, "table-column", "columns")
        rows = [row for row in repeated(table, "table-row", "rows") if row.get("visibility") != "collapse"]
        lines = (zip(repeated(row, "table-cell", "columns"), columns, strict=False) for row in rows)
        seen = ([pair for pair in line if pair[1].get("visibility") != "collapse"] for line in lines)
        yield {
            (row, column): cell_shown(*pair)
            for row, line in enumerate(seen)
            for column, pair in enumerate(line)
            if len(pair[0])
        }


def test_workbooks_read_as_libreoffice_shows_them(tmp_path):
    workbook(random.Random(SEED)).save(path := tmp_path / "excel.xlsx")
    convert([path], "fods", tmp_path)
    compare(read(path), list(shown_in_calc(path.with_suffix(".fods"))))
