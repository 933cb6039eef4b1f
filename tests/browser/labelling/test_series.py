from playwright.sync_api import expect

from tests.browser.workbench import answers_of, expect_item, expect_saved, press, serious_violations
from tests.support.series import POTENCIES, SOLVENTS, add_patent


def expect_submit(page, text):
    expect(page.locator("#submit-text")).to_have_text(text)


def test_a_series_is_viewed_answered_and_corrected_by_keyboard(team, visit):
    first, unticked, third, fourth, other = add_patent(team, *[POTENCIES] * 4, SOLVENTS)
    page = visit(team.a, "label/")
    expect_submit(page, "Submit 4 tables")
    assert serious_violations(page) == []
    press(page, "e")
    expect(page.locator(".shown .series-full")).to_contain_text("EP1-23")
    press(page, "x", "Escape", "5", "Enter")
    expect_item(page, unticked)
    expect_submit(page, "Submit")
    expect_saved(page)
    assert answers_of(team.a) == {item: ["PHARM"] for item in (first, third, fourth)}

    page.reload()
    expect_item(page, unticked)
    press(page, "Backspace")
    expect_submit(page, "Correct 3 tables")
    press(page, "5", "2", "Enter", "Backspace")
    page.get_by_role("button", name="Correct alone").last.click()
    expect_item(page, fourth)
    press(page, "1", "Enter", "8", "Enter")
    expect_item(page, other)
    expect_saved(page)
    expected = {first: ["PHYS"], unticked: ["OTHER"], third: ["PHYS"], fourth: ["SPECT", "PHYS"]}
    assert answers_of(team.a) == expected


def test_only_what_was_on_screen_is_answered_and_it_waits_in_the_outbox(team, visit):
    *series, other = add_patent(team, *[POTENCIES] * 20, SOLVENTS)
    page = visit(team.a, "label/")
    ticks = page.locator(".shown .series :checked")
    expect(ticks.first).to_be_visible()
    expect(ticks.last).to_be_in_viewport()
    shown = ticks.count()
    press(page, "m")
    expect(ticks).not_to_have_count(shown)
    shown = ticks.count()
    assert shown < 19
    expect(page.locator("#stage .pane")).to_have_count(3)  # what follows the series is in hand
    page.context.set_offline(True)
    press(page, "5", "Enter")
    expect_item(page, other)
    page.context.set_offline(False)
    expect_saved(page)
    assert answers_of(team.a) == {item: ["PHARM"] for item in series[: shown + 1]}
