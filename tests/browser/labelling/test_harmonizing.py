from playwright.sync_api import expect

from annotation.formats.base.document import Passage, SourceDocument
from annotation.importing.actions.imports import store_documents
from annotation.models.items import Gold, Item
from modelling.core.tables import Table
from tests.browser.workbench import expect_item, press, ticked


def gold(team):
    return [team.project.scheme.codes(item.gold or 0) or item.status for item in Item.objects.order_by("id")]


def test_a_harmonizers_day_by_keyboard(team, visit):
    items = team.add(4)
    for item in items:
        team.a.label(item, "SPECT", "PHYS", comment="Melting points in the last column")
    for item in items[:2]:
        team.b.label(item, "SPECT")
    for item in items[2:]:
        team.b.label(item, cannot_label="garbled")
    page = visit(team.harmonizer, "harmonize/", color_scheme="dark")
    expect_item(page, items[0])
    assert ticked(page) == ["SPECT"]
    expect(page.get_by_role("checkbox", name="PHYS Physical data only A")).to_be_visible()
    expect(page.locator("#comments")).to_have_text("A: Melting points in the last column")
    press(page, "Enter")
    expect(page.locator("#message")).to_contain_text("choose labels first")

    press(page, "a", "r")
    page.keyboard.type("An exact mp counts")
    press(page, "Enter", "Enter")
    expect_item(page, items[1])
    for key, following in [
        ("b Enter", items[2]),
        ("x Enter", items[3]),
        ("Backspace", items[2]),
        ("8 Enter", items[3]),
    ]:
        press(page, *key.split())
        expect_item(page, following)
    press(page, "e", "Enter")
    expect(page.get_by_role("heading", name="All decided")).to_be_visible()
    expect(page.get_by_role("link", name="Disagreements 0")).to_be_visible()
    assert gold(team) == [["SPECT", "PHYS"], ["SPECT"], ["OTHER"], "open"]

    page = visit(team.b, "history/decisions/")
    expect(page.get_by_role("row").filter(has_text="DOC0")).to_contain_text("An exact mp counts")


def test_a_run_is_settled_together_and_starts_with_the_same_patent(team, visit):
    tables = [Table(id=f"T{n}", label=f"TABLE {n}", rows=[[str(n)]]) for n in range(4)]
    text = [Passage("Examples", heading=True), Passage("See <below>."), Passage(item="T1")]
    first = SourceDocument(name="US1", items=tables[:3], text=text)
    store_documents(team.project, [first, SourceDocument(name="US2", items=tables[3:])])
    items = list(Item.objects.order_by("id").values_list("id", flat=True))
    for item in items:
        team.a.label(item, "PHARM")
        team.b.label(item, "RX" if item == items[2] else "OTHER")
    page = visit(team.harmonizer, "harmonize/?pair=OTHER&pair=PHARM")
    expect_item(page, items[0])
    press(page, "a", "m")
    expect(page.get_by_role("button", name="Settle 2 tables")).to_be_focused()
    expect(page.get_by_role("checkbox", name="TABLE 3 of US2")).not_to_be_checked()
    press(page, "Enter")
    expect_item(page, items[3])
    assert gold(team) == [["PHARM"], ["PHARM"], "disputed", "disputed"]

    with page.context.expect_page() as opened:
        page.goto(f"{team.harmonizer.root}harmonize/")
        expect_item(page, items[2])
        press(page, "d")
    expect(opened.value.locator("article > p")).to_have_text("See <below>.")
    expect(opened.value.locator("article item-view strong")).to_have_text(["TABLE 1", "TABLE 0", "TABLE 2"])


def test_a_decision_that_came_second_is_refused_and_can_be_made_as_a_revision(team, visit):
    [item] = team.add(1)
    team.a.label(item, "RX")
    team.b.label(item, "IDE")
    page = visit(team.harmonizer, "harmonize/")
    expect_item(page, item)
    team.manager.post("gold/", item=item, labels=["RX"], reason="It lists yields")
    press(page, "b", "Enter")
    expect(page.locator("#notices")).to_contain_text("patents-manager has already settled this item")
    page.get_by_role("link", name="See its history").click()
    page.get_by_label("IDE").check()
    expect(page.get_by_label("Reason")).to_have_value("It lists yields")
    page.get_by_label("Reason").fill("And names")
    page.get_by_role("button", name="Set gold").click()
    expect(page.locator("ol.entries q")).to_have_text(["And names", "It lists yields"])
    assert gold(team) == [["IDE", "RX"]]


def test_what_was_settled_since_the_list_was_read_is_passed_over(team, visit):
    items = team.add(4)
    for item in items:
        team.a.label(item, "RX")
        team.b.label(item, "IDE")
    page = visit(team.harmonizer, "harmonize/")
    expect_item(page, items[0])
    team.b.label(items[2], "RX")
    press(page, "s")
    expect_item(page, items[1])
    press(page, "a", "Enter")
    expect_item(page, items[3])
    expect(page.get_by_role("button", name="DOC2")).to_contain_text("Settled meanwhile")


def test_a_spot_check_is_confirmed_with_one_key(team, visit):
    [item] = team.add(1)
    team.a.label(item, "RX")
    team.b.label(item, "RX")
    Item.objects.update(spot_check=True)
    page = visit(team.harmonizer, "harmonize/")
    expect(page.get_by_role("heading", name="No open disagreements")).to_be_visible()
    page.get_by_role("link", name="Spot checks 1").click()
    expect_item(page, item)
    press(page, "Enter")
    page.get_by_role("link", name="Look for new ones").click()
    expect(page.get_by_role("row", name="RX")).to_contain_text("0/1")
    assert Gold.objects.filter(spot_check=True).count() == 1
