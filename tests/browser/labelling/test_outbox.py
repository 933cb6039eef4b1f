"""No answer is lost, doubled or sent in another person's name."""

import pytest
from django.conf import settings
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotation.models.work import Annotation, Assignment
from tests.browser.workbench import answers_of, expect_item, expect_saved, press, ticked
from tests.support.install import Install
from tests.support.team import Person


def sign_in(page, person):
    name = settings.SESSION_COOKIE_NAME
    session = Person(person.member).client.cookies[name].value
    page.context.add_cookies([{"name": name, "value": session, "url": page.url.split("/projects/")[0]}])


def test_answers_outlast_a_dropped_connection_and_a_reload(team, visit):
    items = team.add(6)
    page = visit(team.a, "label/")
    expect_item(page, items[0])
    page.evaluate("delete Crypto.prototype.randomUUID")  # as on plain http
    page.context.set_offline(True)
    press(page, "1", "Enter", "2", "Enter", "Backspace", "3", "Enter")
    expect(page.locator("#saving")).to_have_text("3 not saved yet")
    page.route("**/annotations/", lambda route: route.abort())
    page.context.set_offline(False)
    page.reload()
    expect_item(page, items[2])
    assert answers_of(team.a) == {}
    page.unroute("**/annotations/")
    expect_saved(page)
    assert answers_of(team.a) == {items[0]: ["SPECT"], items[1]: ["PHYS", "IDE"]}


@pytest.mark.parametrize("elsewhere", ["/", "/projects/patents/guidelines/"])
def test_any_page_sends_what_was_left_behind(team, visit, elsewhere):
    items = team.add(2)
    page = visit(team.a, "label/")
    expect_item(page, items[0])
    page.route("**/annotations/", lambda route: route.abort())
    press(page, "1", "Enter")
    page.goto(elsewhere)
    expect(page.get_by_role("link", name="1 not saved yet")).to_be_visible()
    page.unroute("**/annotations/")
    page.reload()
    expect(page.locator("#outcome")).to_have_text("Saved 1 answer that had been waiting")
    assert answers_of(team.a) == {items[0]: ["SPECT"]}


def test_an_answer_whose_receipt_was_lost_is_stored_once(team, visit):
    items = team.add(2)
    page = visit(team.a, "label/")
    expect_item(page, items[0])
    losing = True
    page.route("**/annotations/", lambda r: (r.fetch(), r.abort()) if losing else r.continue_())
    press(page, "1", "Enter")
    expect(page.locator("#saving")).to_have_text("1 not saved yet")
    losing = False
    expect_saved(page)
    assert Annotation.objects.count() == 1


def test_answers_wait_for_their_own_author_to_sign_in_again(team, visit):
    items = team.add(3)
    page = visit(team.a, "label/")
    expect_item(page, items[0])
    Session.objects.all().delete()
    press(page, "1", "Enter")
    expect(page.get_by_role("link", name="Sign in")).to_be_visible()

    sign_in(page, team.b)
    with page.expect_response("**/annotations/") as attempt:
        press(page, "2", "Enter")
    assert attempt.value.status == 401
    page.reload()
    expect_item(page, items[0])
    expect_saved(page)
    assert not Annotation.objects.exists()

    sign_in(page, team.a)
    page.reload()
    expect_item(page, items[2])
    assert answers_of(team.a) == {items[0]: ["SPECT"], items[1]: ["PHYS"]}


def test_two_tabs_move_together(team, visit):
    items = team.add(3)
    page = visit(team.a, "label/")
    other = page.context.new_page()
    other.goto(page.url)
    expect_item(page, items[0])
    expect_item(other, items[0])
    press(page, "1", "Enter")
    expect_item(other, items[1])
    press(other, "2", "Enter")
    expect_item(page, items[2])
    expect_saved(page)
    expect_saved(other)
    assert Annotation.objects.count() == 2


def test_a_rejected_answer_comes_back(team, visit):
    items = team.add(4)
    page = visit(team.a, "label/")
    expect_item(page, items[0])
    page.route(
        "**/annotations/", lambda r: r.fulfill(status=400, json={"detail": "A rule is broken."}), times=1
    )
    press(page, "1", "Enter")
    expect(page.locator("#saving")).to_have_text("1 not accepted")
    page.reload()
    expect_item(page, items[0])
    expect(page.locator("#message")).to_contain_text("A rule is broken.")
    assert ticked(page) == ["SPECT"]
    press(page, "2", "Enter")
    expect_saved(page)
    assert answers_of(team.a) == {items[0]: ["SPECT", "PHYS"]}


def test_an_answer_that_came_too_late_is_reported(team, visit):
    items = team.add(2)
    page = visit(team.a, "label/")
    expect_item(page, items[0])
    Assignment.objects.filter(item=items[0]).update(state="queued", annotator=None, expires=None)
    team.join("colleague", group="A").label(items[0], "RX")
    press(page, "1", "Enter")
    expect(page.locator("#notices")).to_contain_text("TABLE 1 of DOC0: A colleague has answered")
    page.get_by_role("button", name="Dismiss").click()
    expect_saved(page)


def test_answers_outlast_a_server_that_is_killed(tmp_path, new_page):
    tables = tmp_path / "fold.json"
    cells = (f'{{"annotations": "RX", "data": [[["Yield"]], [["{n}"]]]}}' for n in range(3))
    tables.write_text(f"[{','.join(cells)}]")
    with Install.migrated(tmp_path / "home") as install:
        install.command("import", tables, "--project", "p", "--unlabelled")
        server = install.serve("web")
        page = new_page(install.url)
        install.sign_in(page, "ann", "p", "annotator", "--group", "A")
        page.goto("/projects/p/label/")
        page.wait_for_selector("[data-current-item]")
        install.kill(server)
        press(page, "1", "Enter", "2", "Enter")
        expect(page.locator("#saving")).to_have_text("2 not saved yet")
        install.serve("web")
        expect_saved(page)
        stored = page.request.get("/api/projects/p/history/").json()["results"]
        assert [answer["labels"] for answer in stored] == [["PHYS"], ["SPECT"]]
