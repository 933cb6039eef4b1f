import re

from playwright.sync_api import expect

from annotation.managing.actions.accounts import create_link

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
    expect(page.get_by_role("alert")).to_contain_text("There already is a project")
