"""No stray key destroys work, and what people write reaches those whom it is for."""

import pytest
from playwright.sync_api import expect

from annotation.models.items import Gold, Item
from annotation.models.suggestions import Suggestion
from annotation.models.work import Assignment
from tests.browser.workbench import answers_of, expect_item, expect_saved, press, ticked
from tests.support.steps import agree, dispute, state


@pytest.fixture
def disputes(team):
    items = team.add(4)
    for item in items:
        dispute(team, item)
    return items


@pytest.fixture
def page(team, visit, disputes):
    page = visit(team.harmonizer, "harmonize/")
    expect_item(page, disputes[0])
    return page


def stop_the_clock(page):
    """Or a busy machine could make a pause in the typing."""
    page.evaluate("window.now = performance.now(); performance.now = () => window.now; null")


def test_typing_goes_on_after_enter_in_the_reason(page, disputes):
    page.keyboard.type("arYields.\nSee the text")
    expect(page.locator("#reason")).to_have_value("Yields.\nSee the text")
    press(page, "Enter", "Enter")
    expect_item(page, disputes[1])
    assert list(Gold.objects.values_list("item", "reason")) == [(disputes[0], "Yields.\nSee the text")]


def test_a_sentence_typed_outside_the_reason_stores_nothing(page):
    stop_the_clock(page)
    page.keyboard.type("See the text, example 3\n", delay=60)
    press(page, "Escape")
    assert not Gold.objects.exists()


def test_typing_during_a_slow_decision_does_not_reach_the_next_case(page, disputes):
    held = []
    stop_the_clock(page)
    page.route("**/gold/", lambda route: held.append(route), times=1)
    page.keyboard.type("a\nrA tab")
    expect(page.locator("#outcome")).to_contain_text("Keys were ignored")
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    page.keyboard.type("le of yields, as above\n\n", delay=50)
    expect_item(page, disputes[1])
    assert (ticked(page), Gold.objects.count(), page.locator("dialog[open]").count()) == ([], 1, 0)
    page.evaluate("window.now += 800")
    press(page, "b", "Enter")
    expect_item(page, disputes[2])


def test_a_return_is_told_to_the_groups_and_can_be_undone(team, visit, page, disputes):
    page.keyboard.type("eRead the <b>footnote</b>\n\n")
    expect_item(page, disputes[1])
    annotator = visit(team.a, "label/")
    expect(annotator.locator("#returned")).to_have_text("Sent back to the queue: Read the <b>footnote</b>")
    press(page, "u")
    expect_item(page, disputes[0])
    expect(page.locator("#answers .chip")).to_have_text(["RX", "IDE"])
    expect(page.get_by_role("link", name="Disagreements 4")).to_be_visible()


def test_returns_and_exclusions_are_listed_under_decided_and_undone_there(page, disputes):
    for key, following in (("e", disputes[1]), ("x", disputes[2])):
        press(page, key, "Enter")
        expect_item(page, following)
    page.get_by_role("link", name="Decided").click()
    expect(page.locator("td > .badge")).to_have_text(["Excluded", "Returned"])
    for what in ("return", "exclusion"):
        with page.expect_navigation():
            page.get_by_role("button", name=f"Undo the {what}").click()
    assert set(Item.objects.values_list("status", flat=True)) == {"disputed"}


def test_gold_on_a_case_that_one_has_just_returned_keeps_its_answers(team, page, disputes):
    press(page, "e", "Enter")
    expect_item(page, disputes[1])
    press(page, "Backspace")
    expect_item(page, disputes[0])
    press(page, "4", "Enter")
    expect_item(page, disputes[1])
    assert (state(disputes[0]), answers_of(team.b)[disputes[0]]) == (("gold", "harmonized"), ["IDE"])


def test_a_run_from_a_case_that_one_went_back_to_revises_it_too_and_keeps_its_reason(team, page, disputes):
    page.keyboard.type("arNames\n\n")
    expect_item(page, disputes[1])
    press(page, "Backspace")
    expect_item(page, disputes[0])
    press(page, "b", "m")
    page.get_by_role("button", name="Tick all").click()
    team.b.label(disputes[3], "OTHER")
    page.get_by_role("button", name="Settle 4 tables").click()
    expect(page.locator("#notices")).to_have_text(
        "Settled 3 tables. Left alone, having changed meanwhile: 1 table."
    )
    expect(page.locator("#answers .chip")).to_have_text(["RX", "OTHER"])
    ide = team.project.scheme.mask(["IDE"])
    assert list(Item.objects.order_by("id").values_list("gold", flat=True)) == [ide, ide, ide, None]
    assert set(Gold.objects.values_list("reason", flat=True)) == {"Names"}


def test_backspace_after_a_skip_brings_that_table_back_with_its_comment(team, visit):
    items = team.add(3)
    page = visit(team.a, "label/")
    expect_item(page, items[0])
    page.keyboard.type("1\n2fHalf is missing.\nSee the scan")
    press(page, "Escape", "s")
    expect_item(page, items[2])
    expect_saved(page)
    expect(visit(team.harmonizer, f"items/{items[1]}/").locator("q")).to_contain_text("See the scan")
    press(page, "Backspace")
    expect_item(page, items[1])
    expect(page.locator("#comment")).to_have_value("Half is missing.\nSee the scan")
    press(page, "Enter")
    expect_saved(page)
    assert answers_of(team.a) == {items[0]: ["SPECT"], items[1]: ["PHYS"]}


def test_my_answers_has_the_last_answer_and_the_reply_to_a_flag(team, visit):
    flagged, item = team.add(2)
    agree(team, flagged)
    team.a.label(flagged, "RX", comment="Is a yield enough?")
    team.harmonizer.post("gold/", item=flagged, labels=["RX"], reason="It is")
    page = visit(team.a, "label/")
    expect_item(page, item)
    press(page, "1", "Enter", "h")
    expect(page.get_by_role("row", name="DOC1")).to_contain_text("SPECT")
    expect(page.get_by_role("row", name="DOC0")).to_contain_text("It is")


def test_my_answers_catches_up_with_an_answer_that_it_sent_itself(team, visit):
    [item] = team.add(1)
    page = visit(team.a, "label/")
    expect_item(page, item)
    page.route("**/annotations/", lambda route: route.abort() if "/label/" in page.url else route.continue_())
    press(page, "1", "Enter", "h")
    expect(page.get_by_role("row", name="DOC0")).to_contain_text("SPECT")


def test_a_guess_is_marked_as_one_and_a_missing_suggestion_is_explained(team, visit):
    sure, guess, unscored, test = team.add(4)
    Assignment.objects.update(unassisted=False)
    Assignment.objects.filter(item=test).update(unassisted=True)
    for item, confidence in ((sure, 0.95), (guess, 0.26)):
        Suggestion.objects.create(item_id=item, labels=1, confidence=confidence, source="quick")
    page = visit(team.b, "label/")
    for item, text in (
        (sure, "suggested"),
        (guess, "a guess"),
        (unscored, "has not got to"),
        (test, "tests the model"),
    ):
        expect_item(page, item)
        expect(page.locator(".desk-form")).to_contain_text(text)
        press(page, "s")
