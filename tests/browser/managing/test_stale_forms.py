"""Two managers at once: the slower one's form comes back as things now are, with what they had changed."""

import pytest
from playwright.sync_api import expect

from annotation.models.items import Item
from annotation.models.learning import Suspect
from annotation.models.projects import Role
from tests.browser.workbench import serious_violations
from tests.support.steps import dispute, patch, state


@pytest.fixture
def both(team, visit):
    other = team.join("other", Role.MANAGER)
    return lambda path: (visit(team.manager, path), visit(other, path))


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def open_dialog(page, button):
    page.get_by_role("button", name=button, exact=True).click()
    return page.get_by_role("dialog")


def expect_refusal(page, now):
    expect(page.locator(".stale")).to_contain_text(now)
    expect(page.locator(".stale")).to_be_focused()
    expect(page.locator(".stale")).to_be_in_viewport(ratio=0.99)


def test_access_that_was_taken_away_stays_away(team, both):
    first, second = both("members/")
    open_dialog(first, "Edit patents-a").get_by_label("Has access").uncheck()
    press(first, "Save")
    dialog = open_dialog(second, "Edit patents-a")
    dialog.get_by_label("Harmonizer").check()
    press(second, "Save")
    expect_refusal(second, "patents-a is now annotator in group A (departed).")
    expect(dialog.get_by_label("Has access")).not_to_be_checked()
    expect(dialog.get_by_label("Harmonizer")).to_be_checked()
    assert not serious_violations(second)
    assert (team.a.member.active, team.a.member.harmonizes) == (False, False)
    press(second, "Save")
    assert (team.a.member.active, team.a.member.harmonizes) == (False, True)


def test_sets_that_are_added_in_two_tabs_are_both_kept(team, both):
    first, second = both("scheme/")
    for page, codes in [(first, ["SPECT", "PHYS"]), (second, ["RX", "IDE"])]:
        dialog = open_dialog(page, "Add a set")
        for code in codes:
            dialog.get_by_label(code).check()
        press(page, "Save")
    expect_refusal(second, "Version 2: Changed the exclusive sets.")
    press(second, "Save")
    assert team.a.get("scheme/").json()["exclusive"][1:] == [[0, 1], [2, 3]]

    # A set that has moved up the list is still the one that is edited.
    open_dialog(second, "Edit set 3").get_by_label("PHARM").check()
    team.manager.send("delete", "scheme/exclusive/0/")
    press(second, "Save")
    expect_refusal(second, "Version 4")
    press(second, "Save")
    assert team.a.get("scheme/").json()["exclusive"] == [[0, 1], [2, 3, 4]]


def test_neither_of_two_guidelines_is_lost(team, both):
    first, second = both("scheme/")
    for page, text in [(first, "Theirs <b>first</b>."), (second, "Ours.")]:
        page.get_by_label("General guideline").fill(text)
        press(page, "Save guideline")
    expect_refusal(second, "the guideline now reads: Theirs <b>first</b>.")
    expect(second.get_by_label("General guideline")).to_have_value("Ours.")
    assert team.a.get("scheme/").json()["guideline"] == "Theirs <b>first</b>."

    open_dialog(second, "Edit RX").get_by_label("Guideline").fill("An hour's work.")
    team.manager.post("scheme/labels/3/merge/", into="IDE")
    press(second, "Save")
    expect_refusal(second, "Merged RX into IDE.")
    expect(second.locator(".stale q")).to_have_text("An hour's work.")


def test_a_batch_that_was_paused_and_one_that_was_removed(team, both):
    team.add(1)
    empty = team.manager.post("batches/", name="Empty").json()["id"]
    first, second = both("batches/")
    press(first, "Pause Main")
    open_dialog(second, "Edit Main").get_by_label("Priority").fill("3")
    press(second, "Save")
    expect_refusal(second, "paused yes")
    press(second, "Save")
    assert team.project.batches.values_list("priority", "paused").get(name="Main") == (3, True)
    team.manager.send("delete", f"batches/{empty}/")
    press(second, "Pause Empty")
    expect_refusal(second, "has been removed")
    expect(second.get_by_role("row", name="Empty")).to_have_count(0)


def test_settings_groups_and_policy_keep_a_colleagues_change(team, visit):
    page = visit(team.manager, "settings/")
    patch(team, "settings/", lease_minutes=5)
    page.get_by_label("Project name").fill("Renamed")
    press(page, "Save")
    expect_refusal(page, "lease minutes 5")
    press(page, "Save")
    team.project.refresh_from_db()
    assert (team.project.name, team.project.lease_minutes) == ("Renamed", 5)

    page.goto(team.manager.root + "members/")
    patch(team, f"groups/{team.a.member.group_id}/", assisted=True)
    open_dialog(page, "Edit group A").get_by_label("Name").fill("First")
    press(page, "Save")
    expect_refusal(page, "assisted yes")

    page.goto(team.manager.root + "effort/")
    patch(team, "effort/", policy="bounded")
    page.get_by_label("Error limit for acceptance").select_option(label="10%")
    press(page, "Save")
    expect_refusal(page, "now bounded")
    press(page, "Save")
    choices = team.manager.get("effort/").json()["choices"]
    assert (choices["policy"], choices["error_limit"]) == ("bounded", 0.1)


def test_a_table_that_was_decided_meanwhile_is_not_reopened_unseen(team, visit):
    item, _ = team.add(2)
    dispute(team, item)
    page = visit(team.manager, "items/")
    page.on("dialog", lambda question: question.accept())
    team.harmonizer.post("gold/", item=item, labels=["IDE"])
    page.get_by_label("Choose DOC0").check()
    page.get_by_label("Reason").fill("A new guideline")
    press(page, "Apply")
    expect_refusal(page, "DOC0, TABLE 1 is now: Gold IDE")
    expect(page.get_by_text("Chosen: 1 table")).to_be_visible()
    assert state(item) == ("gold", "harmonized")

    page.get_by_label("All 2 that match").check()
    team.add(1)
    press(page, "Apply")
    expect_refusal(page, "now finds 3 tables")
    page.get_by_label("All 3 that match").check()
    press(page, "Apply")
    expect(page.get_by_text("Reopened: 3")).to_be_visible()


def test_keep_on_gold_that_has_changed(team, visit):
    [item] = team.add(1, gold=[["RX"]])
    Suspect.objects.create(item_id=item, gold=Item.objects.get().gold, predicted=1, score=1)
    page = visit(team.harmonizer, "label-errors/")
    team.manager.post("gold/", item=item, labels=["IDE"])
    press(page, "Keep the gold")
    expect_refusal(page, "Now: Gold, IDE.")
    expect(page.get_by_role("heading", name="Nothing to look at")).to_be_visible()
