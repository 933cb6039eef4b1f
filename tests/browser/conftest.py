import os

import pytest
from django.conf import settings
from playwright.sync_api import expect

from tests.browser.chromium import HOW_TO_GET, chromium
from tests.support.team import Team

expect.set_options(timeout=30_000)  # as for actions: pages poll every few seconds, and machines are busy


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched, pytest.MonkeyPatch.context() as patch:
        if launched is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(HOW_TO_GET)
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright keeps an event loop in this thread
        yield launched


@pytest.fixture
def new_page(browser):
    """Opens tabs that share no cookies. Any script error or blocked resource fails the test."""
    problems = []

    def note_violation(message):
        if "Content Security Policy" in message.text:
            problems.append(message.text)

    def open_page(base_url, **options):
        context = browser.new_context(base_url=base_url, viewport={"width": 1366, "height": 768}, **options)
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("console", note_violation)
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert not problems


@pytest.fixture
def team(transactional_db):
    return Team()


@pytest.fixture
def visit(live_server, team, new_page):
    """visit(team.a, "label/") opens a page of the project as that person, on a server in this process."""

    def open_as(person, path="", **options):
        page = new_page(live_server.url, **options)
        name = settings.SESSION_COOKIE_NAME
        cookie = {"name": name, "value": person.client.cookies[name].value, "url": live_server.url}
        page.context.add_cookies([cookie])
        page.goto(person.root + path)
        return page

    return open_as
