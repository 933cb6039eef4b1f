import io

from django.core.files.storage import default_storage
from PIL import Image as Picture
from playwright.sync_api import expect

from annotation.models.documents import image_path
from modelling.core.tables import Image, Script, Span, Table
from tests.browser.workbench import expect_item, press


def test_a_table_is_shown_as_printed(team, visit):
    drawing = io.BytesIO()
    Picture.new("L", (30, 20)).save(drawing, "PNG")
    default_storage.save(image_path(team.project.id, "abc"), drawing)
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
