from playwright.sync_api import expect

from annotation.models.items import decode_content
from modelling.core.tables import Doubt, Image, Piece, Table
from tests.support.documents.printing import STYLES, Printer, printed
from tests.support.importing import bring, column
from tests.support.team import run_jobs


def rows(team):
    return [decode_content(json).rows for json in column(team, "content__json")]


def test_a_harmonizer_settles_doubts_mends_a_row_and_splits(team, visit):
    cells = [["Ex.", "Ki"], ["1", "O.5"], ["", "nM"], ["2", "l7"]]
    doubts = [Doubt(1, 1, "O or 0?"), Doubt(3, 1, "l or 1?")]
    drawing = Image(3, 0, "c.tif", smiles="*CO", generic=True)
    (item,) = team.add([Table(id="T", rows=cells, header_rows=1, doubtful=doubts, images=[drawing])])
    page = visit(team.harmonizer, f"items/{item}/")
    expect(page.locator(".structure")).to_have_text("Generic*CO")
    page.get_by_role("link", name="Correct").click()
    text, history = page.locator("#cell textarea"), page.locator("#history li")
    page.get_by_role("cell", name="O.5").click()
    text.fill("<b>0.5")
    text.press("Enter")
    expect(text).to_have_value("l7")
    page.get_by_role("cell", name="nM").click()
    page.get_by_role("button", name="Join row to the one above").click()
    expect(history).to_have_count(2)
    assert rows(team) == [[["Ex.", "Ki"], ["1", "<b>0.5 nM"], ["2", "l7"]]]

    history.last.get_by_role("button", name="Show before").click()
    expect(page.get_by_role("dialog")).to_contain_text("O.5")
    page.keyboard.press("Escape")
    page.get_by_role("cell", name="l7").click()
    page.get_by_role("button", name="Split above this row").click()
    page.get_by_role("button", name="Split", exact=True).click()
    expect(history).to_have_count(3)
    assert rows(team)[1] == [["Ex.", "Ki"], ["2", "l7"]]
    page.get_by_role("button", name="Join the next table").click()
    expect(page.get_by_role("dialog")).to_contain_text("l7")
    page.get_by_role("button", name="Join", exact=True).click()
    expect(page.locator("#cells")).to_contain_text("3 rows")


def test_a_stale_correction_shows_the_table_as_it_is_and_what_was_typed(team, visit):
    (item,) = team.add(1)
    page = visit(team.manager, f"items/{item}/correct/")
    page.get_by_role("cell", name="71").click()
    seen = team.harmonizer.get(f"items/{item}/cells/").json()["seen"]
    team.harmonizer.post(f"items/{item}/cells/", action="cell", seen=seen, row=1, column=1, text="17")
    page.locator("#cell textarea").fill("72")
    page.get_by_role("button", name="Save cell").click()
    expect(page.locator("#refusal")).to_contain_text("You had typed “72”")
    expect(page.get_by_role("cell", name="17")).to_be_visible()


def test_a_manager_drags_a_box_around_a_table(team, visit):
    cells = [["Example", "Yield"], ["11", "45"], ["12", "61"]]
    bring(team, files={"p.pdf": printed(Table(label="Table 1", rows=cells, header_rows=1))})
    page = visit(team.manager, f"documents/{column(team, 'document')[0]}/")
    page.get_by_role("link", name="Mark a missed table").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_jobs()
    page.wait_for_function("() => document.querySelector('#paper img')?.naturalWidth")
    box = page.locator("#paper > div:not(#box)").bounding_box()
    page.mouse.move(box["x"] + box["width"] + 5, box["y"] + box["height"] + 5)
    page.mouse.down()
    page.mouse.move(box["x"] - 5, box["y"] - 5)
    page.mouse.up()
    page.get_by_role("button", name="Read this table").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_jobs()
    expect(page.locator("#paper > div:not(#box)")).to_have_count(2)
    assert rows(team) == [cells, cells]


def test_pages_are_drawn_before_the_manager_turns_to_them(team, visit):
    printer = Printer(STYLES["wo"])
    for _ in range(4):
        printer.new_page()
    bring(team, files={"p.pdf": printer.pdf()})
    path = f"documents/{team.project.documents.get().id}/"
    team.manager.post(f"{path}pages/", page=1)
    run_jobs()
    page = visit(team.manager, f"{path}mark/?page=2")
    with page.expect_response("**/pages/"):
        page.get_by_role("link", name="Next").click()
    run_jobs()
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_role("img", name="Page 4")).to_be_visible()


def test_an_archived_project_shows_the_history_and_offers_no_change(team, visit):
    bring(team, files={"p.pdf": printed(Table(label="Table 1", rows=[["Ex.", "Yield"], ["11", "45"]]))})
    item = team.project.items.get()
    seen = team.manager.get(f"items/{item.id}/cells/").json()["seen"]
    team.manager.post(f"items/{item.id}/cells/", action="cell", seen=seen, row=1, column=1, text="54")
    team.configure(archived=True)
    page = visit(team.manager, f"items/{item.id}/correct/")
    expect(page.locator(":is(#controls, #history) button:enabled")).to_have_text(["Show before"])
    expect(page.get_by_role("link", name="Mark a missed table")).to_have_count(0)
    page.goto(f"{team.manager.root}documents/{item.document_id}/mark/")
    expect(page.get_by_role("heading", name="This project is archived")).to_be_visible()


def test_the_print_is_one_key_away_from_the_cells(team, visit):
    team.add([Table(id="T", rows=[["Ex.", "Ki"]], printed=[Piece("ab", 20, 10)])])
    page = visit(team.a, "label/")
    page.wait_for_selector("[data-current-item]")
    page.keyboard.press("o")
    expect(page.get_by_role("dialog", name="T as printed")).to_be_visible()
