import io

import pytest
from django.core.files.storage import default_storage
from PIL import Image as Picture
from playwright.sync_api import expect

from annotation.models.documents import image_path
from modelling.core.tables import Doubt, Image, Piece, Script, Span, Table
from tests.browser.workbench import expect_item, press, serious_violations


def store_picture(team, digest, width, height):
    file = io.BytesIO()
    Picture.linear_gradient("L").resize((width, height)).save(file, "PNG")
    default_storage.save(image_path(team.project.id, digest), file)


def labelling(team, visit, table):
    [item] = team.add([table])
    page = visit(team.a, "label/")
    expect_item(page, item)
    return page


def scroll(page, left=0, top=0):
    page.locator(".sheet").evaluate(
        """async (sheet, to) => {
          sheet.scrollTo(...to);
          for (let n = 0; n < 3; n++) await new Promise(requestAnimationFrame);
        }""",
        [left, top],
    )


def in_the_corner(page):
    return page.locator(".sheet").evaluate(
        "sheet => { const { x, y } = sheet.getBoundingClientRect();"
        " return document.elementFromPoint(x + 8, y + 8).textContent }"
    )


def test_a_table_is_shown_as_printed(team, visit):
    store_picture(team, "abc", 30, 20)
    table = Table(
        id="T1",
        caption="𝛼 IC50 <i>values</i>",
        notes=["a Mean of three"],
        rows=[["No.", "Rate", ""], ["", "10⁻³ s", "min"], ["1", "", ""]],
        header_rows=2,
        spans=[Span(0, 0, rows=2), Span(0, 1, columns=2)],
        scripts=[
            Script("sub", 4, 6, place="caption"),
            Script("sup", 2, 4, 1, 1),
            Script("sup", 0, 1, place="note"),
        ],
        images=[Image(2, 1, "C1.TIF", "abc"), Image(2, 2, "C2.TIF")],
    )
    [item] = team.add([table])
    page = visit(team.harmonizer, f"items/{item}/")
    expect(page.locator("item-view th")).to_have_text(["No.", "Rate", "10−3 s", "min"])
    expect(page.locator("th[rowspan='2']")).to_have_text("No.")
    expect(page.locator("th[colspan='2']")).to_have_text("Rate")
    expect(page.locator(".caption")).to_have_text("𝛼 IC50 <i>values</i>")
    expect(page.locator("item-view :is(sub, sup)")).to_have_text(["50", "−3", "a"])
    expect(page.get_by_alt_text("Drawing C1.TIF")).to_have_js_property("naturalWidth", 30)
    expect(page.get_by_text("Image missing")).to_have_attribute("title", "C2.TIF")


def test_a_long_table_builds_only_what_is_in_view_and_all_of_it_is_found(team, visit):
    rows = [["Series", "No.", "Mass"], *(["", str(n), f"m/z {n}.5"] for n in range(12_000))]
    [item] = team.add([Table(id="T1", rows=rows, header_rows=1, spans=[Span(1, 0, rows=12_000)])])
    page = visit(team.a, "label/")
    expect_item(page, item)
    press(page, "/")
    page.keyboard.type("999.5")
    expect(page.locator(".find")).to_contain_text("1 of 12")
    press(page, "Shift+Enter")
    found = page.locator("td.focused")
    expect(found).to_have_text("m/z 11999.5")
    expect(found).to_be_in_viewport()
    header = page.get_by_role("columnheader", name="Mass")
    expect(header).to_be_in_viewport()
    assert found.bounding_box()["x"] == header.bounding_box()["x"]
    assert page.locator("tr[aria-rowindex]").count() < 400

    page.locator(".sheet").evaluate("sheet => sheet.scrollTop = sheet.scrollHeight / 2")
    expect(page.get_by_role("cell", name="m/z 6000.5")).to_be_attached()


def test_a_table_that_is_a_picture_fills_the_pane_and_can_be_zoomed_and_turned(team, visit):
    store_picture(team, "abc", 1275, 2657)
    page = labelling(team, visit, Table(id="T1", rows=[[""]], images=[Image(0, 0, "T1.TIF", "abc")]))
    picture, sheet = page.get_by_alt_text("Picture T1.TIF"), page.locator(".sheet")
    expect(picture).to_have_js_property("naturalWidth", 1275)
    width = sheet.evaluate("sheet => sheet.clientWidth")

    def size():
        box = picture.bounding_box()
        return pytest.approx((box["width"], box["height"]), abs=2)

    assert width > 900
    assert size() == (width, width * 2657 / 1275)
    press(page, "+", "+")
    assert size() == (2 * width, 2 * width * 2657 / 1275)
    page.get_by_role("button", name="Fit").click()
    press(page, ".")
    width = sheet.evaluate("sheet => sheet.clientWidth")
    assert size() == (width, width * 1275 / 2657)
    assert picture.bounding_box()["y"] == pytest.approx(sheet.bounding_box()["y"], abs=1)
    assert not serious_violations(page)


