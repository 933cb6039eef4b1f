"""What holds on every page: access for all, word of what an action did, and the keyboard's place."""

from itertools import cycle
from urllib.parse import urljoin

from django.urls import resolve
from django.utils import timezone
from playwright.sync_api import expect

from annotation.models.items import Item
from annotation.models.jobs import Job
from annotation.models.projects import Member
from frontend.pages.reports import home
from frontend.routing import PAGES
from tests.browser.workbench import serious_violations
from tests.site.routes import PROJECT, all_routes, furnished, values_of

OUTSIDE = ["/sign-in/", "/password/", "/nowhere/"]
CALLS = """[...document.querySelectorAll("button:not([type=button])")]
    .map((button) => [button.dataset.api ?? button.form?.dataset.api, button.disabled])
    .filter(([call]) => call)"""


def drawn_pages(team):
    drawn = {PROJECT * bool(page.role) + page.route for page in PAGES if page.template}
    values = values_of(team.project)
    urls = [route.urls(values)[-1] for route in all_routes() if route.pattern in drawn]
    assert len(urls) == len(drawn)
    return urls


def test_axe_finds_nothing_serious(visit):
    team = furnished()
    urls = drawn_pages(team)
    manager, annotator = visit(team.manager), visit(team.b)
    found = {}
    # The themes share all but their colours, and pages share those.
    for url, theme in zip(urls + OUTSIDE, cycle(["light", "dark"])):
        for page in (manager, annotator):
            page.emulate_media(color_scheme=theme)
            if page.goto(url).status != 403:
                break
        if page.locator("#desk").count():
            page.wait_for_selector("[data-current-item], #vacancy h2:not(:text('Loading'))")
        found[url] = serious_violations(page)
    assert {url: violations for url, violations in found.items() if violations} == {}
    manager.evaluate("document.body.append(document.createElement('button'))")
    assert [rule for rule, _ in serious_violations(manager)] == ["button-name"]


def test_an_archived_project_offers_only_the_buttons_that_work(visit):
    team = furnished()
    team.configure(archived=True)
    page, disabled = visit(team.manager), set()
    for url in drawn_pages(team):
        page.goto(url)
        for call, off in page.evaluate(CALLS) if url.startswith(team.manager.root) else []:
            view = resolve(urljoin(f"/api{team.manager.root}", call.split()[1])).func.cls
            assert off != view.writable_when_archived, call
            disabled.add(off)
    assert disabled == {True, False}
    page.goto(f"{team.manager.root}batches/")
    expect(page.get_by_role("button", name="Add a batch")).to_be_disabled()
    page.goto(f"{team.manager.root}harmonize/")
    expect(page.locator(".actions button:enabled")).to_have_text(["Later S"])


def test_a_change_is_confirmed_and_the_keyboard_stays_in_place(team, visit):
    page = visit(team.manager, "scheme/")
    page.on("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Edit RX").press("Enter")
    page.get_by_role("dialog").get_by_label("Name").fill("Syntheses")
    page.keyboard.press("Enter")
    expect(page.locator("#outcome")).to_have_text("Saved")
    expect(page.get_by_role("button", name="Edit RX")).to_be_focused()

    page.get_by_role("button", name="Merge PHYS").press("Enter")
    page.get_by_role("dialog").get_by_label("Into").select_option("SPECT")
    page.get_by_role("button", name="Merge", exact=True).press("Enter")
    expect(page.locator("tr:focus")).to_contain_text("IDE")
    page.reload()
    expect(page.locator("#outcome")).to_be_empty()


def test_a_sign_in_link_is_explained_and_copied(team, visit, live_server, settings):
    settings.BASE_URL = live_server.url
    page = visit(team.manager, "members/", permissions=["clipboard-read"])
    page.get_by_label("User name").fill("nora")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("works only on this computer")
    page.get_by_role("button", name="Copy").click()
    assert page.evaluate("navigator.clipboard.readText()").startswith(f"{live_server.url}/link/")
    page.keyboard.press("Escape")
    expect(page.locator("#outcome")).to_have_text("Added to the project")
    expect(page.get_by_label("User name")).to_be_focused()
    assert Member.objects.filter(user__username="nora").exists()


def test_a_job_that_fails_while_someone_types_says_why(team, visit):
    page = visit(team.manager, "import/")
    page.set_input_files("#files", {"name": "a.xml", "mimeType": "", "buffer": b"<a/>"})
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.get_by_label("Batch").fill("Later")
    Job.objects.update(state="failed", error="The disk is full.", finished=timezone.now())
    expect(page.get_by_role("article")).to_contain_text("The disk is full.")
    expect(page.get_by_label("Batch")).to_have_value("Later")


def test_workers_are_missed_only_once_they_have_had_time_to_start(team, monkeypatch):
    monkeypatch.setattr(home, "STARTED", home.time.monotonic())
    assert "No worker is alive" not in team.manager.page("").text
    monkeypatch.setattr(home, "STARTED", home.STARTED - 31)
    assert "No worker is alive" in team.manager.page("").text


def test_the_overview_says_why_its_counts_differ(team):
    first, second = team.add(2)
    assert "twin" not in team.manager.page("").text
    Item.objects.filter(id=second).update(twin_of=first)
    assert "1 table is a twin" in team.manager.page("").text


def test_the_sidebar_marks_the_overview_only_there(team):
    team.add(1)
    assert 'aria-current="page">Overview' in team.manager.page("").text
    patent = team.manager.page(f"documents/{Item.objects.get().document_id}/").text
    assert patent.count("aria-current") == 1 and 'aria-current="page">Patents' in patent


def test_a_tables_head_keeps_its_shape_in_a_narrow_pane(team, visit):
    [item] = team.add(1)
    page = visit(team.manager, f"items/{item}/")
    page.locator("item-view").evaluate("view => { view.style.width = '400px'; view.highlight([[0, 0]]); }")
    assert page.locator(".item-head > .grow").bounding_box()["height"] < 25
    page.locator("item-view").evaluate("view => view.classList.add('compact')")
    expect(page.get_by_label("Find in table")).to_be_hidden()


def test_the_top_bar_never_prints_over_itself(team, visit):
    team.configure(demo=True, name="Kinase inhibitors of the last ten years")
    page = visit(team.harmonizer, "harmonize/")
    for width in (1280, 1000):
        page.set_viewport_size({"width": width, "height": 700})
        last_tab = page.get_by_role("link", name="Decided").bounding_box()
        assert last_tab["x"] + last_tab["width"] <= page.locator("#theme").bounding_box()["x"]
