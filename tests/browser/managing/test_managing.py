"""A manager's day."""

import re

from playwright.sync_api import expect

from annotation.models.work import Assignment
from annotation.reports.actions.indexing import index_items
from tests.browser.workbench import follow, serious_violations
from tests.support.steps import agree, dispute


def go(page, name):
    follow(page, name)
    expect(page.get_by_role("heading", level=1)).to_contain_text(name)
    page.wait_for_load_state()


def press(page, name):
    """A button that reloads the page."""
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def open_dialog(page, button):
    page.get_by_role("button", name=button, exact=True).click()
    return page.get_by_role("dialog")


def test_a_newcomer_is_invited_trained_and_let_in(team, visit, new_page, live_server, settings):
    settings.BASE_URL = live_server.url
    page = visit(team.manager)
    expect(page.get_by_role("heading", name="First steps")).to_be_visible()
    team.add(3, gold=[["RX"], ["IDE"]])
    go(page, "Tables")
    page.get_by_label("Choose all on this page").check()
    page.get_by_label("Action").select_option("train")
    page.get_by_label("Reason").fill("It lists yields.")
    press(page, "Apply")
    expect(page.get_by_text("Given to trainees: 2")).to_be_visible()

    go(page, "Members")
    page.get_by_label("User name").fill("nora")
    page.get_by_label("Starts as a trainee").check()
    page.get_by_role("button", name="Invite").click()
    trainee = new_page(live_server.url, color_scheme="dark")
    trainee.goto(page.get_by_label("To copy").input_value())
    trainee.get_by_role("button", name="Sign in as").click()
    trainee.wait_for_url("**/password/")
    trainee.goto(team.manager.root + "training/")
    for left, verdict in [
        (2, "Right. The answer is RX. It lists yields."),
        (1, "Not quite. The answer is IDE."),
    ]:
        expect(trainee.get_by_text(f"{left} to go")).to_be_visible()
        trainee.keyboard.press("4")
        trainee.keyboard.press("Enter")
        expect(trainee.locator("#feedback")).to_contain_text(verdict)
        if left == 1:
            assert not serious_violations(trainee)
        trainee.keyboard.press("Enter")
    expect(trainee.get_by_text("Finished: 1 of 2 exactly right")).to_be_visible()

    page.goto(team.manager.root + "members/training/")
    expect(page.get_by_role("row", name="nora")).to_contain_text("1 (50%)")
    press(page, "Let nora label")
    go(page, "Members")
    open_dialog(page, "Edit nora").get_by_label("Labels for group").select_option("B")
    press(page, "Save")
    expect(page.get_by_role("row", name="nora")).to_contain_text("Annotator, group B")


def test_the_scheme_changes_and_a_search_is_reopened(team, visit):
    for item in team.add(12)[10:]:
        team.a.label(item, "SPECT")
        team.b.label(item, "PHYS")
    index_items(team.project, lambda done, total: None)
    page = visit(team.manager, color_scheme="dark")
    page.on("dialog", lambda question: question.accept())

    go(page, "Scheme")
    dialog = open_dialog(page, "Add a label")
    dialog.get_by_label("Code").fill("TOX")
    dialog.get_by_label("Hotkey").fill("s")
    dialog.get_by_role("button", name="Save").click()
    expect(dialog.get_by_role("alert")).to_contain_text("reserved")
    dialog.get_by_label("Hotkey").fill("9")
    press(page, "Save")
    open_dialog(page, "Edit RX").get_by_label("Name").fill("Syntheses")
    press(page, "Save")
    expect(page.get_by_role("cell", name="Changed the name of RX.", exact=True)).to_be_visible()
    open_dialog(page, "Merge SPECT").get_by_label("Into").select_option("PHYS")
    press(page, "Merge")

    go(page, "Tables")
    page.get_by_label("Search the text").fill("yield")
    page.get_by_label("Gold label").select_option("PHYS")
    press(page, "Filter")
    page.get_by_label("Choose DOC10").check()
    page.get_by_label("All 2 that match").check()
    press(page, "Apply")
    expect(page.get_by_text("Reopened: 2")).to_be_visible()

    go(page, "Batches")
    dialog = open_dialog(page, "Edit Main")
    dialog.get_by_label("Due").fill("2020-01-31")
    dialog.get_by_label("Priority").fill("3")
    press(page, "Save")
    press(page, "Pause Main")
    expect(page.get_by_role("row", name="Main")).to_contain_text(re.compile("Paused.*Overdue", re.S))
    assert Assignment.objects.filter(paused=True, priority=3).count() == 24

    go(page, "Settings")
    press(page, "Archive project")
    go(page, "Audit log")
    expect(page.get_by_role("row").nth(1)).to_contain_text("Archived the project.")


def test_counts_say_what_happened(team, visit):
    *_, disputed = team.add(4)
    dispute(team, disputed)
    page = visit(team.manager, "items/")
    page.on("dialog", lambda question: question.accept())
    expect(page.get_by_role("row", name="DOC0")).to_contain_text("Awaiting labels")
    for ticked, count in [(2, 2), (3, 1)]:
        for number in range(ticked):
            page.get_by_label(f"Choose DOC{number}").check()
        page.get_by_label("Action").select_option("exclude")
        press(page, "Apply")
        expect(page.get_by_text(f"Excluded: {count}")).to_be_visible()
    go(page, "Audit log")
    expect(page.get_by_role("cell", name="Excluded")).to_have_text(
        ["Excluded 1 table.", "Excluded 2 tables."]
    )
    page.goto(team.manager.root)
    expect(page.locator(".stats")).to_contain_text("1 to decide")
    go(page, "Tables")
    page.get_by_label("Choose DOC0").check()
    page.get_by_label("All 4 that match").check()
    press(page, "Apply")
    expect(page.get_by_text("Reopened: 1")).to_be_visible()
    expect(page.get_by_role("cell", name="Excluded")).to_have_count(3)


def test_a_label_is_retired_and_restored(team, visit, tmp_path):
    *_, later = team.add(6, gold=[["OTHER"]] * 5)
    page = visit(team.manager, "scheme/")
    page.on("dialog", lambda question: question.accept())
    press(page, "Retire OTHER")
    agree(team, later)
    open_dialog(page, "Edit set 1").get_by_label("IDE").check()
    press(page, "Save")
    open_dialog(page, "Edit PHARM").get_by_label("Cue words").fill("LD50,LC50")
    press(page, "Save")
    expect(open_dialog(page, "Edit PHARM").get_by_label("Cue words")).to_have_value("LD50, LC50")
    page.keyboard.press("Escape")
    (tmp_path / "same.json").write_bytes(team.manager.get("scheme/file/").content)
    dialog = open_dialog(page, "Import")
    dialog.get_by_label("Scheme file").set_input_files(tmp_path / "same.json")
    with page.expect_navigation():
        dialog.get_by_role("button", name="Import").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Version 4")
    press(page, "Restore OTHER")
    expect(page.get_by_role("cell", name="At most one of")).to_contain_text("PROPERTY OTHER IDE")
    go(page, "Statistics")
    expect(page.get_by_role("img", name="OTHER: 5").first).to_be_visible()