def test_a_drawing_is_enlarged_while_the_keys_rest(team, visit):
    store_picture(team, "abc", 900, 600)
    rows = [["No.", "Structure"], ["1", ""]]
    page = labelling(team, visit, Table(id="T1", rows=rows, images=[Image(1, 1, "C1.TIF", "abc")]))
    page.get_by_role("button", name="Drawing C1.TIF").click()
    enlarged = page.get_by_role("dialog").get_by_role("img")
    expect(enlarged).to_have_js_property("naturalWidth", 900)
    assert enlarged.bounding_box()["width"] > 1000
    press(page, "1", "-")
    assert enlarged.bounding_box()["width"] < 900
    press(page, "Escape", "2")
    expect(page.locator(".picker :checked")).to_have_count(1)


def test_a_later_header_takes_over_and_a_wide_table_keeps_its_first_column(team, visit):
    def block(name):
        return [[name, *["Vulcanization"] * 20], *([f"Example {n}", *["1.0"] * 20] for n in range(300))]

    rows = [["Recipes", *[""] * 20], *block("Catalyst"), *block("Results")]
    page = labelling(team, visit, Table(id="T1", rows=rows, header_rows=2, later_headers=[302]))
    scroll(page, top=3000)
    assert in_the_corner(page) == "Recipes"
    scroll(page, left=600, top=12_000)
    assert in_the_corner(page) == "Results"
    expect(page.get_by_role("columnheader", name="Catalyst")).not_to_be_in_viewport()
    expect(page.locator("tr[aria-rowindex='470'] td").first).to_be_in_viewport(ratio=0.99)
    scroll(page, top=3000)
    assert in_the_corner(page) == "Recipes"


@pytest.mark.parametrize("header", [["Example No .", "activity ( % )"], None])
def test_a_header_that_is_not_marked_is_pinned_and_values_are_not(team, visit, header):
    top = [["TABLE 44", ""], ["", ""], *([header] if header else [])]
    page = labelling(team, visit, Table(id="1", rows=top + [[str(n), "> 70"] for n in range(200)]))
    scroll(page, top=2000)
    assert in_the_corner(page) == header[0] if header else int(in_the_corner(page)) > 50


def test_find_reads_the_caption_and_notes(team, visit):
    rows = [["AVEFA", str(n)] for n in range(900)] + [["Avena fatua", "9"]]
    table = Table(id="T1", caption="Control of Avena fatua", rows=rows, notes=["AVEFA: Avena  fatua"])
    page = labelling(team, visit, table)
    press(page, "/")
    page.keyboard.type("avena fatua")
    expect(page.locator(".find")).to_contain_text("1 of 3")
    expect(page.locator(".focused")).to_have_text(table.caption)
    press(page, "Shift+Enter")
    expect(page.locator(".focused")).to_have_text(table.notes[0])
    expect(page.locator(".focused")).to_be_in_viewport(ratio=0.9)


def test_a_long_comment_leaves_the_other_group_s_in_view(team, visit):
    [item] = team.add(1)
    for person, label, comment in (team.a, "RX", "A long story. " * 200), (team.b, "IDE", "See the notes."):
        person.next()
        person.label(item, label, comment=comment)
    page = visit(team.harmonizer, "harmonize/")
    expect(page.get_by_text("See the notes.")).to_be_in_viewport(ratio=1)


def test_doubtful_cells_are_marked_and_give_their_reason_beside_the_print(team, visit):
    store_picture(team, "abc", 400, 90)
    table = Table(
        id="T1",
        rows=[["No.", "IC50"], ["1", "O.5"], ["2", "7"]],
        read_by="ocr",
        doubtful=[Doubt(1, 1, "A letter among <digits>."), Doubt(-1, 0, "The caption is faint.")],
        printed=[Piece("abc", 400, 90, page=3, row_edges=[0, 30, 60, 90], column_edges=[0, 100, 400])],
    )
    page = labelling(team, visit, table)
    expect(page.get_by_text("Read by OCR")).to_be_visible()
    marked = page.locator("[data-doubt]")
    expect(marked).to_have_text("O.5")
    expect(marked).to_have_attribute("title", "Doubtful: A letter among <digits>.")
    marked.click()
    expect(page.locator(".doubt")).to_have_text("Row 2, column 2: A letter among <digits>.")
    expect(page.get_by_label("The cell as printed")).to_have_css("background-position", "-94px -24px")
    assert not serious_violations(page)
    page.get_by_role("button", name="2 doubts").click()
    expect(page.locator(".doubt")).to_have_text("Caption or notes: The caption is faint.")
    page.get_by_role("button", name="As printed").click()
    expect(page.get_by_alt_text("T1 on page 3")).to_have_js_property("naturalWidth", 400)
