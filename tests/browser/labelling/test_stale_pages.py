"""A page that has fallen behind stores nothing, and shows how things now are."""

from playwright.sync_api import expect

from annotation.models.items import Gold, Item
from annotation.models.projects import Role
from tests.browser.workbench import answers_of, expect_item, expect_saved, press, ticked
from tests.support.steps import agree, dispute, patch, state


def test_a_spot_check_that_both_annotators_have_corrected(team, visit):
    [item] = team.add(1)
    agree(team, item, "PHARM")
    Item.objects.update(spot_check=True)
    page = visit(team.harmonizer, "harmonize/?pile=spot-checks")
    expect_item(page, item)
    for person in (team.a, team.b):
        theirs = visit(person, f"label/?item={item}")
        expect_item(theirs, item)
        press(theirs, "5", "1", "Enter")
        expect_saved(theirs)
    press(page, "Enter")
    expect(page.locator("#notices")).to_contain_text(
        "Not stored. TABLE 1 of DOC0: This item, or the scheme, has changed"
    )
    expect(page.locator("#answers .chip")).to_have_text(["SPECT", "SPECT"])
    assert ticked(page) == ["SPECT"]
    press(page, "Enter")
    expect(page.locator("#message")).to_contain_text("choose labels first")
    assert state(item) == ("gold", "agreed")
    press(page, "a", "Enter")
    expect(page.get_by_role("heading", name="All decided")).to_be_visible()


def test_a_dispute_that_a_colleague_returned_and_the_groups_labelled_again(team, visit):
    [item] = team.add(1)
    dispute(team, item)
    page, colleague = visit(team.harmonizer, "harmonize/"), visit(team.manager, "harmonize/")
    expect_item(page, item)
    expect_item(colleague, item)
    press(colleague, "e", "Enter")
    expect(colleague.get_by_role("heading", name="All decided")).to_be_visible()
    team.a.label(item, "SPECT")
    team.b.label(item, "PHYS")
    press(page, "a", "r")
    page.keyboard.type("Yields")
    press(page, "Enter", "Enter")
    expect(page.locator("#answers .chip")).to_have_text(["SPECT", "PHYS"])
    expect(page.locator("#reason")).to_have_value("Yields")
    assert state(item) == ("disputed", "")


def test_an_item_page_in_two_tabs(team, visit):
    [item] = team.add(1)
    dispute(team, item)
    first, second = (visit(team.harmonizer, f"items/{item}/") for _ in range(2))
    for page, code, shown in ((first, "RX", "Decision saved"), (second, "IDE", "Now: Gold, RX.")):
        page.get_by_label(code).check()
        page.get_by_label("Reason").fill(f"Plainly {code}")
        page.get_by_role("button", name="Set gold").click()
        expect(page.get_by_text(shown)).to_be_visible()
    expect(second.locator("#history q")).to_have_text(["Plainly RX"])
    assert Gold.objects.count() == 1
    second.get_by_role("button", name="Set gold").click()
    expect(second.locator("#history q")).to_have_text(["Plainly IDE", "Plainly RX"])


def test_a_person_who_is_moved_gets_the_new_groups_tables(team, visit):
    items = team.add(7)
    for item in items[:5]:
        team.b.label(item, "RX")
    page = visit(team.a, "label/")
    expect_item(page, items[0])
    patch(team, f"members/{team.a.member.id}/", group="B")
    expect(page.get_by_text("A manager has moved you to another group.")).to_be_visible()
    expect_item(page, items[5])
    press(page, "1", "Enter")
    expect_saved(page)
    assert answers_of(team.a) == {items[5]: ["SPECT"]}


def test_tables_that_are_decided_leave_the_hand(team, visit):
    items = team.add(3)
    page = visit(team.a, "label/")
    expect_item(page, items[0])
    for item in reversed(items[:2]):
        team.harmonizer.post("gold/", item=item, labels=["RX"])
    expect(page.locator("#message")).to_contain_text("no longer held for you")
    press(page, "s")
    expect_item(page, items[2])


def test_a_correction_that_comes_after_the_decision(team, visit):
    item, other = team.add(2)
    dispute(team, item)
    page = visit(team.b, f"label/?item={item}")
    expect_item(page, item)
    team.harmonizer.post("gold/", item=item, labels=["RX"])
    press(page, "8", "Enter")
    expect(page.locator("#notices")).to_contain_text("has been decided")
    expect(page.locator("#notices button")).to_have_text(["Dismiss"])
    press(page, "Backspace")
    expect(page.locator("#message")).to_contain_text("no earlier answer")
    expect_item(page, other)

    page.goto(f"{team.b.root}label/?item={item}")
    own = page.locator("section").filter(has=page.get_by_role("heading", name="Your answer"))
    expect(own.locator(".chip")).to_have_text(["IDE"])
    expect(own).to_contain_text("Your later answer, IDE, OTHER, does not count.")


def test_a_manager_in_a_group_sees_an_outcome_once_their_answer_is_final(team, visit):
    [item] = team.add(1)
    lead = team.join("lead", Role.MANAGER, "A")
    team.b.label(item, "RX")
    lead.label(item, "RX")
    page = visit(lead, "items/?status=gold")
    expect(page.get_by_text("DOC0")).to_have_count(0)
    page.goto(lead.root)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Make it final").click()
    expect(page.get_by_text("Your answers are final")).to_be_visible()
    page.goto(f"{lead.root}items/?status=gold")
    expect(page.get_by_role("row", name="DOC0")).to_be_visible()
