import re

from playwright.sync_api import expect

from annotation.managing.actions.accounts import create_link
from tests.annotation.importing.test_stand_ins import restored_copy
from tests.browser.workbench import serious_violations

PASSWORD = "a long benzene ring"


def test_the_first_link_creates_a_manager_once(live_server, transactional_db, new_page, settings):
    settings.BASE_URL = live_server.url
    link = create_link(None)
    page = new_page(live_server.url)
    page.goto(link)
    page.get_by_label("Username").fill("lead")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    page.get_by_label("Name").fill("Kinase patents")
    page.get_by_role("button", name="Create project").click()
    expect(page).to_have_url(re.compile("/projects/kinase-patents/"))
    assert page.goto(link).status == 410


def test_a_refusal_shows_in_the_form_that_caused_it(team, visit):
    page = visit(team.manager)
    page.goto("/")
    page.get_by_label("Name").fill("Patents")
    page.get_by_role("button", name="Create project").click()
    expect(page.get_by_role("alert")).to_contain_text("There already is a project named “Patents”")


def test_a_manager_who_tries_a_link_leaves_it_for_the_newcomer(team, visit, new_page, live_server, settings):
    settings.BASE_URL = live_server.url
    link = team.manager.post("members/", name="o'brien@x.org").json()["link"]
    manager, newcomer = visit(team.manager), new_page(live_server.url)
    manager.goto(link)
    expect(manager.get_by_text("You are signed in as patents-manager")).to_be_visible()

    newcomer.goto(link)
    newcomer.context.clear_cookies()
    newcomer.get_by_role("button", name="Sign in as o'brien@x.org").click()
    expect(newcomer.get_by_role("heading")).to_have_text("That page was out of date")
    newcomer.get_by_role("link", name="Try again").click()
    newcomer.get_by_role("button", name="Sign in as o'brien@x.org").click()
    expect(newcomer.get_by_role("heading")).to_have_text("Choose a password")


def test_the_people_of_an_archive_are_linked_in_one_step(team, visit):
    copy = restored_copy(team)
    page = visit(copy.manager, "members/")
    assert not serious_violations(page)
    row = page.get_by_role("row").filter(has=page.get_by_label("Account of patents-a"))
    row.get_by_label("Already has this account").check()
    row.get_by_role("button").click()
    expect(page.locator("#outcome")).to_have_text("Linked")
    expect(page.get_by_role("row", name="Edit patents-a")).to_contain_text("Harmonizer")
    expect(row).to_have_count(0)
